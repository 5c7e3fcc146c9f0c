import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.special import digamma
from topictk_models.pachinko import PachinkoParams
from topictk_models.pachinko.posterior import exp_digamma, refitted

import topictk
from topictk.testing import sample_corpus

# Three super-topics over ten topics. The first two share the last topic.
ALPHA = np.full((3, 10), 0.02)
ALPHA[0, :3], ALPHA[1, 3:6], ALPHA[2, 6:9], ALPHA[:2, 9] = (2, 1, 1), 1, 1.5, 1


def fitted(length, seed):
    """A model of text drawn from the generative story, and its number for each true topic."""
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet([0.05] * 500, 10)
    below = np.array([rng.dirichlet(alpha, 1000) for alpha in ALPHA])
    shares = np.einsum("ds,sdk->dk", rng.dirichlet([0.3] * 3, 1000), below)
    model = topictk.fit(topictk.Corpus.from_counts(rng.multinomial(length, shares @ topics)), "pachinko", 10)
    return model, linear_sum_assignment(-np.sqrt(topics) @ np.sqrt(model.topic_word).T)[1]


@pytest.mark.parametrize(("length", "seed"), [(30, 1), (100, 2), (100, 3), (500, 4)])
def test_it_recovers_a_planted_hierarchy_with_a_shared_topic(length, seed):
    model, order = fitted(length, seed)
    columns, weights = model.record.views[1].columns, np.zeros((3, 10))
    weights[columns["super_topic"], columns["topic"]] = columns["weight"]
    truth, found = ALPHA / ALPHA.sum(axis=1, keepdims=True), weights[:, order]
    distances = np.abs(truth[:, None] - found).sum(axis=2) / 2
    supers = linear_sum_assignment(distances)[1]
    assert distances[range(3), supers].max() < 0.15
    assert np.array_equal(found[supers] > 0.05, ALPHA >= 1)


def test_a_word_of_one_topic_makes_its_siblings_likelier():
    model, order = fitted(100, 2)
    counts = 3 * np.eye(500)[[(model.topic_word[order[6]] / model.topic_word.sum(axis=0)).argmax()]]
    shares = model.predict(topictk.Corpus.from_counts(counts, model.fitter.corpus.vocabulary))[0, order]
    assert shares[7:9].min() > 3 * shares[:6].max()


def test_super_topics_come_largest_first_with_their_words():
    model = topictk.fit(sample_corpus(), "pachinko", 3, super_topics=3)
    columns = model.record.views[0].columns
    assert columns["share"] == pytest.approx([60 / 150, 50 / 150, 40 / 150], abs=0.03)
    assert columns["main_topic"] == [0, 1, 2]
    assert [words.split(", ")[0] for words in columns["words"]] == ["bread", "violin", "ship"]


def test_the_number_of_super_topics_follows_k():
    assert [PachinkoParams().supers(k) for k in (1, 2, 5, 20, 100)] == [1, 2, 2, 4, 10]
    model = topictk.fit(sample_corpus(), "pachinko", 3, super_topics=7)
    assert model.record.info["super_topics"] == 3
    assert "no more than 3 super-topics" in model.notes[0]


def test_exp_digamma_is_close():
    x = np.geomspace(0.06, 1e6, 200)
    assert np.allclose(exp_digamma(x), np.exp(digamma(x)), rtol=2e-3, atol=0)


def test_the_prior_is_learned_from_counts():
    rng, truth, prior = np.random.default_rng(0), np.array([3, 1.5, 6]), np.ones(3)
    counts = rng.multinomial(200, rng.dirichlet(truth, 1000))
    for _ in range(200):
        prior = refitted(prior, counts)
    assert np.allclose(prior, truth, rtol=0.1)
