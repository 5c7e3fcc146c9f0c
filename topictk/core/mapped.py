"""Arrays that lie in files. A page that has been read counts as the process's memory until it is released."""

import io
import mmap
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from topictk.numerics.arrays import Array, Ints, Matrix

_PIECE_BYTES = 1 << 24

_unchanging: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()


class Spool:
    """A flat array that grows at its end: in a file in `folder`, or for want of one in memory."""

    def __init__(self, dtype: type, folder: Path | None = None) -> None:
        self.size, self._dtype = 0, np.dtype(dtype)
        # The file has no name, so it goes when the last map of it does, however the process ends.
        self._file = tempfile.TemporaryFile(dir=folder) if folder else io.BytesIO()  # noqa: SIM115
        self._close = weakref.finalize(self, self._file.close) if folder else None

    def extend(self, values: Array) -> None:
        self._file.write(np.ascontiguousarray(values, self._dtype).data)
        self.size += len(values)

    def finish(self) -> Array:
        """The array. Nothing can be added after it."""
        if isinstance(self._file, io.BytesIO):
            return np.frombuffer(self._file.getbuffer() if self.size else bytearray(), self._dtype)
        with self._file as file:
            file.flush()
            # Writable, since numba would compile every kernel again for read-only arrays.
            values = np.frombuffer(mmap.mmap(file.fileno(), 0) if self.size else bytearray(), self._dtype)
        allow_release(values)
        return values


def allow_release(array: Array) -> None:
    """Say that the file beneath a mapped array holds all that the array ever will."""
    if (beneath := _map_of(array)) is not None:
        _unchanging.add(beneath)


def release(*arrays: Array) -> None:
    """Give back the pages of those that lie in files. They are read again when they are next used."""
    for array in arrays:
        if (beneath := _map_of(array)) in _unchanging and hasattr(mmap, "MADV_DONTNEED") and array.size:
            assert beneath is not None
            first = np.frombuffer(beneath, np.uint8).ctypes.data
            start, stop = (address - first for address in np.lib.array_utils.byte_bounds(array))
            start -= start % mmap.PAGESIZE
            beneath.madvise(mmap.MADV_DONTNEED, start, stop - start)


def pieces(array: Array) -> Iterator[Array]:
    """Its values in C order, in flat pieces, each of which is released when the next is asked for."""
    flat, step = np.ascontiguousarray(array).reshape(-1), _PIECE_BYTES // array.itemsize
    for start in range(0, len(flat), step):
        yield flat[start : start + step]
        release(flat[start : start + step])


def row_pieces(array: Array) -> Iterator[tuple[int, Array]]:
    """As `pieces`, in whole rows, each after its first row's number."""
    step = max(_PIECE_BYTES // max(array[:1].nbytes, 1), 1)
    for start in range(0, len(array), step):
        yield start, array[start : start + step]
        release(array[start : start + step])


def rows_of(matrix: Matrix, rows: Ints) -> Matrix:
    """`matrix[rows]`. Scattered rows bring in nearly every page of a file, which are released in turn."""
    sparse = sp.issparse(matrix)
    arrays = (matrix.data, matrix.indices) if sparse else (matrix,)
    if (count := arrays[0].nbytes // (4 * _PIECE_BYTES)) < 2:
        return matrix[rows]
    order, parts = np.argsort(rows), []
    for some in np.array_split(rows[order], count):
        parts.append(matrix[some])
        release(*arrays)
    return (sp.vstack(parts, "csr") if sparse else np.concatenate(parts))[np.argsort(order)]


def _map_of(array: Array) -> mmap.mmap | None:
    owner: Any = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.obj if isinstance(owner, memoryview) else owner.base
    return owner if isinstance(owner, mmap.mmap) else None
