"""Gustavson's (1978) product of sparse rows with a matrix that is stored by columns, a panel at a time.

A panel holds its frequent columns as dense rows of `frequent`, where `slots` points, and the others as
lists: column c has `values[starts[c] : starts[c + 1]]` in the rows `holders[...]`, which ascend.
Inner indices are unsigned, which spares numba's test for negative ones.
"""

import numpy as np

from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.compiled import kernel


@kernel
def fill_panel(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    slots: Ints,
    frequent: Floats,
    starts: Ints,
    holders: Ints,
    values: Floats,
) -> None:
    """Transpose one panel's rows by a counting sort. `frequent` and `starts` come zeroed."""
    for entry in range(indptr[0], indptr[-1]):
        if slots[indices[entry]] < 0:
            starts[indices[entry]] += 1
    for column in range(1, len(starts)):
        starts[column] += starts[column - 1]
    for row in range(len(indptr) - 2, -1, -1):
        for entry in range(indptr[row], indptr[row + 1]):
            column = indices[entry]
            if slots[column] < 0:
                starts[column] -= 1
                holders[starts[column]] = row
                values[starts[column]] = data[entry]
            else:
                frequent[slots[column], row] = data[entry]


@kernel(reorder=True)
def multiply_panel(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    slots: Ints,
    frequent: Floats,
    starts: Ints,
    holders: Ints,
    values: Floats,
    skip: int,
    out: Floats,
) -> None:
    """out[i, j] += row i · the panel's row `skip` + j."""
    width, shift = out.shape[1], np.uint64(skip)
    waiting, weights = np.empty(4, np.int32), np.empty(4, np.float32)
    for row in range(len(indptr) - 1):
        sums, held = out[row], 0
        for entry in range(indptr[row], indptr[row + 1]):
            column, weight = indices[entry], data[entry]
            if slots[column] < 0:
                first, stop = np.int64(starts[column]), np.int64(starts[column + 1])
                above = stop
                while skip and first < above:
                    middle = (first + above) >> 1
                    first, above = (middle + 1, above) if holders[middle] < skip else (first, middle)
                for other in range(np.uint64(first), np.uint64(stop)):
                    sums[holders[other] - shift] += weight * values[other]
                continue
            waiting[held], weights[held] = slots[column], weight
            held += 1
            # Four frequent columns at a time load and store the sums a quarter as often.
            if held == 4:
                a, b = frequent[waiting[0], skip:], frequent[waiting[1], skip:]
                c, d = frequent[waiting[2], skip:], frequent[waiting[3], skip:]
                wa, wb, wc, wd = weights[0], weights[1], weights[2], weights[3]
                for j in range(width):
                    sums[j] += wa * a[j] + wb * b[j] + wc * c[j] + wd * d[j]
                held = 0
        for left in range(held):
            a, wa = frequent[waiting[left], skip:], weights[left]
            for j in range(width):
                sums[j] += wa * a[j]
