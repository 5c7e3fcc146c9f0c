"""`corpus.vectors`: the user's own vector for each document, from a .npy file, a column or an array."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError
from topictk.features.points import points
from topictk.numerics.arrays import Array, Bools, Floats
from topictk.numerics.distances import unit_rows
from topictk.numerics.threads import blocks
from topictk.readers.values.cells import NO_VALUE, Column, as_text, some

_ROWS_PER_BLOCK = 1 << 14
_SAME = 0.99
"""The cosine from which two copies of a text have the same vector. An encoder's rounding differs by less."""
_COMPARED = (100, 1000)
"""The fewest and the most documents whose vectors are checked against their words."""


def as_vector(cell: object) -> object:
    """A list of numbers, or its text such as "[0.1, 0.2]", as an array. Any other cell stays as it is."""
    numbers = cell
    if isinstance(cell, str):
        text = cell.strip().strip("[](){}")
        # Commas without a point, between numbers that spaces or semicolons part, are decimal commas.
        parted = ";" in text or ("." not in text and re.search(r"\d\s+[-+\d]", text))
        numbers = text.replace(",", "." if parted else " ").replace(";", " ").split()
    if isinstance(numbers, list | tuple | np.ndarray):
        with suppress(TypeError, ValueError):
            if (vector := np.array(numbers, np.float32)).ndim == 1 and len(vector) > 1:
                return vector
    return cell


def with_vectors(record: CorpusRecord, given: object) -> CorpusRecord:
    """`given` is a path, a `Column` or an array. It has a row for every document, filtered ones included."""
    if given is None:
        return record
    if record.table is not None or record.has_passages:
        raise InputError("Vectors stand for whole documents, so they can't go with passages or a table.")
    name, values = _values(given)
    if values.ndim != 2 or values.shape[1] < 2 or values.dtype.kind not in "iuf":
        raise InputError(
            f"{name} must hold numbers, with a row for each document and at least two columns. "
            f"It has the shape {values.shape} and the type {values.dtype}."
        )
    if len(values) != record.rows:
        mend = "Give one for each, in their order, with those that are blank or that `where` leaves out."
        raise InputError(
            f"{name} has {len(values):,} vectors for {record.rows:,} documents. "
            f"{'Transpose it.' if values.shape[1] == record.rows else mend}"
        )
    vectors, wanted = np.zeros(values.shape, np.float32), _saying_something(record)
    for start, stop in blocks(len(values), _ROWS_PER_BLOCK):
        part = np.array(values[start:stop], np.float64, order="C")
        part[~(np.isfinite(part).all(axis=1) & wanted[start:stop])] = 0
        vectors[start:stop] = unit_rows(part)
    if len(lacking := np.flatnonzero(record.usable & ~vectors.any(axis=1))):
        ids = some([record.documents.ids[row] for row in lacking.tolist()])
        raise InputError(
            f"{name} has a vector that is missing, all zeros or not finite for {len(lacking):,} of the "
            f"documents: {ids}. Fill them in, or take those documents out."
        )
    return _without_false_copies(replace(record, vectors=vectors))


def with_order_checked(record: CorpusRecord) -> CorpusRecord:
    """Only their order ties a file's vectors to the documents, so see whether alike texts have alike ones."""
    if record.vectors is None or len(rows := record.ordered(record.active)[: _COMPARED[1]]) < _COMPARED[0]:
        return record
    words, vectors = points(record)[rows], record.vectors[rows]
    alike = (words @ words.T).toarray()
    np.fill_diagonal(alike, -1)
    vectors = vectors - vectors.mean(axis=0)
    products = (vectors * vectors[alike.argmax(axis=1)]).sum(axis=1)
    if products.mean() > 4 * products.std() / np.sqrt(len(rows)):
        return record
    note = (
        "Documents that share words have no closer vectors than others. Check that the vectors are in the "
        "documents' order, or keep them in a column beside the text."
    )
    return replace(record, notes=[*record.notes, note])


def _saying_something(record: CorpusRecord) -> Bools:
    """An encoder gives a vector even to a blank answer, which must not count towards a topic."""
    wanted = record.readable.copy()
    if record.texts is not None:
        for row in np.flatnonzero(wanted & ~record.usable).tolist():
            wanted[row] = any(map(str.isalnum, record.texts[row]))
    return wanted


def _values(given: object) -> tuple[str, Array]:
    """What to call the vectors in a message, and their array."""
    if isinstance(given, Column):
        return f"Column {given.name!r}", _of_column(given)
    if isinstance(given, str | os.PathLike):
        path = Path(given)
        try:
            return path.name, np.lib.format.open_memmap(path, mode="r")
        except OSError as error:
            raise InputError(f"Can't read the vectors in {path}: {error.strerror}.") from None
        except (ValueError, OverflowError):
            raise InputError(
                f"{path.name} is damaged, or is not a .npy file of numbers. Write it with "
                "numpy.save(FILE, numpy.vstack(vectors))."
            ) from None
    if (
        np.ndim(array := np.asarray(given, object) if isinstance(given, list | tuple) else np.asarray(given))
        == 1
    ):
        return _values(Column("vectors", list(array), lambda row: f"Row {row + 1}"))
    with suppress(TypeError, ValueError):
        array = array.astype(np.float64) if array.dtype == object else array
    return "The array of vectors", array


def _of_column(column: Column) -> Floats:
    values = None
    for row, cell in enumerate(map(as_vector, column.cells)):
        if not isinstance(cell, np.ndarray) or cell.dtype != np.float32 or cell.ndim != 1:
            if (text := as_text(cell)).strip(" []").lower() in NO_VALUE:
                continue
            if "..." in text:
                raise column.error(row, "was cut short when it was saved. Save each as a list, or as .npy.")
            raise column.error(row, "is not a vector. Write its numbers as in [0.12, -0.5, 0.3].")
        if values is None:
            values = np.zeros((len(column.cells), len(cell)), np.float32)
        if len(cell) != values.shape[1]:
            raise column.error(row, f"has {len(cell)} numbers, and the vectors before it {values.shape[1]}.")
        values[row] = cell
    if values is None:
        raise InputError(f"Column {column.name!r} holds no vector.")
    return values


def _without_false_copies(record: CorpusRecord) -> CorpusRecord:
    """The same words with another vector, such as one caption under two pictures, are another document."""
    if record.copy_of is None or record.vectors is None:
        return record
    copies = np.flatnonzero(record.copy_of >= 0)
    cosines = np.einsum("ij,ij->i", record.vectors[copies], record.vectors[record.copy_of[copies]])
    if not len(others := copies[(cosines < _SAME) & record.vectors[copies].any(axis=1)]):
        return record
    copy_of = record.copy_of.copy()
    copy_of[others] = -1
    note = f"Of the duplicates, {len(others):,} have a vector of their own, and so take part in the fits."
    return replace(record, copy_of=copy_of, notes=[*record.notes, note])
