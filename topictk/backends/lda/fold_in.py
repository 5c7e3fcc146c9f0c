"""A document's shares under fixed topics: the fixed point of

    m_k  =  alpha_k + m_k  sum over words w of  c_w phi_wk / (phi_w . m)

scaled to sum to 1. It maximises a concave function, so there is only one, and no other document matters.
"""

import numpy as np

from topictk.backends.lda.grid import rows_of
from topictk.backends.lda.tables import Estimate
from topictk.numerics.arrays import Array, Floats, Sparse
from topictk.numerics.compiled import kernel
from topictk.numerics.lanes import LANES, aligned_zeros, larger, load, spread, store, total
from topictk.numerics.threads import Workers, balanced_blocks

_MOMENTUM = 0.5
# Stop when a turn changes the shares by less than this in all.
_TOLERANCE = 1e-3
_MAX_TURNS = 60
# Pairs x topics in a block of rows: some tens of milliseconds.
_BLOCK_WORK = 4_000_000


def fold_in(matrix: Sparse, word_probabilities: Floats, alpha: Floats, workers: Workers) -> Floats:
    """(rows, k) float32 shares, from (words, k) probabilities."""
    k = len(alpha)
    phi, shares = aligned_zeros(matrix.shape[1], k), np.empty((matrix.shape[0], k), np.float32)
    phi[:, :k] = word_probabilities

    def solve(block: tuple[int, int]) -> None:
        start, stop = block
        work, found = aligned_zeros(4, k), aligned_zeros(stop - start, k)
        work[_ALPHA, :k] = alpha
        _iterate(*rows_of(matrix, start, stop), phi, work, found)
        shares[start:stop] = found[:, :k]

    workers.map(solve, balanced_blocks(matrix.indptr, 1 + matrix.nnz * (k + 16) // _BLOCK_WORK))
    return shares


def expected_by_document(matrix: Sparse, found: Estimate, workers: Workers) -> Floats:
    """(rows, k) about how many of each row's tokens belong to each topic."""
    counts = fold_in(matrix, found.word_probabilities(), found.priors.alpha, workers)
    counts *= np.asarray(matrix.sum(axis=1), np.float32).reshape(-1, 1)
    return counts


# The rows of `work`.
_ALPHA, _TRIAL, _LATEST, _PULL = range(4)


@kernel
def _iterate(offsets: Array, words: Array, counts: Array, phi: Array, work: Array, shares: Array) -> None:
    """Iterate from equal shares, with momentum. Four words share each loop over topics."""
    width, zero = phi.shape[1], spread(0.0)
    for row in range(len(offsets) - 1):
        first, last = offsets[row], offsets[row + 1] - 1
        for topic in range(0, width, LANES):
            store(work, _TRIAL, topic, spread(1.0))
        mass = np.float32(1)
        for turn in range(_MAX_TURNS):
            for entry in range(first, last + 1, 4):
                at = entry, min(entry + 1, last), min(entry + 2, last), min(entry + 3, last)
                w = words[at[0]], words[at[1]], words[at[2]], words[at[3]]
                sum0 = sum1 = sum2 = sum3 = zero
                for topic in range(0, width, LANES):
                    m = load(work, _TRIAL, topic)
                    sum0, sum1 = sum0 + m * load(phi, w[0], topic), sum1 + m * load(phi, w[1], topic)
                    sum2, sum3 = sum2 + m * load(phi, w[2], topic), sum3 + m * load(phi, w[3], topic)
                # Places past the row's end repeat its last word, with no weight.
                r = (
                    counts[at[0]] / total(sum0),
                    counts[at[1]] / total(sum1) * np.float32(entry + 1 <= last),
                    counts[at[2]] / total(sum2) * np.float32(entry + 2 <= last),
                    counts[at[3]] / total(sum3) * np.float32(entry + 3 <= last),
                )
                for topic in range(0, width, LANES):
                    pull = load(work, _PULL, topic)
                    for s in range(4):
                        pull = pull + spread(r[s]) * load(phi, w[s], topic)
                    store(work, _PULL, topic, pull)

            momentum, change, masses = spread(_MOMENTUM if turn else 0.0), zero, zero
            for topic in range(0, width, LANES):
                trial = load(work, _TRIAL, topic)
                m = load(work, _ALPHA, topic) + trial * load(work, _PULL, topic)
                onward = m + momentum * (m - load(work, _LATEST, topic))
                store(work, _TRIAL, topic, larger(onward, m * spread(0.5)))
                store(work, _PULL, topic, zero)
                change = change + larger(m - trial, trial - m)
                masses = masses + store(work, _LATEST, topic, m)
            mass = total(masses)
            if turn and total(change) < _TOLERANCE * mass:
                break

        for topic in range(0, width, LANES):
            store(shares, row, topic, load(work, _LATEST, topic) / spread(mass))
