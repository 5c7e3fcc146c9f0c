"""The CVB0 update (Asuncion et al. 2009), over distinct (document, word) pairs:

    gamma_k  ∝  (N_wk - gamma_k + beta) (N_dk - gamma_k + alpha_k) / (N_k + V beta)

A pair's responsibilities gamma are kept as 16-bit multiples of 1 / 32768, and the counts change by exactly
what was kept. Row `step` of `gamma` holds LANES topics of each stream in turn, so it is read in order.
"""

import numpy as np

from topictk.backends.lda.grid import STREAMS
from topictk.backends.lda.tables import ALPHA, INVERSE, LIVE, MOVED, SIZE, WEIGHTS
from topictk.numerics.arrays import Array
from topictk.numerics.compiled import kernel
from topictk.numerics.lanes import LANES, Lanes, larger, load, multiply_add, prefetch, spread, store, total

_UNIT = np.float32(1 / 32768)
# Keeps a weight positive where rounding has left a count below its own token, and clear of denormals.
_TINY = 1e-18


@kernel
def update(
    documents: Array,
    words: Array,
    counts: Array,
    gamma: Array,
    by_document: Array,
    by_word: Array,
    work: Array,
    beta: float,
    relaxation: float,
    most_excluded: np.float32,
) -> None:
    """Move each gamma of a cell `relaxation` times the way to its update.

    The counts are taken without `most_excluded` tokens of the pair, which is 1 in CVB0. The four streams
    share each loop over topics: a loop of two or three turns would cost more than its body.
    """
    width = by_word.shape[1]
    zero, half, tiny = spread(0.0), spread(0.5), spread(_TINY)
    betas, kept, reach = spread(beta), spread(1 - relaxation), np.float32(relaxation / _UNIT)
    for step in range(len(words)):
        if step % 32 == 0:
            for topic in range(0, width, LANES):
                size = larger(load(work, SIZE, topic) + load(work, MOVED, topic), betas)
                store(work, INVERSE, topic, load(work, LIVE, topic) / size)
        soon = min(step + 2, len(words) - 1)
        d = documents[step, 0], documents[step, 1], documents[step, 2], documents[step, 3]
        w = words[step, 0], words[step, 1], words[step, 2], words[step, 3]
        c = counts[step, 0], counts[step, 1], counts[step, 2], counts[step, 3]
        coming = words[soon, 0], words[soon, 1], words[soon, 2], words[soon, 3]

        def weigh(document: int, word: int, count: np.float32, step: int, s: int, topic: int) -> Lanes:
            less = spread(min(count, most_excluded) * -_UNIT)
            old = load(gamma, step, STREAMS * topic + LANES * s)
            in_topic = multiply_add(less, old, load(by_word, word, topic) + betas)
            in_document = load(by_document, document, topic) + load(work, ALPHA, topic)
            product = larger(in_topic * multiply_add(less, old, in_document), tiny)
            return store(work, WEIGHTS + s, topic, product * load(work, INVERSE, topic))

        sum0 = sum1 = sum2 = sum3 = zero
        for topic in range(0, width, LANES):
            sum0 = sum0 + weigh(d[0], w[0], c[0], step, 0, topic)
            sum1 = sum1 + weigh(d[1], w[1], c[1], step, 1, topic)
            sum2 = sum2 + weigh(d[2], w[2], c[2], step, 2, topic)
            sum3 = sum3 + weigh(d[3], w[3], c[3], step, 3, topic)
        scales = reach / total(sum0), reach / total(sum1), reach / total(sum2), reach / total(sum3)

        for topic in range(0, width, LANES):
            moved = load(work, MOVED, topic)
            for s in range(STREAMS):
                prefetch(by_word, coming[s], topic)
                place, count = STREAMS * topic + LANES * s, spread(c[s] * _UNIT)
                old = load(gamma, step, place)
                new = load(work, WEIGHTS + s, topic) * spread(scales[s]) + (kept * old + half)
                change = store(gamma, step, place, larger(new, zero)) - old
                store(by_word, w[s], topic, multiply_add(count, change, load(by_word, w[s], topic)))
                store(by_document, d[s], topic, multiply_add(count, change, load(by_document, d[s], topic)))
                moved = multiply_add(count, change, moved)
            store(work, MOVED, topic, moved)
