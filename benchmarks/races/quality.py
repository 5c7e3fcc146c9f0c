"""Every installed backend's NMI on the labelled corpora."""

from collections.abc import Iterator
from contextlib import suppress

import topictk
from benchmarks.bench import Bench
from benchmarks.corpora import Dataset
from benchmarks.judging import median_nmi
from benchmarks.table import Cell, Table
from benchmarks.timing import median_cpu, repeated, timed
from topictk.registry import installed


def race(bench: Bench) -> Iterator[Table]:
    datasets = [data for name in bench.files if (data := bench.dataset(name)).labelled]
    small = topictk.Corpus.from_texts(bench.main.texts[:200])
    rows: list[list[Cell]] = [
        ["Documents", *(f"{len(data.texts):,}" for data in datasets)],
        ["Classes", *(str(data.k) for data in datasets)],
    ]
    for backend in bench.backends or sorted(installed().backends):
        with suppress(topictk.InputError):
            _fit(small, backend, 5, 0)
        rows.append([f"`{backend}`", *(_cell(data, backend) for data in datasets)])
    yield Table(
        "Quality",
        "NMI with the publishers' classes (and CPU seconds on one thread), with default settings and k set "
        "to the number of classes. Medians of 3 seeds, or one fit where it has no seed or is slow. A dash "
        "is a backend that refuses the corpus, such as one that needs dates.",
        ["", *(data.name for data in datasets)],
        rows,
    )


def _cell(data: Dataset, backend: str) -> str | None:
    corpus = data.corpus
    try:
        if installed().backends[backend].seeded:
            runs = repeated(lambda seed: _fit(corpus, backend, data.k, seed))
        else:
            runs = [timed(_fit, corpus, backend, data.k, 0)]
    except topictk.InputError:
        return None
    return f"{median_nmi(data.labels, (run.value.labels for run in runs)):.2f} ({median_cpu(runs):.1f})"


def _fit(corpus: topictk.Corpus, name: str, k: int, seed: int) -> topictk.Model:
    backend = installed().backends[name]
    return topictk.fit(corpus, name, None if backend.finds_k(backend.params()) else k, seed=seed, threads=1)
