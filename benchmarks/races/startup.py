"""The time to show help, and to compile the kernels."""

from collections.abc import Iterator
from statistics import median

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.table import Table
from benchmarks.timing import python_seconds

_BARE = "import typer; typer.run(lambda: None)"
_RUNS = 7
_SCORES = ["ch", "coherence", "unique_words", "npmi", "cv", "silhouette"]


def race(bench: Bench) -> Iterator[Table]:
    commands = (["-m", "topictk", "--help"], ["-c", _BARE, "--help"])
    times = [[python_seconds(command) for command in commands] for _ in range(_RUNS)]
    own, bare = map(median, zip(*times, strict=True))
    yield Table(
        "Start-up",
        f"Medians of {_RUNS} runs, taken in turn.",
        ["Command", "Wall seconds", "Over the bare program"],
        [["`topictk --help`", own, own / bare], ["A bare typer program's `--help`", bare, 1.0]],
    )

    empty = {"NUMBA_CACHE_DIR": str(bench.folder())}
    first, later = (
        python_seconds(ours.small_run(bench, ours.CORE_BACKENDS, scores=_SCORES), empty) for _ in range(2)
    )
    yield Table(
        "Compiling",
        f"`topictk run` on 200 documents with {', '.join(ours.CORE_BACKENDS)} and {len(_SCORES)} scores, on "
        "one thread, from an empty `NUMBA_CACHE_DIR` and then again. Wall seconds.",
        ["First run", "Later run", "Compiling"],
        [[first, later, first - later]],
    )
