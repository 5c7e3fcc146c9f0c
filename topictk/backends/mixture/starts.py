"""Where EM begins."""

import numpy as np
from scipy.sparse import csr_matrix

from topictk.backends.kmeans.params import KMeansParams
from topictk.backends.kmeans.search import find_clusters
from topictk.backends.kmeans.space import Space
from topictk.numerics.arrays import Ints, Sparse
from topictk.numerics.threads import Workers


def kmeans_starts(space: Space, k: int, count: int, rng: np.random.Generator, workers: Workers) -> list[Ints]:
    """The labels of a full k-means search, then of single starts, which differ more from each other.

    The search never stops early, as two optima of nearly one cost can lead EM far apart.
    """
    searches = [KMeansParams(), *[KMeansParams(restarts=1, merge=False)] * (count - 1)]
    return [
        find_clusters(space, k, int(rng.integers(1 << 32)), params, workers, every_start=True).labels
        for params in searches
    ]


def weighted(counts: Sparse) -> Sparse:
    """Damped counts times IDF, on which k-means gives a far better start than on the counts."""
    idf = np.log((1 + counts.shape[0]) / (1 + counts.getnnz(axis=0))).astype(np.float32) + 1
    values = np.log1p(counts.data)
    values *= idf[counts.indices]
    return csr_matrix((values, counts.indices, counts.indptr), shape=counts.shape)
