"""Non-negative matrix factorisation under both losses, against scikit-learn's."""

from collections.abc import Iterator

import numpy as np
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks import ours
from benchmarks.bench import Bench
from benchmarks.corpora import Reference
from benchmarks.judging import nmi, npmi
from benchmarks.table import Cell, Table
from benchmarks.timing import timed
from topictk.numerics.arrays import Array, Floats, Sparse

_CORPORA = {"squared": ("bbc", "agnews", "stackoverflow", "20ng"), "kl": ("bbc", "stackoverflow")}
_PEER = {"squared": {}, "kl": {"beta_loss": "kullback-leibler", "solver": "mu"}}
_TITLES = {"squared": "squared error", "kl": "Kullback-Leibler divergence"}
_MEASURES = {"squared": "‖X − WH‖ / ‖X‖", "kl": "the divergence over the sum of X"}


def race(bench: Bench) -> Iterator[Table]:
    for loss, names in _CORPORA.items():
        rows: list[list[Cell]] = []
        for name in [name for name in names if name in bench.files] or [bench.main_name]:
            data = bench.dataset(name).reference
            rows += [[f"{name}, k = {data.k}", *row] for row in _compare(data, loss)]
        yield Table(
            f"NMF, {_TITLES[loss]}",
            "From counts, through the same TF-IDF in float32, on one thread, with each tool's defaults. The "
            f"residual is {_MEASURES[loss]}.",
            ["Corpus", "Tool", "CPU seconds", "Over topictk", "Residual", "NPMI", "NMI"],
            rows,
        )


def _compare(data: Reference, loss: str) -> Iterator[list[Cell]]:
    def tfidf() -> Sparse:
        return TfidfTransformer(sublinear_tf=True).fit_transform(data.counts.astype(np.float32))

    def peer() -> tuple[Floats, Floats]:
        model = NMF(data.k, random_state=0, **_PEER[loss])
        return model.fit_transform(tfidf()), model.components_

    ours.warm_up(data.counts, "nmf", loss=loss)
    own, other = timed(ours.fit, data.counts, "nmf", data.k, loss=loss), timed(peer)
    tools = {
        "topictk": (own.cpu, own.value.doc_topic, own.value.topic_word),
        "scikit-learn": (other.cpu, *other.value),
    }
    for tool, (cpu, weights, topics) in tools.items():
        residual = f"{_residual(tfidf(), weights, topics, loss):.5f}"
        yield [
            tool,
            cpu,
            cpu / own.cpu,
            residual,
            npmi(topics, data.counts),
            nmi(data.labels, weights.argmax(1)),
        ]


def _residual(matrix: Sparse, weights: Array, topics: Array, loss: str) -> float:
    """With each row of W at its best scale, since topictk gives shares."""
    matrix, weights, topics = matrix.astype(np.float64), weights.astype(np.float64), topics.astype(np.float64)
    if loss == "squared":
        along = ((matrix @ topics.T) * weights).sum(axis=1)
        squares = ((weights @ (topics @ topics.T)) * weights).sum(axis=1)
        return float(np.sqrt(1 - (along**2 / np.maximum(squares, 1e-300)).sum() / (matrix.data**2).sum()))
    entries, sums = matrix.tocoo(), np.ravel(matrix.sum(axis=1))
    weights *= (sums / np.maximum(weights @ topics.sum(axis=1), 1e-300))[:, None]
    fitted = np.einsum("ik,ki->i", weights[entries.row], topics[:, entries.col])
    return float(entries.data @ np.log(entries.data / np.maximum(fitted, 1e-12)) / sums.sum())
