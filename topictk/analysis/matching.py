"""Matching topics between fits of one corpus: across seeds, across models and across k.

Topics are compared by their rows, the one thing that all backends share: word weights are on each
backend's own scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from topictk.core.mapped import release
from topictk.core.model import ModelRecord
from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.threads import blocks, serial_blas

SAME_TOPIC = 0.75
"""The similarity from which two topics count as one. Half of a topic reaches at most √½ = 0.71."""

_BLOCK = 16_384

SAME_THEME = 0.5
"""The similarity from which different models find one theme. They draw its borders differently by design."""


@dataclass(frozen=True)
class Match:
    a: int
    b: int
    similarity: float


def contingency(a: Ints, b: Ints, ka: int, kb: int) -> Floats:
    """(ka, kb) how many positions hold each pair of labels. A label of -1 is not counted."""
    both = (a >= 0) & (b >= 0)
    cells = np.bincount(a[both].astype(np.int64) * kb + b[both], minlength=ka * kb)
    return cells.reshape(ka, kb).astype(np.float64)


def shared_rows(a: ModelRecord, b: ModelRecord) -> Floats:
    """(ka, kb) the rows that each pair of dominant topics has in common."""
    return contingency(np.where(a.fitted & b.fitted, a.labels, -1), b.labels, a.k, b.k)


def similarities(a: ModelRecord, b: ModelRecord) -> Floats:
    """(ka, kb) the correlation, over rows, of each pair of topics' shares.

    For clusters this is the phi coefficient: 1 for the same members, 0 for what chance gives. If either
    fit is hard, both are taken by their dominant topics, so that like is compared with like.
    """
    if a.doc_topic is None or b.doc_topic is None:
        products = shared_rows(a, b)
        rows = products.sum()
        sums = squares = np.concatenate([products.sum(axis=1), products.sum(axis=0)])
    else:
        common = np.flatnonzero(a.fitted & b.fitted & (a.labels >= 0) & (b.labels >= 0))
        rows = len(common)
        products, sums, squares = _moments(a.doc_topic, b.doc_topic, common)
    if not rows:
        return np.zeros((a.k, b.k))
    variances = squares - sums**2 / rows
    varies = variances > 1e-9 * squares
    spreads = np.sqrt(np.where(varies, variances, np.inf))
    covariances = products - np.outer(sums[: a.k], sums[a.k :]) / rows
    correlations = covariances / np.outer(spreads[: a.k], spreads[a.k :])
    # A topic that is the whole of every row has no variance, yet it is the same as another such.
    whole = sums > rows * (1 - 1e-6)
    return np.asarray(np.where(np.outer(whole[: a.k], whole[a.k :]), 1.0, correlations.clip(-1, 1)))


def _moments(a: Floats, b: Floats, rows: Ints) -> tuple[Floats, Floats, Floats]:
    """aᵀb over the given rows, then the sums and the sums of squares of a's and b's columns."""
    ka, kb = a.shape[1], b.shape[1]
    products, sums, squares = np.zeros((ka, kb)), np.zeros(ka + kb), np.zeros(ka + kb)
    with serial_blas():
        for start, stop in blocks(len(rows), _BLOCK):
            shares = np.hstack([a[rows[start:stop]], b[rows[start:stop]]], dtype=np.float64)
            release(*(own[rows[start] : rows[stop - 1]] for own in (a, b)))
            products += shares[:, :ka].T @ shares[:, ka:]
            sums += shares.sum(axis=0)
            squares += np.einsum("ij,ij->j", shares, shares)
    return products, sums, squares


def match_topics(a: ModelRecord, b: ModelRecord) -> list[Match]:
    """The one-to-one pairs with the highest total similarity, in a's order: as many as the fewer topics."""
    from scipy.optimize import linear_sum_assignment

    similar = similarities(a, b)[np.ix_(a.topics, b.topics)].clip(0)
    pairs = zip(*linear_sum_assignment(similar, maximize=True), strict=True)
    return [Match(a.topics[i], b.topics[j], float(similar[i, j])) for i, j in pairs]


def matched_similarity(a: ModelRecord, b: ModelRecord) -> Floats:
    """(ka,) each of a's topics' similarity to its partner in b, or 0 if it has none."""
    similar = np.zeros(a.k)
    for match in match_topics(a, b):
        similar[match.a] = match.similarity
    return similar


def agreement(a: ModelRecord, b: ModelRecord) -> float:
    """From 0 to 1: the similarity of matched topics, weighted by their shares. An unmatched one adds 0."""
    of_a, of_b = (model.shares / (model.assigned or 1) for model in (a, b))
    weighted = (m.similarity * (of_a[m.a] + of_b[m.b]) / 2 for m in match_topics(a, b))
    return min(float(sum(weighted)), 1.0)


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


def flows(coarse: ModelRecord, fine: ModelRecord) -> Floats:
    """(ka, kb) the share of all rows that go from each coarse topic to each fine one. It sums to 1.

    Rows go by their dominant topic. Multiplying soft shares would show flows between two equal fits.
    """
    table = shared_rows(coarse, fine)
    return table / (table.sum() or 1.0)
