"""A mixture of multinomials (Nigam et al. 2000): each document draws all its words from one cluster.

E step: r[i, c] ∝ weight[c] × Π words[w, c] ^ count[i, w].
M step: words[w, c] ∝ smoothing + Σ r[i, c] × count[i, w], and weight[c] ∝ Σ r[i, c].
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.sparse import csr_matrix

from topictk.backends.kmeans.search import space_of
from topictk.backends.mixture.settings import MixtureParams
from topictk.backends.mixture.starts import kmeans_starts
from topictk.core.backend import Task
from topictk.core.errors import InputError
from topictk.core.fit import Fit
from topictk.core.model import one_hot
from topictk.numerics.arrays import Floats, Ints, Sparse
from topictk.numerics.threads import Workers, balanced_blocks

# A long document is so sure of the cluster that it helped to estimate that EM never moves it. In
# tempered passes (Ueda and Nakano 1998) no document counts as longer than these numbers of words.
_TEMPERED = np.geomspace(8, 128, 13).tolist()
_WORK_PER_BLOCK = 1 << 28
# Shares below e to this power become 0, since float32 sums of denormal numbers are very slow.
_NEGLIGIBLE = -40.0


@dataclass(frozen=True, eq=False)
class _Model:
    log_weights: Floats
    log_words: Floats
    """(words, k) float32"""


@dataclass(frozen=True, eq=False)
class _Outcome:
    model: _Model
    clusters: int
    """Those that are some document's likeliest."""
    log_likelihood: float
    objective: float
    """What EM raises: the log-likelihood plus the smoothing's log prior."""
    converged: bool


def fit(task: Task[MixtureParams]) -> Fit:
    counts, params, workers = task.matrix, task.params, task.workers
    if counts.data.min(initial=0) < 0:
        raise InputError(f"A multinomial mixture needs counts, but {task.features!r} has negative values.")
    restarts = 1 if params.restarts == "auto" else params.restarts
    rng = np.random.default_rng(task.seed)
    starts = kmeans_starts(space_of(_weighted(counts), spherical=True), task.k, restarts, rng, workers)
    blocks = _blocks(counts, task.k)
    # Tempering can blur weak clusters into one, so plain EM runs too, and the likelier result wins.
    outcomes = workers.map(
        lambda run: _run(blocks, *run, task.k, params, workers), product(starts, (_TEMPERED, []))
    )
    best = max(outcomes, key=lambda outcome: (outcome.clusters, outcome.objective))
    return Fit(
        doc_topic=_shares(blocks, best.model, workers),
        arrays={"log_weights": best.model.log_weights, "log_words": best.model.log_words},
        info={"family": "multinomial", "log_likelihood": best.log_likelihood, "converged": best.converged},
    )


def predict(fit: Fit, task: Task[MixtureParams]) -> Floats:
    model = _Model(
        fit.array("log_weights", np.float64, (task.k,)),
        fit.array("log_words", np.float32, (task.matrix.shape[1], task.k)),
    )
    return _shares(_blocks(task.matrix, task.k), model, task.workers)


class _Totals:
    """What the M step needs, added up block by block so that the shares are never all held."""

    def __init__(self, words: int, k: int) -> None:
        self.words, self.sizes, self.used = np.zeros((words, k)), np.zeros(k), np.zeros(k, bool)

    def add(self, block: Sparse, shares: Floats) -> None:
        self.words += block.T @ shares
        self.sizes += shares.sum(axis=0, dtype=np.float64)
        self.used[shares.argmax(axis=1)] = True

    def model(self, smoothing: float) -> _Model:
        words = self.words + smoothing
        weights = np.maximum(self.sizes / self.sizes.sum(), np.finfo(np.float32).tiny)
        return _Model(np.log(weights), np.log(words / words.sum(axis=0)).astype(np.float32))


def _run(
    blocks: list[Sparse], labels: Ints, tempered: list[float], k: int, params: MixtureParams, workers: Workers
) -> _Outcome:
    totals, at = _Totals(blocks[0].shape[1], k), 0
    for block in blocks:
        workers.progress()
        totals.add(block, one_hot(labels[at : at + block.shape[0]], k))
        at += block.shape[0]
    before = -np.inf
    for longest in [*tempered, *[np.inf] * params.max_passes]:
        model, totals, likelihood = totals.model(params.smoothing), _Totals(*totals.words.shape), 0.0
        for block in blocks:
            workers.progress()
            shares, part = _expect(block, model, longest)
            totals.add(block, shares)
            likelihood += part
        objective = likelihood + params.smoothing * float(model.log_words.sum(dtype=np.float64))
        if converged := objective - before <= params.tolerance * len(labels):
            break
        before = objective if longest == np.inf else -np.inf
    return _Outcome(model, int(totals.used.sum()), likelihood, objective, bool(converged))


def _expect(block: Sparse, model: _Model, longest: float = np.inf) -> tuple[Floats, float]:
    """The rows' shares, and their log-likelihood without the multinomial coefficients."""
    scores = (block @ model.log_words).astype(np.float64)
    if longest < np.inf:
        scores *= longest / np.maximum(np.asarray(block.sum(axis=1)), longest)
    scores += model.log_weights
    top = scores.max(axis=1, keepdims=True)
    scores -= top
    shares = np.exp(np.maximum(scores, _NEGLIGIBLE), dtype=np.float32) * (scores > _NEGLIGIBLE)
    sums = shares.sum(axis=1, keepdims=True)
    return shares / sums, float((top + np.log(sums)).sum())


def _shares(blocks: list[Sparse], model: _Model, workers: Workers) -> Floats:
    return np.concatenate(workers.map(lambda block: _expect(block, model)[0], blocks))


def _blocks(counts: Sparse, k: int) -> list[Sparse]:
    """Runs of rows that share the matrix's memory."""
    blocks = []
    work = (counts.nnz + 16 * counts.shape[0]) * (k + 8)
    for start, stop in balanced_blocks(counts.indptr, 1 + work // _WORK_PER_BLOCK):
        ends = counts.indptr[start : stop + 1]
        block = csr_matrix((stop - start, counts.shape[1]), dtype=np.float32)
        # Set directly, as the constructor would copy a small view of a large array.
        block.data, block.indices = counts.data[ends[0] : ends[-1]], counts.indices[ends[0] : ends[-1]]
        block.indptr = (ends - ends[0]).astype(block.indices.dtype)
        blocks.append(block)
    return blocks


def _weighted(counts: Sparse) -> Sparse:
    """Damped counts times IDF, on which k-means gives a far better start than on the counts."""
    idf = np.log((1 + counts.shape[0]) / (1 + counts.getnnz(axis=0))).astype(np.float32) + 1
    values = np.log1p(counts.data)
    values *= idf[counts.indices]
    return csr_matrix((values, counts.indices, counts.indptr), shape=counts.shape)
