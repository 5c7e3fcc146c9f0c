"""What a sweep's scores say, by k and by topic."""

import re

from topictk.config.experiment import Selection
from topictk.selection.choice import applied_rule, curve
from topictk.store.results import Doubts, Point, Results, Rule, Sweep

_OF_THE_CORPUS = ("structure",)
"""No k changes these, so they have no curve. The reason for the choice says what they found."""


def score_curves(sweep: Sweep) -> dict[str, dict[int, Point]]:
    """score -> k -> its median and range over seeds, where it is defined."""
    scores = dict.fromkeys(row.score for row in sweep.scores if row.score not in _OF_THE_CORPUS)
    return {score: points for score in scores if (points := curve(sweep.scores, score, sweep.tried))}


def medians(sweep: Sweep) -> dict[str, dict[int, float]]:
    curves = score_curves(sweep).items()
    return {score: {k: point.value for k, point in points.items()} for score, points in curves}


def rule_of(results: Results, sweep: Sweep) -> Rule:
    """What chose this model's k. A run of format 1 has only the config and scores to tell it from."""
    if sweep.rule:
        return sweep.rule
    own = [model for model in results.config.get("models", []) if model.get("name") == sweep.name]
    given = (own[0].get("select") if own else None) or results.config.get("select") or {}
    select = Selection(given.get("score", "auto"), given.get("at_least", {}), given.get("at_most", {}))
    return applied_rule(select, sweep.scores, list(sweep.shown))


def doubts_of(sweep: Sweep) -> Doubts:
    """A run of format 1 has them only in its reason, in that release's words."""
    if sweep.choice.doubts:
        return sweep.choice.doubts
    reason = sweep.choice.reason
    # Of many close values it names only the ends.
    close = re.search(r"too close to call against (?:\d+ values of k from |k = )(.+?), given", reason)
    return Doubts(
        undefined="undefined at every k" in reason,
        no_structure="no structure" in reason,
        close=list(map(int, re.findall(r"\d+", close[1]))) if close else [],
        at_edge="at the edge of the range" in reason,
        unstable="differ a good deal" in reason,
    )


def coherences(sweep: Sweep, k: int) -> tuple[str, list[float | None]] | None:
    """The name of the most readable coherence that was scored, and its value for each topic shown at k."""
    scored = {
        row.score: row.per_topic
        for row in sweep.scores
        if row.k == k and row.seed == sweep.shown[k] and row.per_topic
    }
    return next(
        ((name, scored[name]) for name in ("npmi", "cv", "coherence", "umass") if name in scored), None
    )


def direction(results: Results, score: str) -> str:
    about = results.scores.get(score)
    if about is None or about.higher_is_better is None:
        return ""
    return "higher is better" if about.higher_is_better else "lower is better"


def replicate_noun(sweep: Sweep) -> str:
    return "resample" if sweep.resampled else "seed"
