"""The loops that touch every token, once it has a number."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topictk.numerics.arrays import Array
from topictk.numerics.compiled import kernel

_ZERO, _ONE, _SIX, _HALF, _LAST, _MOST = map(np.uint64, (0, 1, 6, 32, 63, 4095))
_ALL = np.uint64(0xFFFFFFFF)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def count(
    ids: Array,
    offsets: Array,
    mapping: Array,
    tokens: Array,
    ends: Array,
    indices: Array,
    data: Array,
    indptr: Array,
    times: Array,
    seen: Array,
) -> None:
    """Append each row's `mapping[id]`, unless negative, to the tokens and to the matrix of counts.

    `times` has a zero for each column. `seen[0]` has a bit for each column, and `seen[1]` for each 64 of
    those, so that a row's columns are found in order without sorting.
    """
    size, entries = np.uint64(ends[0]), np.uint64(indptr[0])
    for row in range(len(offsets) - 1):
        start = size
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            tokens[size] = mapped = mapping[np.uint32(ids[at])]
            size += np.uint64(mapped >= 0)
        for at in range(start, size):
            column = np.uint64(tokens[at])
            times[column] += 1
            seen[0, column >> _SIX] |= _ONE << (column & _LAST)
            seen[1, column >> _SIX >> _SIX] |= _ONE << (column >> _SIX & _LAST)
        for high in range(np.uint64(len(times)) + _MOST >> _SIX >> _SIX):
            groups, seen[1, high] = seen[1, high], 0
            while groups:
                group = high << _SIX | np.uint64(trailing_zeros(groups))
                column = group << _SIX | np.uint64(trailing_zeros(seen[0, group]))
                indices[entries], data[entries], times[column] = column, times[column], 0
                entries += _ONE
                seen[0, group] &= seen[0, group] - _ONE
                groups &= groups - np.uint64(seen[0, group] == _ZERO)
        ends[row + 1], indptr[row + 1] = size, entries


@kernel
def tally(ids: Array, offsets: Array, first_row: int, counted: Array, mapping: Array, totals: Array) -> None:
    """Add the counted rows to `totals[mapping[id]]`, which holds (rows, occurrences, last row + 1)."""
    for row in range(len(offsets) - 1):
        stamp = first_row + row + 1
        if counted[stamp - 1]:
            for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
                term = np.uint32(mapping[np.uint32(ids[at])])
                totals[term, 0] += totals[term, 2] != stamp
                totals[term, 1] += 1
                totals[term, 2] = stamp


@kernel
def occur(ids: Array, offsets: Array, counted: Array, totals: Array) -> None:
    """Add to `totals[id]` its occurrences in the counted rows."""
    for row in range(len(offsets) - 1):
        if counted[row]:
            for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
                totals[np.uint32(ids[at])] += 1


@kernel
def holds(ids: Array, offsets: Array, wanted: Array, out: Array) -> None:
    """Mark the rows that hold an id that is `wanted`."""
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            if wanted[ids[at]]:
                out[row] = True
                break


@kernel
def squeeze(ids: Array, offsets: Array, mapping: Array) -> None:
    """In place, make one 0 of each run of ids that `mapping` takes to 0, and leave out negative ids."""
    size = start = np.uint64(0)
    for row in range(len(offsets) - 1):
        before, stop = False, np.uint64(offsets[row + 1])
        for at in range(start, stop):
            if ids[at] >= 0:
                kept = mapping[np.uint32(ids[at])] != 0
                ids[size] = ids[at] * kept
                size += np.uint64(kept | before)
                before = kept
        start, offsets[row + 1] = stop, size


@kernel
def fingerprint(ids: Array, offsets: Array, zeros: bool, out: Array) -> None:
    """A 64-bit hash of each row's ids in order, skipping id 0 unless `zeros`. A row with none gets 0."""
    for row in range(len(offsets) - 1):
        total = place = _ZERO
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            kept = np.uint64(zeros | (ids[at] != 0))
            place += kept
            # A sum, so that no word waits for the hash of the one before.
            total += _mixed(_mixed(place << _HALF, ids[at]), 0) * kept
        out[row] = total


@kernel
def checksums(spelled: Array, steps: Array, out: Array) -> None:
    """The CRC-32 of each word that a zero byte ends, given the table of its `steps`."""
    word, value = _ZERO, _ALL
    for at in range(len(spelled)):
        byte = np.uint64(spelled[at])
        out[word] = value ^ _ALL
        value = steps[(value ^ byte) & np.uint64(255)] ^ value >> np.uint64(8) | _ALL * np.uint64(
            byte == _ZERO
        )
        word += np.uint64(byte == _ZERO)


@kernel
def lots(ids: Array, offsets: Array, values: Array, out: Array) -> None:
    """A 64-bit hash of each row's `values[id]` in order, skipping id 0. A row with none gets 0."""
    for row in range(len(offsets) - 1):
        total = place = np.uint64(0)
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            place += np.uint64(ids[at] != 0)
            total += np.uint64(values[np.uint32(ids[at])]) * place
        out[row] = _mixed(_mixed(total, 0), 0) if place else np.uint64(0)


@kernel(inline=True)
def _mixed(hashed: np.uint64, word: int) -> np.uint64:
    hashed = (hashed + np.uint64(word) + _ONE) * _MIXER
    return hashed ^ (hashed >> _HALF)


@kernel
def endings(
    ids: Array,
    offsets: Array,
    bounds: Array,
    powers: Array,
    sums: Array,
    places: Array,
    hashes: Array,
    out: Array,
) -> int:
    """Hash the last `len(powers) - 1` words of each run between `bounds` that has any. Returns how many do.

    `out` gets their starts, stops, rows and numbers of words, and id 0 is no word. The hash is a polynomial
    in `powers[1]`, and so the difference of two running `sums`. No loop then ends with a run, which the
    processor could not foresee. `sums` and `places` are one longer than `ids`.
    """
    size, base = _ZERO, powers[1]
    for at in range(len(ids)):
        places[at], sums[size + _ONE] = size, ids[at]
        size += np.uint64(ids[at] != 0)
    places[len(ids)], sums[0], total = size, _ZERO, _ZERO
    for at in range(_ONE, size + _ONE):
        sums[at] = total = total * base + _mixed(sums[at], 0)
    found, row = _ZERO, 0
    for run in range(len(bounds) - 1):
        start, stop = bounds[run], bounds[run + 1]
        while start >= offsets[row + 1]:
            row += 1
        end = places[np.uint64(stop)]
        length = end - places[np.uint64(start)]
        last = min(length, len(powers) - 1)
        hashes[found] = sums[np.uint64(end)] - sums[np.uint64(end - last)] * powers[np.uint64(last)]
        out[0, found], out[1, found], out[2, found], out[3, found] = start, stop, row, length
        found += np.uint64(length > 0)
    return int(found)


@kernel
def matches(keys: Array, wanted: Array, table: Array, places: Array, kinds: Array) -> int:
    """Write the places of the keys that are `wanted`, and their positions there. Returns how many.

    `table` comes full of -1, and its length is a power of two, far more than `wanted` has.
    """
    mask, found = np.uint64(len(table) - 1), 0
    for kind in range(len(wanted)):
        slot = _mixed(wanted[kind], 0) >> _HALF & mask
        while table[slot] >= 0:
            slot = slot + _ONE & mask
        table[slot] = kind
    for at in range(len(keys)):
        slot = _mixed(keys[at], 0) >> _HALF & mask
        while table[slot] >= 0 and wanted[table[slot]] != keys[at]:
            slot = slot + _ONE & mask
        places[found], kinds[found] = at, table[slot]
        found += table[slot] >= 0
    return found


@kernel
def neighbours(ids: Array, offsets: Array, first: Array, second: Array, places: Array, rows: Array) -> int:
    """Write where an id's `first` shares a bit with the next one's `second`, and return how often."""
    found = np.uint64(0)
    for row in range(len(offsets) - 1):
        before = np.uint8(0)
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            word = np.uint32(ids[at])
            places[found], rows[found] = at - _ONE, row
            found += np.uint64(before & second[word] != 0)
            before = first[word]
    return int(found)


@kernel
def pair_keys(
    ids: Array,
    places: Array,
    rows: Array,
    counted: Array,
    positions: Array,
    width: int,
    bits: int,
    first: int,
    out: Array,
) -> int:
    """For the counted `neighbours`, write (left * width + right) << bits | first + row. Returns how many."""
    found = _ZERO
    for pair in range(len(places)):
        at = np.uint64(places[pair])
        key = positions[np.uint32(ids[at])] * width + positions[np.uint32(ids[at + _ONE])]
        out[found] = key << bits | first + rows[pair]
        found += np.uint64(counted[np.uint32(rows[pair])])
    return int(found)


@kernel
def runs(found: Array, bits: int, out: Array) -> int:
    """From sorted `pair_keys`, write each (pair, occurrences, rows) from column 1. Returns how many."""
    size, before, times, rows = _ZERO, np.int64(-1), np.int64(0), np.int64(0)
    for key in found:
        same = np.int64(key >> bits == before >> bits)
        size += np.uint64(1 - same)
        times, rows, before = times * same + 1, rows * same + (key != before), key
        out[0, size], out[1, size], out[2, size] = key >> bits, times, rows
    return int(size)
