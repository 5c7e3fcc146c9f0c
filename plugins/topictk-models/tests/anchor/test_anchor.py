import tracemalloc

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.optimize import nnls
from topictk_models.anchor.cooccurrence import profiles_of
from topictk_models.anchor.recovery import mixtures
from topictk_models.anchor.selection import find_corners

import topictk
from topictk.plugin import InputError, Workers


def planted(seed, k=6, rows=4000, words=150):
    """Counts, shares and topics. Word t is topic t's anchor, and every other word is in all the topics."""
    rng = np.random.default_rng(seed)
    topics = np.hstack([0.04 * np.eye(k), 0.96 * rng.dirichlet(np.full(words - k, 3), k)])
    shares = rng.dirichlet(np.linspace(0.1, 0.3, k), rows)
    return rng.multinomial(rng.integers(50, 200, rows), shares @ topics), shares, topics


@pytest.mark.parametrize("seed", range(3))
def test_it_recovers_planted_anchors_and_topics(seed):
    counts, shares, topics = planted(seed)
    model = topictk.fit(topictk.Corpus.from_counts(counts, map(str, range(150))), "anchor", 6)
    (view,) = model.record.views
    anchors = dict(zip(map(int, view.columns["anchor"]), view.columns["topic"], strict=True))
    assert sorted(anchors) == list(range(6))
    order = [anchors[word] for word in range(6)]
    assert np.abs(model.topic_word[order] - topics).sum(axis=1).max() / 2 < 0.05
    assert np.array_equal(model.topic_word[order, :6] > 0, np.eye(6))
    assert np.abs(model.doc_topic[:, order] - shares).sum(axis=1).mean() / 2 < 0.2
    assert view.columns["documents"] == [np.count_nonzero(counts[:, word]) for word in anchors]
    assert view.columns["probability"] == pytest.approx([0.04] * 6, rel=0.15)


def test_points_are_the_rows_of_the_dense_cooccurrence_matrix():
    """With as many dimensions as words, the projection keeps every distance."""
    counts = np.random.default_rng(0).poisson(0.5, (40, 7))
    together = sum((np.outer(h, h) - np.diag(h)) / (h.sum() - 1) for h in counts if h.sum() > 1)
    totals = counts[counts.sum(axis=1) > 1].sum(axis=0)
    rows = (together / totals[:, None] - totals / totals.sum()) / np.sqrt(totals + totals.mean())
    profiles = profiles_of(sp.csr_matrix(counts, dtype=np.float32), 7, Workers())
    np.testing.assert_allclose(profiles.counts, totals)
    np.testing.assert_allclose(profiles.points @ profiles.points.T, rows @ rows.T, atol=1e-7)


@pytest.mark.parametrize("k", [2, 5, 20])
def test_corners_of_a_simplex(k):
    rng = np.random.default_rng(k)
    points = np.vstack([rng.dirichlet(np.full(k, 0.5), 300), np.eye(k)]) @ rng.normal(size=(k, k))
    assert sorted(find_corners(points - points.mean(axis=0), k, Workers())) == list(range(300, 300 + k))


def test_corners_differ_even_where_the_points_dont():
    assert len(set(find_corners(np.zeros((5, 3)), 3, Workers()))) == 3


@pytest.mark.parametrize("k", [1, 3, 25])
def test_mixtures_match_scipy(k):
    rng = np.random.default_rng(k)
    corners = rng.normal(size=(k, k + 5))
    points = rng.dirichlet(np.ones(k), 30) @ corners + 0.3 * rng.normal(size=(30, k + 5))
    # A heavy last equation holds the sum at 1.
    expected = [nnls(np.vstack([corners.T, np.full(k, 1e4)]), np.append(point, 1e4))[0] for point in points]
    np.testing.assert_allclose(mixtures(points, corners, Workers()), expected, atol=1e-3)


def test_a_rare_word_is_no_anchor_by_default():
    counts = planted(0)[0]
    rare = np.zeros((len(counts), 200), int)
    rare[np.random.default_rng(0).integers(len(counts), size=200), np.arange(200)] = 1
    corpus = topictk.Corpus.from_counts(np.hstack([counts, rare]))

    def least(**params):
        return min(topictk.fit(corpus, "anchor", 6, **params).record.views[0].columns["documents"])

    assert least(support=0) == 1
    assert least() > 500


def test_a_large_vocabulary_needs_no_square_matrix():
    words = np.random.default_rng(0).integers(30_000, size=(4000, 30)) * 2 + np.arange(4000)[:, None] % 2
    counts = sp.csr_matrix((np.ones(words.size), (np.repeat(np.arange(4000), 30), words.ravel())))
    corpus = topictk.Corpus.from_counts(counts)
    tracemalloc.start()
    topictk.fit(corpus, "anchor", 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < counts.shape[1] ** 2 / 20


@pytest.mark.parametrize("backend", ["anchor", "biterm"])
def test_one_word_texts_alone_are_refused(backend):
    with pytest.raises(InputError, match="No document has two words"):
        topictk.fit(topictk.Corpus.from_counts(np.eye(4)), backend, 2)
