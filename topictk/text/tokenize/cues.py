"""Which cleaning steps a text may need, told from a few bytes at a time. Most texts need none."""

from functools import cache
from string import ascii_letters, ascii_lowercase, digits

import numpy as np

from topictk.numerics.arrays import Array

CONTROL, ENTITY, TAG, LINE_END_HYPHEN, UNSPACED, DOT_NET = (1 << bit for bit in range(6))
_SLASHES, _MAILTO, _COUNTRY, _DOT_COM = (1 << bit for bit in range(6, 10))
SCHEME, PATH = _SLASHES | _MAILTO, _COUNTRY | _DOT_COM
ACRONYM = 0x7FFF0000
"""Each acronym has one of these bits."""
ANY = 0x7FFFFFFF

BEFORE = 4
"""A cue is found at one byte, and may ask for so many before it, in a window of 8."""

ACRONYMS = ("US", "IT", "WHO")
"""Common subjects that lower-casing would turn into English stop words. A recipe may have more."""


def of_acronym(position: int) -> int:
    return 1 << (16 + position % 15)


@cache
def windows(acronyms: tuple[str, ...]) -> Array:
    """(8, 256): for each place in the window and each byte, the cues that allow it there."""
    every, small, letters = bytes(range(256)), ascii_lowercase.encode(), ascii_letters.encode()
    word, high = letters + digits.encode() + b"_", every[128:]
    edge = every.translate(None, word)
    # (cue, the bytes that each place before it allows, and each place from it on)
    patterns = [
        (CONTROL, [], [b"\0\1\2"]),
        (UNSPACED, [], [bytes([0xE0, 0xE1, *range(0xE3, 0xF1)])]),
        (ENTITY, [b"&"], [letters + b"#", word]),
        (TAG, [b"<"], [letters + b"/!?"]),
        (LINE_END_HYPHEN, [small + high, b"-\xad"], [b"\r\n", small + high + b"\n"]),
        (DOT_NET, [every.translate(None, word + b".@-"), b"."], [b"Nn", b"Ee", b"Tt", edge]),
        (_SLASHES, [b":"], [b"/", b"/"]),
        (_MAILTO, [b"i", b"l", b"t", b"o"], [b":"]),
        (_COUNTRY, [b".", small, small], [b"/"]),
        (_DOT_COM, [b".", small, small, small], [b"/"]),
    ]
    for at, acronym in enumerate(acronyms):
        first, *rest = (bytes([byte]) for byte in acronym.encode())
        patterns.append((of_acronym(at), [edge, first], [*rest, edge]))
    table = np.zeros((8, 256), np.int32)
    for cue, before, after in patterns:
        for place, allowed in enumerate(
            [*[every] * (BEFORE - len(before)), *before, *after, *[every] * 3][:8]
        ):
            table[place, list(allowed)] |= cue
    return table
