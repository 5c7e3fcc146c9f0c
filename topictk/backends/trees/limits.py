"""How many distances a tree holds at once. The number of points alone decides."""

BLOCK_ROWS = 128
"""The rows of distances that are computed together."""

_MOST_DISTANCES = 1 << 29


def cached_distances(points: int, of_means: bool) -> int:
    """At most half as many clusters as points have merged and must keep their rows. If the rows can be
    computed again from the clusters' means, 2 GiB of them is enough for any number."""
    rows = points // 2 + 2 * BLOCK_ROWS
    if of_means:
        rows = min(rows, max(_MOST_DISTANCES // max(points, 1), 3 * BLOCK_ROWS))
    return min(rows, points) * points
