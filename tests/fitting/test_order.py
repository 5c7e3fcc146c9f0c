"""The same documents in another order give the same topics, scores and k."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import topictk
from topictk.analysis.examples import typical_rows
from topictk.config import load_experiment
from topictk.experiment.progress import Progress
from topictk.experiment.runner import run_experiment
from topictk.fitting.scoring import RESAMPLES, TRAINING, sample_rows
from topictk.plugin import Backend, Fit, Workers
from topictk.registry import installed
from topictk.report.rows import mapped_rows
from topictk.store.fits import load_model, save_model

COUNT = 90
SHUFFLE = np.random.default_rng(1).permutation(COUNT)
ORDERS = (np.arange(COUNT), SHUFFLE)
# Noise, in which any dependence on the order shows. Some rows repeat, one with its words in reverse.
_rng = np.random.default_rng(0)
WORDS = [first + second + "x" for first in ("ba", "ke", "li", "mo", "nu") for second in "bdfgklmp"]
TEXTS = [" ".join(_rng.choice(WORDS, _rng.integers(4, 25))) for _ in range(COUNT)]
TEXTS[3], TEXTS[7], TEXTS[11], TEXTS[20] = "", TEXTS[6], TEXTS[6], " ".join(TEXTS[19].split()[::-1])
VALUES = _rng.integers(0, 6, (COUNT, 3)) / 7
VALUES[5, 1] = np.nan


@cache
def corpora(kind):
    made = []
    for order in ORDERS:
        about = {"label": order % 3, "time": order}
        if kind == "table":
            made.append(topictk.Corpus.from_table(VALUES[order], **about))
            continue
        keys = {"duplicates": "drop"} if "drop" in kind else {}
        texts = [TEXTS[at] for at in order]
        if "passages" in kind:
            # Neighbours share a passage.
            texts, keys["passages"] = [f"{TEXTS[at]}.\n\n{TEXTS[at - 1]}." for at in order], 20
        corpus = topictk.Corpus.from_texts(texts, language="en", **about, **keys)
        made.append(corpus.with_effects("age", {"age": order % 7}))
    return made


def moved(corpus):
    """For each row of the shuffled corpus, the same row of this one."""
    return np.concatenate([np.flatnonzero(corpus.parents == document) for document in SHUFFLE])


def assert_same(a, b):
    rows = moved(a.corpus)
    assert np.array_equal(a.labels[rows], b.labels)
    assert np.array_equal(a.doc_topic[rows], b.doc_topic)
    assert np.allclose(a.topic_word, b.topic_word, rtol=1e-4)


@pytest.mark.parametrize("backend", [name for name in installed().backends if name != "sklearn"])
def test_every_backend_finds_the_same_topics(backend):
    assert_same(*(topictk.fit(corpus, backend, 4, threads=1) for corpus in corpora("text")))


@pytest.mark.parametrize(
    ("kind", "backend", "features"),
    [
        ("text", "kmeans", {"name": "lsa", "dimensions": 3}),
        ("drop", "lda", None),
        ("passages", "lda", None),
        ("drop passages", "lda", None),
        ("table", "kmeans", None),
        ("table", "mixture", None),
        ("table", "agglomerative", None),
    ],
)
def test_so_does_every_kind_of_corpus(kind, backend, features):
    assert_same(*(topictk.fit(corpus, backend, 5, features=features, threads=1) for corpus in corpora(kind)))


@pytest.mark.parametrize("kind", ["text", "drop", "passages", "drop passages"])
def test_samples_hold_the_same_words(kind):
    records = [corpus.record for corpus in corpora(kind)]
    assert records[0].has_passages == ("passages" in kind)
    assert (records[0].copy_of is not None) == ("drop" in kind)
    for sample in (TRAINING, *RESAMPLES):
        a, b = (record.counts[record.ordered(sample_rows(record, sample))] for record in records)
        assert np.array_equal(a.toarray(), b.toarray())
    a, b = (record.counts[mapped_rows(record, 30)] for record in records)
    assert np.array_equal(a.toarray(), b.toarray())


@pytest.mark.parametrize(
    ("kind", "backend", "names"),
    [
        ("text", "lda", "alignment cv nmi perplexity prediction reliability silhouette stability structure"),
        ("table", "agglomerative", "ch gap prediction silhouette stability"),
    ],
)
def test_scores_and_examples_are_the_same(kind, backend, names):
    a, b = (topictk.fit(corpus, backend, 3, threads=1) for corpus in corpora(kind))
    for name in names.split():
        options = {"sample": 40} if name in ("reliability", "silhouette") else {}
        first, second = (topictk.score(name, model, **options) for model in (a, b))
        assert first is not None
        assert first == pytest.approx(second, abs=1e-6), name
    if kind == "text":
        first, second = (typical_rows(model.corpus.record, model.record, 3) for model in (a, b))
        assert first == [SHUFFLE[rows].tolist() for rows in second]


def test_a_run_chooses_the_same_k_on_the_same_evidence(tmp_path):
    sweeps = []
    for number, order in enumerate(ORDERS):
        (data := tmp_path / f"{number}.txt").write_text("".join(TEXTS[at] + "\n" for at in order), "utf-8")
        config = {"corpus": str(data), "models": [{"backend": "kmeans", "k": "2..4"}], "seeds": 2}
        experiment = load_experiment(config, output=tmp_path / str(number))
        sweeps.append(
            run_experiment(experiment, 1, None, Progress(), lambda results: results).sweep("kmeans")
        )
    assert sweeps[0].k == sweeps[1].k
    assert [row.value for row in sweeps[0].scores] == pytest.approx([row.value for row in sweeps[1].scores])


def test_a_trees_leaves_are_the_fitted_rows_in_the_inputs_order():
    values = np.random.default_rng(0).random((30, 2))
    values[4, 0] = np.nan
    corpus = topictk.Corpus.from_table(values, scale=False)
    tree = topictk.fit(corpus, "agglomerative", 3, linkage="average", metric="euclidean")
    expected = hierarchy.linkage(pdist(values[tree.record.fitted]), "average")
    assert np.allclose(hierarchy.cophenet(tree.linkage), hierarchy.cophenet(expected), atol=1e-6)
    fresh = topictk.fit(corpus, "agglomerative", 5, linkage="average", metric="euclidean")
    # A fit in format 1 saw its rows in the input's order.
    for record in (tree.record, replace(tree.record, seen=None)):
        cut = tree.fitter.cut(record, 5, Workers())
        assert np.array_equal(cut.labels[:, None] == cut.labels, fresh.labels[:, None] == fresh.labels)
        assert np.array_equal(cut.arrays["linkage"], tree.linkage)


class Alternate(Backend):
    """Its topics follow the order of its rows alone."""

    name = "alternate"
    metadata = ("covariates",)

    def fit(self, task):
        return Fit(labels=np.arange(task.matrix.shape[0]) % task.k)


def test_covariates_tell_copies_apart_for_a_backend_that_reads_them():
    registry = installed().including(Alternate())
    copies = [
        topictk.Corpus.from_counts(np.eye(3)[order % 3]).with_effects("age", {"age": order})
        for order in ORDERS
    ]
    assert_same(*(topictk.fit(corpus, "alternate", 2, registry=registry) for corpus in copies))


def test_equally_common_spellings_of_a_category_give_one_table():
    cells = ["left", "LEFT", "Left", "Left.", "right"]
    a, b = (topictk.Corpus.from_table({"party": each}).record.table for each in (cells, cells[::-1]))
    assert a.levels == b.levels == [["left", "right"]]


class Nearest(Backend):
    """Keeps an array with a value for each of the task's rows, and reads it beside the labels."""

    name = "nearest"

    def fit(self, task):
        return Fit(labels=np.arange(len(task.matrix)) % task.k, arrays={"points": task.matrix})

    def predict(self, fit, task):
        return fit.labels[np.square(task.matrix[:, None] - fit.arrays["points"]).sum(axis=2).argmin(axis=1)]


def test_a_stored_fit_gives_its_backend_the_rows_as_it_saw_them(tmp_path):
    corpus = topictk.Corpus.from_table(np.random.default_rng(0).random((30, 2)))
    model = topictk.fit(corpus, "nearest", 3, registry=installed().including(Nearest()))
    save_model(tmp_path / "fit", model.record)
    stored = load_model(tmp_path / "fit", corpus.record)
    assert np.array_equal(model.fitter.predict(stored, corpus.record, Workers()).labels, model.labels)


def test_a_columns_unit_and_an_empty_row_change_no_order():
    values = np.random.default_rng(0).random((40, 2))
    plain = topictk.Corpus.from_table(values).record
    other = topictk.Corpus.from_table(np.vstack([values * [2.54, 1] + 32, [np.nan, np.nan]])).record
    assert np.array_equal(plain.content_order, other.ordered(other.active))
