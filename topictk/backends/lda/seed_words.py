"""Seed words: prior counts that tie some topics to words that the user chose.

Prior counts on those words alone are not enough: the topic keeps them and still drifts to another theme.
So the prior covers all the words of the documents that have them.
"""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain
from typing import Any, Self

import numpy as np

from topictk.backends.lda.params import LdaParams
from topictk.core.errors import InputError
from topictk.core.fit import View
from topictk.numerics.arrays import Floats, Sparse

_WHY_MISSING = "A word is missing if no document has it, or if a stop list, min_df or max_df removed it."


@dataclass(frozen=True, eq=False)
class Seeds:
    """The seeded topics, which are a fit's first ones."""

    names: list[str]
    words: list[list[str]]
    counts: Floats
    """(words, seeded topics) float32"""
    notes: list[str]
    absent: list[int]
    """The lists whose words no row has, as can happen in a sample."""

    @classmethod
    def find(
        cls,
        params: LdaParams,
        k: int,
        matrix: Sparse,
        vocabulary: list[str],
        counted_as: Callable[[str], list[int]],
    ) -> Self:
        given = params.seed_words
        lists = list(given.items()) if isinstance(given, dict) else [(words[0], words) for words in given]
        counts = np.zeros((matrix.shape[1], min(k, len(lists))), np.float32)
        if not lists:
            return cls([], [], counts, [], [])
        positions = {_folded(word): position for position, word in enumerate(vocabulary)}
        exact = {word: position for position, word in enumerate(vocabulary)}
        known, unknown = [], []
        for name, words in lists:
            spelled = {word: exact.get(word, positions.get(_folded(word))) for word in words}
            found = {word: ([] if at is None else [at]) + counted_as(word) for word, at in spelled.items()}
            missing = [_with_hint(word, positions) for word in found if not found[word]]
            if len(missing) == len(found):
                raise InputError(
                    f"seed_words: no word of {name!r} is in the vocabulary: {', '.join(missing)}. "
                    f"{_WHY_MISSING} Choose words that the corpus keeps."
                )
            known.append(list(dict.fromkeys(chain.from_iterable(found.values()))))
            unknown += missing
        lengths = np.asarray(matrix.sum(axis=1), np.float32).ravel()
        for topic, rows in enumerate(known[:k]):
            counts[:, topic] = params.seed_weight * lengths.sum() / k * _theme(matrix, rows, lengths)
        absent = np.flatnonzero(~counts.any(axis=0)).tolist()
        if params.method == "gibbs":
            # A chain's float32 counts are exact only as whole numbers.
            counts = np.rint(counts)

        names, notes = [name for name, _ in lists], []
        if unknown:
            notes.append(
                f"Seed words not in the vocabulary were ignored: {', '.join(unknown)}. {_WHY_MISSING}"
            )
        if len(names) > k:
            notes.append(f"k = {k} leaves no topic for the seed words of {', '.join(map(repr, names[k:]))}.")
        if absent:
            notes.append(
                f"No topic was seeded for {', '.join(repr(names[topic]) for topic in absent)}: the documents "
                "that the fit began on have none of the words. Add commoner ones, or set `form: bounded`."
            )
        kept = [[vocabulary[row] for row in rows] for rows in known[:k]]
        return cls(names[:k], kept, counts, notes, absent)

    def taken_from(self, word_counts: Floats) -> Floats:
        """The counts of real tokens alone, so that a word ranks high only where the data agrees."""
        real = word_counts.copy()
        real[:, : len(self.names)] -= self.counts
        return np.maximum(real, 0, out=real)

    def view(self) -> View:
        """Without the `absent` lists, whose topics are free and take no name."""
        held = [topic for topic in range(len(self.names)) if topic not in self.absent]
        columns: dict[str, list[Any]] = {
            "topic": held,
            "seed": [self.names[topic] for topic in held],
            "words": [" ".join(self.words[topic]) for topic in held],
        }
        return View("seed_words", "The topic that each list of seed words became", columns, ("topic",))


def _theme(matrix: Sparse, words: list[int], lengths: Floats) -> Floats:
    """(words,) word frequencies in the documents that have these words. They sum to 1, if there are any.

    A document weighs by the square of their density in it, so that a passing mention counts for little.
    The mean length is added to its own, so that a document of one word doesn't count for everything.
    """
    chosen = np.zeros(matrix.shape[1], np.float32)
    chosen[words] = 1
    density = (matrix @ chosen) / (lengths + lengths.mean())
    counts = matrix.T @ density**2
    return np.asarray(counts / (counts.sum() or 1))


def _folded(word: str) -> str:
    """A phrase may be written with spaces, and any word with capitals."""
    return "_".join(unicodedata.normalize("NFKC", word).casefold().split())


def _with_hint(word: str, known: dict[str, int]) -> str:
    close = get_close_matches(_folded(word), known, n=1, cutoff=0.7)
    return f"{word!r} (did you mean {close[0]!r}?)" if close else repr(word)
