"""The loops that take a block of text from bytes to word numbers.

Indices are unsigned, or each would be tested for being negative. Few branches depend on the text, as the
processor would often guess them wrong.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from topictk.numerics.arrays import Array
from topictk.numerics.compiled import kernel
from topictk.text.tokenize.cues import BEFORE

PUNCTUATION, NEW_SENTENCE, DASH, LINE_END = 1, 2, 4, 8
"""The roles of a byte between two chunks. The first two are a token's *break*: what came before it."""

STARTS, CAPITAL, CONTINUES, QUOTES = 16, 32, 64, 128
"""The roles of a byte in a chunk. A quoted chunk runs, unchanged, up to the next zero byte."""

_ZERO, _ONE, _EIGHT, _SIXTEEN, _HALF, _LAST, _BITS = map(np.uint64, (0, 1, 8, 16, 32, 63, 64))
_EACH_BYTE = np.uint64(0x0101010101010101)
_CAPITALS, _QUOTES, _LINE_ENDS = (np.uint64(role) * _EACH_BYTE for role in (CAPITAL, QUOTES, LINE_END))
_PUNCTUATION, _SENTENCES, _DASHES = (
    np.uint64(role) * _EACH_BYTE for role in (PUNCTUATION, NEW_SENTENCE, DASH)
)
_GATHER = np.uint64(0x0102040810204080)
_FIRST_BYTES = np.array(
    [(1 << 8 * min(max(size - skip, 0), 8)) - 1 for skip in (0, 8) for size in range(17)], np.uint64
).reshape(2, 17)
"""[0, n] keeps what n bytes have in their first 8, and [1, n] in their next 8."""


@kernel
def cues_in(text: Array, offsets: Array, marks: Array, windows: Array, out: Array) -> None:
    """Add each row's cues to `out`. `windows[place, byte]` has the cues that allow the byte there.

    Windows are tried only where `marks`, which comes 8 bytes to a number, has a 1.
    """
    row = 0
    for eighth in range(len(marks)):
        marked = marks[eighth]
        while marked:
            at = 8 * eighth + np.int64(trailing_zeros(marked) // _EIGHT)
            marked &= marked - _ONE
            while at >= offsets[row + 1]:
                row += 1
            cues = -1
            for place in range(8):
                near = at + place - BEFORE
                cues &= windows[place, text[near] if offsets[row] <= near < offsets[row + 1] else 32]
            out[row] |= cues


@kernel
def look_up(pairs: Array, table: Array, out: Array) -> None:
    """Look up each byte with the next, where `pairs[i]` is the 2 bytes from i."""
    for at in range(np.uint64(len(pairs))):
        out[at] = table[pairs[at]]


@kernel
def cut(text: Array, roles: Array, bounds: Array) -> int:
    """Write the start and stop of each chunk to `bounds`, and return how many chunks there are.

    The text and its roles come 8 bytes to a number, fill a multiple of 64 bytes, and end with zeros. What is
    not quoted is lower-cased in place. 64 bytes are taken at a time, with a bit for each.
    """
    found = inside = quoting = _ZERO
    for first in range(_ZERO, np.uint64(len(roles)), _EIGHT):
        starts = continues = quotes = quoted = _ZERO
        for at in range(_EIGHT):
            eight = roles[first + at]
            starts |= _bits(eight, STARTS) << at * _EIGHT
            continues |= _bits(eight, CONTINUES) << at * _EIGHT
            quotes |= eight & _QUOTES
        if quotes | quoting:
            quotes = _ZERO
            for at in range(_BITS):
                eighth, shift = first + at // _EIGHT, at % _EIGHT * _EIGHT
                opens = roles[eighth] >> shift + np.uint64(7) & ~quoting & _ONE
                quoting = (quoting | opens) & np.uint64(text[eighth] >> shift & np.uint64(255) != _ZERO)
                roles[eighth] &= ~(quoting * np.uint64(CAPITAL) << shift)
                quotes |= opens << at
                quoted |= quoting << at
        for at in range(_EIGHT):
            text[first + at] |= roles[first + at] & _CAPITALS
        continues |= quoted
        starts |= quoted | inside & continues
        # Adding a start to its run of ones carries through the rest of the run, and so flips it.
        chunks = (continues + starts ^ continues) & continues | starts
        before = chunks << _ONE | inside
        edges, touching, inside = chunks ^ before | quotes, quotes & before, chunks >> _LAST
        while edges:
            edge = np.uint64(trailing_zeros(edges))
            bounds[found] = first * _EIGHT + edge
            found += _ONE
            if touching and touching >> edge & _ONE:  # a quote ends the chunk before it
                bounds[found] = first * _EIGHT + edge
                found += _ONE
            edges &= edges - _ONE
    return int(found >> _ONE)


@kernel(inline=True)
def _bits(eight: np.uint64, role: int) -> np.uint64:
    """A bit for each of 8 bytes: whether it has the role."""
    return (eight // np.uint64(role) & _EACH_BYTE) * _GATHER >> np.uint64(56)


@kernel
def breaks_between(roles: Array, bounds: Array, out: Array) -> None:
    """Each chunk's break, where `roles[i]` holds the roles of the 8 bytes from i.

    A hyphen beside a space is a dash, and an empty line counts as punctuation.
    """
    stop = _ZERO
    for chunk in range(np.uint64(len(out))):
        start = np.uint64(bounds[chunk + chunk])
        found = roles[stop] & _FIRST_BYTES[0, min(start - stop, _EIGHT)]
        lines = found & _LINE_ENDS
        again = lines & lines - _ONE
        if start - stop > _EIGHT:
            for at in range(stop + _EIGHT, start):
                role = roles[at] & np.uint64(255)
                again |= role & _LINE_ENDS if found & _LINE_ENDS else _ZERO
                found |= role
        ends = found & (_SENTENCES | _DASHES * np.uint64(start - stop > _ONE))
        out[chunk] = (found & _PUNCTUATION | again != _ZERO) * PUNCTUATION + (ends != _ZERO) * NEW_SENTENCE
        stop = np.uint64(bounds[chunk + chunk + _ONE])


@kernel
def number(
    eights: Array,
    bounds: Array,
    table: Array,
    keys: Array,
    salt: np.uint64,
    known: int,
    adding: bool,
    wanted: Array,
    chunks: Array,
    firsts: Array,
) -> int:
    """Number the chunks, the new ones from `known`. Returns how many are new, and `firsts` says where.

    `eights[i]` is the 8 bytes from i, and `table` is open-addressed. A chunk's key is its first 16 bytes,
    with a hash of any others mixed into the second 8. `wanted` has room for each token's. The steps are loops
    of their own, so that the processor fetches many slots at once.
    """
    mask, new = np.uint64(len(table) - 1), 0
    for token in range(np.uint64(len(chunks))):
        first, stop = np.uint64(bounds[token + token]), np.uint64(bounds[token + token + _ONE])
        size = min(stop - first, _SIXTEEN)
        head, tail = eights[first] & _FIRST_BYTES[0, size], eights[first + _EIGHT] & _FIRST_BYTES[1, size]
        if stop - first > _SIXTEEN:
            for at in range(first + _SIXTEEN, stop, _EIGHT):
                tail = _stirred(_stirred(tail, salt), salt) + eights[min(np.uint64(at), stop - _EIGHT)]
            tail = _stirred(tail, salt) + stop - first
        wanted[token, 0], wanted[token, 1], chunks[token] = head, tail, _slot(head, tail, salt) & mask
    for token in range(len(chunks)):
        chunks[token] = table[chunks[token]]
    for token in range(len(chunks)):
        chunk = chunks[token]
        chunks[token] *= keys[chunk, 0] ^ wanted[token, 0] | keys[chunk, 1] ^ wanted[token, 1] == _ZERO
    for token in range(len(chunks)):
        if chunks[token] or not wanted[token, 0]:
            continue
        head, tail = wanted[token, 0], wanted[token, 1]
        slot = _slot(head, tail, salt) & mask
        chunk = table[slot]
        while chunk and keys[chunk, 0] ^ head | keys[chunk, 1] ^ tail:
            slot = slot + _ONE & mask
            chunk = table[slot]
        if adding and not chunk:
            table[slot] = chunk = np.uint32(known + new)
            keys[chunk, 0], keys[chunk, 1], firsts[new] = head, tail, token
            new += 1
        chunks[token] = chunk
    return new


@kernel(inline=True)
def _stirred(key: np.uint64, salt: np.uint64) -> np.uint64:
    return (key ^ key >> _HALF) * salt


@kernel(inline=True)
def _slot(head: np.uint64, tail: np.uint64, salt: np.uint64) -> np.uint64:
    return _stirred(_stirred(tail, salt) + head, salt) >> _HALF


@kernel
def rehash(keys: Array, table: Array, salt: np.uint64) -> None:
    """Fill an empty table for `number`. The common chunks came early, and so keep the best places."""
    mask = np.uint64(len(table) - 1)
    for chunk in range(1, len(keys)):
        slot = _slot(keys[chunk, 0], keys[chunk, 1], salt) & mask
        while table[slot]:
            slot = slot + _ONE & mask
        table[slot] = chunk


@kernel
def join(text: Array, bounds: Array, out: Array) -> None:
    """Write the stretches of the text, with a zero after each."""
    size = _ZERO
    for string in range(len(bounds)):
        first, length = np.uint64(bounds[string, 0]), np.uint64(bounds[string, 1] - bounds[string, 0])
        for at in range(length):
            out[size + at] = text[first + at]
        size += length
        out[size] = 0
        size += _ONE


@kernel
def traits_of(text: Array, bounds: Array, traits: Array, out: Array) -> None:
    """For each stretch of the text, the union of its bytes' `traits`."""
    for string in range(len(bounds)):
        found = 0
        for at in range(np.uint64(bounds[string, 0]), np.uint64(bounds[string, 1])):
            found |= traits[text[at]]
        out[string] = found


@kernel
def expand(
    chunks: Array,
    offsets: Array,
    breaks: Array,
    meanings: Array,
    several: Array,
    out: Array,
    out_offsets: Array,
    out_breaks: Array,
) -> None:
    """Write the words of each chunk, after a 0 where punctuation came first.

    A chunk's meaning is its one word. If that is negative, `several` has from the opposite place: the number
    of words, the break that the chunk itself ends with, and the words. The outputs have one to spare.
    """
    for token in range(len(chunks)):  # a loop of its own, so that no branch waits for the table
        chunks[token] = meanings[np.uint32(chunks[token])]
    size = _ZERO
    for row in range(len(offsets) - 1):
        pending, gaps = np.uint64(NEW_SENTENCE), _ZERO
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            word, before = chunks[at], np.uint64(breaks[at])
            out[size], out_breaks[size + _ONE] = 0, 0
            out_breaks[size] = pending | before & (gaps | np.uint64(NEW_SENTENCE))
            size += before & gaps
            gaps = np.uint64(PUNCTUATION)  # before a row's first chunk stands the end of another row
            if word >= 0:
                out[size] = word
                size += _ONE
                pending = _ZERO
            else:
                for place in range(several[-word]):
                    out[size] = several[2 - word + place]
                    size += _ONE
                    out_breaks[size] = 0
                pending = np.uint64(several[1 - word] | out_breaks[size])
        out_offsets[row + 1] = size
