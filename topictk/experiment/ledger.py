"""One model's work: what the store already has, which jobs remain, and what they gave."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from topictk.core.model import ModelRecord
from topictk.core.score import Scored
from topictk.experiment.jobs import Failure, FitJob, Job, Judged, Outcome, Review, ScoreJob
from topictk.experiment.keys import Keys, key_of
from topictk.experiment.plan import Series
from topictk.experiment.preparation import Prepared
from topictk.experiment.samples import ALL, TRAINING
from topictk.experiment.spec import ScoreSpec
from topictk.experiment.store.bundles import blamed_on, read_sealed, write_sealed
from topictk.experiment.store.records import load_model, save_model
from topictk.experiment.store.shelf import Shelf

Value = TypeVar("Value")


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
class Judgement:
    """The scores at one k, by their keys."""

    slots: dict[str, list[tuple[ScoreSpec, Series | None]]]
    review_key: str
    review: Review | None = None
    scores: dict[str, Scored] = field(default_factory=dict)


class Ledger:
    def __init__(self, prepared: Prepared, keys: Keys, shelf: Shelf, named_fits: Collection[str]) -> None:
        self.prepared = prepared
        self.fits: dict[tuple[Series, int], FitFacts] = {}
        self.judgements: dict[int, Judgement] = {}
        self.failures: list[tuple[str, int, Failure]] = []
        """What failed (a fit or a score), at which k, and why."""
        self.reused = 0
        self._keys = keys
        self._shelf = shelf
        self._named_fits = named_fits
        self._awaited: dict[int, set[Series]] = {k: set() for k in prepared.plan.ks}

    def first_steps(self) -> list[Step]:
        steps = [
            step for series, ks in self.prepared.plan.series.items() for step in self._fit_steps(series, ks)
        ]
        self.reused = len(self.fits)
        return steps + self._score_steps(self.prepared.plan.ks)

    def _fit_steps(self, series: Series, ks: tuple[int, ...]) -> Iterator[Step]:
        corpus = self.prepared.fitter.corpus
        for k in ks:
            if model := self._shelf.reuse(
                "fits", self.prepared.fit_key(series, k), lambda at: load_model(at, corpus)
            ):
                self.fits[series, k] = FitFacts(model.k, model.notes)
            else:
                self._awaited[k].add(series)
        missing = tuple(k for k in ks if (series, k) not in self.fits)
        if not self.prepared.fitter.backend.cuts:
            for k in missing:
                yield Step(
                    partial(FitJob, self.prepared.name, series, (k,)),
                    partial(self._fitted, series, (k,)),
                    k + 10,
                )
        elif missing:
            stored = max(set(ks) - set(missing), default=None)

            def make() -> Job:
                return FitJob(
                    self.prepared.name,
                    series,
                    missing,
                    None if stored is None else self._load(series, stored),
                )

            yield Step(make, partial(self._fitted, series, missing), 150)

    def _fitted(self, series: Series, ks: tuple[int, ...], outcome: Outcome) -> list[Step]:
        for k in ks:
            if isinstance(outcome, dict):
                path = self._shelf.path("fits", self.prepared.fit_key(series, k))
                # Two models of an experiment may ask for the same fit.
                if not path.exists():
                    save_model(path, outcome[k])
                self.fits[series, k] = FitFacts(outcome[k].k, outcome[k].notes)
            elif isinstance(outcome, Failure):
                self.failures.append(("a fit", k, outcome))
            self._awaited[k].remove(series)
        return self._score_steps(ks)

    def _score_steps(self, ks: tuple[int, ...]) -> list[Step]:
        due = [k for k in ks if not self._awaited[k] and self._whole(k)]
        return [step for k in due if (step := self._score_step(k))]

    def _score_step(self, k: int) -> Step | None:
        fit_key, whole = partial(self.prepared.fit_key, k=k), self._whole(k)
        # A fit whose topics the user has named stays on show, whatever seeds are added.
        candidates = [series for series in whole if fit_key(series) in self._named_fits] or whole
        replicates = [series for series in self.prepared.plan.replicates if (series, k) in self.fits]
        review_key = key_of(
            [(series.seed, fit_key(series)) for series in candidates], list(map(fit_key, replicates))
        )
        judgement = self.judgements[k] = Judgement({}, review_key, self._stored(review_key, Review))
        for score, series in self._score_slots(k):
            key = self._keys.score(score, review_key if series is None else fit_key(series))
            judgement.slots.setdefault(key, []).append((score, series))
            if stored := self._stored(key, Scored):
                judgement.scores[key] = stored
        wanted = {key: slots[0] for key, slots in judgement.slots.items() if key not in judgement.scores}
        if judgement.review and not wanted:
            return None
        if judgement.review and all(series for _, series in wanted.values()):
            candidates = replicates = []

        def make() -> Job:
            needed = {*candidates, *replicates, *(series for _, series in wanted.values() if series)}
            fits = {series: self._load(series, k) for series in needed}
            return ScoreJob(self.prepared.name, fits, wanted, candidates, replicates)

        return Step(make, partial(self._judged, k, candidates), 0)

    def _score_slots(self, k: int) -> Iterator[tuple[ScoreSpec, Series | None]]:
        for score in self.prepared.plan.scores:
            kind = self.prepared.fitter.registry.scores[score.score].kind
            if kind == "across":
                yield score, None
                continue
            for seed in self.prepared.plan.seeds:
                if ((series := Series(ALL if kind == "fit" else TRAINING, seed)), k) in self.fits:
                    yield score, series

    def _judged(self, k: int, candidates: list[Series], outcome: Outcome) -> list[Step]:
        judgement = self.judgements[k]
        if isinstance(outcome, Failure):
            self.failures.append(("scoring", k, outcome))
            judgement.review = judgement.review or Review(candidates[0].seed, None, 0)
        elif isinstance(outcome, Judged):
            if outcome.review:
                judgement.review = outcome.review
                write_sealed(self._shelf.path("scores", judgement.review_key), asdict(outcome.review))
            for key, result in outcome.scores.items():
                if isinstance(result, Failure):
                    self.failures.append((f"the score {judgement.slots[key][0][0].label}", k, result))
                else:
                    judgement.scores[key] = result
                    write_sealed(self._shelf.path("scores", key), asdict(result))
        return []

    def _whole(self, k: int) -> list[Series]:
        """The seeds' fits of the whole corpus that succeeded."""
        return [Series(ALL, seed) for seed in self.prepared.plan.seeds if (Series(ALL, seed), k) in self.fits]

    def _load(self, series: Series, k: int) -> ModelRecord:
        return load_model(
            self._shelf.path("fits", self.prepared.fit_key(series, k)), self.prepared.fitter.corpus
        )

    def _stored(self, key: str, record: Callable[..., Value]) -> Value | None:
        def read(path: Path) -> Value:
            with blamed_on(path):
                return record(**read_sealed(path))

        return self._shelf.reuse("scores", key, read)
