"""Keys: hashes of all that a stored result depends on, and of nothing else."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from topictk.config.experiment import ScoreSpec
from topictk.core.component import Component
from topictk.core.corpus import CorpusRecord
from topictk.core.mapped import pieces
from topictk.core.model import Method
from topictk.fitting.guards import is_built_in
from topictk.registry import Registry
from topictk.store.corpus import covariate_parts, main_parts

_REVISION = 2
"""Raise it when the code around the backends and scores changes their results."""


def key_of(*parts: Any) -> str:
    """Parts are JSON values or arrays. The order of a mapping counts, as it may to whoever reads it."""
    digest = hashlib.sha256(b"%d" % _REVISION)
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype.str}{part.shape}".encode())
            for piece in pieces(part):
                digest.update(piece.data)
        else:
            digest.update(json.dumps(part).encode() + b"\n")
    return digest.hexdigest()[:24]


def method_parts(method: Method, registry: Registry) -> list[Component]:
    """The components that a fit calls."""
    backend = registry.backends[method.backend]
    starts = [registry.backends[name] for name in backend.starts_from if name in registry.backends]
    return [backend, *_metric(method.params, registry), *starts]


def score_parts(score: ScoreSpec, registry: Registry) -> list[Component]:
    return [registry.scores[score.score], *_metric(score.params, registry)]


def _metric(params: Mapping[str, Any], registry: Registry) -> list[Component]:
    return [metric] if (metric := registry.metrics.get(str(params.get("metric")))) else []


class Keys:
    """A fit's key leaves out ids, labels and the metadata that it doesn't read, so those change freely."""

    def __init__(self, corpus: CorpusRecord, registry: Registry) -> None:
        self._registry, self._record = registry, corpus
        fields, arrays = main_parts(corpus)
        for name, start in (("ids", "ids."), ("label", "label."), ("groups", "group.")):
            if own := [arrays.pop(each) for each in list(arrays) if each.startswith(start)]:
                fields[name] = key_of(fields[name], *own)
        self._texts = key_of(arrays.pop("texts.values", None), arrays.pop("texts.offsets", None))
        self._sources = key_of(self._texts, fields["ids"], corpus.language, corpus.recipe.get("text"))
        self._metadata = {"time": key_of(arrays.pop("time")), "groups": key_of(fields["groups"])}
        self._content = key_of(corpus.vocabulary, fields["table"], corpus.active, *arrays.values())
        self._scored = key_of(self._content, self._texts, self._metadata, fields)
        fields, arrays = covariate_parts(corpus)
        self.corpus = key_of(self._scored, fields, *arrays.values())

    def _read_by_backend(self, name: str) -> str:
        if name != "covariates":
            return self._metadata[name]
        covariates = self._record.covariates()
        parts = [
            (own.kind, own.levels, own.separator, key_of(own.values)) for own in covariates.variables.values()
        ]
        return key_of(covariates.matrix, covariates.columns, parts)

    def features(self, method: Method) -> str:
        features = self._registry.features[method.features]
        fingerprint = features.fingerprint(features.params.model_validate(method.feature_params))
        # Other people's features are shown the texts, how they were read and the ids, and may use any.
        texts = None if is_built_in(features) and features.needs != "texts" else self._sources
        version = self._registry.version(features)
        return key_of(self._content, texts, method.features, version, method.feature_params, fingerprint)

    def method(self, method: Method, features_key: str) -> str:
        metadata = list(map(self._read_by_backend, self._registry.backends[method.backend].metadata))
        versions = list(map(self._registry.version, method_parts(method, self._registry)))
        return key_of(features_key, asdict(method), versions, metadata)

    def score(self, score: ScoreSpec, *fit_keys: str) -> str:
        """A score may read anything in the corpus but its other columns."""
        versions = list(map(self._registry.version, score_parts(score, self._registry)))
        return key_of(self._scored, score.score, versions, score.params, fit_keys)
