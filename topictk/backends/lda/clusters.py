"""A second start, from k-means, and the choice between its result and the first.

Fits that explain the words equally well can differ in how far a document's main topic is its subject.
One that begins with every document in one topic keeps nearer to that, and varies less with the seed.
"""

import numpy as np

from topictk.backends.kmeans.params import KMeansParams
from topictk.backends.kmeans.search import find_clusters, space_of
from topictk.backends.lda.fold_in import fold_in
from topictk.backends.lda.job import Job
from topictk.backends.lda.tables import Estimate
from topictk.backends.mixture.starts import weighted
from topictk.core.errors import InputError
from topictk.core.model import one_hot
from topictk.numerics.arrays import Floats

# Log-likelihoods this close, for each token, are a tie: their perplexities are within 1%.
_TIE = 0.01
_JUDGED_ROWS = 2000


def clustered_counts(job: Job) -> tuple[Floats, Floats] | None:
    """Counts by document and by word if each document were all in its cluster, where there are k."""
    space, seed = space_of(weighted(job.matrix), spherical=True), int(job.rng.integers(1 << 32))
    try:
        labels = find_clusters(space, job.k, seed, KMeansParams(restarts=1), job.workers).labels
    except InputError:
        return None
    members = one_hot(labels, job.k)
    return members * np.asarray(job.matrix.sum(axis=1), np.float32), job.matrix.T @ members


def preferred(clustered: Estimate, other: Estimate, job: Job) -> Estimate:
    """The fit from clusters, unless the other is clearly likelier."""
    sample = job.matrix[:: 1 + job.matrix.shape[0] // _JUDGED_ROWS]
    pairs = sample.tocoo()

    def likelihood(found: Estimate) -> float:
        words = found.word_probabilities()
        shares = fold_in(sample, words, found.priors.alpha, job.workers)
        chances = np.einsum("pt,pt->p", shares[pairs.row], words[pairs.col])
        return float(np.average(np.log(chances, dtype=np.float64), weights=pairs.data))

    return other if likelihood(other) > likelihood(clustered) + _TIE else clustered
