"""The steps that a training corpus and new data share."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.errors import InputError
from topictk.ingest.metadata import Collector
from topictk.ingest.reading import Kind, with_reading
from topictk.ingest.settings import CorpusSettings
from topictk.numerics.threads import Workers
from topictk.readers.files import limits
from topictk.readers.rows.stream import Rows
from topictk.readers.values.cells import Column, Unreadable, as_documents
from topictk.readers.values.column_names import ABSTRACTS, fold

Tokenize: TypeAlias = Callable[[Iterable[str]], CorpusRecord]

COLUMN_KEYS = ("text", "id", "label", "time", "groups", "item", "count", "columns", "keep")
_NOTICE = re.compile(
    r"""(?: (?<=[.?!)\]"”'’%。]\s) | (?<=[.。]) | (?<=\.\s\s) | (?=©\ ?(?:19|20)\d\d) )
        \(?(?:(?:Crown\ )?(?i:copyright):?\ ?)?
        (?:[©Ⓒⓒ] | \([Cc]\)\ ?(?=(?:19|20)\d\d|The\ Author)).{0,400}$
    | (?<=[.?!)\]"”]\s)
        (?: (?:Crown\ )?Copyright:?\ \(?(?:19|20)\d\d
          | (?:Copyright\ )?Published\ by\ (?:Elsevier|Oxford|Wiley|BMJ)
          | This\ article\ is\ protected\ by\ copyright | All\ rights\ reserved ).{0,250}$
    | (?: \[(?:ABSTRACT\ FROM\ [A-Z]+|PUBLICATION\ ABSTRACT|Copyright\ &y&)  # EBSCO and ProQuest
        | Copyright\ of\ .{1,200}\ is\ the\ property\ of | \(Psyc(?i:info)\ Database\ Record
        | (?:</AbstractText>\s*)?<CopyrightInformation> ).*""",
    re.X | re.S,
)
_NOTICE_SEARCHED = 1000
_NOTICE_HINT = re.compile(r"©|Ⓒ|ⓒ|\([Cc]\)|\(Psyc|opyright|Published by|All rights|ABSTRACT")
"""It is far quicker to look for than a notice."""


def with_source(record: CorpusRecord, kind: Kind, **source: object) -> CorpusRecord:
    """Record how the corpus was read. `source` are fields of `Reading`."""
    return with_reading(record, {"kind": kind, **source})


def text_record(rows: Rows, collector: Collector, columns: list[str], tokenize: Tokenize) -> CorpusRecord:
    """Tokenise the rows in one pass. The record has its problems, but not yet its other metadata."""
    problems: dict[int, str] = {}
    is_abstract = fold(columns[-1]) in ABSTRACTS

    def without_notice(text: str) -> str:
        """Databases end abstracts with the publisher's notice, whose words would make a topic."""
        end = max(len(text) - _NOTICE_SEARCHED, 0)
        if _NOTICE_HINT.search(text, end) and (notice := _NOTICE.search(text, end)):
            rows.session.note("Copyright notices at the ends of abstracts were left out.")
            return text[: notice.start()].rstrip()
        return text

    def stretches() -> Iterator[Iterable[str]]:
        done = 0
        for count, cells in collector.stretches(columns):
            if Unreadable in set(map(type, cells[0])):
                numbered = enumerate(cells[0], done)
                problems.update({at: cell.status for at, cell in numbered if isinstance(cell, Unreadable)})
            texts = as_documents(cells)
            if max(map(len, texts)) > limits.DOCUMENT:
                first = next(at for at, text in enumerate(texts, done) if len(text) > limits.DOCUMENT)
                raise limits.too_long(collector.place(first))
            done += count
            yield map(without_notice, texts) if is_abstract else texts
        if len(problems) == done:
            raise InputError(f"No file has text that can be read. {rows.session.notes[-1]}")

    record = tokenize(chain.from_iterable(stretches()))
    return replace(
        record, documents=replace(record.documents, problems={**record.documents.problems, **problems})
    )


def table_columns(collector: Collector, names: list[str], workers: Workers | None) -> list[Column]:
    cells: list[list[object]] = [[] for _ in names]
    for position, row in enumerate(collector.stream(names)):
        for column, cell in zip(cells, row, strict=True):
            column.append(cell)
        if workers and not position % 10_000:
            workers.progress()
    return [Column(name, column, collector.place) for name, column in zip(names, cells, strict=True)]


def described(record: CorpusRecord, documents: Documents, notes: list[str]) -> CorpusRecord:
    """The record with its metadata, and with the reader's notes first."""
    documents = replace(documents, problems=record.documents.problems)
    return replace(record, documents=documents, notes=[*notes, *record.notes])


def column_settings(settings: CorpusSettings) -> dict[str, object]:
    return {key: getattr(settings, key) for key in COLUMN_KEYS if getattr(settings, key)}
