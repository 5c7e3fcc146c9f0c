"""From scikit-learn's ways of giving data, seeds and threads to topictk's."""

import warnings
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_matrix, issparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from topictk.api.arguments import whole_number
from topictk.numerics.arrays import Matrix
from topictk.numerics.threads import Workers, usable_cores

RandomState: TypeAlias = int | np.random.RandomState | None


def seed_of(random_state: RandomState) -> int:
    """An integer is used as it is, so that it means what `seed` does in `topictk.fit`."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(np.iinfo(np.int32).max))
    return whole_number(random_state, "random_state", 0)


def workers_of(n_jobs: int | None) -> Workers:
    """None is one thread, -1 is every core, and -2 all but one."""
    if isinstance(n_jobs, int) and n_jobs < 0:
        return Workers(max(usable_cores() + 1 + n_jobs, 1))
    return Workers(1 if n_jobs is None else whole_number(n_jobs, "n_jobs", 1))


def checked_matrix(estimator: Any, data: object, *, fitting: bool) -> Matrix:
    """An array, or a CSR matrix that a kernel can trust: indices in range, sorted and not repeated."""
    matrix = validate_data(
        estimator, data, accept_sparse="csr", dtype=[np.float64, np.float32], reset=fitting
    )
    if not issparse(matrix):
        return matrix
    matrix = csr_matrix(matrix, copy=True)
    matrix.check_format(full_check=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def warn_unsettled(converged: bool, max_passes: int) -> None:
    if not converged:
        message = f"The fit had not settled after {max_passes} passes. Raise max_passes."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
