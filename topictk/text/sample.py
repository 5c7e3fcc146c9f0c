"""The rows from which a corpus's languages and acronyms are told."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from zlib import crc32

import numpy as np

from topictk.numerics.arrays import Ints
from topictk.text.scan import Reading
from topictk.text.tokenize import kernels

_ROWS = 2000
_TOKENS = 400
"""From the start of each row."""
_CRC_STEPS = np.array([crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)], np.uint64)


@dataclass(frozen=True)
class Sample:
    """Rows that have words, in an order that looks random. Of the copies of a text, it has one."""

    reading: Reading
    rows: list[int]
    weights: list[int]
    """How many rows each stands for. If all rows are drawn, that is its copies."""
    tokens: list[Ints]

    def words(self, members: Iterable[int]) -> list[list[str]]:
        rows = [self.tokens[at] for at in members]
        words = self.reading.numbers.words(np.concatenate(rows)) if rows else []
        bounds = accumulate(map(len, rows), initial=0)
        return [list(filter(None, words[start:stop])) for start, stop in pairwise(bounds)]

    def counts(self, members: Iterable[int], most: int) -> Counter[str]:
        """The words of at most so many of these rows."""
        tokens = np.concatenate([self.tokens[at] for at in sorted(members)[:most]])
        words, times = np.unique(tokens, return_counts=True)
        counts = Counter(dict(zip(self.reading.numbers.words(words), times.tolist(), strict=True)))
        del counts[""]
        return counts

    def size(self, members: Iterable[int]) -> int:
        return sum(self.weights[at] for at in members)

    def text(self, at: int, most: int) -> str:
        """The start of a row, of at most so many bytes."""
        return self.reading.texts.bytes_of(self.rows[at])[:most].decode("utf-8", "ignore")


def draw(reading: Reading) -> Sample:
    """The rows are drawn by how their words are spelled, so their order is no matter."""
    spelled = np.empty(len(reading.numbers), np.uint32)  # 0 for ""
    kernels.checksums(reading.numbers.joined(), _CRC_STEPS, spelled)
    firsts = np.cumsum([0, *map(len, reading.blocks)])
    lots = np.zeros(firsts[-1], np.uint64)
    for first, block in zip(firsts, reading.blocks, strict=False):
        kernels.lots(block.values, block.offsets, spelled, lots[first:])
    distinct, rows, copies = np.unique(lots, return_index=True, return_counts=True)
    rows, copies = (part[distinct != 0][:_ROWS] for part in (rows, copies))
    # Or a text with thousands of copies could outweigh the sample.
    weights = copies if len(rows) < _ROWS else np.ones_like(copies)
    blocks = np.searchsorted(firsts, rows, "right") - 1
    places = zip(blocks.tolist(), (rows - firsts[blocks]).tolist(), strict=True)
    tokens = [reading.blocks[block].row(row)[:_TOKENS].copy() for block, row in places]
    return Sample(reading, rows.tolist(), weights.tolist(), tokens)
