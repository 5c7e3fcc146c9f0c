"""A hash that is the same in every batch and process."""

import numpy as np

from topictk.numerics.arrays import Array
from topictk.numerics.compiled import kernel


@kernel
def hash_rows(ids: Array, offsets: Array, values: Array, out: Array) -> None:
    """A 64-bit hash of each row's `values[id]` in order, skipping the zeros. A row with none gets 0."""
    for row in range(len(offsets) - 1):
        total = place = np.uint64(0)
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            value = values[np.uint32(ids[at])]
            kept = np.uint64(value != 0)
            place += kept * np.uint64(0x9E3779B97F4A7C15)
            mixed = (value ^ place) * np.uint64(0xBF58476D1CE4E5B9)
            mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x94D049BB133111EB)
            total += (mixed ^ mixed >> np.uint64(29)) * kept
        out[row] = total
