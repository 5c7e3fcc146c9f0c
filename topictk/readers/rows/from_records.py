"""One file's records, such as JSON objects, as rows under named columns."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TypeAlias

from topictk.core.errors import PluginError
from topictk.core.reader import Source
from topictk.readers.rows.from_cells import SAMPLE, Stretch, rows_at_once
from topictk.readers.values.cells import clean
from topictk.readers.values.column_names import positions

Record: TypeAlias = Mapping[str, object]


class RecordSheet:
    """The columns are the records' keys. A mapping inside a record gives columns like `user.name`."""

    unit = "record"
    laid_out = False
    doubtful: Sequence[int] = ()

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

    def select(self, chosen: Sequence[int]) -> Iterator[Stretch]:
        paths = [self._paths[i] for i in chosen]
        records, first, at_once = chain(self._first, self._records), 1, rows_at_once(self.sample)
        while some := list(islice(records, at_once)):
            yield range(first, first + len(some)), [_column(some, path) for path in paths]
            first += len(some)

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


def with_ids(source: Source, records: Iterable[Record]) -> Iterator[Record]:
    """For formats in which a file may hold one document or many. One alone has its file's name as its id."""
    rest = iter(records)
    first = list(islice(rest, 2))
    for number, record in enumerate(chain(first, rest), 1):
        own = source.name if len(first) == 1 else str(number) if source.alone else f"{source.name}:{number}"
        yield {"id": own, **record}


def _paths(record: Record, above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in record.items():
        if isinstance(value, Mapping) and len(above) < 3 and len(value) <= 100:
            yield from _paths(value, (*above, key))
        else:
            yield (*above, key)


def _column(records: list[Record], path: tuple[str, ...]) -> list[object]:
    key, *inner = path
    return [_at(record, path) for record in records] if inner else [record.get(key) for record in records]


def _at(value: object, path: tuple[str, ...]) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
