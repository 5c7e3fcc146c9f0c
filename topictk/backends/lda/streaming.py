"""The bounded form: CVB0 on a sample of the documents, then incremental EM over all of them in batches."""

from dataclasses import replace

import numpy as np

from topictk.backends.lda import cvb0
from topictk.backends.lda.fold_in import FoldIn
from topictk.backends.lda.job import Job
from topictk.backends.lda.tables import Estimate

_PASSES = 3
_BATCH_PAIRS = 2_000_000
_LEAST_BATCHES = 8


def estimate(job: Job, sampled_share: float) -> Estimate:
    rows = job.matrix.shape[0]
    shuffled = job.rng.permutation(rows)
    sample = job.matrix[np.sort(shuffled[: int(np.ceil(sampled_share * rows))])]
    found = cvb0.estimate(replace(job.stage(0, 0.4), matrix=sample))

    count = min(rows, max(_LEAST_BATCHES, job.matrix.nnz // _BATCH_PAIRS))
    # The sample goes last, when the topics depend least on it.
    batches = [np.sort(batch) for batch in np.array_split(shuffled[::-1], count)]
    for turn in range(_PASSES):
        earlier, gathered = found.word_counts, np.zeros_like(found.word_counts)
        gathered[:, : job.seed_counts.shape[1]] = job.seed_counts
        for done, batch in enumerate(batches, 1):
            fold_in = FoldIn(found.word_probabilities(), found.priors.alpha)
            gathered += fold_in.word_counts(job.matrix[batch], job.workers)
            # Each batch's old counts aren't kept, so an equal part of all the old counts makes way for it.
            found = replace(found, word_counts=gathered + (1 - done / count) * earlier)
            job.stage(0.4, 1).progress((turn + done / count) / _PASSES)
    return replace(found, passes=found.passes + _PASSES)
