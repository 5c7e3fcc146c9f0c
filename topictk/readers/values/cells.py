"""A cell's value as text, whatever the format stored it as."""

import datetime
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias, cast

import numpy as np

from topictk.core.errors import InputError
from topictk.numerics.arrays import Array

SHEET_ERRORS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"})
NO_TEXT = frozenset(
    {"", "#N/A", "NA", "N/A", "NaN", "nan", "<NA>", "None", "NULL", "null", "[No abstract available]"}
)
"""What R, pandas, databases and Scopus write in place of a text."""
NO_VALUE = SHEET_ERRORS | {"", "na", "n/a", "n.a.", "nan", "nat", "<na>", "none", "null", "-", "–", ".", "?"}
"""In a column of numbers or dates, in any letter case."""
Values: TypeAlias = Sequence[object] | Array

UNREADABLE = "unreadable"

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Unreadable:
    """Stands in for the text or the cells of a file that could not be read."""

    status: str = UNREADABLE


class NoTextError(InputError):
    """A file that opens, but has no text to use. In a folder, its row gets this status."""

    def __init__(self, message: str, status: str = UNREADABLE) -> None:
        super().__init__(message)
        self.status = status


class Written(float):
    """A number that remembers its digits, since as an id 1.10 is not 1.1."""

    __slots__ = ("digits",)

    def __init__(self, digits: str) -> None:
        self.digits = digits


class Shown(float):
    """A number that a spreadsheet shows as a code, such as 001."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, value: float, text: str) -> Self:
        shown = super().__new__(cls, value)
        shown.text = text
        return shown


@dataclass(frozen=True, eq=False)
class Column:
    """One value for each document, and how to point the user to it."""

    name: str
    cells: Values
    place: Callable[[int], str]

    def error(self, position: int, cause: str) -> InputError:
        value = shorten(as_text(self.cells[position]))
        return InputError(f"{self.place(position)}, column {self.name!r}: {value!r} {cause}")


def as_text(cell: object) -> str:
    """A missing value is "", and a spreadsheet's 1.0 is "1"."""
    if isinstance(cell, str):
        return str(cell)
    if cell is None or isinstance(cell, Unreadable):
        return ""
    if isinstance(cell, Shown):
        return cell.text
    if isinstance(cell, np.datetime64):
        return as_text(cell.astype("datetime64[us]").item())
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, float | np.floating):
        if cell.is_integer() and abs(float(cell)) < 1e21:
            return str(int(cell))
        return "" if math.isnan(cell) else str(cell)
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "replace")
    if isinstance(cell, Mapping | list | tuple | np.ndarray):
        return " ".join(filter(None, map(as_text, cell.values() if isinstance(cell, Mapping) else cell)))
    if type(cell).__name__ in ("NAType", "NaTType"):  # pandas's missing values, without importing pandas
        return ""
    if isinstance(cell, datetime.datetime) and not cell.tzinfo and cell.time() == datetime.time():
        return cell.date().isoformat()
    return str(cell)


def as_document(cells: Iterable[object]) -> str:
    """The text of a document's columns, less those that are missing."""
    texts = []
    for cell in cells:
        text = (cell if type(cell) is str else as_text(cell)).strip()
        if len(text) > 30 or text not in NO_TEXT:  # Hashing a long text would cost a pass over it.
            texts.append(text)
    return "\n\n".join(texts)


def as_documents(columns: Sequence[Sequence[object]]) -> list[str]:
    """`as_document` of each row of these columns."""
    if len(columns) > 1 or set(map(type, columns[0])) != {str}:
        return list(map(as_document, zip(*columns, strict=True)))
    texts = map(str.strip, cast(Sequence[str], columns[0]))
    return [text if len(text) > 30 or text not in NO_TEXT else "" for text in texts]


def as_id(cell: object) -> str:
    return cell.digits if isinstance(cell, Written) else clean(as_text(cell)).strip()


def as_ids(cells: Sequence[object]) -> Iterable[str]:
    """`as_id` of each. Whole numbers and plain text need none of its care."""
    if {str, int}.issuperset(map(type, cells)):
        texts = list(map(str, cells))
        if (joined := "".join(texts)).isascii() and "\0" not in joined:
            return map(str.strip, texts)
    return map(as_id, cells)


def clean(text: str) -> str:
    """Accents in one form, without the nulls that pad a field, and nothing that UTF-8 can't hold."""
    text = text.rstrip("\0")
    return text if text.isascii() else unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def some(names: Sequence[object], count: int = 3) -> str:
    """The first few of a list, for a message."""
    shown = ", ".join(shorten(str(name)) for name in names[:count])
    return f"{shown} and {len(names) - count:,} more" if len(names) > count else shown
