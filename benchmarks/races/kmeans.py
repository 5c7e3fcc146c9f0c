"""k-means with its restarts, against scikit-learn's 10 starts, and a mixture against k-means."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.corpora import Dataset
from benchmarks.judging import median_nmi
from benchmarks.table import Cell, Table
from benchmarks.timing import Timed, median_cpu, repeated
from topictk.numerics.arrays import Array, Sparse

_SMALL = 2500
_SMALL_SEEDS = 15
"""A fit of 20 milliseconds is hard to time, and how many starts it makes depends on the seed."""


def race(bench: Bench) -> Iterator[Table]:
    for backend in ("kmeans", "mixture"):
        ours.warm_up(bench.main.reference.counts, backend)
    yield _main(bench)
    yield _small(bench)
    yield _mixture(bench)


def _ours(counts: Sparse, backend: str, k: int, seeds: int = 3) -> list[Timed[Array]]:
    return repeated(lambda seed: ours.fit(counts, backend, k, seed=seed).labels, seeds)


def _peer(counts: Sparse, k: int, seeds: int = 3) -> list[Timed[Array]]:
    def labels(seed: int) -> Array:
        unit = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
        return np.asarray(KMeans(k, n_init=10, random_state=seed).fit_predict(unit))

    return repeated(labels, seeds)


def _main(bench: Bench) -> Table:
    data = bench.main.reference
    tools = {
        "topictk": _ours(data.counts, "kmeans", data.k),
        "scikit-learn, 10 starts": _peer(data.counts, data.k),
    }
    base = median_cpu(tools["topictk"])
    return Table(
        f"k-means, k = {data.k}",
        f"{bench.main.name}: {data}. From counts, on one thread. Medians over seeds.",
        ["Tool", "Seeds", "CPU seconds", "Over topictk", "NMI"],
        [
            [
                name,
                len(runs),
                median_cpu(runs),
                median_cpu(runs) / base,
                median_nmi(data.labels, (run.value for run in runs)),
            ]
            for name, runs in tools.items()
        ],
    )


def _small(bench: Bench) -> Table:
    rows: list[list[Cell]] = []
    for name, path in bench.files.items():
        data = Dataset.read(name, path, min(bench.limit or _SMALL, _SMALL))
        if not data.labelled:
            continue
        worded = np.flatnonzero(data.corpus.counts.getnnz(axis=1))
        counts = data.corpus.counts[worded]
        both = _ours(counts, "kmeans", data.k, _SMALL_SEEDS), _peer(counts, data.k, _SMALL_SEEDS)
        seconds = [median_cpu(runs) for runs in both]
        nmis = [median_nmi(data.labels[worded], (run.value for run in runs)) for runs in both]
        rows.append([name, f"{len(worded):,}", str(data.k), *seconds, seconds[1] / seconds[0], *nmis])
    return Table(
        "k-means on small corpora",
        f"Up to {_SMALL:,} documents of each corpus, counted with topictk's defaults, against "
        f"scikit-learn's 10 starts. From counts, on one thread. Medians over {_SMALL_SEEDS} seeds.",
        [
            "Corpus",
            "Documents",
            "k",
            "CPU seconds",
            "scikit-learn's",
            "Over topictk",
            "NMI",
            "scikit-learn's",
        ],
        rows,
    )


def _mixture(bench: Bench) -> Table:
    rows: list[list[Cell]] = []
    for data in dict.fromkeys([bench.main, bench.large]):
        whole = data.corpus.counts
        for size in (whole.shape[0] // 4, whole.shape[0] // 2, whole.shape[0]):
            counts = whole[:size]
            kmeans, mixture = (median_cpu(_ours(counts, name, 20)) for name in ("kmeans", "mixture"))
            rows.append([data.name, f"{size:,}", kmeans, mixture, mixture / kmeans, 1e6 * mixture / size])
    return Table(
        "A mixture against k-means, k = 20",
        "CPU seconds from counts, on one thread. Medians over seeds.",
        ["Corpus", "Documents", "`kmeans`", "`mixture`", "Over `kmeans`", "Microseconds a document"],
        rows,
    )
