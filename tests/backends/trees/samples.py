"""Small corpora for the trees' tests, and SciPy's view of them."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfTransformer

import topictk

LINKAGES = ["single", "complete", "average", "centroid", "ward"]
_SCIPY_NAMES = {"manhattan": "cityblock", "pearson": "correlation", "matching": "hamming"}


def scipy_distances(name, a, b):
    if name in ("jaccard", "matching"):
        a, b = a != 0, b != 0
    return cdist(a, b, _SCIPY_NAMES.get(name, name))


def table(values, scale=False):
    values = np.asarray(values, float)
    return topictk.Corpus.from_table(values.reshape(len(values), -1), scale=scale)


def text(counts):
    return topictk.Corpus.from_counts(sparse.csr_matrix(counts), [f"w{i}" for i in range(counts.shape[1])])


def tfidf(counts):
    return TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray()


def planted_counts(rows, topics=3, seed=0):
    """Each document mixes its topic's 40 words with 10 that all share. Returns the counts and the topics."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(topics, size=rows)
    rates = np.hstack([np.kron(np.eye(topics), np.full(40, 0.4)), np.ones((topics, 10))]) + 0.01
    return rng.poisson(rates[labels]), labels


def same_partition(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def assert_same_model(a, b):
    np.testing.assert_array_equal(a.labels, b.labels)
    np.testing.assert_equal(a.record.arrays, b.record.arrays)
    assert (a.record.notes, a.record.metric) == (b.record.notes, b.record.metric)
