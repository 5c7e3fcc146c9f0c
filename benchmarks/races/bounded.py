"""LDA's bounded-memory form against its full one, on the large corpus."""

from collections.abc import Iterator
from pathlib import Path

from scipy.sparse import load_npz

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import Split, npmi
from benchmarks.table import Cell, Table
from benchmarks.timing import Timed, isolated, timed
from topictk.numerics.arrays import Floats

_K = 100


def race(bench: Bench) -> Iterator[Table]:
    split = Split.of(bench.large.corpus.counts)
    path, perplexities = ours.saved(bench, split.training), []
    rows: list[list[Cell]] = []
    for form in ("full", "bounded"):
        ours.warm_up(split.training, "lda", form=form)
        run, peak = isolated(_topics, path, form)
        perplexities.append(split.perplexity(run.value))
        rise = f"{perplexities[-1] / perplexities[0] - 1:+.1%}"
        rows.append([form, run.cpu, peak, perplexities[-1], rise, npmi(run.value, split.training)])
    yield Table(
        "LDA in bounded memory",
        f"{bench.large.name}: {split.training.shape[0]:,} training documents and {split.training.sum():,} "
        f"tokens, at k = {_K} on one thread, each in its own process. Perplexity is by completion of "
        "held-out documents.",
        ["Form", "CPU seconds", "Peak GB", "Perplexity", "Against full", "NPMI"],
        rows,
    )


def _topics(path: Path, form: str) -> Timed[Floats]:
    counts = load_npz(path)
    ours.warm_up(counts, "lda", form=form)
    return timed(lambda: ours.fit(counts, "lda", _K, form=form).topic_word)
