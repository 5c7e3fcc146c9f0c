"""The search for good clusters: several starts, merged down to k and raced, and the winner finished."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import issparse

from topictk.backends.kmeans.descent import Descent
from topictk.backends.kmeans.dot_space import ProductSpace
from topictk.backends.kmeans.euclidean_space import PointSpace
from topictk.backends.kmeans.params import KMeansParams, sample_size, surplus
from topictk.backends.kmeans.space import Partition, Space
from topictk.backends.kmeans.starts import Start, first_partition
from topictk.core.errors import InputError
from topictk.numerics.arrays import Floats, Ints, Matrix
from topictk.numerics.threads import Workers

# `restarts: auto` makes at most as many starts as can take one pass each in this many multiplications.
_RESTART_WORK = 25_000_000
# From this many documents, averaging this many distinct words, one merged start ends as well as two.
_MANY, _LONG = 8000, 40
# The shares of rows that may still be moving when clusters are merged, and when starts are compared.
_BEFORE_MERGING = 0.1
_BEFORE_RACING = 0.005
# The share of the clusters that one round of merging removes.
_MERGED_AT_ONCE = 0.15
# The shares of rows on which two starts agree if they found the same clusters, and similar ones.
_SAME = 0.98
_SIMILAR = 0.9


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: Ints
    """(rows,) each row's nearest centre, or -1 for a row of zeros under cosine. No cluster is empty."""
    centres: Floats
    cost: float
    """The sum of the rows' cosine distances, or squared Euclidean ones, from their centres."""
    restarts: int
    converged: bool


@dataclass(frozen=True, eq=False)
class _Entrant:
    """A partition without its sums, which are too large to keep for every start."""

    number: int
    labels: Ints
    cost: float
    converged: bool


def space_of(matrix: Matrix, spherical: bool) -> Space:
    return ProductSpace(matrix, spherical) if spherical or issparse(matrix) else PointSpace(matrix)


def find_clusters(
    space: Space, k: int, seed: int, params: KMeansParams, workers: Workers, *, every_start: bool = False
) -> Clusters:
    """On text, `restarts: auto` stops once two starts agree, unless `every_start` is asked for."""
    usable = np.flatnonzero(space.usable)
    if len(usable) < k:
        raise _too_few(len(usable), k)
    rng = np.random.default_rng(seed)
    # A shuffled copy: the input's order then favours no clustering, and passes still read memory in order.
    sample = space.take(rng.permutation(usable)[: sample_size(k)])
    rngs = rng.spawn(_count_restarts(sample, k, params))
    trying = params.restarts == "auto" and space.sparse and len(rngs) > 3 and not every_start
    winner, restarts = _race(sample, k, rngs, params, workers, trying)
    centres, converged = sample.centres(sample.partition(winner.labels, k, workers)), winner.converged
    if len(sample) < len(usable):
        whole = space if len(usable) == len(space) else space.take(usable)
        # A row that shares no word with the sample begins in cluster 0, and moves from there.
        partition = whole.partition(_assign(whole, centres, workers)[0].clip(0), k, workers)
        descent = Descent(params.method, params.max_passes, workers)
        partition, converged = descent.settle(whole, partition, params.tolerance)
        centres = whole.centres(partition)
    labels, cost = _assign(space, centres, workers)
    return Clusters(labels, centres, cost, restarts, converged)


def _count_restarts(space: Space, k: int, params: KMeansParams) -> int:
    if params.restarts != "auto":
        return params.restarts
    many_long = space.sparse and len(space) >= _MANY and space.row_length >= _LONG
    least = 1 if many_long and surplus(k, params) else 2
    return 1 if k == 1 else min(max(int(_RESTART_WORK / (len(space) * space.work(k))), least), 10)


def _race(
    space: Space,
    k: int,
    rngs: list[np.random.Generator],
    params: KMeansParams,
    workers: Workers,
    trying: bool,
) -> tuple[_Entrant, int]:
    """Settle the starts roughly, and the better ones fully. Also says how many were made.

    With `trying`, no more are made if a merged and a plain one agree.
    """
    start: Start = params.start if params.start != "auto" else "partition" if space.sparse else "kmeans++"
    serial, merged = workers.serial(), max(2, len(rngs) // 2)
    descents = [
        Descent(params.method, params.max_passes, serial, int(rng.integers(len(space)))) for rng in rngs
    ]

    def finish(number: int, partition: Partition, tolerance: float) -> _Entrant:
        partition, converged = descents[number].settle(space, partition, tolerance)
        return _Entrant(number, partition.labels, float(space.costs(partition).sum()), converged)

    def heat(number: int) -> _Entrant:
        # Merging is far the better on most data, but tends to one answer, which plain starts may beat.
        extra = min(surplus(k, params), len(space) - k) if number < merged else 0
        partition = first_partition(space, k + extra, start, rngs[number], serial)
        if extra and params.method == "moves":
            partition = space.for_merging(partition, serial)
        while partition.k > k:
            partition, _ = descents[number].settle(space, partition, max(_BEFORE_MERGING, params.tolerance))
            if params.method == "lloyd":  # Its passes add up the clusters anew.
                partition = space.for_merging(partition, serial)
            pairs = min(partition.k - k, max(1, int(partition.k * _MERGED_AT_ONCE)))
            partition = _merge_closest(space, partition, pairs, serial)
        return finish(number, partition, max(_BEFORE_RACING, params.tolerance))

    def final(entrant: _Entrant) -> _Entrant:
        return finish(entrant.number, space.partition(entrant.labels, k, serial), params.tolerance)

    entrants = _trial(heat, range(merged, len(rngs)), k, workers) if trying else []
    if trying and _agreement(entrants[0], entrants[-1], k) >= _SAME:
        finalists = [min(entrants[0], entrants[-1], key=lambda entrant: entrant.cost)]
    else:
        made = {entrant.number for entrant in entrants}
        entrants += workers.map(heat, [number for number in range(len(rngs)) if number not in made])
        finalists = sorted(entrants, key=lambda entrant: (entrant.cost, entrant.number))[
            : (len(rngs) + 1) // 2
        ]
    workers.progress(0.5)
    return min(workers.map(final, finalists), key=lambda entrant: entrant.cost), len(entrants)


def _trial(heat: Callable[[int], _Entrant], plain: range, k: int, workers: Workers) -> list[_Entrant]:
    """A merged start, and then plain ones until one is as good or similar."""
    entrants = workers.map(heat, [0, plain[-1]])
    for number in reversed(plain[:-1]):
        if entrants[-1].cost <= entrants[0].cost or _agreement(entrants[0], entrants[-1], k) >= _SIMILAR:
            break
        entrants.append(heat(number))
    return entrants


def _agreement(first: _Entrant, second: _Entrant, k: int) -> float:
    """About the share of the rows that two starts put in the same clusters, under any numbers."""
    shared = np.bincount(first.labels.astype(np.intp) * k + second.labels, minlength=k * k).reshape(k, k)
    return float(min(shared.max(axis=axis).sum() for axis in (0, 1)) / len(first.labels))


def _merge_closest(space: Space, partition: Partition, pairs: int, workers: Workers) -> Partition:
    """Join the pairs of clusters that cost least to join, using no cluster twice."""
    costs, target = space.merge_costs(partition), np.arange(partition.k)
    np.fill_diagonal(costs, np.inf)
    for _ in range(pairs):
        workers.progress()
        a, b = divmod(int(costs.argmin()), partition.k)
        target[b] = a
        costs[a] = costs[b] = costs[:, a] = costs[:, b] = np.inf
    # The last clusters fill the gaps, so that the others' sums stay where they are.
    numbers, left = np.arange(partition.k, dtype=np.int32), partition.k - pairs
    kept = target == numbers
    numbers[left:][kept[left:]] = np.flatnonzero(~kept[:left])
    return space.merged(partition, numbers[target], workers)


def _assign(space: Space, centres: Floats, workers: Workers) -> tuple[Ints, float]:
    """The labels that `predict` would give, and their cost.

    A centre that gets no row is moved, in place, to the row that is farthest from its own.
    """
    k, before = len(centres), np.inf
    while True:
        labels, distances = space.nearest(centres, workers)
        distances[~space.usable] = 0
        empty = np.flatnonzero(np.bincount(labels[labels >= 0], minlength=k) == 0)
        cost = float(distances.sum())
        if not len(empty):
            return labels, cost
        if cost >= before:
            raise _too_few(k - len(empty), k)
        before, centres[empty[0]] = cost, space.as_centres(np.array([distances.argmax()]))[0]


def _too_few(distinct: int, k: int) -> InputError:
    return InputError(
        f"k = {k} is more than the number of documents that k-means can tell apart, which is {distinct}. "
        "Use a smaller k."
    )
