from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.special import digamma, gammaln

import topictk
from tests.backends.lda.planted import job_of, plant, worst_cosine
from topictk.backends.lda.gibbs import Chain
from topictk.backends.lda.priors import prior_draws
from topictk.backends.lda.tables import Priors


def test_the_chain_visits_states_as_the_exact_posterior_says():
    counts, alpha, beta = np.array([[2, 1], [0, 1]]), np.array([0.3, 0.8]), 0.4
    tokens, exact = [(0, 0), (0, 0), (0, 1), (1, 1)], Counter()
    for topics in product(range(2), repeat=len(tokens)):
        n_dk, n_wk = np.zeros((2, 2, 2))
        for (document, word), topic in zip(tokens, topics, strict=True):
            n_dk[document, topic] += 1
            n_wk[word, topic] += 1
        log = gammaln(n_dk + alpha).sum() + gammaln(n_wk + beta).sum() - gammaln(n_wk.sum(0) + 2 * beta).sum()
        exact[*n_dk[:, 0], *n_wk[:, 0]] += np.exp(log)

    chain, seen = Chain(job_of(counts, 2), np.zeros((2, 2)), np.zeros((2, 2)), Priors(alpha, beta)), Counter()
    for _ in range(8000):
        chain.sweep()
        seen[*chain.tables.by_document[:, 0].tolist(), *chain.tables.by_word[:, 0].tolist()] += 1
    assert seen.keys() <= exact.keys()
    assert sum(abs(seen[state] / seen.total() - exact[state] / exact.total()) for state in exact) < 0.06


def test_a_lone_token_follows_alpha_across_the_vector_width():
    alpha = np.arange(1.0, 20)
    chain = Chain(job_of(np.ones((1, 1)), 19), np.zeros((1, 19)), np.zeros((1, 19)), Priors(alpha, 0.5))
    seen = np.zeros(24)
    for _ in range(6000):
        chain.sweep()
        seen += chain.tables.by_document[0]
    assert seen[:19] / 6000 == pytest.approx(alpha / alpha.sum(), abs=0.013)
    assert not seen[19:].any()


def test_recovers_planted_topics():
    corpus, topics, _ = plant(10)
    assert worst_cosine(topictk.fit(corpus, "lda", k=10, method="gibbs", sweeps=40), topics) > 0.98


@pytest.mark.parametrize("prior", [0.01, 0.3, 5.0])
def test_prior_draws_are_close_to_the_digamma_formula(prior):
    counts = np.array([[0, 1, 2, 7, 300]], np.float32)
    exact = prior * (digamma(counts[0].astype(float) + prior) - digamma(prior))
    assert prior_draws(counts, prior, expected=False) == pytest.approx(exact, rel=0.015, abs=1e-5)
