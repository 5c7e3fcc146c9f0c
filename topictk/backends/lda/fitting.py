"""One fit, from a task to its result."""

from dataclasses import replace

import numpy as np

from topictk.backends.lda import cvb0, gibbs, streaming
from topictk.backends.lda.fold_in import fold_in
from topictk.backends.lda.job import Job
from topictk.backends.lda.params import LdaParams
from topictk.backends.lda.seed_words import Seeds
from topictk.backends.lda.tables import Estimate
from topictk.core.backend import Task
from topictk.core.errors import InputError
from topictk.core.fit import Fit, View
from topictk.numerics.arrays import Sparse

# float32 counts by ones up to twice this, and a chain's first sweep holds each count twice.
_MOST_SAMPLED = 2**23


def fit(task: Task[LdaParams]) -> Fit:
    matrix, k, params = task.matrix, task.k, task.params
    if params.method == "gibbs":
        _require_tokens(matrix)
    seeds = Seeds.find(params, k, matrix, task.vocabulary, task.counted_as)
    job = Job(matrix, k, params, seeds.counts, np.random.default_rng(task.seed), task.workers)
    batches = params.batches(matrix.nnz, k)
    if params.method == "gibbs":
        found = gibbs.estimate(job.stage(0.05, 1), _variational(job.stage(0, 0.05), batches))
    else:
        found = _variational(job, batches)

    if seeds.names:
        found = replace(found, word_counts=seeds.taken_from(found.word_counts))
    probabilities, alpha = found.word_probabilities(), found.priors.alpha
    views, notes = [seeds.view()] if len(seeds.names) > len(seeds.absent) else [], list(seeds.notes)
    if params.alpha == "auto":
        columns = {"topic": list(range(k)), "alpha": alpha.tolist()}
        caption = "A topic with a larger alpha is expected in more documents."
        views.append(View("priors", "Learned priors", columns, ("topic",), caption=caption))
    if not found.converged and params.method == "cvb0":
        notes.append(f"LDA at k = {k} did not converge in {params.max_passes} passes. Raise max_passes.")
    return Fit(
        doc_topic=fold_in(matrix, probabilities, alpha, task.workers),
        topic_word=probabilities.T,
        arrays={"alpha": alpha},
        info={
            "alpha": float(alpha.mean()) if params.alpha == "auto" else params.alpha,
            "beta": found.priors.beta,
            "passes": found.passes,
            "converged": found.converged,
            "form": "full" if batches == 1 else "bounded",
        },
        views=views,
        notes=notes,
    )


def _variational(job: Job, batches: int) -> Estimate:
    return cvb0.estimate(job) if batches == 1 else streaming.estimate(job, batches)


def _require_tokens(matrix: Sparse) -> None:
    if matrix.dtype.kind == "f" and (matrix.data % 1).any():
        raise InputError("Gibbs sampling needs whole counts, and these have fractions. Use `method: cvb0`.")
    if max(matrix.sum(axis=axis).max() for axis in (0, 1)) >= _MOST_SAMPLED:
        raise InputError(
            f"Gibbs sampling takes fewer than {_MOST_SAMPLED:,} tokens of one word or in one document. "
            "Use `method: cvb0`."
        )
