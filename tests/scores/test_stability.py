import numpy as np
import pytest

from tests.scores.records import counts_corpus, hard, scored

CORPUS = counts_corpus(np.ones((12, 1)))
THIRDS = np.repeat([0, 1, 2], 4)


def test_stability_by_hand():
    model, crossed = hard(THIRDS), hard([0, 0, 0, 0, 1, 1, 2, 2, 1, 1, 2, 2])
    found = scored("stability", CORPUS, model, [model, hard(2 - THIRDS), crossed])
    phi = (2 - 4 * 4 / 12) / (4 - 4 * 4 / 12)
    assert found.per_topic == pytest.approx([1, (1 + phi) / 2, (1 + phi) / 2])
    assert found.value == pytest.approx((1 + 2 * (1 + 2 * phi) / 3) / 3)


def test_one_topic_has_no_stability():
    assert scored("stability", CORPUS, hard(THIRDS * 0), [hard(THIRDS * 0)] * 3).value is None
