"""Corpora with known topics, and ways to compare a fit with them."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_matrix

import topictk
from topictk.backends.lda.generate import generate
from topictk.backends.lda.job import Job
from topictk.backends.lda.params import LdaParams
from topictk.numerics.threads import Workers


def corpus_of(counts):
    return topictk.Corpus.from_counts(csr_matrix(counts), [f"w{i}" for i in range(counts.shape[1])])


def plant(k, documents=500, length=60, *, words=250, alpha=0.1, beta=0.05, seed=0):
    """(corpus, topics, shares)"""
    topics = np.random.default_rng(seed + 1000).dirichlet(np.full(words, beta), k)
    counts, shares = generate(topics, documents, length, alpha=alpha, seed=seed)
    return corpus_of(counts), topics, shares


def job_of(counts, k, **params):
    no_seeds = np.zeros((counts.shape[1], 0), np.float32)
    return Job(csr_matrix(counts), k, LdaParams(**params), no_seeds, np.random.default_rng(0), Workers())


def match(found, true):
    """For each true topic, the number of the found topic that pairs with it, and their cosine."""
    found, true = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (found, true))
    rows, partners = linear_sum_assignment(-true @ found.T)
    return partners, (true @ found.T)[rows, partners]


def worst_cosine(model, topics):
    return match(model.topic_word, topics)[1].min()
