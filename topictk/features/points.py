"""The one geometry in which every backend's result is scored and drawn."""

from topictk.core.corpus import CorpusRecord
from topictk.features.columns import scaled_columns
from topictk.features.tfidf import tfidf
from topictk.numerics.arrays import Matrix


def points(corpus: CorpusRecord) -> Matrix:
    """(rows, features): TF-IDF, or a table's scaled columns."""
    return tfidf(corpus) if corpus.table is None else scaled_columns(corpus)
