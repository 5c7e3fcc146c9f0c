"""First partitions, and partitions from centres."""

import math
from typing import Literal, TypeAlias

import numpy as np

from topictk.backends.kmeans.space import Partition, Space
from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.threads import Workers

Start: TypeAlias = Literal["partition", "points", "kmeans++"]


def first_partition(
    space: Space, k: int, start: Start, rng: np.random.Generator, workers: Workers
) -> Partition:
    if start == "partition":
        return space.partition(rng.permutation(len(space)).astype(np.int32) % k, k, workers)
    rows = rng.choice(len(space), k, replace=False) if start == "points" else _spread(space, k, rng, workers)
    labels, distances = space.nearest(space.as_centres(rows), workers)
    unrelated = labels < 0
    labels[unrelated] = rng.integers(k, size=unrelated.sum())
    return space.partition(fill_empty(labels, distances, k), k, workers)


def fill_empty(labels: Ints, distances: Floats, k: int) -> Ints:
    """Give each empty cluster one of the rows that are farthest from their centres, emptying no other."""
    sizes = np.bincount(labels, minlength=k)
    empty = np.flatnonzero(sizes == 0).tolist()
    for row in np.argsort(-distances, kind="stable") if empty else ():
        if sizes[labels[row]] > 1:
            sizes[labels[row]] -= 1
            labels[row] = empty.pop()
            if not empty:
                break
    return labels


def _spread(space: Space, k: int, rng: np.random.Generator, workers: Workers) -> Ints:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007): draw a few rows in proportion to their distance
    from those chosen so far, and keep the one that lowers the total most."""
    chosen = [rng.integers(len(space))]
    nearest = space.measure(space.as_centres(np.array(chosen)))(0, len(space))[:, 0]
    for _ in range(k - 1):
        workers.progress()
        running = np.cumsum(nearest)
        drawn = np.searchsorted(running, rng.random(2 + int(math.log(k))) * running[-1])
        options = np.minimum(space.measure(space.as_centres(drawn))(0, len(space)), nearest[:, None])
        best = options.sum(axis=0).argmin()
        chosen.append(drawn[best])
        nearest = options[:, best]
    return np.array(chosen)
