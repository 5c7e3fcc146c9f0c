"""Words as they were counted."""

import numpy as np

from topictk.core.component import Params
from topictk.core.features import Features, FeatureState, FeatureTask
from topictk.features.tfidf import with_values
from topictk.numerics.arrays import Sparse


class WordCounts(Features[Params]):
    """How often each word occurs."""

    name = "counts"
    from_counts = True

    def describe(self, state: FeatureState) -> str:
        return "word counts"

    def transform(self, state: FeatureState, task: FeatureTask[Params]) -> Sparse:
        counts = task.corpus.counts
        return with_values(counts, counts.data.astype(np.float32, copy=False))


class Binary(Features[Params]):
    """Whether each word occurs."""

    name = "binary"
    from_counts = True

    def describe(self, state: FeatureState) -> str:
        return "the presence of words"

    def transform(self, state: FeatureState, task: FeatureTask[Params]) -> Sparse:
        return with_values(task.corpus.counts, np.ones(task.corpus.counts.nnz, np.float32))
