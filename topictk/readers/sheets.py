"""One file's rows under named columns, whether its reader gave cells or mappings."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Protocol, TypeAlias

from topictk.core.errors import InputError, PluginError
from topictk.core.reader import Cells
from topictk.readers.cells import as_text, clean, shorten, some
from topictk.readers.header import find_header
from topictk.readers.names import fold, positions
from topictk.readers.numbers import is_number
from topictk.readers.source import Session

SAMPLE = 200
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe|gesamt|totale|totaal|合计|総計", re.I)

Numbered: TypeAlias = tuple[int, Sequence[object]]
Record: TypeAlias = Mapping[str, object]


class Sheet(Protocol):
    name: str
    unit: str
    """What the numbers count: "row" or "record"."""
    laid_out: bool
    """Whether a header, a title and blank rows are among the rows that the numbers count."""
    columns: list[str]
    sample: list[Sequence[object]]
    """The first rows, each as wide as `columns`."""

    def select(self, chosen: Sequence[int]) -> Iterator[Numbered]:
        """Each row's number and chosen cells. It is called once."""


class CellSheet:
    """Rows are numbered as a spreadsheet shows them."""

    unit = "row"

    def __init__(self, name: str, cells: Cells, wanted: Collection[str], session: Session) -> None:
        self.name, self._session = name, session
        self._rows: Iterator[Numbered] = enumerate(cells.rows, 1)
        self._header: Sequence[object] | None = None
        self.laid_out = cells.columns is None
        self._first = self._take_sample()
        self.columns = self._find_columns(wanted) if cells.columns is None else list(cells.columns)
        width = len(self.columns)
        self.sample: list[Sequence[object]] = [
            [*row[:width], *[None] * (width - len(row))] for _, row in self._first if not _blank(row)
        ]

    def select(self, chosen: Sequence[int]) -> Iterator[Numbered]:
        rows = chain(self._first, self._rows)
        rows_of_data = self._tidy(rows) if self.laid_out else rows
        return ((number, [row[i] for i in chosen]) for number, row in rows_of_data if row)

    def _note(self, sentence: str) -> None:
        self._session.note(sentence, self.name)

    def _take_sample(self) -> list[Numbered]:
        given = self._session.options.get("header")
        rows = list(islice(self._rows, SAMPLE + (given if isinstance(given, int) else 0)))
        while self.laid_out and rows and _blank(rows[-1][1]) and (more := list(islice(self._rows, 1))):
            rows += more
        return rows

    def _find_columns(self, wanted: Collection[str]) -> list[str]:
        texts = [[] if _blank(row) else [as_text(cell).strip() for cell in row] for _, row in self._first]
        given = self._session.options.get("header")
        if not any(texts):
            return []
        if not isinstance(given, int):
            at = find_header(texts, wanted)
        elif given and not any(texts[given - 1 : given]):
            raise InputError(f"{self.name}, row {given} is empty, so it is no header. Correct corpus.header.")
        else:
            at = given - 1 if given else None
        if at is None:
            if given is None:
                self._note("Found no header, so the columns are column1 and so on. Else set corpus.header.")
            return [f"column{i + 1}" for i in range(len(next(filter(None, texts))))]
        if any(texts[:at]):
            self._note(f"The header is row {at + 1}. What is above it was not read.")
        self._header = self._first[at][1]
        names = [" ".join(clean(name).split()) for name in texts[at]]
        names[0] = names[0].removeprefix("# ")  # as NumPy writes a header
        start = at + 1
        if any(cell.startswith('{"ImportId"') for row in texts[at + 2 : at + 3] for cell in row):
            self._note(f"Rows {at + 2} and {at + 3} are Qualtrics's labels, not responses.")
            start += 2
        self._first = self._first[start:]
        names = self._widen(names, [row for row in texts[start:] if row])
        return [name or f"column{i + 1}" for i, name in enumerate(names)]

    def _widen(self, names: list[str], rows: list[list[str]]) -> list[str]:
        """Admit one more column where most rows have a code in it. Any other extra cell is refused."""
        width = len(names)
        longer = [row for row in rows if len(row) == width + 1]
        numbered = all(row[0] == str(number) for number, row in enumerate(rows, 1))
        unnamed = numbered and not re.search("(id|no|nr|number|^n)$", fold(names[0]))
        if len(longer) == len(rows) > 1 and unnamed and any(row[width] for row in rows):
            self._note("The first column holds row names, as R writes them, and has no header.")
            return ["", *names]
        # A bare number or word there is more likely the end of a value that a separator split.
        codes = [row for row in longer if re.fullmatch(r"\S*\d\S*", row[width]) and not is_number(row[width])]
        if 2 * len(codes) > len(rows):
            self._note(f"Most rows have one more cell than the header. It is read as column{width + 1}.")
            return [*names, ""]
        return names

    def _tidy(self, rows: Iterable[Numbered]) -> Iterator[Numbered]:
        """The rows of data, at full width. Each is held back a step, to know the last."""
        width, header = len(self.columns), self._header
        short: list[int] = []
        repeated: list[int] = []
        gaps: list[int] = []
        held: Numbered | None = None
        blanks = 0
        for number, row in rows:
            if _blank(row):
                blanks += held is not None
                continue
            if row == header and width > 1:
                repeated.append(number)
                continue
            if len(row) != width:
                if not _blank(row[width:]):
                    raise self._too_wide(number, row)
                if len(row) < len(header or self.columns):
                    short.append(number)
                row = [*row, *[None] * (width - len(row))]
            if held:
                gaps += range(number - blanks, number)
                yield held
            held, blanks = (number, row), 0
        if held and _is_total(held[1]):
            self._note(f"Row {held[0]} holds totals, and was not read.")
        elif held:
            yield held
        for numbers, sentence in (
            (gaps, "Blank rows were passed over"),
            (repeated, "Rows that repeat the header were passed over"),
            (short, "Rows with fewer cells than the header were filled with empty ones"),
        ):
            if numbers:
                self._note(f"{sentence}: {some(numbers)}.")

    def _too_wide(self, number: int, row: Sequence[object]) -> InputError:
        width = len(self.columns)
        return InputError(
            f"{self.name}, row {number} has {len(row)} cells, but there are {width} columns "
            f"({some(self.columns)}), so {shorten(as_text(list(row[width:])))!r} would be lost. "
            "Quote a text that holds the separator, or set corpus.separator or corpus.header."
        )


def _blank(row: Sequence[object]) -> bool:
    for cell in row:
        if cell is not None and (
            not isinstance(cell, str) or (cell and not cell.isspace() and cell != "```")
        ):
            return False
    return True


def _is_total(row: Sequence[object]) -> bool:
    first, *rest = [text for cell in row if (text := as_text(cell).strip())] or [""]
    return bool(rest and _TOTAL.fullmatch(first)) and all(map(is_number, rest))


class RecordSheet:
    """The columns are the records' keys. A mapping inside a record gives columns like `user.name`."""

    unit = "record"
    laid_out = False

    def __init__(
        self, name: str, read: Callable[[], Iterable[Record]], wanted: Collection[str], sample: int = SAMPLE
    ) -> None:
        self.name = name
        self._records = iter(read())
        self._first = list(islice(self._records, sample))
        self._find_columns(self._first)
        if len(self._first) == sample and not all(positions(name, self.columns) for name in wanted):
            self._find_columns(read())  # A key may first appear after the sample.
        self.sample: list[Sequence[object]] = [
            [_at(record, path) for path in self._paths] for record in self._first
        ]

    def select(self, chosen: Sequence[int]) -> Iterator[Numbered]:
        paths = [self._paths[i] for i in chosen]
        for number, record in enumerate(chain(self._first, self._records), 1):
            yield number, [record.get(path[0]) if len(path) == 1 else _at(record, path) for path in paths]

    def _find_columns(self, records: Iterable[object]) -> None:
        paths: dict[tuple[str, ...], None] = {}
        for record in records:
            if not isinstance(record, Mapping):
                raise PluginError(f"The reader of {self.name} gave {type(record).__name__}, not a mapping.")
            paths.update(dict.fromkeys(_paths(record, ())))
            if len(paths) > 5000:
                break
        self._paths = list(paths)
        self.columns = [clean(".".join(map(str, path))) for path in paths]


def _paths(record: Record, above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in record.items():
        if isinstance(value, Mapping) and len(above) < 3 and len(value) <= 100:
            yield from _paths(value, (*above, key))
        else:
            yield (*above, key)


def _at(value: object, path: tuple[str, ...]) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
