"""Variational EM from an LDA fit."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from topictk.plugin import Array, Fit, Floats, InputError, Task
from topictk_models._em.rows import Posterior, Rows

_START_SHARE = 0.3
_ROUNDS = 3
# The prior is learned from a sample, so that its cost doesn't grow with the corpus.
_SAMPLE = 4000


@dataclass(frozen=True, eq=False)
class Start:
    phi: Array
    """(words, k) float32"""
    theta: Array
    """(rows, k) float32"""
    alpha: Floats
    beta: float

    @classmethod
    def of(cls, task: Task[Any], alpha: float | str = "auto", *, cluster_start: bool = True) -> "Start":
        lda = task.start_from(
            "lda", share=_START_SHARE, alpha=alpha, beta=task.params.beta, cluster_start=cluster_start
        )
        theta = np.array(lda.doc_topic, np.float32, order="C")
        return cls(phi_of(lda, task), theta, lda.arrays["alpha"], lda.info["beta"])


class Topics(Protocol):
    phi: Array
    """Word probabilities, with a column for each topic."""

    def learn(self, counts: Array) -> float:
        """Move `phi` towards expected counts of its shape. Returns about how far it still has to go."""


@dataclass(eq=False)
class StaticTopics:
    phi: Array
    beta: float

    def learn(self, counts: Array) -> float:
        self.phi = counts + self.beta
        self.phi /= self.phi.sum(axis=0, dtype=np.float64).astype(np.float32)
        return 0.0


@dataclass(frozen=True)
class Outcome:
    info: dict[str, Any]
    notes: list[str]


def maximise(task: Task[Any], rows: Rows, posterior: Posterior, topics: Topics, model: str) -> Outcome:
    """Alternate the E-step with the M-steps of the prior and the topics, which change in place."""
    params, theta, rng = task.params, posterior.theta, np.random.default_rng(task.seed)
    sample = np.sort(rng.choice(len(rows), min(len(rows), max(_SAMPLE, 40 * task.k)), replace=False))
    lengths = rows.lengths[sample]
    for passes in range(1, params.max_passes + 1):
        before = theta[sample]
        rows.infer(topics.phi, posterior, _ROUNDS)
        unfinished = topics.learn(rows.word_counts(topics.phi, theta))
        moved = np.average(np.abs(theta[sample] - before).sum(axis=1) / 2, weights=lengths)
        if max(moved, unfinished, posterior.learn(sample, task.workers)) < params.tolerance and passes > 1:
            return Outcome({"passes": passes, "converged": True}, [])
        # The number of passes isn't known ahead, and is usually some tens.
        task.workers.progress(1 - (1 - _START_SHARE) * 0.95**passes)
    note = f"The {model} model at k = {task.k} had not converged after the last pass. Raise max_passes."
    return Outcome({"passes": params.max_passes, "converged": False}, [note])


def phi_of(fit: Fit, task: Task[Any]) -> Array:
    """A fit's topics as the kernels take them. They check no index, and a stored fit may be damaged."""
    if fit.topic_word is None or fit.topic_word.shape != (task.k, task.matrix.shape[1]):
        raise InputError("This model's topics don't match its vocabulary. Fit it again.")
    return np.array(fit.topic_word.T, np.float32, order="C")


def stored(fit: Fit, name: str, shape: tuple[int | None, ...], above: float = -np.inf) -> Floats:
    """A copy of one of a fit's float64 arrays, which must hold finite numbers above a bound."""
    array = np.array(fit.array(name, np.float64, shape), order="C")
    if not (array.size and np.isfinite(array).all() and array.min() > above):
        raise InputError(f"The stored array {name!r} is damaged. Fit the model again.")
    return array


def normalised(weights: Array) -> Array:
    """Scaled to sum to 1 along the last axis."""
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
