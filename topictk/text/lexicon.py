"""Turn text into word numbers. A compiled scan cuts it into chunks; Python reads each distinct chunk once."""

import secrets
from array import array

import numpy as np

from topictk.core.ragged import Ragged
from topictk.numerics.arrays import Array
from topictk.text import kernels
from topictk.text.splitting import GIVEN, TOKEN
from topictk.text.words import LONGEST_WORD, WORD, WORD_OR_PUNCTUATION, WordRules, as_given

GAP = 0
"""The number of the word "", which stands where something was left out, so that no phrase spans it."""

_LOWER = np.frombuffer(bytearray(range(256)).lower(), np.uint8)


def _byte_kinds(gaps: bool) -> Array:
    kinds = np.full(256, kernels.LETTER, np.uint8)
    kinds[[byte for byte in range(128) if not chr(byte).isalnum()]] = kernels.SEPARATOR
    if gaps:
        kinds[3:128] = [
            kernels.SEPARATOR if chr(byte).isspace() else kernels.LETTER for byte in range(3, 128)
        ]
    else:
        kinds[list(b"-'`_.,&")] = kernels.JOINER
        kinds[list(b"+#")] = kernels.SUFFIX
    kinds[[ord(TOKEN), ord(GIVEN)]] = kernels.QUOTE
    return kinds


class Lexicon:
    """The words seen so far, numbered in order of appearance."""

    def __init__(self, rules: WordRules, gaps: bool) -> None:
        self.numbers: dict[str, int] = {"": GAP}
        self._rules = rules
        self._gaps = gaps
        self._kinds = _byte_kinds(gaps)
        # No text can be made to collide under a multiplier that it doesn't know. No result depends on it.
        self._salt = np.uint64(secrets.randbits(64) | 1)
        self._table = np.zeros((1 << 12, 2), np.uint64)
        self._starts = np.zeros(len(self._table) // 2, np.int64)
        self._spellings = np.empty(0, np.uint8)
        self._known = 0
        self._chunk_words = array("i")
        self._chunk_starts = array("i", [0])

    def read(self, rows: list[bytes]) -> Ragged:
        """The word numbers of rows that `Splitter.prepare` made."""
        text = np.frombuffer(bytearray(b"\0").join([*rows, b""]), np.uint8)
        row_ends = np.cumsum([len(row) + 1 for row in rows], dtype=np.int64)
        seen = self._known
        chunks = self._scan(text, row_ends)
        new = self._spellings[self._starts[seen] : self._starts[self._known]]
        self._learn(new.tobytes().decode().split("\0")[:-1])
        words, offsets = np.empty(len(text), np.int32), np.zeros_like(chunks.offsets)
        starts, values = (
            np.frombuffer(self._chunk_starts, np.int32),
            np.frombuffer(self._chunk_words, np.int32),
        )
        kernels.expand(chunks.values, chunks.offsets, starts, values, words, offsets)
        return Ragged(words[: offsets[-1]].copy(), offsets)

    def _scan(self, text: Array, row_ends: Array) -> Ragged:
        chunks, offsets = np.empty(len(text), np.int32), np.zeros(len(row_ends) + 1, np.int64)
        while True:
            room = int(self._starts[self._known]) + 2 * len(text)
            if room > len(self._spellings):
                self._spellings = _longer(self._spellings, 2 * room)
            self._known = kernels.scan(
                text, row_ends, self._kinds, _LOWER, self._table, self._salt,
                self._spellings, self._starts, self._known, chunks, offsets,
            )  # fmt: skip
            if self._known < len(self._starts) - 1:
                return Ragged(chunks, offsets)
            old, self._table = self._table, np.zeros((4 * len(self._table), 2), np.uint64)
            kernels.rehash(old, self._table, self._salt)
            self._starts = _longer(self._starts, len(self._table) // 2)

    def _learn(self, chunks: list[str]) -> None:
        numbers, values, starts = self.numbers, self._chunk_words, self._chunk_starts
        shortest = self._rules.min_length
        for chunk in chunks:
            plain = chunk.isascii() and chunk.isalnum() and not chunk.isdigit()
            if plain and shortest <= len(chunk) <= LONGEST_WORD:
                values.append(numbers.setdefault(chunk, len(numbers)))
            else:
                for word in self._words(chunk):
                    if word or self._gaps:
                        values.append(numbers.setdefault(word, len(numbers)))
            starts.append(len(values))

    def _words(self, chunk: str) -> list[str]:
        if chunk[0] == GIVEN:
            return [as_given(chunk[1:])]
        if chunk[0] == TOKEN:
            return [self._rules.word(chunk[1:])]
        if chunk.isalpha():
            return [self._rules.word(chunk)]
        return list(map(self._rules.word, (WORD_OR_PUNCTUATION if self._gaps else WORD).findall(chunk)))


def _longer(values: Array, size: int) -> Array:
    longer = np.empty(size, values.dtype)
    longer[: len(values)] = values
    return longer
