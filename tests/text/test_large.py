"""A large corpus, with the sizes that make one turned down."""

from collections import Counter

import numpy as np
import pytest

from tests.text.making import build, make_large, names, rows
from tests.text.samples import SAMPLES
from topictk.core.errors import InputError
from topictk.numerics.threads import Workers
from topictk.text.build import apply_recipe, build_corpus
from topictk.text.settings import TextSettings

WORDS = ["the", "of", "mine", "mines", "church", "churches", "not good", "New York", "running", "runs", "US"]
WORDS += ["café", "<b>bold</b>", "not very clean", *names(150)]
FOOTER = " Sent by the Acme mailer, whose owners accept no liability for any of these messages."


def made(count=400, languages=()):
    """Model-written. No two are the same text, but some have the same words, and one has none."""
    random, chances = np.random.default_rng(0), 1 / np.arange(3, len(WORDS) + 3)
    texts = [
        " ".join(random.choice(WORDS, random.integers(5, 25), p=chances / chances.sum()))
        + f" {SAMPLES[languages[at % len(languages)]] if languages else '.'}{FOOTER * (at % 3 == 0)}"
        for at in range(count)
    ]
    return [*texts, "", *(text + "!" for text in texts[:30])]


def assert_same(first, second):
    assert (first.vocabulary, first.language) == (second.vocabulary, second.language)
    for name, array in first.arrays().items():
        np.testing.assert_array_equal(array, second.arrays()[name], name, strict=True)


@pytest.mark.parametrize(
    ("languages", "passages", "settings"),
    [
        ((), None, {}),
        ((), 8, {"phrases": True, "max_words": 40, "protected_words": ["the"]}),
        ((), None, {"duplicates": "drop", "min_df": 12, "stem": True}),
        ((), None, {"lemmas": True, "phrases": True, "tokenizer": "whitespace"}),
        (("en", "es"), None, {"language": ["en", "es"], "phrases": True}),
    ],
)
def test_with_every_text_in_the_sample_it_is_the_ordinary_corpus(
    monkeypatch, tmp_path, languages, passages, settings
):
    texts, settings = made(languages=languages), TextSettings(**settings)
    ordinary = build_corpus(texts, settings, passages=passages)
    make_large(monkeypatch)
    large = build_corpus(iter(texts), settings, passages=passages, workers=Workers(2), spool=tmp_path)
    assert_same(large, ordinary)
    assert large.recipe["text"] == ordinary.recipe["text"] | {"sampled": len(texts)}
    assert [note for note in large.notes if "a sample of 431" not in note] == ordinary.notes
    assert large.dropped == ordinary.dropped or settings.duplicates == "drop"


def test_the_rules_come_from_a_sample_and_the_frequencies_from_every_text(monkeypatch):
    texts = made()
    make_large(monkeypatch, sample=150)
    corpus, unpruned = build(texts, min_df=9, phrases=True), build(texts, min_df=1, phrases=True)
    recipe = corpus.recipe["text"]
    assert (recipe["sampled"], recipe["settings"]["min_df"], len(recipe["boilerplate"])) == (150, 9, 1)
    assert {"new_york", "not_good"} <= set(corpus.vocabulary)
    assert rows(apply_recipe(corpus, texts)) == rows(corpus)
    holders = Counter(word for row in rows(unpruned) for word in set(row) if word.startswith("zq"))
    kept = {word for word in corpus.vocabulary if word.startswith("zq")}
    assert kept == {word for word, count in holders.items() if count >= 9} != set(holders)


def test_neither_the_order_nor_the_batches_nor_the_threads_change_it(monkeypatch):
    texts = made() + made(10) * 20
    make_large(monkeypatch, sample=150)
    first = build_corpus(texts, TextSettings(phrases=True))
    make_large(monkeypatch, sample=150, batch=9000)
    assert_same(build_corpus(texts, TextSettings(phrases=True), workers=Workers(3)), first)
    turned = build_corpus(texts[::-1], TextSettings(phrases=True))
    assert (rows(turned)[::-1], turned.recipe, turned.notes) == (rows(first), first.recipe, first.notes)


def test_long_texts_make_a_corpus_large_and_bound_its_sample(monkeypatch):
    monkeypatch.setattr("topictk.text.large.texts.MOST_CHARACTERS", 10_000)
    monkeypatch.setattr("topictk.text.large.texts.SAMPLE_BYTES", 5000)
    assert build([f"{word} " * 100 for word in names(1000)[100:150]]).recipe["text"]["sampled"] == 9


def test_batches_without_words_and_late_tokens_and_faults(monkeypatch):
    make_large(monkeypatch, batch=500)
    monkeypatch.setattr("topictk.text.scan.BLOCK_BYTES", 100)
    corpus = build([""] * 40 + ["the of"] * 40 + ["pear apple"] + ["?"] * 40, language="en")
    assert (corpus.vocabulary, corpus.active.tolist()) == (["apple", "pear"], [80])
    assert rows(build([*["pear"] * 60, ["Big Apple"]], language="en"))[-2:] == [["pear"], ["Big_Apple"]]
    with pytest.raises(InputError, match="40"):
        build(["?"] * 40)
    with pytest.raises(InputError, match="stop word"):
        build(["the of"] * 40, language="en")
    with pytest.raises(InputError, match="Document 61"):
        build([*["pear"] * 60, 3])
