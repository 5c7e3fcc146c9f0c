"""k-means over blocks. A pass is one of Lloyd's steps, as moving one row at a time needs current centres."""

from dataclasses import replace

import numpy as np

from topictk.backends.kmeans.params import KMeansParams
from topictk.backends.kmeans.search import space_of
from topictk.core.backend import Sums, Task
from topictk.core.fit import Fit
from topictk.numerics.products import group_sums

# Moving the centres must take this share off the cost, for another pass to be made.
_WORTHWHILE = 2e-4


def block_sums(fit: Fit, task: Task[KMeansParams]) -> Sums:
    matrix, spherical = task.matrix, fit.metric == "cosine"
    space = space_of(matrix, spherical)
    labels, distances = space.nearest(fit.arrays["centres"], task.workers)
    # A row that shares no word with any centre brings its words to the first, and moves on from there.
    labels[space.usable & (labels < 0)] = 0
    weights = np.ones(len(labels), space.dtype)
    if spherical:
        squares = np.ravel((matrix.power(2) if space.sparse else np.square(matrix)).sum(axis=1))
        weights = np.where(squares > 0, squares, 1) ** -0.5
    rows = group_sums(matrix, labels, task.k, weights)
    return {
        "rows": rows.toarray() if space.sparse else rows.astype(np.float64),
        "sizes": np.bincount(labels[labels >= 0], minlength=task.k),
        "cost": np.array(distances[labels >= 0].sum()),
    }


def block_update(fit: Fit, sums: Sums, task: Task[KMeansParams]) -> tuple[Fit, bool]:
    rows, sizes, before = sums["rows"], sums["sizes"], fit.arrays["centres"]
    spherical = fit.metric == "cosine"
    divisors = np.sqrt(np.einsum("kf,kf->k", rows, rows, dtype=np.float64)) if spherical else sizes
    centres = before.copy()
    np.divide(rows, divisors[:, None], out=centres, where=divisors[:, None] > 0, casting="same_kind")
    moves = np.square(centres - before).sum(axis=1, dtype=np.float64)
    gain = float(divisors @ moves) / (2 if spherical else 1)
    cost = max(float(sums["cost"]) - gain, 0.0)
    settled = gain <= _WORTHWHILE * cost + 1e-12 * sizes.sum()
    info = fit.info | {"cost": cost, "converged": settled, "form": "blocks"}
    return replace(fit, arrays={"centres": centres}, info=info), settled
