"""Choosing k from a sweep's stored scores, with a shortlist and the reason in plain words."""

import math
from collections.abc import Mapping, Sequence

from topictk.core.corpus import CorpusRecord
from topictk.experiment.curves import Point, curve
from topictk.experiment.results import Choice, ScoreRow
from topictk.experiment.spec import ScoreSpec, Selection


def auto_scores(corpus: CorpusRecord) -> tuple[ScoreSpec, ...]:
    """The scores that `select: auto` needs."""
    return (ScoreSpec("stability", "stability"),)


def choose(
    select: Selection,
    rows: Sequence[ScoreRow],
    ks: Sequence[int],
    higher_is_better: Mapping[str, bool],
    *,
    resampled: bool,
) -> Choice:
    name = "stability" if select.score == "auto" else select.score
    points: dict[int, Point] = curve(rows, name, ks)
    sign = 1 if higher_is_better.get(name, True) else -1
    weight = {k: 1 - 1 / k if select.score == "auto" else 1 for k in ks}
    ranked = sorted(ks, key=lambda k: -sign * points[k].value * weight[k] if k in points else math.inf)
    return Choice(ranked[0], ranked[:3], f"k = {ranked[0]} has the best {name}.")
