"""The compiled path against the plain one, which runs the patterns over whole texts."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.text.making import build, names, rows
from topictk.text import scan
from topictk.text.highlight import word_spans
from topictk.text.tokenize.spellings import Spellings
from topictk.text.vocabulary import phrases

BITS = [
    *"abXéÉя猫1stC\u0301\xad’ʼ‐—₂😀-'`_.,&+#/:;<>!\0\x01\x02\x1c   \n\xa0",
    *["23", "cat", "Dog", "the", "co", "anti", "longerthaneight", "US", "IT", "++", "\r\n"],
    *[".js", ".NET", "asp", "3.5", "l·l", "מנכ", '"', "ל", "読んで", "ソ"],
    *["<b>", "<sub>", "&amp;", "&#39;", "&eacute;", "http://"],
    # Set apart, as only the compiled path sees an address among the letters around an acronym.
    *[address.center(45) for address in ("ann@mail.example.org", "www.example.org", "shop.com")],
]
TEXTS = st.lists(st.lists(st.sampled_from(BITS), max_size=14).map("".join), min_size=20, max_size=20)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"stop_words": "none", "min_length": 1, "keep_numbers": True},
        {"phrases": True, "phrase_min_count": 1, "phrase_threshold": 0.1},
        {"stem": True, "language": ["en", "fr"], "protected_words": ["cat dog", "++"]},
    ],
)
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(TEXTS)
def test_the_scan_finds_what_the_patterns_find(options, texts):
    corpus = build([*texts, "filler"], **{"language": "en", **options})
    for text, row in zip(texts, rows(corpus), strict=False):
        assert [corpus.vocabulary[word] for *_, word in word_spans(corpus, text)] == row, repr(text)


@pytest.mark.parametrize("tokens", [False, True])
def test_a_word_is_found_wherever_it_falls_among_the_bytes(tokens):
    """The scan takes 64 bytes at a time, and tells long words apart by more than their first 16."""
    long = ["a" * size + end for size in (7, 8, 15, 16, 23, 24, 63) for end in "bc"]
    words = ["Tail", "US", *long, "end"]
    texts = [["x" * size, *words] if tokens else " " * size + " ".join(words) for size in range(2, 131)]
    expected = words if tokens else ["tail", *words[1:]]
    assert all(row[-len(words) :] == expected for row in rows(build(texts, language="en", phrases=False)))


def test_spellings_are_numbered_as_a_dict_would():
    words = ["", "é", "猫", *names(20_000)]
    drawn = np.random.default_rng(0).choice(words, 30_000).tolist()
    spellings, expected = Spellings(), {"": 0}
    assert spellings.add(drawn).tolist() == [expected.setdefault(word, len(expected)) for word in drawn]
    asked = [*words, "a\0b", "\ud800"]
    assert spellings.find(asked).tolist() == [expected.get(word, 0) for word in asked]
    assert list(spellings) == list(expected)
    assert spellings.words(spellings.find(drawn)) == drawn


def test_phrases_are_the_same_when_pairs_are_counted_in_parts(monkeypatch):
    random = np.random.default_rng(0)
    units = [*names(300), *(f"{name}a {name}o" for name in names(20))]
    texts = [" ".join(random.choice(units, 30)) for _ in range(300)]
    whole = build(texts, language="en", phrases=True)
    assert {f"{name}a_{name}o" for name in names(20)} <= set(whole.vocabulary)
    monkeypatch.setattr(scan, "BLOCK_BYTES", 2000)
    monkeypatch.setattr(phrases, "_SORTED_AT_ONCE", 500)
    assert rows(build(texts, language="en", phrases=True)) == rows(whole)


def test_counts_hold_across_blocks_and_as_the_table_grows(monkeypatch):
    monkeypatch.setattr(scan, "BLOCK_BYTES", 50_000)
    random = np.random.default_rng(0)
    vocabulary = np.array([word + ending for word in names(15_000) for ending in ("", "ological")])
    documents = [random.choice(vocabulary, size).tolist() for size in random.integers(0, 400, 300)]
    corpus = build(map(" ".join, documents), stop_words="none")
    assert rows(corpus) == documents
    assert corpus.counts.has_canonical_format
    assert corpus.counts.dtype == corpus.counts.indices.dtype == corpus.tokens.values.dtype == np.int32
    for document, row in zip(documents, corpus.counts, strict=True):
        assert Counter(document) == {
            corpus.vocabulary[w]: n for w, n in zip(row.indices, row.data, strict=True)
        }
