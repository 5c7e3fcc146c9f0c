"""The loops that touch every byte or every token."""

import numpy as np

from topictk.numerics.arrays import Array
from topictk.numerics.compiled import kernel

SEPARATOR, LETTER, JOINER, SUFFIX, QUOTE = range(5)
"""The kinds of byte. A joiner counts only before a letter, and neither it nor a suffix starts a chunk.
A quote starts a chunk that runs, unchanged, up to the next zero byte."""

_ONE = np.uint64(1)
_BYTE = np.uint64(8)
_HALF = np.uint64(32)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def cues_in(text: bytes, pair_cues: Array) -> int:
    """The union of the cues of all neighbouring bytes."""
    found = 0
    pair = np.uint16(ord(" "))
    for at in range(len(text)):
        pair = np.uint16(pair << 8 | text[at])
        found |= pair_cues[pair]
    return found | int(pair_cues[np.uint16(pair << 8)])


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
    open-addressed, with rows (key, check << 32 | chunk + 1). A chunk of up to 8 bytes is its own key. A
    longer one is known by a 64-bit hash, with its last 4 bytes as the check.

    Returns the number of known chunks. It stops early when `starts` is full.
    """
    mask = np.uint64(len(table) - 1)
    at = found = np.uint64(0)  # unsigned, or every index would be tested for being negative
    for row in range(len(row_ends)):
        row_end = np.uint64(row_ends[row])
        while at < row_end:
            kind = kinds[text[at]]
            if kind != LETTER and kind != QUOTE:
                at += _ONE
                continue
            first, quoted = at, kind == QUOTE
            packed = hashed = np.uint64(0)
            while True:
                byte = np.uint64(text[at] if quoted else lower[text[at]])
                packed = (packed << _BYTE) | byte
                hashed = (hashed ^ (hashed >> _HALF) ^ byte) * salt
                at += _ONE
                kind = kinds[text[at]]
                if kind != LETTER:
                    if quoted:
                        if text[at] == 0:
                            break
                    elif kind != SUFFIX and (kind != JOINER or kinds[text[at + _ONE]] != LETTER):
                        break
            short = at - first <= _BYTE
            key, check = (packed, np.uint64(0)) if short else (hashed, packed << _HALF)
            slot = ((key * salt) >> _HALF) & mask
            while table[slot, 1] and (table[slot, 0] != key or (table[slot, 1] ^ check) >> _HALF):
                slot = (slot + _ONE) & mask
            if not table[slot, 1]:
                end = starts[known]
                for place in range(first, at):
                    spellings[end] = text[place] if quoted else lower[text[place]]
                    end += 1
                spellings[end] = 0
                known += 1
                starts[known] = end + 1
                table[slot, 0] = key
                table[slot, 1] = check | np.uint64(known)
                if known == len(starts) - 1:
                    return known
            chunks[found] = np.int32(table[slot, 1]) - 1
            found += _ONE
            at += _ONE if kind != QUOTE else np.uint64(0)  # what ended the chunk starts no other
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
                slot = (slot + _ONE) & mask
            table[slot, 0] = old[entry, 0]
            table[slot, 1] = old[entry, 1]


@kernel
def expand(ids: Array, offsets: Array, starts: Array, values: Array, out: Array, out_offsets: Array) -> None:
    """Replace every id by `values[starts[id] : starts[id + 1]]`. `values` and `out` have one to spare."""
    size = np.uint64(0)
    for row in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            chunk = np.uint64(ids[at])
            first, count = np.uint64(starts[chunk]), np.uint64(starts[chunk + _ONE] - starts[chunk])
            out[size] = values[first]  # nearly every chunk has one word or none: no branch between those
            if count > _ONE:
                for place in range(_ONE, count):
                    out[size + place] = values[first + place]
            size += count
        out_offsets[row + 1] = size


@kernel
def select(ids: Array, offsets: Array, mapping: Array, out: Array, out_offsets: Array) -> None:
    """Replace every id by `mapping[id]`, leaving out the negative ones."""
    size = np.uint64(0)
    for row in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            mapped = mapping[np.uint32(ids[at])]
            out[size] = mapped
            size += np.uint64(mapped >= 0)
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
