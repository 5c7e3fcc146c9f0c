"""A backend that starts from another backend's fit."""

import numpy as np
import pytest

import topictk
from topictk.core.errors import PluginError
from topictk.numerics.threads import Workers
from topictk.plugin import Backend, Fit
from topictk.registry import installed
from topictk.testing import sample_corpus


def fit_with(make, registry=None, **members):
    members = {"name": "follower", "features": "counts", "starts_from": ("lda",)} | members
    follower = type("Follower", (Backend,), members | {"fit": lambda self, task: make(task)})()
    registry = (registry or installed()).including(follower)
    return topictk.fit(sample_corpus(), "follower", 3, seed=4, registry=registry)


class Dated(Backend):
    name = "dated"
    metadata = ("time",)

    def fit(self, task):
        return Fit(labels=task.time.astype(int) % task.k)

    def memory(self, size, k, params):
        return 10**8


def test_the_start_is_that_backends_own_fit():
    followed = fit_with(lambda task: task.start_from("lda", beta=0.3))
    direct = topictk.fit(sample_corpus(), "lda", 3, seed=4, beta=0.3)
    assert np.array_equal(followed.doc_topic, direct.doc_topic)


def test_the_start_may_have_another_k_and_comes_with_labels():
    def make(task):
        start = task.start_from("lda", k=5)
        assert np.array_equal(start.labels, start.doc_topic.argmax(axis=1))
        assert start.topic_word.shape == (5, len(task.vocabulary))
        return Fit(labels=start.labels % task.k)

    assert fit_with(make).k == 3


def test_the_start_fills_only_its_share_of_the_progress_bar():
    reported = []
    fitter = fit_with(lambda task: task.start_from("lda", share=0.25)).fitter
    fitter.fit(3, 0, Workers(on_progress=reported.append))
    assert 0.1 < max(reported) <= 0.25


def test_an_undeclared_start_is_refused():
    with pytest.raises(AttributeError, match=r"declare `starts_from = \('kmeans',\)`"):
        fit_with(lambda task: task.start_from("kmeans"))


def test_the_start_must_take_the_features():
    with pytest.raises(PluginError, match="starts from 'lda', which can't fit 'tfidf'"):
        fit_with(lambda task: task.start_from("lda"), features="tfidf")


def test_the_starts_metadata_must_be_declared_and_its_memory_counts():
    def follow(**members):
        registry = installed().including(Dated())
        return fit_with(lambda task: task.start_from("dated"), registry, starts_from=("dated",), **members)

    with pytest.raises(PluginError, match=r"must list \['time'\]"):
        follow()
    assert follow(metadata=("time",)).fitter.memory(3) > 10**8
