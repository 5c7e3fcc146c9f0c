"""Which fits and scores an experiment comes to, now that its corpus is known."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from topictk.config.experiment import Experiment, ModelSpec, ScoreSpec
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError
from topictk.fitting.fitter import Fitter
from topictk.fitting.scoring import ALL, RESAMPLES, TRAINING, sample_rows, splits
from topictk.selection.choice import needed_scores

WHOLE = "whole"
"""Stands for all of a corpus that is searched in a sample. The other series are then of that sample."""
FOUND_K = 0
"""Stands for k where the backend finds it."""

LADDER = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 25, 30, 40, 50, 65, 80, 100, 125, 150, 200)
_MOST_FOR_A_TABLE = 12
_MOST_FOR_A_TEXT = 50
_MOST_BEFORE_SEARCHING = 30
_COARSE = (4, 8, 12, 20, 30)
_COARSE_FROM = 4000
"""Rows. Below it fits cost little, and vary too much for a coarse search to find its way."""


class Series(NamedTuple):
    """The fits of one seed to one sample of the documents."""

    sample: str
    seed: int


@dataclass(frozen=True)
class ModelPlan:
    spec: ModelSpec
    seeds: tuple[int, ...]
    scores: tuple[ScoreSpec, ...]
    replicates: tuple[Series, ...]
    """The series whose agreement is measured."""
    halves: tuple[tuple[Series, Series], ...]
    held_out: bool
    """Whether a score needs fits that leave some documents out."""
    searches: bool
    """Whether the results may add values of k and seeds: see `search`."""
    notes: tuple[str, ...]
    ks: tuple[int, ...] = ()
    repeated: tuple[int, ...] = ()
    """The values of k that have all the seeds and replicates. The others have the first seed."""
    halved: tuple[int, ...] = ()
    """Those at which the halves are fitted."""
    confirmed: tuple[int, ...] = ()
    """Those at which all the splits into halves are, where the corpus's size gives the others only one."""
    whole: tuple[int, ...] = ()
    """Those that a search in a sample came to, which the first seed then fits to the whole corpus."""
    series: dict[Series, tuple[int, ...]] = field(default_factory=dict)
    """The values of k to fit in each series. A small sample may not bear them all."""

    @property
    def resampled(self) -> bool:
        return any(series.sample != ALL for series in self.replicates)

    @property
    def fits(self) -> int:
        return sum(map(len, self.series.values()))


def default_ks(corpus: CorpusRecord, searches: bool) -> tuple[int, ...]:
    """Up to √n, so that a topic has at least as many documents as there are topics."""
    if searches and len(corpus.active) > _COARSE_FROM:
        return _COARSE
    for_a_text = _MOST_BEFORE_SEARCHING if searches else _MOST_FOR_A_TEXT
    most = min(math.isqrt(len(corpus.active)), for_a_text if corpus.table is None else _MOST_FOR_A_TABLE)
    return tuple(k for k in LADDER if k <= max(most, 3))


def is_searched(spec: ModelSpec, fitter: Fitter) -> bool:
    auto = spec.select.score == "auto"
    return auto and spec.ks is None and fitter.corpus.table is None and not fitter.finds_k


def plan_model(experiment: Experiment, spec: ModelSpec, fitter: Fitter) -> ModelPlan:
    corpus, select, searches = fitter.corpus, spec.select, is_searched(spec, fitter)
    ks, notes = _feasible_ks(spec, fitter, searches)
    seeds = experiment.seeds if fitter.backend.seeded else experiment.seeds[:1]
    scores = {score.label: score for score in experiment.scores}
    asked = {experiment.registry.scores[score.score].kind for score in scores.values()}
    for name in needed_scores(select, corpus, len(ks), len(seeds)):
        # With their defaults filled in, they share stored values with the same scores named by hand.
        params = experiment.registry.scores[name].params().model_dump(mode="json", by_alias=True)
        scores.setdefault(name, ScoreSpec(name, name, params))
    kinds = {experiment.registry.scores[score.score].kind for score in scores.values()}
    replicates = tuple(Series(ALL, seed) for seed in seeds if len(seeds) > 1)
    if "across" in kinds and not replicates:
        replicates = resample_series(seeds[0])
    halves = half_series(corpus, seeds[0], thorough=searches) if "halves" in kinds else ()
    plan = ModelPlan(
        spec, seeds, tuple(scores.values()), replicates, halves, "held_out" in kinds, searches, notes
    )
    repeated = () if searches and "across" not in asked else ks
    halved = ks[-2:] if searches and ks == _COARSE and "halves" not in asked else ks
    return planned(plan, fitter, ks, repeated, halved)


def planned(
    plan: ModelPlan, fitter: Fitter, ks: Iterable[int], repeated: Iterable[int], halved: Iterable[int]
) -> ModelPlan:
    """The plan for these values of k."""
    ks, repeated, halved = (tuple(sorted(values)) for values in (ks, repeated, halved))
    samples = (ALL, TRAINING) if plan.held_out else (ALL,)
    wanted = dict.fromkeys([Series(sample, seed) for sample in samples for seed in plan.seeds], repeated)
    wanted |= dict.fromkeys(plan.replicates, repeated)
    wanted |= dict.fromkeys([Series(sample, plan.seeds[0]) for sample in samples], ks)
    wanted |= dict.fromkeys(chain(*plan.halves), plan.confirmed)
    wanted |= dict.fromkeys(chain(*plan.halves[: len(splits(fitter.corpus))]), halved)
    most = {
        sample: fitter.vectors.distinct(sample_rows(fitter.corpus, sample), max(ks))
        for sample in {series.sample for series in wanted}
    }
    series = {one: tuple(k for k in own if k <= most[one.sample]) for one, own in wanted.items()}
    return replace(plan, ks=ks, repeated=repeated, halved=halved, series=series)


def with_whole(plan: ModelPlan, ks: Iterable[int]) -> ModelPlan:
    whole = tuple(sorted(ks))
    return replace(plan, whole=whole, series=plan.series | {Series(WHOLE, plan.seeds[0]): whole})


def resample_series(seed: int) -> tuple[Series, ...]:
    """Each sample has a seed of its own, or a shared start would pass for agreement."""
    return tuple(Series(sample, seed + number) for number, sample in enumerate(RESAMPLES, 1))


def half_series(
    corpus: CorpusRecord, seed: int, *, thorough: bool = False
) -> tuple[tuple[Series, Series], ...]:
    """Each half has a seed of its own too."""
    return tuple(
        (Series(first, seed + 2 * number + 1), Series(second, seed + 2 * number + 2))
        for number, (first, second) in enumerate(splits(corpus, thorough=thorough))
    )


def _feasible_ks(spec: ModelSpec, fitter: Fitter, searches: bool) -> tuple[tuple[int, ...], tuple[str, ...]]:
    wanted = (FOUND_K,) if fitter.finds_k else spec.ks or default_ks(fitter.corpus, searches)
    distinct = fitter.vectors.distinct(fitter.corpus.active, max(wanted))
    ks = tuple(k for k in wanted if k <= distinct)
    if not ks and spec.ks is None and not (ks := tuple(range(2, distinct + 1))):
        raise InputError("There is only one distinct document, and finding topics takes two or more.")
    if not ks:
        raise InputError(
            f"{spec.place or spec.name}: k = {wanted[0]} is above the number of distinct documents, "
            f"which is {distinct}. Use a smaller k, or more documents."
        )
    if len(ks) == len(wanted) or spec.ks is None:
        return ks, ()
    return ks, (
        f"{spec.name}: k above {ks[-1]} was skipped, as there are only {distinct} distinct documents.",
    )
