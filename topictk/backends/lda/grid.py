"""The (document, word) pairs, cut into a grid of cells that threads can update without locks.

Documents and words are each cut into `side` ranges. The cells of one diagonal share no document and no
word, so they run at once, and a pass is the `side` diagonals in turn (Yan, Xu and Qi 2009).
"""

from dataclasses import dataclass

import numpy as np

from topictk.numerics.arrays import Array, Sparse
from topictk.numerics.compiled import kernel
from topictk.numerics.threads import Workers

STREAMS = 4
# Pairs x topics in a cell: about half a millisecond, which pays for handing it to a thread.
_CELL_WORK = 1_000_000
_MAX_SIDE = 16


@dataclass(frozen=True, eq=False)
class Cell:
    """Pairs in arrays of shape (steps, STREAMS), filled up with pairs of count 0.

    Documents ascend down each column, so the pairs of a step seldom share one, and the processor can
    work on all of them at once.
    """

    documents: Array
    words: Array
    counts: Array


def diagonals(matrix: Sparse, topics: int, workers: Workers) -> list[list[Cell]]:
    side = 1
    while side < _MAX_SIDE and matrix.nnz * (topics + 16) >= _CELL_WORK * (2 * side) ** 2:
        side *= 2
    # A sample is enough to balance the ranges of words.
    sample = np.sort(matrix.indices[:: max(1, matrix.nnz // 20_011)])
    word_edges = sample[len(sample) * np.arange(1, side) // side]
    word_ranges = np.searchsorted(word_edges, np.arange(matrix.shape[1]), "right")
    edges = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, side + 1))

    def cut_band(band: int) -> list[Cell]:
        offsets, words, counts = rows_of(matrix, edges[band], edges[band + 1])
        _count(words, word_ranges, pairs := np.zeros(side, np.int64))
        steps = -(-pairs // STREAMS)
        bounds = np.concatenate([[0], np.cumsum(steps)])
        # The filling belongs to its cell too, or two threads would write to one row.
        whole = (
            np.full((bounds[-1], STREAMS), edges[band], np.int32),
            np.repeat([0, *word_edges], steps * STREAMS).astype(np.int32).reshape(-1, STREAMS),
            np.zeros((bounds[-1], STREAMS), np.float32),
        )
        _deal(offsets, words, counts, edges[band], word_ranges, bounds, bounds * STREAMS, *whole)
        return [Cell(*(array[bounds[i] : bounds[i + 1]] for array in whole)) for i in range(side)]

    bands = workers.map(cut_band, range(side))
    return [[bands[band][(band + shift) % side] for band in range(side)] for shift in range(side)]


def rows_of(matrix: Sparse, start: int, stop: int) -> tuple[Array, Array, Array]:
    """Some rows as (offsets, words, counts), copied into the one set of types that kernels take."""
    offsets = matrix.indptr[start : stop + 1].astype(np.int64)
    part = slice(offsets[0], offsets[-1])
    return offsets - offsets[0], matrix.indices[part].astype(np.int32), matrix.data[part].astype(np.float32)


@kernel
def _count(words: Array, word_ranges: Array, pairs: Array) -> None:
    for word in words:
        pairs[word_ranges[word]] += 1


@kernel
def _deal(
    offsets: Array,
    words: Array,
    counts: Array,
    first_document: int,
    word_ranges: Array,
    bounds: Array,
    places: Array,
    cell_documents: Array,
    cell_words: Array,
    cell_counts: Array,
) -> None:
    """Deal rows out to the cells that start at the steps `bounds`, filling one stream after another."""
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            cell = word_ranges[words[entry]]
            step, stream = places[cell] // STREAMS, places[cell] % STREAMS
            cell_documents[step, stream] = first_document + row
            cell_words[step, stream] = words[entry]
            cell_counts[step, stream] = counts[entry]
            if step + 1 < bounds[cell + 1]:
                places[cell] += STREAMS
            else:
                places[cell] = bounds[cell] * STREAMS + stream + 1
