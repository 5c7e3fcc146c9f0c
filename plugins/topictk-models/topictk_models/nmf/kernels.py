"""Non-negative least squares for many rows at once."""

from topictk.plugin import Array, kernel, lanes

LANES = lanes.LANES
TILE = 4 * LANES


@kernel
def descend(steps: Array, scales: Array, targets: Array, sweeps: int, weights: Array, tile: Array) -> None:
    """Coordinate descent on |x - H w|^2 for each row's w >= 0, in place (Cichocki and Phan 2009):

        w_t <- max(0, (b_t - sum_{u != t} G_tu w_u) / G_tt),  where G = H'H and b = H'x

    `scales` holds 1 / G_tt, `steps` -G_tu / G_tt with a diagonal of 0, and `targets` each row's b. Rows are
    turned on their side in `tile`, which is (2 k, TILE), so that each lane is a row.
    """
    k, zero = len(scales), lanes.spread(0.0)
    for first in range(0, len(weights), TILE):
        rows = min(TILE, len(weights) - first)
        for row in range(rows):
            for topic in range(k):
                tile[topic, row] = weights[first + row, topic]
                tile[k + topic, row] = targets[first + row, topic] * scales[topic]
        for _ in range(sweeps):
            for topic in range(k):
                a, b = lanes.load(tile, k + topic, 0), lanes.load(tile, k + topic, LANES)
                c, d = lanes.load(tile, k + topic, 2 * LANES), lanes.load(tile, k + topic, 3 * LANES)
                for other in range(k):
                    step = lanes.spread(steps[topic, other])
                    a = a + step * lanes.load(tile, other, 0)
                    b = b + step * lanes.load(tile, other, LANES)
                    c = c + step * lanes.load(tile, other, 2 * LANES)
                    d = d + step * lanes.load(tile, other, 3 * LANES)
                lanes.store(tile, topic, 0, lanes.larger(a, zero))
                lanes.store(tile, topic, LANES, lanes.larger(b, zero))
                lanes.store(tile, topic, 2 * LANES, lanes.larger(c, zero))
                lanes.store(tile, topic, 3 * LANES, lanes.larger(d, zero))
        for row in range(rows):
            for topic in range(k):
                weights[first + row, topic] = tile[topic, row]
