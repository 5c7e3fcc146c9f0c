"""The steps of EM that NumPy would take several passes for."""

import math

import numpy as np

from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.compiled import kernel
from topictk.numerics.lanes import (
    LANES,
    Lanes,
    aligned_copy,
    larger,
    largest,
    load,
    multiply_add,
    padded,
    spread,
    store,
    total,
)

# Shares below e to this power become 0, since float32 sums of denormal numbers are very slow.
_NEGLIGIBLE = -40.0
_LEAST_SHARE = math.exp(_NEGLIGIBLE)
_SLIGHT_SHARE = 0.01


def to_shares(scores: Floats, offsets: Floats, labels: Ints) -> float:
    """Turn each row of scores + offsets into shares, in place, and note its largest in `labels`.

    Returns the sum over the rows of ln Σ exp. A padded float32 table is quickest, and its padding ends as 0.
    """
    k, lifts = len(offsets), np.full((1, padded(len(offsets))), -np.inf, np.float32)
    lifts[0, :k] = offsets - offsets.max()
    table, shift = scores, float(offsets.max()) * len(scores)
    if scores.shape[1] != padded(k) or scores.dtype != np.float32 or not scores.flags.c_contiguous:
        tops = scores.max(axis=1, keepdims=True)
        table, shift = aligned_copy(scores - tops), shift + float(tops.sum(dtype=np.float64))
    summed = _to_shares(table, lifts, labels)
    if table is not scores:
        scores[:] = table[:, :k]
    return shift + summed


@kernel
def _to_shares(scores: Floats, lifts: Floats, labels: Ints) -> float:
    width, lowest, summed = scores.shape[1], spread(-np.inf), 0.0
    for row in range(len(scores)):
        tops = lowest
        for at in range(0, width, LANES):
            tops = larger(tops, load(scores, row, at) + load(lifts, 0, at))
        # A long row's scores are too large to take the lifts exactly, so the top comes off first.
        top, masses = largest(tops), spread(0.0)
        for at in range(0, width, LANES):
            gaps = load(scores, row, at) - spread(top) + load(lifts, 0, at)
            masses = masses + store(scores, row, at, _exp(gaps))
        mass = total(masses)
        for at in range(0, width, LANES):
            store(scores, row, at, load(scores, row, at) / spread(mass))
        summed += np.float64(top) + math.log(mass)
    for row in range(len(scores)):
        best, most = 0, scores[row, 0]
        for cluster in range(1, width):
            best, most = cluster if scores[row, cluster] > most else best, max(most, scores[row, cluster])
        labels[row] = best
    return summed


@kernel(inline=True)
def _exp(powers: Lanes) -> Lanes:
    """To five digits, as the 32nd power of a Taylor series. It is 0 for a negligible power."""
    part, value = larger(powers, spread(_NEGLIGIBLE - 1)) * spread(-1 / 32), spread(1.0)
    for term in range(10, 0, -1):
        value = multiply_add(value, part * spread(1 / term), spread(1.0))
    for _ in range(5):
        value = value * value
    return larger(spread(1.0) / value - spread(_LEAST_SHARE), spread(0.0))


@kernel
def add_labelled(
    data: Floats, indices: Ints, indptr: Ints, rows: Ints, labels: Ints, sign: float,
    words: Floats, tokens: Floats, sizes: Floats,
) -> None:  # fmt: skip
    """Add `sign` times each of these rows to its cluster. k-means gives none to a row of zeros."""
    for row in rows:
        if labels[row] < 0:
            continue
        cluster, length = np.uint32(labels[row]), 0.0
        for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            words[np.uint32(indices[at]), cluster] += sign * data[at]
            length += data[at]
        tokens[cluster] += sign * length
        sizes[cluster] += sign


@kernel
def add_shared(data: Floats, indices: Ints, indptr: Ints, rows: Ints, shares: Floats, words: Floats) -> None:
    """words += counts[rows].T @ shares, in padded tables. It skips shares of 0, as most of them are."""
    for i, row in enumerate(rows):
        for cluster in range(0, shares.shape[1], LANES):
            part = load(shares, i, cluster)
            if largest(part) > 0:
                for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                    word = indices[at]
                    store(
                        words, word, cluster, multiply_add(spread(data[at]), part, load(words, word, cluster))
                    )


@kernel
def smooth(words: Floats, smoothing: float, scales: Floats, out: Floats) -> None:
    for word in range(len(words)):
        for cluster in range(words.shape[1]):
            out[word, cluster] = (max(words[word, cluster], 0.0) + smoothing) * scales[cluster]


@kernel
def leave_out(
    data: Floats,
    indices: Ints,
    indptr: Ints,
    shares: Floats,
    words: Floats,
    sums: Floats,
    smoothing: float,
    scores: Floats,
) -> None:
    """Take each row's own counts out of the clusters by which `scores` were made.

    `words` are the clusters' (words, k) counts with the smoothing, and `sums` their sums.
    """
    for row in range(shares.shape[0]):
        for cluster in range(shares.shape[1]):
            share = shares[row, cluster]
            if share > _SLIGHT_SHARE:
                change, length = 0.0, 0.0
                for at in range(indptr[row], indptr[row + 1]):
                    held = words[indices[at], cluster]
                    change += data[at] * np.log(np.float32(max(held - share * data[at], smoothing) / held))
                    length += data[at]
                rest = max(sums[cluster] - share * length, smoothing * len(words))
                scores[row, cluster] += change - length * math.log(rest / sums[cluster])
