"""From columns of cells to the documents' ids, labels, times, groups and other columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np

from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.errors import InputError
from topictk.core.ragged import RaggedSpool, Texts
from topictk.core.sequences import Coded, Coder, Numbers, Strings
from topictk.ingest.guess_columns import find_id
from topictk.ingest.join import Join
from topictk.ingest.settings import CorpusSettings
from topictk.ingest.variables import read_groups, read_variable
from topictk.ingest.vectors import as_vector
from topictk.ingest.where import matching_rows, with_filtered
from topictk.numerics.arrays import Bools, Ints
from topictk.readers.files.source import Session
from topictk.readers.rows.stream import Columns, Rows, by_row
from topictk.readers.values.categories import categories
from topictk.readers.values.cells import Column, as_id, as_ids, some
from topictk.readers.values.dates import Order, read_times
from topictk.readers.values.numbers import Mark


@dataclass(frozen=True)
class Metadata:
    """The columns that say something about the documents, before they are parsed."""

    id: Column | None = None
    label: Column | None = None
    time: Column | None = None
    groups: list[Column] = field(default_factory=list)
    time_optional: bool = False
    """Whether times that can't be read give a note, not an error: new data seldom needs them."""
    columns: list[Column] = field(default_factory=list)
    separator_of: Callable[[str], str | None] = field(default=lambda column: None)

    def take(self, places: Ints) -> Self:
        def part(column: Column) -> Column:
            whole = Coded.of(column.cells)
            used, codes = np.unique(whole.codes[places], return_inverse=True)
            cells = Coded(codes.astype(np.int32), [whole.values[code] for code in used.tolist()])
            return Column(column.name, cells, lambda position: column.place(int(places[position])))

        return replace(
            self,
            id=self.id and part(self.id),
            label=self.label and part(self.label),
            time=self.time and part(self.time),
            groups=list(map(part, self.groups)),
            columns=list(map(part, self.columns)),
        )

    def documents(
        self, numbered: Sequence[str], notes: list[str], order: Order | None = None, mark: Mark | None = None
    ) -> Documents:
        """`numbered` serve where there are no ids. What the user should know is added to `notes`."""
        ids = _ids(self.id, numbered, notes) if self.id else numbered
        label = categories(self.label, notes) if self.label else None
        groups = {each.name: read_groups(each, notes, self.separator_of(each.name)) for each in self.groups}
        documents = Documents(
            ids,
            label=label,
            groups={name: levels for name, (levels, _) in groups.items()},
            separators={name: separator for name, (_, separator) in groups.items() if separator},
            columns={
                each.name: read_variable(each, order, mark, self.separator_of(each.name))
                for each in self.columns
            },
        )
        if self.time is None:
            return documents
        try:
            time, kind = read_times(self.time, order, mark)
        except InputError as error:
            if not self.time_optional:
                raise
            notes.append(f"The times were not used. {error}")
            return documents
        if missing := int((time != time).sum()):
            notes.append(f"Column {self.time.name!r} has no time for {missing:,} of the documents.")
        return replace(documents, time=time, time_kind=kind)


class Collector:
    """Streams some columns of the rows, and keeps the cells of the metadata as they pass."""

    def __init__(
        self,
        source: Rows | Session,
        settings: CorpusSettings,
        table: Rows | None = None,
        time_optional: bool = False,
        kept: Bools | None = None,
        spool: Path | None = None,
    ) -> None:
        """`table` is the one that `corpus.metadata` names. Counts have no rows, only a session.

        Rows that are not `kept` are passed over, as if the input lacked them, until `restored`.
        With a `spool` folder, the ids are kept in a file there.
        """
        rows = source if isinstance(source, Rows) else None
        self._session = source.session if isinstance(source, Rows) else source
        self._rows, self._table, self._settings = rows, table, settings
        self._time_optional = time_optional
        self.kept, self._places = kept, None if kept is None else np.flatnonzero(kept)
        self._every_id: Sequence[str] = []
        self._spool = spool
        parts = [name for name in (settings.label, settings.time, *settings.groups) if name]
        parts += filter(None, [settings.vectors_column])
        asked = list(dict.fromkeys([*parts, *settings.keep, *(settings.where if kept is None else ())]))
        self._outer = [name for name in asked if table is not None and (table.has(name) or rows is None)]
        inner = [name for name in asked if name not in self._outer]
        self._id = settings.id or (find_id(rows) if rows is not None else None)
        if rows is None or (
            self._id and table is not None and table.has(self._id) and not rows.has(self._id)
        ):
            self._id = find_id(rows) if rows is not None else None
        if rows is None and table is None and (asked or settings.id):
            raise InputError(
                f"A file of counts has no column {(settings.id or asked[0])!r}. "
                "Name a table with a row for each document in corpus.metadata."
            )
        inner += filter(None, [self._id])
        self._join = None if table is None else Join(rows, table, self._id, settings.id)
        self._joined_on: list[str] = []
        keys = self._join.needs if self._join else []
        self._spelled = {name: rows.spelled(name) for name in inner + keys} if rows is not None else {}
        # Ids never repeat, so they are held as text, unless their cells have another use.
        shared = {self._spelled.get(name) for name in (*asked, *keys)}
        self._plain_id = None if (own := self._spelled.get(self._id or "")) in shared else own
        self._cells: dict[str, Sequence[object]] = dict.fromkeys(self._spelled.values(), ())
        self.vectors: Column | str | None = settings.vectors_file
        """`corpus.vectors`, for every row, kept or not. A column is here once the documents are made."""
        self.taken = {self._spelled[name] for name in inner if name in (*parts, self._id)}
        """The columns that have a part already, and so are not the text."""

    @property
    def has_ids(self) -> bool:
        return self._id is not None or self._table is not None

    def stream(self, columns: Sequence[str]) -> Iterator[Sequence[object]]:
        return by_row(self.stretches(columns))

    def stretches(self, names: Sequence[str]) -> Iterator[Columns]:
        """As `Rows.stretches`, of the kept rows."""
        if self.kept is None:
            yield from self._every_row(names)
            return
        done = 0
        for count, columns in self._every_row(names):
            kept, done = self.kept[done : done + count].tolist(), done + count
            if any(kept):
                yield sum(kept), [list(compress(cells, kept)) for cells in columns]
        if done != len(self.kept):
            raise InputError("The documents changed while they were being read. Run it again.")

    def place(self, position: int) -> str:
        """Where one of the streamed rows is in its file."""
        assert self._rows is not None
        return self._rows.place(position if self._places is None else int(self._places[position]))

    def matching(self, count: int = 0) -> Bools:
        """Read only what `corpus.where` asks about, and say which rows it keeps."""
        if self._rows is not None:
            count = sum(rows for rows, _ in self.stretches([]))
        return matching_rows(self._columns(count, [])[1], self._settings)

    def restored(self, record: CorpusRecord) -> CorpusRecord:
        """The record, with an empty row for each document that was passed over."""
        if self.kept is None:
            return record
        return with_filtered(record, self._every_id, self.kept, self._settings)

    def _every_row(self, columns: Sequence[str]) -> Iterator[Columns]:
        assert self._rows is not None
        width, vectors = len(columns), self._spelled.get(self._settings.vectors_column or "")
        ids = RaggedSpool(np.uint8, self._spool)
        coders = {name: Coder[object]() for name in self._cells}
        for count, found in self._rows.stretches([*columns, *self._cells]):
            for (name, coder), cells in zip(coders.items(), found[width:], strict=True):
                if name == self._plain_id:
                    ids.extend(Texts.of(as_ids(cells)))
                else:
                    # As Python's lists, vectors would take eight times the memory.
                    coder.extend(list(map(as_vector, cells)) if name == vectors else cells)
            yield count, found[:width]
        self._cells = {name: coder.finish() for name, coder in coders.items()}
        if self._plain_id is not None:
            self._cells[self._plain_id] = Strings(ids.finish(Texts))

    def documents(self, count: int = 0) -> Documents:
        """Call it after the stream has ended. Counts, which have no rows, give their `count`."""
        rows, spool = self._rows, self._spool
        numbered = Numbers(count) if rows is None else rows.numbered()
        notes: list[str] = []
        metadata = self.metadata(count if rows is None else len(rows), notes)
        ids = _ids(metadata.id, numbered, notes, spool) if metadata.id else Strings.of(numbered, spool)
        metadata = replace(metadata, id=None)
        if self.kept is not None:
            self._every_id, ids = ids, Strings.of(compress(ids, self.kept), spool)
            metadata = metadata.take(np.flatnonzero(self.kept))
        documents = metadata.documents(ids, notes, self._settings.date_order, self._settings.decimal)
        self._session.tell(notes)
        return documents

    def resolved(self, settings: CorpusSettings) -> dict[str, object]:
        """The fields of `Reading` that name columns, once the documents have been made."""

        def own(name: str | None) -> str | None:
            return self._rows.spelled(name) if name and self._rows is not None else None

        def either(name: str | None) -> str | None:
            if name and self._table is not None and name in self._outer:
                return self._table.spelled(name)
            return own(name)

        return {
            **{key: list(map(own, getattr(settings, key))) for key in ("text", "columns")},
            **{key: own(getattr(settings, key)) for key in ("item", "count")},
            **{key: either(getattr(settings, key)) for key in ("label", "time")},
            "vectors": either(settings.vectors_column),
            "groups": list(map(either, settings.groups)),
            "id": own(self._id) or settings.id,
            "joined_on": list(map(own, self._joined_on)),
        }

    def metadata(self, count: int, notes: list[str]) -> Metadata:
        """Of every row, kept or not. Call it after the stream has ended."""
        (ids, columns), settings = self._columns(count, notes), self._settings
        self.vectors = columns.get(settings.vectors_column or "", self.vectors)
        return Metadata(
            ids,
            columns.get(settings.label or ""),
            columns.get(settings.time or ""),
            [columns[name] for name in settings.groups],
            self._time_optional,
            [columns[name] for name in settings.keep],
            settings.separator_of,
        )

    def _columns(self, count: int, notes: list[str]) -> tuple[Column | None, dict[str, Column]]:
        """The ids, and the columns that were asked for."""
        own: dict[str, Column] = {}
        if self._rows is not None:
            own = {
                name: Column(name, self._cells[at], self._rows.place) for name, at in self._spelled.items()
            }
        columns, ids = dict(own), own.get(self._id or "")
        if self._join:
            joined = self._join.joined(own, self._outer, count, notes)
            ids, self._joined_on = ids or joined.ids, joined.on
            columns |= joined.columns
        return ids, columns


def _ids(column: Column, numbered: Iterable[str], notes: list[str], spool: Path | None = None) -> Strings:
    cells = column.cells
    ids = cells if isinstance(cells, Strings) else Strings.of(map(as_id, cells), spool)
    if len(missing := np.flatnonzero(np.diff(ids.texts.offsets) == 0)):
        ids = Strings.of((id or f"row {number}" for id, number in zip(ids, numbered, strict=True)), spool)
        notes.append(
            f"Column {column.name!r} has no id for {len(missing):,} of the documents, "
            f"so they are {some(Coded(missing, ids))}."
        )
    hashes = np.fromiter(map(hash, ids), np.int64, len(ids))
    ordered = np.sort(hashes)
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    first: dict[str, int] = {}
    for second in map(int, np.flatnonzero(np.isin(hashes, shared))):
        if first.setdefault(ids[second], second) == second:
            continue
        earlier = column.place(first[ids[second]])
        raise InputError(
            f"The id {ids[second]!r} is in both {earlier} and {column.place(second)}. "
            f"Make the values of {column.name!r} distinct, or set corpus.id to another column. "
            "If each row is one thing that an id has, such as a film watched, set corpus.item."
        )
    return ids
