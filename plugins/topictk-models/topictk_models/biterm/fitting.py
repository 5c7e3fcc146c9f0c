"""Fitting the biterm model by EM, and applying it."""

import numpy as np

from topictk.plugin import Array, Bools, Fit, Floats, InputError, Task
from topictk_models._linalg.limits import unconverged
from topictk_models._linalg.tables import extrapolated, shares_of, stored_topics, totals
from topictk_models.biterm.biterms import Biterms
from topictk_models.biterm.params import BitermParams
from topictk_models.biterm.start import first_mixes

_LEAST = 1e-12


def fit(task: Task[BitermParams]) -> Fit:
    params, mixes, biterms = task.params, first_mixes(task), Biterms.of(task)
    occurrences = biterms.by_word(np.ones((len(mixes), 1), np.float32))
    counts: Floats = mixes * occurrences
    guess = counts
    for passes in range(1, params.max_passes + 1):
        before, counts = counts, biterms.by_word(_table(*_estimates(guess, params)))
        if converged := bool(np.abs(counts - guess).sum() / 2 < params.tolerance * counts.sum()):
            break
        guess = extrapolated(counts, before)
        # The number of passes isn't known ahead, and is usually some tens.
        task.workers.progress(1 - 0.9 * 0.95**passes)
    phi, theta = _estimates(counts, params)
    topics, paired = np.ascontiguousarray(phi.T, np.float32), occurrences[:, 0] > 0
    return Fit(
        doc_topic=_shares(task, biterms, topics, theta, paired),
        topic_word=topics,
        arrays={"theta": theta, "paired": paired},
        info={"biterms": round(counts.sum() / 2), "passes": passes, "converged": converged},
        notes=[] if converged else [unconverged("The biterm model", task.k, passes)],
    )


def predict(fit: Fit, task: Task[BitermParams]) -> Floats:
    topics, theta = stored_topics(fit, task), fit.array("theta", np.float64, (task.k,))
    if not ((theta > 0) & (theta <= 1)).all():
        raise InputError("The stored array 'theta' is damaged. Fit the model again.")
    return _shares(task, Biterms.of(task), topics, theta, fit.array("paired", np.bool_, (topics.shape[1],)))


def _estimates(counts: Floats, params: BitermParams) -> tuple[Floats, Floats]:
    """phi (words, k) and theta (k,), from the words' counts in the topics' biterms."""
    sizes = totals(counts)
    theta = sizes / 2 + (50 / len(sizes) if params.alpha == "auto" else params.alpha)
    return (counts + params.beta) / (sizes + len(counts) * params.beta), theta / theta.sum()


def _table(phi: Floats, theta: Floats) -> Array:
    """A word's scale cancels in p(topic | biterm), so each is given one that suits float32."""
    return np.ascontiguousarray(np.maximum(shares_of(phi * np.sqrt(theta)), _LEAST), np.float32)


def _shares(
    task: Task[BitermParams], biterms: Biterms, topics: Floats, theta: Floats, paired: Bools
) -> Floats:
    """The mean of p(topic | biterm) over each row. Words that were in no fitted biterm say nothing."""
    shares = biterms.by_row(_table(topics.T, theta) * paired[:, None])
    # A row with no biterm, such as a text of one word, takes p(topic | word) instead.
    lone = ~shares.any(axis=1)
    shares[lone] = task.matrix[lone] @ shares_of(topics.T * theta * paired[:, None])
    return shares_of(shares)
