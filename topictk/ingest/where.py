"""`corpus.where`: which rows take part, and putting the others back among the documents afterwards."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import FILTERED, CorpusRecord, Documents
from topictk.core.dates import decimal_year
from topictk.core.errors import InputError, suggest
from topictk.core.ragged import Ragged
from topictk.core.sequences import Coded
from topictk.core.variable import Variable
from topictk.ingest.settings import Bounds, CorpusSettings, where_in_words
from topictk.ingest.variables import read_groups, read_variable
from topictk.numerics.arrays import Array, Bools, Floats, Ints
from topictk.readers.values.cells import Column
from topictk.readers.values.dates import Order, parse_date
from topictk.readers.values.numbers import parse_number

R = TypeVar("R", bound=Ragged)


def matching_rows(columns: Mapping[str, Column], settings: CorpusSettings) -> Bools:
    """Those that meet every condition."""
    met = {name: _meets(columns[name], condition, settings) for name, condition in settings.where.items()}
    kept = np.logical_and.reduce(list(met.values()))
    if not kept.any():
        counts = ", ".join(f"{name!r} keeps {own.sum():,}" for name, own in met.items())
        raise InputError(f"corpus.where leaves none of the {len(kept):,} rows: {counts}. Loosen it.")
    return np.asarray(kept)


def _meets(column: Column, condition: list[str] | Bounds, settings: CorpusSettings) -> Bools:
    separator = settings.separator_of(column.name)
    if isinstance(condition, list):
        return _holds_any(column, condition, separator)
    met = ~_holds_any(column, condition.but, separator) if condition.but else np.ones(len(column.cells), bool)
    if not (limits := condition.limits()):
        return met
    variable = read_variable(column, settings.date_order, settings.decimal)
    if variable.kind == "category":
        raise InputError(
            variable.fault
            or f"{column.name!r} holds no numbers or dates, so corpus.where can't bound it. List its values."
        )
    for key, written in limits.items():
        first, last = _span(written, variable, column.name, settings.date_order)
        compare, limit = {
            "at_least": (np.greater_equal, first),
            "at_most": (np.less_equal, last),
            "above": (np.greater, last),
            "below": (np.less, first),
        }[key]
        met &= compare(variable.values, limit)
    return met


def _holds_any(column: Column, wanted: list[str], separator: str | None) -> Bools:
    """A value that no row has is a slip, which would silently change the study."""
    cells = Variable.of_levels(*read_groups(column, [], separator))
    groups, members = cells.memberships()
    met = np.zeros(len(column.cells), bool)
    for value in wanted:
        found = [i for i, group in enumerate(groups) if group == value]
        found = found or [i for i, group in enumerate(groups) if _same(group, value)]
        whole = [code for code, level in enumerate(cells.levels) if _same(level, value)] if not found else []
        if not found and not whole:
            raise InputError(
                f"No row has {value!r} in {column.name!r}, as corpus.where asks. "
                f"{suggest(value, groups[:50])}"
            )
        met |= (members[:, found].getnnz(axis=1) > 0) | np.isin(cells.values, whole)
    return met


def _same(level: str, value: str) -> bool:
    return level.casefold().rstrip(".") == " ".join(value.split()).casefold().removesuffix(".0").rstrip(".")


def _span(written: str, variable: Variable, name: str, order: Order | None) -> tuple[float, float]:
    """The first and last value that a bound stands for: among dates, 2020 is the whole year."""
    if variable.kind == "number":
        if (number := parse_number(written, "point")) is None or number != number:
            raise InputError(f"The bound {written!r} is no number, but {name!r} holds numbers.")
        return number, number
    start = parse_date(written, order or "dmy")
    if start is None or not re.fullmatch(r"\d{4}(-\d\d){0,2}|\d{4}-\d\d-\d\d[T ]\d\d:.*", written):
        raise InputError(f"Write the bound {written!r} on {name!r} as 2020, 2020-03 or 2020-03-14.")
    end = {
        4: start.replace(month=12, day=31) + timedelta(1),
        7: (start + timedelta(31)).replace(day=1),
        10: start + timedelta(1),
    }.get(len(written))
    return decimal_year(start), float(np.nextafter(decimal_year(end), 0)) if end else decimal_year(start)


def with_filtered(
    record: CorpusRecord, ids: Sequence[str], kept: Bools, settings: CorpusSettings
) -> CorpusRecord:
    """The record of the kept documents, with an empty row for each other one, which holds only its id."""
    places = np.flatnonzero(kept)
    sizes = np.ones(len(kept), np.int64)
    sizes[places] = np.bincount(record.parents, minlength=len(places))
    parents = np.repeat(np.arange(len(kept), dtype=np.int32), sizes)
    rows = kept[parents]
    counts, table, copy_of = record.counts, record.table, record.copy_of
    if copy_of is not None:
        moved = np.where(copy_of >= 0, np.flatnonzero(rows)[copy_of], -1).astype(copy_of.dtype)
        copy_of = _spread(moved, rows, -1)
    note = (
        f"corpus.where keeps the {len(places):,} of {len(kept):,} documents in which "
        f"{where_in_words(settings.where)}. The others have the status `{FILTERED}`."
    )
    return replace(
        record,
        counts=sp.csr_matrix(
            (counts.data, counts.indices, _offsets(counts.indptr, rows)), (len(rows), counts.shape[1])
        ),
        documents=_documents(record.documents, ids, kept),
        parents=parents,
        tokens=_ragged(record.tokens, rows),
        texts=_ragged(record.texts, rows),
        table=None if table is None else replace(table, values=_spread(table.values, rows, np.nan)),
        copy_of=copy_of,
        notes=[note, *record.notes],
    )


def _documents(documents: Documents, ids: Sequence[str], kept: Bools) -> Documents:
    def levels(given: Sequence[str | None]) -> Sequence[str | None]:
        own = Coded.of(given)
        return Coded(_spread(own.codes, kept, len(own.values)), [*own.values, None])

    def numbers(given: Floats) -> Floats:
        return _spread(given, kept, np.nan)

    places = np.flatnonzero(kept)
    problems = {int(places[position]): status for position, status in documents.problems.items()}
    return replace(
        documents,
        ids=ids,
        problems=dict.fromkeys(np.flatnonzero(~kept).tolist(), FILTERED) | problems,
        label=None if documents.label is None else levels(documents.label),
        time=None if documents.time is None else numbers(documents.time),
        groups={name: levels(given) for name, given in documents.groups.items()},
        columns={name: replace(own, values=numbers(own.values)) for name, own in documents.columns.items()},
    )


def _spread(values: Array, kept: Bools, otherwise: object) -> Array:
    spread = np.full((len(kept), *values.shape[1:]), otherwise, values.dtype)
    spread[kept] = values
    return spread


def _offsets(offsets: Ints, kept: Bools) -> Ints:
    return np.asarray(offsets[np.append(0, np.cumsum(kept))])


def _ragged(ragged: R | None, kept: Bools) -> R | None:
    return None if ragged is None else type(ragged)(ragged.values, _offsets(ragged.offsets, kept))
