"""A million documents against 100,000, from the file to the report."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.table import Cell, Table

_BACKENDS = ("kmeans", "lda")


def race(bench: Bench) -> Iterator[Table]:
    sizes, k = ((bench.limit, 10 * bench.limit), 10) if bench.limit else ((100_000, 1_000_000), 100)
    rows: list[list[Cell]] = []
    walls = []
    for size in sizes:
        data = resample(bench.large.texts, size, bench.folder() / "data.jsonl")
        run = ours.run_command(bench, data, [{"backend": name, "k": k} for name in _BACKENDS], 2, seeds=1)
        tokens = sum(int(row["count"]) for row in run.table("vocabulary.csv"))
        walls.append(run.wall)
        rows.append(
            [
                size,
                tokens,
                run.wall,
                run.wall / walls[0],
                run.peak,
                *(run.score(name, "npmi") for name in _BACKENDS),
            ]
        )
        # They take gigabytes.
        data.unlink()
        shutil.rmtree(run.folder)
    yield Table(
        f"{sizes[1]:,} documents",
        "`topictk run` on two threads, from a JSON Lines file to the report, with one fit each of kmeans "
        f"and lda at k = {k}. Each document is drawn from {bench.large.name}, with a random tenth cut out. "
        "The peak counts the pages of memory-mapped files.",
        ["Documents", "Tokens", "Wall seconds", "Over the smaller", "Peak GB", "kmeans NPMI", "lda NPMI"],
        rows,
    )


def resample(texts: list[str], count: int, path: Path) -> Path:
    """The cut makes copies differ, so that nothing is gained by spotting duplicates."""
    rng = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        for number, (source, place) in enumerate(
            zip(rng.integers(len(texts), size=count), rng.uniform(0, 0.9, count), strict=True)
        ):
            text = texts[source]
            start, stop = (max(text.find(" ", int(share * len(text))), 0) for share in (place, place + 0.1))
            file.write(json.dumps({"id": number, "text": text[:start] + text[max(start, stop) :]}) + "\n")
    return path
