"""The sample of a large corpus in which k is sought, as a corpus of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.mapped import release
from topictk.core.model import ModelRecord
from topictk.fitting.features import Vectors
from topictk.fitting.fitter import Fitter
from topictk.numerics.arrays import Ints, Matrix

SAMPLED = 50_000
"""Rows. A corpus with over twice as many is searched in a sample."""
_PARTS = 32

Value = TypeVar("Value")


@dataclass(frozen=True)
class Sample:
    rows: Ints
    """Of the whole corpus, ascending."""
    fitter: Fitter

    @classmethod
    def of(cls, whole: Fitter) -> Self | None:
        """The rows are the same for every model."""
        corpus, vectors = whole.corpus, whole.vectors
        if len(corpus.active) <= 2 * SAMPLED:
            return None
        rows, part = corpus.remember("sample", lambda: _drawn(corpus))
        held = part.counts if vectors.held is corpus.counts else _rows_of(vectors.held, rows)
        matrix = replace(vectors, held=held).matrix
        return cls(rows, replace(whole, corpus=part, vectors=Vectors(vectors.state, matrix)))

    def part_of(self, model: ModelRecord) -> ModelRecord:
        """A fit of the whole corpus as the sample's scores see it. Its backend's own arrays stay behind."""
        shares = None if model.doc_topic is None else _rows_of(model.doc_topic, self.rows)
        labels, fitted = model.labels[self.rows], model.fitted[self.rows]
        return replace(model, labels=labels, doc_topic=shares, fitted=fitted, seen=None, arrays={})


def _drawn(corpus: CorpusRecord) -> tuple[Ints, CorpusRecord]:
    ordered = corpus.ordered(corpus.active)
    rows = np.sort(ordered[np.random.default_rng(0).choice(len(ordered), SAMPLED, replace=False)])
    documents, parents = np.unique(corpus.parents[rows], return_inverse=True)
    return rows, replace(
        corpus,
        counts=_rows_of(corpus.counts, rows),
        documents=_documents(corpus.documents, documents),
        parents=parents.astype(np.int32),
        tokens=corpus.tokens and corpus.tokens.take(rows),
        texts=corpus.texts and corpus.texts.take(rows),
        copy_of=None,
        vectors=None if corpus.vectors is None else _rows_of(corpus.vectors, rows),
    )


def _documents(whole: Documents, chosen: Ints) -> Documents:
    def picked(values: Sequence[Value]) -> list[Value]:
        return [values[document] for document in chosen.tolist()]

    return replace(
        whole,
        ids=picked(whole.ids),
        problems={},
        label=whole.label and picked(whole.label),
        time=None if whole.time is None else whole.time[chosen],
        groups={name: picked(cells) for name, cells in whole.groups.items()},
        columns={name: column.take(chosen) for name, column in whole.columns.items()},
    )


def _rows_of(matrix: Matrix, rows: Ints) -> Matrix:
    """Scattered rows bring in nearly every page of a mapped file, so those are released on the way."""
    parts, sparse = [], sp.issparse(matrix)
    for some in np.array_split(rows, _PARTS):
        parts.append(matrix[some])
        release(*((matrix.data, matrix.indices) if sparse else (matrix,)))
    return sp.vstack(parts, "csr") if sparse else np.concatenate(parts)
