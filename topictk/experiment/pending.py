"""One model's work: what the store already has, which jobs remain, and what they gave."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from pydantic import TypeAdapter

from topictk.config.experiment import ScoreSpec
from topictk.core.model import ModelRecord
from topictk.core.score import Scored
from topictk.experiment.jobs import Failure, FitJob, Job, Outcome, ScoreJob, ScoreResults, SeedComparison
from topictk.experiment.keys import Keys, key_of
from topictk.experiment.plan import FOUND_K, WHOLE, Series
from topictk.experiment.prepare import Prepared
from topictk.fitting.scoring import ALL, TRAINING
from topictk.store.cache import Cache
from topictk.store.fits import load_model, save_model
from topictk.store.format import damage_errors, read_checked_json, require, write_checked_json
from topictk.store.results import Sweep

_COMPARISON, _SCORED = TypeAdapter(SeedComparison), TypeAdapter(Scored)
_MOST_ROWS_KEPT = 50_000
"""The halves of a larger corpus are fitted again rather than held in memory."""


@dataclass(frozen=True)
class Step:
    """A job that is due. It is only made when it can start, as it may carry large fits."""

    make: Callable[[], Job]
    finish: Callable[[Outcome], list["Step"]]
    """Stores the outcome, and gives the steps that were waiting for it."""
    weight: float
    """A rough cost, for the order of work and the progress bar."""


@dataclass(frozen=True)
class FitFacts:
    k: int
    notes: list[str]


@dataclass
class ScoresAtK:
    """The scores at one k, by their keys."""

    candidates: list[Series]
    """The fits that may be shown."""
    replicates: list[Series]
    halves: list[tuple[Series, Series]]
    pinned: bool
    """Whether the user's work on a fit kept other seeds from being shown."""
    comparison_key: str
    comparison: SeedComparison | None
    slots: dict[str, list[tuple[ScoreSpec, Series | None]]] = field(default_factory=dict)
    scores: dict[str, Scored] = field(default_factory=dict)

    @property
    def wanted(self) -> dict[str, tuple[ScoreSpec, Series | None]]:
        return {key: slots[0] for key, slots in self.slots.items() if key not in self.scores}


class PendingWork:
    def __init__(self, prepared: Prepared, keys: Keys, cache: Cache, named_fits: Collection[str]) -> None:
        self.prepared = prepared
        self.plan = prepared.plan
        """A search replaces it with a wider one, between rounds of work."""
        self.fits: dict[tuple[Series, int], FitFacts] = {}
        self.scores_at: dict[int, ScoresAtK] = {}
        self.failures: list[tuple[str, int, Failure]] = []
        """What failed (a fit or a score), at which k, and why."""
        self.reused = 0
        self.searched: Sweep | None = None
        """What a search in a sample came to, once it has ended."""
        self._keys = keys
        self._cache = cache
        self._named_fits = named_fits
        self._begun: set[tuple[Series, int]] = set()
        self._awaited: dict[int, set[Series]] = defaultdict(set)
        self._halves: dict[int, dict[Series, ModelRecord | None]] = defaultdict(dict)
        """By k, with None for one that failed. Only their scores are stored, as nobody reads their topics."""

    @property
    def awaited(self) -> int:
        """How many fits are still to be made."""
        return sum(map(len, self._awaited.values()))

    def due_steps(self) -> list[Step]:
        """The work for what the plan has gained since the last call."""
        new = {(series, k) for series, ks in self.plan.series.items() for k in ks} - self._begun
        self._begun |= new
        halves, ks = list(chain(*self.plan.halves)), tuple(sorted({k for _, k in new}))
        steps: list[Step] = []
        for series, own in self.plan.series.items():
            if series not in halves:
                steps += self._fit_steps(
                    series, self._missing(series, [k for k in own if (series, k) in new])
                )
        short = [k for k in ks if self._awaited[k] or self._lacks_halves(k)]
        for series in halves:
            own = self.plan.series[series]
            self.reused += sum((series, k) in new for k in own if k not in short)
            steps += self._fit_steps(
                series, tuple(k for k in own if k in short and series not in self._halves[k])
            )
        return steps + self._score_steps(ks)

    def finish(self) -> None:
        """No more seeds will come, to be compared with the halves."""
        self._halves.clear()

    def _missing(self, series: Series, ks: list[int]) -> tuple[int, ...]:
        for k in ks:
            if model := self._cache.reuse(
                "fits", self.prepared.fit_key(series, k), partial(self._read, series, k)
            ):
                self.fits[series, k] = FitFacts(model.k, model.notes)
                self.reused += 1
        return tuple(k for k in ks if (series, k) not in self.fits)

    def _fit_steps(self, series: Series, ks: tuple[int, ...]) -> Iterator[Step]:
        for k in ks:
            self._awaited[k].add(series)
        if not self.prepared.fitter.backend.cuts:
            yield from (self._fit_step(series, (k,), k + 10) for k in ks)
        elif ks:
            stored = [k for fitted, k in self.fits if fitted == series]
            yield self._fit_step(series, ks, 150, max(stored, default=None))

    def _fit_step(self, series: Series, ks: tuple[int, ...], weight: int, tree_k: int | None = None) -> Step:
        """With `tree_k`, the stored fit at that k is cut."""

        def make() -> Job:
            tree = None if tree_k is None else self._load(series, tree_k)
            rows = Series(ALL, series.seed) if series.sample == WHOLE else series
            return FitJob(self.prepared.job_name(series), rows, ks, tree)

        return Step(make, partial(self._fitted, series, ks), weight)

    def _fitted(self, series: Series, ks: tuple[int, ...], outcome: Outcome) -> list[Step]:
        for k in ks:
            if series in chain(*self.plan.halves):
                self._halves[k][series] = outcome[k] if isinstance(outcome, dict) else None
            elif isinstance(outcome, dict):
                path = self._cache.path("fits", self.prepared.fit_key(series, k))
                # Two models of an experiment may ask for the same fit.
                if not path.exists():
                    save_model(path, outcome[k])
                self.fits[series, k] = FitFacts(outcome[k].k, outcome[k].notes)
            if isinstance(outcome, Failure):
                self.failures.append(("a fit", k, outcome))
            self._awaited[k].remove(series)
        return self._score_steps(ks)

    def _score_steps(self, ks: tuple[int, ...]) -> list[Step]:
        due = [k for k in ks if not self._awaited[k] and self.shown_series(k)]
        return [step for k in due if (step := self._score_step(k))]

    def _lacks_halves(self, k: int) -> bool:
        wanted = self._look_up(k).wanted.values() if self.shown_series(k) else ()
        return any(self._kind(score) == "halves" for score, _ in wanted)

    def _look_up(self, k: int) -> ScoresAtK:
        """The scores that this k should have, with those that are stored."""
        fit_key, whole = partial(self.prepared.fit_key, k=k), self.shown_series(k)
        # A fit whose topics the user has named stays on show, whatever seeds are added.
        candidates = [series for series in whole if fit_key(series) in self._named_fits] or whole
        replicates = [series for series in self.plan.replicates if (series, k) in self.fits]
        made = self._halves[k]
        halves = [
            pair
            for pair in self.plan.halves
            if all(k in self.plan.series[series] and made.get(series, True) for series in pair)
        ]
        comparison_key = key_of(
            [(series.seed, fit_key(series)) for series in candidates], list(map(fit_key, replicates))
        )
        sizes = {series.seed: self.fits[series, k].k for series in candidates}
        comparison = self._cache.reuse("scores", comparison_key, partial(_read_comparison, sizes))
        at_k = ScoresAtK(
            candidates, replicates, halves, len(candidates) < len(whole), comparison_key, comparison
        )
        for score, series in self._score_slots(k):
            others = map(fit_key, chain(*halves)) if self._kind(score) == "halves" else ()
            of = comparison_key if series is None else fit_key(series)
            key = self._keys.score(score, of, *others, *(["sample"] if self.prepared.sample else []))
            at_k.slots.setdefault(key, []).append((score, series))
            if stored := self._cache.reuse("scores", key, partial(_read_score, k)):
                at_k.scores[key] = stored
        return at_k

    def _score_step(self, k: int) -> Step | None:
        at_k = self.scores_at[k] = self._look_up(k)
        wanted, candidates, replicates, halves = at_k.wanted, at_k.candidates, at_k.replicates, at_k.halves
        # A k that gets more seeds may show another of them, so its halves are needed again.
        kept = k not in self.plan.repeated and self.prepared.fitter_of().corpus.rows <= _MOST_ROWS_KEPT
        made = self._halves[k] if kept else self._halves.pop(k)
        if at_k.comparison and not wanted:
            return None
        if at_k.comparison and all(series for _, series in wanted.values()):
            candidates = replicates = []
        if not any(self._kind(score) == "halves" for score, _ in wanted.values()):
            halves = []

        def make() -> Job:
            needed = {*candidates, *replicates, *chain(*halves), *(one for _, one in wanted.values() if one)}
            fits = {series: made.get(series) or self._to_score(series, k) for series in needed}
            return ScoreJob(self.prepared.job_name(), fits, wanted, candidates, replicates, halves)

        return Step(make, partial(self._scored, k), 0)

    def _score_slots(self, k: int) -> Iterator[tuple[ScoreSpec, Series | None]]:
        for score in self.plan.scores:
            kind = self._kind(score)
            if k in {"halves": self.plan.halved, "across": self.plan.repeated}.get(kind, ()):
                yield score, None
            if kind in ("halves", "across"):
                continue
            training = [Series(TRAINING, seed) for seed in self.plan.seeds]
            for series in self.shown_series(k) if kind == "fit" else training:
                if (series, k) in self.fits:
                    yield score, series

    def _scored(self, k: int, outcome: Outcome) -> list[Step]:
        at_k = self.scores_at[k]
        if isinstance(outcome, Failure):
            self.failures.append(("scoring", k, outcome))
            at_k.comparison = at_k.comparison or SeedComparison(at_k.candidates[0].seed, None, 0)
        elif isinstance(outcome, ScoreResults):
            if outcome.comparison:
                at_k.comparison = outcome.comparison
                write_checked_json(
                    self._cache.path("scores", at_k.comparison_key), asdict(outcome.comparison)
                )
            for key, result in outcome.scores.items():
                if isinstance(result, Failure):
                    self.failures.append((f"the score {at_k.slots[key][0][0].label}", k, result))
                else:
                    at_k.scores[key] = result
                    write_checked_json(self._cache.path("scores", key), asdict(result))
        return []

    def _kind(self, score: ScoreSpec) -> str:
        return self.prepared.fitter.registry.scores[score.score].kind

    def shown_series(self, k: int) -> list[Series]:
        """The seeds' fits at this k that succeeded, and that people may read."""
        own = (Series(WHOLE if k in self.plan.whole else ALL, seed) for seed in self.plan.seeds)
        return [series for series in own if (series, k) in self.fits]

    def _to_score(self, series: Series, k: int) -> ModelRecord:
        model, sample = self._load(series, k), self.prepared.sample
        return sample.part_of(model) if sample and series.sample == WHOLE else model

    def _load(self, series: Series, k: int) -> ModelRecord:
        return self._read(series, k, self._cache.path("fits", self.prepared.fit_key(series, k)))

    def _read(self, series: Series, k: int, path: Path) -> ModelRecord:
        model = load_model(path, self.prepared.fitter_of(series).corpus)
        with damage_errors(path):
            require(k in (FOUND_K, model.k), "it has another k")
        return model


def _read_comparison(sizes: dict[int, int], path: Path) -> SeedComparison:
    """`sizes` has the k of each seed that may be shown."""
    with damage_errors(path):
        comparison = _COMPARISON.validate_python(read_checked_json(path))
        require(comparison.seed in sizes, "it shows another seed")
        require(
            comparison.recurrence is None or len(comparison.recurrence) == sizes[comparison.seed],
            "it has another k",
        )
        return comparison


def _read_score(k: int, path: Path) -> Scored:
    with damage_errors(path):
        scored = _SCORED.validate_python(read_checked_json(path))
        require(scored.per_topic is None or k in (FOUND_K, len(scored.per_topic)), "it has another k")
        return scored
