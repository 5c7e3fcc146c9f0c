import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, minimize
from scipy.special import log_softmax, softmax
from topictk_models.correlated.posterior import LogisticNormal, Normal

import topictk
from topictk.plugin import Workers

K = 8
CENTRING = np.eye(K) - 1 / K


def covariance(strength):
    """Topics 0 and 1 go together, as do 2 and 3. Topics 4 and 5 shun each other."""
    pairs = np.zeros((K, K))
    pairs[[0, 2, 4], [1, 3, 5]] = strength, strength, -strength
    return 2 * (np.eye(K) + pairs + pairs.T)


def fitted(strength, seed, **params):
    """A model of text drawn from the generative story, and its number for each true topic."""
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet([0.05] * 400, K)
    shares = softmax(rng.multivariate_normal(np.zeros(K), covariance(strength), 1000), axis=1)
    model = topictk.fit(
        topictk.Corpus.from_counts(rng.multinomial(100, shares @ topics)), "correlated", K, **params
    )
    return model, linear_sum_assignment(-np.sqrt(topics) @ np.sqrt(model.topic_word).T)[1]


def shown(model, order):
    columns, table = model.record.views[0].columns, np.eye(K)
    table[columns["topic"], columns["other"]] = columns["correlation"]
    return table[np.ix_(order, order)]


@pytest.mark.parametrize(("strength", "seed"), [(0.8, 0), (0.8, 1), (0.4, 2), (0, 3)])
def test_it_recovers_planted_correlations_and_invents_none(strength, seed):
    centred = CENTRING @ covariance(strength) @ CENTRING
    truth = centred / np.sqrt(np.outer(np.diag(centred), np.diag(centred)))
    assert np.abs(shown(*fitted(strength, seed)) - truth).max() < 0.15


def test_the_related_pairs_come_first():
    model, order = fitted(0.8, 0)
    columns = model.record.views[1].columns
    first = {frozenset(pair) for pair in zip(columns["topic"][:2], columns["other"][:2], strict=True)}
    assert first == {frozenset(order[:2]), frozenset(order[2:4])}


def test_a_word_of_one_topic_makes_its_partner_likelier():
    model, order = fitted(0.8, 0)
    corpus = model.fitter.corpus
    counts = 5 * np.eye(400)[[(model.topic_word[order[0]] / model.topic_word.sum(axis=0)).argmax()]]
    shares = model.predict(topictk.Corpus.from_counts(counts, corpus.vocabulary))[0, order]
    assert shares[1] > 2 * shares[2:].max()


def test_full_shrinkage_leaves_unrelated_topics():
    table = shown(*fitted(0.8, 0, shrinkage=1))
    assert np.allclose(table[np.triu_indices(K, 1)], -1 / (K - 1), atol=1e-4)


def test_the_posterior_is_the_laplace_approximation_of_the_multinomial():
    mean = CENTRING @ np.linspace(0, 2, K)
    prior = Normal(mean, CENTRING @ covariance(0.8) @ CENTRING)
    counts = np.array([[30, 0, 0, 4, 0, 1, 0, 0.5]], np.float32)
    posterior = LogisticNormal(prior, np.full((1, K), 1 / K, np.float32))
    for _ in range(50):
        shares = posterior.update(np.array([0]), counts)[0]

    # The textbook form has a proper normal over all k logs.
    precision = np.linalg.inv(covariance(0.8))
    mode = minimize(lambda x: (x - mean) @ precision @ (x - mean) / 2 - counts[0] @ log_softmax(x), mean).x
    assert np.allclose(shares, softmax(mode), atol=1e-5)
    spread = np.linalg.inv(precision + counts.sum() * (np.diag(shares) - np.outer(shares, shares)))
    posterior.learn(np.array([0]), Workers())
    assert np.allclose(posterior.prior.covariance, Normal.of(mode[None], spread, 0).covariance, atol=1e-4)
