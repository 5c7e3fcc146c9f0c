"""Which of a text's models the evidence favours. The report opens with it."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from topictk.selection.choice import curve
from topictk.selection.detail import replicated
from topictk.store.results import Leading, Point, Sweep

_FAR_FEWER = 1 / 3
_FAR_LESS_RELIABLE = 2 / 3
_SLIGHT = 0.01


def leading(sweeps: Sequence[Sweep]) -> Leading | None:
    """The most reliable model at equal k, among those with nearly as many replicating topics as any.

    Replication alone would favour clusters built on one frequent word, which every half finds again.
    """
    curves = {sweep.name: curve(sweep.scores, "reliability", sweep.tried) for sweep in sweeps}
    measured = {sweep.name: _found_again(sweep) for sweep in sweeps if curves[sweep.name]}
    found = {name: count or 0 for name, count in measured.items()}
    if len(found) < 2:
        return None
    # A model whose replication wasn't measured doesn't have fewer such topics.
    sound = _sound({name: curves[name] for name in found})
    least = 0 if None in measured.values() else _FAR_FEWER * max(found[name] for name in sound)
    passed_over = {name: count for name, count in found.items() if count < least}
    rivals = [sweep for sweep in sweeps if sweep.name in found and sweep.name not in passed_over]
    others = " and ".join(f"{count} for {name}" for name, count in passed_over.items())
    if len(rivals) == 1:
        name = rivals[0].name
        return Leading(
            name,
            f"{name} comes first, as it has far more topics that are found again in separate halves of the "
            f"documents: {found[name]}, against {others}.",
            found,
        )
    shared = sorted(set.intersection(*(set(curves[sweep.name]) for sweep in rivals)))
    if not shared:
        return None
    # The levels that any of them reports, and those between.
    low, high = min(sweep.broad_k for sweep in rivals), max(sweep.choice.k for sweep in rivals)
    ks = [k for k in shared if low <= k <= high] or shared
    means = {sweep.name: fmean(curves[sweep.name][k].value for k in ks) for sweep in rivals}
    name = max(means, key=means.__getitem__)
    rest = " and ".join(f"{value:.3f} for {other}" for other, value in means.items() if other != name)
    reason = (
        f"{name} comes first, as at equal k the two halves of a document's words most often point to the "
        f"same one of its topics (reliability {means[name]:.3f}, against {rest})."
    )
    if close := too_close(name, means):
        reason += f" Its lead over {' and '.join(close)} is slight, so compare their topics."
    if passed_over:
        reason += (
            f" Separate halves of the documents find {found[name]} of its topics again, against {others}."
        )
    return Leading(name, reason, found, means)


def _sound(curves: Mapping[str, Mapping[int, Point]]) -> list[str]:
    """The models that are not far less reliable than another at equal k. Only these pass others over."""
    ks = set.intersection(*map(set, curves.values()))
    sums = {name: sum(points[k].value for k in ks) for name, points in curves.items()}
    return [name for name in sums if sums[name] >= _FAR_LESS_RELIABLE * max(sums.values())] or list(sums)


def too_close(name: str, reliability: Mapping[str, float]) -> list[str]:
    """The models that the leading one hardly beats."""
    return [
        other for other, value in reliability.items() if other != name and value > reliability[name] - _SLIGHT
    ]


def _found_again(sweep: Sweep) -> int | None:
    level = replicated(sweep.scores, [sweep.choice.k]).get(sweep.choice.k)
    return level.found if level else None
