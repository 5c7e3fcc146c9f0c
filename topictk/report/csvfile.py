"""Tables as CSV that a spreadsheet opens, and runs nothing of."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from topictk.core.files import replacing
from topictk.core.mapped import release
from topictk.numerics.arrays import Array, Floats
from topictk.numerics.threads import blocks

Columns: TypeAlias = dict[str, Any]
"""A name -> a list, in which None is an empty cell, or float32 shares, in which NaN or a mask is."""

_PLAIN_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_DIGITS = np.array([list(f"{number:03}".encode()) for number in range(1000)], np.uint8)


class _Lines(list[str]):
    write = list.append


def guarded(cell: object) -> object:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    risky = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r", "'"))
    return f"'{cell}" if risky and not _PLAIN_NUMBER.fullmatch(str(cell)) else cell


def write_csv(path: Path, columns: Mapping[str, Sequence[Any] | Array]) -> None:
    """UTF-8 with a byte-order mark, without which Excel garbles every accent."""
    first, *others = columns.values()
    leading = [first, *takewhile(lambda column: not _holds_shares(column), others)]
    runs = [(holds, list(run)) for holds, run in groupby(others[len(leading) - 1 :], _holds_shares)]
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        file.writelines(_lines([map(guarded, columns)]))
        for start, stop in blocks(len(first), 1 << 13):
            parts = [_cells([column[start:stop] for column in leading])]
            for holds_shares, run in runs:
                block = [column[start:stop] for column in run]
                # An empty first column gives the comma that joins these to the cells before them.
                parts.append(
                    _share_cells(np.column_stack([np.ma.asarray(cells).filled(np.nan) for cells in block]))
                    if holds_shares
                    else _cells([[""] * (stop - start), *block])
                )
                if holds_shares:
                    release(np.asarray(block[0]))
            file.writelines(f"{''.join(row)}\r\n" for row in zip(*parts, strict=True))


def _holds_shares(column: object) -> bool:
    return isinstance(column, np.ndarray) and column.dtype == np.float32


def _cells(columns: Iterable[Iterable[object]]) -> list[str]:
    return [line[:-2] for line in _lines(zip(*(map(guarded, column) for column in columns), strict=True))]


def _lines(rows: Iterable[Iterable[object]]) -> list[str]:
    csv.writer(lines := _Lines()).writerows(rows)
    return lines


def _share_cells(shares: Floats) -> list[str]:
    """Each row as ",0.123456,…". Formatting 100 million numbers one by one would take minutes."""
    millionths = np.rint(np.nan_to_num(shares).astype(float) * 1e6).astype(np.int32)
    text = np.empty((*shares.shape, 9), np.uint8)
    text[..., :3] = list(b",0.")
    text[..., 1] += (millionths >= 1_000_000).astype(np.uint8)
    text[..., 3:6] = _DIGITS.take(millionths // 1000 % 1000, axis=0)
    text[..., 6:] = _DIGITS.take(millionths % 1000, axis=0)
    blank = "," * shares.shape[1]
    return [
        blank if gap else row.tobytes().decode()
        for row, gap in zip(text, np.isnan(shares[:, 0]), strict=True)
    ]
