"""One fit divided over Dask workers that are each too small for the corpus, against one machine's."""

import logging
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.special import logsumexp

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.judging import Split
from benchmarks.table import Cell, Table
from benchmarks.timing import isolated, timed
from topictk.api.arguments import checked_method
from topictk.core.backend import Sums
from topictk.core.model import ModelRecord
from topictk.experiment.dask_team import ClusterTeam
from topictk.fitting.blocks import BlockMethod, Blocks, Pass, Team, Topics
from topictk.fitting.features import bare_corpus, vectorise
from topictk.fitting.fitter import Fitter
from topictk.numerics.arrays import Sparse
from topictk.numerics.threads import Workers, blocks
from topictk.registry import installed
from topictk.testing.findings import digest

_K, _WORKERS, _LIMIT = 20, 4, 600_000_000
_ENTRIES = 80_000_000
_ORDINARY = {"lda": "bounded", "kmeans": "full", "mixture": "full"}
_MEASURES = {"lda": "Perplexity", "kmeans": "Inertia", "mixture": "Negative log-likelihood"}
_JUDGED_ROWS = 100_000
_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class _Result:
    model: ModelRecord
    """Without its rows."""
    digest: str
    wall: float


def race(bench: Bench) -> Iterator[Table]:
    split, folder = Split.of(bench.large.corpus.counts), bench.folder()
    _write(split.training, 10 * split.training.nnz if bench.limit else _ENTRIES, folder)
    counts = _mapped(folder)
    for backend in _ORDINARY:
        ours.warm_up(split.training, backend, form="blocks")
    (divided, traffic, worker_peak), _ = isolated(_on_a_cluster, folder)
    rows: list[list[Cell]] = []
    for backend, form in _ORDINARY.items():
        (whole, whole_peak), (local, local_peak) = (
            isolated(_fit, folder, backend, own) for own in (form, "blocks")
        )
        losses = [_loss(one.model, split, counts[:_JUDGED_ROWS]) for one in (whole, local, divided[backend])]
        same = "The same bits" if local.digest == divided[backend].digest else "OTHER BITS"
        for where, result, loss, peak, bits in (
            (f"`form: {form}`, 2 threads", whole, losses[0], whole_peak, None),
            ("Blocks, 2 threads", local, losses[1], local_peak, None),
            (f"Blocks, {_WORKERS} workers", divided[backend], losses[2], worker_peak, same),
        ):
            gap = f"{loss / losses[0] - 1:+.2%}"
            rows.append([backend, where, result.wall, peak, _MEASURES[backend], loss, gap, bits])
    yield Table(
        "One fit on a cluster",
        f"{counts.shape[0]:,} documents drawn from {bench.large.name}, each with a random tenth of its words "
        f"left out, at k = {_K}. Their counts take {8 * counts.nnz / 1e6:,.0f} MB, and each of {_WORKERS} "
        f"worker processes on this machine is limited to {_LIMIT / 1e6:,.0f} MB. One is killed in the middle "
        "of LDA's first pass over all the blocks, and Dask starts another. A cluster's peak is its largest "
        "surviving worker's over all three fits, as Dask samples it, and leaves out the client. The others "
        "count the pages of memory-mapped files. "
        f"Perplexity is of held-out documents, and the others are of {_JUDGED_ROWS:,} of the fitted ones.",
        [
            "Backend",
            "Fit",
            "Wall seconds",
            "Peak GB",
            "Measure",
            "Value",
            "Against the first",
            "Against threads",
        ],
        rows,
    )
    yield Table(
        "Traffic for each pass",
        f"Means over passes of a kind. A table of {counts.shape[1]:,} words by {_K} topics takes "
        f"{4 * _K * counts.shape[1] / 1e6:.1f} MB. Workers send to each other and to the client.",
        ["Backend", "Passes", "Blocks", "Kind", "Seconds", "MB from the client", "MB from all workers"],
        [
            [
                backend,
                len(group),
                count,
                kind,
                *(mean(column) for column in list(zip(*group, strict=True))[3:]),
            ]
            for (backend, count, kind), passes in groupby(traffic, key=lambda one: one[:3])
            for group in [list(passes)]
        ],
    )


def _write(source: Sparse, entries: int, folder: Path) -> None:
    """The cut makes copies differ."""
    rng, parts = np.random.default_rng(0), []
    for start, stop in blocks(int(entries / 0.9 * source.shape[0] / source.nnz), 50_000):
        part = source[rng.integers(source.shape[0], size=stop - start)]
        part.data *= rng.random(part.nnz, np.float32) < 0.9
        part.eliminate_zeros()
        parts.append(part)
    whole = sp.vstack(parts, "csr")
    for name in _PARTS:
        np.save(folder / f"{name}.npy", getattr(whole, name))
    np.save(folder / "shape.npy", whole.shape)


def _mapped(folder: Path) -> Sparse:
    parts = tuple(np.load(folder / f"{name}.npy", mmap_mode="c") for name in _PARTS)
    return sp.csr_matrix(parts, tuple(np.load(folder / "shape.npy")))


def _fitters(folder: Path, forms: dict[str, str]) -> dict[str, Fitter]:
    counts, registry = _mapped(folder), installed()
    corpus = bare_corpus(counts, [f"w{number}" for number in range(counts.shape[1])])
    methods = {name: checked_method(corpus, registry, name, {"form": forms[name]}, None) for name in forms}
    return {
        name: Fitter(corpus, vectorise(corpus, method, registry, Workers(2)), method, registry)
        for name, method in methods.items()
    }


def _fit(folder: Path, backend: str, form: str) -> _Result:
    return _result(_fitters(folder, {backend: form})[backend], None)


def _result(fitter: Fitter, team: Team | None) -> _Result:
    run = timed(fitter.fit, _K, 0, Workers(2), team=team)
    none = run.value.labels[:0]
    tables = replace(run.value, labels=none, doc_topic=None, fitted=none >= 0, seen=None)
    return _Result(tables, digest(run.value), run.wall)


def _on_a_cluster(folder: Path) -> tuple[dict[str, _Result], list[tuple[Any, ...]], float]:
    from distributed import Client, LocalCluster

    fitters = _fitters(folder, dict.fromkeys(_ORDINARY, "blocks"))
    cluster = LocalCluster(
        n_workers=_WORKERS,
        threads_per_worker=1,
        memory_limit=_LIMIT,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=folder,
        silence_logs=logging.CRITICAL,
    )
    with cluster, Client(cluster) as client:
        team = _Watched(client, list(fitters.values()), folder)
        results = {name: _result(fitter, team) for name, fitter in fitters.items()}
        return results, team.passes, max(client.run(_peak).values())


class _Watched(ClusterTeam):
    """It counts each pass's bytes, and kills a worker once."""

    def __init__(self, client: Any, fitters: Sequence[Fitter], folder: Path) -> None:
        super().__init__(client, fitters, {}, folder)
        self.passes: list[tuple[Any, ...]] = []
        self._victims = list(client.run(os.getpid).values())[:1]
        self._scattered: list[int] = []

    def make_pass(
        self,
        method: BlockMethod,
        current: Pass,
        blocks: Blocks,
        numbers: Sequence[int],
        workers: Workers,
        on_block: Callable[[int, Topics | None], None],
    ) -> Sums:
        doomed, done = bool(self._victims) and len(numbers) == blocks.count, []

        def counted(number: int, topics: Topics | None) -> None:
            done.append(number)
            if doomed and len(done) == blocks.count // 2:
                os.kill(self._victims.pop(), signal.SIGKILL)
            on_block(number, topics)

        self._scattered, before = [], self._client.run(_bytes_sent)
        run = timed(super().make_pass, method, current, blocks, numbers, workers, counted)
        sent = sum(now - before.get(worker, 0) for worker, now in self._client.run(_bytes_sent).items())
        kind = "Last" if current.last else "Sends blocks" if len(self._scattered) > 1 else "Plain"
        kind += ", with a killed worker" * doomed
        self.passes.append(
            (method.method.backend, len(numbers), kind, run.wall, sum(self._scattered) / 1e6, sent / 1e6)
        )
        return run.value

    def _scatter(self, pickled: bytes, home: str) -> Any:
        self._scattered.append(len(pickled))
        return super()._scatter(pickled, home)


def _bytes_sent(dask_worker: Any) -> int:
    return int(dask_worker.transfer_outgoing_bytes_total)


def _peak(dask_worker: Any) -> float:
    return float(max(dask_worker.monitor.quantities["memory"]) / 1e9)


def _loss(model: ModelRecord, split: Split, counts: Sparse) -> float:
    from sklearn.feature_extraction.text import TfidfTransformer

    if "centres" in model.arrays:
        points = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
        return float((1 - (points @ model.arrays["centres"].T).max(axis=1)).sum())
    if "log_words" in model.arrays:
        scores = counts @ model.arrays["log_words"] + model.arrays["log_weights"]
        return float(-logsumexp(scores, axis=1).sum())
    return split.perplexity(model.topic_word)
