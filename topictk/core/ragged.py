"""Rows of unequal length in two flat arrays, which can be memory-mapped."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from topictk.core.mapped import Spool, release
from topictk.numerics.arrays import Array, Ints
from topictk.numerics.threads import balanced_blocks

_VALUES_PER_BLOCK = 1 << 18
_VALUES_MAPPED = 1 << 24

R = TypeVar("R", bound="Ragged")


@dataclass(frozen=True, eq=False)
class Ragged:
    """Row i is `values[offsets[i] : offsets[i + 1]]`. The offsets are int64 and start at 0."""

    values: Array
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def row(self, index: int) -> Array:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def bytes_of(self, index: int) -> bytes:
        return self.row(index).tobytes()

    def copy(self, start: int, stop: int) -> Self:
        """These rows, in memory. The pages that they were read from are released."""
        ends = self.offsets[start : stop + 1]
        values = self.values[ends[0] : ends[-1]]
        part = type(self)(np.array(values), np.asarray(ends - ends[0]))
        release(values, ends)
        return part

    def checksums(self, rows: Ints) -> Ints:
        """Each row's CRC-32. They are read in the order in which they lie, so that few pages are held."""
        order, found = np.argsort(rows), np.empty(len(rows), np.int64)
        starts, stops = self.offsets[rows[order]], self.offsets[rows[order] + 1]
        values = np.ascontiguousarray(self.values).data
        for some in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(starts // _VALUES_MAPPED)) + 1):
            spans = zip(starts[some].tolist(), stops[some].tolist(), strict=True)
            found[order[some]] = [zlib.crc32(values[start:stop]) for start, stop in spans]
            release(self.values)
        return found

    def take(self, rows: Ints) -> Self:
        lengths = self.offsets[1:][rows] - self.offsets[rows]
        offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
        values, shifts = np.empty(offsets[-1], self.values.dtype), self.offsets[rows] - offsets[:-1]
        # In blocks, as the positions of all the values at once would be several times their size.
        for start, stop in balanced_blocks(offsets, 1 + len(values) // _VALUES_PER_BLOCK):
            places = np.repeat(shifts[start:stop], lengths[start:stop])
            places += np.arange(offsets[start], offsets[stop])
            values[offsets[start] : offsets[stop]] = self.values.take(places)
            release(self.values)
        return type(self)(values, offsets)


class Texts(Ragged):
    """Strings, held as UTF-8 bytes."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        texts = list(texts)
        if all(map(str.isascii, texts)):
            offsets = np.fromiter(accumulate(map(len, texts), initial=0), np.int64, len(texts) + 1)
            return cls(np.frombuffer(bytearray("".join(texts), "ascii"), np.uint8), offsets)
        encoded = [text.encode("utf-8", "replace") for text in texts]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(bytearray().join(encoded), np.uint8), offsets)

    def __getitem__(self, index: int) -> str:
        return self.bytes_of(index).decode("utf-8", "replace")

    def __iter__(self) -> Iterator[str]:
        return (self[index] for index in range(len(self)))


class RaggedSpool:
    """Rows that come a block at a time: into files in `folder`, or for want of one into memory."""

    def __init__(self, dtype: type, folder: Path | None = None) -> None:
        self._values, self._offsets = Spool(dtype, folder), Spool(np.int64, folder)
        self._offsets.extend(np.zeros(1))

    def extend(self, rows: Ragged) -> None:
        self._offsets.extend(rows.offsets[1:].astype(np.int64) + self._values.size)
        self._values.extend(rows.values)

    def finish(self, kind: type[R]) -> R:
        return kind(self._values.finish(), self._offsets.finish())
