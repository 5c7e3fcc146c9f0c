"""The CVB0 update (Asuncion et al. 2009), over distinct (document, word) pairs:

    gamma_k  ∝  (N_wk - gamma_k + beta) (N_dk - gamma_k + alpha_k) / (N_k + V beta)

A pair's responsibilities gamma are kept as 16-bit multiples of 1 / 32768, and the counts change by exactly
what was kept. Row `step` of `gamma` holds LANES topics of each stream in turn, so it is read in order.
"""

import numpy as np

from topictk.backends.lda.grid import STREAMS
from topictk.backends.lda.tables import ALPHA, INVERSE, LIVE, MOVED, MOVING, SIZE, WEIGHTS
from topictk.numerics.arrays import Array
from topictk.numerics.compiled import kernel
from topictk.numerics.lanes import (
    LANES,
    add_to_rows,
    larger,
    load,
    load_quad,
    load_rows,
    multiply_add,
    prefetch,
    spread,
    spread_quad,
    spread_row,
    store,
    totals,
)

_UNIT = np.float32(1 / 32768)
# Keeps a weight positive where rounding has left a count below its own token, and clear of denormals.
_TINY = 1e-18
# The steps that share one reading of N_k.
_STRETCH = 32
# gamma outgrows every cache, and the processor doesn't read far enough ahead by itself.
_AHEAD = 2048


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
    are the parts of a quad.
    """
    width = by_word.shape[1]
    zero, half, tiny = spread_quad(0.0), spread_quad(0.5), spread_quad(_TINY)
    betas, kept, reach = spread_quad(beta), spread_quad(1 - relaxation), spread_quad(relaxation / _UNIT)
    alphas, inverses = (ALPHA, ALPHA, ALPHA, ALPHA), (INVERSE, INVERSE, INVERSE, INVERSE)
    for first in range(0, len(words), _STRETCH):
        for topic in range(0, width, LANES):
            size = larger(load(work, SIZE, topic) + load(work, MOVED, topic), spread(beta))
            store(work, INVERSE, topic, load(work, LIVE, topic) / size)
            store(work, MOVING, STREAMS * topic, zero)

        for step in range(first, min(first + _STRETCH, len(words))):
            soon = min(step + 2, len(words) - 1)
            d = documents[step, 0], documents[step, 1], documents[step, 2], documents[step, 3]
            w = words[step, 0], words[step, 1], words[step, 2], words[step, 3]
            coming = words[soon, 0], words[soon, 1], words[soon, 2], words[soon, 3]
            count = spread_row(counts, step) * spread_quad(_UNIT)
            less, sums = larger(zero - count, spread_quad(-most_excluded * _UNIT)), zero
            for topic in range(0, width, LANES):
                place = STREAMS * topic
                prefetch(gamma, step, place + _AHEAD)
                old = load_quad(gamma, step, place)
                in_topic = multiply_add(less, old, load_rows(by_word, w, topic) + betas)
                in_document = load_rows(by_document, d, topic) + load_rows(work, alphas, topic)
                product = larger(in_topic * multiply_add(less, old, in_document), tiny)
                sums = sums + store(work, WEIGHTS, place, product * load_rows(work, inverses, topic))
            scale = reach / totals(sums)

            for topic in range(0, width, 2 * LANES):
                for s in range(STREAMS):
                    prefetch(by_word, coming[s], topic)
            for topic in range(0, width, LANES):
                place = STREAMS * topic
                old = load_quad(gamma, step, place)
                new = load_quad(work, WEIGHTS, place) * scale + (kept * old + half)
                change = count * (store(gamma, step, place, larger(new, zero)) - old)
                add_to_rows(by_word, w, topic, change)
                add_to_rows(by_document, d, topic, change)
                store(work, MOVING, place, load_quad(work, MOVING, place) + change)

        for topic in range(0, width, LANES):
            add_to_rows(work, (MOVED, MOVED, MOVED, MOVED), topic, load_quad(work, MOVING, STREAMS * topic))
