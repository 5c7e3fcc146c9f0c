"""Tables as the sheets of a workbook, in which text stays text and nothing is cut off."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from topictk.numerics.threads import blocks
from topictk.report.csvfile import Columns
from topictk.report.wording import one_line, width

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
CELL_CHARACTERS = 16_000
"""Half of Excel's limit, which counts an emoji as two."""


def write_workbook(path: Path, tables: Iterable[tuple[str, str, Columns]]) -> None:
    """A sheet for each (model, name, table), after a list of them. A long table goes on in more sheets."""
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}
    with _system_errors(), xlsxwriter.Workbook(str(path), options) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same run gives the same bytes.
        bold = book.add_format({"bold": True, "bottom": 1})
        index = book.add_worksheet("contents")
        contents: Columns = {"sheet": [], "model": [], "table": [], "rows": []}
        for model, name, table in tables:
            columns = list(_with_long_cells_split(table))
            for first, last in blocks(len(columns), SHEET_COLUMNS):
                for start, stop in blocks(len(columns[0][1]), SHEET_ROWS - 1) or [(0, 0)]:
                    title = _sheet_name(model, name, contents["sheet"])
                    part = [(heading, cells[start:stop]) for heading, cells in columns[first:last]]
                    _fill(book.add_worksheet(title), part, bold)
                    for column, value in zip(
                        contents.values(), (title, model, name, stop - start), strict=True
                    ):
                        column.append(value)
        _fill(index, list(contents.items()), bold)


@contextmanager
def _system_errors() -> Iterator[None]:
    """XlsxWriter wraps them, a full disk too, in an error of its own."""
    try:
        yield
    except FileCreateError as error:
        raise error.args[0] from None


def _with_long_cells_split(table: Columns) -> Iterable[tuple[str, Sequence[Any]]]:
    """A text too long for a cell goes on in columns such as "text (2)"."""
    for heading, cells in table.items():
        texts = (
            [] if isinstance(cells, np.ndarray) else [len(cell) for cell in cells if isinstance(cell, str)]
        )
        if max(texts, default=0) <= CELL_CHARACTERS:
            yield heading, cells
            continue
        for number, (start, stop) in enumerate(blocks(max(texts), CELL_CHARACTERS), 1):
            pieces = [
                cell[start:stop] if isinstance(cell, str) else None if start else cell for cell in cells
            ]
            yield f"{heading} ({number})" if start else heading, pieces


def _sheet_name(model: str, table: str, taken: list[str]) -> str:
    """At most 31 characters, without those that Excel forbids, and unlike the others in any case."""
    stem = re.sub(r"[\[\]:*?/\\']", "_", one_line(f"{model[: max(26 - len(table), 10)]} {table}"))[:27]
    used = {name.lower() for name in taken} | {"contents"}
    names = (stem if number == 1 else f"{stem} {number}" for number in range(1, len(used) + 2))
    return next(name for name in names if name.lower() not in used)


def _fill(sheet: Any, columns: list[tuple[str, Sequence[Any]]], bold: Any) -> None:
    count = len(columns[0][1])
    for position, (heading, cells) in enumerate(columns):
        widest = max((width(cell[:80]) for cell in cells[:200] if isinstance(cell, str)), default=0)
        sheet.set_column(position, position, min(max(widest, width(heading) + 3, 8), 80) + 1)
        write_text(sheet, 0, position, heading, bold)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, count, len(columns) - 1)
    for start, stop in blocks(count, 1 << 12):
        block = [_plain(cells[start:stop]) for _, cells in columns]
        for row, values in enumerate(zip(*block, strict=True), start + 1):
            for position, value in enumerate(values):
                if isinstance(value, int | float) and math.isfinite(value):
                    sheet.write_number(row, position, value)
                elif value and value == value:  # Neither empty nor NaN.
                    write_text(sheet, row, position, str(value))


def _plain(cells: Sequence[Any]) -> Sequence[Any]:
    return cells.astype(float).round(6).tolist() if isinstance(cells, np.ndarray) else cells


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and copy it into the sheet unescaped.
        sheet.write_rich_string(row, column, "<", "r", text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
