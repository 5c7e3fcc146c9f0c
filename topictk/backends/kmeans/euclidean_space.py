"""The space of dense rows under Euclidean distance.

It subtracts before it squares, in float64. Dot products would lose the clusters of an unscaled table
to rounding as soon as a column had a large offset or one wild value.
"""

from collections.abc import Callable

import numpy as np

from topictk.backends.kmeans.space import Partition, Space
from topictk.core.errors import InputError
from topictk.numerics.arrays import Floats, Ints, frozen
from topictk.numerics.compiled import kernel
from topictk.numerics.threads import Workers

_LARGEST = 1e140
# A move must gain this share of its row's cost, or rounding could cause a cycle.
_ROUNDING = 1e-10


class PointSpace(Space):
    sparse = False
    dtype = np.float64

    def __init__(self, matrix: Floats) -> None:
        self._points = frozen(matrix, np.float64)
        count, self.row_length = matrix.shape
        self.usable = np.ones(count, bool)
        if max(self._points.max(initial=0), -self._points.min(initial=0)) > _LARGEST:
            raise InputError(f"A value is beyond ±{_LARGEST:g}, too large to square. Scale the columns.")
        # Sums are taken from a typical row, so that an offset costs them no digits.
        sample = self._points[:: 1 + count // 1000]
        self._origin = np.median(sample, axis=0) if count else np.zeros(matrix.shape[1])

    def take(self, rows: Ints) -> Space:
        return PointSpace(self._points[rows])

    def partition(self, labels: Ints, k: int, workers: Workers) -> Partition:
        sums = np.zeros((k, len(self._origin)))
        _add_rows(self._points, self._origin, labels, sums)
        sizes = np.bincount(labels, minlength=k)
        return Partition(labels, sizes, sums, np.empty(0), np.zeros(len(self)))

    def move(self, partition: Partition, rows: Ints) -> int:
        p = partition
        state = p.labels, p.sizes, p.sums, p.margins
        return _move_rows(self._points, self._origin, *state, self.centres(p), rows)

    def costs(self, partition: Partition) -> Floats:
        costs = np.zeros(partition.k)
        _add_costs(self._points, partition.labels, self.centres(partition), costs)
        return costs

    def merge_costs(self, partition: Partition) -> Floats:
        centres, sizes = self.centres(partition), partition.sizes
        apart = _distances(frozen(centres, np.float64), centres)
        return np.asarray(apart * np.outer(sizes, sizes) / np.add.outer(sizes, sizes))

    def centres(self, partition: Partition) -> Floats:
        return np.asarray(self._origin + partition.sums / partition.sizes[:, None])

    def as_centres(self, rows: Ints) -> Floats:
        return self._points[rows]

    def measure(self, centres: Floats) -> Callable[[int, int], Floats]:
        own = np.array(centres, np.float64, order="C")
        return lambda start, stop: _distances(self._points[start:stop], own)


def _distances(points: Floats, centres: Floats) -> Floats:
    out = np.empty((len(points), len(centres)))
    _fill_distances(points, centres, out)
    return out


@kernel(reorder=True)
def _distance(points: Floats, row: int, centres: Floats, cluster: int) -> float:
    total = 0.0
    for j in range(points.shape[1]):
        gap = points[row, j] - centres[cluster, j]
        total += gap * gap
    return total


@kernel
def _fill_distances(points: Floats, centres: Floats, out: Floats) -> None:
    for row in range(len(points)):
        for cluster in range(len(centres)):
            out[row, cluster] = _distance(points, row, centres, cluster)


@kernel
def _add_rows(points: Floats, origin: Floats, labels: Ints, sums: Floats) -> None:
    for row in range(len(points)):
        for j in range(len(origin)):
            sums[labels[row], j] += points[row, j] - origin[j]


@kernel
def _add_costs(points: Floats, labels: Ints, centres: Floats, costs: Floats) -> None:
    for row in range(len(points)):
        costs[labels[row]] += _distance(points, row, centres, int(labels[row]))


@kernel
def _move_rows(
    points: Floats, origin: Floats, labels: Ints, sizes: Ints, sums: Floats, margins: Floats,
    centres: Floats, rows: Ints,
) -> int:  # fmt: skip
    """Hartigan's method (1975): move a row if that lowers the RSS.

    Joining a cluster of n rows adds n / (n + 1) ‖x − μ‖² to it, and leaving one saves n / (n − 1) ‖x − μ‖².
    """
    moved = 0
    for row in rows:
        home = int(labels[row])
        if sizes[home] == 1:
            continue
        saving = _distance(points, row, centres, home) * sizes[home] / (sizes[home] - 1)
        least, target = np.inf, home
        for cluster in range(len(sizes)):
            cost = _distance(points, row, centres, cluster) * sizes[cluster] / (sizes[cluster] + 1)
            if cost < least and cluster != home:
                least, target = cost, cluster
        margins[row] = least - saving
        if least >= saving * (1 - _ROUNDING):
            continue
        sizes[home] -= 1
        sizes[target] += 1
        for j in range(len(origin)):
            sums[home, j] -= points[row, j] - origin[j]
            sums[target, j] += points[row, j] - origin[j]
            centres[home, j] = origin[j] + sums[home, j] / sizes[home]
            centres[target, j] = origin[j] + sums[target, j] / sizes[target]
        labels[row] = target
        moved += 1
    return moved
