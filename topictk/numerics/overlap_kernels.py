"""Sums over the columns that two sparse rows share."""

from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.compiled import kernel


@kernel
def add_savings(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    starts: Ints,
    holders: Ints,
    values: Floats,
    count_only: bool,
    out: Floats,
) -> None:
    """out[i, j] += the sum over shared columns of f(a) + f(b) - f(a - b).

    f is |x| for the Manhattan distance, and [x ≠ 0] with `count_only`, for the Hamming distance.
    The first three arrays are one matrix by rows, and the next three are the other by columns.
    """
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            a, column = data[entry], indices[entry]
            for other in range(starts[column], starts[column + 1]):
                b = values[other]
                out[row, holders[other]] += 1.0 + (a == b) if count_only else abs(a) + abs(b) - abs(a - b)
