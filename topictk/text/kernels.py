"""The loops that touch every byte or every token."""

import numpy as np

from topictk.numerics.arrays import Array
from topictk.numerics.compiled import kernel

SEPARATOR, LETTER, JOINER, SUFFIX, QUOTE = range(5)
"""The kinds of byte. A joiner counts only before a letter, and neither it nor a suffix starts a chunk.
A quote starts a chunk that runs, unchanged, up to the next zero byte."""

_BYTE = np.uint64(8)
_HALF = np.uint64(32)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def scan(
    text: Array,
    row_ends: Array,
    kinds: Array,
    lower: Array,
    table: Array,
    salt: np.uint64,
    spellings: Array,
    starts: Array,
    known: int,
    chunks: Array,
    offsets: Array,
) -> int:
    """Cut UTF-8 into lower-cased chunks, and number the distinct ones in order of appearance.

    Each row ends in a zero byte. Chunk c is spelled from `spellings[starts[c]]` to a zero byte. `table` is
    open-addressed, with rows (key, chunk + 1). A chunk of up to 8 bytes is its own key, so that only long
    ones are compared. Returns the number of known chunks; it stops early when `starts` is full.
    """
    mask = np.uint64(len(table) - 1)
    at = found = 0
    for row in range(len(row_ends)):
        while at < row_ends[row]:
            byte = text[at]
            kind = kinds[byte]
            if kind != LETTER and kind != QUOTE:
                at += 1
                continue
            # Every chunk is spelled out at the end of the store, and stays there if it is new.
            first = end = starts[known]
            quoted = kind == QUOTE
            packed = hashed = np.uint64(0)
            while True:
                if not quoted:
                    byte = lower[byte]
                spellings[np.uint64(end)] = byte
                packed = (packed << _BYTE) | np.uint64(byte)
                hashed = (hashed ^ (hashed >> _HALF) ^ np.uint64(byte)) * salt
                end += 1
                at += 1
                byte = text[np.uint64(at)]
                kind = kinds[byte]
                if kind != LETTER:
                    if quoted:
                        if byte == 0:
                            break
                    elif kind != SUFFIX and (kind != JOINER or kinds[text[at + 1]] != LETTER):
                        break
            spellings[end] = 0
            short = end - first <= 8
            key = packed if short else hashed << _BYTE
            slot = ((key * salt) >> _HALF) & mask
            while True:
                chunk = np.int64(table[slot, 1]) - 1
                if chunk < 0:
                    table[slot, 0] = key
                    table[slot, 1] = known + 1
                    chunk = np.int64(known)
                    known += 1
                    starts[known] = end + 1
                    if known == len(starts) - 1:
                        return known
                    break
                if table[slot, 0] == key:
                    if short:
                        break
                    other, here = starts[chunk], first
                    while here <= end and spellings[other] == spellings[here]:
                        other += 1
                        here += 1
                    if here > end:
                        break
                slot = (slot + np.uint64(1)) & mask
            chunks[found] = chunk
            found += 1
        offsets[row + 1] = found
    return known


@kernel
def rehash(old: Array, table: Array, salt: np.uint64) -> None:
    """Move the entries of `scan`'s table into a larger, empty one."""
    mask = np.uint64(len(table) - 1)
    for entry in range(len(old)):
        if old[entry, 1]:
            slot = ((old[entry, 0] * salt) >> _HALF) & mask
            while table[slot, 1]:
                slot = (slot + np.uint64(1)) & mask
            table[slot, 0] = old[entry, 0]
            table[slot, 1] = old[entry, 1]


@kernel
def expand(ids: Array, offsets: Array, starts: Array, values: Array, out: Array, out_offsets: Array) -> None:
    """Replace every id by `values[starts[id] : starts[id + 1]]`."""
    size = 0
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            for place in range(starts[ids[at]], starts[ids[at] + 1]):
                out[size] = values[place]
                size += 1
        out_offsets[row + 1] = size


@kernel
def select(ids: Array, offsets: Array, mapping: Array, out: Array, out_offsets: Array) -> None:
    """Replace every id by `mapping[id]`, leaving out the negative ones."""
    size = 0
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            out[size] = mapping[ids[at]]
            size += out[size] >= 0
        out_offsets[row + 1] = size


@kernel
def tally(ids: Array, offsets: Array, first_row: int, counted: Array, mapping: Array, totals: Array) -> None:
    """Add the counted rows to `totals[mapping[id]]`, which holds (rows, occurrences, last row + 1)."""
    for row in range(len(offsets) - 1):
        stamp = first_row + row + 1
        if counted[stamp - 1]:
            for at in range(offsets[row], offsets[row + 1]):
                term = mapping[ids[at]]
                totals[term, 0] += totals[term, 2] != stamp
                totals[term, 1] += 1
                totals[term, 2] = stamp


@kernel
def fingerprint(ids: Array, offsets: Array, out: Array) -> None:
    """A 64-bit hash of each row's ids in order, skipping id 0. A row with no other id gets 0."""
    for row in range(len(offsets) - 1):
        hashed = np.uint64(0)
        for at in range(offsets[row], offsets[row + 1]):
            if ids[at]:
                hashed = (hashed + np.uint64(ids[at])) * _MIXER
                hashed ^= hashed >> _HALF
        out[row] = hashed
