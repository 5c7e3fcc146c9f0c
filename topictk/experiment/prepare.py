"""Turning a checked experiment and its corpus into what jobs need: features, fitters, plans and keys."""

from dataclasses import dataclass
from functools import partial

from topictk.config.experiment import Experiment
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError
from topictk.core.features import FeatureState, Memo
from topictk.core.files import partial_path
from topictk.core.model import Method
from topictk.experiment.keys import Keys, key_of
from topictk.experiment.plan import WHOLE, ModelPlan, Series, is_searched, plan_model
from topictk.experiment.sample import Sample
from topictk.features.points import points
from topictk.fitting.features import Vectors, check_suited, vectorise
from topictk.fitting.fitter import Fitter
from topictk.fitting.guards import plugin_errors
from topictk.fitting.scoring import ALL, unmet_need
from topictk.numerics.threads import Workers
from topictk.registry import Registry
from topictk.store.cache import Cache
from topictk.store.fits import load_features, load_state, save_state
from topictk.store.folder import remove
from topictk.store.format import damage_errors
from topictk.store.manifest import manifest_path
from topictk.store.results import Results, Sweep


@dataclass(frozen=True)
class Prepared:
    """One model of the experiment, ready to run."""

    plan: ModelPlan
    fitter: Fitter
    features_key: str
    method_key: str
    sample: Sample | None = None
    """Where k is sought and the fits are scored, if not in the whole corpus."""

    @property
    def name(self) -> str:
        return self.plan.spec.name

    @property
    def fitters(self) -> dict[str, Fitter]:
        """By the names that jobs give."""
        return {self.name: self.fitter, self.job_name(): self.fitter_of()}

    def fitter_of(self, series: Series | None = None) -> Fitter:
        """The one that fits this series. Without a series, the one by whose corpus fits are scored."""
        return self.sample.fitter if self.sample and not (series and series.sample == WHOLE) else self.fitter

    def job_name(self, series: Series | None = None) -> str:
        return self.name if self.fitter_of(series) is self.fitter else f"{self.name}/sample"

    def fit_key(self, series: Series, k: int) -> str:
        rows = ALL if series.sample == WHOLE else series.sample
        if self.sample and series.sample != WHOLE:
            rows += f" of {len(self.sample.rows)}"
        return key_of(self.method_key, rows, series.seed if self.fitter.backend.seeded else None, k)


@dataclass(frozen=True)
class _CachedMemo(Memo):
    """In the run folder, being as confidential as the documents. A new version replaces the old one's."""

    cache: Cache
    features: str
    version: str

    def load(self, name: str) -> FeatureState | None:
        kept = self.cache.reuse("features", self._key(name), load_state)
        if kept is None or kept.info.get("version") != self.version:
            return None
        return FeatureState(kept.arrays, kept.info["memo"])

    def save(self, name: str, state: FeatureState) -> None:
        path = self.cache.path("features", self._key(name))
        written = partial_path(path)
        save_state(written, FeatureState(state.arrays, {"version": self.version, "memo": state.info}))
        remove(path)
        written.rename(path)

    def _key(self, name: str) -> str:
        return key_of("memo", self.features, name)


def prepare(
    experiment: Experiment, corpus: CorpusRecord, keys: Keys, workers: Workers, cache: Cache | None = None
) -> list[Prepared]:
    """Features that the cache has are not learned again.

    Without a cache this is a dry run, in which TF-IDF stands in for costly features.
    """
    for score in experiment.scores:
        with plugin_errors(f"The score {score.score!r}"):
            if unmet := unmet_need(experiment.registry.scores[score.score], score.params, corpus):
                raise InputError(unmet)
    if not len(corpus.active):
        raise InputError("There is nothing to fit: every document is empty or has a missing value.")
    vectors: dict[str, Vectors] = {}
    prepared = []
    for spec in experiment.models:
        with plugin_errors(f"The fingerprint of the features {spec.method.features!r}"):
            key = keys.features(spec.method)
        if key not in vectors:
            vectors[key] = _vectors(corpus, spec.method, experiment.registry, workers, cache, key)
        fitter = Fitter(corpus, vectors[key], spec.method, experiment.registry)
        sample = Sample.of(fitter) if is_searched(spec, fitter) else None
        plan = plan_model(experiment, spec, sample.fitter if sample else fitter)
        prepared.append(Prepared(plan, fitter, key, keys.method(spec.method, key), sample))
    return prepared


def save_features(model: Prepared, cache: Cache) -> None:
    fitter, path = model.fitter, cache.path("features", model.features_key)
    features, matrix = fitter.registry.features[fitter.method.features], fitter.vectors.held
    # Sentence vectors are read without their plugin. The user's own are stored with the corpus.
    kept = (features.costly or features.semantic) and fitter.vectors.size.dense
    if not path.exists():
        save_state(
            path, fitter.vectors.state, matrix if kept and matrix is not fitter.corpus.vectors else None
        )


def stored_fitter(results: Results, sweep: Sweep, registry: Registry, *, trusted: bool) -> Fitter:
    """Unless it is trusted, a stored run's parameters open no file and fetch no model."""
    corpus, method, cache = results.corpus, sweep.method, Cache(results.folder)
    if method.backend not in registry.backends or method.features not in registry.features:
        raise InputError(
            f"Applying {sweep.name} needs the backend {method.backend!r} and the features "
            f"{method.features!r}. Install their plugin, or name a local one with --plugin FILE."
        )
    backend, features = registry.backends[method.backend], registry.features[method.features]
    with damage_errors(manifest_path(results.folder)):
        backend.params.model_validate(method.params)
        features.params.model_validate(method.feature_params)
    state, matrix = load_features(cache.path("features", sweep.features_key), corpus.rows)
    if matrix is not None:
        return Fitter(corpus, Vectors(state, matrix), method, registry, trusted)
    vectors = vectorise(corpus, method, registry, Workers(), state, trusted=trusted)
    return Fitter(corpus, vectors, method, registry, trusted)


def _vectors(
    corpus: CorpusRecord, method: Method, registry: Registry, workers: Workers, cache: Cache | None, key: str
) -> Vectors:
    features = registry.features[method.features]
    if cache is None:
        check_suited(features, corpus)
        stand_in = Vectors(FeatureState(), points(corpus)) if features.costly else None
        return stand_in or vectorise(corpus, method, registry, workers)
    state, matrix = cache.reuse("features", key, partial(load_features, rows=corpus.rows)) or (None, None)
    if state is None or matrix is None:
        memo = _CachedMemo(cache, method.features, registry.version(features))
        return vectorise(corpus, method, registry, workers, state, memo=memo)
    return Vectors(state, matrix)
