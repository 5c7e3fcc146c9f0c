"""Anchor words, against topica's two ways to recover the topics."""

from collections.abc import Iterator

import numpy as np

import topictk
from benchmarks.bench import Bench
from benchmarks.table import Cell, Table
from benchmarks.topica_peers import COLUMNS, TEMPERED, compare

_CORPORA = ("bbc", "agnews", "searchsnippets")
_WORDS = 1500


def race(bench: Bench) -> Iterator[Table]:
    import topica

    rows: list[list[Cell]] = []
    for name in [name for name in _CORPORA if name in bench.files] or [bench.main_name]:
        data = bench.dataset(name).reference
        commonest = np.sort(np.argsort(-data.counts.getnnz(axis=0), kind="stable")[:_WORDS])
        corpus = topictk.Corpus.from_counts(data.counts[:, commonest])
        peers = {
            f"topica, {way}": topica.AnchorLDA(data.k, recover=way.lower(), frequency_temper=1)
            for way in ("KL", "L2")
        }
        rows += compare(f"{name}, k = {data.k}", corpus, data.labels, "anchor", data.k, peers)
    yield Table(
        "Anchor words",
        f"Each corpus's {_WORDS:,} commonest words, since topica holds a words × words matrix. One thread, "
        "and each tool's defaults, but both give probabilities by Bayes' rule. "
        f"{TEMPERED} topica's own defaults are KL and that ranking.",
        COLUMNS,
        rows,
    )
