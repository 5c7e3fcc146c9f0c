from dataclasses import replace

import numpy as np

import topictk
from topictk.analysis.cautions import cautions
from topictk.report.evidence import Checks


def little_groups():
    """Topics 0 and 1 each share a word. Topic 2 joins three unrelated groups."""
    words = np.r_[np.zeros(40, int), np.ones(35, int), np.repeat([2, 3, 4], 10), np.arange(5, 205) // 2 + 3]
    labels = np.r_[np.repeat([0, 1, 2], [40, 35, 30]), np.arange(200) // 2 % 4 + 3]
    corpus = topictk.Corpus.from_counts(np.eye(106)[words], [f"w{number}" for number in range(106)])
    model = topictk.Model.from_labels(corpus, labels).record
    return corpus.record, model, model.labels[[0, 40, 75, 105]].tolist()


def test_a_cluster_of_unrelated_groups_is_leftovers_if_no_other_fit_has_it():
    corpus, model, (first, second, mixed, _) = little_groups()
    assert cautions(corpus, model)[mixed] == ""
    found = cautions(corpus, model, (first, mixed))
    assert [found[topic] for topic in (first, second, mixed)] == ["", "", "leftovers"]


def test_a_large_cluster_is_not_alike_by_chance(monkeypatch):
    monkeypatch.setattr("topictk.analysis.leftovers._SMALL", 29)
    corpus, model, (_, _, mixed, _) = little_groups()
    assert cautions(corpus, model, (mixed,))[mixed] == ""


def test_documents_grouped_by_their_meaning_need_share_no_word():
    corpus, model, (*_, loose) = little_groups()
    assert cautions(corpus, model)[loose] == "leftovers"
    assert not any(cautions(corpus, replace(model, read_vectors=lambda: np.ones((corpus.rows, 2)))))


def test_a_topic_is_doubted_only_if_it_fails_both_checks():
    assert Checks([1, 1, 2, 3], 3, replication=[0.1, 0.5, 0.1, 0.9]).doubted == (0,)
    assert Checks(None, 3, replication=[0.1, 0.2]).doubted == ()
