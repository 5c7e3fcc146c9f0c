"""topictk as the races call it."""

import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import yaml
from scipy.sparse import load_npz, save_npz

import topictk
from benchmarks.bench import Bench
from benchmarks.timing import Timed, isolated, python_seconds, timed
from topictk.numerics.arrays import Array, Sparse

CORE_BACKENDS = ("kmeans", "mixture", "lda", "agglomerative", "divisive")
SWEEP_KS = list(range(5, 55, 5))


def fit(counts: Sparse, backend: str, k: int, threads: int = 1, **options: Any) -> topictk.Model:
    """From the counts, so that the time covers checking them, TF-IDF and describing the topics."""
    return topictk.fit(topictk.Corpus.from_counts(counts), backend, k, threads=threads, **options)


def warm_up(counts: Sparse, backend: str, **options: Any) -> None:
    """Compile or load the kernels."""
    fit(counts[:200], backend, 5, **options)


def saved(bench: Bench, counts: Sparse) -> Path:
    """A file for another process, whose peak then holds no second copy from the journey."""
    save_npz(path := bench.folder() / "counts.npz", counts, compressed=False)
    return path


@dataclass(frozen=True, eq=False)
class Alone:
    """A fit in a process of its own."""

    cpu: float
    peak: float
    labels: Array
    heights: Array | None


def fit_alone(bench: Bench, counts: Sparse, backend: str, k: int, **options: Any) -> Alone:
    warm_up(counts, backend, **options)
    run, peak = isolated(_fit_file, saved(bench, counts), backend, k, options)
    return Alone(run.cpu, peak, *run.value)


def _fit_file(path: Path, backend: str, k: int, options: dict[str, Any]) -> Timed[tuple[Array, Array | None]]:
    counts = load_npz(path)
    warm_up(counts, backend, **options)
    run = timed(fit, counts, backend, k, **options)
    tree = run.value.record.arrays.get("linkage")
    return Timed((run.value.labels, None if tree is None else np.sort(tree[:, 2])), run.cpu, run.wall)


def fit_large(bench: Bench, rows: int, backend: str, linkage: str | None) -> Alone:
    """The first rows of the large corpus at k = 20. Two races share these through `bench.once`."""
    options = {"linkage": linkage} if linkage else {}
    return fit_alone(bench, bench.large.corpus.counts[:rows], backend, min(20, rows // 4), **options)


@dataclass(frozen=True)
class Command:
    """A finished `topictk run`."""

    arguments: list[Any]
    wall: float
    peak: float

    @property
    def folder(self) -> Path:
        return Path(self.arguments[-1])

    def table(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as lines:
            return list(csv.DictReader(lines))

    def score(self, model: str, score: str) -> float:
        """The median over all the model's fits."""
        rows = self.table("scores.csv")
        return median(float(row["value"]) for row in rows if (row["model"], row["score"]) == (model, score))

    def digest(self) -> str:
        tables = sorted(self.folder.rglob("*.csv"))
        return hashlib.sha256(b"".join(path.read_bytes() for path in tables)).hexdigest()


def run_arguments(
    bench: Bench, data: Path, models: list[dict[str, Any]], threads: int, **keys: Any
) -> list[Any]:
    """Python's arguments for an experiment in a new folder. The last is the run folder."""
    config = bench.folder() / "experiment.yaml"
    config.write_text(
        yaml.safe_dump({"corpus": {"path": str(data), "text": "text"}, "models": models, **keys})
    )
    return ["-m", "topictk", "run", config, "--threads", threads, "--output", config.with_name("run")]


def run_command(bench: Bench, data: Path, models: list[dict[str, Any]], threads: int, **keys: Any) -> Command:
    bench.once(warm_up_command, bench)
    arguments = run_arguments(bench, data, models, threads, **keys)
    return Command(arguments, *isolated(python_seconds, arguments))


def small_run(bench: Bench, backends: tuple[str, ...], **keys: Any) -> list[Any]:
    data = bench.main.write(bench.folder() / "small.jsonl", 200)
    return run_arguments(bench, data, [{"backend": name, "k": [3, 4]} for name in backends], 1, **keys)


def warm_up_command(bench: Bench) -> None:
    python_seconds(small_run(bench, ("kmeans", "lda")))


def lda_sweep(bench: Bench, threads: int) -> Command:
    """LDA at 10 values of k with 3 seeds, from the file to the report."""
    data = bench.main.write(bench.folder() / "data.jsonl")
    return run_command(bench, data, [{"backend": "lda", "k": SWEEP_KS}], threads)
