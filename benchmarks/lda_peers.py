"""Other tools' LDA, on given counts. Only the training is timed."""

from dataclasses import dataclass

import numpy as np

from benchmarks.timing import Timed, timed
from topictk.numerics.arrays import Array, Floats, Sparse

ALPHA, BETA = 0.1, 0.01
SWEEPS = 1000
CVB0_PASSES = 50


@dataclass(frozen=True, eq=False)
class Topics:
    words: Floats
    """(k, words)"""
    labels: Array
    """Each row's main topic, or -1."""


def tomotopy_lda(counts: Sparse, k: int, threads: int = 1) -> Timed[Topics]:
    import tomotopy

    model = tomotopy.LDAModel(k=k, alpha=ALPHA, eta=BETA, seed=1)
    model.optim_interval = 0
    for tokens in tokens_of(counts):
        model.add_doc(tokens)
    run = timed(model.train, SWEEPS, workers=threads)
    words = np.array([model.get_topic_word_dist(topic) for topic in range(k)])
    shares = np.array([document.get_topic_dist() for document in model.docs])
    return Timed(_topics(counts, list(model.used_vocabs), words, shares), run.cpu, run.wall)


def topica_cvb0(counts: Sparse, k: int) -> Timed[Topics]:
    import topica

    model = topica.LDA(k, alpha_sum=ALPHA * k, beta=BETA, optimize_interval=0, seed=1, sampler="cvb0")
    corpus = topica.Corpus.from_documents(tokens_of(counts))
    run = timed(model.fit, corpus, iters=CVB0_PASSES, progress=False, keep_theta_draws=False)
    return Timed(_topics(counts, model.vocabulary, model.topic_word, model.doc_topic), run.cpu, run.wall)


def tokens_of(counts: Sparse) -> list[list[str]]:
    """A word is its column's number."""
    return [np.repeat(row.indices, row.data).astype(str).tolist() for row in counts if row.nnz]


def _topics(counts: Sparse, vocabulary: list[str], words: Floats, shares: Floats) -> Topics:
    topics = Topics(np.zeros((len(words), counts.shape[1])), np.full(counts.shape[0], -1))
    topics.words[:, list(map(int, vocabulary))] = words
    topics.labels[counts.getnnz(axis=1) > 0] = np.argmax(shares, axis=1)
    return topics
