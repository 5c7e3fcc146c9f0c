"""From rows to labelled documents: a label belongs to a document, and its rows may be passages."""

from dataclasses import dataclass

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.model import ModelRecord
from topictk.numerics.arrays import Ints, Matrix


@dataclass(frozen=True)
class Classes:
    names: list[str]
    codes: Ints
    """(documents,) positions in `names`, or -1 for a missing label."""


def classes(corpus: CorpusRecord) -> Classes:
    def encode() -> Classes:
        labels = corpus.documents.label or [None] * len(corpus.documents)
        names = sorted({label for label in labels if label is not None})
        code_of: dict[str | None, int] = {None: -1, **{name: code for code, name in enumerate(names)}}
        return Classes(names, np.array([code_of[label] for label in labels], np.int64))

    return corpus.remember("classes", encode)


def labelled_shares(corpus: CorpusRecord, model: ModelRecord) -> tuple[Ints, Matrix]:
    """The documents that have a label and a topic, and their shares: sparse for a hard model.

    A document's shares are the mean of its passages', weighted by length.
    """
    import scipy.sparse as sp

    rows = corpus.active
    rows = rows[(model.labels[rows] >= 0) & (classes(corpus).codes[corpus.parents[rows]] >= 0)]
    documents, owners = np.unique(corpus.parents[rows], return_inverse=True)
    weights = corpus.lengths[rows] if corpus.has_passages else np.ones(len(rows))
    weights = weights / np.bincount(owners, weights)[owners]
    if model.doc_topic is None:
        return documents, sp.csr_matrix((weights, (owners, model.labels[rows])), (len(documents), model.k))
    means = sp.csr_matrix((weights.astype(np.float32), (owners, rows)), (len(documents), corpus.rows))
    return documents, means @ model.doc_topic


def classes_and_topics(corpus: CorpusRecord, model: ModelRecord) -> tuple[Ints, Ints]:
    """The class and the dominant topic of each document that has both."""
    codes = classes(corpus).codes
    if corpus.has_passages:
        documents, shares = labelled_shares(corpus, model)
        topics = np.asarray(shares.argmax(axis=1)).ravel() if len(documents) else documents
        return codes[documents], topics
    rows = corpus.active[(model.labels[corpus.active] >= 0) & (codes[corpus.active] >= 0)]
    return codes[rows], model.labels[rows]
