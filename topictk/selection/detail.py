"""The most detailed k that a text supports, judged by the topics that independent halves of it find again.

A topic with replication r counts r² − ¼: the variance that the halves' versions of it share, less what
they share at the r = 0.5 from which it is said to be found again. The sum over a fit's topics is its *net
replication*. It rises while new topics are mostly found again, and falls once they mostly aren't.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from topictk.analysis.matching import SAME_THEME, SAME_TOPIC
from topictk.store.results import ScoreRow

REPLICATION = "replication"

ALLOWANCE = 2.0
"""How far net replication may fall from its peak. A half has half the data, so the peak errs on the coarse
side, and by the most on a small corpus, where the peak is low."""
_IDENTICAL = 0.95
"""Halves that agree so well on most topics lack no data, so their peak needs no allowance."""
_MORE_TO_FIND = 4 / 3
"""Fits beyond a clear-cut k only cut up its topics, unless their total is this many times its own."""


@dataclass(frozen=True)
class Replicated:
    """How well the topics at one k are found again."""

    per_topic: list[float]

    @property
    def total(self) -> float:
        """How many topics' worth of variance the halves share."""
        return sum(value**2 for value in self.per_topic)

    @property
    def net(self) -> float:
        return self.total - len(self.per_topic) * SAME_THEME**2

    @property
    def mean(self) -> float:
        return fmean(self.per_topic)

    @property
    def found(self) -> int:
        return sum(value >= SAME_THEME for value in self.per_topic)

    @property
    def clear_cut(self) -> bool:
        """Every topic is the same in both halves."""
        return min(self.per_topic) >= SAME_TOPIC


def replicated(rows: Sequence[ScoreRow], ks: Sequence[int]) -> dict[int, Replicated]:
    """By ascending k, where it was measured."""
    measured = {row.k: row.per_topic for row in rows if row.score == REPLICATION and row.per_topic}
    return {k: Replicated([value or 0.0 for value in measured[k]]) for k in sorted(ks) if k in measured}


def peak(levels: dict[int, Replicated]) -> int:
    """The k with the highest net replication. A tie goes to the smaller."""
    return max(levels, key=lambda k: levels[k].net)


def near_peak(levels: dict[int, Replicated]) -> dict[int, Replicated]:
    """Those whose net replication is positive, and within the allowance of the highest."""
    highest = max((level.net for level in levels.values()), default=0)
    return {k: level for k, level in levels.items() if level.net > 0 and level.net >= highest - ALLOWANCE}


def most_detailed(levels: dict[int, Replicated]) -> int | None:
    """None if at no k is the average topic found again."""
    if not (near := near_peak(levels)):
        return None
    most = max(level.total for level in near.values())
    enough = {k: level for k, level in near.items() if most < _MORE_TO_FIND * level.total}
    if exact := [k for k, level in enough.items() if level.clear_cut]:
        return max(exact)
    best = peak(near)
    return best if best in enough and median(near[best].per_topic) >= _IDENTICAL else max(near)
