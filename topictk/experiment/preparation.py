"""Turning a checked experiment and its corpus into what jobs need: features, fitters, plans and keys."""

from dataclasses import dataclass
from functools import partial

from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError
from topictk.core.features import FeatureState, Memo
from topictk.core.files import partial_path
from topictk.core.model import Method
from topictk.experiment.fitting import Fitter
from topictk.experiment.guards import answerable
from topictk.experiment.keys import Keys, key_of
from topictk.experiment.plan import ModelPlan, Series, plan_model
from topictk.experiment.results import Results, Sweep
from topictk.experiment.scoring import unmet_need
from topictk.experiment.spec import Experiment
from topictk.experiment.store.bundles import blamed_on
from topictk.experiment.store.folder import remove
from topictk.experiment.store.manifest import manifest_path
from topictk.experiment.store.records import load_features, load_state, save_state
from topictk.experiment.store.shelf import Shelf
from topictk.experiment.vectors import Vectors, check_suited, vectorise
from topictk.features.points import points
from topictk.numerics.threads import Workers
from topictk.registry import Registry


@dataclass(frozen=True)
class Prepared:
    """One model of the experiment, ready to run."""

    plan: ModelPlan
    fitter: Fitter
    features_key: str
    method_key: str

    @property
    def name(self) -> str:
        return self.plan.spec.name

    def fit_key(self, series: Series, k: int) -> str:
        return key_of(self.method_key, series.sample, series.seed if self.fitter.backend.seeded else None, k)


@dataclass(frozen=True)
class _ShelvedMemo(Memo):
    """In the run folder, being as confidential as the documents. A new version replaces the old one's."""

    shelf: Shelf
    features: str
    version: str

    def load(self, name: str) -> FeatureState | None:
        kept = self.shelf.reuse("features", self._key(name), load_state)
        if kept is None or kept.info.get("version") != self.version:
            return None
        return FeatureState(kept.arrays, kept.info["memo"])

    def save(self, name: str, state: FeatureState) -> None:
        path = self.shelf.path("features", self._key(name))
        written = partial_path(path)
        save_state(written, FeatureState(state.arrays, {"version": self.version, "memo": state.info}))
        remove(path)
        written.rename(path)

    def _key(self, name: str) -> str:
        return key_of("memo", self.features, name)


def prepare(
    experiment: Experiment, corpus: CorpusRecord, keys: Keys, workers: Workers, shelf: Shelf | None = None
) -> list[Prepared]:
    """Features that the shelf has are not learned again.

    Without a shelf this is a rehearsal, in which TF-IDF stands in for costly features.
    """
    for score in experiment.scores:
        with answerable(f"The score {score.score!r}"):
            if unmet := unmet_need(experiment.registry.scores[score.score], score.params, corpus):
                raise InputError(unmet)
    if not len(corpus.active):
        raise InputError("There is nothing to fit: every document is empty or has a missing value.")
    vectors: dict[str, Vectors] = {}
    prepared = []
    for spec in experiment.models:
        with answerable(f"The fingerprint of the features {spec.method.features!r}"):
            key = keys.features(spec.method)
        if key not in vectors:
            vectors[key] = _vectors(corpus, spec.method, experiment.registry, workers, shelf, key)
        fitter = Fitter(corpus, vectors[key], spec.method, experiment.registry)
        prepared.append(
            Prepared(plan_model(experiment, spec, fitter), fitter, key, keys.method(spec.method, key))
        )
    return prepared


def save_features(model: Prepared, shelf: Shelf) -> None:
    fitter, path = model.fitter, shelf.path("features", model.features_key)
    costly = fitter.registry.features[fitter.method.features].costly and fitter.vectors.size.dense
    if not path.exists():
        save_state(path, fitter.vectors.state, fitter.vectors.matrix if costly else None)


def stored_fitter(results: Results, sweep: Sweep, registry: Registry, *, trusted: bool) -> Fitter:
    """Unless it is trusted, a stored run's parameters open no file and fetch no model."""
    corpus, method, shelf = results.corpus, sweep.method, Shelf(results.folder)
    if method.backend not in registry.backends or method.features not in registry.features:
        raise InputError(
            f"Applying {sweep.name} needs the backend {method.backend!r} and the features "
            f"{method.features!r}. Install their plugin, or name a local one with --plugin FILE."
        )
    backend, features = registry.backends[method.backend], registry.features[method.features]
    with blamed_on(manifest_path(results.folder)):
        backend.params.model_validate(method.params)
        features.params.model_validate(method.feature_params)
    state, matrix = load_features(shelf.path("features", sweep.features_key), corpus.rows)
    if matrix is not None:
        return Fitter(corpus, Vectors(state, matrix), method, registry, trusted)
    vectors = vectorise(corpus, method, registry, Workers(), state, trusted=trusted)
    return Fitter(corpus, vectors, method, registry, trusted)


def _vectors(
    corpus: CorpusRecord, method: Method, registry: Registry, workers: Workers, shelf: Shelf | None, key: str
) -> Vectors:
    features = registry.features[method.features]
    if shelf is None:
        check_suited(features, corpus)
        stand_in = Vectors(FeatureState(), points(corpus)) if features.costly else None
        return stand_in or vectorise(corpus, method, registry, workers)
    state, matrix = shelf.reuse("features", key, partial(load_features, rows=corpus.rows)) or (None, None)
    if state is None or matrix is None:
        memo = _ShelvedMemo(shelf, method.features, registry.version(features))
        return vectorise(corpus, method, registry, workers, state, memo=memo)
    return Vectors(state, matrix)
