"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5."""

import math
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, TypeAlias

import numpy as np

from topictk.core.sequences import Coded
from topictk.numerics.arrays import Floats
from topictk.readers.values.cells import NO_VALUE, Column, as_text

Mark: TypeAlias = Literal["point", "comma"]

_FORM = r"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{1} '’]\d{{3}})+)(?:[{0}]\d*)?|[{0}]\d+)(?:e[+-]?\d+)?"
_FORMS: dict[Mark, re.Pattern[str]] = {
    "point": re.compile(_FORM.format(".", ","), re.ASCII),
    "comma": re.compile(_FORM.format(",", "."), re.ASCII),
}
_WORDS = {"true": 1.0, "false": 0.0} | dict.fromkeys(
    [*NO_VALUE, "inf", "-inf", "infinity", "-infinity"], math.nan
)
_NATIVE = (int, float, Decimal, np.integer, np.floating, np.bool_)


def parse_number(cell: object, mark: Mark) -> float | None:
    """NaN if it is missing or infinite, and None if it is no number under this decimal mark."""
    if isinstance(cell, _NATIVE):
        value = float(cell) if not isinstance(cell, int) or abs(cell) < 1e308 else math.nan
    else:
        text = as_text(cell).strip().lower()
        if not text.isascii():
            text = unicodedata.normalize("NFKC", text).replace("−", "-")
        if text in _WORDS:
            return _WORDS[text]
        digits = text.strip("%$€£ ")
        if not _FORMS[mark].fullmatch(digits):
            return None
        digits = re.sub(
            r"[, '’]", "", digits if mark == "point" else digits.replace(".", "").replace(",", ".")
        )
        value = float(digits) / (100 if text.endswith("%") else 1)
    return value if math.isfinite(value) else math.nan


def is_number(cell: object) -> bool:
    return any(parse_number(cell, mark) is not None for mark in _FORMS)


def is_missing(cell: object) -> bool:
    return as_text(cell).strip().lower() in NO_VALUE


def find_mark(cells: Iterable[object]) -> Mark | None:
    """The decimal mark, from the first number that can be read in only one way."""
    for cell in cells:
        if isinstance(cell, str) and not cell.isdigit():
            marks = [mark for mark in _FORMS if parse_number(cell, mark) is not None]
            if len(marks) == 1:
                return marks[0]
    return None


def read_numbers(column: Column, given: Mark | None, elsewhere: Mark | None = None, mend: str = "") -> Floats:
    """float64, NaN where missing. `elsewhere` is the mark that the table's other columns show."""
    mark = given or find_mark(column.cells) or elsewhere
    if mark is None:
        _refuse_ambiguous(column)
    values = list(Coded.of(column.cells).map(lambda cell: parse_number(cell, mark or "point")))
    if None in values:
        position = values.index(None)
        if is_number(column.cells[position]):
            raise column.error(position, f"doesn't have a decimal {mark}, as the column does. Correct it.")
        raise column.error(position, f"is not a number. Correct it or leave it empty{mend}.")
    return np.array(values, np.float64)


def _refuse_ambiguous(column: Column) -> None:
    """Nothing settles 1,234. And 1.234 is a decimal, unless it stands among whole numbers."""
    texts = [cell.strip() if isinstance(cell, str) else "" for cell in column.cells]
    whole = [text for text in texts if text.isdigit() and text != "0"]
    padded = any("." in text and text.endswith("0") for text in texts)
    among_whole = bool(whole) and (padded or 2 * len(whole) > len(texts) or max(map(len, whole)) == 3)
    for position, text in enumerate(texts):
        if ("," in text or (among_whole and "." in text)) and is_number(text) and not is_missing(text):
            raise column.error(
                position,
                "could have a decimal mark or a thousands mark. Set corpus.decimal to point or comma.",
            )
