"""tomotopy's correlated, pachinko and dynamic models beside topictk's. Only the training is timed."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

import numpy as np

import topictk
from benchmarks.bench import Bench
from benchmarks.judging import Split, median_nmi, npmi
from benchmarks.lda_peers import Topics, tokens_of
from benchmarks.table import Cell, Table
from benchmarks.timing import Timed, median_cpu, repeated, timed
from topictk.numerics.arrays import Floats, Sparse

_DOCUMENTS = 2500


def in_columns(model: Any, weights: Floats, columns: int) -> Floats:
    """Weights over a tomotopy model's vocabulary, in the order of the matrix."""
    placed = np.zeros((*weights.shape[:-1], columns))
    placed[..., list(map(int, model.used_vocabs))] = weights
    return placed


def trained(
    model: Any, counts: Sparse, sweeps: int, shares: Callable[[Any], Floats], k: int
) -> Timed[Topics]:
    """For the models without time. `shares` gives a document's shares of the k topics."""
    for tokens in tokens_of(counts):
        model.add_doc(tokens)
    run = timed(model.train, sweeps, workers=1)
    words = in_columns(model, np.array([model.get_topic_word_dist(t) for t in range(k)]), counts.shape[1])
    return Timed(Topics(words, np.argmax([shares(row) for row in model.docs], axis=1)), run.cpu, run.wall)


def compare(
    bench: Bench,
    backend: str,
    peer_name: str,
    peer: Callable[[Sparse, int], Timed[Topics]],
    times: int | None = None,
) -> Table:
    """On the BBC's news if it is there. `times` deals the documents out to that many times."""
    dataset = bench.dataset("bbc") if "bbc" in bench.files else bench.main
    data = dataset.reference
    split = Split.of(data.counts[:_DOCUMENTS])
    kept = split.training.getnnz(axis=1) > 0
    counts, classes = split.training[kept], data.labels[:_DOCUMENTS][split.trained_rows][kept]
    corpus = topictk.Corpus.from_counts(counts, time=np.arange(len(classes)) % times if times else None)
    topictk.fit(corpus, backend, 2, threads=1, max_passes=1)  # compiles or loads the kernels
    runs = repeated(lambda seed: topictk.fit(corpus, backend, data.k, seed=seed, threads=1))
    ours = [Timed(Topics(run.value.topic_word, run.value.labels), run.cpu, run.wall) for run in runs]

    def row(name: str, runs: Sequence[Timed[Topics]]) -> list[Cell]:
        return [
            name,
            median_cpu(runs),
            median_cpu(runs) / median_cpu(ours),
            median(split.perplexity(run.value.words) for run in runs),
            median(npmi(run.value.words, counts) for run in runs),
            median_nmi(classes, [run.value.labels for run in runs]),
        ]

    return Table(
        f"The {backend} model, k = {data.k}",
        f"{dataset.name}: {len(classes):,} documents, and a ninth as many held out for perplexity. "
        + (f"They are dealt out to {times} times, and topics are averaged over those. " if times else "")
        + "One thread, and each tool's defaults. topictk's figures are medians of up to 3 seeds.",
        ["Tool", "CPU seconds", "Over topictk", "Perplexity", "NPMI", "NMI"],
        [row("topictk", ours), row(peer_name, [peer(counts, data.k)])],
    )
