"""From rows, which may be passages, back to the documents that the user gave."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import EMPTY, OK, CorpusRecord
from topictk.core.model import one_hot
from topictk.numerics.arrays import Bools, Floats, Ints

UNASSIGNED = "unassigned"
"""The status of a usable document that the model left without a topic, as DBSCAN leaves noise."""


class Assignment(Protocol):
    """A model, or its prediction for new rows."""

    @property
    def k(self) -> int: ...
    @property
    def labels(self) -> Ints: ...
    @property
    def doc_topic(self) -> Floats | None: ...


@dataclass(frozen=True)
class DocumentTopics:
    labels: Ints
    shares: Floats | None
    """None for a hard model of whole documents."""
    statuses: list[str]


def by_document(corpus: CorpusRecord, model: Assignment) -> DocumentTopics:
    """A document's shares are its passages' shares, weighted by their numbers of kept words."""
    count, labels, shares = len(corpus.documents), model.labels, model.doc_topic
    if corpus.has_passages:
        weights = np.where(labels >= 0, corpus.lengths, 0)
        totals = np.bincount(corpus.parents, weights, count)
        weights = (weights / np.where(totals > 0, totals, 1)[corpus.parents]).astype(np.float32)
        passages = sp.csr_matrix((weights, (corpus.parents, np.arange(corpus.rows))), (count, corpus.rows))
        shares = np.asarray(passages @ (one_hot(labels, model.k) if shares is None else shares))
        labels = np.where(totals > 0, shares.argmax(axis=1), -1).astype(np.int32)
    found = statuses(labels, np.bincount(corpus.parents, corpus.usable, count) > 0)
    for position, problem in corpus.documents.problems.items():
        found[position] = problem
    return DocumentTopics(labels, shares, found)


def statuses(labels: Ints, usable: Bools) -> list[str]:
    names = (OK, UNASSIGNED, EMPTY)
    return [names[code] for code in np.where(labels >= 0, 0, np.where(usable, 1, 2)).tolist()]
