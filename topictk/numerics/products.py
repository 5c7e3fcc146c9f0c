"""Products of sparse matrices."""

import numpy as np
from scipy import sparse

from topictk.numerics.arrays import Floats, Matrix


def row_products(a: Matrix, b: Matrix) -> Floats:
    """a @ b.T as a dense float64 array. Both are sparse or both dense."""
    product = a.astype(np.float64) @ b.astype(np.float64).T
    return np.asarray(product.toarray() if sparse.issparse(product) else product)
