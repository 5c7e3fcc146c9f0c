"""From a column of cells to numbers, dates or categories, whichever it holds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import TypeGuard

import numpy as np

from topictk.core.errors import InputError
from topictk.core.sequences import Coded
from topictk.core.variable import Variable, split_cell
from topictk.readers.values.categories import categories
from topictk.readers.values.cells import Column, as_text
from topictk.readers.values.dates import Order, is_date, read_times
from topictk.readers.values.numbers import Mark, is_missing, is_number

SEPARATOR = ";"

_SAMPLED = 1000
_CODE = re.compile(r"0\d+|\d{16,}")
"""Digits that are no amount: 007, or an id too long for a float to tell from the next."""


def read_variable(
    column: Column, order: Order | None = None, mark: Mark | None = None, separator: str | None = None
) -> Variable:
    """It never fails, since a column that can't be read as numbers still serves as a cluster or a title."""
    cells = column.cells
    sample = [as_text(cell).strip() for cell in islice((c for c in cells if not is_missing(c)), _SAMPLED)]
    measured = sum(is_number(text) or is_date(text) for text in sample)
    truth = {text.lower() for text in sample} <= {"true", "false"}
    fault = None
    if 2 * measured > len(sample) and not (
        truth or separator not in (None, "none") or any(map(_CODE.fullmatch, sample))
    ):
        try:
            values, kind = read_times(column, order, mark)
        except InputError as error:
            fault = str(error)
            if not any(is_date(text) and not is_number(text) for text in sample):
                strays = (at for at, cell in enumerate(cells) if not is_number(cell))
                if (stray := next(strays, None)) is not None:
                    fault = str(column.error(stray, "is not a number. Correct it or leave it empty."))
        else:
            return Variable(kind, values)
    notes: list[str] = []
    levels, separator = read_groups(column, notes, separator)
    return replace(Variable.of_levels(levels, separator), notes=notes, fault=fault)


def read_groups(
    column: Column, notes: list[str], separator: str | None = None
) -> tuple[Sequence[str | None], str | None]:
    """Each cell's category, and what parts its values if some cells hold several.

    With no `separator`, those are lists, or cells with a semicolon whose parts recur. "none" splits nothing.
    """
    if separator == "none":
        return categories(column, notes), None
    mark = separator or SEPARATOR
    cells = Coded.of(column.cells)
    texts = cells.map(lambda cell: mark.join(map(as_text, cell)) if is_list(cell) else as_text(cell))
    parts = {text: split_cell(text, mark) for text in texts.values}
    uses = Counter(part.casefold() for own in parts.values() for part in set(own))
    several = [own for own in parts.values() if len(own) > 1]
    recurring = any(uses[part.casefold()] > 1 for own in several for part in own)
    if not several or not (separator or recurring or any(map(is_list, cells.values))):
        return categories(column, notes), None
    # Once for each document, or the commonest spelling would be the one in most combinations.
    flat = Coded.of(chain.from_iterable(map(parts.__getitem__, texts)))
    spelled = dict(zip(flat, categories(replace(column, cells=flat), notes), strict=True))
    joint = mark + " " * (mark in (";", ","))
    joined = {
        text: joint.join(dict.fromkeys(filter(None, map(spelled.get, own)))) for text, own in parts.items()
    }
    notes.append(
        f"Cells of {column.name!r} hold several values, parted by {mark!r}. "
        "Such a document counts in each of its groups."
    )
    return texts.map(lambda text: joined[text] or None), mark


def is_list(cell: object) -> TypeGuard[Iterable[object]]:
    return isinstance(cell, list | tuple | np.ndarray)
