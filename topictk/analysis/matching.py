"""Matching topics between fits of one corpus: across seeds, across models and across k."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from topictk.core.model import ModelRecord
from topictk.numerics.arrays import Floats
from topictk.scores.overlap import (
    SAME_TOPIC,
    Match,
    agreement,
    match_topics,
    matched_similarity,
    shared_rows,
)

__all__ = [
    "Match",
    "SharedTopic",
    "agreement",
    "flows",
    "match_topics",
    "most_typical",
    "recurrence",
    "shared_topics",
]

_SAME_THEME = 0.5
"""The similarity from which different models find one theme. They draw its borders differently by design."""


@dataclass(frozen=True)
class SharedTopic:
    topics: tuple[int, ...]
    """Its number in each model."""
    similarity: float
    """That of the two models that agree least about it."""


def most_typical(models: Sequence[ModelRecord]) -> int:
    """The position of the fit that agrees best with the others. A tie goes to the earliest."""
    totals = np.zeros(len(models))
    for i, j in combinations(range(len(models)), 2):
        totals[[i, j]] += agreement(models[i], models[j])
    return int(totals.round(9).argmax())


def recurrence(model: ModelRecord, replicates: Sequence[ModelRecord]) -> list[int]:
    """For each topic, how many replicates have it. The model counts too, if it is among them."""
    found = np.zeros(model.k, int)
    for replicate in replicates:
        found += matched_similarity(model, replicate) >= SAME_TOPIC
    return [int(count) for count in found]


def shared_topics(models: Sequence[ModelRecord]) -> list[SharedTopic]:
    """The topics that every pair of models matches, in the first model's order."""
    if not models:
        return []
    pairs = list(combinations(range(len(models)), 2))
    partners = {(i, j): {m.a: m for m in match_topics(models[i], models[j])} for i, j in pairs}
    shared = []
    for topic in range(models[0].k):
        if any(topic not in partners[0, j] for j in range(1, len(models))):
            continue
        topics = (topic, *(partners[0, j][topic].b for j in range(1, len(models))))
        links = [(partners[i, j].get(topics[i]), topics[j]) for i, j in pairs]
        weakest = min((m.similarity if m and m.b == wanted else 0.0 for m, wanted in links), default=1.0)
        if weakest >= _SAME_THEME:
            shared.append(SharedTopic(topics, weakest))
    return shared


def flows(coarse: ModelRecord, fine: ModelRecord) -> Floats:
    """(ka, kb) the share of all rows that go from each coarse topic to each fine one. It sums to 1.

    Rows go by their dominant topic. Multiplying soft shares would show flows between two equal fits.
    """
    table = shared_rows(coarse, fine)
    return table / (table.sum() or 1.0)
