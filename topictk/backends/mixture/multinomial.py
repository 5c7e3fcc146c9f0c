"""A mixture of multinomials (Nigam et al. 2000): each document draws all its words from one cluster.

E step: r[i, c] ∝ weight[c] × Π words[w, c] ^ count[i, w].
M step: words[w, c] ∝ smoothing + Σ r[i, c] × count[i, w], and weight[c] ∝ Σ r[i, c].
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

import numpy as np

from topictk.backends.kmeans.dot_kernels import dot_rows
from topictk.backends.kmeans.search import space_of
from topictk.backends.mixture import kernels
from topictk.backends.mixture.params import TOLERANCES, MixtureParams
from topictk.backends.mixture.starts import kmeans_starts, weighted
from topictk.core.backend import Task
from topictk.core.errors import InputError
from topictk.core.fit import Fit
from topictk.numerics.arrays import Floats, Ints, frozen
from topictk.numerics.lanes import aligned_copy, aligned_zeros, padded
from topictk.numerics.threads import balanced_blocks

_FOLDS = 8
_HELD_OUT_PASSES = 3
_FEW_WORDS = 8
"""Documents this short are unsure enough for EM alone to move them."""
_WORK_PER_BLOCK = 1 << 28


_Counts: TypeAlias = tuple[Floats, Ints, Ints]
"""A CSR matrix's data, indices and indptr, as kernels take them."""


@dataclass(frozen=True, eq=False)
class _Model:
    log_weights: Floats
    """(k,)"""
    log_words: Floats
    """(words, k) float32, padded with 0"""

    def expect(self, counts: _Counts, rows: Ints) -> tuple[Floats, Ints, float]:
        """The rows' padded shares, labels and log-likelihood, without the multinomial coefficients."""
        shares, labels = aligned_zeros(len(rows), len(self.log_weights)), np.empty(len(rows), np.int32)
        dot_rows(*counts, True, rows, self.log_words, shares)
        return shares, labels, kernels.to_shares(shares, self.log_weights, labels)


class _Totals:
    """What the M step needs, added up block by block so that the shares are never all held."""

    def __init__(self, words: int, k: int) -> None:
        self.words, self.tokens, self.sizes = np.zeros((words, padded(k))), np.zeros(k), np.zeros(k)
        self._table = aligned_zeros(words, k)

    def add_labelled(self, counts: _Counts, rows: Ints, labels: Ints, sign: float = 1.0) -> None:
        kernels.add_labelled(*counts, rows, labels, sign, self.words, self.tokens, self.sizes)

    def add_shared(self, counts: _Counts, rows: Ints, shares: Floats) -> None:
        words, k = aligned_zeros(*self.words.shape), len(self.sizes)
        kernels.add_shared(*counts, rows, shares, words)
        self.words += words
        self.tokens = (np.ones(len(words)) @ self.words)[:k]
        self.sizes += np.einsum("rk->k", shares, dtype=np.float64)[:k]

    def maximise(self, smoothing: float) -> _Model:
        """The model, which holds until the next call."""
        k, sizes = len(self.sizes), np.maximum(self.sizes, 1e-30)
        scales = np.full(padded(k), 1 / smoothing)
        scales[:k] = 1 / (np.maximum(self.tokens, 0) + smoothing * len(self.words))
        kernels.smooth(self.words, smoothing, scales, self._table)
        return _Model(np.log(sizes / sizes.sum()), np.log(self._table, out=self._table))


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
    if task.matrix.data.min(initial=0) < 0:
        raise InputError(f"A multinomial mixture needs counts, but {task.features!r} has negative values.")
    restarts = 1 if task.params.restarts == "auto" else task.params.restarts
    rng = np.random.default_rng(task.seed)
    starts = kmeans_starts(
        space_of(weighted(task.matrix), spherical=True), task.k, restarts, rng, task.workers
    )
    outcomes = []
    if _mean_length(task) >= _FEW_WORDS:
        outcomes += task.workers.map(lambda labels: _em(task, _start(task, labels, _HELD_OUT_PASSES)), starts)
    if all(outcome.clusters < task.k for outcome in outcomes):  # Held-out passes can empty a small cluster.
        outcomes += task.workers.map(lambda labels: _em(task, _start(task, labels, 0)), starts)
    best = max(outcomes, key=lambda outcome: (outcome.clusters, outcome.objective))
    return Fit(
        doc_topic=_shares(task, best.model),
        arrays={"log_weights": best.model.log_weights, "log_words": best.model.log_words[:, : task.k].copy()},
        info={"family": "multinomial", "log_likelihood": best.log_likelihood, "converged": best.converged},
    )


def predict(fit: Fit, task: Task[MixtureParams]) -> Floats:
    log_weights = fit.array("log_weights", np.float64, (task.k,))
    log_words = fit.array("log_words", np.float32, (task.matrix.shape[1], task.k))
    return _shares(task, _Model(log_weights, aligned_copy(log_words)))


def _start(task: Task[MixtureParams], labels: Ints, held_out_passes: int) -> _Totals:
    """The totals of these labels, after passes that relabel each fold by a model of the other folds.

    A long document is so sure of the cluster that it helped to estimate that EM alone never moves it.
    """
    counts, labels, totals = _counts(task), labels.copy(), _Totals(task.matrix.shape[1], task.k)
    for rows in _blocks(task):
        totals.add_labelled(counts, rows, labels)
    for _, fold in product(range(held_out_passes), range(min(_FOLDS, len(labels)))):
        for rows in _blocks(task, fold, _FOLDS):
            totals.add_labelled(counts, rows, labels, -1.0)
        others = totals.maximise(task.params.smoothing)
        for rows in _blocks(task, fold, _FOLDS):
            labels[rows] = others.expect(counts, rows)[1]
            totals.add_labelled(counts, rows, labels)
    return totals


def _em(task: Task[MixtureParams], totals: _Totals) -> _Outcome:
    params, counts, before = task.params, _counts(task), -np.inf
    tolerance = (
        TOLERANCES["multinomial"] * _mean_length(task) if params.tolerance == "auto" else params.tolerance
    )
    for _ in range(params.max_passes):
        model, totals = totals.maximise(params.smoothing), _Totals(len(totals.words), task.k)
        likelihood, used = 0.0, np.zeros(task.k, bool)
        for rows in _blocks(task):
            shares, labels, part = model.expect(counts, rows)
            totals.add_shared(counts, rows, shares)
            used[labels] = True
            likelihood += part
        objective = likelihood + params.smoothing * float(model.log_words.sum(dtype=np.float64))
        if converged := objective - before <= tolerance * task.matrix.shape[0]:
            break
        before = objective
    return _Outcome(model, int(used.sum()), likelihood, objective, converged)


def _mean_length(task: Task[MixtureParams]) -> float:
    return float(task.matrix.data.sum(dtype=np.float64) / task.matrix.shape[0])


def _shares(task: Task[MixtureParams], model: _Model) -> Floats:
    counts, shares = _counts(task), np.empty((task.matrix.shape[0], task.k), np.float32)

    def fill(rows: Ints) -> None:
        shares[rows] = model.expect(counts, rows)[0][:, : task.k]

    task.workers.map(fill, _blocks(task))
    return shares


def _counts(task: Task[MixtureParams]) -> _Counts:
    matrix = task.matrix
    return frozen(matrix.data, np.float32), frozen(matrix.indices, np.int32), frozen(matrix.indptr, np.int64)


def _blocks(task: Task[MixtureParams], first: int = 0, step: int = 1) -> Iterator[Ints]:
    """Every `step`th row from `first`, in runs, with a chance for Ctrl-C before each."""
    matrix = task.matrix
    work = (matrix.nnz + 16 * matrix.shape[0]) * (task.k + 8)
    for start, stop in balanced_blocks(matrix.indptr, 1 + work // _WORK_PER_BLOCK):
        task.workers.progress()
        yield np.arange(start + first, stop, step)
