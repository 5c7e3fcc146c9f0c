import tracemalloc
from unittest import mock

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

import topictk
from tests.backends.lda.planted import corpus_of, match, plant, worst_cosine
from topictk.backends.lda import cvb0, grid, params
from topictk.backends.lda.backend import Lda
from topictk.backends.lda.fold_in import fold_in
from topictk.core.backend import Size
from topictk.core.errors import InputError
from topictk.numerics.threads import Workers
from topictk.testing import check_backend

VARIANTS = pytest.mark.parametrize(
    "variant",
    [{}, {"form": "bounded"}, {"method": "gibbs", "sweeps": 20}, {"cluster_start": True}],
    ids=["full", "bounded", "gibbs", "clusters"],
)


@VARIANTS
def test_conforms(variant):
    check_backend("lda", **variant)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("k", [2, 6, 13])
def test_recovers_planted_topics_and_shares_on_every_seed(k, seed):
    corpus, topics, shares = plant(k, seed=seed)
    model = topictk.fit(corpus, "lda", k=k, seed=seed)
    partners, cosines = match(model.topic_word, topics)
    assert cosines.min() > 0.98
    # Sixty words leave some doubt about the shares even under the true topics and priors.
    best = fold_in(corpus.counts, topics.T, np.full(k, 0.1), Workers())
    assert np.abs(model.doc_topic[:, partners] - shares).mean() < 1.2 * np.abs(best - shares).mean()
    assert model.record.info["converged"]


@pytest.mark.parametrize(
    "shape",
    [
        {"documents": 4000, "length": 2},
        {"documents": 30, "length": 3000},
        {"documents": 50, "length": 150},
        {"documents": 800, "length": 100, "alpha": 1.0},
        {"documents": 1000, "alpha": [0.5, 0.2, 0.08, 0.03]},
    ],
    ids=["two words", "books", "few documents", "well mixed", "unequal topics"],
)
def test_recovers_topics_from_other_shapes_of_corpus(shape):
    corpus, topics, _ = plant(4, **shape)
    assert worst_cosine(topictk.fit(corpus, "lda", k=4), topics) > 0.95


@pytest.mark.parametrize("variant", [{}, {"method": "gibbs", "sweeps": 60}], ids=["cvb0", "gibbs"])
def test_learns_the_priors_that_drew_the_corpus(variant):
    alpha = [0.4, 0.2, 0.1, 0.05]
    corpus, topics, _ = plant(4, documents=1500, words=600, alpha=alpha, beta=0.05)
    model = topictk.fit(corpus, "lda", k=4, **variant)
    (view,) = model.record.views
    learned = dict(zip(view.columns["topic"], view.columns["alpha"], strict=True))
    assert [learned[topic] for topic in match(model.topic_word, topics)[0]] == pytest.approx(alpha, rel=0.25)
    assert model.record.info["beta"] == pytest.approx(0.05, rel=0.3)


def test_one_topic_is_the_smoothed_word_frequencies():
    counts = np.array([[3, 1, 0], [0, 2, 2]])
    model = topictk.fit(corpus_of(counts), "lda", k=1, alpha="0.5", beta="1e0")
    assert model.topic_word[0] == pytest.approx(np.array([4, 4, 3]) / 11, rel=1e-4)
    assert (model.record.info["alpha"], model.record.info["beta"]) == (0.5, 1.0)


@VARIANTS
def test_threads_change_no_bit(variant, monkeypatch):
    monkeypatch.setattr(grid, "_CELL_WORK", 5000)
    corpus, topics, _ = plant(5)
    one, three = (topictk.fit(corpus, "lda", k=5, threads=threads, **variant) for threads in (1, 3))
    assert np.array_equal(one.topic_word, three.topic_word)
    assert np.array_equal(one.doc_topic, three.doc_topic)
    assert worst_cosine(one, topics) > 0.98


@pytest.mark.parametrize("seed", range(4))
def test_a_start_in_a_sample_finds_topics_of_unequal_size_on_any_threads(seed, monkeypatch):
    monkeypatch.setattr(cvb0, "_COSTLY_PASS", 0)
    monkeypatch.setattr(grid, "_CELL_WORK", 20_000)
    corpus, topics, _ = plant(8, 2000, alpha=list(0.3 / np.arange(1, 9)), seed=seed)
    with mock.patch.object(cvb0, "_rough_topics", wraps=cvb0._rough_topics) as sampled:
        one, three = (topictk.fit(corpus, "lda", k=8, seed=seed, threads=threads) for threads in (1, 3))
    assert sampled.call_count == 2
    assert worst_cosine(one, topics) > 0.98
    assert np.array_equal(one.topic_word, three.topic_word)
    assert one.record.info["converged"]


@pytest.mark.parametrize(("documents", "given"), [(500, {}), (600, {"seed_words": [["w1"]]})])
def test_too_few_documents_or_seed_words_rule_out_a_start_in_a_sample(documents, given, monkeypatch):
    monkeypatch.setattr(cvb0, "_COSTLY_PASS", 0)
    with mock.patch.object(cvb0, "_rough_topics") as sampled:
        topictk.fit(plant(4, documents)[0], "lda", k=4, **given)
    sampled.assert_not_called()


def test_seeds_disagree_where_there_is_nothing_to_find():
    # One pair of seeds in five agrees by chance, and which does depends on the processor's rounding.
    agreement = []
    for draw in range(30):
        corpus = corpus_of(np.random.default_rng(draw).poisson(0.3, (300, 100)))
        first, second = (topictk.fit(corpus, "lda", k=4, seed=seed, alpha=0.1).labels for seed in (0, 1))
        agreement.append(np.histogram2d(first, second, bins=4)[0].max(axis=1).sum() / len(first))
    assert np.mean(agreement) < 0.7


def test_says_when_it_did_not_converge():
    record = topictk.fit(plant(5)[0], "lda", k=5, max_passes=6).record
    assert (record.info["passes"], record.info["converged"]) == (6, False)
    assert "max_passes" in record.notes[0]


def test_fractional_counts():
    corpus, topics, _ = plant(4)
    scaled = corpus_of(corpus.counts * np.float32(0.37))
    assert worst_cosine(topictk.fit(scaled, "lda", k=4), topics) > 0.98
    with pytest.raises(InputError, match="whole counts"):
        topictk.fit(scaled, "lda", k=4, method="gibbs")


@pytest.mark.parametrize("seed", range(40))
def test_odd_corpora_and_priors_give_distributions(seed):
    rng = np.random.default_rng(seed)
    documents, words = rng.integers(1, 12, 2)
    counts = rng.poisson(1, (documents, words))
    counts[:, 0] = 1 + np.arange(documents)
    gibbs = {"method": "gibbs", "sweeps": 3} if seed % 4 == 0 else {}
    counts = counts * (1 if gibbs else rng.choice([1e-12, 1e-3, 1, 1e7]))
    priors = {name: rng.choice(["auto", "1e-6", "1e4"]).item() for name in ("alpha", "beta")}
    k, form = int(rng.integers(1, documents + 1)), ["auto", "bounded"][seed % 3 == 0]
    model = topictk.fit(corpus_of(counts), "lda", k=k, form=form, **priors, **gibbs)
    for rows in (model.topic_word, model.doc_topic):
        assert rows.min() >= 0
        assert rows.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_large_data_is_fitted_in_batches_within_its_memory_estimate(monkeypatch):
    corpus, topics, shares = plant(30, documents=6000, length=120, words=1000, alpha=0.05)
    # Sorted by topic, as files often are.
    corpus = corpus_of(corpus.counts[np.argsort(shares.argmax(axis=1))])
    size = Size(*corpus.counts.shape, corpus.counts.nnz, dense=False)
    monkeypatch.setattr(params, "RESPONSIBILITIES", 8 * size.entries)
    topictk.fit(corpus_of(corpus.counts[:50]), "lda", k=2)
    peaks = {}
    for form in ("auto", "full"):
        tracemalloc.start()
        model = topictk.fit(corpus, "lda", k=30, form=form)
        peaks[model.record.info["form"]] = peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert worst_cosine(model, topics) > 0.98
        # The counts as float32, in content order with their columns' numbers, are the fit's input.
        assert 0.5 < (peak - 8 * size.entries) / Lda().memory(size, 30, params.LdaParams(form=form)) <= 1
    assert peaks["bounded"] < 0.4 * peaks["full"]


def test_fold_in_maximises_the_posterior():
    corpus, topics, _ = plant(5, documents=8, length=np.arange(1, 9) ** 2, beta=0.5)
    alpha = np.linspace(0.05, 0.5, 5)
    found = fold_in(corpus.counts, topics.T, alpha, Workers())
    for counts, shares in zip(corpus.counts.toarray(), found, strict=True):

        def loss(logits, counts=counts):
            return -counts @ np.log(softmax(logits) @ topics) - alpha @ np.log(softmax(logits))

        assert shares == pytest.approx(softmax(minimize(loss, np.zeros(5)).x), abs=0.005)


def test_a_text_gets_its_fitted_shares_alone_or_in_a_batch():
    names = np.array([f"w{a}{b}x" for a in "abcdefghij" for b in "abcdefghijklmnopqrstuvwxy"])
    texts = [" ".join(np.repeat(names, row)) for row in plant(4, documents=120)[0].counts.toarray()]
    model = topictk.fit(topictk.Corpus.from_texts(texts, stop_words="none"), "lda", k=4)
    assert np.array_equal(model.predict(texts), model.doc_topic)
    assert np.array_equal(model.predict([texts[7]]), model.doc_topic[[7]])
    assert np.array_equal(model.predict([texts[9], texts[7], texts[7]]), model.doc_topic[[9, 7, 7]])
