"""Topics that hold what the others left over: their documents share only the lack of the others' words."""

import hashlib
from collections.abc import Collection

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.model import ModelRecord
from topictk.features.points import points
from topictk.features.tfidf import document_frequencies
from topictk.numerics.arrays import Bools, Floats
from topictk.numerics.products import dense_group_sums

_MORE_ALIKE = 1.1
"""A topic's documents hold together if they are this many times as alike as any two documents. Sound
themes of short texts come little above it."""
_COMMON = 0.1
"""Or else if a word that it favours, by two to one, is in this share of them."""
_COMMON_IF_DOUBTED = 0.5
_SMALL = 250
"""A fit makes any cluster of so few rows look alike. One that no other fit bears out needs such a word."""


def leftovers(
    corpus: CorpusRecord, model: ModelRecord, doubted: Collection[int] = (), more_alike: float = _MORE_ALIKE
) -> Bools:
    """(k,) by each row's dominant topic. A table has none. Other fits lack the `doubted` topics."""
    found = np.zeros(model.k, bool)
    labels = np.full(corpus.rows, -1)
    labels[corpus.active] = model.labels[corpus.active]
    sizes = np.bincount(labels[labels >= 0], minlength=model.k).astype(np.float64)
    rows = sizes.sum()
    if corpus.table is not None or np.count_nonzero(sizes) < 2:
        return found
    sums = dense_group_sums(points(corpus), labels, model.k).astype(np.float64)
    # Rows have length 1, so the cosines of a set's pairs add up to ‖its sum‖² less its size.
    within = (np.einsum("tw,tw->t", sums, sums) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    overall = (np.square(sums.sum(axis=0)).sum() - rows) / (rows * (rows - 1))
    doubted = [topic for topic in doubted if sizes[topic] <= _SMALL]
    loose = (within < more_alike * overall) | np.isin(np.arange(model.k), list(doubted))
    judged = np.flatnonzero(loose & (sizes > 1)).tolist()
    everywhere = _holders(corpus, labels >= 0) if judged else np.zeros(0)
    for topic in judged:
        holding = document_frequencies(corpus.counts[labels == topic])
        inside, outside = holding / sizes[topic], (everywhere - holding) / (rows - sizes[topic])
        common = _COMMON_IF_DOUBTED if topic in doubted else _COMMON
        found[topic] = not ((inside >= common) & (inside >= 2 * outside)).any()
    return found


def _holders(corpus: CorpusRecord, rows: Bools) -> Floats:
    """Most fits give a topic to the same rows."""
    key = "holders", hashlib.sha256(rows.tobytes()).digest()
    return corpus.remember(key, lambda: document_frequencies(corpus.counts[rows]))
