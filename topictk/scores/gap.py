"""The gap statistic for tables: a fit's RSS against that of k-means on data with no clusters."""

import math

import numpy as np

from topictk.core.component import Params
from topictk.core.corpus import CorpusRecord
from topictk.core.model import one_hot
from topictk.core.score import Evidence, Score
from topictk.numerics.arrays import Floats
from topictk.scores.clusters import counted_labels, sampled_rows
from topictk.scores.spread import spread

_ROWS = 1000
_REFERENCES = 6
_STARTS = 2
_PASSES = 20


class Gap(Score[Params]):
    """How much tighter a table's clusters are than those of evenly spread points; 0 or less by chance.

    It is undefined on text, where an even spread has no meaning.
    """

    name = "gap"
    references = (
        "Tibshirani, Walther and Hastie (2001). Estimating the number of clusters in a data set via the "
        "gap statistic. Journal of the Royal Statistical Society B 63(2).",
    )

    def compute(self, evidence: Evidence[Params]) -> float | None:
        corpus = evidence.corpus
        if corpus.table is None:
            return None
        found = spread(evidence.points, counted_labels(corpus, evidence.model), evidence.model.k)
        k, within = int(np.count_nonzero(found.sizes)), float(found.within.sum())
        if not 1 < k < min(found.sizes.sum(), _ROWS) or not within + found.between:
            return None
        references = corpus.remember("references", lambda: _references(corpus, evidence.points))
        chance = corpus.remember(("gap", k), lambda: _chance(references, k))
        return 1 - within / (within + found.between) / chance if chance else None


def _references(corpus: CorpusRecord, points: Floats) -> list[Floats]:
    """Tables like this one without clusters. Numbers fill a box with the same principal variances.
    Categories, and numbers with only two values, are shuffled column by column."""
    assert corpus.table is not None
    sample, rng = points[sampled_rows(corpus, _ROWS)], np.random.default_rng(0)
    sample = sample - sample.mean(axis=0)
    ends = np.cumsum([len(levels or [None]) for levels in corpus.table.levels])
    columns = np.split(sample, ends[:-1], axis=1)
    discrete = [column for column in columns if len(np.unique(column[:, 0])) <= 2]
    numeric = [column for column in columns if len(np.unique(column[:, 0])) > 2]
    sides = np.linalg.svd(np.hstack(numeric), compute_uv=False) if numeric else np.zeros(0)
    references = []
    for _ in range(_REFERENCES):
        box = rng.random((len(sample), len(sides)))
        box -= box.mean(axis=0)
        box *= sides / np.linalg.norm(box, axis=0)
        references.append(np.hstack([box, *map(rng.permutation, discrete)]))
    return references


def _chance(references: list[Floats], k: int) -> float:
    """The least share of the variance that k clusters leave by luck: the mean less 2 deviations, in logs."""
    rng = np.random.default_rng(k)
    left = [min(_unexplained(points, k, rng) for _ in range(_STARTS)) for points in references]
    if min(left) < 1e-12:
        return 0.0
    return math.exp(np.log(left).mean() - 2 * np.log(left).std(ddof=1))


def _unexplained(points: Floats, k: int, rng: np.random.Generator) -> float:
    """RSS over the total, by Lloyd's method from a greedy k-means++ start. The points are centred."""
    squares = np.einsum("ij,ij->i", points, points)

    def distances(centres: Floats) -> Floats:
        found = squares[:, None] - 2 * points @ centres.T + np.einsum("ij,ij->i", centres, centres)
        return np.asarray(found.clip(0))

    seeds = [rng.integers(len(points))]
    nearest = distances(points[seeds])[:, 0]
    while len(seeds) < k:
        if not nearest.any():
            return 0.0
        candidates = rng.choice(len(points), 4, p=nearest / nearest.sum())
        options = np.minimum(distances(points[candidates]), nearest[:, None])
        best = options.sum(axis=0).argmin()
        seeds.append(candidates[best])
        nearest = options[:, best]
    centres = points[seeds]
    for _ in range(_PASSES):
        members = one_hot(distances(centres).argmin(axis=1), k)
        before, centres = centres, members.T @ points / np.maximum(members.sum(axis=0), 1)[:, None]
        if np.array_equal(before, centres):
            break
    return float(distances(centres).min(axis=1).sum() / squares.sum())
