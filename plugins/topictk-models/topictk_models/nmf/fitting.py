"""Fitting and applying NMF, under either loss."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from topictk.plugin import Array, Fit, Floats, Task
from topictk_models._linalg.limits import require_words, unconverged
from topictk_models._linalg.rows import Rows
from topictk_models._linalg.tables import divided, shares_of, stored_topics, totals
from topictk_models.nmf import divergence, squared
from topictk_models.nmf.params import NmfParams
from topictk_models.nmf.start import nndsvd

_WARM_UP_PASSES = 10


def fit(task: Task[NmfParams]) -> Fit:
    params, documents = task.params, Rows(task.matrix, task.workers)
    topics, passes, converged = _settle(_passes(task, documents), task)
    # Where fewer topics explain the matrix exactly, rounding decides whether a spare one keeps any word.
    if (spare := ~topics.any(axis=1)).any():
        topics[spare] = shares_of(np.asarray(task.matrix.sum(axis=0)))
    info: dict[str, object] = {"passes": passes, "converged": converged}
    if params.loss == "kl":
        shares = documents.fold_in(topics, divergence.FLOOR)
    else:
        weights, explained = squared.weights_of(documents, topics)
        whole = np.einsum("i,i", task.matrix.data, task.matrix.data, dtype=np.float64)
        shares, info["residual"] = shares_of(weights), np.sqrt(max(1 - explained / whole, 0))
    notes = [] if converged else [unconverged("NMF", task.k, passes)]
    return Fit(doc_topic=shares, topic_word=topics, info=info, notes=notes)


def predict(fit: Fit, task: Task[NmfParams]) -> Floats:
    documents, topics = Rows(task.matrix, task.workers), stored_topics(fit, task)
    if task.params.loss == "kl":
        return documents.fold_in(topics, divergence.FLOOR)
    return shares_of(squared.weights_of(documents, topics)[0])


def _passes(task: Task[NmfParams], documents: Rows) -> Iterator[Array]:
    used = task.matrix.getnnz(axis=0) > 0
    require_words(task.k, int(used.sum()), "words")
    words = documents.transposed()
    weights, topics = nndsvd(documents, words, task.k, task.workers)
    passes = squared.passes(documents, words, weights, topics, task.k)
    if task.params.loss == "squared":
        return passes
    topics = next(islice(passes, _WARM_UP_PASSES - 1, None))
    return (topics * used[:, None] for topics in divergence.passes(documents, words, weights, topics))


def _settle(passes: Iterator[Array], task: Task[NmfParams]) -> tuple[Array, int, bool]:
    """(k, words) topics that sum to 1, the number of passes, and whether they converged."""
    before, converged = None, False
    for count, factor in enumerate(islice(passes, task.params.max_passes), 1):
        topics = divided(factor, totals(factor))
        converged = before is not None and totals(np.abs(topics - before)).max() / 2 < task.params.tolerance
        if converged:
            break
        before = topics
        # The number of passes isn't known ahead, and is usually some tens.
        task.workers.progress(1 - 0.9 * 0.96**count)
    return np.ascontiguousarray(topics[:, : task.k].T), count, bool(converged)
