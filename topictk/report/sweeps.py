"""What a sweep's scores say, by k and by topic."""

from collections import defaultdict
from statistics import median

from topictk.experiment.results import Results, Sweep


def values_by_k(sweep: Sweep) -> dict[str, dict[int, list[float]]]:
    """score -> k -> its defined values, one for each seed."""
    values: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(sweep.scores, key=lambda row: row.k):
        if row.value is not None:
            values[row.score][row.k].append(row.value)
    order = dict.fromkeys(row.score for row in sweep.scores)
    return {score: dict(values[score]) for score in order if score in values}


def medians(sweep: Sweep) -> dict[str, dict[int, float]]:
    """score -> k -> the median over seeds."""
    by_score = values_by_k(sweep).items()
    return {score: {k: median(values) for k, values in by_k.items()} for score, by_k in by_score}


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
