"""Passes over a tile of distances."""

import numpy as np

from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.compiled import kernel

PAIR_BITS = 32


@kernel
def finish_tile(
    tile: Floats, row_own: Floats, column_own: Floats, scale: float, row_shares: Floats, column_shares: Floats
) -> bool:
    """t becomes max(own_i + own_j + scale t, 0) / (share_i + share_j). Returns whether all are in range.

    With shares of 1 / (2 n), the divisor gives Ward's factor 2 n_i n_j / (n_i + n_j).
    """
    factor, zero, in_range = np.float32(scale), np.float32(0), True
    # Leaves room for Ward's heights, which grow with the clusters.
    largest = np.float32(1e30)
    for i in range(len(tile)):
        row, own, share = tile[i], row_own[i], row_shares[i]
        for j in range(len(row)):
            value = (own + column_own[j] + factor * row[j]) / (share + column_shares[j])
            in_range &= value < largest
            row[j] = value if value > zero else zero
    return in_range


@kernel
def add_to_pointers(bits: Ints, start: int, keys: Ints, pointers: Ints) -> None:
    """Add the points from `start` on, last first, to the pointer form of a single-linkage tree.

    This is SLINK (Sibson 1973): point j stops being the first of its cluster at `keys[j]`, when it joins
    the cluster whose first point is `pointers[j]`. `bits` holds the new points' float32 distances to the
    points from `start` on. A key is those bits and then the pair's number: at a tie, plain SLINK may join
    two clusters that only a third connects.
    """
    count = len(keys)
    reach = np.empty(count, np.int64)
    for row in range(len(bits) - 1, -1, -1):
        new, distances, later = start + row, bits[row], reach[start:]
        for j in range(len(distances)):
            later[j] = (np.int64(distances[j]) << PAIR_BITS) | ((new * count + j) & ((1 << PAIR_BITS) - 1))
        for j in range(count - 1, new, -1):
            at = np.uint64(j)
            key, distance, target = keys[at], reach[at], pointers[at]
            reach[target] = min(reach[target], max(key, distance))
            if key >= distance:
                keys[at], pointers[at] = distance, new
        for j in range(new + 1, count):
            at = np.uint64(j)
            if keys[at] >= keys[pointers[at]]:
                pointers[at] = new
