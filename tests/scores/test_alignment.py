import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from tests.scores.records import counts_corpus, hard, planted, scored

COUNTS, _, SHARES = planted(4, rows=120)
TRUTH = SHARES.argmax(axis=1)


@pytest.mark.parametrize("labels", [TRUTH, TRUTH // 2, np.where(TRUTH == 3, -1, TRUTH), np.arange(120) % 7])
def test_it_is_the_cosine_over_all_pairs(labels):
    points = TfidfTransformer(sublinear_tf=True).fit_transform(COUNTS).toarray()
    points -= points.mean(axis=0)
    pairs = np.triu_indices(120, 1)
    similar = (points @ points.T)[pairs] - (points @ points.T)[pairs].mean()
    together = ((labels[:, None] == labels) & (labels >= 0))[pairs]
    expected = similar[together].sum() / np.sqrt((similar**2).sum() * together.sum())
    assert scored("alignment", counts_corpus(COUNTS), hard(labels)).value == pytest.approx(expected, abs=1e-6)


def test_the_true_groups_beat_merged_and_split_ones():
    corpus, halved = counts_corpus(COUNTS), np.where((TRUTH == 0) & (np.arange(120) < 60), 4, TRUTH)
    true, *others = (scored("alignment", corpus, hard(x)).value for x in (TRUTH, TRUTH.clip(1), halved))
    assert true > max(others) > 0
    assert scored("alignment", corpus, hard(TRUTH * 0)).value == pytest.approx(0, abs=1e-9)


def test_it_is_undefined_without_pairs_or_differences():
    assert scored("alignment", counts_corpus(COUNTS), hard(np.arange(120))).value is None
    assert scored("alignment", counts_corpus(np.ones((4, 3))), hard([0, 0, 1, 1])).value is None
