"""A topic's words, by weight and by two measures of how distinctive they are."""

from dataclasses import dataclass

import numpy as np

from topictk.core.model import ModelRecord, heaviest
from topictk.numerics.arrays import Floats, Ints

RELEVANCE_WEIGHT = 0.6
FREX_WEIGHT = 0.7
CANDIDATES = 500
"""Only a topic's heaviest words can be called distinctive: the rest are exclusive by being rare."""


@dataclass(frozen=True)
class RankedWords:
    """One topic's words as vocabulary positions, best first."""

    weight: Ints
    relevance: Ints
    frex: Ints


def ranked_words(model: ModelRecord, count: int) -> list[RankedWords]:
    """For word w in topic t, with p(w) the mean of p(w|t) weighted by the topics' shares:

    relevance = λ log p(w|t) + (1 − λ) log(p(w|t) / p(w))        (Sievert and Shirley 2014)
    FREX = 1 / (ω / F(exclusivity) + (1 − ω) / F(p(w|t)))        (Airoldi and Bischof 2016)

    where exclusivity is p(w|t) / Σ_s p(w|s), and F is the empirical distribution within the topic.
    """
    sums = model.topic_word.sum(axis=1, keepdims=True)
    probabilities = model.topic_word / np.where(sums > 0, sums, 1)
    overall = np.einsum("t,tw->w", _sizes(model), probabilities)
    totals = np.maximum(probabilities.sum(axis=0), np.finfo(np.float32).tiny)
    ranked = []
    for weights, topic in zip(model.topic_word, probabilities, strict=True):
        words = heaviest(weights, max(count, CANDIDATES))
        words = words[topic[words] > 0]
        relevance = np.log(topic[words]) - (1 - RELEVANCE_WEIGHT) * np.log(overall[words])
        exclusive, frequent = _quantiles(topic / totals, words), _quantiles(topic, words)
        frex = 1 / (FREX_WEIGHT / exclusive + (1 - FREX_WEIGHT) / frequent)
        best = [words[np.argsort(-values, kind="stable")[:count]] for values in (relevance, frex)]
        ranked.append(RankedWords(words[:count], *best))
    return ranked


def _sizes(model: ModelRecord) -> Floats:
    """The topics' shares, kept above 0 so that a topic without documents still has a ranking."""
    return np.maximum(model.shares, 1e-9).astype(np.float64)


def _quantiles(values: Floats, positions: Ints) -> Floats:
    """Mid-ranks among the positive values, as shares. A sparse topic's zeros would crowd all ranks near 1."""
    ordered, asked = np.sort(values), values[positions]
    ordered = ordered[len(values) - np.count_nonzero(values) :]
    below, through = ordered.searchsorted(asked, "left"), ordered.searchsorted(asked, "right")
    return (below + through + 1) / (2 * len(ordered))
