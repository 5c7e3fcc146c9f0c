import math
from itertools import combinations

import numpy as np
import pytest

from tests.scores.records import counts_corpus, ranked, scored, tokens_corpus
from topictk.core.errors import InputError
from topictk.numerics.threads import Workers
from topictk.scores import cooccurrence

TOPICS = [[0, 3, 5, 7], [7, 1, 2], [11, 4, 0, 9]]


def random_rows(seed, longest=90):
    rng = np.random.default_rng(seed)
    return [(rng.zipf(1.8, rng.integers(longest)) + row) % 12 for row in range(40)]


def presence(rows, window):
    """(windows, words), by looking inside every window."""
    spans = [
        row[start : start + (window or len(row))]
        for row in rows
        if len(row)
        for start in range(max(len(row) - window + 1, 1) if window else 1)
    ]
    return np.array([np.bincount(span, minlength=12) > 0 for span in spans], float)


@pytest.mark.parametrize("window", [None, 2, 10, 64, 65, 110, 10**12])
@pytest.mark.parametrize("seed", range(3))
def test_counts_are_exact_across_blocks_and_threads(monkeypatch, window, seed):
    monkeypatch.setattr(cooccurrence, "_BITSET", 128)
    monkeypatch.setattr(cooccurrence, "_JOB", 256)
    rows = random_rows(seed, 400) + random_rows(seed, 8) * 8
    present, topics = presence(rows, window), [np.array(words) for words in TOPICS]
    tables, total = cooccurrence.cooccurrences(tokens_corpus(rows, 12), topics, window, Workers(1 + seed))
    assert total == len(present)
    for table, words in zip(tables, TOPICS, strict=True):
        assert np.array_equal(table, present[:, words].T @ present[:, words])


def test_the_worked_term_of_coherence():
    corpus = counts_corpus([[1, 1]] * 110 + [[0, 1]] * 212)
    expected = -1.548246 + math.log2(110.1 / 110)
    assert scored("coherence", corpus, ranked(corpus, [0, 1])).value == pytest.approx(expected, abs=1e-6)


def test_umass_conditions_on_the_higher_word():
    corpus = counts_corpus([[1, 1]] + [[1, 0]] * 3 + [[0, 1]])
    found = scored("umass", corpus, ranked(corpus, [0, 1], [1, 0]))
    assert found.per_topic == pytest.approx([math.log(1 / 4), math.log(1 / 2)])
    assert found.value == pytest.approx(np.mean(found.per_topic))


def test_npmi_at_its_limits():
    corpus = counts_corpus([[1, 1, 0, 1, 1], [0, 0, 1, 1, 1]])
    assert scored("npmi", corpus, ranked(corpus, [0, 1], [0, 2], [3, 4], [0, 3])).per_topic == [1, -1, 0, 0]


def pair_npmi(present, v, w, epsilon=0.0):
    joint = (present[:, v] * present[:, w]).mean() + epsilon
    return math.log(joint / present[:, v].mean() / present[:, w].mean()) / -math.log(joint) if joint else -1


@pytest.mark.parametrize("window", [None, 5])
def test_npmi_by_its_definition(window):
    corpus, present = tokens_corpus(random_rows(0), 12), presence(random_rows(0), window)
    expected = [np.mean([pair_npmi(present, v, w) for v, w in combinations(top, 2)]) for top in TOPICS]
    assert scored("npmi", corpus, ranked(corpus, *TOPICS), window=window).per_topic == pytest.approx(expected)


@pytest.mark.parametrize("params", [{}, {"window": "2"}])
def test_cv_by_its_definition(params):
    rows = random_rows(1, 200)
    corpus, present = tokens_corpus(rows, 12), presence(rows, int(params.get("window", 110)))
    expected = []
    for top in TOPICS:
        vectors = np.array([[pair_npmi(present, v, w, 1e-12) for w in top] for v in top])
        whole = vectors.sum(axis=0)
        expected.append(np.mean([v @ whole / np.linalg.norm(v) / np.linalg.norm(whole) for v in vectors]))
    assert scored("cv", corpus, ranked(corpus, *TOPICS), **params).per_topic == pytest.approx(expected)


def test_words_that_are_everywhere_earn_no_cv():
    corpus = tokens_corpus([[0, 1], [1, 0]], 2)
    assert scored("cv", corpus, ranked(corpus, [0, 1])).value == 0


@pytest.mark.parametrize(
    ("name", "expected"), [("coherence", None), ("umass", None), ("cv", None), ("npmi", -1)]
)
def test_a_top_word_that_the_corpus_lacks(name, expected):
    corpus = tokens_corpus([[0, 1], [0, 1], [2]], 4)
    found = scored(name, corpus, ranked(corpus, [0, 1], [0, 3]))
    assert found.per_topic[1] == expected
    assert math.isfinite(found.per_topic[0])
    assert found.value == pytest.approx(None if expected is None else 0)


def test_a_topic_without_a_pair_is_left_out():
    corpus = counts_corpus([[1, 1, 0], [0, 0, 1]])
    found = scored("npmi", corpus, ranked(corpus, [0, 1], [2], []))
    assert (found.value, found.per_topic) == (1, [1, None, None])
    assert scored("npmi", corpus, ranked(corpus, [])).value is None


def test_unique_words():
    corpus = counts_corpus(np.ones((1, 12)))
    assert scored("unique_words", corpus, ranked(corpus, *TOPICS)).per_topic == [2, 2, 3]
    assert scored("unique_words", corpus, ranked(corpus, *TOPICS), top=2).value == 2


def test_only_windows_need_the_order_of_words():
    corpus = counts_corpus([[1, 1], [1, 0]])
    assert scored("npmi", corpus, ranked(corpus, [0, 1])).value == 0
    with pytest.raises(InputError, match="order of the words"):
        scored("npmi", corpus, ranked(corpus, [0, 1]), window=10)
