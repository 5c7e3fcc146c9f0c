from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import topictk
from topictk.backends.mixture import gaussian, kernels, multinomial
from topictk.backends.mixture.params import MixtureParams
from topictk.plugin import Task
from topictk.testing import check_backend

IRIS, SPECIES = load_iris(return_X_y=True)


def on_table(points, k, **params):
    return topictk.fit(topictk.Corpus.from_table(points, scale=False), "mixture", k=k, **params)


def on_counts(counts, k, **params):
    return topictk.fit(topictk.Corpus.from_counts(counts), "mixture", k=k, **params)


def drawn(length, count=300, words=200, concentration=0.1):
    """(counts, each row's cluster) from three multinomials."""
    rng = np.random.default_rng(0)
    truth = rng.choice(3, count, p=[0.5, 0.3, 0.2])
    return rng.multinomial(length, rng.dirichlet(np.full(words, concentration), 3)[truth]), truth


@pytest.mark.parametrize("features", [None, "lsa", "columns"])
def test_it_conforms(features):
    check_backend("mixture", features=features)


@pytest.mark.parametrize("length", [6, 2000])
def test_planted_multinomials_are_recovered(length):
    counts, truth = drawn(length)
    model = on_counts(counts, 3)
    assert adjusted_rand_score(truth, model.labels) > 0.95
    assert np.allclose(model.shares, np.bincount(truth) / len(truth), atol=0.02)
    assert np.array_equal(model.predict(counts), model.doc_topic)


def test_the_result_is_a_fixed_point_of_em_by_hand():
    counts, _ = drawn(5, concentration=0.5)
    model = on_counts(counts, 3, smoothing=0.3, tolerance=1e-8)
    words = counts.T @ model.doc_topic + 0.3
    scores = counts @ np.log(words / words.sum(axis=0)) + np.log(model.doc_topic.mean(axis=0))
    assert model.doc_topic.max(axis=1).min() < 0.7
    assert np.allclose(softmax(scores, axis=1), model.doc_topic, atol=0.01)
    assert model.record.info["log_likelihood"] == pytest.approx(logsumexp(scores, axis=1).sum(), rel=1e-4)


def test_long_documents_leave_a_bad_start(monkeypatch):
    counts, truth = drawn(300, count=60, words=5000, concentration=1)
    start = np.where(np.arange(60) % 2, truth, np.arange(60) % 3).astype(np.int32)
    seen = topictk.Corpus.from_counts(counts).record.content_order
    monkeypatch.setattr(multinomial, "kmeans_starts", lambda *_: [start[seen]])
    assert adjusted_rand_score(truth, on_counts(counts, 3).labels) > 0.9
    monkeypatch.setattr(multinomial, "_HELD_OUT_PASSES", 0)
    assert adjusted_rand_score(truth, on_counts(counts, 3).labels) < 0.5


def test_small_blocks_give_the_same_shares(monkeypatch):
    counts, _ = drawn(20)
    whole = on_counts(counts, 3).doc_topic
    monkeypatch.setattr(multinomial, "_WORK_PER_BLOCK", 1_000)
    assert np.allclose(on_counts(counts, 3).doc_topic, whole, atol=1e-5)


def test_iris_in_any_units():
    for points in (IRIS, IRIS * [1e-6, 1, 1, 1e4] + [0, 1e9, 0, 0]):
        assert adjusted_rand_score(SPECIES, on_table(points, 3).labels) > 0.9


@pytest.mark.parametrize("covariance", ["full", "tied", "diag", "spherical"])
def test_gaussians_are_scikit_learns(covariance):
    points, _ = make_blobs(300, centers=[(0, 0), (5, 0), (0, 5)], cluster_std=[0.7, 1, 1.3], random_state=0)
    peer = GaussianMixture(3, covariance_type=covariance, tol=1e-8, random_state=0).fit(points)
    model = on_table(points, 3, covariance=covariance, tolerance=1e-8)
    assert np.allclose(np.sort(model.doc_topic), np.sort(peer.predict_proba(points)), atol=2e-3)
    assert model.record.info["log_likelihood"] == pytest.approx(300 * peer.score(points), rel=1e-5)


def test_equal_spheres_by_hand():
    points = np.random.default_rng(0).normal([[0]] * 150 + [[3]] * 50)
    shares = on_table(points, 2, covariance="equal", tolerance=1e-10).doc_topic
    means = (shares * points).sum(axis=0) / shares.sum(axis=0)
    spread = np.sqrt((shares * (points - means) ** 2).sum() / 200)
    assert np.allclose(softmax(norm.logpdf(points, means, spread), axis=1), shares, atol=1e-3)


def test_degenerate_tables_get_shares():
    assert on_table([[1.0, 5], [1, 5], [2, 5]], 2).doc_topic.tolist() == [[1, 0], [1, 0], [0, 1]]
    assert on_table([[1.0, 2]], 1).doc_topic.tolist() == [[1]]
    assert on_table(IRIS, 3).predict([[1e12, 0, 0, 0]]).sum() == pytest.approx(1)


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(gaussian, "GAUSSIAN_SAMPLE", 100)
    points, truth = make_blobs(500, centers=[(0, 0), (12, 0)], random_state=0)
    model = on_table(points, 2)
    assert adjusted_rand_score(truth, model.labels) == 1
    assert "estimated from 100 " in model.notes[0]


@pytest.mark.filterwarnings("error")
def test_more_passes_raise_the_likelihood_and_too_few_are_noted():
    models = [on_table(IRIS, 3, restarts=1, max_passes=passes) for passes in (1, 4, 100)]
    assert all(a < b for a, b in pairwise(model.record.info["log_likelihood"] for model in models))
    assert ["max_passes" in " ".join(model.notes) for model in models] == [True, True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "gaussian"}, "features: lsa"),
        ({"covariance": "diag"}, "features: lsa"),
        ({"family": "multinomial", "features": "lsa"}, "needs word counts"),
        ({"features": "tfidf"}, "features: counts"),
    ],
)
def test_a_family_that_does_not_suit_the_features_is_refused(options, message):
    with pytest.raises(topictk.InputError, match=message):
        on_counts(drawn(9)[0], 3, **options)


@pytest.mark.parametrize("k", [1, 5, 8, 19])
def test_shares_are_scipys_softmax_even_for_long_documents(k):
    rng, labels = np.random.default_rng(k), np.empty(200, np.int32)
    shares = (rng.normal(size=(200, k)) * rng.uniform(0, 30, (200, 1)) - 50_000).astype(np.float32)
    offsets = np.log(rng.dirichlet(np.ones(k)))
    scores = shares + offsets
    assert kernels.to_shares(shares, offsets, labels) == pytest.approx(
        logsumexp(scores, axis=1).sum(), abs=0.01
    )
    np.testing.assert_allclose(shares, softmax(scores, axis=1), rtol=1e-4, atol=1e-16)
    assert np.array_equal(labels, scores.argmax(axis=1))


def test_a_row_that_the_features_leave_empty_takes_the_clusters_weights():
    counts, truth = drawn(30)
    counts[0] = 0
    matrix, corpus = csr_matrix(counts, dtype=np.float32), topictk.Corpus.from_counts(counts).record
    fit = multinomial.fit(Task(matrix, 3, 0, MixtureParams(), "counts", corpus, np.arange(len(counts))))
    assert adjusted_rand_score(truth[1:], fit.doc_topic[1:].argmax(axis=1)) > 0.95
    np.testing.assert_allclose(fit.doc_topic[0], np.exp(fit.arrays["log_weights"]), rtol=1e-3)
