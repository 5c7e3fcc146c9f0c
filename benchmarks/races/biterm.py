"""The biterm model on short texts, against topica's Gibbs sampler."""

from collections.abc import Iterator

import numpy as np

import topictk
from benchmarks.bench import Bench
from benchmarks.table import Cell, Table
from benchmarks.topica_peers import COLUMNS, TEMPERED, compare

_CORPORA = ("searchsnippets", "stackoverflow")
_BITERMS = 300_000
_WINDOW = 15


def race(bench: Bench) -> Iterator[Table]:
    import topica

    rows: list[list[Cell]] = []
    for name in [name for name in _CORPORA if name in bench.files] or [bench.main_name]:
        data = bench.dataset(name)
        lengths = data.corpus.record.lengths
        reach = np.minimum(lengths, _WINDOW)
        size = max(int(np.searchsorted(np.cumsum((reach - 1) * (lengths - reach / 2)), _BITERMS)), 100)
        corpus, peers = topictk.Corpus.from_texts(data.texts[:size]), {"topica": topica.BTM(data.k)}
        title = f"{name}, {len(data.texts[:size]):,} texts, k = {data.k}"
        rows += compare(title, corpus, data.labels[:size], "biterm", data.k, peers)
    yield Table(
        "Biterm model",
        f"As many texts as hold {_BITERMS:,} biterms, with the same tokens for both tools. One thread, and "
        f"their defaults: a window of {_WINDOW}, alpha 50 / k, beta 0.01, and for topica 1,000 sweeps. "
        f"{TEMPERED}",
        COLUMNS,
        rows,
    )
