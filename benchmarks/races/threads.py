"""Two threads against one, for single fits and for a sweep."""

from collections.abc import Iterator, Sequence
from statistics import median

import numpy as np

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.table import Cell, Table
from benchmarks.timing import python_seconds, timed

_TURNS = 5


def race(bench: Bench) -> Iterator[Table]:
    counts, rows = bench.main.reference.counts, []
    for backend, k in (("lda", 20), ("lda", 100), ("kmeans", 20)):
        ours.warm_up(counts, backend)
        runs = [timed(ours.fit, counts, backend, k, threads) for threads in (1, 2) * _TURNS]
        same = all(
            np.array_equal(getattr(run.value, part), getattr(runs[0].value, part))
            for run in runs
            for part in ("doc_topic", "topic_word")
        )
        rows.append(_row(f"One fit of {backend}, k = {k}", [run.wall for run in runs], same))
    sweeps = [bench.once(ours.lda_sweep, bench, threads) for threads in (1, 2)]
    sweeps += [ours.lda_sweep(bench, threads) for threads in (2, 1)][::-1]
    same = len({sweep.digest() for sweep in sweeps}) == 1
    name = f"lda at {len(ours.SWEEP_KS)} values of k × 3 seeds"
    for sweep in sweeps:
        (sweep.folder / "report.html").unlink()  # So that the rerun reads and writes all again.
    fitting = [sweep.wall - python_seconds(sweep.arguments) for sweep in sweeps]
    rows.append(_row(f"A sweep's fits and scores: {name}", fitting, same))
    rows.append(
        _row("Its whole command, from the file to the report", [sweep.wall for sweep in sweeps], same)
    )
    yield Table(
        "Two threads",
        f"{bench.main.name}, in seconds of wall time. Medians of {_TURNS} fits, or of 2 sweeps, in turn. "
        "The time of a sweep's fits and scores is its command's, less that of a rerun, which has none to do. "
        "A fit's arrays and a run's CSV files are compared.",
        ["Work", "One thread", "Two threads", "Speed-up", "Same bits"],
        rows,
    )


def _row(work: str, seconds: Sequence[float], same: bool) -> list[Cell]:
    """The seconds are on one thread and on two, in turn."""
    one, two = median(seconds[::2]), median(seconds[1::2])
    return [work, one, two, one / two, "yes" if same else "NO"]
