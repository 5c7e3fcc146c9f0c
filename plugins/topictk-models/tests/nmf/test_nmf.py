import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, nnls
from scipy.special import kl_div
from sklearn.decomposition import NMF
from topictk_models.nmf import fitting

import topictk


def planted(seed, k=6, rows=500, words=200):
    """Poisson counts around W H, with the shares and the topics."""
    rng = np.random.default_rng(seed)
    topics, shares = rng.dirichlet(np.full(words, 0.1), k), rng.dirichlet(np.full(k, 0.2), rows)
    return rng.poisson(rng.uniform(100, 300, (rows, 1)) * shares @ topics), shares, topics


def fit(counts, k, **params):
    return topictk.fit(topictk.Corpus.from_counts(counts), "nmf", k, features="counts", **params)


@pytest.mark.parametrize("loss", ["squared", "kl"])
@pytest.mark.parametrize("seed", range(3))
def test_it_recovers_planted_factors(seed, loss):
    counts, shares, topics = planted(seed)
    model = fit(counts, 6, loss=loss)
    distances = np.abs(topics[:, None] - model.topic_word).sum(axis=2) / 2
    true, found = linear_sum_assignment(distances)
    assert distances[true, found].max() < 0.08
    assert np.abs(model.doc_topic[:, found] - shares).sum(axis=1).mean() / 2 < 0.08
    assert model.record.info["converged"]


def test_shares_and_the_residual_are_those_of_least_squares():
    counts = planted(0, rows=70)[0]
    model = fit(counts, 9)
    weights, errors = map(np.array, zip(*(nnls(model.topic_word.T, row) for row in counts), strict=True))
    np.testing.assert_allclose(model.doc_topic, weights / weights.sum(axis=1, keepdims=True), atol=1e-3)
    assert model.record.info["residual"] == pytest.approx(
        np.linalg.norm(errors) / np.linalg.norm(counts), 1e-3
    )


def test_the_squared_error_is_as_low_as_scikit_learns():
    counts = planted(1)[0]
    peer = NMF(6, random_state=0, max_iter=1000).fit(counts)
    assert fit(counts, 6).record.info["residual"] < 1.001 * peer.reconstruction_err_ / np.linalg.norm(counts)


def test_the_divergence_is_as_low_as_scikit_learns():
    counts = planted(1)[0]
    peer = NMF(6, beta_loss="kullback-leibler", solver="mu", random_state=0, max_iter=1000)
    theirs = kl_div(counts, peer.fit_transform(counts) @ peer.components_).sum()
    model = fit(counts, 6, loss="kl")
    assert (
        kl_div(counts, counts.sum(axis=1, keepdims=True) * model.doc_topic @ model.topic_word).sum()
        < 1.001 * theirs
    )


def test_an_exact_product_leaves_no_residual():
    rng = np.random.default_rng(0)
    counts = rng.integers(0, 4, (40, 3)) @ rng.integers(0, 3, (3, 25))
    assert fit(counts, 3, tolerance=1e-5).record.info["residual"] < 2e-3


@pytest.mark.parametrize("loss", ["squared", "kl"])
def test_every_topic_has_words_where_fewer_would_explain_the_matrix(loss):
    rng = np.random.default_rng(0)
    for _ in range(60):
        weights = np.vstack([np.diag(rng.integers(1, 4, 2)), [[1, 1]], rng.integers(0, 3, (2, 2))])
        counts = weights @ np.array([[1, 0, 1], [0, 1, 0]])
        model = topictk.fit(topictk.Corpus.from_counts(counts), "nmf", 3, loss=loss)
        assert model.topic_word.sum(axis=1) == pytest.approx(1, abs=1e-5)
        assert model.doc_topic.sum(axis=1) == pytest.approx(counts.any(axis=1).astype(float), abs=1e-5)


@pytest.mark.parametrize("loss", ["squared", "kl"])
def test_a_topic_that_lost_every_word_gets_those_of_the_corpus(loss, monkeypatch):
    topics = np.array([[0.5, 0, 0.5], [0, 1, 0], [0, 0, 0]], np.float32)
    monkeypatch.setattr(fitting, "_settle", lambda passes, task: (topics, 1, True))
    model = fit(np.array([[1, 0, 1], [0, 1, 0], [1, 1, 1], [0, 4, 0]]), 3, loss=loss)
    assert np.abs(model.topic_word - [0.2, 0.6, 0.2]).max(axis=1).min() < 1e-6
