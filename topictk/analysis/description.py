"""Word weights for the topics of a model that has none of its own."""

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import CorpusRecord
from topictk.core.model import topic_sizes
from topictk.core.table import Table
from topictk.features.columns import moments
from topictk.features.tfidf import tfidf
from topictk.numerics.arrays import Floats, Ints, Matrix
from topictk.numerics.products import group_sums


def describe(corpus: CorpusRecord, labels: Ints, doc_topic: Floats | None, k: int) -> Floats:
    """(k, words): each topic's mean TF-IDF, or for a table the z-scores that set it apart."""
    if corpus.table is None:
        return centres(tfidf(corpus), labels, doc_topic, k).astype(np.float32)
    encoded = np.where(corpus.usable[:, None], corpus.table.encoded(), 0.0)
    mean, spread = moments(encoded[corpus.active])
    return _by_term(corpus.table, centres((encoded - mean) / spread, labels, doc_topic, k))


def centres(matrix: Matrix, labels: Ints, doc_topic: Floats | None, k: int) -> Floats:
    """(k, features): the mean of each topic's rows, weighted by their shares in a soft model."""
    if doc_topic is None:
        sums = group_sums(matrix, labels, k, np.ones(len(labels), matrix.dtype))
    else:
        sums = (matrix.T @ doc_topic).T
    sizes = topic_sizes(labels, doc_topic, k)[:, None]
    return np.ascontiguousarray((sums.toarray() if sp.issparse(sums) else sums) / np.where(sizes, sizes, 1))


def _by_term(table: Table, z_scores: Floats) -> Floats:
    """A number has two terms, high and low. A category has one, which counts where it is common."""
    terms = []
    for column, numeric in zip(z_scores.T, table.is_numeric(), strict=True):
        terms += [column, -column] if numeric else [column]
    return np.asarray(np.maximum(np.column_stack(terms), 0), np.float32)
