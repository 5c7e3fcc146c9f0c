"""Two threads against one, for single fits and for a sweep."""

from collections.abc import Iterator

import numpy as np

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.table import Cell, Table
from benchmarks.timing import timed


def race(bench: Bench) -> Iterator[Table]:
    counts, rows = bench.main.reference.counts, []
    for backend, k in (("lda", 20), ("lda", 100), ("kmeans", 20)):
        ours.warm_up(counts, backend)
        one, two = (timed(ours.fit, counts, backend, k, threads) for threads in (1, 2))
        same = all(
            np.array_equal(getattr(one.value, part), getattr(two.value, part))
            for part in ("doc_topic", "topic_word")
        )
        rows.append(_row(f"One fit of {backend}, k = {k}", one.wall, two.wall, same))
    first, second = (bench.once(ours.lda_sweep, bench, threads) for threads in (1, 2))
    sweep = f"`topictk run`: lda at {len(ours.SWEEP_KS)} values of k × 3 seeds"
    rows.append(_row(sweep, first.wall, second.wall, first.digest() == second.digest()))
    yield Table(
        "Two threads",
        f"{bench.main.name}, in seconds of wall time. A fit's arrays and a run's CSV files are compared.",
        ["Work", "One thread", "Two threads", "Speed-up", "Same bits"],
        rows,
    )


def _row(work: str, one: float, two: float, same: bool) -> list[Cell]:
    return [work, one, two, one / two, "yes" if same else "NO"]
