"""LDA over blocks: each document is fitted by CVB0 to fixed topics, and the topics to the documents' sums.

No pair is left out of its word's counts, which nothing remembers it by, and in which it is one among many.
The priors stay those that the sample gave.
"""

from dataclasses import replace

import numpy as np

from topictk.backends.lda.params import LdaParams
from topictk.backends.lda.seed_words import Seeds
from topictk.core.backend import Sums, Task
from topictk.core.fit import Fit
from topictk.numerics.arrays import Array, Floats, frozen
from topictk.numerics.compiled import kernel
from topictk.numerics.lanes import LANES, aligned_copy, aligned_zeros, larger, load, spread, store, total
from topictk.numerics.threads import balanced_blocks

# A document is done when a turn moves less than this share of its tokens between topics.
_TOLERANCE = 0.02
_MAX_TURNS = 20
# The topics have settled when a pass adds less than this to a token's log-probability.
_WORTHWHILE = 0.002
# Plain passes creep. Each goes this many times as far, in logarithms.
_RELAXATION = 1.7
# Pairs x topics between two chances for Ctrl-C.
_CALL_WORK = 1 << 26
_TINY = 1e-30
# The rows of `work`.
_ALPHA, _IN_DOCUMENT, _BEFORE, _WEIGHTS = range(4)


def block_sums(fit: Fit, task: Task[LdaParams]) -> Sums:
    assert fit.topic_word is not None
    matrix, k, phi = task.matrix, task.k, aligned_copy(fit.topic_word.T)
    entries = (
        frozen(matrix.indptr, np.int64),
        frozen(matrix.indices, np.int32),
        frozen(matrix.data, np.float32),
    )
    sums, work = aligned_zeros(len(phi), k), aligned_zeros(4, k)
    gamma = aligned_zeros(int(np.diff(matrix.indptr).max()), k)
    work[_ALPHA, :k] = fit.arrays["alpha"]
    for start, stop in balanced_blocks(matrix.indptr, 1 + matrix.nnz * (k + 16) // _CALL_WORK):
        task.workers.progress()
        _add_documents(*entries, start, stop, phi, gamma, work, sums)
    return {"words": sums[:, :k]}


def block_update(fit: Fit, sums: Sums, task: Task[LdaParams]) -> tuple[Fit, bool]:
    """Until it has settled, `topic_word` is what steers the next pass: over-relaxed, and with the seeds."""
    assert fit.topic_word is not None
    real, tokens = sums["words"] + np.float32(fit.info["beta"]), float(sums["words"].sum(dtype=np.float64))
    seeds, weights = (
        Seeds.find(task.params, task.k, task.matrix, task.vocabulary, task.counted_as),
        real.copy(),
    )
    weights[:, : len(seeds.names)] += seeds.counts * np.float32(
        tokens / task.matrix.data.sum(dtype=np.float64)
    )
    steps = np.log(_probabilities(weights) / fit.topic_word.T)
    settled = float(np.einsum("wk,wk->", weights, steps, dtype=np.float64)) <= _WORTHWHILE * tokens
    if not settled:
        weights *= np.exp(np.float32(_RELAXATION - 1) * steps.clip(-1, 1, out=steps), out=steps)
    info = fit.info | {"converged": settled, "form": "blocks"}
    return replace(fit, topic_word=_probabilities(real if settled else weights).T, info=info), settled


def _probabilities(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=0, dtype=np.float64).astype(np.float32))


@kernel
def _add_documents(
    offsets: Array, words: Array, counts: Array, start: int, stop: int,
    phi: Array, gamma: Array, work: Array, sums: Array,
) -> None:  # fmt: skip
    """gamma_k ∝ phi_wk (N_dk - gamma_k + alpha_k), from a first guess by the word and the prior alone."""
    width, zero = phi.shape[1], spread(0.0)
    for row in range(start, stop):
        first, length, tokens = offsets[row], offsets[row + 1] - offsets[row], np.float32(0)
        for topic in range(0, width, LANES):
            store(work, _IN_DOCUMENT, topic, zero)
        for i in range(length):
            word, count, mass = words[first + i], counts[first + i], zero
            for topic in range(0, width, LANES):
                mass = mass + store(gamma, i, topic, load(phi, word, topic) * load(work, _ALPHA, topic))
            scale = spread(np.float32(1) / max(total(mass), np.float32(_TINY)))
            for topic in range(0, width, LANES):
                new = store(gamma, i, topic, load(gamma, i, topic) * scale)
                store(work, _IN_DOCUMENT, topic, load(work, _IN_DOCUMENT, topic) + spread(count) * new)
            tokens += count

        for _ in range(_MAX_TURNS):
            for topic in range(0, width, LANES):
                store(work, _BEFORE, topic, load(work, _IN_DOCUMENT, topic))
            for i in range(length):
                word, count, mass = words[first + i], counts[first + i], zero
                own = spread(min(count, np.float32(1)))
                for topic in range(0, width, LANES):
                    others = larger(load(work, _IN_DOCUMENT, topic) - own * load(gamma, i, topic), zero)
                    weight = load(phi, word, topic) * (others + load(work, _ALPHA, topic))
                    mass = mass + store(work, _WEIGHTS, topic, weight)
                scale = spread(np.float32(1) / max(total(mass), np.float32(_TINY)))
                for topic in range(0, width, LANES):
                    old = load(gamma, i, topic)
                    change = store(gamma, i, topic, load(work, _WEIGHTS, topic) * scale) - old
                    store(work, _IN_DOCUMENT, topic, load(work, _IN_DOCUMENT, topic) + spread(count) * change)
            moved = zero
            for topic in range(0, width, LANES):
                moved = moved + larger(load(work, _IN_DOCUMENT, topic) - load(work, _BEFORE, topic), zero)
            if total(moved) < _TOLERANCE * tokens:
                break

        for i in range(length):
            word, many = words[first + i], spread(counts[first + i])
            for topic in range(0, width, LANES):
                store(sums, word, topic, load(sums, word, topic) + many * load(gamma, i, topic))
