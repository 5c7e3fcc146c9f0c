"""The dynamic topic model, against tomotopy's DTModel: on real text, and on drawn text that drifts."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_matrix
from scipy.special import softmax

import topictk
from benchmarks.bench import Bench
from benchmarks.judging import nmi
from benchmarks.lda_peers import Topics, tokens_of
from benchmarks.table import Cell, Table
from benchmarks.timing import Timed, timed
from benchmarks.tomotopy_peers import compare, in_columns
from topictk.numerics.arrays import Floats, Sparse

_SWEEPS = 300
_TIMES = 4
_PEER = f"tomotopy, {_SWEEPS} sweeps"


def race(bench: Bench) -> Iterator[Table]:
    yield compare(bench, "dynamic", _PEER, _averaged, _TIMES)
    yield _drawn(min(1200, bench.limit or 1200))


def _tomotopy(counts: Sparse, k: int, times: int) -> Timed[Topics]:
    """The rows take the times in turn. Its words are (times, k, words)."""
    import tomotopy

    model = tomotopy.DTModel(k=k, t=times, seed=1)
    for row, tokens in enumerate(tokens_of(counts)):
        model.add_doc(tokens, timepoint=row % times)
    run = timed(model.train, _SWEEPS, workers=1)
    words = np.array([[model.get_topic_word_dist(topic, t) for topic in range(k)] for t in range(times)])
    labels = np.argmax([row.get_topic_dist() for row in model.docs], axis=1)
    return Timed(Topics(in_columns(model, words, counts.shape[1]), labels), run.cpu, run.wall)


def _averaged(counts: Sparse, k: int) -> Timed[Topics]:
    run = _tomotopy(counts, k, _TIMES)
    return Timed(Topics(run.value.words.mean(axis=0), run.value.labels), run.cpu, run.wall)


def _drawn(documents: int, k: int = 5, times: int = 8, words: int = 1000, length: int = 80) -> Table:
    rng, time = np.random.default_rng(0), np.arange(documents) % times
    truth = softmax(rng.normal(0, 2, (k, words)) + rng.normal(0, 0.4, (times, k, words)).cumsum(0), axis=2)
    shares = rng.dirichlet([0.2] * k, documents)
    counts = csr_matrix(rng.multinomial(length, np.einsum("dk,dkw->dw", shares, truth[time])))
    corpus = topictk.Corpus.from_counts(counts, time=time)

    def ours(**params: float) -> Timed[Topics]:
        run = timed(topictk.fit, corpus, "dynamic", k, threads=1, **params)
        changes = run.value.record.arrays["changes"][:, :, run.value.record.order].astype(float)
        found = run.value.topic_word * np.exp(changes).transpose(0, 2, 1)
        return Timed(Topics(found, run.value.labels), run.cpu, run.wall)

    runs = {"topictk": ours(), "topictk, drift 0": ours(drift=0), _PEER: _tomotopy(counts, k, times)}
    rows: list[list[Cell]] = [
        [
            name,
            run.cpu,
            _distance(truth, run.value.words),
            nmi(shares.argmax(1).astype(str), run.value.labels),
        ]
        for name, run in runs.items()
    ]
    return Table(
        "The dynamic model, on drawn text",
        f"{documents:,} documents of {length} tokens, from {k} topics over {words:,} words whose log weights "
        f"take a step of 0.4 at each of {times} times. The error is the mean total variation from the "
        "true topics at each time. NMI is against each document's main topic.",
        ["Tool", "CPU seconds", "Error", "NMI"],
        rows,
    )


def _distance(truth: Floats, found: Floats) -> float:
    distances = np.abs(truth[:, :, None] - found[:, None]).sum(axis=3).mean(axis=0) / 2
    return float(distances[linear_sum_assignment(distances)].mean())
