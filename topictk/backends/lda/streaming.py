"""The bounded form: fit one batch of documents, then let the others join the topics one batch at a time.

Only the current batch has responsibilities. An earlier one lives on in the word counts alone.
"""

from dataclasses import replace

import numpy as np

from topictk.backends.lda import cvb0
from topictk.backends.lda.job import Job
from topictk.backends.lda.tables import Estimate
from topictk.numerics.threads import balanced_blocks


def estimate(job: Job, batches: int) -> Estimate:
    # Files are often sorted by subject or date, and the first batch must stand for all of them.
    shuffled = job.rng.permutation(job.matrix.shape[0])
    offsets = np.concatenate([[0], np.cumsum(np.diff(job.matrix.indptr)[shuffled])])
    blocks = balanced_blocks(offsets, batches)

    def batch(number: int) -> Job:
        stage = job.stage(number / len(blocks), (number + 1) / len(blocks))
        return replace(stage, matrix=job.matrix[np.sort(shuffled[slice(*blocks[number])])])

    # A seeded topic's prior is sized for the whole corpus, so each batch brings its part.
    seeds = job.prior_counts / len(blocks)
    found = cvb0.estimate(replace(batch(0), prior_counts=seeds))
    for number in range(1, len(blocks)):
        found.word_counts[:, : seeds.shape[1]] += seeds
        found = cvb0.extend(found, batch(number))
    return found
