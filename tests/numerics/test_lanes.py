import numba
import numpy as np
import pytest

from topictk.numerics import lanes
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


@numba.njit
def exercise_quads(table, factors, out):
    rows = lanes.load_rows(table, (2, 0, 2, 1), 8)
    store(out, 0, 0, rows * lanes.spread_row(factors, 1) + lanes.spread_quad(0.5))
    store(out, 1, 0, lanes.totals(lanes.load_quad(out, 0, 0)))
    lanes.add_to_rows(table, (2, 0, 2, 1), 0, rows)


def test_quads_agree_with_numpy():
    rng, out = np.random.default_rng(0), aligned_zeros(2, 32)
    table, factors = rng.normal(size=(3, 16)).astype(np.float32), rng.random((2, 4), np.float32)
    rows, added = table[[2, 0, 2, 1], 8:], table[:, :8] + table[:, 8:] * [[1], [1], [2]]
    exercise_quads(table, factors, out)
    scaled = rows * factors[1, :, None] + 0.5
    assert out[0] == pytest.approx(scaled.ravel(), abs=1e-5)
    assert out[1] == pytest.approx(np.repeat(scaled.sum(axis=1), 8), abs=1e-5)
    assert table[:, :8] == pytest.approx(added, abs=1e-5)


def test_tables_are_padded_and_aligned():
    table = aligned_zeros(3, 9)
    assert (table.shape, table.ctypes.data % 64, table.any()) == ((3, 16), 0, False)
