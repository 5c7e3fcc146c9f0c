"""Choosing k from a sweep's stored scores, with a shortlist and the reason in plain words.

The broad k has the most *support*, a product of stored scores. For text, `select: auto` goes on from it to
the most detailed k that replicates (see `detail`).

    text     alignment × reliability² × √stability × coverage
    tables   exp(gap)  × silhouette   × √stability

The first factor rewards the pattern that a fit captures, the second falls when real groups are cut up,
the third when the result depends on luck, and the last when a cluster only holds what the others left.
docs/choosing.md has the reasons and the measurements.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from topictk.config.experiment import RULES, Selection
from topictk.core.corpus import CorpusRecord
from topictk.fitting.scoring import splits
from topictk.selection.detail import REPLICATION, Replicated, most_detailed, near_peak, peak, replicated
from topictk.store.results import Choice, Doubts, Point, Rule, ScoreRow

_FIT_SCORES = ("alignment", "reliability", "coverage")
TEXT_SCORES = (*_FIT_SCORES, "stability", "structure")
TABLE_SCORES = ("gap", "silhouette", "stability")
_FACTORS: dict[str, Callable[[float], float]] = {
    "alignment": lambda value: max(value, 0),
    "reliability": lambda value: max(value, 0) ** 2,
    "coverage": lambda value: value,
    "gap": math.exp,
    "silhouette": lambda value: max(value, 0),
    "stability": math.sqrt,
}
# Both scores have already had chance taken off, so these only set aside what is too faint to read.
_LEAST_STRUCTURE = 0.01
_LEAST_GAP = 0.05
_UNSTABLE = 0.6
_MOST_LISTED = 6
_SHORTLIST = 4
_NEAR_TIE = 0.03
"""Support is measured on samples, so shares this close are a tie even when all the seeds agree."""
_UNMEASURED = 0.9
"""The best of many single fits owes something to luck, so it gets more seeds only if it clearly leads."""
_WORTH_READING = 0.7
"""The share of the best support that earns another peak of the curve a place on the shortlist."""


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
    # A score that was undefined rules its k out. One that a search saw no need to measure there
    # counts as nearly the best that it did measure.
    measured = {(row.score, row.k) for row in rows}
    assumed = {
        name: Point.of([_UNMEASURED * max(point.value for point in points.values())])
        for name, points in factors.items()
    }
    products = {
        k: _product({name: points.get(k, assumed[name]) for name, points in factors.items()})
        for k in sorted(ks)
        if factors and all(k in points or (name, k) not in measured for name, points in factors.items())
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


def ranked_by_support(rows: Sequence[ScoreRow], ks: Sequence[int]) -> list[int]:
    points = support(rows, ks).points
    return sorted(points, key=lambda k: -points[k].value)


def needed_scores(select: Selection, corpus: CorpusRecord, ks: int, seeds: int) -> tuple[str, ...]:
    """The scores that a model with this many values of k and seeds gets, beside those asked for."""
    if select.score not in RULES:
        # The broad themes are still reported, by the scores that take no more fits.
        return _FIT_SCORES + ("stability",) * (seeds > 1) if corpus.table is None and ks > 1 else ()
    if ks == seeds == 1:
        return ()
    if corpus.table is not None:
        return TABLE_SCORES
    return (*TEXT_SCORES, REPLICATION) if splits(corpus) else TEXT_SCORES


def applied_rule(
    select: Selection, rows: Sequence[ScoreRow], ks: Sequence[int], *, searched: bool = False
) -> Rule:
    """What a run stores of the selection, for the report to draw and describe."""
    rule = Rule(select.score, select.at_least, select.at_most, searched=searched)
    if select.score not in RULES:
        return rule
    broad, net = support(rows, ks), {k: level.net for k, level in replicated(rows, ks).items()}
    return replace(rule, support=broad.points, factors=list(broad.factors), net_replication=net)


def choose(
    select: Selection,
    rows: Sequence[ScoreRow],
    ks: Sequence[int],
    higher_is_better: Mapping[str, bool],
    *,
    resampled: bool,
) -> Choice:
    """`resampled` says that the scores across fits compare samples of the documents, not seeds."""
    ks = sorted(ks)
    missed = shortfalls(select, rows, ks)
    if len(ks) == 1:
        unmet = unmet_limits(limits(select)) if missed[ks[0]] else ""
        return Choice(ks[0], ks, f"k = {ks[0]} was the only value tried. {unmet}".strip(), ks[0])
    broad = support(rows, ks)
    by_rule = select.score in RULES
    points = broad.points if by_rule else curve(rows, select.score, ks)
    higher = by_rule or higher_is_better[select.score]
    defined = list(points) or ks
    least = min(missed[k] for k in defined)
    allowed = [k for k in defined if missed[k] == least]
    about_limits = limits_applied(limits(select), allowed, ks, met=not least)
    if not points:
        reason = _joined(undefined(select.score, allowed[0]), about_limits)
        return Choice(allowed[0], allowed[:1], reason, doubts=Doubts(undefined=True))

    ranking = _rank({k: points[k] if higher else -points[k] for k in allowed}, _NEAR_TIE if by_rule else 0.0)
    best = ranking.ks[0]
    peaks = [k for k in ranking.peaks if by_rule and points[k].value >= _WORTH_READING * points[best].value]
    others = list(dict.fromkeys([*ranking.close[:2], *peaks, *ranking.close, *ranking.ks[1:2]]))
    shortlist = [best, *sorted(others[: _SHORTLIST - 1], key=ranking.ks.index)]
    # The report draws the whole curve, so a k that wins only within the limits must not be called the best.
    unlimited = max(points, key=lambda k: points[k].value if higher else -points[k].value)
    overruled = points[unlimited].value != points[best].value
    subject = f"Of the values that the limits left, k = {best}" if overruled else f"k = {best}"
    detailed = select.score == "auto" and not broad.structureless
    levels = replicated(rows, [k for k in allowed if k >= best]) if detailed else {}
    k, narrowed = most_detailed(levels) or best, len(allowed) < len(defined)
    free = (
        choose(Selection(select.score), rows, ks, higher_is_better, resampled=resampled).k if narrowed else k
    )
    without_limits = f"Without the limits, k = {free} would have been chosen." if free != k else ""
    if by_rule and broad.structureless:
        reason = _joined(no_structure(broad, subject), about_limits, without_limits)
        return Choice(best, shortlist, reason, best, Doubts(no_structure=True))
    doubts = Doubts(close=sorted(ranking.close), at_edge=best in (ks[0], ks[-1]))
    cautions = _joined(
        about_limits,
        without_limits,
        too_close(ranking.close),
        other_levels([k for k in shortlist if k in peaks and k not in ranking.close], best),
        at_edge(best, ks),
    )
    if not by_rule:
        reason = _joined(by_score(select.score, subject, points[best], higher), cautions)
        themes = [] if broad.is_table else ranked_by_support(rows, ks)
        return Choice(best, shortlist, reason, min([best, *themes[:1]]), doubts)

    supported = by_support(broad, subject, best, resampled)
    unstable = _is_unstable(broad, best)
    detail = one_level(levels, k) if k == best else by_replication(levels, k)
    if detail and narrowed:
        detail = f"Of the values that the limits left, {detail[0].lower()}{detail[1:]}"
    if k == best:
        doubts = replace(doubts, unstable=unstable, unreplicated=k in levels and levels[k].net <= 0)
        return Choice(best, shortlist, _joined(supported, detail, cautions), best, doubts)
    coarser = [other for other in levels if other < k]
    shortlist = list(dict.fromkeys([k, peak(levels), *coarser[-1:], best]))
    themes_reason = f"They fall under {best} broad themes. For those, {supported[0].lower()}{supported[1:]}"
    rising = peak(levels) == ks[-1]
    reason = _joined(detail, at_edge(k, ks) * rising, themes_reason, about_limits, without_limits)
    return Choice(k, shortlist, reason, best, Doubts(at_edge=k == ks[-1] and rising, unstable=unstable))


def _is_unstable(support: Support, k: int) -> bool:
    stability = support.factors.get("stability", {}).get(k)
    return stability is not None and stability.value < _UNSTABLE


class _Ranking(NamedTuple):
    ks: list[int]
    """Best first. A tie goes to the smaller k."""
    close: list[int]
    """The others that can't be told from the best."""
    peaks: list[int]
    """The others that beat both their neighbours: coarser or finer ways to see the data."""


def _rank(points: dict[int, Point], tolerance: float) -> _Ranking:
    """`points` are by ascending k, and higher is better."""
    ranked = sorted(points, key=lambda k: -points[k].value)
    best, ascending = points[ranked[0]], list(points)
    # Each seed's scores vary, so two values of k tie when either's median lies within the other's range.
    close = [
        k
        for k in ranked[1:]
        if points[k].high >= best.value or points[k].value >= min(best.low, best.value - tolerance)
    ]
    peaks = {
        k
        for before, k, after in zip(ascending, ascending[1:], ascending[2:], strict=False)
        if points[before].value < points[k].value >= points[after].value
    }
    return _Ranking(ranked, close, [k for k in ranked[1:] if k in peaks])


# The sentences of the reason.


def by_score(score: str, subject: str, point: Point, higher: bool) -> str:
    value = "infinite" if math.isinf(point.value) else f"{point.value:.4g}"
    median = ", the median over seeds" if point.low < point.high else ""
    return f"{subject} has the {'highest' if higher else 'lowest'} {score} ({value}{median})."


def by_support(support: Support, subject: str, k: int, resampled: bool) -> str:
    fits = "fits to different samples" if resampled else "fits from different seeds"
    meanings = {
        "alignment": "similar documents sharing a topic",
        "reliability": "both halves of a document's words pointing to the same topic",
        "coverage": "few documents being mere leftovers",
        "gap": "clusters being tighter than chance",
        "silhouette": "clusters standing apart",
        "stability": f"{fits} agreeing",
    }
    values = {name: points[k].value for name, points in support.factors.items() if k in points}
    if values.get("coverage") == 1:
        del values["coverage"]
    weighed = _listed([f"{meanings[name]} ({name} {value:.2f})" for name, value in values.items()])
    sentence = f"{subject} has the most support, judged by {weighed}."
    if _is_unstable(support, k):
        sentence += f" Even so, {fits} differ a good deal, so rely only on the topics that recur."
    return sentence


def by_replication(levels: dict[int, Replicated], k: int) -> str:
    level = levels[k]
    found = f"all {k}" if level.found == k else f"{level.found} of its {k}"
    sentence = (
        f"k = {k} is the most detailed that the data supports: {found} topics are found again when two "
        f"separate halves of the documents are fitted (replication {level.mean:.2f} on average)"
    )
    if k < max(near_peak(levels)):
        subject = "They" if level.clear_cut else "Most"
        return f"{sentence}. {subject} are clear-cut, and a larger k adds little to them."
    return sentence + (", and more topics add mostly ones that are not." if k < max(levels) else ".")


def one_level(levels: dict[int, Replicated], k: int) -> str:
    if k not in levels:
        return ""
    halves = "two separate halves of the documents are fitted"
    if levels[k].net <= 0:
        return (
            f"At no k from there on is the average topic found again when {halves}, "
            "so other documents might give other topics."
        )
    if k == max(levels):
        return ""
    return f"It is also the most detailed k: a larger one adds few topics that are found again when {halves}."


def no_structure(support: Support, subject: str) -> str:
    if support.is_table:
        finding = "at no k are the clusters clearly tighter than those of evenly spread points"
        caution = "its clusters may only be slices of one cloud"
    else:
        finding = "its words go together hardly more than in shuffled text, or there is too little to tell"
        caution = "its topics may only be noise"
    return f"The data shows no structure: {finding}. {subject} scored best, but {caution}."


def undefined(score: str, k: int) -> str:
    subject = "The scores that choose k are" if score in RULES else f"The score {score} is"
    return f"{subject} undefined at every k, so k = {k} is shown only because it is the smallest."


def unmet_limits(limits: Sequence[Limit]) -> str:
    return f"No k has {_listed([str(limit) for limit in limits])}."


def limits_applied(limits: Sequence[Limit], allowed: Sequence[int], ks: Sequence[int], *, met: bool) -> str:
    if not limits:
        return ""
    if not met:
        return f"{unmet_limits(limits)} Only what came nearest, {_values(allowed)}, was considered."
    wanted = _listed([str(limit) for limit in limits])
    if len(allowed) == len(ks):
        return f"Every k has {wanted}."
    return f"The need for {wanted} left only {_values(allowed)}."


def too_close(close: Sequence[int]) -> str:
    if not close:
        return ""
    return f"It is too close to call against {_values(close)}, given how fits vary: compare their topics."


def other_levels(peaks: Sequence[int], best: int) -> str:
    sides = {"coarser": [k for k in peaks if k < best], "finer": [k for k in peaks if k > best]}
    views = [f"a {side} view at {_values(ks)}" for side, ks in sides.items() if ks]
    return f"There is also support for {_listed(views)}." if views else ""


def at_edge(k: int, ks: Sequence[int]) -> str:
    edge = f"k = {k} is at the edge of the range tried"
    if k == ks[-1]:
        return f"{edge}, so a larger k may be better: extend the range."
    if k != ks[0]:
        return ""
    if k > 2:
        return f"{edge}, so a smaller k may be better: extend the range."
    return f"{edge}, where some scores peak whatever the data: read a larger k too."


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _values(ks: Sequence[int]) -> str:
    if len(ks) > _MOST_LISTED:
        return f"{len(ks)} values of k from {min(ks)} to {max(ks)}"
    return f"k = {_listed([str(k) for k in sorted(ks)])}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
