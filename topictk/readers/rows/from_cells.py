"""One file's cells as rows under named columns, less the title, blank rows and footer around them."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Protocol, TypeAlias

from topictk.core.errors import InputError
from topictk.core.reader import Cells
from topictk.readers.files.source import Session
from topictk.readers.rows.footer import FOOTER_SEARCHED, footer_start
from topictk.readers.rows.header import UndecidedError, find_header, is_units, label_rows
from topictk.readers.rows.uneven import columns_in_place, lacks_inner_cell
from topictk.readers.values.cells import as_text, clean, some
from topictk.readers.values.column_names import fold
from topictk.readers.values.numbers import is_number
from topictk.readers.values.usual_names import is_usual_name

SAMPLE = 200
_STRETCH_ROWS, _STRETCH_CHARACTERS = 400, 1 << 16
_MOST_BLANK_ABOVE = 10_000
_NO_CONTENT = ("```", "```csv", "```tsv", "\x1a")
"""A pasted code fence, and the mark with which `copy` on Windows ends the files that it joins."""

Numbered: TypeAlias = tuple[int, Sequence[object]]
Stretch: TypeAlias = tuple[Sequence[int], list[list[object]]]
"""Some rows' numbers, and their cells by column. Rows go on in stretches, as a call for each is slow."""


class Sheet(Protocol):
    name: str
    unit: str
    """What the numbers count: "row" or "record"."""
    laid_out: bool
    """Whether a header, a title and blank rows are among the rows that the numbers count."""
    columns: list[str]
    doubtful: Sequence[int]
    """The columns that an unnamed cell may have shifted, which can't be selected."""
    sample: list[Sequence[object]]
    """The first rows, each as wide as `columns`."""

    def select(self, chosen: Sequence[int]) -> Iterator[Stretch]:
        """The chosen columns. It is called once."""


class CellSheet:
    """Rows are numbered as a spreadsheet shows them."""

    unit = "row"

    def __init__(self, name: str, cells: Cells, wanted: Collection[str], session: Session) -> None:
        self.name, self._session = name, session
        self._rows: Iterator[Numbered] = enumerate(cells.rows, 1)
        self._header: Sequence[object] | None = None
        self.doubtful: Sequence[int] = ()
        self.laid_out = cells.columns is None
        self._first = self._take_sample()
        self.columns = self._find_columns(wanted) if cells.columns is None else list(cells.columns)
        width = len(self.columns)
        rows = chain(self._first, self._rows)
        self._rows = self._body(rows) if self.laid_out else ((number, row) for number, row in rows if row)
        self._first = list(islice(self._rows, SAMPLE)) if width else []
        self.sample: list[Sequence[object]] = [
            [*row[:width], *[None] * (width - len(row))] for _, row in self._first if not _blank(row)
        ]

    def select(self, chosen: Sequence[int]) -> Iterator[Stretch]:
        if shifted := [self.columns[i] for i in chosen if i in self.doubtful]:
            raise InputError(
                f"{self.name}: most rows have one more cell than the header, and it may come before "
                f"{shifted[0]!r}, which would then hold another column's values. "
                "Add a name for that cell to the header, in its place."
            )
        rows = chain(self._first, self._rows)
        whole = self._at_full_width(rows) if self.laid_out else rows
        at_once = rows_at_once(self.sample)
        while some_rows := list(islice(whole, at_once)):
            numbers, cells = zip(*some_rows, strict=True)
            yield numbers, [list(map(itemgetter(i), cells)) for i in chosen]

    def _note(self, sentence: str) -> None:
        self._session.note(sentence, self.name)

    def _take_sample(self) -> list[Numbered]:
        given = self._session.options.get("header")
        rows = list(islice(self._rows, SAMPLE + (given if isinstance(given, int) else 0)))
        if self.laid_out and all(_blank(row) for _, row in rows):
            rows += islice(self._rows, _MOST_BLANK_ABOVE)
        return rows

    def _find_columns(self, wanted: Collection[str]) -> list[str]:
        texts = [[] if _blank(row) else _stripped(row) for _, row in self._first]
        given = self._session.options.get("header")
        if not any(texts):
            return []
        if not isinstance(given, int):
            at = self._found_header(texts, wanted)
        elif given and not any(texts[given - 1 : given]):
            raise InputError(f"{self.name}, row {given} is empty, so it is no header. Correct corpus.header.")
        else:
            at = given - 1 if given else None
        self._session.resolved[self.name]["header"] = 0 if at is None else at + 1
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
        if labels := label_rows(texts[at], texts[start:]):
            which = f"Row {start + 1} holds" if labels == 1 else f"Rows {start + 1} and {start + 2} hold"
            self._note(f"{which} the survey's labels, which were not read as responses.")
            start += labels
        elif texts[start:] and is_units(texts[start], texts[start + 1 :]):
            self._note(f"Row {start + 1} holds units, and was not read.")
            start += 1
        self._first = self._first[start:]
        names = self._widen(names, [row for row in texts[start:] if row])
        return [name or f"column{i + 1}" for i, name in enumerate(names)]

    def _found_header(self, texts: list[list[str]], wanted: Collection[str]) -> int | None:
        try:
            at = find_header(texts, wanted)
        except UndecidedError as doubt:
            number = doubt.args[0] + 1
            raise InputError(
                f"{self.name}, row {number} ({some([cell for cell in texts[number - 1] if cell])}) could be "
                f"the header or the first document. Set corpus.header to {number} if it is the header, and "
                "to 0 if there is none. Or head the documents' column `text`."
            ) from None
        if at == 0 and not any(fold(name) in wanted or is_usual_name(name) for name in texts[0]):
            self._note("Row 1 is read as the header. If it is a document, set corpus.header to 0.")
        return at

    def _widen(self, names: list[str], rows: list[list[str]]) -> list[str]:
        """Admit one more column if most rows have a code or a constant in it."""
        width = len(names)
        longer = [row for row in rows if len(row) == width + 1]
        numbered = all(row[0] == str(number) for number, row in enumerate(rows, 1))
        unnamed = numbered and not re.search("(id|no|nr|number|^n)$", fold(names[0]))
        if len(longer) == len(rows) > 1 and unnamed and any(row[width] for row in rows):
            self._note("The first column holds row names, as R writes them, and has no header.")
            return ["", *names]
        # Unless an export added them, such cells are the ends of values that a separator split.
        extra = [row[width] for row in longer if row[width]]
        codes = all(re.fullmatch(r"\w+[-./:]\S*\d\S*", cell) and not is_number(cell) for cell in extra)
        constant = len(extra) > 2 and len(set(extra)) == 1 and not is_number(extra[0])
        if 2 * len(extra) > len(rows) and (codes or constant):
            self.doubtful = range(columns_in_place(names, rows), width)
            self._note(
                f"Most rows have one more cell than the header. The last is read as column{width + 1}."
            )
            return [*names, ""]
        return names

    def _body(self, rows: Iterable[Numbered]) -> Iterator[Numbered]:
        """The rows of data. The last few are held back, as they may be a footer."""
        width = len(self.columns)
        held: deque[Numbered] = deque()
        repeated: list[int] = []
        blanks = gaps = 0
        for number, row in rows:
            if _blank(row):
                blanks += bool(held)
            elif row == self._header and width > 1:
                repeated.append(number)
            else:
                gaps, blanks = gaps + blanks, 0
                held.append((number, row))
                if len(held) > FOOTER_SEARCHED:
                    yield held.popleft()
        start = footer_start([(number, _stripped(row)) for number, row in held], width)
        yield from islice(held, start)
        if start < len(held):
            self._note(f"From row {held[start][0]} on there are totals or notes, which were not read.")
            gaps -= (held[-1][0] - held[start - 1][0]) - (len(held) - start)
        if gaps > 0:
            self._note(f"Passed over {gaps:,} blank row{'s' * (gaps > 1)}.")
        if repeated:
            self._note(f"Rows that repeat the header were passed over: {some(repeated)}.")

    def _at_full_width(self, rows: Iterable[Numbered]) -> Iterator[Numbered]:
        width = len(self.columns)
        short: list[int] = []
        whole: list[list[str]] = []
        # A stray separator pushes an empty last cell out of the row unseen.
        lengths = Counter(len(row) for _, row in self._first).most_common(1)
        longest = max(width, *(length for length, _ in lengths), 0)
        open_ended = width > 1 and any(_blank(row[width - 1 :]) for row in self.sample)
        for number, row in rows:
            if len(row) != width:
                if not _blank(row[width:]) or (
                    open_ended and len(row) > longest and not _blank(row[width - 1 :])
                ):
                    raise self._too_wide(number, row)
                if len(row) < len(self._header or self.columns):
                    if not short:
                        whole = [_stripped(each) for _, each in self._first if len(each) == width]
                    if len(short) < SAMPLE and lacks_inner_cell(_stripped(row), whole):
                        raise InputError(
                            f"{self.name}, row {number} has too few cells, and they don't suit the first "
                            "columns. Add the separator that it lacks, or quote a text of several lines."
                        )
                    short.append(number)
                row = [*row, *[None] * (width - len(row))]
            yield number, row
        if short:
            self._note(f"Rows with fewer cells than the header were filled with empty ones: {some(short)}.")

    def _too_wide(self, number: int, row: Sequence[object]) -> InputError:
        width = len(self.columns)
        return InputError(
            f"{self.name}, row {number} has {len(row)} cells, but there are {width} columns "
            f"({some(self.columns)}), so the last would be lost. "
            "Quote a text that holds the separator, or set corpus.separator or corpus.header."
        )


def rows_at_once(sample: list[Sequence[object]]) -> int:
    """How many rows like these make a stretch."""
    characters = sum(len(cell) for row in sample for cell in row if isinstance(cell, str))
    return min(1 + _STRETCH_CHARACTERS * len(sample) // (characters + 1), _STRETCH_ROWS)


def _blank(row: Sequence[object]) -> bool:
    for cell in row:
        if isinstance(cell, str):
            if cell and not cell.isspace() and cell not in _NO_CONTENT:
                return False
        elif cell is not None:
            return False
    return True


def _stripped(row: Sequence[object]) -> list[str]:
    return [as_text(cell).strip() for cell in row]
