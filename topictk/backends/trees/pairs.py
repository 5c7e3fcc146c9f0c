"""Rows of the matrix of all distances, computed when they are asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse

from topictk.backends.trees.limits import BLOCK_ROWS
from topictk.backends.trees.pair_kernels import finish_tile
from topictk.core.errors import InputError
from topictk.numerics.arrays import Floats, Ints, Matrix
from topictk.numerics.distances import squared_euclidean, squared_norms
from topictk.numerics.products import Panel, row_products
from topictk.numerics.threads import Workers, blocks


@dataclass(frozen=True)
class Measure:
    """How far apart two points are, as a formula that `Pairs` may have a quicker way to compute."""

    distances: Callable[[Matrix, Matrix], Floats]
    of_means: bool = False
    """Whether the linkage's distance between two clusters is this measure of their means."""
    root: bool = False
    """Whether to take the square root."""
    ward: bool = False
    """Whether to multiply by 2 n_A n_B / (n_A + n_B), for points that are the means of clusters."""


def one_minus_product(a: Matrix, b: Matrix) -> Floats:
    """The cosine distance between rows of length 1 and, between their means, the average one."""
    return 1 - row_products(a, b)


class Pairs:
    """The float32 distances between points, each of which is the mean of `sizes` rows."""

    def __init__(self, points: Matrix, sizes: Floats, measure: Measure, workers: Workers) -> None:
        self.count = len(sizes)
        self._points, self._measure, self._workers = points, measure, workers
        self._spans = blocks(self.count, Panel.ROWS)
        self._shares = (0.5 / sizes if measure.ward else np.full(self.count, 0.5)).astype(np.float32)
        self._panels: list[Panel] = []
        # A tile t becomes own[i] + own[j] + scale * t.
        own: Floats = np.zeros(self.count)
        self._scale = 1.0
        if sparse.issparse(points) and measure.distances in (squared_euclidean, one_minus_product):
            self._panels = workers.map(lambda span: Panel(points[slice(*span)]), self._spans)
            squared = measure.distances is squared_euclidean
            own, self._scale = (squared_norms(points), -2.0) if squared else (own + 0.5, -1.0)
        self._own = own.astype(np.float32)

    def fill(self, chosen: Ints, out: Floats, places: Ints, start: int = 0) -> None:
        """out[places] = the distances from the chosen points to the points from `start` on."""
        parts = [
            (self._points[chosen[begin:end]], chosen[begin:end], places[begin:end])
            for begin, end in blocks(len(chosen), BLOCK_ROWS // 2 if self._panels else BLOCK_ROWS)
        ]

        def fill_tile(job: tuple[int, tuple[Matrix, Ints, Ints]]) -> None:
            panel, (block, points, rows) = job
            first, end = max(self._spans[panel][0], start), self._spans[panel][1]
            out[rows, first - start : end - start] = self._tile(block, points, panel, slice(first, end))

        self._workers.map(fill_tile, product(range(start // Panel.ROWS, len(self._spans)), parts))

    def _tile(self, block: Matrix, points: Ints, panel: int, columns: slice) -> Floats:
        if self._panels:
            tile = self._panels[panel].products(block, columns.start % Panel.ROWS)
        else:
            with np.errstate(over="ignore"):
                tile = np.array(self._measure.distances(block, self._points[columns]), np.float32, order="C")
        own, shares = self._own, self._shares
        if not finish_tile(tile, own[points], own[columns], self._scale, shares[points], shares[columns]):
            raise InputError("The distances between rows are too large to hold. Scale the values down.")
        return np.sqrt(tile, out=tile) if self._measure.root else tile
