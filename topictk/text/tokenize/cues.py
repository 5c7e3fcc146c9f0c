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

BEFORE = 3
"""A cue is found at a pair of bytes, and may ask for so many before it, in a window of 8."""

ACRONYMS = ("US", "IT", "WHO")
"""Common subjects that lower-casing would turn into English stop words. A recipe may have more."""


def of_acronym(position: int) -> int:
    return 1 << (16 + position % 15)


@cache
def tables(acronyms: tuple[str, ...]) -> tuple[Array, Array]:
    """Whether each pair of bytes may be a cue, and (8, 256) the cues that allow each byte in each place."""
    every, small, letters = bytes(range(256)), ascii_lowercase.encode(), ascii_letters.encode()
    word, high = letters + digits.encode() + b"_", every[128:]
    edge = every.translate(None, word)
    # (cue, the bytes allowed in each place before its pair, and in each from there on)
    patterns = [
        (CONTROL, [], [b"\0\1\2"]),
        (UNSPACED, [], [bytes([0xE0, 0xE1, *range(0xE3, 0xF1)])]),
        (ENTITY, [], [b"&", letters + b"#", word]),
        (TAG, [], [b"<", letters + b"/!?"]),
        (LINE_END_HYPHEN, [small + high], [b"-\xad", b"\r\n", small + high + b"\n"]),
        (DOT_NET, [every.translate(None, word + b".@-")], [b".", b"Nn", b"Ee", b"Tt", edge]),
        (_SLASHES, [], [b":", b"/", b"/"]),
        (_MAILTO, [b"i", b"l", b"t"], [b"o", b":"]),
        (_COUNTRY, [word + high, b".", small], [small, b"/"]),
        (_DOT_COM, [b".", small, small], [small, b"/"]),
    ]
    for at, acronym in enumerate(acronyms):
        patterns.append((of_acronym(at), [edge], [*(bytes([byte]) for byte in acronym.encode()), edge]))
    windows = np.zeros((8, 256), np.int32)
    for cue, before, after in patterns:
        places = [*[every] * (BEFORE - len(before)), *before, *after, *[every] * 4]
        for window, allowed in zip(windows, places, strict=False):
            window[list(allowed)] |= cue
    pairs = windows[BEFORE] & windows[BEFORE + 1, :, None] != 0  # the first byte of a pair is its low one
    return pairs.view(np.uint8).ravel(), windows
