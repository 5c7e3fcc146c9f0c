"""A corpus, as Python users build and hold it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeAlias

from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.effects import Effects
from topictk.core.errors import InputError, suggest
from topictk.export.corpus_files import write_corpus
from topictk.ingest import frames, new_data, training
from topictk.ingest.common import described, with_source
from topictk.ingest.counts import counts_record, numbered_words
from topictk.ingest.metadata import Collector
from topictk.ingest.settings import CorpusSettings, corpus_settings, validated
from topictk.ingest.table import check_usable, fill_table, make_table, table_record
from topictk.ingest.vectors import with_order_checked, with_vectors
from topictk.numerics.arrays import Ints, Matrix, Sparse
from topictk.readers.values import column_names
from topictk.registry import Registry, installed
from topictk.report.wording import counted
from topictk.text.settings import TextSettings

PerDocument: TypeAlias = Iterable[object] | None
"""One value for each document: a list, an array or a frame's column. None or NaN is a missing value."""
FilePath: TypeAlias = str | os.PathLike[str]


class Corpus:
    """Documents as counts of words, or as a table. Every input document keeps its row.

    Make one with `read` or a `from_` method. None of them changes its input.

    Examples:
        >>> corpus = topictk.Corpus.read("survey.csv", text="answer", groups=["area"])
        >>> len(corpus)
        73
    """

    def __init__(self, record: CorpusRecord, registry: Registry | None = None) -> None:
        if not isinstance(record, CorpusRecord):
            raise InputError("Make a corpus with Corpus.from_texts, Corpus.from_frame or Corpus.read.")
        self.record = record
        self._registry = registry

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str | Sequence[str] | None],
        ids: PerDocument = None,
        label: PerDocument = None,
        time: PerDocument = None,
        groups: PerDocument = None,
        passages: int | None = None,
        vectors: object = None,
        **text_keys: object,
    ) -> Self:
        """Split texts into words and count them, in one pass.

        Args:
            texts: A string, or a list of its words, for each document. None is an empty document.
            ids: A name for each document.
            label: Each document's known class, which only scores use.
            time: Each document's number or date.
            groups: One column of categories, or a mapping or frame of several.
            passages: Split documents into passages of about this many words.
            vectors: (documents, dimensions) your own vectors, as for `with_vectors`.
            **text_keys: The keys of `text:`, such as `min_df`.

        Examples:
            >>> texts = ["The bus is late", "Rent is high"]
            >>> topictk.Corpus.from_texts(texts, ids=["a", "b"], min_df=1).ids
            ['a', 'b']
        """
        from topictk.text.build import build_corpus

        settings = validated(TextSettings, text_keys).resolved(Path.cwd())
        passages = corpus_settings(path="texts", passages=passages).passages
        ids = frames.ids_of(texts, ids, label, time, groups)
        record = build_corpus(
            frames.texts_of(texts),
            settings,
            passages=passages,
            tokenizers=installed().tokenizers,
            workers=None,
            spool=None,
        )
        notes: list[str] = []
        documents = frames.documents_of(len(record.documents), ids, label, time, groups, notes)
        record = with_source(described(record, documents, notes), "text")
        return cls(with_order_checked(with_vectors(record, vectors)))

    @classmethod
    def from_counts(
        cls,
        matrix: Matrix,
        vocabulary: Iterable[str] | Mapping[str, int] | None = None,
        ids: PerDocument = None,
        label: PerDocument = None,
        time: PerDocument = None,
        groups: PerDocument = None,
    ) -> Self:
        """Take counts of words as they are: nothing is pruned.

        Args:
            matrix: (documents, words) counts, sparse, dense or a frame.
            vocabulary: The columns' words, in order or as a mapping from word to column.
            ids: As in `from_texts`.
            label: As in `from_texts`.
            time: As in `from_texts`.
            groups: As in `from_texts`.

        Examples:
            >>> topictk.Corpus.from_counts([[2, 0, 1], [0, 3, 1]], ["bus", "rent", "town"])
            <Corpus: 2 documents, 3 words>
        """
        counts, words = frames.counts_of(matrix, vocabulary)
        notes: list[str] = []
        ids = frames.ids_of(matrix, ids, label, time, groups)
        documents = frames.documents_of(counts.shape[0], ids, label, time, groups, notes)
        record = counts_record(counts, words or numbered_words(counts.shape[1]), documents)
        return cls(with_source(replace(record, notes=notes), "counts"))

    @classmethod
    def from_table(
        cls,
        table: object,
        scale: bool = True,
        ids: PerDocument = None,
        label: PerDocument = None,
        time: PerDocument = None,
        groups: PerDocument = None,
        columns: Sequence[str] | None = None,
        categorical: Sequence[str] = (),
    ) -> Self:
        """Take numeric and categorical columns. A row with a missing value gets no cluster.

        Args:
            table: (rows, columns) values: an array, a list of rows, a mapping of columns or a frame.
            scale: Whether to standardise the numeric columns, so that their units don't matter.
            ids: As in `from_texts`.
            label: As in `from_texts`.
            time: As in `from_texts`.
            groups: As in `from_texts`.
            columns: The columns to take from a frame, or the names of an array's.
            categorical: The numeric columns that hold codes, not amounts.

        Examples:
            >>> topictk.Corpus.from_table({"age": [19, 34, 52], "hours": [12.5, 3.0, 7.5]})
            <Corpus: 3 documents, 2 columns>
        """
        given = frames.columns_of(table, columns)
        found = [column.name for column in given]
        coded = [categorical] if isinstance(categorical, str) else categorical
        kinds = frames.declared_categories(table) | {
            found[column_names.position(name, found, "The table")] for name in coded
        }
        notes: list[str] = []
        values = make_table(given, notes, kinds, bool(scale))
        check_usable(values)
        ids = frames.ids_of(table, ids, label, time, groups)
        documents = frames.documents_of(len(values.values), ids, label, time, groups, notes)
        return cls(with_source(table_record(values, documents, notes), "table"))

    @classmethod
    def from_frame(cls, frame: object, **keys: object) -> Self:
        """Read a data frame as if it were a file.

        Args:
            frame: A pandas or Polars frame, a mapping of columns or a list of records.
            **keys: The keys of `corpus:` and `text:`.

        Examples:
            >>> frame = {"Abstract": ["Buses run late", "Rents rise"], "Year": [2020, 2021]}
            >>> len(topictk.Corpus.from_frame(frame, text="Abstract", time="Year", min_df=1))
            2
        """
        corpus, text = _split(keys, path="frame")
        kept = Collector(frames.rows_of(frame), corpus).matching() if corpus.where else None
        return cls(training.from_rows(frames.rows_of(frame), corpus, text, installed(), kept=kept))

    @classmethod
    def read(cls, path: FilePath | Sequence[FilePath] | None = None, **keys: object) -> Self:
        """Read documents from disk.

        Args:
            path: A file, a folder, a glob or a list of them. Leave it out with `dataset="sotu"`.
            **keys: The keys of `corpus:` and `text:`.

        Examples:
            >>> topictk.Corpus.read("survey.csv", text="answer", stem=True).language
            'en'
        """
        if frames.is_frame(path):
            raise InputError("Corpus.read takes a path. For a frame, use Corpus.from_frame.")
        corpus, text = _split(keys, path=[] if path is None else path)
        return cls(training.read_corpus(corpus.resolved(Path.cwd()), text, installed()))

    def with_vectors(self, vectors: object) -> "Corpus":
        """This corpus with your own vectors, which then are the default of every backend that takes them.

        Args:
            vectors: (documents, dimensions) an array or a .npy file, in the documents' order.

        Examples:
            >>> corpus.with_vectors([[1, number] for number in range(len(corpus))]).record.vectors.shape
            (73, 2)
        """
        return Corpus(with_order_checked(with_vectors(self.record, vectors)), self._registry)

    def with_effects(self, terms: object, data: object = None, **keys: object) -> "Corpus":
        """This corpus with the terms of `effects:`, for a backend that takes covariates and for the tables.

        Args:
            terms: Columns, as under `effects.terms`.
            data: A frame or a mapping of columns, with a row for each document, in their order. Without it,
                the terms are found among the groups, the time, the label and the columns named in `keep`.
            **keys: The other keys of `effects:`, such as `reference` and `cluster`.

        Examples:
            >>> ages = {"age": [20 + number % 40 for number in range(len(corpus))]}
            >>> corpus.with_effects(["age"], ages).record.covariates().matrix.shape
            (73, 2)
        """
        effects = validated(Effects, {"terms": terms, **keys})
        record = self.record if data is None else frames.with_columns(self.record, data, effects.columns())
        for name in effects.columns():
            record.variable(name)
        return Corpus(replace(record, effects=effects), self._registry)

    def like(self, data: object, **keys: object) -> "Corpus":
        """New data, treated as this corpus was, and counted with its vocabulary.

        Args:
            data: Texts, counts, a table's rows, a frame, or a file's `Path`. A lone string is one text.
            **keys: For a file or a frame, the keys of `corpus:`. For counts, the `vocabulary` of their
                columns, if it is not this corpus's. For any data, `vectors` may be an array.

        Examples:
            >>> corpus.like(["The bus is always late"]).vocabulary == corpus.vocabulary
            True
        """
        vectors = keys.pop("vectors", None)
        if isinstance(vectors, str) and (isinstance(data, os.PathLike) or frames.has_names(data)):
            keys["vectors"], vectors = vectors, None
        return Corpus(with_vectors(self._treat(data, keys), vectors), self._registry)

    def _treat(self, data: object, keys: dict[str, object]) -> CorpusRecord:
        trained, registry = self.record, self._registry or installed()
        kind = trained.recipe.get("source", {}).get("kind", "text" if "text" in trained.recipe else "counts")
        if isinstance(data, os.PathLike):
            return new_data.read_new(trained, Path(data), registry, None, **keys)
        if isinstance(data, Corpus):
            return new_data.new_corpus(trained, data.record, registry)
        if frames.has_names(data) and (kind != "counts" or trained.table is not None):
            return new_data.new_rows(
                trained, frames.rows_of(data), corpus_settings(path="frame", **keys), registry
            )
        if unknown := set(keys) - {"vocabulary"}:
            raise InputError(f"{min(unknown)!r} applies only to a file or a frame.")
        if trained.table is not None and not isinstance(data, str):
            table = fill_table(trained.table, frames.columns_of(data, trained.table.columns))
            return replace(
                table_record(table, Documents.numbered(len(table.values)), []), recipe=trained.recipe
            )
        if frames.is_counts(data):
            counts, words = frames.counts_of(data, keys.get("vocabulary"))
            same = words is None and counts.shape[1] == len(self.vocabulary)
            return new_data.new_counts(trained, counts, self.vocabulary if same else words)
        return new_data.new_texts(
            trained, frames.texts_of([data] if isinstance(data, str) else data), registry
        )

    def write(self, path: FilePath, format: str | None = None, overwrite: bool = False) -> list[Path]:
        """Write the rows for another tool, and return the files.

        Args:
            path: The file to write.
            format: `ldac`, `uci`, `mm` or `mallet`. By default, the suffix says. The first three put the
                vocabulary beside the counts, in `<path>.vocab`.
            overwrite: Whether files that exist may be replaced.

        Examples:
            >>> sorted(file.name for file in corpus.write("survey.ldac"))
            ['survey.ldac', 'survey.ldac.vocab']
        """
        return write_corpus(self.record, Path(path), format, overwrite)

    @property
    def counts(self) -> Sparse:
        """(rows, words) CSR. A row is a document, or with `passages` one of its passages."""
        return self.record.counts

    @property
    def vocabulary(self) -> list[str]:
        """(words,) the words that were kept, in the order of the columns of `counts`."""
        return self.record.vocabulary

    @property
    def ids(self) -> Sequence[str]:
        """One for each document, in input order."""
        return self.record.documents.ids

    @property
    def parents(self) -> Ints:
        """(rows,) each row's document, as a position in `ids`."""
        return self.record.parents

    @property
    def language(self) -> str | None:
        """The code of the texts' language, such as `en`, if it is known."""
        return self.record.language

    @property
    def notes(self) -> list[str]:
        """What was chosen, dropped or left out on the way from the input."""
        return self.record.notes

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        record = self.record
        parts = [counted(len(self), "document")]
        if record.has_passages:
            parts.append(f"{record.rows:,} passages")
        parts.append(
            counted(len(record.table.columns), "column")
            if record.table
            else counted(len(self.vocabulary), "word")
        )
        if record.language:
            parts.append(f"language {record.language}")
        if unusable := record.rows - int(record.usable.sum()):
            parts.append(f"{unusable:,} empty or unusable")
        return f"<Corpus: {', '.join(parts)}>"


def _split(keys: dict[str, object], path: object) -> tuple[CorpusSettings, TextSettings]:
    known = [*CorpusSettings.model_fields, *TextSettings.model_fields]
    if unknown := [key for key in keys if key not in known]:
        raise InputError(f"Unknown setting {unknown[0]!r}. {suggest(unknown[0], known)}")
    text = {key: value for key, value in keys.items() if key in TextSettings.model_fields}
    corpus = {key: value for key, value in keys.items() if key not in text and value is not None}
    return corpus_settings(**{**corpus, "path": path}), validated(TextSettings, text).resolved(Path.cwd())
