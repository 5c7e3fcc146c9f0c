import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

import topictk
from topictk.analysis.examples import closeness, outliers, typical_rows
from topictk.features.tfidf import tfidf


def clustered(corpus, labels):
    return corpus.record, topictk.Model.from_labels(corpus, labels).record


def test_closeness_is_the_cosine_to_the_other_members():
    counts = np.random.default_rng(0).poisson(0.6, (40, 25))
    counts[7] = 0
    corpus, model = clustered(topictk.Corpus.from_counts(counts), [*np.arange(39) % 3, 3])
    close, vectors = closeness(corpus, model), tfidf(corpus).toarray()
    for row in set(range(39)) - {7}:
        others = vectors[(model.labels == model.labels[row]) & (np.arange(40) != row)].mean(axis=0)
        assert close[row] == pytest.approx(cosine_similarity([vectors[row]], [others])[0, 0], abs=1e-5)
    assert np.isnan(close[7])
    assert close[39] == 0


def test_in_a_table_the_central_row_is_typical_and_the_lone_row_is_the_outlier():
    table = topictk.Corpus.from_table(np.array([[0.0], [2.0], [7.0], [50.0]]), scale=False)
    corpus, model = clustered(table, [0, 0, 0, 1])
    assert closeness(corpus, model).tolist() == [-4.5, -1.5, -6.0, -np.inf]
    assert typical_rows(corpus, model, 2) == [[1, 0], [3]]
    assert outliers(corpus, closeness(corpus, model), 10).tolist() == [3]


def test_copies_and_passages_of_one_document_are_typical_only_once():
    copies = topictk.Corpus.from_texts(["cat dog"] * 5 + ["cat dog yak"], min_df=1, max_df=1.0)
    assert typical_rows(*clustered(copies, [0] * 6), 3) == [[0, 5]]
    texts = ["Cat dog yak. Cat dog emu. Cat dog hen.", "Cat owl elk."]
    split = topictk.Corpus.from_texts(texts, passages=3, min_df=1, max_df=1.0)
    corpus, model = clustered(split, [0] * split.record.rows)
    assert corpus.rows > 2
    assert corpus.parents[typical_rows(corpus, model, 3)[0]].tolist() == [0, 1]


def test_a_short_text_is_not_typical_by_luck_and_a_minor_topic_has_examples():
    corpus = topictk.Corpus.from_counts(np.array([[1, 0, 0], [50, 50, 1], [40, 40, 30], [30, 30, 0]]))
    shares = np.array([[0.99, 0.01], [0.95, 0.05], [0.6, 0.4], [0.7, 0.3]])
    model = topictk.Model.from_topic_word(corpus, [[1, 1, 0], [0, 0, 1]], shares).record
    assert typical_rows(corpus.record, model, 1) == [[1], [2]]
