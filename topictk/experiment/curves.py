"""A score as a curve over k, and the limits that `select` puts on k."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Self

from topictk.experiment.results import ScoreRow
from topictk.experiment.spec import Selection


@dataclass(frozen=True)
class Point:
    """A score at one k: its median over the seeds, and the lowest and highest of them."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        return cls(median(values), min(values), max(values))

    def __neg__(self) -> Self:
        return type(self)(-self.value, -self.high, -self.low)


def curve(rows: Sequence[ScoreRow], score: str, ks: Sequence[int]) -> dict[int, Point]:
    """The score by ascending k. A k at which most seeds leave it undefined is left out."""
    by_k: dict[int, list[float | None]] = defaultdict(list)
    for row in rows:
        if row.score == score:
            by_k[row.k].append(row.value)
    points = {}
    for k in sorted(ks):
        defined = [value for value in by_k[k] if value is not None and not math.isnan(value)]
        if defined and 2 * len(defined) >= len(by_k[k]):
            points[k] = Point.of(defined)
    return points


@dataclass(frozen=True)
class Limit:
    score: str
    bound: float
    is_floor: bool

    def __str__(self) -> str:
        return f"{self.score} at {'least' if self.is_floor else 'most'} {self.bound:g}"

    def shortfall(self, points: dict[int, Point], k: int) -> float:
        """How far k misses the bound, as a share of the farthest miss, so that limits can be added."""
        if k not in points:
            return math.inf
        misses = {at: (self.bound - p.value) * (1 if self.is_floor else -1) for at, p in points.items()}
        if misses[k] <= 0 or math.isinf(misses[k]):
            return max(misses[k], 0.0)
        return misses[k] / max(miss for miss in misses.values() if math.isfinite(miss))


def limits(select: Selection) -> list[Limit]:
    floors = [Limit(score, bound, True) for score, bound in select.at_least.items()]
    return floors + [Limit(score, bound, False) for score, bound in select.at_most.items()]


def shortfalls(select: Selection, rows: Sequence[ScoreRow], ks: Sequence[int]) -> dict[int, float]:
    """k -> how far it is from meeting all the limits: 0 if it meets them."""
    curves = [(limit, curve(rows, limit.score, ks)) for limit in limits(select)]
    return {k: sum(limit.shortfall(points, k) for limit, points in curves) for k in ks}
