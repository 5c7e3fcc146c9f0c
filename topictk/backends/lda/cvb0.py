"""The full form of CVB0: explore with topics to spare, merge them down to k, then settle."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from topictk.backends.lda.cvb0_kernel import update
from topictk.backends.lda.grid import STREAMS, Cell, diagonals
from topictk.backends.lda.job import Job
from topictk.backends.lda.merging import merged_groups, summed
from topictk.backends.lda.params import explored_topics
from topictk.backends.lda.priors import PriorLearner, given_or, sample_rows
from topictk.backends.lda.tables import Estimate, Priors, Tables
from topictk.numerics.arrays import Array, Floats
from topictk.numerics.lanes import aligned_zeros, padded
from topictk.numerics.threads import serial_blas

_RELAXATION = 1.8
_GUIDE = 0.05
_ALPHA0 = 0.1
_BETA0 = 0.04
_XREL = 1.8
_XFIRST = 1.8
_XLAST = 1.0
_XE = np.inf
_XTOL = 0.05
_XMIN = 4
_TRACE = False


class Responsibilities:
    """Each pair's gamma, and the tables that they add up to."""

    tables: Tables

    def __init__(self, job: Job, most_topics: int) -> None:
        self.passes = 0
        self._job = job
        self._diagonals = diagonals(job.matrix, most_topics, job.workers)
        cells = [cell for diagonal in self._diagonals for cell in diagonal]
        ends = np.cumsum([len(cell.words) for cell in cells])
        space = aligned_zeros(ends[-1], STREAMS * padded(most_topics), np.uint16)
        self._space = dict(zip(cells, np.split(space, ends[:-1]), strict=True))
        self._watched = sample_rows(job.matrix.shape[0], most_topics, job.rng)

    def start(self, by_document: Floats, by_word: Floats, priors: Priors) -> None:
        """Assign every pair afresh, as these counts suggest."""
        self.tables = Tables(len(by_document), self._job.seed_counts, priors)
        if self.passes:
            self._job.workers.map(lambda cell: self._gamma(cell).fill(0), self._space)
        with self.tables.guided(by_document, by_word):
            self.sweep()

    def sweep(self, relaxation: float = 1.0, most_excluded: float = 1.0) -> None:
        tables = self.tables
        counts = tables.by_document, tables.by_word
        settings = float(tables.priors.beta), relaxation, np.float32(most_excluded)

        def visit(cell: Cell, per_topic: Array) -> None:
            gamma = self._gamma(cell)
            weights = aligned_zeros(1, gamma.shape[1])
            update(cell.documents, cell.words, cell.counts, gamma, *counts, per_topic, weights, *settings)

        tables.sweep(self._diagonals, visit, self._job.workers)
        self.passes += 1
        # The number of passes isn't known ahead, and is usually about 25.
        self._job.progress(1 - 0.93**self.passes)

    def relax(self, relaxation: float, most_excluded: float = 1.0) -> Iterator[float]:
        """Sweep again and again, yielding the share of the tokens that a pass moves between topics.

        It is measured over two passes, as over-relaxation swings to and fro.
        """
        earlier, last = None, self.tables.by_document[self._watched]
        while self.passes < self._job.params.max_passes:
            self.sweep(relaxation, most_excluded)
            now = self.tables.by_document[self._watched]
            yield 1.0 if earlier is None else float(np.abs(now - earlier).sum() / (4 * now.sum()))
            earlier, last = last, now

    def _gamma(self, cell: Cell) -> Array:
        steps, width = len(cell.words), STREAMS * padded(self.tables.k)
        return self._space[cell].ravel()[: steps * width].reshape(steps, width)


def estimate(job: Job) -> Estimate:
    state = Responsibilities(job, explored_topics(job.k))
    _explore(state, job)
    _merge(state, job)
    learner = PriorLearner(state.tables, job.params, job.rng, expected=True)
    converged = False
    for moved in state.relax(_RELAXATION):
        learner.step()
        if _TRACE:
            print(round(moved, 4), end=" ")
        if converged := moved < job.params.tolerance:
            break
    # A plain pass takes out the last overshoot.
    state.sweep()
    return Estimate(state.tables.word_counts(), state.tables.priors, state.passes, converged)


def _explore(state: Responsibilities, job: Job) -> None:
    matrix, topics = job.matrix, explored_topics(job.k)
    lengths = np.asarray(matrix.sum(axis=1), np.float32)
    frequencies = np.asarray(matrix.sum(axis=0), np.float32).T
    by_word = job.rng.standard_exponential((len(frequencies), topics), np.float32)
    by_word *= frequencies * (_GUIDE / topics)
    beta = float(np.clip(_BETA0 * frequencies.mean() / topics, 0.01, 0.25))
    state.start(lengths * (_GUIDE / topics), by_word, Priors(np.full(topics, _ALPHA0), beta))
    state.sweep(_XFIRST, _XE)
    for turn, moved in zip(count(1), state.relax(_XREL, _XE)):
        if _TRACE:
            print(round(moved, 4), end=" ")
        if turn >= _XMIN and moved < _XTOL:
            break
    if _XLAST:
        state.sweep(_XLAST, _XE)


def _merge(state: Responsibilities, job: Job) -> None:
    tables, workers = state.tables, job.workers
    with serial_blas():
        groups = merged_groups(tables.by_document, tables.by_word, job.k, job.seed_counts.shape[1], workers)
        guides = summed(tables.by_document, groups, workers), summed(tables.by_word, groups, workers)
    state.start(*guides, given_or(Priors(np.full(job.k, _ALPHA0), tables.priors.beta), job.params))
