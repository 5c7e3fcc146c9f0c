import numpy as np
import pytest

import topictk
from topictk.backends.lda.generate import generate
from topictk.core.errors import InputError

WORDS = ["cold", "hot", "apple", "pie"]
WEATHER_AND_FOOD = np.array([[0.3, 0.7, 0, 0], [0.1, 0.3, 0.5, 0.1]])


def test_worked_word_probabilities():
    counts, shares = generate(WEATHER_AND_FOOD, [[0.1, 0.9], [0.5, 0.5], [3, 0]], 200_000)
    frequencies = counts.toarray() / 200_000
    assert frequencies[0, WORDS.index("apple")] == pytest.approx(0.45, abs=0.005)
    assert frequencies[1, WORDS.index("hot")] == pytest.approx(0.5, abs=0.005)
    assert shares[2].tolist() == [1, 0]
    assert not frequencies[2, 2:].any()


# Two of the four words are in both topics, and CVB0 gives weather too many of them (see the docs' limits).
@pytest.mark.parametrize(("method", "error"), [("gibbs", 0.03), ("cvb0", 0.07)])
@pytest.mark.parametrize("seed", range(3))
def test_a_fit_recovers_the_worked_topics(method, error, seed):
    counts, _ = generate(WEATHER_AND_FOOD, 600, seed=seed)
    model = topictk.fit(topictk.Corpus.from_counts(counts, WORDS), "lda", k=2, method=method, sweeps=100)
    assert model.topic_word[np.argsort(model.topic_word[:, 2])] == pytest.approx(WEATHER_AND_FOOD, abs=error)


def test_lengths_alpha_and_seed_are_honoured():
    lengths = np.arange(2000) % 7
    counts, shares = generate(WEATHER_AND_FOOD, 2000, lengths, alpha=[3, 1], seed=5)
    assert np.array_equal(counts.toarray().sum(axis=1), lengths)
    assert counts.has_canonical_format
    assert shares.mean(axis=0) == pytest.approx([0.75, 0.25], abs=0.02)
    assert (generate(WEATHER_AND_FOOD, 2000, lengths, alpha=[3, 1], seed=5).counts != counts).nnz == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"topics": [[1, -1]]}, "topics must be"),
        ({"topics": [[1, 1], [0, 0]]}, "topics must be"),
        ({"topics": [0.5, 0.5]}, "topics must be"),
        ({"documents": [[0.2, 0.3, 0.5]]}, "2 topics"),
        ({"documents": 2.5}, "documents must be"),
        ({"length": [1, 2]}, "one for each document"),
        ({"length": -1}, "length must be"),
        ({"alpha": 0}, "alpha must be"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(InputError, match=message):
        generate(**{"topics": WEATHER_AND_FOOD, "documents": 3, **change})
