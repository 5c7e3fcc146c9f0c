"""A short label for each topic, made of its own words and unlike the others' labels."""

import re

import numpy as np

from topictk.analysis.cautions import cautions
from topictk.analysis.general_words import negation_marker
from topictk.analysis.words import leading_words
from topictk.core.corpus import CorpusRecord
from topictk.core.model import ModelRecord

_CANDIDATES, _TERMS, _LENGTH = 15, 3, 36
_PHRASE_BONUS = 2.0
"""A phrase is rarer than a word, and says more. A negated word is no phrase: it would skew a label's tone."""
_SAME_ROOT = 4
"""In letters from the start, as in "trade" and "trading"."""


def topic_labels(corpus: CorpusRecord, model: ModelRecord, doubted: tuple[int, ...] = ()) -> list[str]:
    """(k,) up to three of each topic's leading words, such as "smart grid, demand response".

    A word scores its weight in the topic, times the root of the topic's part of its weight in all topics.
    The best scores of all choose first, and a word that one topic has taken goes to another only if that
    would have too few. What is no subject is called what it is, as in "Leftovers (place, time)".
    """
    return model.remember(f"labels {doubted}", corpus, lambda: _labels(corpus, model, doubted))


def _labels(corpus: CorpusRecord, model: ModelRecord, doubted: tuple[int, ...]) -> list[str]:
    if corpus.table is not None:
        return [", ".join(term(corpus, word) for word in words) for words in model.top_words(_TERMS)]
    probabilities = model.word_probabilities()
    totals = probabilities.sum(axis=0)
    marker = negation_marker(corpus)
    offers, cautioned, heaviest = [], cautions(corpus, model, doubted), model.top_words(_TERMS)
    for topic, leading in enumerate(leading_words(corpus, model, _CANDIDATES, fill=False)):
        words = heaviest[topic] if cautioned[topic] == "general words" else leading
        terms = [tuple(corpus.vocabulary[word].replace("_", " ").split()) for word in words]
        # "ev" adds nothing to "electric vehicles". "not" names nothing, but a topic built on it must say so.
        idle = {"".join(part[0] for part in parts) for parts in terms if len(parts) > 1}
        if cautioned[topic] != "general words":
            idle.add(marker)
        weights = probabilities[topic, words]
        scores = weights * np.sqrt(weights / totals[words])
        for parts, score in zip(terms, scores.tolist(), strict=True):
            if " ".join(parts) not in idle:
                phrase = len(parts) > 1 and parts[0] != marker
                offers.append((-score * (_PHRASE_BONUS if phrase else 1), topic, parts))
    offers.sort(key=lambda offer: (bool(cautioned[offer[1]]), offer))
    chosen: list[list[tuple[str, ...]]] = [[] for _ in range(model.k)]
    taken = set()
    for _, topic, parts in offers:
        if parts not in taken and _fits(parts, chosen[topic]):
            chosen[topic].append(parts)
            taken.add(parts)
    for _, topic, parts in offers:
        if len(chosen[topic]) < 2 and _fits(parts, chosen[topic]):
            chosen[topic].append(parts)
    return [
        f"{caution.capitalize()} ({_spelled(terms[:2])})".removesuffix(" ()") if caution else _spelled(terms)
        for caution, terms in zip(cautioned, chosen, strict=True)
    ]


def term(corpus: CorpusRecord, position: int) -> str:
    """A word of the vocabulary, or what sets a table's cluster apart, such as "high mass"."""
    word = corpus.vocabulary[position]
    return word if corpus.table is None else re.sub("^(high|low)_", r"\1 ", word)


def seed_names(model: ModelRecord) -> dict[int, str]:
    """The name of each list of seed words, by the topic that it became. A list without a name gives none."""
    if model.method is None or not isinstance(model.method.params.get("seed_words"), dict):
        return {}
    views = [view.columns for view in model.views if view.name == "seed_words"]
    return {topic: name for view in views for topic, name in zip(view["topic"], view["seed"], strict=True)}


def _fits(parts: tuple[str, ...], terms: list[tuple[str, ...]]) -> bool:
    if terms and (len(terms) == _TERMS or len(_spelled([*terms, parts])) > _LENGTH):
        return False
    return not any(_alike(part, other) for part in parts for term in terms for other in term)


def _alike(word: str, other: str) -> bool:
    root = max(_SAME_ROOT, min(len(word), len(other)) - 2)
    return word[:root] == other[:root]


def _spelled(terms: list[tuple[str, ...]]) -> str:
    return ", ".join(" ".join(parts) for parts in terms)
