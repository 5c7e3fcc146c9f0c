import numpy as np
import pytest

from tests.scores.records import counts_corpus, hard, scored, table_corpus
from topictk.core.errors import InputError

RANDOM = np.random.default_rng(0).random((1000, 2))


def test_by_hand_on_a_line():
    """Halving an even line leaves a quarter of its variance, and these points leave 4 / 104."""
    corpus, model = table_corpus([0, 2, 10, 12] * 250), hard([0, 0, 1, 1] * 250)
    assert scored("gap", corpus, model).value == pytest.approx(np.log((1 / 4) / (4 / 104)), abs=0.08)


@pytest.mark.parametrize("turn", [np.eye(2), [[3, 3], [-1, 1]]])
def test_the_best_cut_of_an_even_box_earns_nothing(turn):
    found = scored("gap", table_corpus(RANDOM @ turn), hard(RANDOM[:, 0] > 0.5)).value
    assert -0.15 < found < 0.02


def test_categories_count_only_if_they_go_together():
    first, second = (RANDOM * 3).astype(int).T
    levels = [list("abc")] * 2
    assert scored("gap", table_corpus(np.c_[first, second], levels), hard(first)).value < 0.05
    assert 20 < scored("gap", table_corpus(np.c_[first, first], levels), hard(first)).value < np.inf


@pytest.mark.parametrize(
    ("corpus", "labels"),
    [
        (table_corpus([1, 2, 4, 8]), [0, 0, 0, 0]),
        (table_corpus([1, 2, 4, 8]), [0, 1, 2, 3]),
        (table_corpus([1, 1, 1, 1]), [0, 0, 1, 1]),
        (table_corpus([1, 1, 5, 5]), [0, 0, 1, 1]),
    ],
)
def test_where_it_is_undefined(corpus, labels):
    assert scored("gap", corpus, hard(labels)).value is None


def test_it_needs_a_table():
    with pytest.raises(InputError, match="needs a table"):
        scored("gap", counts_corpus(np.eye(4)), hard([0, 0, 1, 1]))
