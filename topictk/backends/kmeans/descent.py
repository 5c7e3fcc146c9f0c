"""The two ways to improve a partition until it settles."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from topictk.backends.kmeans.space import Partition, Space
from topictk.backends.kmeans.starts import fill_empty
from topictk.numerics.arrays import Ints
from topictk.numerics.threads import Workers, blocks

Method: TypeAlias = Literal["moves", "lloyd"]

# Once few rows move, the same few keep moving: those on the borders between clusters.
_FEW = 0.1
_BORDER = 0.2
_BORDER_PASSES = 5


@dataclass(frozen=True)
class Descent:
    method: Method
    max_passes: int
    workers: Workers
    first_row: int = 0
    """Where a pass begins. The first rows to move shape the result as much as a random partition does."""

    def settle(self, space: Space, partition: Partition, tolerance: float) -> tuple[Partition, bool]:
        """Pass over the rows until at most the share `tolerance` of them move. Also says whether they did."""
        allowed = tolerance * len(space)
        order = np.concatenate([np.arange(self.first_row, len(space)), np.arange(self.first_row)])
        for _ in range(self.max_passes):
            if self.method == "lloyd":
                partition, moved = self._reassign(space, partition)
            else:
                moved = self._move(space, partition, order)
                if allowed < moved < _FEW * len(space):
                    self._settle_border(space, partition, allowed)
            if moved <= allowed:
                return partition, True
        return partition, False

    def _reassign(self, space: Space, partition: Partition) -> tuple[Partition, int]:
        labels, distances = space.nearest(space.centres(partition), self.workers)
        labels = fill_empty(np.where(labels < 0, partition.labels, labels), distances, partition.k)
        moved = int(np.count_nonzero(labels != partition.labels))
        return (space.partition(labels, partition.k, self.workers) if moved else partition), moved

    def _settle_border(self, space: Space, partition: Partition, allowed: float) -> None:
        rank = int(_BORDER * len(space))
        border = np.flatnonzero(partition.margins <= np.partition(partition.margins, rank)[rank])
        for _ in range(_BORDER_PASSES):
            if self._move(space, partition, border) <= allowed / 2:
                break

    def _move(self, space: Space, partition: Partition, rows: Ints) -> int:
        moved = 0
        for start, stop in blocks(len(rows), space.rows_per_call(partition.k)):
            self.workers.progress()
            moved += space.move(partition, rows[start:stop])
        return moved
