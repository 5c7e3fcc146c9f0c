"""Each word as a mixture of the anchors: RecoverL2 (Arora et al. 2013)."""

import numpy as np

from topictk.plugin import Array, Floats, Workers, blocks, kernel

_STEPS_PER_TOPIC = 100
_TOLERANCE = 1e-5


def mixtures(points: Floats, corners: Floats, workers: Workers) -> Floats:
    """(points, corners) weights, which sum to 1, of the nearest place in the corners' simplex."""
    gram, weights = corners @ corners.T, np.zeros((len(points), len(corners)))

    def work(ends: tuple[int, int]) -> None:
        block = slice(*ends)
        _nearest_mixtures(
            gram, -points[block] @ corners.T, _TOLERANCE * gram.trace() / len(gram), weights[block]
        )

    workers.map(work, blocks(len(points), 1024))
    return weights


@kernel
def _nearest_mixtures(gram: Array, slopes: Array, tolerance: float, weights: Array) -> None:
    """Minimise |y - S'c|^2 over the simplex, for each row. The slope is g = S S'c - S y, given at c = 0.

    A step moves the best amount of weight from the corner with the highest slope that has any, to the
    corner with the lowest. At the optimum the two slopes are equal.
    """
    k = len(gram)
    for row in range(len(weights)):
        weights[row, 0] = 1.0
        for topic in range(k):
            slopes[row, topic] += gram[0, topic]
        for _ in range(_STEPS_PER_TOPIC * k):
            giver, taker, highest, lowest = 0, 0, -np.inf, np.inf
            for topic in range(k):
                slope = slopes[row, topic]
                if slope < lowest:
                    taker, lowest = topic, slope
                if (slope > highest) & (weights[row, topic] > 0):
                    giver, highest = topic, slope
            if highest - lowest <= tolerance:
                break
            curvature = gram[giver, giver] + gram[taker, taker] - 2 * gram[giver, taker]
            amount = min(weights[row, giver], (highest - lowest) / max(curvature, 1e-300))
            weights[row, giver] -= amount
            weights[row, taker] += amount
            for topic in range(k):
                slopes[row, topic] += amount * (gram[taker, topic] - gram[giver, topic])
