"""The counts that collapsed inference keeps, and a pass over the grid that changes them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from topictk.backends.lda.grid import Cell
from topictk.numerics.arrays import Array, Floats
from topictk.numerics.lanes import aligned_zeros
from topictk.numerics.threads import Workers

# The rows of a cell's `work` table. The columns past k are 0 in all of them.
ALPHA = 0
SIZE = 1  # N_k + V beta when the cell began
LIVE = 2  # 1
MOVED = 3  # the cell's change to N_k
INVERSE = 4  # 1 / (SIZE + MOVED)
WEIGHTS = 8  # the first of four rows of scratch
MOVING = 12  # the first of four rows that hold each stream's part of MOVED for a while
# The rows to spare keep two threads' tables out of one cache line.
_WORK_ROWS = 20


@dataclass(frozen=True, eq=False)
class Priors:
    alpha: Floats
    """(k,)"""
    beta: float


@dataclass(frozen=True, eq=False)
class Estimate:
    """What a method found."""

    word_counts: Floats
    """(words, k) the tokens of each word in each topic, with the job's prior counts."""
    priors: Priors
    passes: int
    converged: bool

    def word_probabilities(self) -> Floats:
        """(words, k) float32, with columns that sum to 1."""
        weights = self.word_counts + np.float32(self.priors.beta)
        weights /= weights.sum(axis=0, dtype=np.float64).astype(np.float32)
        return weights


class Tables:
    """N_dk, N_wk and N_k. The first two are float32, padded to the vector width."""

    def __init__(self, documents: int, prior_counts: Floats, priors: Priors) -> None:
        self.k = len(priors.alpha)
        self.priors = priors
        self.by_document = aligned_zeros(documents, self.k)
        self.by_word = aligned_zeros(len(prior_counts), self.k)
        self.by_word[:, : prior_counts.shape[1]] = prior_counts
        self.sizes = np.zeros(self.k)
        self.sizes[: prior_counts.shape[1]] = prior_counts.sum(axis=0)

    @contextmanager
    def guided(self, by_document: Floats, by_word: Floats, workers: Workers) -> Iterator[None]:
        """Add counts that belong to no token, so that they steer a first pass, and take them out after."""
        sizes = np.einsum("wk->k", by_word, dtype=np.float64)
        pairs = (self.by_document[:, : self.k], by_document), (self.by_word[:, : self.k], by_word)
        workers.map(lambda pair: np.add(*pair, out=pair[0]), pairs)
        self.sizes += sizes
        yield
        workers.map(lambda pair: np.subtract(*pair, out=pair[0]), pairs)
        self.sizes -= sizes

    def sweep(
        self, diagonals: list[list[Cell]], update: Callable[[Cell, Array], None], workers: Workers
    ) -> None:
        """Call `update(cell, work)` on every cell. A cell sees N_k as its diagonal found it."""
        works = aligned_zeros(len(diagonals) * _WORK_ROWS, self.k).reshape(len(diagonals), _WORK_ROWS, -1)
        live = works[:, :, : self.k]
        live[:, ALPHA], live[:, LIVE] = self.priors.alpha, 1
        for diagonal in diagonals:
            sizes = np.maximum(self.sizes, 0) + len(self.by_word) * self.priors.beta
            live[:, SIZE], live[:, INVERSE], live[:, MOVED] = sizes, 1 / sizes, 0
            workers.map(lambda pair: update(*pair), zip(diagonal, works, strict=True))
            self.sizes += live[:, MOVED].sum(axis=0, dtype=np.float64)

    def word_counts(self) -> Floats:
        """(words, k), without the specks below 0 that rounding leaves."""
        return np.maximum(self.by_word[:, : self.k], 0)
