import numba
import numpy as np
import pytest

from topictk.numerics.lanes import aligned_zeros, larger, load, multiply_add, spread, store, total


@numba.njit
def exercise(floats, shorts):
    a, b = load(floats, 0, 0), load(floats, 0, 8)
    store(floats, 1, 0, (a + b) * (a - b) / spread(4.0))
    store(floats, 1, 8, multiply_add(a, b, larger(a, b)))
    return total(store(shorts, 1, 0, load(shorts, 0, 0) + a * a))


def test_operations_agree_with_numpy():
    floats, shorts = aligned_zeros(2, 16), aligned_zeros(2, 8, np.uint16)
    a, b = np.random.default_rng(0).normal(0, 3, (2, 8)).astype(np.float32)
    floats[0], shorts[0] = [*a, *b], np.arange(8) * 9000
    written = exercise(floats, shorts)
    assert floats[1, :8] == pytest.approx((a + b) * (a - b) / 4, rel=1e-5)
    assert floats[1, 8:] == pytest.approx(a * b + np.maximum(a, b), rel=1e-5)
    assert shorts[1].tolist() == (shorts[0] + a * a).astype(int).tolist()
    assert written == shorts[1].sum()


def test_tables_are_padded_and_aligned():
    table = aligned_zeros(3, 9)
    assert (table.shape, table.ctypes.data % 64, table.any()) == ((3, 16), 0, False)
