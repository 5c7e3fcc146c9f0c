"""What the search for clusters needs to know about rows and the distances between them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from topictk.numerics.arrays import Bools, Floats, Ints
from topictk.numerics.threads import Workers, blocks

# A kernel call does about this many multiplications, which takes about a tenth of a second.
_WORK_PER_CALL = 1 << 28
_DISTANCES_PER_CALL = 1 << 18


@dataclass(frozen=True, eq=False)
class Partition:
    """A space's rows in k clusters, none of them empty. Moves update the arrays in place."""

    labels: Ints
    """(rows,) int32"""
    sizes: Ints
    sums: Floats
    """Each cluster's rows added up, in the layout that its space chooses."""
    squares: Floats
    """(k,) the squared length of each sum, in a space that uses it."""
    margins: Floats
    """(rows,) how far each row was from moving at its last visit."""
    overlaps: Floats = field(default_factory=lambda: np.empty((0, 0)))
    """(k, k) while merging, in a space that uses it. [a, b] + [b, a] is the dot product of two sums."""

    @property
    def k(self) -> int:
        return len(self.sizes)


class Space(ABC):
    """A matrix and a metric. The cost of a cluster is the sum of its rows' distances from its centre."""

    sparse: bool
    dtype: type[np.floating[Any]]
    """That of the centres."""
    usable: Bools
    """(rows,) False for a row of zeros under cosine."""
    row_length: float
    """The mean number of stored values in a row."""

    def __len__(self) -> int:
        return len(self.usable)

    @abstractmethod
    def take(self, rows: Ints) -> "Space":
        """A copy of these rows, in this order."""

    @abstractmethod
    def partition(self, labels: Ints, k: int, workers: Workers) -> Partition:
        """Add up the clusters. It keeps `labels`, without a copy."""

    @abstractmethod
    def move(self, partition: Partition, rows: Ints) -> int:
        """Move each of these rows in turn to where it costs least, and count the moves."""

    @abstractmethod
    def costs(self, partition: Partition) -> Floats:
        """(k,)"""

    def for_merging(self, partition: Partition, workers: Workers) -> Partition:
        """The partition with whatever `merge_costs` needs, which moves then keep up to date."""
        return partition

    @abstractmethod
    def merge_costs(self, partition: Partition) -> Floats:
        """(k, k) off the diagonal, the rise in cost if two clusters were one."""

    def merged(self, partition: Partition, targets: Ints, workers: Workers) -> Partition:
        """Renumber the clusters, joining those that get the same number. It uses up `partition`."""
        return self.partition(targets[partition.labels], int(targets.max()) + 1, workers)

    @abstractmethod
    def centres(self, partition: Partition) -> Floats:
        """(k, features)"""

    @abstractmethod
    def measure(self, centres: Floats) -> Callable[[int, int], Floats]:
        """A function from (start, stop) to those rows' (rows, k) distances: cosine, or squared Euclidean."""

    def unrelated(self, distances: Floats) -> Bools:
        """Which rows, by their distances, have nothing in common with any centre."""
        return np.zeros(len(distances), bool)

    def as_centres(self, rows: Ints) -> Floats:
        return self.centres(
            self.take(rows).partition(np.arange(len(rows), dtype=np.int32), len(rows), Workers())
        )

    def work(self, k: int) -> float:
        """About how many multiplications it takes to compare a row with k clusters."""
        return (self.row_length + 8) * (k + 8)

    def rows_per_call(self, k: int) -> int:
        return 1 + int(_WORK_PER_CALL / self.work(k))

    def nearest(self, centres: Floats, workers: Workers) -> tuple[Ints, Floats]:
        """Each row's nearest centre (or -1) and its distance. No row affects another's answer."""
        measure = self.measure(centres)
        labels, least = np.empty(len(self), np.int32), np.empty(len(self))

        def assign(block: tuple[int, int]) -> None:
            part, distances = slice(*block), measure(*block)
            best = distances.argmin(axis=1)
            least[part] = distances[np.arange(len(best)), best]
            labels[part] = np.where(self.usable[part] & ~self.unrelated(distances), best, -1)

        size = min(self.rows_per_call(len(centres)), 1 + _DISTANCES_PER_CALL // len(centres))
        workers.map(assign, blocks(len(self), size))
        return labels, least
