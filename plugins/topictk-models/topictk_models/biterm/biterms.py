"""A corpus's biterms, held as the sequences that they come from."""

import math
from typing import Any, Self

import numpy as np

from topictk.plugin import (
    Array,
    Floats,
    Ragged,
    Sparse,
    Task,
    Workers,
    balanced_blocks,
    blocks,
    frozen,
    lanes,
)
from topictk_models.biterm.kernels import STRETCH, assign, shuffle_rows
from topictk_models.biterm.params import parts_for

_BITERMS_PER_CALL = 1 << 20


class Biterms:
    """Rows of places, each with a word. The kernels say how weights and repeats make biterms."""

    def __init__(self, places: Ragged, weights: Array, repeats: Array, window: int, workers: Workers) -> None:
        self._offsets, lengths = places.offsets, np.diff(places.offsets)
        self._rows = frozen(np.repeat(np.arange(len(places), dtype=np.int32), lengths), np.int32)
        self._words = frozen(places.values, np.int32)
        self._amounts = frozen(weights, np.float32), frozen(repeats, np.float32)
        self._window, self._workers = min(window, int(lengths.max())), workers
        self._places_per_call = _BITERMS_PER_CALL // self._window

    @classmethod
    def of(cls, task: Task[Any]) -> Self:
        if task.tokens is None:
            return cls.of_counts(task.matrix, task.params.window, task.workers)
        return cls.of_tokens(task.tokens, task.params.window, task.workers)

    @classmethod
    def of_tokens(cls, tokens: Ragged, window: int, workers: Workers) -> Self:
        size = len(tokens.values)
        return cls(tokens, np.ones(size, np.float32), np.zeros(size, np.float32), window, workers)

    @classmethod
    def of_counts(cls, matrix: Sparse, window: int, workers: Workers) -> Self:
        """The biterms to expect if each row's tokens stood in a random order.

        Each distinct word has one place, so the work doesn't grow with the counts. If they don't all fit
        in a window, the pairs that it meets are a fair sample, and are weighted to stand for the rest.
        """
        order = np.arange(matrix.nnz)
        shuffle_rows(frozen(matrix.indptr, np.int64), frozen(matrix.indices, np.int32), order)
        distinct, lengths = np.diff(matrix.indptr), matrix @ np.ones(matrix.shape[1])
        # Fractions are raised to one token a word on average, or the priors would swamp them.
        raised = np.maximum(lengths, distinct)
        counts = matrix.data[order] * np.repeat((raised / lengths).astype(np.float32), distinct)
        wanted = _share_within(raised, window)
        scales = np.sqrt(wanted / _share_within(distinct, window))
        weights = counts * np.repeat(scales.astype(np.float32), distinct)
        repeats = counts * np.repeat(wanted.astype(np.float32), distinct) * np.maximum(counts - 1, 0) / 2
        return cls(Ragged(matrix.indices[order], matrix.indptr), weights, repeats, window, workers)

    def by_word(self, table: Array) -> Floats:
        """(words, k) how often each word is in a biterm of each topic."""

        def count(part: tuple[int, int]) -> Floats:
            counts = np.zeros(table.shape)
            self._assign(*part, table, self._words, counts)
            return counts

        places = len(self._words)
        parts = blocks(places, math.ceil(places / parts_for(places, len(table))))
        total, *others = self._workers.map(count, parts)
        for counts in others:
            total += counts
        return total

    def by_row(self, table: Array) -> Floats:
        """(rows, k) twice each row's biterms of each topic."""
        counts = np.zeros((len(self._offsets) - 1, table.shape[1]))

        def count(rows: tuple[int, int]) -> None:
            self._assign(int(self._offsets[rows[0]]), int(self._offsets[rows[1]]), table, self._rows, counts)

        self._workers.map(
            count, balanced_blocks(self._offsets, 1 + len(self._words) // self._places_per_call)
        )
        return counts

    def _assign(self, start: int, stop: int, table: Array, targets: Array, counts: Array) -> None:
        columns = STRETCH + 3 * self._window + 2 * lanes.LANES
        scratch = lanes.aligned_zeros(2 * table.shape[1], columns), lanes.aligned_zeros(self._window, columns)
        for first in range(start, stop, self._places_per_call):
            self._workers.progress()
            last = min(first + self._places_per_call, stop)
            assign(self._rows, self._words, *self._amounts, first, last, table, *scratch, targets, counts)


def _share_within(lengths: Array, window: int) -> Floats:
    """The share of the pairs of places, in rows of these lengths, that are less than `window` apart."""
    lengths = np.maximum(lengths, window).astype(np.float64)
    return np.asarray((window - 1) * (2 * lengths - window) / (lengths * (lengths - 1)))
