"""A tree laid out flat, and its plain cut."""

from dataclasses import dataclass

import numpy as np

from topictk.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Branch:
    """Some of a tree's rows in the dendrogram's order, which is all that a cut needs."""

    rows: Ints
    joins: Ints
    """(rows - 1,) the number of the merge that joins each row to the next. Later merges are higher."""

    @classmethod
    def of(cls, linkage: Floats) -> "Branch":
        leaves = len(linkage) + 1
        left, right = linkage[:, :2].astype(np.int64).T
        sizes = np.concatenate([np.ones(leaves), linkage[:, 3]]).astype(np.int64)
        above, start = np.arange(len(sizes)), np.zeros(len(sizes), np.int64)
        above[left] = above[right] = np.arange(leaves, len(sizes))
        start[right] = sizes[left]
        # A node starts at the sum of the offsets on its way to the root, found in steps that double.
        for _ in range(leaves.bit_length()):
            start, above = start + start[above], above[above]
        return cls(np.argsort(start[:leaves]), np.argsort(start[right]))

    def only(self, kept: Bools) -> "Branch":
        """The tree over the rows at these positions."""
        at = np.flatnonzero(kept)
        return Branch(self.rows[at], np.maximum.reduceat(self.joins[: at[-1]], at[:-1]))

    def top(self, count: int) -> Ints:
        """The positions in `joins` of the last `count` merges, in the order that they were made."""
        return np.argsort(self.joins)[len(self.joins) - count :]

    def plain_cut(self, k: int, total: int) -> Ints:
        """Labels for `total` rows, with the last k - 1 merges undone. Rows outside the branch get -1."""
        labels = np.full(total, -1, np.int32)
        labels[self.rows] = np.searchsorted(np.sort(self.top(k - 1)), np.arange(len(self.rows)))
        return labels
