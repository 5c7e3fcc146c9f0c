"""A corpus, as Python users build and hold it."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import CorpusRecord, Documents
from topictk.numerics.arrays import Matrix, Sparse


class Corpus:
    def __init__(self, record: CorpusRecord) -> None:
        self.record = record

    @classmethod
    def from_counts(cls, matrix: Matrix, vocabulary: Sequence[str]) -> Self:
        counts = sp.csr_matrix(matrix, dtype=np.int32, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        rows = counts.shape[0]
        words = [str(word) for word in vocabulary]
        return cls(CorpusRecord(counts, words, Documents.numbered(rows), np.arange(rows, dtype=np.int32)))

    @property
    def counts(self) -> Sparse:
        return self.record.counts

    @property
    def vocabulary(self) -> list[str]:
        return self.record.vocabulary
