"""Choosing k from a sweep's stored scores, with a shortlist and the reason in plain words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from topictk.core.corpus import CorpusRecord
from topictk.experiment import reasons
from topictk.experiment.curves import Point, curve, limits, shortfalls
from topictk.experiment.results import Choice, ScoreRow
from topictk.experiment.spec import ScoreSpec, Selection
from topictk.experiment.support import TABLE_SCORES, TEXT_SCORES, support

_SHORTLIST = 4
_NEAR_TIE = 0.03
"""Support is measured on samples, so shares this close are a tie even when all the seeds agree."""
_WORTH_READING = 0.7
"""The share of the best support that earns another peak of the curve a place on the shortlist."""


class _Ranking(NamedTuple):
    ks: list[int]
    """Best first. A tie goes to the smaller k."""
    close: list[int]
    """The others that can't be told from the best."""
    peaks: list[int]
    """The others that beat both their neighbours: coarser or finer ways to see the data."""


def auto_scores(corpus: CorpusRecord) -> tuple[ScoreSpec, ...]:
    """The scores that `select: auto` needs."""
    return tuple(ScoreSpec(name, name) for name in (TEXT_SCORES if corpus.table is None else TABLE_SCORES))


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
        unmet = reasons.unmet_limits(limits(select)) if missed[ks[0]] else ""
        return Choice(ks[0], ks, f"k = {ks[0]} was the only value tried. {unmet}".strip())
    auto = support(rows, ks) if select.score == "auto" else None
    points = auto.points if auto else curve(rows, select.score, ks)
    higher = bool(auto) or higher_is_better[select.score]
    defined = list(points) or ks
    least = min(missed[k] for k in defined)
    allowed = [k for k in defined if missed[k] == least]
    about_limits = reasons.limits_applied(limits(select), allowed, ks, met=not least)
    if not points:
        sentences = [reasons.undefined(select.score, allowed[0]), about_limits]
        return Choice(allowed[0], allowed[:1], " ".join(filter(None, sentences)))

    ranking = _rank({k: points[k] if higher else -points[k] for k in allowed}, _NEAR_TIE if auto else 0.0)
    best = ranking.ks[0]
    peaks = [k for k in ranking.peaks if auto and points[k].value >= _WORTH_READING * points[best].value]
    others = list(dict.fromkeys([*ranking.close[:2], *peaks, *ranking.close, *ranking.ks[1:2]]))
    shortlist = [best, *sorted(others[: _SHORTLIST - 1], key=ranking.ks.index)]
    if auto and auto.structureless:
        sentences = [reasons.no_structure(auto, best), about_limits]
    else:
        sentences = [
            reasons.by_support(auto, best, resampled)
            if auto
            else reasons.by_score(select.score, best, points[best], higher),
            about_limits,
            reasons.too_close(ranking.close),
            reasons.other_levels([k for k in shortlist if k in peaks and k not in ranking.close], best),
            reasons.at_edge(best, ks),
        ]
    return Choice(best, shortlist, " ".join(filter(None, sentences)))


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
