from dataclasses import replace

import numpy as np

import topictk
from topictk.analysis.labels import topic_labels


def labelled(*topics):
    words = sorted({word for topic in topics for word in topic})
    weights = np.array([[topic.get(word, 0) for word in words] for topic in topics], np.float32)
    model = topictk.Model.from_labels(topictk.Corpus.from_counts(weights, words), np.arange(len(topics)))
    return topic_labels(model.corpus.record, replace(model.record, topic_word=weights))


def test_a_label_prefers_phrases_and_repeats_no_word():
    grid = {"grid": 30, "smart_grid": 20, "trade": 15, "trading": 14, "meter": 9, "model": 40}
    assert labelled(grid, {"model": 40, "heat": 50, "pump": 38}) == ["smart grid, trade, meter", "heat, pump"]


def test_neighbours_share_no_word_while_they_have_others():
    first, second, _ = labelled(
        {"card": 50, "lost": 30, "stolen": 20},
        {"card": 45, "virtual": 35, "limit": 20},
        {"rate": 60, "fee": 40},
    )
    assert (first, second) == ("card, lost, stolen", "virtual, limit")


def test_topics_with_the_same_words_still_have_labels():
    assert labelled({"cat": 2, "dog": 1}, {"cat": 2, "dog": 1}) == ["cat, dog", "cat, dog"]


def test_initials_give_way_to_their_phrase():
    cars = {"ev": 50, "electric_vehicles": 20, "charging": 10}
    assert labelled(cars, {"heat": 1})[0] == "electric vehicles, charging"


def test_a_lone_negation_is_in_a_label_only_where_the_topic_rests_on_it():
    words = ["not", "not_good", "bill", "cold", "soup", "bread", "place", "town"]
    weights = np.array([[19, 0, 4, 0, 0, 0, 2, 1], [5, 3, 0, 8, 6, 4, 0, 0]], np.float32)
    model = topictk.Model.from_labels(topictk.Corpus.from_counts(weights, words), [0, 1])
    corpus = replace(model.corpus.record, recipe={"text": {"negation": {"marker": "not"}}})
    found = topic_labels(corpus, replace(model.record, topic_word=weights))
    assert found == ["General words (not, bill)", "cold, soup, bread"]
