"""The contract for a backend: a way to fit topics or clusters."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from topictk.core.component import Component, Params
from topictk.core.corpus import CorpusRecord
from topictk.core.design import Covariates
from topictk.core.features import Features
from topictk.core.fit import Fit
from topictk.core.metric import Metric
from topictk.core.needs import Shape
from topictk.core.ragged import Ragged
from topictk.core.table import Table
from topictk.numerics.arrays import Array, Floats, Ints, Matrix, Sparse
from topictk.numerics.threads import Workers

P = TypeVar("P", bound=Params)

Sums: TypeAlias = dict[str, Array]
"""What a block of rows tells a fit. topictk adds up all blocks' arrays, name by name."""

LARGE_ROWS = 1_000_000
LARGE_ENTRIES = 50_000_000


@dataclass(frozen=True, eq=False)
class Task(Generic[P]):
    """One fit's input. It holds only the rows to fit, none of them empty. Change none of it.

    Their order follows from their content, and is not the input's. With `semantic` features, a row to
    predict may have no words.
    """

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
    _trained: CorpusRecord | None = None
    counted_as: Callable[[str], list[int]] = field(default=lambda _: [], kw_only=True)
    """The columns of `counts` that a word or phrase falls under, after stems, plurals and phrases."""
    semantic: bool = field(default=False, kw_only=True)
    """Whether the features are sentence vectors: see `Features.semantic`."""

    @property
    def languages(self) -> list[str]:
        """The codes of the corpus's main languages, if it was made from text."""
        return [language["code"] for language in self._corpus.recipe.get("text", {}).get("languages", ())]

    @property
    def vocabulary(self) -> list[str]:
        """The words, in the order of the columns of `counts`."""
        return self._corpus.vocabulary

    @cached_property
    def counts(self) -> Sparse:
        """(rows, words) counts, as a CSR matrix."""
        return take_rows(self._corpus.counts, self._rows)

    @cached_property
    def tokens(self) -> Ragged | None:
        """Each row's words in order, if the corpus was made from text."""
        tokens = self._corpus.tokens
        return None if tokens is None else tokens.take(self._rows)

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
        """Each group's name, with each row's level or None."""
        self._require("groups")
        parents = self._corpus.parents[self._rows].tolist()
        return {name: [levels[i] for i in parents] for name, levels in self._corpus.documents.groups.items()}

    @cached_property
    def covariates(self) -> Covariates:
        """The design matrix of `effects.terms`, with a row for each row. A passage has its document's."""
        self._require("covariates")
        trained = self._trained or self._corpus
        return trained.covariates(self._corpus).take(self._corpus.parents[self._rows])

    def start_from(self, backend: str, /, *, k: int | None = None, share: float = 0.5, **params: Any) -> Fit:
        """Another backend's fit of this matrix, with this seed.

        Args:
            backend: One of the names in this backend's `starts_from`.
            k: Its number of topics: by default, this task's.
            share: How far it moves the progress bar, from 0 to 1.
            **params: That backend's parameters.

        Returns:
            Its fit, with `labels` (rows,) always filled in.

        Example:
            ```python
            shares = task.start_from("lda", beta=0.01).doc_topic
            ```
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
    """Distinct rows of a matrix, without a copy when they are all of it, in its order."""
    return matrix if len(rows) == matrix.shape[0] and (np.diff(rows) > 0).all() else matrix[rows]


@dataclass(frozen=True)
class Size:
    """The size of a task's matrix."""

    rows: int
    columns: int
    entries: int
    """Stored values: the non-zero ones of a sparse matrix."""
    dense: bool

    @property
    def large(self) -> bool:
        """Whether there are a million rows, or 50 million entries of a sparse matrix."""
        return self.rows >= LARGE_ROWS or (self.entries >= LARGE_ENTRIES and not self.dense)


@dataclass(frozen=True)
class Setting:
    """What is known about a fit while the config is being read."""

    features: Features[Any]
    metrics: Mapping[str, Metric]


class Backend(Component, ABC, Generic[P]):
    """A way to fit topics or clusters. Give it a `name`, a docstring and `fit`.

    Example:
        ```python
        class Heaviest(Backend):
            "Each row goes with its largest feature."

            name = "heaviest"
            features = {"name": "lsa", "dimensions": 20}
            accepts = ("dense",)
            seeded = False

            def fit(self, task):
                return Fit(labels=task.matrix[:, : task.k].argmax(axis=1))
        ```
    """

    features: str | Mapping[str, Any] = "tfidf"
    """The default features for words: a name, or a mapping such as `{"name": "lsa", "dimensions": 20}`.
    A table's are always "columns"."""
    feature_defaults: Mapping[str, Mapping[str, Any]] = MappingProxyType({})
    """The name of other features -> the parameters that they take by default with this backend."""
    accepts: tuple[str, ...] | None = None
    """The names of the features that it can fit, or None for any. "dense" stands for all dense ones."""
    metadata: tuple[Literal["time", "groups", "covariates"], ...] = ()
    """What it reads of the documents' metadata. A corpus without it is refused."""
    seeded: bool = True
    """False if the seed changes nothing. Stability then comes from resampled documents."""
    starts_from: tuple[str, ...] = ()
    """The backends that it may name in `task.start_from`. Stored fits are keyed by their versions too."""

    @abstractmethod
    def fit(self, task: Task[P]) -> Fit:
        """Fit the task's rows. The same task must give the same bits on any number of threads.

        Returns:
            A `Fit` with `labels` (rows,), `doc_topic` (rows, k), or both.
        """

    def predict(self, fit: Fit, task: Task[P]) -> Floats | Ints | None:
        """Assign new rows. No row may affect another.

        Args:
            fit: What `fit` returned, perhaps read back from a run folder.
            task: The new rows, with the fit's features and parameters.

        Returns:
            Shares (rows, k), or labels (rows,) with -1 for no topic, in the fit's own numbering. None
                assigns each to the nearest cluster centre, unless `fit.info["leaves_noise"]` is true.
        """
        return None

    def cut(self, fit: Fit, task: Task[P]) -> Fit:
        """For trees: what `fit(task)` would give, from a fit of the same rows at another k."""
        raise NotImplementedError

    @property
    def cuts(self) -> bool:
        """Whether `cut` is defined, so that a sweep over k fits once."""
        return type(self).cut is not Backend.cut

    def in_blocks(self, size: Size, params: P) -> bool:
        """Whether a fit of this size goes over blocks of rows, which takes `block_sums`, `block_update` and
        `predict`. It then starts from `fit` of a sample. By default, a large one does if those are defined.
        """
        return size.large and type(self).block_sums is not Backend.block_sums

    def block_sums(self, fit: Fit, task: Task[P]) -> Sums:
        """What one block of rows tells the fit so far. It may be asked twice, and in another process.

        Args:
            fit: The fit so far, without `labels` and `doc_topic`. Change none of it.
            task: The block. It has no tokens, table or metadata.

        Returns:
            Arrays whose names and shapes are the same for every block.
        """
        raise NotImplementedError

    def block_update(self, fit: Fit, sums: Sums, task: Task[P]) -> tuple[Fit, bool]:
        """The next fit, and whether it has settled, so that another pass over the same rows would add little.

        Args:
            fit: The fit that the pass began with.
            sums: The total of the pass's blocks. Early passes take only some of the blocks.
            task: The sample that the fit started from.
        """
        raise NotImplementedError

    def finds_k(self, params: P) -> bool:
        """Whether it finds k itself with these parameters. `task.k` is then 0 in `fit`."""
        return False

    def check(self, params: P, setting: Setting) -> None:
        """Raise ValueError, saying what to change, if these parameters and features can't work together."""

    def variant(self, params: P, setting: Setting) -> str:
        """Sentences for a paper on how it was fitted, above all where that departs from `references`.

        Example:
            ```python
            return "Centres were medians, where Hartigan (1975) takes means."
            ```
        """
        return ""

    def memory(self, size: Size, k: int, params: P) -> int:
        """The bytes that one fit needs beyond its input."""
        return 16 * (size.entries + k * (size.rows + size.columns))

    def smaller(self, params: P) -> str:
        """What to do when a fit needs more memory than there is."""
        return "Use a smaller k, fewer words (text.max_words) or fewer documents."


def default_features(backend: Backend[Any], chosen: str | None = None) -> tuple[str, dict[str, Any]]:
    """The chosen features' name, or else the backend's own, and the defaults that it gives them."""
    params = {"name": backend.features} if isinstance(backend.features, str) else dict(backend.features)
    name = params.pop("name")
    if chosen is None or chosen == name:
        return name, params
    return chosen, dict(backend.feature_defaults.get(chosen, {}))


def features_name(backend: Backend[Any], shape: Shape, written: Mapping[str, object]) -> object:
    """What `features:` comes to. The user's own vectors are the default, and are what `embeddings` means."""
    name = written.get("name")
    if name is None and shape.table:
        return "columns"
    takes_vectors = backend.accepts is None or not {"dense", "vectors"}.isdisjoint(backend.accepts)
    if "vectors" in shape.has and takes_vectors and name in (None, "embeddings") and {*written} <= {"name"}:
        return "vectors"
    return default_features(backend)[0] if name is None else name


def can_fit(backend: Backend[Any], features: Features[Any]) -> bool:
    accepts = backend.accepts
    return accepts is None or features.name in accepts or (features.dense and "dense" in accepts)


def accepted_features(backend: Backend[Any]) -> str:
    """`accepts`, in words."""
    if backend.accepts is None:
        return "any"
    return ", ".join("any dense ones (such as lsa)" if name == "dense" else name for name in backend.accepts)
