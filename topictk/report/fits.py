"""What the page knows about the topics of one fit."""

from typing import Any

from topictk.analysis.examples import typical_rows
from topictk.analysis.neighbours import neighbours
from topictk.analysis.words import RankedWords, ranked_words
from topictk.experiment.results import Sweep
from topictk.numerics.arrays import Ints
from topictk.report.quotes import excerpt
from topictk.report.sample import row_details, row_id
from topictk.report.sweeps import coherences
from topictk.report.topics import Topics, term
from topictk.report.wording import number, shorten

_WORDS = 15
_QUOTE_LENGTH = 480
_MOST_COMPARED = 2000
"""Neighbours take k × k products."""


def outline(sweep: Sweep, k: int, topics: Topics) -> list[dict[str, Any]]:
    """Each topic's name, share and words, with its coherence and recurrence where they are known."""
    coherence, recurrence = coherences(sweep, k), sweep.recurrence.get(k)
    described = []
    for topic, share in enumerate(topics.model.shares.tolist()):
        entry = {"share": float(f"{share:.4g}"), "words": topics.words[topic]}
        if topics.names.get(topic):
            entry["name"] = topics.names[topic]
        if coherence:
            entry["coherence"] = number(coherence[1][topic])
        if recurrence and sweep.replicates > 1:
            entry["recurs"] = recurrence[topic]
        described.append(entry)
    return described


def details(topics: Topics, typical: list[list[int]] | None, with_text: bool) -> list[dict[str, Any]]:
    """Each topic's ranked words with their weights, its neighbours, and its `typical` rows."""
    corpus, model = topics.corpus, topics.model
    near = neighbours(model, 4) if model.k <= _MOST_COMPARED else [[] for _ in range(model.k)]
    described = []
    for topic, ranked in enumerate(ranked_words(model, _WORDS)):
        weights = model.topic_word[topic]
        scale = 1.0 if corpus.table is not None else float(weights.sum()) or 1.0
        rankings = _rankings(ranked) if corpus.table is None else {"weight": ranked.weight}
        # The lists overlap, so each word is sent once and the rankings point at it.
        union = list(dict.fromkeys(word for words in rankings.values() for word in words.tolist()))
        entry: dict[str, Any] = {
            "terms": [term(corpus, word) for word in union],
            "weights": [float(f"{weight / scale:.3g}") for weight in weights[union].tolist()],
            "rankings": {
                name: [union.index(word) for word in words.tolist()] for name, words in rankings.items()
            },
            "neighbours": near[topic],
        }
        if typical is not None:
            marked = {word: float(weights[word]) ** 0.5 for word in union}
            entry["typical"] = [_example(topics, topic, row, marked, with_text) for row in typical[topic]]
        described.append(entry)
    return described


def examples(topics: Topics, most: int) -> list[list[int]]:
    """Each topic's typical rows: about `most` in all, and from one to five for a topic."""
    return typical_rows(topics.corpus, topics.model, min(max(most // topics.model.k, 1), 5))


def _rankings(ranked: RankedWords) -> dict[str, Ints]:
    return {"weight": ranked.weight, "relevance": ranked.relevance, "frex": ranked.frex}


def _example(
    topics: Topics, topic: int, row: int, words: dict[int, float], with_text: bool
) -> dict[str, Any]:
    corpus, shares = topics.corpus, topics.model.doc_topic
    example: dict[str, Any] = {"id": shorten(row_id(corpus, row), 200), "details": row_details(corpus, row)}
    if shares is not None:
        example["share"] = round(float(shares[row, topic]), 3)
    if with_text:
        example["parts"] = excerpt(corpus, row, words, _QUOTE_LENGTH)
    return example
