"""Measures of quality that treat every tool alike, and use none of topictk's code."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from topictk.numerics.arrays import Array, Bools, Floats, Sparse

_PRIOR = 0.1
_ROUNDS = 50


def nmi(classes: Array, clusters: Array) -> float | None:
    """Over the documents that have a class. Those with no cluster count as one more cluster."""
    known = classes != ""
    return float(normalized_mutual_info_score(classes[known], clusters[known])) if known.any() else None


def median_nmi(classes: Array, clusterings: Iterable[Array]) -> float | None:
    values = [value for clusters in clusterings if (value := nmi(classes, clusters)) is not None]
    return float(np.median(values)) if values else None


def npmi(topics: Floats, counts: Sparse) -> float:
    """The mean, over topics, for pairs of the top 10 words by document. A pair that never meets gets -1."""
    present, values = (counts > 0).astype(np.float64).tocsc(), []
    for weights in topics:
        columns = present[:, np.argsort(-weights)[:10]]
        together = (columns.T @ columns).toarray() / counts.shape[0]
        a, b = np.triu_indices(len(together), 1)
        met = together[a, b] > 0
        joint, chance = together[a, b][met], (together[a, a] * together[b, b])[met]
        values.append(((np.log(chance) / np.log(joint) - 1).sum() - (~met).sum()) / len(met))
    return float(np.mean(values))


@dataclass(frozen=True, eq=False)
class Split:
    """Nine documents in ten to train on. Each of the others has half its tokens shown, and half hidden."""

    training: Sparse
    trained_rows: Bools
    shown: Sparse
    hidden: Sparse

    @classmethod
    def of(cls, counts: Sparse) -> "Split":
        rows = np.arange(counts.shape[0]) % 10 > 0
        counts = counts[:, counts[rows].getnnz(axis=0) > 0]
        tested, shown = counts[~rows], counts[~rows]
        shown.data = np.random.default_rng(0).binomial(shown.data, 0.5).astype(shown.dtype)
        return cls(counts[rows], rows, shown, tested - shown)

    def perplexity(self, topics: Floats) -> float:
        """Of the hidden tokens, under shares that EM estimates from the shown ones."""
        weights = np.asarray(topics, np.float64).T + 1e-12
        by_word, total = np.ascontiguousarray(weights / weights.sum(axis=0)), 0.0
        for (a, b), (c, d) in zip(pairwise(self.shown.indptr), pairwise(self.hidden.indptr), strict=True):
            words, counts, shares = (
                by_word[self.shown.indices[a:b]],
                self.shown.data[a:b],
                np.ones(len(topics)),
            )
            for _ in range(_ROUNDS):
                shares = _PRIOR + shares * (words.T @ (counts / (words @ shares)))
            total += self.hidden.data[c:d] @ np.log(by_word[self.hidden.indices[c:d]] @ shares / shares.sum())
        return float(np.exp(-total / self.hidden.sum()))
