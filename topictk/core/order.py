"""An order of rows that follows from what they hold, so that no result depends on how a file was sorted."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np

from topictk.core.mapped import release
from topictk.numerics.arrays import Array, Floats, Ints, Sparse
from topictk.numerics.threads import balanced_blocks

_ENTRIES_PER_BLOCK = 1 << 16


def hash_counts(counts: Sparse) -> Array:
    """(rows,) uint64. Whole numbers hash alike whether they are held as integers or as floats."""
    hashes = np.zeros(counts.shape[0], np.uint64)
    for start, stop in balanced_blocks(counts.indptr, 1 + counts.nnz // _ENTRIES_PER_BLOCK):
        ends = counts.indptr[start : stop + 1]
        entries, filled = slice(ends[0], ends[-1]), np.diff(ends) > 0
        words = counts.indices[entries].astype(np.uint64) << np.uint64(32)
        terms = _mixed(words | counts.data[entries].astype(np.float32).view(np.uint32))
        hashes[start:stop][filled] = np.add.reduceat(terms, (ends[:-1] - ends[0])[filled])
        release(counts.indices[entries], counts.data[entries])
    release(counts.indices, counts.data)
    return hashes


def hash_values(values: Floats) -> Array:
    """(rows,) uint64. Each column is scaled from 0 to 1 first, so that its unit makes no difference."""
    hashes = np.zeros(len(values), np.uint64)
    for column in values.T:
        low, high = np.fmin.reduce(column, initial=np.inf), np.fmax.reduce(column, initial=-np.inf)
        with np.errstate(all="ignore"):
            scaled = np.nan_to_num((column - low) / (high - low)).astype(np.float32) + np.float32(0)
        hashes = _mixed(hashes + scaled.view(np.uint32))
    return hashes


def hash_documents(hashes: Array, parents: Ints) -> Array:
    """(documents,) uint64, from the hashes of each one's rows and their places in it."""
    firsts = np.flatnonzero(np.diff(parents, prepend=-1))
    places = (np.arange(len(parents)) - firsts[parents]).astype(np.uint64)
    return np.add.reduceat(_mixed(hashes + places), firsts)


def checksums(content: Callable[[int], bytes], rows: Ints) -> Ints:
    return np.fromiter((zlib.crc32(content(row)) for row in rows.tolist()), np.int64, len(rows))


def sorted_rows(hashes: Array, tie_breaks: Callable[[Ints], Sequence[Array]]) -> Ints:
    """The rows by their hashes, then by each of the keys that `tie_breaks` gives for the tied ones."""
    order = np.argsort(hashes)
    same = np.diff(hashes[order]) == 0
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    if len(tied):
        rows = order[tied]
        order[tied] = rows[np.lexsort([rows, *reversed(tie_breaks(rows)), hashes[rows]])]
    return order


def _mixed(bits: Array) -> Array:
    """SplitMix64's step, which spreads any change of its input over all 64 bits."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return np.asarray(bits ^ bits >> np.uint64(31))
