import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import silhouette_samples, silhouette_score

from tests.scores.records import counts_corpus, hard, planted, scored, table_corpus
from topictk.core.errors import InputError

LABELS = np.r_[np.arange(599) % 3, 3]
VALUES = np.random.default_rng(0).normal(size=(600, 4)) + 2 * np.eye(4)[LABELS]


@pytest.mark.parametrize("metric", [None, "manhattan", "cosine"])
def test_it_follows_the_models_metric(metric):
    widths = silhouette_samples(VALUES, LABELS, metric=metric or "euclidean")
    found = scored("silhouette", table_corpus(VALUES), hard(LABELS, 5, metric=metric), threads=2)
    assert found.value == pytest.approx(widths.mean(), abs=1e-5)
    assert found.per_topic[:4] == pytest.approx(
        [widths[np.equal(LABELS, t)].mean() for t in range(4)], abs=1e-5
    )
    assert found.per_topic[4] is None


def test_text_is_cosine_and_unassigned_rows_are_left_out():
    counts, _, shares = planted(3)
    labels = np.r_[[-1] * 20, shares.argmax(axis=1)[20:]]
    points = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    expected = silhouette_score(points[20:], labels[20:], metric="cosine")
    assert scored("silhouette", counts_corpus(counts), hard(labels)).value == pytest.approx(
        expected, abs=1e-5
    )


def test_hamming_counts_a_category_once():
    values = np.c_[LABELS, np.random.default_rng(0).integers(2, size=(600, 2))]
    corpus = table_corpus(values, [list("abcd"), None, None], scale=True)
    expected = silhouette_score(values, LABELS, metric="hamming")
    assert scored("silhouette", corpus, hard(LABELS), metric="hamming").value == pytest.approx(
        expected, abs=1e-5
    )


def test_hamming_on_text_compares_counts():
    counts, _, shares = planted(3, rows=60)
    expected = silhouette_score(counts, shares.argmax(axis=1), metric="hamming")
    found = scored("silhouette", counts_corpus(counts), hard(shares.argmax(axis=1), metric="hamming"))
    assert found.value == pytest.approx(expected, abs=1e-5)


def test_a_sample_comes_close():
    found = scored("silhouette", table_corpus(VALUES), hard(LABELS % 3), sample=200).value
    assert found == pytest.approx(silhouette_score(VALUES, LABELS % 3), abs=0.04)


@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 1, 2]])
def test_it_is_undefined_for_one_cluster_and_for_n(labels):
    assert scored("silhouette", table_corpus([1, 2, 4]), hard(labels)).value is None


def test_an_unknown_metric_is_named():
    with pytest.raises(InputError, match="Did you mean 'cosine'"):
        scored("silhouette", table_corpus(VALUES), hard(LABELS), metric="cosin")
