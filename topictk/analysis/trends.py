"""Each topic's share over time, smoothed by a Gaussian kernel."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from topictk.analysis.documents import by_document
from topictk.analysis.intervals import estimates, sum_by_cell
from topictk.core.corpus import CorpusRecord
from topictk.core.model import ModelRecord
from topictk.numerics.arrays import Floats, Ints

COLUMNS = ("topic", "time", "documents", "estimate", "low", "high")
MOST_MOMENTS = 300


def trends(corpus: CorpusRecord, model: ModelRecord) -> dict[str, list[Any]]:
    """A row for each topic and each moment that has documents. A date is a decimal year."""
    time, topics = corpus.documents.time, by_document(corpus, model)
    if time is None or not (known := np.isfinite(time) & (topics.labels >= 0)).any():
        return {name: [] for name in COLUMNS}
    cell = np.full(len(time), -1)
    moments, cell[known] = _moments(time[known])
    cells = sum_by_cell(topics, model.k, cell, len(moments))
    gaps = (moments[:, None] - moments) / bandwidth(time[known])
    return {
        "topic": [topic for topic in range(model.k) for _ in moments],
        "time": moments.tolist() * model.k,
        "documents": cells.documents.astype(int).tolist() * model.k,
        **estimates(cells, sp.csr_matrix(np.exp(-(gaps**2) / 2))),
    }


def bandwidth(times: Floats) -> float:
    """Narrower than the n^(-1/5) that suits the curve alone, so that bias stays inside the interval."""
    low, high = np.percentile(times, [25, 75])
    # The quartiles keep one mistyped year from flattening every curve.
    spread = min(times.std(), (high - low) / 1.34) or times.std() or 1.0
    return float(0.6 * spread * len(times) ** (-1 / 3))


def _moments(times: Floats) -> tuple[Floats, Ints]:
    """The distinct times and each document's place among them. Too many are joined with their neighbours."""
    distinct, places = np.unique(times, return_inverse=True)
    if len(distinct) <= MOST_MOMENTS:
        return distinct, places
    # A bin is narrow both in time and in rank, so that neither gaps nor bursts are blurred.
    steps = MOST_MOMENTS // 2
    bins = np.floor((times - distinct[0]) / np.ptp(distinct) * (steps - 1)) + places * steps // len(distinct)
    _, places = np.unique(bins, return_inverse=True)
    return np.bincount(places, times) / np.bincount(places), places
