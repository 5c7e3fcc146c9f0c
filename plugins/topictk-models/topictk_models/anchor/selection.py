"""The corners of a cloud of points: FastAnchorWords (Arora et al. 2013)."""

import numpy as np

from topictk.plugin import Floats, Ints, Workers

# A point replaces a corner only if it lies this much farther out, so that rounding decides nothing.
_FARTHER = 1 + 1e-6


def find_corners(points: Floats, k: int, workers: Workers) -> Ints:
    """The positions of k different points, whose simplex is about the largest. The centre is at 0."""
    points = points / (np.abs(points).max() or 1)
    corners = _farthest_first(points, k, workers)
    for place in range(k):
        workers.progress()
        # The coordinate that is 1 at this corner, and 0 on the face through the others.
        plane = np.linalg.lstsq(np.column_stack([points[corners], np.ones(k)]), np.eye(k)[place], 1e-9)[0]
        heights = np.abs(points @ plane[:-1] + plane[-1])
        heights[corners] = 0
        if heights.max() > _FARTHER:
            corners[place] = heights.argmax()
    return corners


def _farthest_first(points: Floats, k: int, workers: Workers) -> Ints:
    """Each is the point farthest from the flat through those before it."""
    corners = [int(np.einsum("ij,ij->i", points, points).argmax())]
    points = points - points[corners[0]]
    squares, axes = np.einsum("ij,ij->i", points, points), np.zeros((k, points.shape[1]))
    for place in range(1, k):
        workers.progress()
        squares[corners[-1]] = -np.inf
        corners.append(int(squares.argmax()))
        rest = points[corners[-1]] - axes.T @ (axes @ points[corners[-1]])
        if (length := np.linalg.norm(rest)) > 1e-9:
            axes[place] = rest / length
            squares -= (points @ axes[place]) ** 2
    return np.array(corners)
