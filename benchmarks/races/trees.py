"""Ward's, average and single linkage on the whole of the large corpus."""

from collections.abc import Iterator

import numpy as np

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import nmi
from benchmarks.table import Cell, Table


def race(bench: Bench) -> Iterator[Table]:
    data, count = bench.large, len(bench.large.texts)
    rows: list[list[Cell]] = []
    for linkage in ("ward", "average", "single"):
        fit = bench.once(ours.fit_large, bench, count, "agglomerative", linkage)
        largest = np.bincount(fit.labels[fit.labels >= 0]).max() / count
        rows.append([linkage, fit.cpu, fit.peak, largest, nmi(data.labels, fit.labels)])
    yield Table(
        "Large trees",
        f"{data.name}: {count:,} documents, whose distances would take {4 * count * (count - 1) / 1e9:.3g} "
        "GB as SciPy stores them. From counts, on one thread, each in its own process, and cut at k = 20.",
        ["Linkage", "CPU seconds", "Peak GB", "Largest cluster's share", "NMI"],
        rows,
    )
