"""The record of a corpus. A *document* is one input item; a *row* is a document or one of its passages."""

import threading
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal, Self, TypeVar, cast

import numpy as np

from topictk.core.design import Covariates, covariates_of
from topictk.core.effects import Effects, Trends
from topictk.core.errors import InputError, suggest
from topictk.core.mapped import release
from topictk.core.order import checksums, hash_counts, hash_documents, hash_values, sorted_rows
from topictk.core.ragged import Ragged, Texts
from topictk.core.sequences import Coded, Numbers, Strings
from topictk.core.table import Table
from topictk.core.variable import Variable
from topictk.numerics.arrays import Array, Bools, Floats, Ints, Sparse
from topictk.numerics.threads import balanced_blocks

OK = "ok"
EMPTY = "empty"
FILTERED = "filtered"

MANY = 500_000
"""More documents than this make a large corpus."""
_ENTRIES_SUMMED = 1 << 22

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Documents:
    """What the input says about each document, in input order. A missing label or group is None.

    The ids, the labels and each group are lists, or with over 500,000 documents sequences that act like them.
    """

    ids: Sequence[str]
    problems: dict[int, str] = field(default_factory=dict)
    """Position -> the status of a document that could not be used, such as "unreadable"."""
    label: Sequence[str | None] | None = None
    time: Floats | None = None
    """float64, NaN where missing. A date is a decimal year, so 2 July 2021 is about 2021.5."""
    time_kind: Literal["number", "date"] = "number"
    groups: dict[str, Sequence[str | None]] = field(default_factory=dict)
    separators: dict[str, str] = field(default_factory=dict)
    """For those of the groups whose cells hold several values, what parts them."""
    columns: dict[str, Variable] = field(default_factory=dict)
    """The input's other columns that were asked for, by `corpus.keep`, `effects` or `trends`. They change
    without a refit or a new score, so a score must not read them."""

    def __post_init__(self) -> None:
        def held(items: Any, compact: Callable[[Any], Any]) -> Any:
            if items is not None and len(items) > MANY:
                return compact(items)
            return list(items) if isinstance(items, Strings | Coded) else items

        object.__setattr__(self, "ids", held(self.ids, Strings.of))
        object.__setattr__(self, "label", held(self.label, Coded.of))
        object.__setattr__(self, "groups", {name: held(own, Coded.of) for name, own in self.groups.items()})

    @classmethod
    def numbered(cls, count: int) -> Self:
        return cls(Numbers(count))

    def __len__(self) -> int:
        return len(self.ids)

    def group(self, name: str) -> Variable:
        return Variable.of_levels(self.groups[name], self.separators.get(name))


@dataclass(frozen=True)
class DroppedWord:
    word: str
    documents: int
    reason: str


@dataclass(frozen=True, eq=False)
class CorpusRecord:
    """A corpus as plugins see it. A row is a document, or a passage where documents are split."""

    counts: Sparse
    """(rows, words), with int32 indices. The values are int32, or float32 if the input had fractions.
    A table has no entries here, and its vocabulary is `table.terms()`."""
    vocabulary: list[str]
    documents: Documents
    parents: Ints
    """(rows,) int32, ascending: each row's document. Every document has at least one row."""
    tokens: Ragged | None = None
    """Each row's kept words in order, as int32 positions in the vocabulary."""
    texts: Texts | None = None
    """Each row's text as it was read."""
    table: Table | None = None
    copy_of: Ints | None = None
    """(rows,) int32. A duplicate that is left out of fits takes the result of this row; others hold -1."""
    recipe: dict[str, Any] = field(default_factory=dict)
    """JSON: all that is needed to treat new input as this input was treated."""
    language: str | None = None
    dropped: list[DroppedWord] = field(default_factory=list)
    """The most frequent words that were left out."""
    notes: list[str] = field(default_factory=list)
    effects: Effects | None = None
    trends: Trends | None = None
    vectors: Floats | None = None
    """(rows, dimensions) float32: the user's own, scaled to length 1, or zeros for a row that has none."""

    @property
    def rows(self) -> int:
        return len(self.parents)

    @property
    def has_passages(self) -> bool:
        return self.rows > len(self.documents)

    @cached_property
    def lengths(self) -> Floats:
        """(rows,) the number of kept words."""
        counts, lengths = self.counts, np.zeros(self.counts.shape[0])
        # In blocks, as SciPy sums a wider copy.
        for start, stop in balanced_blocks(counts.indptr, 1 + counts.nnz // _ENTRIES_SUMMED):
            lengths[start:stop] = np.asarray(counts[start:stop].sum(axis=1)).ravel()
            release(counts.indices, counts.data)
        return lengths

    @cached_property
    def usable(self) -> Bools:
        """(rows,) whether any model can give a row a topic."""
        if self.table is not None:
            filled = np.isfinite(self.table.values).all(axis=1)
        else:
            filled = np.diff(self.counts.indptr) > 0
        return np.asarray(filled & self.readable)

    @cached_property
    def readable(self) -> Bools:
        """(rows,) whether a row was read and not filtered out, though it may have no kept word."""
        return ~np.isin(self.parents, list(self.documents.problems))

    @cached_property
    def active(self) -> Ints:
        """The rows that take part in fits and scores: the usable ones, less duplicates left out."""
        return np.flatnonzero(self.usable if self.copy_of is None else self.usable & (self.copy_of < 0))

    @cached_property
    def content_order(self) -> Ints:
        """All the rows, in one order however the input was sorted. Equal rows are adjacent."""
        hashes = hash_counts(self.counts) if self.table is None else hash_values(self.table.values)
        return sorted_rows(hashes, lambda tied: self._tie_breaks(tied, hashes))

    def ordered(self, rows: Ints) -> Ints:
        """These distinct rows in `content_order`. Learn from them, or draw a sample of them, in this order.

        Example:
            ```python
            sample = np.random.default_rng(0).permutation(corpus.ordered(corpus.active))[:1000]
            ```
        """
        wanted = np.zeros(self.rows, bool)
        wanted[rows] = True
        return self.content_order[wanted[self.content_order]]

    @cached_property
    def document_ranks(self) -> Ints:
        """(documents,) the place of each one's first row in `content_order`."""
        ranks = np.full(len(self.documents), self.rows)
        np.minimum.at(ranks, self.parents[self.content_order], np.arange(self.rows))
        return ranks

    def _tie_breaks(self, rows: Ints, hashes: Array) -> list[Array]:
        """All else that a backend or features may see of these rows, and so never a label."""
        parents, documents = self.parents[rows], self.documents
        keys = [] if self.table is None else list(self.table.values[rows].T)
        keys += [ragged.checksums(rows) for ragged in (self.tokens, self.texts) if ragged is not None]
        if (vectors := self.vectors) is not None:
            keys.append(checksums(lambda row: vectors[row].tobytes(), rows))
        if self.has_passages:
            keys.append(hash_documents(hashes, self.parents)[parents])
        if documents.time is not None:
            keys.append(documents.time[parents])
        if groups := list(documents.groups.values()):
            keys.append(checksums(lambda at: ascii([levels[at] for levels in groups]).encode(), parents))
        return keys

    def variable(self, name: str, *, as_numbers: bool = False) -> Variable:
        """A stored column, one of the groups, the time or the label. Letter case makes no difference.

        A group of numbers is a category, unless it is also the time or is asked for `as_numbers`.
        """
        documents, source = self.documents, self.recipe.get("source", {})
        makers: dict[str, Callable[[], Variable]] = {}
        if (label := documents.label) is not None:
            makers[source.get("label", "label")] = lambda: Variable.of_levels(label)
        columns = {own: partial(documents.columns.__getitem__, own) for own in documents.columns}
        groups = {own: partial(documents.group, own) for own in documents.groups}
        first, second = (groups, columns) if as_numbers else (columns, groups)
        times: dict[str, Callable[[], Variable]] = {}
        if (time := documents.time) is not None:
            times[source.get("time", "time")] = lambda: Variable(documents.time_kind, time)
        for each in (times, second, first, makers):
            for own, make in each.items():
                if own.casefold() == name.casefold():
                    return make()
        known = [*columns, *groups, *times, *makers]
        hint = f" {suggest(name, known)}" if known else ""
        raise InputError(f"The corpus has no column {name!r}.{hint} To store another, name it in `keep`.")

    def terms(self, effects: Effects) -> dict[str, Variable]:
        """The columns of these terms."""
        return {
            name: self.variable(name, as_numbers=factor.kind in ("smooth", "number"))
            for name, factor in effects.factors().items()
        }

    def covariates(self, new: "CorpusRecord | None" = None) -> Covariates:
        """The design matrix of `effects.terms` with a row for each document: its own, or those of `new`."""
        assert self.effects is not None
        trained, used = self.terms(self.effects), np.bincount(self.parents, self.usable) > 0
        if new is None or new is self:
            make = partial(covariates_of, self.effects, trained, used, trained, len(used))
            return self.remember("covariates", make)
        given = {}
        for name, like in trained.items():
            with suppress(InputError):  # New documents need not have every column.
                given[name] = new.variable(name, as_numbers=like.kind != "category")
        return covariates_of(self.effects, trained, used, given, len(new.documents))

    def arrays(self) -> dict[str, Array | None]:
        """Every array that the corpus holds, under its stored name."""
        arrays = {
            "counts.values": self.counts.data,
            "counts.words": self.counts.indices,
            "counts.offsets": self.counts.indptr,
            "parents": self.parents,
            "copy_of": self.copy_of,
            "time": self.documents.time,
            "table": None if self.table is None else self.table.values,
        }
        if self.vectors is not None:
            arrays["vectors"] = self.vectors
        for name, ragged in (("tokens", self.tokens), ("texts", self.texts)):
            if ragged is not None:
                arrays |= {f"{name}.values": ragged.values, f"{name}.offsets": ragged.offsets}
        return arrays

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Compute something about this corpus once, however many fits and threads ask for it."""
        memory = self.__dict__.setdefault("_memory", {})
        with memory.setdefault(("lock", key), threading.Lock()):
            if ("value", key) not in memory:
                memory["value", key] = make()
        return cast(Value, memory["value", key])

    def __getstate__(self) -> dict[str, Any]:
        """What a Dask worker is sent: the fields, without what was remembered."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}
