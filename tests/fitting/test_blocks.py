"""Fits in blocks, against ordinary fits and against NumPy."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp

import topictk
from benchmarks.judging import Split
from tests.support import THEMES, planted_rows
from topictk.analysis.words import describe
from topictk.backends.kmeans.backend import KMeans
from topictk.core import backend
from topictk.core.errors import InputError
from topictk.core.fit import Fit
from topictk.features.tfidf import tfidf
from topictk.fitting import blocks, collecting, passes
from topictk.plugin import Backend
from topictk.testing import check_backend, sample_table
from topictk.testing.findings import digest

BACKENDS = ("lda", "kmeans", "mixture")


@pytest.fixture(scope="module")
def counts():
    random = np.random.default_rng(0)
    topics, shares = random.dirichlet([0.05] * 300, 6), random.dirichlet([0.1] * 6, 9000)
    return sp.csr_matrix(random.poisson(20 * shares @ topics).astype(np.int32))


@pytest.fixture
def small_blocks(monkeypatch):
    """So that there are several stages, an odd number of blocks, and several stretches of shares."""
    monkeypatch.setattr(blocks, "_ROWS", 700)
    monkeypatch.setattr(passes, "_MOST_SAMPLED", 1000)
    monkeypatch.setattr(passes, "_ROWS_FOR_A_TOPIC", 1)
    monkeypatch.setattr(collecting, "_SHARES_IN_A_STRETCH", 5000)


def fit(counts, name, **options):
    return topictk.fit(topictk.Corpus.from_counts(counts), name, 6, **{"form": "blocks", **options})


@pytest.mark.parametrize("name", BACKENDS)
def test_it_is_within_two_percent_of_the_ordinary_fit(name, counts, small_blocks):
    split = Split.of(counts)
    split = replace(split, shown=split.shown[:300], hidden=split.hidden[:300])

    def loss(model):
        if name == "lda":
            return split.perplexity(model.topic_word)
        if name == "kmeans":
            return (1 - (tfidf(model.corpus.record) @ model.record.arrays["centres"].T).max(axis=1)).sum()
        scores = split.training @ model.record.arrays["log_words"] + model.record.arrays["log_weights"]
        return -np.logaddexp.reduce(scores, axis=1).sum()

    divided, whole = fit(split.training, name), fit(split.training, name, form="full")
    assert loss(divided) < 1.02 * loss(whole)
    info = divided.record.info
    assert sorted(set(info["in_blocks"]["passes"])) == [3, 12]
    if name != "lda":
        assert abs(info.get("cost") or info["log_likelihood"]) == pytest.approx(loss(divided), rel=1e-3)


@pytest.mark.parametrize("name", BACKENDS)
def test_threads_and_the_order_of_rows_change_no_bit(name, counts, small_blocks):
    order = np.random.default_rng(1).permutation(counts.shape[0])
    first, second = fit(counts, name, threads=1), fit(counts[order], name, threads=3)
    assert first.record.info["in_blocks"]["blocks"] == 13
    assert digest([first.record.topic_word, first.record.arrays, first.doc_topic[order]]) == digest(
        [second.record.topic_word, second.record.arrays, second.doc_topic]
    )


@pytest.mark.parametrize("name", BACKENDS)
def test_each_row_has_what_predict_gives_it(name, small_blocks):
    texts = [row["text"] for row in planted_rows(2500)]
    texts = ["", *texts, *texts[:400], *texts[:3], ""]
    corpus = topictk.Corpus.from_texts(texts, duplicates="drop")
    model = topictk.fit(corpus, name, 3, form="blocks")
    predicted = model.fitter.predict(model.record, corpus.record, topictk.plugin.Workers())
    assert np.array_equal(model.labels, predicted.labels)
    assert np.array_equal(model.record.doc_topic, predicted.doc_topic)
    assert model.labels[0] == -1
    assert (np.diff(model.shares) < 0).all()
    assert np.array_equal(np.flatnonzero(model.record.fitted), corpus.record.active)
    if name != "lda":
        fitted, shares = model.record.fitted, model.record.doc_topic
        shares = None if shares is None else shares * fitted[:, None]
        expected = describe(corpus.record, np.where(fitted, model.labels, -1), shares, 3)
        np.testing.assert_allclose(model.record.topic_word, expected, atol=1e-5)


@pytest.mark.parametrize("name", BACKENDS)
def test_the_size_picks_blocks_and_no_whole_matrix_is_made(name, counts, monkeypatch):
    asked = fit(counts, name).record
    assert "in_blocks" not in fit(counts, name, form="auto").record.info
    monkeypatch.setattr(backend, "LARGE_ENTRIES", counts.nnz)
    model = fit(counts, name, form="auto")
    assert digest(replace(model.record, method=None, read_vectors=None)) == digest(
        replace(asked, method=None, read_vectors=None)
    )
    assert model.fitter.vectors.held is model.corpus.record.counts
    assert not any(map(sp.issparse, vars(model.corpus.record)["_memory"].values()))
    assert "in_blocks" not in fit(counts, name, form="full").record.info


@pytest.mark.parametrize("name", ["kmeans", "mixture"])
def test_a_table_goes_in_blocks_too(name):
    divided, whole = (topictk.fit(sample_table(), name, 3, form=form) for form in ("blocks", "full"))
    assert (divided.labels == whole.labels).mean() > 0.95
    assert divided.top_words(1) == whole.top_words(1)


def test_seed_words_hold_their_topic():
    corpus = topictk.Corpus.from_texts([row["text"] for row in planted_rows(300)])
    model = topictk.fit(corpus, "lda", 3, form="blocks", seed_words={"music": ["violin"]})
    (topic,) = model.names
    assert set(model.top_words(5)[topic]) <= set(THEMES["music"].split())
    with pytest.raises(InputError, match="Gibbs sampling doesn't go over blocks"):
        topictk.fit(corpus, "lda", 3, form="blocks", method="gibbs")


def test_seed_words_that_the_sample_lacks_name_no_topic():
    texts = [*(row["text"] for row in planted_rows(100)), "zebra giraffe lion"]
    corpus, seeds = topictk.Corpus.from_texts(texts, min_df=1), {"zoo": ["zebra"], "music": ["violin"]}
    outcomes = set()
    for seed in range(6):
        model = topictk.fit(corpus, "lda", 4, seed=seed, form="blocks", seed_words=seeds)
        topics, words = {name: topic for topic, name in model.names.items()}, model.top_words(3)
        assert set(words[topics["music"]]) <= set(THEMES["music"].split())
        outcomes.add(noted := any("'zoo'" in note for note in model.record.notes))
        assert "zoo" not in topics if noted else "zebra" in words[topics["zoo"]]
    assert outcomes == {False, True}


@pytest.mark.parametrize("name", ["kmeans", "mixture"])
def test_duplicates_that_have_only_a_vector_count_once_each(name, monkeypatch):
    monkeypatch.setattr(collecting, "_SHARES_IN_A_STRETCH", 30)
    texts = [row["text"] for row in planted_rows(90)]
    vectors = np.random.default_rng(0).normal(size=(91, 4))[[*[90] * 5, *range(90)]]
    corpus = topictk.Corpus.from_texts([*["of the and"] * 5, *texts], duplicates="drop", vectors=vectors)
    assert (corpus.record.copy_of[1:5] == 0).all()
    model = topictk.fit(corpus, name, 3, form="blocks")
    predicted = model.fitter.predict(model.record, corpus.record, topictk.plugin.Workers())
    assert np.array_equal(model.labels, predicted.labels)
    assert np.array_equal(model.record.doc_topic, predicted.doc_topic)
    assert (np.diff(model.shares) <= 0).all()


def test_a_cluster_that_the_passes_empty_has_a_note(counts, monkeypatch):
    def emptying(self, fit, sums, task):
        return replace(fit, arrays={"centres": fit.arrays["centres"][[0, 0, 2, 3, 4, 5]]}), True

    monkeypatch.setattr(KMeans, "block_update", emptying)
    assert "Only 5 of the 6 topics have any document." in fit(counts[:300], "kmeans").record.notes[-1]


def test_the_sample_grows_until_it_has_k_distinct_rows():
    counts = np.vstack([np.tile([1, 0, 0, 0, 0, 0], (200, 1)), np.eye(6, dtype=int)])
    assert len(set(fit(counts, "kmeans").labels)) == 6


class Means(Backend):
    """It returns means where totals are wanted, and keeps a table on itself."""

    name = "means"
    accepts = ("tfidf",)
    starts_from = ("kmeans",)
    scale = 1

    def fit(self, task):
        self.scale = 2
        return task.start_from("kmeans")

    def predict(self, fit, task):
        return (task.matrix @ fit.arrays["centres"].T).argmax(axis=1)

    def block_sums(self, fit, task):
        return {"mean": self.scale * np.ravel(task.matrix.mean(axis=0))}

    def block_update(self, fit, sums, task):
        return Fit(arrays=fit.arrays), True


def test_the_check_names_the_faults_of_a_backend_in_blocks():
    with pytest.raises(AssertionError, match=r"(?s)don't add up.*would differ on a Dask worker"):
        check_backend(Means())
