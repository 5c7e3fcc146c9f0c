"""Keys: hashes of all that a stored result depends on, and of nothing else."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.model import Method
from topictk.experiment.spec import ScoreSpec
from topictk.experiment.store.corpus import corpus_parts
from topictk.registry import Registry

_REVISION = 1
"""Raise it when the code around the backends and scores changes their results."""


def key_of(*parts: Any) -> str:
    """Parts are JSON values or arrays."""
    digest = hashlib.sha256(b"%d" % _REVISION)
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype.str}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).ravel().data)
        else:
            digest.update(json.dumps(part, sort_keys=True).encode() + b"\n")
    return digest.hexdigest()[:24]


class Keys:
    """A fit's key leaves out ids, labels and the metadata that it doesn't read, so those change freely."""

    def __init__(self, corpus: CorpusRecord, registry: Registry) -> None:
        self._registry = registry
        fields, arrays = corpus_parts(corpus)
        self._texts = key_of(arrays.pop("texts.values", None), arrays.pop("texts.offsets", None))
        self._metadata = {"time": key_of(arrays.pop("time")), "groups": key_of(fields["groups"])}
        self._content = key_of(corpus.vocabulary, fields["table"], corpus.active, *arrays.values())
        self.corpus = key_of(self._content, self._texts, self._metadata, fields)

    def features(self, method: Method) -> str:
        features = self._registry.features[method.features]
        fingerprint = features.fingerprint(features.params.model_validate(method.feature_params))
        texts = self._texts if features.needs == "texts" else None
        version = self._registry.version(features)
        return key_of(self._content, texts, method.features, version, method.feature_params, fingerprint)

    def method(self, method: Method, features_key: str) -> str:
        registry, backend = self._registry, self._registry.backends[method.backend]
        metadata = [self._metadata[name] for name in backend.metadata]
        metric = registry.metrics.get(str(method.params.get("metric")))
        parts = (backend, metric, *map(registry.backends.get, backend.starts_from))
        versions = [registry.version(part) for part in parts if part is not None]
        return key_of(features_key, asdict(method), versions, metadata)

    def score(self, score: ScoreSpec, *fit_keys: str) -> str:
        """A score may read anything in the corpus."""
        version = self._registry.version(self._registry.scores[score.score])
        return key_of(self.corpus, score.score, version, score.params, fit_keys)
