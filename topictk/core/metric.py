"""The contract for a distance between rows."""

from abc import ABC, abstractmethod

from topictk.core.component import Component
from topictk.core.table import Table
from topictk.numerics.arrays import Floats, Matrix, Sparse


class Metric(Component, ABC):
    unscaled: bool = False
    """Whether it sees a table's values before standardising, and counts in place of TF-IDF."""

    @abstractmethod
    def distances(self, a: Matrix, b: Matrix) -> Floats:
        """(rows of a, rows of b). Both are sparse or both dense, and `a` is a block of modest size."""


def unscaled_values(metric: Metric, counts: Sparse, table: Table | None) -> Matrix:
    """What an `unscaled` metric compares. To hamming, a category is one feature."""
    if table is None:
        return counts
    return table.values if metric.name == "hamming" else table.encoded()
