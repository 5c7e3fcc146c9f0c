"""What Python users really pass."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import topictk
from tests.support import TOYS, planted_rows, results_of, toy, write_experiment
from topictk import Corpus, Model

TEXTS = [row["text"] for row in planted_rows()]


@pytest.fixture(scope="module")
def model():
    return topictk.fit(Corpus.from_texts(TEXTS), "kmeans", 3)


@pytest.mark.parametrize(
    "call",
    [
        lambda model: topictk.score("ch", model.labels, model.corpus),
        lambda model: topictk.score("ch", model.corpus, model),
        lambda model: topictk.score(model, "ch"),
        lambda model: topictk.fit(TEXTS, "lda", 3),
        lambda model: topictk.fit(model.corpus, 3),
        lambda model: topictk.fit(model.corpus, "kmeans", 3, features=model.doc_topic),
        lambda model: topictk.run(model.corpus),
        lambda model: Model.from_labels(model.corpus, [1, "a"] * 30),
        lambda model: Model.from_topic_word(model.corpus, sp.csr_matrix(model.topic_word)),
    ],
)
def test_a_wrong_kind_of_argument_is_named(model, call):
    with pytest.raises(topictk.InputError, match="must be"):
        call(model)


def test_a_missing_label_of_pandas_is_no_topic(model):
    labels = Model.from_labels(model.corpus, pd.array([5, None, 7] * 20, "Int64")).labels
    assert labels.tolist() == [0, -1, 1] * 20


def test_a_model_is_not_scored_on_another_table_of_its_shape():
    first, second = (Corpus.from_table(np.random.default_rng(seed).random((9, 2))) for seed in (0, 1))
    with pytest.raises(topictk.InputError, match="this is another"):
        topictk.score("ch", topictk.fit(first, "kmeans", 2), second)


@pytest.mark.parametrize("name", ["stability", "perplexity"])
def test_a_score_whose_sample_is_too_small_for_k_is_undefined(name):
    assert topictk.score(name, topictk.fit(Corpus.from_texts(TEXTS[:5]), "agglomerative", 5)) is None


def test_features_are_made_again_when_their_fingerprint_changes(monkeypatch):
    corpus, features = Corpus.from_texts(TEXTS), topictk.registry.installed().features["binary"]
    first, same = (topictk.fit(corpus, "kmeans", k, features="binary").fitter.vectors for k in (2, 3))
    monkeypatch.setattr(features, "fingerprint", lambda params: "its files changed")
    assert first is same is not topictk.fit(corpus, "kmeans", 2, features="binary").fitter.vectors


@pytest.mark.parametrize("backend", ["kmeans", "lda"])
def test_duplicates_left_out_of_a_fit_count_towards_the_order_of_topics(model, backend):
    smallest = TEXTS[np.flatnonzero(model.labels == 2)[0]]
    fit = topictk.fit(Corpus.from_texts(TEXTS + [smallest] * 40, duplicates="drop", max_df=1.0), backend, 3)
    assert fit.labels[-1] == 0
    assert fit.shares.tolist() == sorted(fit.shares, reverse=True)


@pytest.mark.parametrize("backend", ["kmeans", "agglomerative", "divisive", "mixture", "lda"])
def test_fifty_copies_of_one_text_get_one_label(backend):
    corpus = Corpus.from_texts([TEXTS[0]] * 50 + TEXTS[1:])
    for k in (2, 5, 20, 60):
        assert len(set(topictk.fit(corpus, backend, k).labels[:50])) == 1, k


def test_a_model_can_be_sent_to_another_process(model, tmp_path):
    for one in (model, topictk.load(results_of(tmp_path).folder).model()):
        assert np.array_equal(pickle.loads(pickle.dumps(one)).predict(TEXTS), one.predict(TEXTS))


def test_a_lone_string_is_one_override_or_plugin(tmp_path):
    run = topictk.run(write_experiment(tmp_path, **toy(2)), overrides="seeds=1", progress=False)
    assert topictk.load(run.folder, plugins=str(TOYS)).model(seed=0).predict(TEXTS).shape == (60, 2)
