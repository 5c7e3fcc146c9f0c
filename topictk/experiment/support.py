"""The rule of `select: auto`: the *support* for each k, a product of stored scores.

    text     alignment × reliability² × √stability
    tables   exp(gap)  × silhouette   × √stability

The first factor rewards the pattern that a fit captures, the second falls when real groups are cut up,
and the third when the result depends on luck. docs/choosing.md has the reasons and the measurements.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from topictk.experiment.curves import Point, curve
from topictk.experiment.results import ScoreRow

TEXT_SCORES = ("alignment", "reliability", "stability", "structure")
TABLE_SCORES = ("gap", "silhouette", "stability")

_FACTORS: dict[str, Callable[[float], float]] = {
    "alignment": lambda value: max(value, 0),
    "reliability": lambda value: max(value, 0) ** 2,
    "gap": math.exp,
    "silhouette": lambda value: max(value, 0),
    "stability": math.sqrt,
}

# Both scores have already had chance taken off, so these only set aside what is too faint to read.
_LEAST_STRUCTURE = 0.01
_LEAST_GAP = 0.05


@dataclass(frozen=True)
class Support:
    points: dict[int, Point]
    """k -> its support, as a share of the best."""
    factors: dict[str, dict[int, Point]]
    """The scores that went into it. One whose factor is 0 at every k says nothing, and is left out."""
    is_table: bool
    structureless: bool


def support(rows: Sequence[ScoreRow], ks: Sequence[int]) -> Support:
    is_table = not any(row.score == "alignment" for row in rows)
    test, least = ("gap", _LEAST_GAP) if is_table else ("structure", _LEAST_STRUCTURE)
    tested = curve(rows, test, ks)
    structureless = bool(tested) and max(point.value for point in tested.values()) < least
    curves = {name: curve(rows, name, ks) for name in (TABLE_SCORES if is_table else TEXT_SCORES)}
    factors = {
        name: points
        for name, points in curves.items()
        if name in _FACTORS and any(_FACTORS[name](point.value) for point in points.values())
    }
    products = {
        k: _product({name: points[k] for name, points in factors.items()})
        for k in sorted(ks)
        if factors and all(k in points for points in factors.values())
    }
    best = max((point.value for point in products.values()), default=0.0) or 1.0
    points = {k: Point(p.value / best, p.low / best, p.high / best) for k, p in products.items()}
    return Support(points, factors, is_table, structureless)


def _product(scores: dict[str, Point]) -> Point:
    return Point(
        math.prod(_FACTORS[name](point.value) for name, point in scores.items()),
        math.prod(_FACTORS[name](point.low) for name, point in scores.items()),
        math.prod(_FACTORS[name](point.high) for name, point in scores.items()),
    )
