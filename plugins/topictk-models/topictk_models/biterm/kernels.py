"""The E-step over biterms, which are never stored: a window slides along the places of the corpus.

Each biterm is shared among the topics (Yan et al. 2013), and each of its two places is credited with

    p(t | v, w) = a_vt a_wt / (a_v . a_w),  where the table's a_wt is in proportion to phi_tw sqrt(theta_t)

The kernels take a stretch of places, with `tile[t, i]` holding a_t of place i's word. So a lane is a place,
and eight biterms with the same gap are one operand. No sum depends on where the stretch starts.
"""

import numpy as np

from topictk.plugin import Array, kernel, lanes

LANES = lanes.LANES
STRETCH = 256
_IMPOSSIBLE = np.float32(1e-20)


@kernel
def assign(
    rows: Array,
    words: Array,
    weights: Array,
    repeats: Array,
    start: int,
    stop: int,
    table: Array,
    tile: Array,
    ratios: Array,
    targets: Array,
    counts: Array,
) -> None:
    """Add the credit of each place from `start` to `stop` to the row of `counts` that `targets` gives it.

    `tile` (2 k, columns) and `ratios` (window, columns) are zeroed scratch, with columns for a margin of one
    window, a stretch with a window on either side, and two lanes to spare.
    """
    k, reach = table.shape[1], len(ratios) - 1
    for first in range(start, stop, STRETCH):
        last = min(first + STRETCH, stop)
        low, high = max(first - reach, 0), min(last + reach, len(words))
        for place in range(high - low):
            word = np.uintp(words[low + place])
            for topic in range(k):
                tile[topic, reach + place] = table[word, topic]
        span = slice(low, high)
        gaps = _fill_ratios(rows[span], weights[span], repeats[span], tile, k, reach, ratios)
        _fill_credits(ratios, gaps, reach + first - low, reach + last - low, k, tile)
        for place in range(first, last):
            target, column = np.uintp(targets[place]), np.uintp(reach + place - low)
            for topic in range(k):
                counts[target, topic] += tile[k + topic, column]


@kernel
def _fill_ratios(
    rows: Array, weights: Array, repeats: Array, tile: Array, k: int, margin: int, ratios: Array
) -> int:
    """ratios[gap, i] = the biterms of places i and i + gap, over a_i . a_(i + gap).

    Two places in one row make weights[i] x weights[j] biterms, and a place makes repeats[i] with itself.
    Returns how many gaps have any.
    """
    least = lanes.spread(_IMPOSSIBLE)
    for gap in range(len(ratios)):
        line, pairs = ratios[gap, margin:], 0
        for i in range(len(line)):
            line[i] = 0
        for i in range(len(rows) - gap):
            j = np.uintp(i + gap)
            together = rows[i] == rows[j]
            line[i] = (weights[i] * weights[j] if gap else repeats[i]) * np.float32(together)
            pairs += together
        if not pairs:
            return gap
        for i in range(margin, margin + len(rows) - gap, 2 * LANES):
            left = right = lanes.spread(0.0)
            for topic in range(k):
                left = left + lanes.load(tile, topic, i) * lanes.load(tile, topic, i + gap)
                right = right + lanes.load(tile, topic, i + LANES) * lanes.load(tile, topic, i + LANES + gap)
            lanes.store(ratios, gap, i, lanes.load(ratios, gap, i) / lanes.larger(left, least))
            lanes.store(
                ratios, gap, i + LANES, lanes.load(ratios, gap, i + LANES) / lanes.larger(right, least)
            )
    return len(ratios)


@kernel
def _fill_credits(ratios: Array, gaps: int, start: int, stop: int, k: int, tile: Array) -> None:
    """tile[k + t, i] = a_it x the sum, over the partners j on both sides, of their ratio x a_jt."""
    for i in range(start, stop, LANES):
        for topic in range(k):
            after = before = lanes.spread(0.0)
            for gap in range(gaps):
                after = after + lanes.load(ratios, gap, i) * lanes.load(tile, topic, i + gap)
                before = before + lanes.load(ratios, gap, i - gap) * lanes.load(tile, topic, i - gap)
            lanes.store(tile, k + topic, i, lanes.load(tile, topic, i) * (after + before))


@kernel
def shuffle_rows(offsets: Array, words: Array, order: Array) -> None:
    """Fisher and Yates's shuffle of each row's part of `order`. A row's own words seed Knuth's generator."""
    multiplier, increment = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
    for row in range(len(offsets) - 1):
        first, state = offsets[row], increment
        for at in range(first, offsets[row + 1]):
            state = state * multiplier + np.uint64(words[at])
        for at in range(first + 1, offsets[row + 1]):
            state = state * multiplier + increment
            other = first + np.int64(state >> np.uint64(33)) % (at - first + 1)
            order[at], order[other] = order[other], order[at]
