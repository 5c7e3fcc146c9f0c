"""The record of a fitted model: a backend's fit spread over the corpus's rows, largest topic first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from topictk.core.edits import Edit
from topictk.core.fit import View
from topictk.core.mapped import row_pieces
from topictk.numerics.arrays import Array, Bools, Floats, Ints

Fact = TypeVar("Fact")

_KEPT_WORDS = 100
"""Of each topic, so many are ranked once for all who ask."""


@dataclass(frozen=True)
class Method:
    """How a model is made, apart from its data, k and seed. The parameters are JSON, with all defaults."""

    backend: str
    params: dict[str, Any] = field(default_factory=dict)
    features: str = "tfidf"
    feature_params: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class ModelRecord:
    """A fitted model over all of a corpus's rows, with its topics numbered largest first.

    A topic's number is its index in every array, also after the user's edits, which leave gaps. So whatever
    shows topics goes through `topics`, and `k` is only the arrays' width.
    """

    labels: Ints
    """(rows,) int32, -1 where there is no topic."""
    doc_topic: Floats | None
    """(rows, k) float32 for a soft model, with zeros where there is no topic; None for a hard one."""
    topic_word: Floats
    """(k, words) float32 non-negative weights, on the backend's own scale."""
    fitted: Bools
    """(rows,) the rows that the backend saw."""
    order: Ints
    """(k,) the backend's own number for each topic. `arrays` and `info` keep the backend's numbers."""
    method: Method | None = None
    """None for a result that another tool made."""
    seed: int = 0
    arrays: dict[str, Array] = field(default_factory=dict)
    info: dict[str, Any] = field(default_factory=dict)
    metric: str | None = None
    views: list[View] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    described: bool = False
    """Whether `topic_word` is topictk's description of the clusters, as the backend gave none."""
    seen: Ints | None = None
    """The `fitted` rows in the order in which the backend saw them, or None for ascending. Its `arrays`
    follow that order, except for "linkage", whose leaves always ascend."""

    @property
    def task_rows(self) -> Ints:
        """(fitted rows,) the corpus's row for each row of the backend's task."""
        return np.flatnonzero(self.fitted) if self.seen is None else self.seen

    edits: tuple[Edit, ...] = ()
    """The user's, in order. The labels, shares, words and views already hold them."""
    origins: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """A merged or split topic -> the stored fit's topics that it comes from: none if it was merged away."""
    dropped: tuple[int, ...] = ()
    """The topics that the user took out. They keep their place in the arrays, but nothing shows them."""
    unedited: "ModelRecord | None" = None
    other_seeds: "tuple[Callable[[], ModelRecord], ...]" = ()
    """In a run, each reads another seed's fit at this k."""
    read_vectors: Callable[[], Floats | None] | None = None

    @property
    def vectors(self) -> Floats | None:
        """(rows, dimensions) the sentence vectors that it was fitted to, if its features are `semantic`."""
        return None if self.read_vectors is None else self.read_vectors()

    @property
    def k(self) -> int:
        return len(self.order)

    @property
    def topics(self) -> list[int]:
        """The numbers of the topics to show, ascending."""
        return [topic for topic in range(self.k) if self.origins_of(topic) and topic not in self.dropped]

    @property
    def original(self) -> "ModelRecord":
        """The fit as its backend made it."""
        return self.unedited or self

    def origins_of(self, topic: int) -> tuple[int, ...]:
        return self.origins.get(topic, (topic,))

    def measured(self, facts: Sequence[Fact]) -> list[Fact | None]:
        """Facts about the stored fit's topics, by number: None for a topic that a merge or a split made."""
        return [None if topic in self.origins else facts[topic] for topic in range(self.k)]

    @cached_property
    def assigned(self) -> float:
        """The part of the fitted rows that has a topic: under 1 where the backend leaves noise."""
        return float((self.labels[self.fitted] >= 0).sum() / max(self.fitted.sum(), 1))

    @cached_property
    def shares(self) -> Floats:
        """(k,) each topic's share of the rows. They sum to `assigned`."""
        sizes = topic_sizes(self.labels, self.doc_topic, self.k)
        return sizes / (sizes.sum() or 1.0) * self.assigned

    def remember(self, name: str, corpus: object, make: Callable[[], Fact]) -> Fact:
        """Work something out once, for all the tables and charts that show it with this corpus."""
        memory = vars(self).setdefault("_memory", {})
        if name not in memory or memory[name][0] is not corpus:
            memory[name] = corpus, make()
        return cast(Fact, memory[name][1])

    def memberships(self) -> Floats:
        """(rows, k): `doc_topic`, or zeros and ones for a hard model."""
        return one_hot(self.labels, self.k) if self.doc_topic is None else self.doc_topic

    def word_probabilities(self) -> Floats:
        """(k, words) float64: `topic_word` with rows that sum to 1."""
        totals = self.topic_word.sum(axis=1, keepdims=True, dtype=np.float64)
        return np.asarray(self.topic_word / np.where(totals > 0, totals, 1))

    def top_words(self, count: int) -> list[Ints]:
        """Each topic's heaviest words, as vocabulary positions: fewer if fewer have any weight."""
        if 0 < count <= _KEPT_WORDS:
            return [words[:count].copy() for words in self._first_words]
        return [heaviest(weights, count) for weights in self.topic_word]

    @cached_property
    def _first_words(self) -> list[Ints]:
        return [heaviest(weights, _KEPT_WORDS) for weights in self.topic_word]


def heaviest(weights: Floats, count: int) -> Ints:
    """Positions of the largest positive weights, in order, with ties going to the earlier position."""
    # Partitioning is slow among many equal values, so the zeros go first.
    candidates = np.flatnonzero(weights > 0)
    if 0 < count < len(candidates):
        positive = weights[candidates]
        candidates = candidates[positive >= np.partition(positive, -count)[-count]]
    return candidates[np.argsort(-weights[candidates], kind="stable")[:count]]


def topic_sizes(labels: Ints, doc_topic: Floats | None, k: int) -> Floats:
    if doc_topic is None:
        return np.bincount(labels[labels >= 0], minlength=k).astype(np.float64)
    return sum((piece.sum(axis=0, dtype=np.float64) for _, piece in row_pieces(doc_topic)), np.zeros(k))


def one_hot(labels: Ints, k: int) -> Floats:
    return np.asarray(labels[:, None] == np.arange(k), np.float32)
