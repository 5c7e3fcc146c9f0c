"""Numbers for strings that stay bytes. Most of a corpus's words are rare, and never become Python objects."""

import secrets
from array import array
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, Self

import numpy as np

from topictk.numerics.arrays import Array, Ints
from topictk.text.tokenize import byte_kernels as kernels

GAP = 0
"""The number of the word "", which stands where something was left out, so that no phrase spans it."""

_SLOTS_PER_KEY = 4
_AT_ONCE = 1 << 13
_READ_AHEAD = 16


class Slices(NamedTuple):
    """Strings, as stretches of UTF-8."""

    text: Array
    """To be numbered, it needs 16 bytes to spare."""
    bounds: Array
    """(strings, 2) each one's start and stop."""

    @classmethod
    def of(cls, words: Collection[str], separator: str = "\0") -> Self:
        joined = separator.join([*words, ""])
        if joined.count(separator) > len(words):  # from a setting, as no word that was read has one
            joined = separator.join([*(word.replace(separator, "\ud800") for word in words), ""])
        encoded = bytearray(joined + separator * _READ_AHEAD, "utf-8", "surrogatepass")
        text, bounds = np.frombuffer(encoded, np.uint8), np.zeros((len(words), 2), np.int32)
        bounds[:, 1] = np.flatnonzero(text[:-_READ_AHEAD] == ord(separator))
        bounds[1:, 0] = bounds[:-1, 1] + 1
        return cls(text, bounds)

    def take(self, positions: Ints) -> Self:
        return type(self)(self.text, self.bounds.take(positions, axis=0))

    def lengths(self) -> Ints:
        return np.asarray(self.bounds[:, 1] - self.bounds[:, 0])

    def joined(self) -> Array:
        """Their bytes, with a zero after each."""
        joined = np.empty(self.lengths().sum() + len(self.bounds), np.uint8)
        kernels.join(self.text, self.bounds.astype(np.int64, copy=False), joined)
        return joined

    def decoded(self) -> str:
        return self.joined().tobytes().decode(errors="replace")

    def strings(self) -> list[str]:
        return self.decoded().split("\0")[:-1]


class Numbering:
    """Numbers strings in order of appearance, after "". It keeps only enough to know them again."""

    def __init__(self) -> None:
        # No text can be made to collide under a multiplier that it doesn't know. No result depends on it.
        self._salt = np.uint64(secrets.randbits(64) | 1)
        self._keys = np.zeros((1 << 10, 2), np.uint64)
        self._table = np.zeros(_SLOTS_PER_KEY * len(self._keys), np.uint32)
        self.size = 1

    def number(self, strings: Slices, *, adding: bool = True) -> tuple[Ints, Ints]:
        """Their numbers, and where each new one first stands. Without `adding`, a new one gets GAP."""
        eights, numbers = from_each_byte(strings.text, np.uint64), np.empty(len(strings.bounds), np.uint32)
        wanted, new = np.empty((min(len(numbers), _AT_ONCE), 2), np.uint64), [np.empty(0, np.int64)]
        for start in range(0, len(numbers), _AT_ONCE):
            some, firsts = numbers[start : start + _AT_ONCE], np.empty(len(wanted), np.int64)
            if adding and self.size + len(some) > len(self._keys):
                self._grow(self.size + len(some))
            bounds, table = strings.bounds[start:].ravel(), (self._table, self._keys, self._salt)
            added = kernels.number(eights, bounds, *table, self.size, adding, wanted, some, firsts)
            new.append(start + firsts[:added])
            self.size += added
        return numbers.view(np.int32), np.concatenate(new)

    def _grow(self, size: int) -> None:
        old, self._keys = self._keys[: self.size], np.zeros((1 << size.bit_length(), 2), np.uint64)
        self._keys[: len(old)] = old
        self._table = np.zeros(_SLOTS_PER_KEY * len(self._keys), np.uint32)
        kernels.rehash(old, self._table, self._salt)


class Spellings(Mapping[str, int]):
    """Each word's number, and the reverse. A call is slow beside a dict, so ask about many at once."""

    def __init__(self) -> None:
        self._numbering = Numbering()
        self._bytes, self._starts = bytearray(1), array("q", [0, 1])

    def __len__(self) -> int:
        return self._numbering.size

    def __iter__(self) -> Iterator[str]:
        return iter(self._bytes[:-1].decode(errors="replace").split("\0"))

    def __getitem__(self, word: str) -> int:
        if (number := int(self.find([word])[0])) == GAP and word:
            raise KeyError(word)
        return number

    def find(self, words: Collection[str]) -> Ints:
        """Their numbers, with GAP for a word that has none."""
        return self._numbering.number(Slices.of(words), adding=False)[0]

    def add(self, words: Collection[str] | Slices) -> Ints:
        """Their numbers, which are made for the new ones."""
        strings = words if isinstance(words, Slices) else Slices.of(words)
        numbers, firsts = self._numbering.number(strings)
        new = strings.take(firsts)
        self._starts.frombytes((np.cumsum(new.lengths() + 1, dtype=np.int64) + len(self._bytes)).tobytes())
        self._bytes += new.joined().data
        return numbers

    def words(self, numbers: Ints) -> list[str]:
        starts = np.frombuffer(self._starts, np.int64)
        bounds = np.stack([starts[:-1][numbers], starts[1:][numbers] - 1], axis=1)
        return Slices(self.joined(), bounds).strings()

    def joined(self) -> Array:
        """Every word's bytes, with a zero after each. No word can be added while this is held."""
        return np.frombuffer(self._bytes, np.uint8)

    def last_bytes(self) -> Array:
        return np.asarray(self.joined()[np.frombuffer(self._starts, np.int64)[1:] - 2])


def from_each_byte(values: Array, kind: type[np.generic]) -> Array:
    """A view in which item i is the bytes from i on."""
    return np.ndarray(len(values) - np.dtype(kind).itemsize + 1, kind, values, strides=(1,))
