"""Seed words: prior counts that tie some topics to words that the user chose."""

import unicodedata
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Self

import numpy as np

from topictk.backends.lda.params import LdaParams
from topictk.core.errors import InputError
from topictk.core.fit import View
from topictk.numerics.arrays import Floats, Sparse

_WHY_MISSING = (
    "A word is missing if no document has it, or if a stop list, stemming, min_df or max_df removed it."
)


@dataclass(frozen=True, eq=False)
class Seeds:
    """The seeded topics, which are a fit's first ones."""

    names: list[str]
    words: list[list[str]]
    counts: Floats
    """(words, seeded topics) float32"""
    notes: list[str]

    @classmethod
    def find(cls, params: LdaParams, k: int, matrix: Sparse, vocabulary: list[str]) -> Self:
        given = params.seed_words
        lists = list(given.items()) if isinstance(given, dict) else [(words[0], words) for words in given]
        counts = np.zeros((matrix.shape[1], min(k, len(lists))), np.float32)
        if not lists:
            return cls([], [], counts, [])
        positions = {_folded(word): position for position, word in enumerate(vocabulary)}
        exact = {word: position for position, word in enumerate(vocabulary)}
        frequencies = np.bincount(matrix.indices, matrix.data, matrix.shape[1])
        known, unknown = [], []
        for name, words in lists:
            found = {word: exact.get(word, positions.get(_folded(word))) for word in words}
            missing = [_with_hint(word, positions) for word in found if found[word] is None]
            if len(missing) == len(found):
                raise InputError(
                    f"seed_words: no word of {name!r} is in the vocabulary: {', '.join(missing)}. "
                    f"{_WHY_MISSING} Choose words that the corpus keeps."
                )
            known.append([position for position in found.values() if position is not None])
            unknown += missing
        for topic, rows in enumerate(known[:k]):
            counts[rows, topic] = params.seed_weight * frequencies[rows]

        names, notes = [name for name, _ in lists], []
        if unknown:
            notes.append(
                f"Seed words not in the vocabulary were ignored: {', '.join(unknown)}. {_WHY_MISSING}"
            )
        if len(names) > k:
            notes.append(f"k = {k} leaves no topic for the seed words of {', '.join(map(repr, names[k:]))}.")
        return cls(names[:k], [[vocabulary[row] for row in rows] for rows in known[:k]], counts, notes)

    def view(self) -> View:
        columns: dict[str, list[Any]] = {
            "topic": list(range(len(self.names))),
            "seed": self.names,
            "words": [" ".join(words) for words in self.words],
        }
        return View("seed_words", "The topic that each list of seed words became", columns, ("topic",))


def _folded(word: str) -> str:
    """A phrase may be written with spaces, and any word with capitals."""
    return "_".join(unicodedata.normalize("NFKC", word).casefold().split())


def _with_hint(word: str, known: dict[str, int]) -> str:
    close = get_close_matches(_folded(word), known, n=1, cutoff=0.7)
    return f"{word!r} (did you mean {close[0]!r}?)" if close else repr(word)
