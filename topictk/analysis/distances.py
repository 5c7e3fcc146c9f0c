"""The distances between the clusters of any flat result."""

import numpy as np

from topictk.backends.trees.metrics import Cosine
from topictk.core.metric import Metric
from topictk.numerics.arrays import Floats, Ints, Matrix
from topictk.numerics.distances import euclidean, unit_rows
from topictk.numerics.products import group_sums, row_products
from topictk.numerics.threads import Workers, blocks

_TILE_ROWS = 1024
# How each linkage folds the distances between rows, and what it starts from.
_FOLDS = {"single": (np.minimum, np.inf), "complete": (np.maximum, 0.0), "average": (np.add, 0.0)}


def cluster_distances(
    points: Matrix, labels: Ints, k: int, linkage: str, metric: Metric, workers: Workers
) -> Floats:
    """(k, k): the height at which each pair of clusters would merge. Rows labelled -1 are left out.

    The diagonal is 0, and an empty cluster's other cells are NaN. Centroid and Ward linkage are Euclidean,
    whatever `metric` is. They and average cosine take linear time, and the rest measure every pair of rows.
    """
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    counts = np.maximum(sizes, 1).astype(np.float64)
    if linkage in ("centroid", "ward"):
        means = group_sums(points, labels, k, 1 / counts[labels])
        table = euclidean(means, means)
        if linkage == "ward":
            table *= np.sqrt(2 / np.add.outer(1 / counts, 1 / counts))
    elif linkage == "average" and type(metric) is Cosine:
        means = group_sums(unit_rows(points), labels, k, 1 / counts[labels])
        table = np.maximum(1 - row_products(means, means), 0)
    else:
        table = _over_all_pairs(points, labels, k, linkage, metric, workers)
        if linkage == "average":
            table /= np.outer(counts, counts)
    table[sizes == 0] = table[:, sizes == 0] = np.nan
    upper = np.triu(table, 1)
    return np.asarray(upper + upper.T)


def _over_all_pairs(
    points: Matrix, labels: Ints, k: int, linkage: str, metric: Metric, workers: Workers
) -> Floats:
    """The cells above the diagonal. With the rows sorted by cluster, only the tiles on or above it count."""
    fold, initial = _FOLDS[linkage]
    order = np.argsort(labels, kind="stable")[np.count_nonzero(labels < 0) :]
    parts = [
        (points[order[start:stop]], *np.unique(labels[order[start:stop]], return_index=True))
        for start, stop in blocks(len(order), _TILE_ROWS)
    ]
    table = np.full((k, k), initial)
    for number, (rows, clusters, starts) in enumerate(parts):

        def folded(part: tuple[Matrix, Ints, Ints], rows: Matrix = rows, starts: Ints = starts) -> Floats:
            tile = fold.reduceat(metric.distances(rows, part[0]), part[2], axis=1, dtype=np.float64)
            return np.asarray(fold.reduceat(tile, starts, axis=0))

        # A tile within one cluster adds only to the diagonal.
        later = [part for part in parts[number:] if part[1][-1] > clusters[0]]
        for (_, others, _), tile in zip(later, workers.map(folded, later), strict=True):
            cells = np.ix_(clusters, others)
            table[cells] = fold(table[cells], tile)
    return table
