"""The rows of one or several files as one stream, which remembers where each row came from."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import PurePosixPath
from typing import TypeAlias

from topictk.core.errors import InputError
from topictk.readers.files.source import Session
from topictk.readers.rows.from_cells import Sheet
from topictk.readers.rows.from_records import RecordSheet
from topictk.readers.values import column_names

Columns: TypeAlias = tuple[int, list[list[object]]]
"""A number of rows, and their cells in each column."""


class Rows:
    """A fault in any file stops the reading, as the rows that it hides would be lost."""

    def __init__(self, sheets: Iterator[Sheet], session: Session, several: bool = False) -> None:
        self.session, self._several = session, several
        filled = self._filled(sheets)
        self._first = next(filled)
        self._sheets = chain([self._first], filled)
        self.name = self._first.name
        self._about_file = [
            name for name in ("file", "folder") if several and not self._find(self._first, name)
        ]
        self.columns = [*self._first.columns, *self._about_file]
        self.doubtful = [self.columns[i] for i in self._first.doubtful]
        """The columns that an unnamed cell may have shifted. To select one is an error."""
        self.sample = self._first.sample
        """The first rows, without the columns `file` and `folder`."""
        self.optional: set[str] = set()
        """Columns that nobody asked for. Where a file can't give one, its cells are empty."""
        self._numbers = array("q")
        self._starts: list[int] = []
        self._read: list[tuple[str, str, bool]] = []

    def __len__(self) -> int:
        """The rows that have been read so far."""
        return len(self._numbers)

    def has(self, name: str) -> bool:
        return bool(column_names.positions(name, self.columns))

    def spelled(self, name: str) -> str:
        """A column's name as the file has it, or its place if the name is not its own alone."""
        at = column_names.position(name, self.columns, self.name)
        return self.columns[at] if self.columns.count(self.columns[at]) == 1 else f"column{at + 1}"

    def select(self, wanted: Sequence[str]) -> Iterator[Sequence[object]]:
        """Each row's cells in these columns. Either this or `stretches` is called, and once."""
        return by_row(self.stretches(wanted))

    def stretches(self, wanted: Sequence[str]) -> Iterator[Columns]:
        """The same cells by column, some rows at a time."""
        for sheet in self._sheets:
            yield from self._cells(sheet, wanted)
        if not len(self):
            raise _no_rows(self.name)

    def place(self, position: int) -> str:
        file, unit, _ = self._read[bisect_right(self._starts, position) - 1]
        return f"{file}, {unit} {self._numbers[position]}"

    def numbered(self) -> Iterator[str]:
        """Ids for rows that have none. A title or a blank row doesn't change them."""
        stops = [*self._starts[1:], len(self)]
        for (file, _, laid_out), start, stop in zip(self._read, self._starts, stops, strict=True):
            numbers = range(1, stop - start + 1) if laid_out else self._numbers[start:stop]
            yield from (f"{file}:{number}" for number in numbers) if self._several else map(str, numbers)

    def _cells(self, sheet: Sheet, wanted: Sequence[str]) -> Iterator[Columns]:
        self._starts.append(len(self))
        self._read.append((sheet.name, sheet.unit, sheet.laid_out))
        fixed = self._fixed_cells(sheet, wanted)
        chosen = [
            column_names.position(name, sheet.columns, sheet.name)
            for i, name in enumerate(wanted)
            if i not in fixed
        ]
        for numbers, columns in sheet.select(chosen):
            self._numbers.extend(numbers)
            for i, value in fixed.items():
                columns.insert(i, [value] * len(numbers))
            yield len(numbers), columns

    def _fixed_cells(self, sheet: Sheet, wanted: Sequence[str]) -> dict[int, object]:
        """The wanted cells that are the same throughout a file, by position."""
        about = {name: value for name, value in about_file(sheet.name).items() if name in self._about_file}
        fixed: dict[int, object] = {}
        for i, name in enumerate(wanted):
            if name in about:
                fixed[i] = about[name]
            elif isinstance(sheet, RecordSheet) and self.has(name) and not self._find(sheet, name):
                self.session.note(f"No record has {name!r}.", sheet.name)
                fixed[i] = None
            elif name in self.optional and (
                len(at := self._find(sheet, name)) != 1 or at[0] in sheet.doubtful
            ):
                self.session.note(f"It has no column {name!r} that can be read.", sheet.name)
                fixed[i] = None
        return fixed

    def _filled(self, sheets: Iterator[Sheet]) -> Iterator[Sheet]:
        empty, found = [], False
        for sheet in sheets:
            if sheet.columns:
                found = True
                yield sheet
            else:
                empty.append(sheet.name)
                self.session.note("It is empty.", sheet.name)
        if not found:
            raise _no_rows(empty[0])

    @staticmethod
    def _find(sheet: Sheet, name: str) -> list[int]:
        return column_names.positions(name, sheet.columns)


def by_row(stretches: Iterable[Columns]) -> Iterator[Sequence[object]]:
    for count, columns in stretches:
        yield from zip(*columns, strict=True) if columns else repeat((), count)


def about_file(name: str) -> dict[str, str | None]:
    path = PurePosixPath(name)
    return {"file": path.name, "folder": str(path.parent) if path.parent.parts else None}


def _no_rows(name: str) -> InputError:
    return InputError(f"{name} has no rows of data. Check that the export finished, and corpus.path.")
