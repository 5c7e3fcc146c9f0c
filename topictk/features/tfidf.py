"""TF-IDF: (1 + ln tf) × (ln((1 + n) / (1 + df)) + 1), with rows scaled to length 1."""

import numpy as np

from topictk.core.component import Params
from topictk.core.corpus import CorpusRecord
from topictk.core.features import Features, FeatureState, FeatureTask
from topictk.numerics.arrays import Floats, Sparse
from topictk.numerics.threads import balanced_blocks, blocks

_ENTRIES_PER_BLOCK = 1 << 15
"""So few that the temporary arrays stay in the cache, and are not asked of the system each time."""


class TfIdf(Features[Params]):
    """Sublinear TF-IDF, with rows of length 1."""

    name = "tfidf"
    from_counts = True
    references = (
        "Salton and Buckley (1988). Term-weighting approaches in automatic text retrieval. Information "
        "Processing & Management, 24(5), 513–523.",
    )

    def describe(self, state: FeatureState) -> str:
        return "unit-length TF-IDF vectors with logarithmic term frequency and smoothed IDF"

    def fit(self, task: FeatureTask[Params]) -> FeatureState:
        return FeatureState({"idf": inverse_frequencies(task.corpus)})

    def transform(self, state: FeatureState, task: FeatureTask[Params]) -> Sparse:
        return tfidf(task.corpus, state.array("idf", np.float32, (len(task.corpus.vocabulary),)))


def tfidf(corpus: CorpusRecord, idf: Floats | None = None) -> Sparse:
    """(rows, words) float32, by the corpus's own IDF unless another is given. Computed once, and shared."""
    weights = inverse_frequencies(corpus) if idf is None else idf
    return corpus.remember(("tfidf", weights.tobytes()), lambda: weigh(corpus.counts, weights))


def inverse_frequencies(corpus: CorpusRecord) -> Floats:
    """(words,) float32, from the rows that take part in fits."""

    def compute() -> Floats:
        counts, left_out = corpus.counts, np.delete(np.arange(corpus.rows), corpus.active)
        frequencies = document_frequencies(counts) - document_frequencies(counts[left_out])
        return np.asarray(np.log((1 + len(corpus.active)) / (1 + frequencies)) + 1, np.float32)

    return corpus.remember("idf", compute)


def document_frequencies(counts: Sparse) -> Floats:
    """(words,) the number of rows that hold each word."""
    frequencies = np.zeros(counts.shape[1])
    for start, stop in blocks(counts.nnz, max(_ENTRIES_PER_BLOCK, 4 * len(frequencies))):
        frequencies += np.bincount(counts.indices[start:stop], minlength=len(frequencies))
    return frequencies


def with_values(counts: Sparse, values: Floats) -> Sparse:
    """A matrix that shares the entries' positions with `counts`."""
    return type(counts)((values, counts.indices, counts.indptr), shape=counts.shape)


def weigh(counts: Sparse, idf: Floats) -> Sparse:
    values = np.empty(counts.nnz, np.float32)
    for start, stop in balanced_blocks(counts.indptr, 1 + counts.nnz // _ENTRIES_PER_BLOCK):
        ends = counts.indptr[start : stop + 1]
        entries, sizes = slice(ends[0], ends[-1]), np.diff(ends)
        tf = counts.data[entries].astype(np.float32)
        # 1 + ln tf turns negative for small fractional counts, so those are taken as they are.
        weights = (np.minimum(tf, 1) + np.log(np.maximum(tf, 1))) * idf.take(counts.indices[entries])
        squares = np.add.reduceat(np.square(weights, dtype=np.float64), (ends[:-1] - ends[0])[sizes > 0])
        values[entries] = weights / np.repeat(np.sqrt(squares), sizes[sizes > 0])
    return with_values(counts, values)
