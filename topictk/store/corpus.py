"""A corpus as a bundle. Kernels check no bounds, so every index is checked here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
import scipy.sparse as sp
from pydantic import TypeAdapter

from topictk.core.corpus import CorpusRecord, Documents, DroppedWord
from topictk.core.effects import Effects, Trends
from topictk.core.mapped import allow_release, release
from topictk.core.ragged import Ragged, Texts
from topictk.core.sequences import Coded, Strings
from topictk.core.table import Table
from topictk.core.variable import Role, Variable
from topictk.ingest.reading import Reading
from topictk.numerics.arrays import Array, Sparse
from topictk.store.format import RECORD, damage_errors, expect, expect_within, read_bundle, require

R = TypeVar("R", bound=Ragged)

_INTEGERS = (np.int32, np.int64)


@dataclass(frozen=True)
class _TableFields:
    columns: list[str]
    levels: list[list[str] | None]
    scale: bool


@dataclass(frozen=True)
class _Column:
    kind: Literal["number", "date", "category"]
    levels: list[str]
    separator: str | None
    notes: list[str]
    fault: str | None
    role: Role | None = None


@dataclass(frozen=True)
class _Fields:
    vocabulary: list[str]
    table: _TableFields | None
    ids: list[str] | None
    problems: list[tuple[int, str]]
    label: list[str | None] | None
    time_kind: Literal["number", "date"]
    groups: dict[str, list[str | None]]
    recipe: dict[str, Any]
    language: str | None
    dropped: list[DroppedWord]
    notes: list[str]
    separators: dict[str, str] = field(default_factory=dict)
    columns: dict[str, _Column] = field(default_factory=dict)
    effects: Effects | None = None
    trends: Trends | None = None


def corpus_parts(corpus: CorpusRecord) -> tuple[dict[str, Any], dict[str, Array | None]]:
    """The corpus as a bundle's fields and arrays."""
    (fields, arrays), (more_fields, more_arrays) = main_parts(corpus), covariate_parts(corpus)
    return fields | more_fields, arrays | more_arrays


def covariate_parts(corpus: CorpusRecord) -> tuple[dict[str, Any], dict[str, Array | None]]:
    """The part that only the tables read, and the backends that ask for it."""
    documents = corpus.documents
    fields = {
        "separators": documents.separators,
        "columns": {
            name: vars(_Column(own.kind, own.levels, own.separator, own.notes, own.fault, own.role))
            for name, own in documents.columns.items()
        },
        "effects": corpus.effects and corpus.effects.model_dump(mode="json"),
        "trends": corpus.trends and corpus.trends.model_dump(mode="json"),
    }
    return fields, {f"column.{i}": own.values for i, own in enumerate(documents.columns.values())}


def main_parts(corpus: CorpusRecord) -> tuple[dict[str, Any], dict[str, Array | None]]:
    """Of a large corpus, the ids are arrays, and the fields of the label and the groups hold their levels."""
    documents, table, arrays = corpus.documents, corpus.table, corpus.arrays()

    def levels(name: str, given: Sequence[str | None] | None) -> Sequence[str | None] | None:
        if not isinstance(given, Coded):
            return given
        arrays[f"{name}.codes"] = given.codes
        return given.values

    if isinstance(ids := documents.ids, Strings):
        arrays |= {"ids.values": ids.texts.values, "ids.offsets": ids.texts.offsets}
    fields = {
        "vocabulary": corpus.vocabulary,
        "table": None if table is None else vars(_TableFields(table.columns, table.levels, table.scale)),
        "ids": None if isinstance(ids, Strings) else ids,
        "problems": sorted((int(position), status) for position, status in documents.problems.items()),
        "label": levels("label", documents.label),
        "time_kind": documents.time_kind,
        "groups": {name: levels(f"group.{i}", own) for i, (name, own) in enumerate(documents.groups.items())},
        "recipe": corpus.recipe,
        "language": corpus.language,
        "dropped": [vars(word) for word in corpus.dropped],
        "notes": corpus.notes,
    }
    return fields, arrays


def load_corpus(folder: Path) -> CorpusRecord:
    stored, arrays = read_bundle(folder)
    for array in arrays.values():
        allow_release(array)
    with damage_errors(folder / RECORD):
        fields = TypeAdapter(_Fields).validate_python(stored)
        Reading.model_validate(fields.recipe.get("source", {"kind": "text"}))
        rows, words = len(arrays["parents"]), len(fields.vocabulary)
        parents = expect(arrays["parents"], "parents", _INTEGERS, (rows,))
        documents = _documents(fields, arrays)
        require(parents[0] == 0 and parents[-1] == len(documents) - 1, "parents misses a document")
        expect_within(np.diff(parents), "parents", 0, 2)
        if (copy_of := arrays.get("copy_of")) is not None:
            expect_within(expect(copy_of, "copy_of", _INTEGERS, (rows,)), "copy_of", -1, rows)
        if (tokens := _ragged(Ragged, arrays, "tokens", np.int32, rows)) is not None:
            expect_within(tokens.values, "tokens", 0, words)
        if (vectors := arrays.get("vectors")) is not None:
            expect_within(
                expect(vectors, "vectors", (np.float32,), (rows, vectors.shape[1])), "vectors", -1.01, 1.01
            )
        return CorpusRecord(
            counts=_counts(arrays, rows, words),
            vocabulary=fields.vocabulary,
            documents=documents,
            parents=parents,
            tokens=tokens,
            texts=_ragged(Texts, arrays, "texts", np.uint8, rows),
            table=None if fields.table is None else _table(fields.table, arrays["table"], rows, words),
            copy_of=copy_of,
            recipe=fields.recipe,
            language=fields.language,
            dropped=fields.dropped,
            notes=fields.notes,
            effects=fields.effects,
            trends=fields.trends,
            vectors=vectors,
        )


def _counts(arrays: dict[str, Array], rows: int, words: int) -> Sparse:
    entries = len(arrays["counts.values"])
    values = expect(arrays["counts.values"], "counts", (np.int32, np.float32), (entries,))
    columns = expect(arrays["counts.words"], "counts.words", _INTEGERS, (entries,))
    expect_within(values, "counts", float(np.finfo(np.float32).smallest_subnormal), np.inf)
    expect_within(columns, "counts.words", 0, words)
    counts = sp.csr_matrix((values, columns, _offsets(arrays, "counts", _INTEGERS, rows)), (rows, words))
    require(counts.has_canonical_format, "a row's words are out of order")
    release(columns)
    return counts


def _ragged(kind: type[R], arrays: dict[str, Array], name: str, dtype: type, rows: int) -> R | None:
    if (values := arrays.get(f"{name}.values")) is None:
        return None
    return kind(expect(values, name, (dtype,), (len(values),)), _offsets(arrays, name, (np.int64,), rows))


def _offsets(arrays: dict[str, Array], name: str, dtypes: tuple[type, ...], rows: int) -> Array:
    offsets = expect(arrays[f"{name}.offsets"], f"{name}.offsets", dtypes, (rows + 1,))
    whole = offsets[0] == 0 and offsets[-1] == len(arrays[f"{name}.values"])
    require(whole and (offsets[1:] >= offsets[:-1]).all(), f"{name}.offsets is out of order")
    release(offsets)
    return offsets


def _documents(fields: _Fields, arrays: dict[str, Array]) -> Documents:
    ids: Sequence[str] | None = fields.ids
    if ids is None:
        texts = _ragged(Texts, arrays, "ids", np.uint8, len(arrays["ids.offsets"]) - 1)
        if texts is None:
            raise ValueError("the ids are missing")
        ids = Strings(texts)
    count, time = len(ids), arrays.get("time")

    def levels(name: str, listed: list[str | None]) -> Sequence[str | None]:
        if (codes := arrays.get(f"{name}.codes")) is None:
            require(len(listed) == count, "a column misses a document")
            return listed
        expect_within(expect(codes, name, (np.int32,), (count,)), name, 0, len(listed))
        return Coded(codes, listed)

    require(all(0 <= position < count for position, _ in fields.problems), "a status has no document")
    if time is not None:
        require(not np.isinf(expect(time, "time", (np.float64,), (count,))).any(), "a time is infinite")
    require(all(fields.separators.values()), "a separator is empty")
    return Documents(
        ids,
        dict(fields.problems),
        None if fields.label is None else levels("label", fields.label),
        time,
        fields.time_kind,
        {name: levels(f"group.{i}", own) for i, (name, own) in enumerate(fields.groups.items())},
        fields.separators,
        {
            name: _variable(own, arrays[f"column.{i}"], count)
            for i, (name, own) in enumerate(fields.columns.items())
        },
    )


def _variable(column: _Column, values: Array, count: int) -> Variable:
    require(not np.isinf(expect(values, "a column", (np.float64,), (count,))).any(), "a value is infinite")
    require(column.separator != "", "a separator is empty")
    if column.kind == "category":
        expect_within(values[~np.isnan(values)], "a column of categories", 0, len(column.levels))
    return Variable(values=values, **vars(column))


def _table(fields: _TableFields, values: Array, rows: int, words: int) -> Table:
    table = Table(expect(values, "table", (np.float64,), (rows, len(fields.columns))), **vars(fields))
    require(len(table.terms()) == words, "the table doesn't match the vocabulary")
    for column, levels in zip(values.T, table.levels, strict=True):
        if levels is not None:
            expect_within(column[~np.isnan(column)], "a column of categories", 0, len(levels))
    return table
