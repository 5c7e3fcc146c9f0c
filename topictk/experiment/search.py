"""Where `select: auto` looks next in a text, when the config leaves the range of k to it.

Each k is first fitted from one seed. The range grows while its last k is still supported, and the gaps
beside the leading k are filled. The halves go to the k that may be the detailed one, and the other seeds to
those that lead. A large corpus is searched in a sample, and then fitted whole at the two levels.
"""

import math
from dataclasses import replace
from itertools import combinations

from topictk.core.errors import InputError
from topictk.experiment.jobs import Outcome
from topictk.experiment.pending import PendingWork, Step
from topictk.experiment.plan import LADDER, ModelPlan, planned, with_whole
from topictk.experiment.summarise import conclude
from topictk.fitting.fitter import Fitter
from topictk.selection.choice import curve, shortfalls, support
from topictk.selection.detail import ALLOWANCE, Replicated, near_peak, peak, replicated
from topictk.store.results import Point, ScoreRow, Sweep

_MOST_TO_READ = 100
_SHARP = 0.7
"""The mean replication from which topics are distinct enough for their number to show."""
_SHARPEST = 0.97
"""A fit just beside the exact number has nearly all its topics whole. So a narrow gap takes more to enter."""
_STEEP = 0.4
"""Reliability falls as 1/k to a power: from 0.5 to 1 past an exact number of topics, and else about 0.25."""
_FEW = (3, 5, 6)
"""Where topics are distinct, a few themes may fit far better than one more or one fewer."""
_CLOSE = 0.9
"""Of the best support. Another seed would move it by about as much."""


def next_steps(work: PendingWork) -> list[Step]:
    """The model's next round of work. Its last step to finish brings the round after, so no model waits."""
    while not (steps := work.due_steps()) and _widen(work):
        pass
    unfinished = len(steps)

    def counted(step: Step) -> Step:
        def finish(outcome: Outcome) -> list[Step]:
            nonlocal unfinished
            following = step.finish(outcome)
            unfinished += len(following) - 1
            return list(map(counted, following)) if unfinished else next_steps(work)

        return replace(step, finish=finish)

    return list(map(counted, steps))


def _widen(work: PendingWork) -> bool:
    """Add to the model's plan what its results so far call for, if anything."""
    plan, fitter = work.plan, work.prepared.fitter_of()
    if not plan.searches or plan.whole or not (sweep := conclude(work)):
        return False
    k, levels = sweep.choice.k, replicated(sweep.scores, plan.ks)
    broad = sweep.choice.broad_k or k
    further = _further(levels, plan.ks[-1], fitter)
    exact = bool(levels) and not further and _runs_out(sweep, plan.ks, peak(levels))
    detailed = (
        further
        or _coarser(levels, plan, broad)
        or (_nearer(levels, plan) if exact else [])
        or _within_limits(sweep, plan, broad)
    )
    supported = sweep.rule.support if sweep.rule else {}
    few = [k for k in _FEW if exact and k < plan.ks[-1] and k not in plan.ks]
    coarse = [*few, *_beside(broad, sweep.scores, plan.ks, levels if exact else {})]
    settled = {*(() if coarse else [broad, *_far_fewer(broad, supported)]), *(() if detailed else [k])}
    ks = {*plan.ks, *detailed, *coarse}
    repeated = ks if plan.repeated == plan.ks else {*plan.repeated, *settled}
    # The seeds may yet unseat the broad k, and its halves decide nothing until then.
    judged = settled & {k, *([broad] if settled <= {*plan.repeated} else [])}
    halved = ks if plan.halved == plan.ks else {*plan.halved, *detailed, *judged}
    lone = {k} if k in settled and _keeps_out_larger(k, levels) else set()
    confirmed = tuple(sorted({*plan.confirmed, *lone}))
    work.plan = planned(replace(plan, confirmed=confirmed), fitter, ks, repeated, halved)
    if work.plan == plan and work.prepared.sample:
        work.plan, work.searched = with_whole(plan, {k, broad}), sweep
    return work.plan != plan


def _further(levels: dict[int, Replicated], last: int, fitter: Fitter) -> list[int]:
    """The ladder's next k, if the evidence hasn't turned by its last."""
    if last not in levels or last >= LADDER[-1]:
        return []
    k, level, before = min(k for k in LADDER if k > last), levels[last], list(levels.values())[-2:][0]
    # Far below the number of distinct topics, each half joins them in its own way, and less so as k rises.
    rising = level.net > before.net and level.mean > before.mean
    # Past √n, topics outnumber the documents in each of them.
    within_reach = k <= min(math.isqrt(len(fitter.corpus.active)), _MOST_TO_READ) or level.mean >= _SHARP
    if not (within_reach and (peak(levels) == last or rising)):
        return []
    try:
        fitter.check(k)
    except InputError:
        return []
    return [k]


def _coarser(levels: dict[int, Replicated], plan: ModelPlan, broad: int) -> list[int]:
    """The next k down from the peak for the halves, until the net replication has clearly fallen."""
    best = peak(levels) if levels else 0
    # One that was added between two with halves is unlikely to beat them both and the peak.
    triples = zip(plan.ks, plan.ks[1:], plan.ks[2:], strict=False)
    between = {k for below, k, above in triples if above < best and {below, above} <= {*plan.halved}}
    for k in reversed([k for k in plan.ks if broad <= k < best]):
        if k not in plan.halved and k not in between:
            return [k]
        if k in levels and levels[k].net < levels[best].net - ALLOWANCE:
            break
    return []


def _keeps_out_larger(k: int, levels: dict[int, Replicated]) -> bool:
    """Whether k is a peak without which a larger one would be chosen. It may be one lucky split."""
    others = {other: level for other, level in levels.items() if other != k}
    return k in levels and k == peak(levels) and max(near_peak(others), default=0) > k


def _runs_out(sweep: Sweep, ks: tuple[int, ...], best: int) -> bool:
    """Whether topics past the peak may be mere pieces, that half of a document's words can't tell apart.

    Only then is there an exact number to find. Fits differ too much to show it between close values of k.
    """
    beyond = [(k, point.value) for k, point in curve(sweep.scores, "reliability", ks).items() if k >= best]
    steep = [
        after < before * (k / larger) ** _STEEP
        for (k, before), (larger, after) in combinations(beyond, 2)
        if larger >= 1.2 * k
    ]
    return any(steep) or not steep


def _nearer(levels: dict[int, Replicated], plan: ModelPlan) -> list[int]:
    """The k halfway to each neighbour of the peak, where it is sharp, or a neighbour that comes close is."""
    if not levels:
        return []
    best = peak(levels)
    means = {k: level.mean for k, level in near_peak(levels).items()}
    place = plan.halved.index(best)
    others = [
        other
        for other in plan.halved[max(place - 1, 0) : place + 2]
        if abs(other - best) > 1
        and max(levels[best].mean, means.get(other, 0)) >= max(_SHARP, _SHARPEST - abs(other - best) / best)
    ]
    return sorted({(best + other) // 2 for other in others})


def _within_limits(sweep: Sweep, plan: ModelPlan, broad: int) -> list[int]:
    """The k that the limits leave get their halves, as they may all lie far below the peak."""
    missed = shortfalls(plan.spec.select, sweep.scores, sweep.tried)
    left = [k for k in sweep.tried if missed[k] <= missed[broad]]
    return [k for k in left if k >= broad and k not in plan.halved] if len(left) < len(missed) else []


def _beside(
    broad: int, scores: list[ScoreRow], ks: tuple[int, ...], levels: dict[int, Replicated]
) -> list[int]:
    """The k halfway to each neighbour of the broad one, unless support is level between them.

    They are the ladder's, unless replication peaks sharply here too, so that the exact number may show.
    """
    below = max((k for k in ks if k < broad), default=0)
    above = min((k for k in ks if k > broad), default=broad)
    exact = levels and below <= peak(levels) <= above and levels[peak(levels)].mean >= _SHARP
    # Only some values of k have their stability, which would make a level curve look uneven.
    points = support([row for row in scores if row.score != "stability"], ks).points
    least = _CLOSE * points[broad].value if broad in points and not exact else math.inf
    rungs = range(2, above) if exact else LADDER
    gaps = {
        below: [k for k in rungs if below < k < broad],
        above: [k for k in rungs[::-1] if broad < k < above],
    }
    level = [k for k in gaps if k in points and points[k].value >= least]
    return [gap[len(gap) // 2] for k, gap in gaps.items() if gap and k not in level]


def _far_fewer(broad: int, points: dict[int, Point]) -> list[int]:
    """The best k of at most half the broad one, if it comes close. With its seeds it may prove steadier."""
    close = [k for k in points if 2 * k <= broad and points[k].value >= _CLOSE]
    return sorted(close, key=lambda k: -points[k].value)[:1]
