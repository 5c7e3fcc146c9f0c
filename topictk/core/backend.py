"""The contract for a backend: a way to fit topics or clusters."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from topictk.core.component import Component, Params
from topictk.core.corpus import CorpusRecord
from topictk.core.features import Features
from topictk.core.fit import Fit
from topictk.core.metric import Metric
from topictk.core.ragged import Ragged
from topictk.core.table import Table
from topictk.numerics.arrays import Floats, Ints, Matrix, Sparse
from topictk.numerics.threads import Workers

P = TypeVar("P", bound=Params)


@dataclass(frozen=True, eq=False)
class Task(Generic[P]):
    """One fit's input. It holds only the rows to fit, none of them empty. Change none of it."""

    matrix: Matrix
    """(rows, features): CSR or dense, as the features give it."""
    k: int
    """0 for a backend that finds k itself."""
    seed: int
    params: P
    features: str
    # Private, so that a fit can't see the labels, or read what its cache key doesn't cover.
    _corpus: CorpusRecord
    _rows: Ints
    _metadata: tuple[str, ...] = ()
    workers: Workers = field(default_factory=Workers)
    metrics: Mapping[str, Metric] = field(default_factory=dict)
    _starts: Mapping[str, "Start"] = field(default_factory=dict)

    @property
    def vocabulary(self) -> list[str]:
        return self._corpus.vocabulary

    @cached_property
    def counts(self) -> Sparse:
        """(rows, words)"""
        return take_rows(self._corpus.counts, self._rows)

    @cached_property
    def tokens(self) -> Ragged | None:
        """Each row's words in order, if the corpus was made from text."""
        tokens = self._corpus.tokens
        return tokens if tokens is None or len(tokens) == len(self._rows) else tokens.take(self._rows)

    @cached_property
    def table(self) -> Table | None:
        """The unscaled columns, if the corpus is a table."""
        return None if self._corpus.table is None else self._corpus.table.take(self._rows)

    @property
    def time(self) -> Floats:
        """(rows,) NaN where missing, as it may be throughout for new documents."""
        self._require("time")
        time = self._corpus.documents.time
        return np.full(len(self._rows), np.nan) if time is None else time[self._corpus.parents[self._rows]]

    @property
    def groups(self) -> dict[str, list[str | None]]:
        self._require("groups")
        parents = self._corpus.parents[self._rows].tolist()
        return {name: [levels[i] for i in parents] for name, levels in self._corpus.documents.groups.items()}

    def start_from(self, backend: str, /, *, k: int | None = None, share: float = 0.5, **params: Any) -> Fit:
        """Another backend's fit of this matrix, with this seed and by default this k.

        It moves the progress bar from 0 to `share`.
        """
        if backend not in self._starts:
            raise AttributeError(f"To start from {backend!r}, declare `starts_from = ({backend!r},)`.")
        workers = self.workers.first(share)
        return self._starts[backend](replace(self, k=self.k if k is None else k, workers=workers), params)

    def _require(self, metadata: str) -> None:
        if metadata not in self._metadata:
            raise AttributeError(f"To read task.{metadata}, declare `metadata = ({metadata!r},)`.")


Start: TypeAlias = Callable[[Task[Any], Mapping[str, Any]], Fit]
"""Fits a task's rows with another backend, given that backend's parameters."""


def take_rows(matrix: Matrix, rows: Ints) -> Matrix:
    """Ascending, distinct rows of a matrix, without a copy when they are all of it."""
    return matrix if len(rows) == matrix.shape[0] else matrix[rows]


@dataclass(frozen=True)
class Size:
    """The size of a task's matrix."""

    rows: int
    columns: int
    entries: int
    """Stored values: the non-zero ones of a sparse matrix."""
    dense: bool


@dataclass(frozen=True)
class Setting:
    """What is known about a fit while the config is being read."""

    features: Features[Any]
    metrics: Mapping[str, Metric]


class Backend(Component, ABC, Generic[P]):
    features: str = "tfidf"
    """The default features for words. A table's are always "columns"."""
    accepts: tuple[str, ...] | None = None
    """The names of the features that it can fit, or None for any."""
    metadata: tuple[Literal["time", "groups"], ...] = ()
    seeded: bool = True
    """False if the seed changes nothing. Stability then comes from resampled documents."""
    starts_from: tuple[str, ...] = ()
    """The backends that it may name in `task.start_from`. Stored fits are keyed by their versions too."""

    @abstractmethod
    def fit(self, task: Task[P]) -> Fit:
        """The same task must give the same bits, whatever `task.workers.threads` is."""

    def predict(self, fit: Fit, task: Task[P]) -> Floats | Ints | None:
        """New rows' shares (rows, k) or labels (rows,). None assigns each to the nearest cluster centre."""
        return None

    def cut(self, fit: Fit, task: Task[P]) -> Fit:
        """For trees: what `fit(task)` would give, from a fit of the same rows at another k."""
        raise NotImplementedError

    @property
    def cuts(self) -> bool:
        return type(self).cut is not Backend.cut

    def finds_k(self, params: P) -> bool:
        return False

    def check(self, params: P, setting: Setting) -> None:
        """Raise ValueError, saying what to change, if these parameters and features can't work together."""

    def memory(self, size: Size, k: int, params: P) -> int:
        """The bytes that one fit needs beyond its input."""
        return 16 * (size.entries + k * (size.rows + size.columns))

    def smaller(self, params: P) -> str:
        """What to do when a fit needs more memory than there is."""
        return "Use a smaller k, fewer words (text.max_words) or fewer documents."
