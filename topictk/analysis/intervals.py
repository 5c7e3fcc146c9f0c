"""Mean shares over sets of documents, with 95% intervals. The document is the unit, and the fit is fixed.

Shares pile up at 0 and 1, where mean ± t × error covers too seldom. So their variance is written as
φ p (1 − p), and the interval is Wilson's (1927) score interval for n / φ documents. φ is the set's own, but
at least that of all sets pooled, as a small set that happens to lack a topic says little about its spread.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.special import stdtrit

from topictk.analysis.documents import DocumentTopics
from topictk.core.model import one_hot
from topictk.numerics.arrays import Floats, Ints, Matrix
from topictk.numerics.threads import blocks


@dataclass(frozen=True)
class Cells:
    """Sums over the documents of each cell, which is a group or a moment in time."""

    documents: Floats
    """(cells,)"""
    shares: Floats
    """(cells, k)"""
    squares: Floats


def sum_by_cell(topics: DocumentTopics, k: int, cell: Ints, count: int) -> Cells:
    """`cell` holds each document's cell, or -1 to leave it out."""
    included = np.flatnonzero(cell >= 0)
    sums, squares = np.zeros((count, k)), np.zeros((count, k))
    for start, stop in blocks(len(included), 1 << 15):
        rows = included[start:stop]
        shares = (one_hot(topics.labels[rows], k) if topics.shares is None else topics.shares[rows]).astype(
            float
        )
        members = sp.csr_matrix((np.ones(len(rows)), (cell[rows], np.arange(len(rows)))), (count, len(rows)))
        sums += members @ shares
        squares += members @ np.square(shares)
    return Cells(np.bincount(cell[included], minlength=count).astype(float), sums, squares)


def estimates(cells: Cells, weights: Matrix) -> dict[str, list[float]]:
    """The columns estimate, low and high, topic by topic, for each row of (sets, cells) sparse weights."""
    total = (weights @ cells.documents)[:, None]
    size = total**2 / (weights.power(2) @ cells.documents)[:, None]
    mean = np.clip(weights @ cells.shares / total, 0, 1)
    variance = np.maximum(weights @ cells.squares / total - mean**2, 0)
    # Unbiased forms of p (1 − p) and of the variance.
    spread = mean * (1 - mean) + variance / np.maximum(size - 1, 1)
    unbiased = variance * size / np.maximum(size - 1, 1)
    freedom = np.maximum(size - 1, 0)
    pooled = _ratio((freedom * unbiased).sum(axis=0), (freedom * spread).sum(axis=0), otherwise=1)
    dispersion = np.maximum(_ratio(unbiased, spread, otherwise=0), pooled)
    quantile = stdtrit(max(cells.documents.sum() * (1 - (1 / size).mean()), 1), 0.975)
    width = quantile**2 * dispersion / size
    centre = (mean + width / 2) / (1 + width)
    half = np.sqrt(width * mean * (1 - mean) + width**2 / 4) / (1 + width)
    found = {
        "estimate": mean,
        "low": np.clip(centre - half, 0, mean),
        "high": np.clip(centre + half, mean, 1),
    }
    return {name: values.T.round(6).ravel().tolist() for name, values in found.items()}


def _ratio(above: Floats, below: Floats, otherwise: float) -> Floats:
    return np.asarray(np.where(below > 1e-12, above / np.maximum(below, 1e-12), otherwise))
