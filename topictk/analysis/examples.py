"""The rows that are most typical of each topic, and those that fit no topic well."""

import numpy as np
import scipy.sparse as sp

from topictk.analysis.words import centres
from topictk.core.corpus import CorpusRecord
from topictk.core.mapped import row_pieces
from topictk.core.model import ModelRecord
from topictk.features.points import points
from topictk.numerics.arrays import Floats, Ints, Matrix, Sparse
from topictk.numerics.threads import balanced_blocks

_ENTRIES_PER_BLOCK = 1 << 18
_LOOKED_AT = 2000
"""How far down a topic's ranking the search for distinct documents goes."""


def closeness(corpus: CorpusRecord, model: ModelRecord, among: Ints | None = None) -> Floats:
    """(rows,) how like each row is to the *other* rows of its topic: higher is closer.

    For words it is the cosine to their mean TF-IDF; for a table, minus the distance to their mean.
    A row that is alone in its topic gets the lowest value possible, and one that has no topic NaN.
    With `among`, it is as if no other row had a topic.
    """
    labels = np.full(corpus.rows, -1)
    labels[corpus.active] = model.labels[corpus.active]
    if among is None:
        return _closeness(points(corpus), labels, model.k)
    values = np.full(corpus.rows, np.nan)
    matrix = corpus.remember(("points", among.tobytes()), lambda: points(corpus)[among])
    values[among] = _closeness(matrix, labels[among], model.k)
    return values


def _closeness(matrix: Matrix, labels: Ints, k: int) -> Floats:
    sizes = np.bincount(labels + 1, minlength=k + 1)[1:]
    means, others = centres(matrix, labels, None, k), sizes[labels] - 1
    if sp.issparse(matrix):
        sums = means * sizes[:, None].astype(means.dtype)
        # With unit rows x and their sum S: cos(x, S − x) = (x·S − 1) / √(|S|² − 2 x·S + 1).
        products = _own_products(matrix, sums, labels)
        squares = np.square(sums, dtype=np.float64).sum(axis=1)[labels] - 2 * products + 1
        values = np.where(others > 0, (products - 1) / np.sqrt(np.maximum(squares, 1)), 0).clip(0, 1)
    else:
        distances = np.linalg.norm(matrix - means[labels], axis=1)
        values = np.where(others > 0, -distances * (others + 1) / np.maximum(others, 1), -np.inf)
    return np.where(labels >= 0, values, np.nan)


def outliers(corpus: CorpusRecord, close: Floats, count: int) -> Ints:
    """The rows of lowest `closeness`, worst first: at most `count`, and at most one in twenty."""
    rows = corpus.ordered(np.flatnonzero(~np.isnan(close)))
    return rows[np.argsort(close[rows], kind="stable")[: min(count, -(-len(rows) // 20))]]


def typical_rows(
    corpus: CorpusRecord, model: ModelRecord, count: int, among: Ints | None = None
) -> list[list[int]]:
    """For each topic, up to `count` rows from different documents, with no two alike, best first.

    A hard model's are the closest to the rest of their cluster. A soft model's must also have a high
    share, which is discounted in short texts, where it says little. `among` limits the search to those rows.
    """
    close = closeness(corpus, model, among)
    rows = corpus.ordered(np.flatnonzero(~np.isnan(close)))
    labels, merit = model.labels[rows], close[rows]
    if model.doc_topic is not None and corpus.table is None:
        merit = np.sqrt(merit + 1e-6) * _share_at_least(
            _shares(model.doc_topic, model.labels)[rows], corpus.lengths[rows]
        )
    by_topic = rows[np.lexsort((-merit, labels))]
    members = np.split(by_topic, np.cumsum(np.bincount(labels, minlength=model.k))[:-1])
    for topic, ranked in enumerate(members):
        if model.doc_topic is not None and corpus.table is None and len(ranked) < count and len(rows):
            # A minor topic may be the main one of no document, and still have documents that show it.
            own = _shares(model.doc_topic, np.broadcast_to(topic, corpus.rows))
            merit = _share_at_least(own[rows], corpus.lengths[rows])
            members[topic] = rows[np.argsort(-merit, kind="stable")[:_LOOKED_AT]]
    return [_distinct(corpus, ranked[:_LOOKED_AT], count) for ranked in members]


def _shares(doc_topic: Floats, topics: Ints) -> Floats:
    """Each row's share of the topic that is given for it."""
    return np.concatenate(
        [piece[np.arange(len(piece)), topics[at : at + len(piece)]] for at, piece in row_pieces(doc_topic)]
    )


def _share_at_least(share: Floats, words: Floats) -> Floats:
    """The lower end of Wilson's interval, at z = 2, for a share of so many words."""
    margin = 2 * np.sqrt(np.maximum(share * (1 - share), 0) * words + 1)
    return np.asarray((share * words + 2 - margin) / (words + 4))


def _own_products(matrix: Sparse, sums: Floats, labels: Ints) -> Floats:
    """Each row's dot product with the row of `sums` that its label names."""
    products, starts = np.zeros(len(labels)), np.maximum(labels, 0) * sums.shape[1]
    for start, stop in balanced_blocks(matrix.indptr, 1 + matrix.nnz // _ENTRIES_PER_BLOCK):
        ends = matrix.indptr[start : stop + 1]
        entries, sizes = slice(ends[0], ends[-1]), np.diff(ends)
        terms = sums.take(np.repeat(starts[start:stop], sizes) + matrix.indices[entries])
        terms *= matrix.data[entries]
        products[start:stop][sizes > 0] = np.add.reduceat(terms, (ends[:-1] - ends[0])[sizes > 0])
    return products


def _distinct(corpus: CorpusRecord, ranked: Ints, count: int) -> list[int]:
    chosen: list[int] = []
    seen: set[int | bytes] = set()
    for row in map(int, ranked):
        if len(chosen) == count:
            break
        start, stop = corpus.counts.indptr[row : row + 2]
        content = corpus.counts.indices[start:stop] if corpus.table is None else corpus.table.values[row]
        marks = (int(corpus.parents[row]), content.tobytes())
        if seen.isdisjoint(marks):
            seen.update(marks)
            chosen.append(row)
    return chosen
