"""Reading the corpus that models are fitted on."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError
from topictk.ingest.common import described, table_columns, text_record, with_source
from topictk.ingest.counts import counts_record, numbered_words
from topictk.ingest.guess_columns import find_item, find_text, likely_id
from topictk.ingest.inputs import Input, open_input
from topictk.ingest.items import read_items
from topictk.ingest.metadata import Collector
from topictk.ingest.other_columns import OtherColumns
from topictk.ingest.reading import with_reading
from topictk.ingest.settings import CorpusSettings
from topictk.ingest.table import check_usable, make_table, table_record
from topictk.ingest.vectors import with_order_checked, with_vectors
from topictk.ingest.where import with_filtered
from topictk.numerics.arrays import Bools
from topictk.numerics.threads import Workers
from topictk.readers.rows.stream import Rows
from topictk.registry import Registry
from topictk.text.settings import TextSettings


def read_corpus(
    corpus: CorpusSettings,
    text: TextSettings,
    registry: Registry,
    workers: Workers | None = None,
    spool: Path | None = None,
) -> CorpusRecord:
    """Read, tokenise and count, in one pass. With `spool`, the texts go to that folder and not to memory."""
    if corpus.dataset:
        corpus = corpus.model_copy(
            update={"time": corpus.time or "year", "groups": corpus.groups or ["party"]}
        )
    kept = _kept_rows(corpus, registry) if corpus.where else None
    with open_input(corpus, registry.readers) as found:
        if found.holds == "counts":
            record = _from_counts(found, text, kept)
        elif corpus.vocabulary:
            raise InputError(
                f"corpus.vocabulary is for files of counts, but this is read as {found.format}. "
                "Remove it, or set corpus.format to ldac, uci or mm."
            )
        else:
            record = from_rows(found.rows(), corpus, text, registry, found.metadata(), workers, spool, kept)
        return with_reading(record, found.layout())


def _kept_rows(settings: CorpusSettings, registry: Registry) -> Bools:
    """In a reading of its own: a date can be understood only once its whole column is known."""
    with open_input(settings, registry.readers) as found:
        settings = settings.model_copy(update={"keep": []})  # Its `all` is spelled out only later.
        if found.holds == "counts":
            return Collector(found.session, settings, found.metadata()).matching(found.counts()[0].shape[0])
        return Collector(found.rows(), settings, found.metadata()).matching()


def input_files(corpus: CorpusSettings, registry: Registry) -> list[Path]:
    """Every file that `read_corpus` would open."""
    with open_input(corpus, registry.readers) as found:
        return found.paths()


def from_rows(
    rows: Rows,
    settings: CorpusSettings,
    text: TextSettings,
    registry: Registry,
    metadata: Rows | None = None,
    workers: Workers | None = None,
    spool: Path | None = None,
    kept: Bools | None = None,
) -> CorpusRecord:
    """`kept` are the rows that `corpus.where` lets through."""
    from topictk.text.build import build_corpus
    from topictk.text.vocabulary.pruning import prune_counts

    others = OtherColumns.find(settings, rows, metadata)
    settings = others.settings
    collector = Collector(rows, settings, metadata, others.found_time, kept, spool)
    if not (settings.text or settings.item or settings.columns or settings.passages) and (
        item := find_item(rows)
    ):
        settings = settings.model_copy(update={"item": item})
        rows.session.note(f"Each id is a document, and each {item!r} a word. Else set corpus.text.")
    if settings.item:
        if not settings.count and rows.has("count"):
            settings = settings.model_copy(update={"count": "count"})
        record, every_id = read_items(rows, collector, settings)
        record = prune_counts(record, text)
        record = others.marked(replace(record, notes=[*rows.session.notes, *record.notes]))
        if kept is not None:
            ids = list(dict.fromkeys([*record.documents.ids, *every_id]))
            record = with_filtered(record, ids, np.arange(len(ids)) < len(record.documents), settings)
        return with_source(record, "items", **collector.resolved(settings))
    if settings.columns:
        return others.marked(_from_table(rows, collector, settings, workers))
    if not settings.text:
        settings = settings.model_copy(update={"text": find_text(rows, collector.taken)})
        if len(rows.columns) > 1 and settings.text != ["text"]:
            chosen = " and ".join(map(repr, settings.text))
            rows.session.note(f"The text is taken from {chosen}. To change that, set corpus.text.")
    if not collector.has_ids and (id := likely_id(rows, settings.text)):
        rows.session.note(f"The documents are numbered. To show them under {id!r}, set corpus.id.")
    record = text_record(
        rows,
        collector,
        settings.text,
        lambda texts: build_corpus(
            texts,
            text,
            passages=settings.passages,
            tokenizers=registry.tokenizers,
            workers=workers,
            spool=spool,
        ),
    )
    record = others.marked(described(record, collector.documents(), rows.session.notes))
    return with_source(_whole(record, collector), "text", **collector.resolved(settings))


def _whole(record: CorpusRecord, collector: Collector) -> CorpusRecord:
    """With the rows that `corpus.where` passed over, and with the user's vectors."""
    return with_order_checked(with_vectors(collector.restored(record), collector.vectors))


def _from_table(
    rows: Rows, collector: Collector, settings: CorpusSettings, workers: Workers | None
) -> CorpusRecord:
    names = settings.columns
    asked = {rows.spelled(name): name for name in names}
    if stray := [name for name in settings.categorical if rows.spelled(name) not in asked]:
        raise InputError(
            f"corpus.categorical has {stray[0]!r}, which is not in corpus.columns. Add it there."
        )
    categorical = {asked[rows.spelled(name)] for name in settings.categorical}
    columns = table_columns(collector, names, workers)
    notes: list[str] = []
    table = make_table(columns, notes, categorical, settings.scale, settings.decimal, settings.date_order)
    check_usable(table)
    found = {name for name, levels in zip(names, table.levels, strict=True) if levels} - categorical
    if found:
        notes.append(f"Read as categories: {', '.join(sorted(found))}.")
    rows.session.tell(notes)
    record = table_record(table, collector.documents(), rows.session.notes)
    return with_source(collector.restored(record), "table", **collector.resolved(settings))


def _from_counts(found: Input, text: TextSettings, kept: Bools | None) -> CorpusRecord:
    from topictk.text.vocabulary.pruning import prune_counts

    settings = found.settings
    if unfit := [key for key in ("text", "item", "columns", "passages") if getattr(settings, key)]:
        raise InputError(
            f"{found.files[0][0].name} holds counts, so corpus.{unfit[0]} doesn't apply. Remove it."
        )
    counts, words = found.counts()
    if words is None:
        words = numbered_words(counts.shape[1])
        found.session.note("The words are numbered from word1. To name them, set corpus.vocabulary.")
    others = OtherColumns.find(settings, None, metadata := found.metadata())
    settings = others.settings
    collector = Collector(found.session, settings, metadata, time_optional=others.found_time, kept=kept)
    documents = collector.documents(counts.shape[0])
    record = prune_counts(counts_record(counts if kept is None else counts[kept], words, documents), text)
    column_of = {word: column for column, word in enumerate(words)}
    record = others.marked(replace(record, notes=[*found.session.notes, *record.notes]))
    # New counts that come without a vocabulary number their words as this file did, before pruning.
    positions = [column_of[word] for word in record.vocabulary]
    return with_source(
        _whole(record, collector), "counts", positions=positions, **collector.resolved(settings)
    )
