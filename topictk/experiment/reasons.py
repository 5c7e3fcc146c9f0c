"""The sentences that explain a choice of k. Each is empty where it has nothing to say."""

import math
from collections.abc import Sequence

from topictk.experiment.curves import Limit, Point
from topictk.experiment.support import Support

_UNSTABLE = 0.6
_MOST_LISTED = 6


def by_score(score: str, k: int, point: Point, higher: bool) -> str:
    value = "infinite" if math.isinf(point.value) else f"{point.value:.4g}"
    median = ", the median over seeds" if point.low < point.high else ""
    return f"k = {k} has the {'highest' if higher else 'lowest'} {score} ({value}{median})."


def by_support(support: Support, k: int, resampled: bool) -> str:
    fits = "fits to different samples" if resampled else "fits from different seeds"
    meanings = {
        "alignment": "similar documents sharing a topic",
        "reliability": "both halves of a document's words pointing to the same topic",
        "gap": "clusters being tighter than chance",
        "silhouette": "clusters standing apart",
        "stability": f"{fits} agreeing",
    }
    values = {name: points[k].value for name, points in support.factors.items()}
    weighed = _listed([f"{meanings[name]} ({name} {value:.2f})" for name, value in values.items()])
    sentence = f"k = {k} has the most support, judged by {weighed}."
    if values.get("stability", 1) < _UNSTABLE:
        sentence += f" Even so, {fits} differ a good deal, so rely only on the topics that recur."
    return sentence


def no_structure(support: Support, k: int) -> str:
    if support.is_table:
        finding = "at no k are the clusters clearly tighter than those of evenly spread points"
        caution = "its clusters may only be slices of one cloud"
    else:
        finding = "its words go together hardly more than in shuffled text, or there is too little to tell"
        caution = "its topics may only be noise"
    return f"The data shows no structure: {finding}. k = {k} scored best, but {caution}."


def undefined(score: str, k: int) -> str:
    subject = "The scores that choose k are" if score == "auto" else f"The score {score} is"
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


def _values(ks: Sequence[int]) -> str:
    if len(ks) > _MOST_LISTED:
        return f"{len(ks)} values of k from {min(ks)} to {max(ks)}"
    return f"k = {_listed([str(k) for k in sorted(ks)])}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
