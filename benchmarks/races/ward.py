"""Ward's linkage, against SciPy's sparse product and fastcluster."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster
from scipy.sparse import load_npz
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import nmi
from benchmarks.table import Table
from benchmarks.timing import Timed, isolated, timed
from topictk.numerics.arrays import Floats, Sparse
from topictk.numerics.threads import blocks

_CLOSE = 1e-3


def race(bench: Bench) -> Iterator[Table]:
    data = bench.main.reference
    found = ours.fit_alone(bench, data.counts, "agglomerative", data.k, linkage="ward")
    peer, peak = isolated(_peer, ours.saved(bench, data.counts))
    assert found.heights is not None
    same = np.mean(np.abs(found.heights - np.sort(peer.value[:, 2])) <= _CLOSE)
    cut = fcluster(peer.value, data.k, "maxclust")
    yield Table(
        "Ward's linkage",
        f"{bench.main.name}: {data}. From counts, on one thread, each in its own process. "
        f"{same:.1%} of the heights agree within {_CLOSE}.",
        ["Tool", "CPU seconds", "Over topictk", "Peak GB", f"NMI at k = {data.k}"],
        [
            ["topictk", found.cpu, 1.0, found.peak, nmi(data.labels, found.labels)],
            ["SciPy and fastcluster", peer.cpu, peer.cpu / found.cpu, peak, nmi(data.labels, cut)],
        ],
    )


def _peer(path: Path) -> Timed[Floats]:
    import fastcluster

    counts = load_npz(path)
    return timed(lambda: fastcluster.linkage(_condensed(counts), "ward", preserve_input=False))


def _condensed(counts: Sparse) -> Floats:
    """The Euclidean distances between the unit TF-IDF rows. Only the upper triangle is multiplied."""
    unit, n = TfidfTransformer(sublinear_tf=True).fit_transform(counts), counts.shape[0]
    cosines, filled = np.empty(n * (n - 1) // 2), 0
    for start, stop in blocks(n, 512):
        for row, later in enumerate((unit[start:stop] @ unit[start:].T).toarray()):
            cosines[filled : (filled := filled + len(later) - row - 1)] = later[row + 1 :]
    np.subtract(1, cosines, out=cosines)
    cosines *= 2
    return np.sqrt(cosines.clip(0, out=cosines), out=cosines)
