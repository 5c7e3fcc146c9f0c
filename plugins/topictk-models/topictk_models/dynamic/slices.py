"""The times at which the topics are kept, and the words that rows use at each."""

import numpy as np

from topictk.plugin import Array, Floats, InputError, Ints, Sparse

_ROUNDS = 100


def slice_times(time: Floats, most: int) -> Floats:
    """The distinct times or, if they are too many, the centres of a k-means of them. Ascending."""
    times, rows = np.unique(time[np.isfinite(time)], return_counts=True)
    if len(times) < 2:
        found = "they all have the same" if len(times) else "none of them has one"
        raise InputError(
            f"The dynamic model needs documents from at least two times, but {found}. "
            "Check `corpus.time`, or use the backend lda."
        )
    if len(times) <= most:
        return times
    centres = times[(2 * np.arange(most) + 1) * len(times) // (2 * most)]
    for _ in range(_ROUNDS):
        members = np.unique(nearest(centres, times), return_inverse=True)[1]
        centres = np.bincount(members, rows * times) / np.bincount(members, rows)
    return centres


def nearest(centres: Floats, time: Floats) -> Ints:
    """Each time's slice. A missing time gets the number after the last slice's."""
    return np.where(np.isfinite(time), np.searchsorted((centres[1:] + centres[:-1]) / 2, time), len(centres))


class Layout:
    """The (slice, word) pairs that occur in some rows, which stand in for words in the E-step.

    Rows with no time have a slice of their own, after the others.
    """

    def __init__(self, matrix: Sparse, time: Floats, times: Floats) -> None:
        self.times, self._width = times, matrix.shape[1]
        cells = np.repeat(nearest(times, time) * self._width, np.diff(matrix.indptr)) + matrix.indices
        used = np.zeros((len(times) + 1) * self._width, bool)
        used[cells] = True
        self._cells = np.flatnonzero(used)
        self.places = np.cumsum(used, dtype=np.uint32)[cells] - 1
        """Each entry's pair."""
        self.words = self._cells % self._width
        """Each pair's word."""

    def pack(self, table: Array) -> Array:
        """(pairs, k) from (slices, words, k). Without the last slice, its pairs are left out."""
        flat = table.reshape(-1, table.shape[2])
        return flat.take(self._cells[: np.searchsorted(self._cells, len(flat))], axis=0)

    def unpack(self, values: Array) -> Array:
        table = np.zeros((len(self.times) + 1, self._width, values.shape[1]), values.dtype)
        table.reshape(-1, values.shape[1])[self._cells] = values
        return table
