"""Lists of merges, and SciPy's linkage matrix.

A list of merges is a float64 array (merges, 3): any point of one cluster, any of the other, and the height.
"""

import numpy as np

from topictk.numerics.arrays import Array, Floats, Ints


def merge_list(first: Array, second: Array, heights: Array) -> Floats:
    return np.column_stack([first, second, heights]).astype(np.float64)


def within_groups(groups: Ints) -> Floats:
    """Merges at height 0 that join each group's points. They pair off, to keep the tree shallow."""
    order = np.argsort(groups, kind="stable")
    place = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    stride = place & -place
    later = np.argsort(stride, kind="stable")[np.count_nonzero(place == 0) :]
    return merge_list(order[later - stride[later]], order[later], np.zeros(len(later)))


def by_height(merges: Floats, points: int) -> Floats:
    """The merges from lowest to highest, for a linkage whose heights can fall only by rounding.

    Each cluster must be named by its first point, which keeps naming it after a merge.
    """
    reached, heights = [0.0] * points, []
    for (first, second), height in zip(
        merges[:, :2].astype(int).tolist(), merges[:, 2].tolist(), strict=True
    ):
        reached[first] = max(height, reached[first], reached[second])
        heights.append(reached[first])
    return merge_list(merges[:, 0], merges[:, 1], np.array(heights))[np.argsort(heights, kind="stable")]


def to_linkage(merges: Floats) -> Floats:
    """SciPy's matrix for these merges, in this order: the two nodes, the height and the size."""
    points = len(merges) + 1
    above, sizes, joined = list(range(2 * points - 1)), [1] * points, []

    def top(node: int) -> int:
        while above[node] != node:
            above[node] = node = above[above[node]]
        return node

    for node, (first, second) in enumerate(merges[:, :2].astype(int).tolist(), points):
        a, b = top(first), top(second)
        above[a] = above[b] = node
        sizes.append(sizes[a] + sizes[b])
        joined.append((a, b) if a < b else (b, a))
    return np.column_stack([np.reshape(joined, (-1, 2)), merges[:, 2], sizes[points:]])
