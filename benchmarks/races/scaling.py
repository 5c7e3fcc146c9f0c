"""Each backend's time and peak memory at 1, 3 and 10 times the documents."""

from collections.abc import Iterator

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import nmi
from benchmarks.table import Cell, Table


def race(bench: Bench) -> Iterator[Table]:
    data = bench.large
    rows: list[list[Cell]] = []
    for backend in bench.backends or ours.CORE_BACKENDS:
        sizes, linkage = (
            [len(data.texts) * tenths // 10 for tenths in (1, 3, 10)],
            "ward" if backend == "agglomerative" else None,
        )
        fits = [bench.once(ours.fit_large, bench, size, backend, linkage) for size in sizes]
        rows += [
            [backend, size, fit.cpu, fit.cpu / fits[0].cpu, fit.peak, nmi(data.labels[:size], fit.labels)]
            for size, fit in zip(sizes, fits, strict=True)
        ]
    yield Table(
        "Scaling",
        f"Random parts of {data.name}, from counts, at k = 20 on one thread. Each fit has its own process, "
        "whose peak includes the libraries and the counts.",
        ["Backend", "Documents", "CPU seconds", "Over the smallest", "Peak GB", "NMI"],
        rows,
    )
