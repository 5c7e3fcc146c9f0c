"""The subsets of a corpus that scores across fits, and on held-out documents, need. All go by document."""

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.numerics.arrays import Ints

ALL = "all"
TRAINING = "training"
RESAMPLES = ("resample-0", "resample-1", "resample-2")

_SHARES = {TRAINING: 0.9} | dict.fromkeys(RESAMPLES, 0.8)


def sample_rows(corpus: CorpusRecord, sample: str) -> Ints:
    """The active rows of a named sample. It is the same for every model and k."""
    if sample == ALL:
        return corpus.active
    parents = corpus.parents[corpus.active]
    documents = np.random.default_rng(list(sample.encode())).permutation(np.unique(parents))
    kept = documents[: max(int(len(documents) * _SHARES[sample]), 1)]
    return corpus.active[np.isin(parents, kept)]


def held_out_rows(corpus: CorpusRecord) -> Ints:
    return np.setdiff1d(corpus.active, sample_rows(corpus, TRAINING))
