"""Taking local paths, and what only one document holds, out of words, sentences, settings and ids."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.metadata import entry_points
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

from topictk.core.variable import Variable, split_cell
from topictk.export.holders import SEVERAL, Holders, words_of
from topictk.ingest.reading import Reading
from topictk.ingest.settings import EVERY_COLUMN
from topictk.readers.values.column_names import fold
from topictk.report.local_paths import file_name, without_folders, without_paths
from topictk.store.results import Results

WITHHELD = "[withheld]"

_FILE_KEYS = {"path", "vocabulary", "metadata", "vectors", "output", "plugins"}
_WORD_KEYS = ("words", "anchors")
"""How the keys end that take one file, or a list of words."""
_QUOTED = re.compile(r"(?<!\w)(?:'(?:[^'\\]|\\.|'(?=\w))*'|\"(?:[^\"\\]|\\.)*\"|“[^”]*”|‘.*?’(?!\w))")
_SEPARATOR = re.compile(r"(\s*[,;·|/]\s+)")
_NUMBER = re.compile(r"[-+]?\d{1,4}([.,:/-]\d+)*")
_CODE = re.compile(r"[A-Za-z]{1,3}[\d_.]*|[A-Za-z]\w*_\w+", re.ASCII)
_LONGEST_CELL = 80
_EXCERPT_WORDS = 4
_SENTENCE_WORDS = 5


class Redactor:
    """With `with_text`, its methods take out local paths alone."""

    def __init__(self, results: Results, with_text: bool) -> None:
        self.results, self.with_text = results, with_text
        self.holders, self._reading = Holders(results.corpus), Reading.of(results.corpus)
        paths = [str(results.folder.absolute()), *_paths_in(results.config)]
        folders = {path[: path.rfind(file_name(path))] for path in paths}
        self._folders = sorted((folder for folder in folders if folder.strip("./\\")), key=len, reverse=True)

    def without_paths(self, text: str) -> str:
        """The folders that the run knows are removed as they are written, and others by their look."""
        for folder in self._folders:
            text = re.sub(rf"(?<![\w/\\]){re.escape(folder)}", "", text)
        return without_paths(text)

    def words(self, text: str) -> str:
        """A word or a phrase of the documents, or several with commas between them."""
        if self.with_text:
            return text
        parts = _SEPARATOR.split(text)
        kept = [
            (["", *parts][at], parts[at]) for at in range(0, len(parts), 2) if not self.is_rare(parts[at])
        ]
        return "".join([part for pair in kept for part in pair][1:]) if kept else WITHHELD

    def is_rare(self, phrase: str) -> bool:
        if phrase in self._terms:
            return self._terms[phrase]
        count = self.holders.count
        return any(self._terms.get(part, False) or count(part) == 1 for part in (phrase, *phrase.split()))

    def is_quotation(self, phrase: str) -> bool:
        """Of what a language model was shown. What no text holds is a term's spelling, or a row's cells."""
        count = self.holders.count(phrase)
        return count == 1 or (count == 0 and not self._shared_words.issuperset(words_of(phrase)))

    def sentence(self, text: str, *, saw_documents: bool = True) -> str:
        """What topictk or a plugin wrote, which may quote a document, or a cell of any other column.

        If its writer saw no document and kept to its own words, an excerpt that the config lacks is chance.
        """
        text = self.without_paths(text)
        if self.with_text:
            return text
        pieces = _QUOTED.sub(self._quotation, text).split(" ")
        rare = list(map(self._has_rare_word, pieces))
        may_quote = saw_documents or not _is_own(text)
        # A plugin may copy an excerpt without quotation marks.
        for start in range(len(pieces) - _EXCERPT_WORDS + 1):
            run = " ".join(pieces[start : start + _EXCERPT_WORDS])
            if self._is_excerpt(run) and (may_quote or " ".join(words_of(run)) in self._config_text):
                rare[start : start + _EXCERPT_WORDS] = [True] * _EXCERPT_WORDS
        runs = groupby(zip(rare, pieces, strict=True), lambda pair: pair[0])
        return " ".join(WITHHELD if hidden else " ".join(piece for _, piece in run) for hidden, run in runs)

    def cell(self, text: str) -> str:
        """A plugin's table may hold words, lists of words, or excerpts."""
        if self.with_text:
            return self.without_paths(text)
        if _NUMBER.fullmatch(text) or text in self._names:
            return text
        if text in self._terms:
            return self.words(text)
        if all(word in self._terms for word in text.replace(",", " ").split()):
            kept = " ".join(word for word in text.split() if not self._terms.get(word.strip(","))).strip(",")
            return WITHHELD if (text and not kept) or self.holders.count(kept) == 1 else kept
        whole = len(text) > _LONGEST_CELL or (self.holders.count(text) == 1 and not _is_own(text, most=1))
        return WITHHELD if whole else self.sentence(text)

    def settings(self, value: Any, key: str = "") -> Any:
        """JSON that the user wrote, or that was made from it."""
        lists_words = key.endswith(_WORD_KEYS)
        if isinstance(value, dict):
            if key == "where" and not self.with_text:
                # The rows that it names are no longer there to be looked in.
                return {
                    name: [WITHHELD] if self._reading.is_text(name) else self.settings(condition)
                    for name, condition in value.items()
                }
            if key == "reference" and value.keys() == self.references.keys():
                return self.references
            if lists_words:
                return {self.sentence(str(name)): self.settings(item, key) for name, item in value.items()}
            return {name: self.settings(item, str(name)) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [
                self.words(item) if lists_words and isinstance(item, str) else self.settings(item, key)
                for item in value
            ]
        if not isinstance(value, str):
            return value
        if key == "text":
            return value if self.with_text or self._is_name(value) else WITHHELD
        if value in self._names:
            return value
        return self.sentence(file_name(value) if lists_words or key in _FILE_KEYS else value)

    def keeps(self, column: str) -> bool:
        """Whether the user asked for this column in `corpus.keep`."""
        asked = self.results.config.get("corpus", {}).get("keep") or []
        return EVERY_COLUMN in asked or column in asked

    def is_text(self, column: str | None) -> bool:
        """A paper's title is text, even where only its abstract was modelled."""
        titles = (name for name, own in self.results.corpus.documents.columns.items() if own.role == "title")
        return self._reading.is_text(column) or fold(column or "") in map(fold, titles)

    def ids(self, ids: list[str]) -> list[str]:
        """An id that is text gives way to its row's number. If most are, or their column is, all do."""
        ids = without_folders(ids)
        if self.with_text:
            return ids
        hidden = [self._is_text(id, document) for document, id in enumerate(ids)]
        if self.is_text(self._reading.id) or 2 * sum(hidden) > len(ids):
            return [str(number) for number in range(1, len(ids) + 1)]
        return [f"[row {at + 1}]" if hidden[at] else id for at, id in enumerate(ids)]

    def levels(self, cells: list[str | None], separator: str | None = None) -> list[str | None]:
        """The level of a single document may be its own words. It stays a level, so no estimate changes."""
        parts = {cell: split_cell(cell, separator) for cell in dict.fromkeys(cells) if cell is not None}
        members = defaultdict(set)
        for document, cell in enumerate(cells):
            for level in parts[cell] if cell is not None else ():
                members[level].add(document if self.with_text else self.holders.originals[document])
        shown = dict(zip(members, without_folders(list(members)), strict=True))
        if not self.with_text:
            lone = (level for level in members if len(members[level]) == 1 and not _NUMBER.fullmatch(level))
            rare = (level for level in lone if self.holders.count(level) < SEVERAL)
            shown |= {level: f"[withheld {number}]" for number, level in enumerate(rare, 1)}
        joined: dict[str | None, str] = {
            cell: f"{separator} ".join(new) if (new := [shown[level] for level in levels]) != levels else cell
            for cell, levels in parts.items()
        }
        return [joined.get(cell) for cell in cells]

    def shown_levels(self, column: Variable) -> dict[str | None, str | None]:
        """Each level that a document has -> what the export calls it."""
        cells = [column.levels[code] if code >= 0 else None for code in column.codes] if column.levels else []
        return dict(zip(cells, self.levels(cells, column.separator), strict=True))

    @cached_property
    def references(self) -> dict[str, str]:
        """`effects.reference`, with each level as the export calls it."""
        corpus, found = self.results.corpus, {}
        for name, level in corpus.effects.reference.items() if corpus.effects else ():
            shown = self.shown_levels(corpus.variable(name))
            folded = {str(own).casefold(): new for own, new in shown.items()}
            found[name] = shown.get(level) or folded.get(level.casefold()) or level
        return found

    @cached_property
    def _terms(self) -> dict[str, bool]:
        """Each term of the vocabulary -> whether it is rare."""
        return dict(zip(self.results.corpus.vocabulary, self.holders.rare_terms.tolist(), strict=True))

    @cached_property
    def _config_text(self) -> str:
        return " ".join(_words_in(self.results.config))

    @cached_property
    def _shared_words(self) -> set[str]:
        return {word for term, rare in self._terms.items() if not rare for word in words_of(term)}

    @cached_property
    def _names(self) -> set[str]:
        """What the user called their models and scores, and the columns that are not text."""
        corpus, reading = self.results.corpus, self._reading
        columns = [*corpus.documents.groups, *(corpus.table.columns if corpus.table else ())]
        columns += filter(None, (reading.id, reading.label, reading.time, *reading.groups))
        columns += (name for name, own in corpus.documents.columns.items() if own.role == "citations")
        named = {name for name in columns if not reading.is_text(name)}
        return {*named, *self.results.sweeps, *self.results.scores}

    def _is_name(self, text: str) -> bool:
        """In a file without a header, what passes for the name of the text's column is its first answer."""
        if text in self._names or _is_own(text, most=1):
            return True
        return bool(_CODE.fullmatch(text)) and not self.is_rare(text)

    def _quotation(self, quoted: re.Match[str]) -> str:
        text = quoted[0][1:-1]
        named = self._is_name(text) and (text in self._names or not self._terms.get(text))
        return quoted[0] if named or not words_of(text) or self.holders.count(text) == SEVERAL else WITHHELD

    def _has_rare_word(self, piece: str) -> bool:
        if _is_own(piece) or piece.strip("'\".,:;()") in self._names:
            return False
        foreign = (word for word in words_of(piece) if not _is_own(word))
        return any(self._terms.get(part) or self.holders.count(part) == 1 for part in (piece, *foreign))

    def _is_excerpt(self, run: str) -> bool:
        words = words_of(run)
        worded = sum(not word.isdigit() for word in words) >= _EXCERPT_WORDS - 1
        return worded and f" {' '.join(words)} " not in _own_text() and self.holders.count(run) == 1

    def _is_text(self, id: str, document: int) -> bool:
        if _NUMBER.fullmatch(id):
            return False
        if len(id.split()) >= _SENTENCE_WORDS:
            return True
        words = words_of(id)
        # By chance, one document or another has the 17 of doc_17, or the R of R_1x.
        if any(len(word) > 2 and not _NUMBER.fullmatch(word) and self.is_rare(word) for word in words):
            return True
        name = id.rpartition("/")[2].rpartition(".")[0]
        return any(
            self.holders.count(part) == 1 and self.holders.holds(document, part) for part in (id, name)
        )


def _paths_in(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _paths_in(item, str(name))
    elif isinstance(value, list) and not key.endswith(_WORD_KEYS):
        for item in value:
            yield from _paths_in(item, key)
    elif isinstance(value, str) and (key in _FILE_KEYS or key.endswith(_WORD_KEYS)):
        yield value


def _words_in(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        parts = value.items() if isinstance(value, dict) else value
        return [word for part in parts for word in _words_in(part)]
    return words_of(str(value))


def _is_own(text: str, most: int | None = None) -> bool:
    """Whether topictk would have written these words whatever the documents say."""
    words = words_of(text)
    plain = (word in _own_words() or _NUMBER.fullmatch(word) for word in words)
    return len(words) <= (most or len(words)) and all(plain)


@cache
def _own_words() -> frozenset[str]:
    return frozenset(_own_text().split())


@cache
def _own_text() -> str:
    """The words of topictk's code and its installed plugins', of which their sentences are made.

    Docstrings are left out, as their examples are written to look like documents.
    """
    packages = {"topictk", *(point.module.partition(".")[0] for point in entry_points(group="topictk"))}
    files: list[Path] = []
    for spec in filter(None, map(find_spec, sorted(packages))):
        folders = spec.submodule_search_locations or ()
        files += [file for folder in folders for file in Path(folder).rglob("*.py")] or [
            Path(spec.origin or "")
        ]
    code = (
        re.sub(r'(?s)""".*?"""', "", file.read_text("utf-8", "replace")) for file in files if file.is_file()
    )
    return f" {' '.join(words_of(' '.join(code)))} "
