import numpy as np
import pytest
from scipy.sparse import random as sparse_random

from tests.backends.lda.planted import job_of, plant
from topictk.backends.lda import grid
from topictk.backends.lda.clusters import clustered_counts, preferred
from topictk.backends.lda.cvb0 import Responsibilities, estimate
from topictk.backends.lda.merging import has_copies, merged_groups
from topictk.backends.lda.tables import Estimate, Priors
from topictk.numerics.threads import Workers


def textbook_cvb0(counts, by_document, by_word, alpha, beta, passes=150):
    """One pair at a time in float64, from the responsibilities that the given counts imply."""
    documents, words = counts.nonzero()
    weights = counts[documents, words]
    gamma = (by_document[documents] + alpha) * (by_word[words] + beta) / by_word.sum(axis=0)
    gamma /= gamma.sum(axis=1, keepdims=True)
    n_dk, n_wk = np.zeros(by_document.shape), np.zeros(by_word.shape)
    np.add.at(n_dk, documents, weights[:, None] * gamma)
    np.add.at(n_wk, words, weights[:, None] * gamma)
    for _ in range(passes):
        for d, w, count, old in zip(documents, words, weights, gamma, strict=True):
            own = min(count, 1) * old
            new = (n_wk[w] - own + beta) * (n_dk[d] - own + alpha) / (n_wk.sum(axis=0) + len(n_wk) * beta)
            change = new / new.sum() - old
            old += change
            n_dk[d] += count * change
            n_wk[w] += count * change
    return n_dk, n_wk


@pytest.mark.parametrize(("k", "scale", "relaxation"), [(3, 1.0, 1.0), (3, 0.4, 1.0), (9, 1.0, 1.5)])
def test_passes_reach_the_textbook_fixed_point(k, scale, relaxation):
    corpus, topics, shares = plant(k, documents=4 * k, length=30, words=6 * k, alpha=0.05)
    counts = corpus.counts.toarray() * scale
    alpha, beta = np.linspace(0.05, 0.2, k), 0.05
    guides = (30 * shares).astype(np.float32), (120 * topics.T).astype(np.float32)
    state = Responsibilities(job_of(counts, k), k)
    state.start(*guides, Priors(alpha, beta))
    for _ in range(300):
        state.sweep(relaxation)
    by_document, by_word = textbook_cvb0(counts, *guides, alpha, beta)
    assert state.tables.by_document[:, :k] == pytest.approx(by_document, abs=0.03)
    assert state.tables.by_word[:, :k] == pytest.approx(by_word, abs=0.03)
    assert state.tables.sizes == pytest.approx(by_word.sum(axis=0), abs=0.1)
    assert not state.tables.by_word[:, k:].any()


@pytest.mark.parametrize("seed", range(12))
def test_the_grid_holds_every_pair_once_and_a_diagonal_shares_no_row(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(grid, "_CELL_WORK", int(rng.choice([1, 300, 10**6])))
    matrix = sparse_random(
        *rng.integers(2, 60, 2), density=rng.uniform(0.25, 0.6), format="csr", random_state=rng
    )
    rebuilt = np.zeros(matrix.shape)
    for diagonal in grid.diagonals(matrix, 8, Workers()):
        for rows in ([cell.documents for cell in diagonal], [cell.words for cell in diagonal]):
            touched = np.concatenate([np.unique(part) for part in rows])
            assert len(touched) == len(set(touched))
        for cell in diagonal:
            np.add.at(rebuilt, (cell.documents, cell.words), cell.counts)
    assert rebuilt == pytest.approx(matrix.toarray())


def test_merging_joins_the_halves_of_a_topic():
    _, topics, shares = plant(4)
    halves = np.random.default_rng(0).uniform(0.2, 0.8, (len(shares), 1))
    by_document = 60 * np.hstack([shares[:, :2] * halves, shares[:, 2:], shares[:, :2] * (1 - halves)])
    by_word = topics[[0, 1, 2, 3, 0, 1]].T * by_document.sum(axis=0)
    assert merged_groups(by_document, by_word, 4, 0, Workers()).argmax(axis=1).tolist() == [0, 1, 2, 3, 0, 1]


def test_topics_are_copies_if_they_share_their_words_or_their_documents():
    apart, shared = np.eye(4), np.array([[4.0, 1, 0, 0], [8, 2, 0, 0], [0, 0, 5, 1]])
    assert not has_copies(apart, apart, Workers())
    assert has_copies(apart, shared, Workers())
    assert has_copies(shared, apart, Workers())
    assert not has_copies(shared[:, :3], apart[:, :3], Workers())


@pytest.mark.parametrize("seed", range(4))
def test_none_of_many_distinct_topics_is_left_joined_to_another(seed):
    rng, k = np.random.default_rng(seed), 42
    topics = rng.dirichlet(np.full(1000, 0.05), k)
    found = estimate(job_of(rng.multinomial(60, np.tile(topics, (60, 1))).astype(np.float32), k))
    overlaps = np.sqrt(topics) @ np.sqrt(found.word_probabilities())
    assert overlaps.max(axis=1).min() > 0.9


def test_merging_keeps_seeded_topics_apart():
    alike = np.array([[5.0, 5, 0], [0, 0, 5]])
    assert merged_groups(alike, alike, 2, 0, Workers()).argmax(axis=1).tolist() == [0, 0, 1]
    assert merged_groups(alike, alike, 2, 2, Workers()).argmax(axis=1).tolist()[:2] == [0, 1]


def test_the_fit_from_clusters_is_kept_unless_the_other_is_clearly_likelier():
    corpus, topics, _ = plant(4)
    job = job_of(corpus.counts, 4)

    def blurred(share):
        counts = 1e4 * ((1 - share) * topics + share * topics.mean(axis=0))
        return Estimate(counts.T.astype(np.float32), Priors(np.full(4, 0.1), 0.01), 1, True)

    true, near, far = blurred(0), blurred(0.005), blurred(0.5)
    assert preferred(near, true, job) is near
    assert preferred(far, true, job) is true


def test_there_is_no_start_from_more_clusters_than_can_be_told_apart():
    counts = np.array([[1, 0], [2, 0], [0, 3]], np.float32)
    assert clustered_counts(job_of(counts, 3)) is None
    by_document, by_word = clustered_counts(job_of(counts, 2))
    assert sorted(by_document.T.tolist()) == [[0, 0, 3], [1, 2, 0]]
    assert sorted(by_word.T.tolist()) == [[0, 3], [3, 0]]
