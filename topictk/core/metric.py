"""The contract for a distance between rows."""

from abc import ABC, abstractmethod

from topictk.core.component import Component
from topictk.numerics.arrays import Floats, Matrix


class Metric(Component, ABC):
    unscaled: bool = False
    """Whether, on a table, it sees the values before standardising."""

    @abstractmethod
    def distances(self, a: Matrix, b: Matrix) -> Floats:
        """(rows of a, rows of b). Both are sparse or both dense, and `a` is a block of modest size."""
