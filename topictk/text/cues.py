"""Which cleaning steps a text may need, told from its pairs of bytes. Most texts need none."""

from itertools import product
from string import ascii_letters

import numpy as np

from topictk.numerics.arrays import Array

CONTROL, ENTITY, TAG, SCHEME, PATH, LINE_END_HYPHEN, ACRONYM, UNSPACED = (1 << bit for bit in range(8))
ANY = 0xFF


def pair_cues() -> Array:
    """For each pair of bytes, as first * 256 + second, the steps that it calls for."""
    letters = ascii_letters.encode()
    pairs = np.zeros((256, 256), np.uint8)
    for cue, firsts, seconds in (
        (ANY, b"&", letters + b"#"),  # an entity can stand for any character
        (TAG, b"<", letters + b"/!?"),
        (SCHEME, b":", b"/"),
        (SCHEME, b"o", b":"),
        (PATH, letters, b"/"),
        (LINE_END_HYPHEN, b"-\xad", b"\r\n"),
        (ACRONYM, b"U", b"S"),
        (ACRONYM, b"I", b"T"),
        (ACRONYM, b"W", b"H"),
    ):
        for pair in product(firsts, seconds):
            pairs[pair] |= cue
    pairs[:3] |= CONTROL
    pairs[[0xE0, 0xE1, *range(0xE3, 0xF1)]] |= UNSPACED
    return pairs.ravel()
