"""Windowed NPMI and Cv, against gensim."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import topictk
from benchmarks.bench import Bench
from benchmarks.table import Cell, Table
from benchmarks.timing import timed

_SCORES: tuple[tuple[str, str, dict[str, Any], str], ...] = (
    ("NPMI, window 10", "npmi", {"window": 10}, "c_npmi"),
    ("Cv, window 110", "cv", {}, "c_v"),
)


def race(bench: Bench) -> Iterator[Table]:
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    # Not the shared corpus, which may remember counts from another race.
    small, corpus = (topictk.Corpus.from_texts(texts) for texts in (bench.main.texts[:200], bench.main.texts))
    warm, model = (topictk.fit(each, "kmeans", 20) for each in (small, corpus))
    words, tokens = np.array(corpus.vocabulary, object), corpus.record.tokens
    assert tokens is not None
    texts = [words[tokens.row(row)].tolist() for row in corpus.record.active]
    given = {"topics": model.top_words(10), "texts": texts, "dictionary": Dictionary(texts)}
    rows: list[list[Cell]] = []
    for title, name, options, theirs in _SCORES:
        topictk.score(name, warm, top=10, **options)
        found = timed(topictk.score, name, model, top=10, threads=1, **options)
        peer = timed(CoherenceModel(**given, coherence=theirs, topn=10, processes=1).get_coherence)
        rows.append([title, found.cpu, peer.cpu, peer.cpu / found.cpu, found.value, peer.value])
    yield Table(
        "Coherence",
        f"{bench.main.name}: the top 10 words of 20 k-means topics, over the same {len(tokens.values):,} "
        "tokens, on one thread. The values differ: gensim's window forgets a word when one of two copies "
        "leaves it, and it smooths a pair that never meets, which topictk scores as -1.",
        [
            "Score",
            "topictk CPU seconds",
            "gensim CPU seconds",
            "Over topictk",
            "topictk's value",
            "gensim's value",
        ],
        rows,
    )
