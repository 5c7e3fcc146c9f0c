"""How many documents hold a word or a phrase: none, one or several.

The passages of a document count as one, and so do copies: documents with the same kept words.
"""

import re
import unicodedata
from array import array
from collections import defaultdict
from functools import cached_property, lru_cache, reduce
from itertools import count

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import CorpusRecord
from topictk.numerics.arrays import Bools, Ints, Sparse

SEVERAL = 2

# Where a script has no spaces, a word is a run of characters, and is looked for like a phrase.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}]")
_ASCII_WORDS = "".join(chr(code).lower() if chr(code).isalnum() else " " for code in range(128))


def words_of(text: str) -> list[str]:
    """With no regard to case or punctuation, and apart from the run's tokenizer, which drops words."""
    if text.isascii():  # The same words, in a quarter of the time.
        return text.translate(_ASCII_WORDS).split()
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


class Holders:
    def __init__(self, corpus: CorpusRecord) -> None:
        self._corpus = corpus
        self._starts = np.searchsorted(corpus.parents, np.arange(len(corpus.documents) + 1))
        self._text = lru_cache(2048)(self._spaced_text)
        self._counted: dict[tuple[str, ...], int] = {}

    @cached_property
    def originals(self) -> Ints:
        """(documents,) the first of each document's copies."""
        held, table = self._terms, self._corpus.table
        first: dict[bytes, int] = {}
        contents = np.split(held.indices, held.indptr[1:-1]) if table is None else table.values
        return np.array([first.setdefault(content.tobytes(), row) for row, content in enumerate(contents)])

    @cached_property
    def rare_terms(self) -> Bools:
        """(words,) the terms of the vocabulary that fewer than two documents hold."""
        corpus = self._corpus
        counts = np.bincount(self._terms[np.unique(self.originals)].indices, minlength=len(corpus.vocabulary))
        rare = counts < SEVERAL
        if corpus.texts is not None:
            # Two documents may share a stem, and only one have the form by which it is shown.
            rare[~rare] = [self.count(corpus.vocabulary[term]) == 1 for term in np.flatnonzero(~rare)]
        return np.asarray(rare)

    def count(self, phrase: str) -> int:
        """0, 1 or `SEVERAL`."""
        words = tuple(words_of(phrase))
        if words not in self._counted:
            self._counted[words] = self._count(words)
        return self._counted[words]

    def holds(self, document: int, phrase: str) -> bool:
        return f" {' '.join(words_of(phrase))} " in self._text(document)

    def _count(self, words: tuple[str, ...]) -> int:
        numbers, held = self._index
        if not words or any(word not in numbers for word in words):
            return 0
        lists: list[Ints] = [
            held.indices[held.indptr[numbers[word]] : held.indptr[numbers[word] + 1]] for word in set(words)
        ]
        found, phrase = set(), f" {' '.join(words)} "
        for document in reduce(_both, sorted(lists, key=len)):
            original = self.originals[document]
            if original not in found and (len(words) == 1 or phrase in self._text(int(document))):
                found.add(original)
                if len(found) == SEVERAL:
                    break
        return len(found)

    @cached_property
    def _index(self) -> tuple[dict[str, int], sp.csc_matrix]:
        """Each word's number, and (documents, words) with an entry where a document has it."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        columns, ends = array("i"), array("q", [0])
        for document in range(len(self._starts) - 1):
            columns.extend(map(numbers.__getitem__, set(self._words(document))))
            ends.append(len(columns))
        parts = np.ones(len(columns), bool), np.frombuffer(columns, np.intc), np.frombuffer(ends, np.int64)
        return numbers, sp.csr_matrix(parts, (len(ends) - 1, len(numbers))).tocsc()

    @cached_property
    def _terms(self) -> Sparse:
        """(documents, words), with an entry where a document has a term."""
        counts, table = self._corpus.counts, self._corpus.table
        if table is not None:
            # A numeric column has two terms, which are no row's own.
            numeric = np.array(table.is_numeric())
            return sp.csr_matrix(np.repeat((table.encoded() == 1) | numeric, 1 + numeric, axis=1))
        parts = np.ones(counts.nnz, bool), counts.indices, counts.indptr[self._starts]
        held = sp.csr_matrix(parts, (len(self._starts) - 1, counts.shape[1]), copy=True)
        held.sum_duplicates()
        return held

    def _words(self, document: int) -> list[str]:
        texts, held = self._corpus.texts, self._terms
        if texts is not None:
            return words_of(" ".join(texts[row] for row in range(*self._starts[document : document + 2])))
        terms = held.indices[slice(*held.indptr[document : document + 2])]
        return words_of(" ".join(self._corpus.vocabulary[term] for term in terms))

    def _spaced_text(self, document: int) -> str:
        return f" {' '.join(self._words(document))} "


def _both(few: Ints, many: Ints) -> Ints:
    """Of two ascending lists, in a time that depends on the shorter."""
    return np.asarray(few[many.take(many.searchsorted(few), mode="clip") == few])
