"""Distances between the rows of two matrices, both sparse or both dense, as (rows of a, rows of b) float64.

Sparse rows are never made dense: each distance is a sum over the columns that two rows share,
corrected by a figure for each row alone.
"""

import numpy as np
from scipy import sparse

from topictk.numerics.arrays import Bools, Floats, Matrix, Sparse
from topictk.numerics.products import row_products

# Up to this many dense columns, subtracting rows is about as quick as multiplying them, and cancels nothing.
_FEW_COLUMNS = 16
# The share of a sum of squares below which a difference of such sums is rounding error.
_ROUNDING = 1e-14


def squared_norms(rows: Matrix) -> Floats:
    if sparse.issparse(rows):
        return _row_sums(rows, np.square(rows.data, dtype=np.float64))
    return np.asarray(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))


def scale_rows(rows: Matrix, factors: Floats) -> Matrix:
    """Each row times its factor, in float64."""
    if sparse.issparse(rows):
        return _with_values(rows, rows.data * np.repeat(factors, np.diff(rows.indptr)))
    return rows * factors[:, None]


def unit_rows(rows: Matrix) -> Matrix:
    """Rows of length 1, in float64. A row of zeros stays so."""
    return scale_rows(rows, _inverse_root(squared_norms(rows)))


def constant_rows(rows: Matrix) -> Bools:
    return np.asarray(_centred_squares(rows) == 0)


def squared_euclidean(a: Matrix, b: Matrix) -> Floats:
    """‖a‖² + ‖b‖² - 2 a·b"""
    if not sparse.issparse(a):
        if a.shape[1] <= _FEW_COLUMNS or not len(a):
            return _subtracted(a, b, "sqeuclidean")
        # Far from the origin, the three terms would cancel.
        origin = a.mean(axis=0, dtype=np.float64)
        a, b = a - origin, b - origin
    both = np.add.outer(squared_norms(a), squared_norms(b))
    squares = row_products(a, b)
    squares *= -2
    squares += both
    return _without_rounding(squares, both)


def euclidean(a: Matrix, b: Matrix) -> Floats:
    squares = squared_euclidean(a, b)
    return np.sqrt(squares, out=squares)


def manhattan(a: Matrix, b: Matrix) -> Floats:
    if not sparse.issparse(a):
        return _subtracted(a, b, "cityblock")
    both = np.add.outer(_row_sums(a, np.abs(a.data)), _row_sums(b, np.abs(b.data)))
    return _without_rounding(both - _savings(a, b, count_only=False), both)


def cosine(a: Matrix, b: Matrix) -> Floats:
    """A row of zeros has no direction, and is at distance 1 from every row."""
    return _one_minus(row_products(unit_rows(a), unit_rows(b)))


def pearson(a: Matrix, b: Matrix) -> Floats:
    """The centred rows' product is a·b - Σa Σb / columns. A constant row is at distance 1 from every row."""
    a, b = (scale_rows(_centred_if_dense(rows), _inverse_root(_centred_squares(rows))) for rows in (a, b))
    products = row_products(a, b)
    if sparse.issparse(a):
        products -= np.multiply.outer(_row_sums(a, a.data) / a.shape[1], _row_sums(b, b.data))
    return _one_minus(products)


def hamming(a: Matrix, b: Matrix) -> Floats:
    if not sparse.issparse(a):
        return _subtracted(a, b, "hamming")
    both = np.add.outer(np.diff(a.indptr), np.diff(b.indptr))
    return np.asarray((both - _savings(a, b, count_only=True)) / a.shape[1])


def jaccard(a: Matrix, b: Matrix) -> Floats:
    """Two rows of zeros are equal, so they are at distance 0."""
    shared, differing = _presence_counts(a, b)
    return np.asarray(differing / np.maximum(shared + differing, 1))


def matching(a: Matrix, b: Matrix) -> Floats:
    return np.asarray(_presence_counts(a, b)[1] / a.shape[1])


def _presence_counts(a: Matrix, b: Matrix) -> tuple[Floats, Floats]:
    """How many columns are non-zero in both rows (M11), and in just one of them (M01 + M10)."""
    a, b = a != 0, b != 0
    shared = row_products(a, b)
    return shared, np.add.outer(squared_norms(a), squared_norms(b)) - 2 * shared


def _savings(a: Sparse, b: Sparse, count_only: bool) -> Floats:
    from topictk.numerics.overlap_kernels import add_savings

    out = np.zeros((a.shape[0], b.shape[0]))
    by_row, by_column = (
        (side.indptr.astype(np.int64), side.indices.astype(np.int32), side.data.astype(np.float64))
        for side in (a, b.tocsc())
    )
    add_savings(*by_row, *by_column, count_only, out)
    return out


def _subtracted(a: Floats, b: Floats, name: str) -> Floats:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(np.asarray(a, np.float64), np.asarray(b, np.float64), name))


def _centred_if_dense(rows: Matrix) -> Matrix:
    return rows if sparse.issparse(rows) else rows - rows.mean(axis=1, keepdims=True, dtype=np.float64)


def _centred_squares(rows: Matrix) -> Floats:
    """Each row's sum of squares about its own mean."""
    squares = squared_norms(rows)
    if sparse.issparse(rows):
        return _without_rounding(squares - _row_sums(rows, rows.data) ** 2 / rows.shape[1], squares)
    return _without_rounding(squared_norms(_centred_if_dense(rows)), squares * _ROUNDING)


def _one_minus(similarities: Floats) -> Floats:
    return _without_rounding(np.subtract(1, similarities, out=similarities), 1.0)


def _without_rounding(differences: Floats, magnitude: Floats | float) -> Floats:
    """Zero in place of the differences that are only rounding error, so that equal rows are 0 apart."""
    differences[differences <= _ROUNDING * magnitude] = 0
    return differences


def _inverse_root(squares: Floats) -> Floats:
    return np.asarray(np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 0))


def _with_values(rows: Sparse, values: Floats) -> Sparse:
    return sparse.csr_matrix((values, rows.indices, rows.indptr), shape=rows.shape)


def _row_sums(rows: Sparse, values: Floats) -> Floats:
    """The sum for each row of `values`, which stand in for the matrix's own."""
    return np.asarray(_with_values(rows, values) @ np.ones(rows.shape[1]))
