"""Merging over cached rows of distances.

A merge changes a row and a column of the distance matrix. Writing the column would miss the processor's
cache at every step, so it is only logged, and each row replays the log when it is next read.
A row holds infinity for its own cluster and for those that are gone.
"""

import numpy as np

from topictk.numerics.arrays import Array, Floats, Ints
from topictk.numerics.compiled import kernel

RULES = ("complete", "average", "centroid", "ward")
_COMPLETE, _AVERAGE, _CENTROID, _WARD = range(4)

CLUSTER = np.dtype(
    [
        ("slot", np.int32),  # where its row is cached, or -1
        ("read", np.int32),  # the length of the log when its row was last brought up to date
        ("changed", np.int32),  # the length of the log after its last merge
        ("into", np.int32),  # the cluster that it was merged into, or itself
        ("nearest", np.int32),  # its nearest cluster when its row was last read, or -1
    ]
)
MERGE = np.dtype(
    [
        ("a", np.uint32),
        ("b", np.uint32),
        ("size_a", np.float32),
        ("size_b", np.float32),
        ("height", np.float32),
    ]
)
_CHUNK = 512


@kernel
def _joined(
    rule: int, to_a: float, to_b: float, size: float, size_a: float, size_b: float, height: float
) -> float:
    """Lance and Williams (1967): the distance from a cluster to A ∪ B. Centroid's and Ward's are squares."""
    if rule == _WARD:
        return ((size_a + size) * to_a + (size_b + size) * to_b - size * height) / (size_a + size_b + size)
    if rule == _COMPLETE:
        return max(to_a, to_b)
    share_a, share_b = size_a / (size_a + size_b), size_b / (size_a + size_b)
    mean = share_a * to_a + share_b * to_b
    return mean if rule == _AVERAGE else mean - share_a * share_b * height


@kernel
def _first_least(values: Floats) -> int:
    """Floats that aren't negative order as their bits do, and only a minimum of integers vectorises."""
    bits = values.view(np.int32)
    least, found = bits[0], 0
    for start in range(0, len(bits), _CHUNK):
        chunk, low = bits[start : start + _CHUNK], least
        for j in range(len(chunk)):
            low = min(low, chunk[j])
        if low < least:
            least, found = low, start
    while bits[found] != least:
        found += 1
    return found


@kernel
def _replay(rule: int, row: Floats, size: float, log: Array) -> None:
    for step in range(len(log)):
        merge = log[step]
        a, b = merge["a"], merge["b"]
        row[a] = _joined(rule, row[a], row[b], size, merge["size_a"], merge["size_b"], merge["height"])
        row[b] = np.inf


@kernel
def _search(
    rule: int, rows: Floats, clusters: Array, sizes: Floats, bounds: Floats, log: Array, x: int
) -> None:
    cluster = clusters[x]
    row = rows[cluster["slot"]]
    _replay(rule, row, sizes[x], log[cluster["read"] :])
    nearest = _first_least(row)
    cluster["read"], cluster["nearest"], bounds[x] = len(log), nearest, row[nearest]


@kernel
def advance(
    rule: int,
    rows: Floats,
    clusters: Array,
    sizes: Floats,
    bounds: Floats,
    log: Array,
    done: int,
    walkers: Ints,
    wants: Ints,
) -> int:
    """Merge until the log is full or every walker needs a row that isn't cached. Returns the log's length.

    A walker goes from nearest to nearest until the distance stops falling, and merges that pair: the
    nearest-neighbour chain (Murtagh 1983). Centroid linkage is not reducible, so it takes the closest
    pair of all, by each cluster's lower bound (Müllner 2011). `wants[w]` gets the cluster whose row
    walker w lacks, and the one that led to it.
    """
    for w in range(len(walkers)):
        x = previous = -1
        while done < len(log):
            if x < 0:
                while clusters[walkers[w]]["into"] != walkers[w]:
                    walkers[w] = clusters[walkers[w]]["into"]
                x = _first_least(bounds) if rule == _CENTROID else walkers[w]
                previous = x
            cluster = clusters[x]
            nearest = cluster["nearest"]
            stale = nearest < 0 or clusters[nearest]["changed"] > cluster["read"]
            if stale and cluster["slot"] >= 0:
                _search(rule, rows, clusters, sizes, bounds, log[:done], x)
                if rule == _CENTROID:
                    x = -1
                continue
            if not stale and (x == previous or bounds[x] < bounds[previous]):
                previous, x = x, nearest
                if rule != _CENTROID:
                    continue
            if clusters[x]["slot"] < 0 or clusters[previous]["slot"] < 0:
                wants[w, 0], wants[w, 1] = (x, previous) if clusters[x]["slot"] < 0 else (previous, x)
                break

            a, b = min(x, previous), max(x, previous)
            row_a, row_b = rows[clusters[a]["slot"]], rows[clusters[b]["slot"]]
            size_a, size_b, height = sizes[a], sizes[b], bounds[previous]
            _replay(rule, row_a, size_a, log[clusters[a]["read"] : done])
            _replay(rule, row_b, size_b, log[clusters[b]["read"] : done])
            for j in range(len(row_a)):
                row_a[j] = _joined(rule, row_a[j], row_b[j], sizes[j], size_a, size_b, height)
            merge = log[done]
            merge["a"], merge["b"], merge["height"] = a, b, height
            merge["size_a"], merge["size_b"] = size_a, size_b
            done += 1
            sizes[a], bounds[b] = size_a + size_b, np.inf
            clusters[a]["changed"] = clusters[b]["changed"] = clusters[a]["read"] = done
            clusters[b]["into"], clusters[b]["slot"] = a, -1
            _search(rule, rows, clusters, sizes, bounds, log[:done], a)
            x = -1
    return done


@kernel
def compact(
    rule: int, rows: Floats, clusters: Array, sizes: Floats, log: Array, cached: Ints, kept: Ints, out: Floats
) -> None:
    """Bring the rows of these clusters up to date and keep only these columns.

    `out` may share memory with `rows` if `cached` is in the order of the slots.
    """
    for slot in range(len(cached)):
        x = cached[slot]
        row, narrow = rows[clusters[x]["slot"]], out[slot]
        _replay(rule, row, sizes[x], log[clusters[x]["read"] :])
        for j in range(len(kept)):
            narrow[j] = row[kept[j]]
