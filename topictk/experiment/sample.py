"""The sample of a large corpus in which k is sought, as a corpus of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.mapped import rows_of
from topictk.core.model import ModelRecord
from topictk.fitting.features import Vectors
from topictk.fitting.fitter import Fitter
from topictk.fitting.scoring import enough_rows
from topictk.numerics.arrays import Ints

_LARGE = 1.5
"""A corpus is searched in a sample if it has so many times the rows that are enough."""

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
        if len(corpus.active) <= _LARGE * enough_rows(corpus):
            return None
        rows, part = corpus.remember("sample", lambda: _drawn(corpus))
        held = part.counts if vectors.held is corpus.counts else rows_of(vectors.held, rows)
        matrix = replace(vectors, held=held).matrix
        return cls(rows, replace(whole, corpus=part, vectors=Vectors(vectors.state, matrix)))

    def part_of(self, model: ModelRecord) -> ModelRecord:
        """A fit of the whole corpus as the sample's scores see it. Its backend's own arrays stay behind."""
        shares = None if model.doc_topic is None else rows_of(model.doc_topic, self.rows)
        labels, fitted = model.labels[self.rows], model.fitted[self.rows]
        return replace(model, labels=labels, doc_topic=shares, fitted=fitted, seen=None, arrays={})


def _drawn(corpus: CorpusRecord) -> tuple[Ints, CorpusRecord]:
    ordered = corpus.ordered(corpus.active)
    rows = np.sort(ordered[np.random.default_rng(0).choice(len(ordered), enough_rows(corpus), replace=False)])
    documents, parents = np.unique(corpus.parents[rows], return_inverse=True)
    return rows, replace(
        corpus,
        counts=rows_of(corpus.counts, rows),
        documents=_documents(corpus.documents, documents),
        parents=parents.astype(np.int32),
        tokens=corpus.tokens and corpus.tokens.take(rows),
        texts=corpus.texts and corpus.texts.take(rows),
        copy_of=None,
        vectors=None if corpus.vectors is None else rows_of(corpus.vectors, rows),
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
