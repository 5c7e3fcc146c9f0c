"""The space of rows that are compared by dot products: all rows under cosine, and sparse Euclidean ones."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import issparse

from topictk.backends.kmeans import dot_kernels as kernels
from topictk.backends.kmeans.space import Partition, Space
from topictk.numerics.arrays import Bools, Floats, Ints, Matrix, frozen
from topictk.numerics.lanes import aligned_copy, aligned_zeros, padded
from topictk.numerics.threads import Workers, blocks, serial_blas

_FEATURES_PER_PRODUCT = 2048


class ProductSpace(Space):
    dtype = np.float32

    def __init__(self, matrix: Matrix, spherical: bool) -> None:
        self._matrix, self.spherical, self.sparse = matrix, spherical, issparse(matrix)
        count, self.features = matrix.shape
        if self.sparse:
            data, indices, indptr = matrix.data, matrix.indices, matrix.indptr
        else:
            data = _within_float32(matrix).reshape(-1)
            indices, indptr = np.arange(self.features), np.arange(count + 1) * self.features
        data, indptr = frozen(data, np.float32), frozen(indptr, np.int64)
        self._csr = data, frozen(indices, np.int32), indptr, self.sparse
        self.row_length = len(data) / max(count, 1)

        squares = np.empty(count)
        kernels.square_rows(data, indptr, squares)
        self.usable = squares > 0 if spherical else np.ones(count, bool)
        self._own = self.usable.astype(np.float64) if spherical else squares
        lengths = np.sqrt(squares, out=np.ones(count), where=self.usable & spherical)
        self._scales = (1 / lengths).astype(np.float32)

    def take(self, rows: Ints) -> Space:
        return ProductSpace(self._matrix[rows], self.spherical)

    def partition(self, labels: Ints, k: int, workers: Workers) -> Partition:
        sums = aligned_zeros(self.features, k)
        for begin, end in blocks(len(self), self.rows_per_call(8)):
            workers.progress()
            kernels.add_rows(*self._csr, self._scales, labels, sums, begin, end)
        return Partition(
            labels, np.bincount(labels, minlength=k), sums, _squares(sums)[:k], np.zeros(len(self))
        )

    def move(self, partition: Partition, rows: Ints) -> int:
        p = partition
        data = *self._csr, self._scales, self._own, self.spherical
        state = p.labels, p.sizes, p.sums, p.squares, p.margins, p.overlaps
        return kernels.move_rows(*data, *state, rows, aligned_zeros(4, p.k))

    def costs(self, partition: Partition) -> Floats:
        if self.spherical:
            return np.asarray(np.maximum(partition.sizes - np.sqrt(partition.squares), 0))
        own = np.bincount(partition.labels, self._own, partition.k)
        return np.asarray(np.maximum(own - partition.squares / partition.sizes, 0))

    def for_merging(self, partition: Partition, workers: Workers) -> Partition:
        k = partition.k
        products = np.zeros((k, k))
        with serial_blas():
            for start, stop in blocks(self.features, _FEATURES_PER_PRODUCT):
                workers.progress()
                part = partition.sums[start:stop]
                products += (part.T @ part)[:k, :k]
        return replace(partition, overlaps=products / 2)

    def merged(self, partition: Partition, targets: Ints, workers: Workers) -> Partition:
        p, k = partition, int(targets.max()) + 1
        sources = np.flatnonzero(targets != np.arange(p.k))
        kernels.move_columns(p.sums, sources, targets[sources], np.empty(len(sources), np.float32))
        sums = p.sums if padded(k) == padded(p.k) else aligned_copy(p.sums[:, : padded(k)])
        overlaps = p.overlaps.copy()
        np.fill_diagonal(overlaps, p.squares / 2)
        cells = (targets[:, None].astype(np.intp) * k + targets).ravel()
        overlaps = np.asarray(np.bincount(cells, overlaps.ravel()), np.float64).reshape(k, k)
        sizes, squares = np.bincount(targets, p.sizes).astype(p.sizes.dtype), 2 * overlaps.diagonal().clip(0)
        return Partition(targets[p.labels], sizes, sums, squares, p.margins, overlaps)

    def merge_costs(self, partition: Partition) -> Floats:
        squares, sizes, overlaps = partition.squares, partition.sizes, partition.overlaps
        joint = np.maximum(squares[:, None] + squares + 2 * (overlaps + overlaps.T), 0)
        if self.spherical:
            return np.asarray(np.sqrt(squares)[:, None] + np.sqrt(squares) - np.sqrt(joint))
        return np.asarray((squares / sizes)[:, None] + squares / sizes - joint / (sizes[:, None] + sizes))

    def centres(self, partition: Partition) -> Floats:
        divisors = np.sqrt(partition.squares) if self.spherical else partition.sizes
        return np.divide(
            partition.sums[:, : partition.k], np.where(divisors > 0, divisors, 1), dtype=np.float32
        ).T

    def products(self, centres: Floats) -> Callable[[int, int], Floats]:
        """A function from (start, stop) to the (rows, k) dot products of those rows, as they are stored."""
        k, table = len(centres), aligned_zeros(self.features, len(centres))
        table[:, :k] = centres.T

        def multiply(start: int, stop: int) -> Floats:
            dots = np.empty((stop - start, table.shape[1]), np.float32)
            kernels.dot_rows(*self._csr, np.arange(start, stop), table, dots)
            return dots[:, :k]

        return multiply

    def measure(self, centres: Floats) -> Callable[[int, int], Floats]:
        products = self.products(centres)
        squares = 0 if self.spherical else _squares(np.array(centres.T, np.float32, order="C"))

        def distances(start: int, stop: int) -> Floats:
            dots = np.multiply(products(start, stop), self._scales[start:stop, None], dtype=np.float64)
            found = 1 - dots if self.spherical else self._own[start:stop, None] - 2 * dots + squares
            return np.asarray(np.maximum(found, 0))

        return distances

    def unrelated(self, distances: Floats) -> Bools:
        if self.sparse and self.spherical:
            return np.asarray((distances == 1).all(axis=1))
        return super().unrelated(distances)


def _squares(table: Floats) -> Floats:
    squares = np.zeros(table.shape[1])
    kernels.square_columns(table, squares)
    return squares


def _within_float32(matrix: Floats) -> Floats:
    """The rows' directions, where their values might be too large or small for float32."""
    if matrix.dtype == np.float32:
        return matrix
    largest = np.abs(matrix).max(axis=1, keepdims=True)
    return np.asarray(matrix / np.where(largest > 0, largest, 1), np.float32)
