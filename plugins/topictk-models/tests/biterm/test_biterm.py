from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.optimize import linear_sum_assignment
from topictk_models.biterm.biterms import Biterms
from topictk_models.biterm.start import _blended

import topictk
from topictk.plugin import InputError, Ragged, Workers
from topictk.testing import sample_corpus

WORDS = 120


def planted(seed, texts, length, k=5):
    """Texts that are each drawn from one topic, as a biterm is, with theta and the topics."""
    rng = np.random.default_rng(seed)
    theta, topics = np.arange(2, k + 2) / np.arange(2, k + 2).sum(), rng.dirichlet(np.full(WORDS, 0.1), k)
    drawn = [
        rng.choice(WORDS, (round(texts * share), length), p=topic)
        for share, topic in zip(theta, topics, strict=True)
    ]
    return rng.permutation(np.vstack(drawn)), theta, topics


def corpus_of(tokens):
    return topictk.Corpus.from_texts([[f"w{word}" for word in row] for row in tokens], min_df=1, max_df=1.0)


def counts_of(tokens):
    return np.array([np.bincount(row, minlength=WORDS) for row in tokens])


def matched(model, topics):
    """The worst distance between paired topics, and the model's number for each true one."""
    found = np.zeros_like(topics)
    found[:, [int(word[1:]) for word in model.corpus.vocabulary]] = model.topic_word
    distances = np.abs(topics[:, None] - found).sum(axis=2) / 2
    true, order = linear_sum_assignment(distances)
    return distances[true, order].max(), order


def brute_force(rows, window, table):
    by_word, by_row = np.zeros(table.shape), np.zeros((len(rows), table.shape[1]))
    for number, row in enumerate(rows):
        i, j = np.triu_indices(len(row), 1)
        first, second = row[i[j - i < window]], row[j[j - i < window]]
        topics = table[first].astype(np.float64) * table[second]
        topics /= topics.sum(axis=1, keepdims=True)
        np.add.at(by_word, np.append(first, second), np.vstack([topics, topics]))
        by_row[number] = 2 * topics.sum(axis=0)
    return by_word, by_row


def random_table(k):
    return np.random.default_rng(k).dirichlet(np.ones(k), WORDS).astype(np.float32)


@pytest.mark.parametrize("seed", range(3))
def test_it_recovers_the_model_from_single_biterms(seed):
    tokens, theta, topics = planted(seed, 20_000, 2)
    corpus = topictk.Corpus.from_counts(counts_of(tokens), [f"w{word}" for word in range(WORDS)])
    model = topictk.fit(corpus, "biterm", 5)
    distance, order = matched(model, topics)
    assert distance < 0.06
    np.testing.assert_allclose(model.record.arrays["theta"][model.record.order[order]], theta, atol=0.015)
    assert model.record.info["biterms"] == 20_000


def test_the_window_finds_topics_that_change_within_long_documents():
    tokens, _, topics = planted(0, 600, 40)
    corpus = corpus_of(tokens.reshape(6, -1))
    assert matched(topictk.fit(corpus, "biterm", 5, window=4), topics)[0] < 0.1


@pytest.mark.parametrize(("window", "k"), [(2, 1), (5, 3), (15, 11), (300, 2)])
def test_the_e_step_against_brute_force(window, k):
    rng = np.random.default_rng(window)
    rows = [rng.integers(WORDS, size=size) for size in (1, 2, 1, 290, 14, 15, 16, *rng.integers(1, 6, 250))]
    tokens, table = Ragged(np.concatenate(rows), np.cumsum([0, *map(len, rows)])), random_table(k)
    biterms, (by_word, by_row) = (
        Biterms.of_tokens(tokens, window, Workers()),
        brute_force(rows, window, table),
    )
    np.testing.assert_allclose(biterms.by_word(table), by_word, rtol=1e-4)
    np.testing.assert_allclose(biterms.by_row(table), by_row, rtol=1e-4)


def test_counts_that_fit_in_the_window_give_the_biterms_of_their_tokens():
    rng, table = np.random.default_rng(0), random_table(3)
    rows = [rng.integers(8, size=size) for size in rng.integers(1, 16, 50)]
    biterms = Biterms.of_counts(sp.csr_matrix(counts_of(rows), dtype=np.float32), 15, Workers())
    np.testing.assert_allclose(biterms.by_word(table), brute_force(rows, 15, table)[0], rtol=1e-4)


def test_long_counts_stand_for_a_random_order():
    rng, table = np.random.default_rng(0), random_table(3)
    rows = [rng.permutation(row) for row in planted(0, 400, 60)[0]]
    biterms = Biterms.of_counts(sp.csr_matrix(counts_of(rows), dtype=np.float32), 5, Workers())
    found, expected = biterms.by_word(table), brute_force(rows, 5, table)[0]
    assert found.sum() == pytest.approx(expected.sum(), rel=0.02)
    assert np.abs(found - expected).sum() < 0.05 * expected.sum()


def test_shares_by_hand():
    model = topictk.fit(topictk.Corpus.from_texts(sample_corpus().record.texts), "biterm", 3)
    theta = model.record.arrays["theta"][model.record.order]
    phi = dict(zip(model.corpus.vocabulary, model.topic_word.T, strict=True))

    def given(*words):
        joint = theta * np.prod([phi[word] for word in words], axis=0)
        return joint / joint.sum()

    three = np.mean([given(*pair) for pair in combinations(["ship", "oven", "town"], 2)], axis=0)
    found = model.predict(["ship oven town", "town", "unheard"])
    np.testing.assert_allclose(found, [three, given("town"), [0, 0, 0]], atol=1e-5)


def test_a_one_word_text_has_a_topic_unless_its_word_is_always_alone():
    texts = [
        "ship wave",
        "wave sail",
        "sail ship",
        "oven soup",
        "soup salt",
        "salt oven",
        "ship",
        "soup",
        "alone",
    ]
    labels = topictk.fit(topictk.Corpus.from_texts(texts, min_df=1, stop_words="none"), "biterm", 2).labels
    assert labels.tolist() in ([0, 0, 0, 1, 1, 1, 0, 1, -1], [1, 1, 1, 0, 0, 0, 1, 0, -1])


@pytest.mark.parametrize(
    "damage", [{"theta": np.ones(2)}, {"theta": np.array([1, np.nan, 0])}, {"paired": np.ones(3, bool)}]
)
def test_damaged_arrays_are_refused(damage):
    corpus = sample_corpus()
    model = topictk.fit(corpus, "biterm", 3)
    with pytest.raises(InputError, match="stored array"):
        model.fitter.predict(
            replace(model.record, arrays=model.record.arrays | damage), corpus.record, Workers()
        )


def test_a_blend_pairs_topics_by_their_words():
    first, second = np.array([[8.0, 0], [6, 2], [0, 4]]), np.array([[0.0, 3], [1, 1], [9, 3]])
    np.testing.assert_allclose(_blended(first, second), [[1, 0], [0.625, 0.375], [0.125, 0.875]])
