"""A corpus's tokens between reading and counting, in blocks of rows, so that no step copies them all."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.sparse as sp

from topictk.core.ragged import Ragged
from topictk.numerics.arrays import Array, Bools, Ints, Sparse
from topictk.numerics.threads import Workers
from topictk.text.recipe import Recipe
from topictk.text.row_languages import RowLanguages, row_of_token
from topictk.text.scan import Reading
from topictk.text.tokenize import kernels
from topictk.text.tokenize.spellings import GAP, Spellings
from topictk.text.vocabulary import plurals
from topictk.text.vocabulary.terms import Terms

SHORT_ROW = 60
"""In words and marks of punctuation: a review, an answer, a headline."""


@dataclass
class Stream:
    numbers: Spellings
    """The words as they were read, then the other spellings of forms and terms. A term is a number here."""
    blocks: list[Ragged]
    """Rows of *forms*, which until `reduce` are the numbers of words."""
    breaks: list[Array]
    """For each block, what stood before each word. `reduce` lets them go."""
    spelling_of: Ints
    """(forms,) int32: each word or phrase as it was written, or after `reduce` as it may be shown."""
    term_of: Ints
    """(forms,) int32: each form's term, which is GAP for a stop word."""
    workers: Workers

    @classmethod
    def of(cls, reading: Reading, workers: Workers) -> Self:
        """Every word as a term of its own. It takes over the reading's blocks."""
        words = np.arange(len(reading.numbers), dtype=np.int32)
        return cls(reading.numbers, reading.blocks, reading.breaks, words, words.copy(), workers)

    def __iter__(self) -> Iterator[tuple[int, Ragged]]:
        """Each block, after the number of its first row."""
        first = 0
        for block in self.blocks:
            self.workers.progress()
            yield first, block
            first += len(block)

    @property
    def rows(self) -> int:
        return sum(map(len, self.blocks))

    def has_short_rows(self) -> bool:
        """Whether most of the rows that have words are short. Ask before `squeeze`."""
        lengths = np.concatenate([np.diff(block.offsets) for block in self.blocks])
        return bool(np.median(lengths[lengths > 0]) <= SHORT_ROW)

    def frequencies(self, counted: Bools) -> tuple[Ints, Ints]:
        """For each term, the counted rows that hold it and its occurrences there."""
        totals = np.zeros((len(self.numbers), 3), np.int64)
        for first, block in self:
            kernels.tally(block.values, block.offsets, first, counted, self.term_of, totals)
        totals[GAP] = 0
        return totals[:, 0], totals[:, 1]

    def occurrences(self, counted: Bools | None = None) -> Ints:
        """For each form, its occurrences in the counted rows, by default in all."""
        counted = np.ones(self.rows, bool) if counted is None else counted
        totals = np.zeros(len(self.term_of), np.int64)
        for first, block in self:
            kernels.occur(block.values, block.offsets, counted[first:], totals)
        return totals

    def fingerprints(self, *, gaps: bool = False) -> Array:
        """(rows,) uint64, equal for rows with the same words in the same order, and `gaps` if asked."""
        hashes = np.zeros(self.rows, np.uint64)
        for first, block in self:
            kernels.fingerprint(block.values, block.offsets, gaps, hashes[first:])
        return hashes

    def copies(self, *, gaps: bool = False) -> Ints:
        """(rows,) int32: the first earlier row with the same fingerprint, or -1."""
        return first_copies(self.fingerprints(gaps=gaps))

    def rows_with(self, terms: Bools) -> int:
        """How many rows hold at least one of these terms."""
        held, wanted = np.zeros(self.rows, bool), terms[self.term_of]
        for first, block in self:
            kernels.holds(block.values, block.offsets, wanted, held[first:])
        return int(held.sum())

    def spelled(self, forms: Ints) -> list[str]:
        return self.numbers.words(self.spelling_of[forms])

    def among(self, words: Collection[str]) -> Bools:
        """For each word as it was read, whether it is one of `words`."""
        among = np.zeros(len(self.numbers), bool)
        among[self.numbers.find(words)] = True
        among[GAP] = "" in words
        return among

    def stop_words(self, rules: Terms) -> Bools:
        """For each word as it was read, whether any of the languages leaves it out. GAP is one."""
        return self.among(rules.own_stop_words.union([""], *rules.stop_words))

    def include(self, words: Collection[str]) -> Ints:
        """The words' numbers, as if they had been read."""
        numbers = self.numbers.add(words)
        new = np.arange(len(self.term_of), len(self.numbers), dtype=np.int32)
        self.add_forms(new, new)
        return numbers

    def add_forms(self, spellings: Ints, terms: Ints) -> None:
        self.spelling_of, self.term_of = (
            np.append(self.spelling_of, spellings),
            np.append(self.term_of, terms),
        )

    def squeeze(self) -> None:
        """Leave one GAP for each run of stop words, and take out the places that were set to -1."""
        for number, (_, block) in enumerate(self):
            kernels.squeeze(block.values, block.offsets, self.term_of)
            self.blocks[number] = Ragged(block.values[: block.offsets[-1]], block.offsets)

    def reduce(self, recipe: Recipe, rules: Terms) -> None:
        """Take out the stop words, and give the forms of one stem or lemma one term."""
        self.breaks.clear()
        stopped = np.stack([self.among(words | rules.own_stop_words) for words in rules.stop_words], axis=1)
        languages = 1
        if len(recipe.languages) == 1:
            self.term_of[stopped[:, 0]] = GAP
        else:
            languages = len(recipe.languages) if rules.merges_forms else 1
            self._by_row(RowLanguages(recipe), stopped, languages)
        if rules.merges_forms:
            changing = self.term_of != GAP
            if rules.only_english_plurals:
                changing &= plurals.may_change(self.numbers.last_bytes()) | self.among(plurals.IRREGULAR)
            elif languages > 1:  # most words are used in one language only
                changing &= self.occurrences() > 0
            forms = np.flatnonzero(changing)
            for some in np.array_split(forms, len(forms) // 2000 + 1):
                self.workers.progress()
                written = self.spelled(some)
                shown, terms = rules.of_all(written, (some % languages).tolist())
                self.term_of[some] = self.numbers.add(terms)
                if shown != written:
                    self.spelling_of[some] = self.numbers.add(shown)

    def _by_row(self, identified: RowLanguages, stopped: Bools, languages: int) -> None:
        """Blank each row's own stop words. To be stemmed, a word becomes one form for each language."""
        spellings = list(self.numbers)
        numbers = {word: number for number, word in enumerate(spellings)}
        for _, block in self:
            best, present = identified.of(block, numbers, spellings)
            words, rows = block.values, row_of_token(block)
            words[(stopped[words] & present[rows]).any(axis=1)] = GAP
            if languages > 1:
                words[:] = np.where(words == GAP, GAP, words * languages + best[rows])
        self.spelling_of = self.spelling_of.repeat(languages)
        self.term_of = self.term_of.repeat(languages)

    def count(self, positions: Ints, width: int) -> tuple[Sparse, Ragged]:
        """The counts and the tokens, given each term's column or -1. It empties the stream as it goes."""
        mapping = positions.astype(np.int32)[self.term_of]
        rows, most = self.rows, sum(len(block.values) for block in self.blocks)
        # Pages that are never written take no memory.
        tokens, indices, data = (np.empty(most, np.int32) for _ in range(3))
        offsets, indptr = np.zeros(rows + 1, np.int64), np.zeros(rows + 1, np.int64)
        times, seen = np.zeros(width, np.int32), np.zeros((2, width // 64 + 1), np.uint64)
        row = 0
        while self.blocks:
            self.workers.progress()
            block = self.blocks.pop(0)
            kernels.count(
                block.values,
                block.offsets,
                mapping,
                tokens,
                offsets[row:],
                indices,
                data,
                indptr[row:],
                times,
                seen,
            )
            row += len(block)
        for values, size in ((tokens, offsets[-1]), (indices, indptr[-1]), (data, indptr[-1])):
            values.resize(size, refcheck=False)
        return sp.csr_matrix((data, indices, indptr), shape=(rows, width)), Ragged(tokens, offsets)


def first_copies(hashes: Array) -> Ints:
    """int32: for each hash but 0, the place of the first earlier one that equals it, or -1."""
    ordered = np.sort(hashes)
    shared = ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] != 0)]
    del ordered
    copies = np.full(len(hashes), -1, np.int32)
    if len(shared):
        rows = np.flatnonzero(shared.take(np.searchsorted(shared, hashes), mode="clip") == hashes)
        _, firsts, inverse = np.unique(hashes[rows], return_index=True, return_inverse=True)
        copies[rows] = rows[firsts[inverse]]
        copies[rows[firsts]] = -1
    return copies
