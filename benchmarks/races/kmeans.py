"""k-means with its restarts, against scikit-learn's 10 starts."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import median_nmi
from benchmarks.table import Table
from benchmarks.timing import median_cpu, repeated
from topictk.numerics.arrays import Array


def race(bench: Bench) -> Iterator[Table]:
    data = bench.main.reference

    def peer(seed: int) -> Array:
        unit = TfidfTransformer(sublinear_tf=True).fit_transform(data.counts)
        return np.asarray(KMeans(data.k, n_init=10, random_state=seed).fit_predict(unit))

    ours.warm_up(data.counts, "kmeans")
    tools = {
        "topictk": repeated(lambda seed: ours.fit(data.counts, "kmeans", data.k, seed=seed).labels),
        "scikit-learn, 10 starts": repeated(peer),
    }
    base = median_cpu(tools["topictk"])
    yield Table(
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
