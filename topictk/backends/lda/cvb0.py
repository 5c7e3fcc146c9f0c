"""A CVB0 fit: explore with topics to spare, merge them down to k, then settle.

With `cluster_start` it also settles from clusters, and one of the two results is kept.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from topictk.backends.lda.clusters import clustered_counts, preferred
from topictk.backends.lda.cvb0_kernel import update
from topictk.backends.lda.fold_in import expected_by_document
from topictk.backends.lda.grid import STREAMS, Cell, diagonals
from topictk.backends.lda.job import Job
from topictk.backends.lda.merging import has_copies, merged_groups, summed
from topictk.backends.lda.params import explored_topics
from topictk.backends.lda.priors import PriorLearner, given_or, sample_rows
from topictk.backends.lda.tables import Estimate, Priors, Tables
from topictk.numerics.arrays import Array, Floats
from topictk.numerics.lanes import aligned_zeros, padded
from topictk.numerics.threads import serial_blas

# Slow changes go about r / (2 - r) times as fast as in plain passes, and fast ones shrink by r - 1 a pass.
_RELAXATION = 1.8
# A new topic's random counts, as a share of the real ones.
_NOISE = 0.02
_EXPLORING_PASSES = 5, 50
_SECOND_LOOK = 12
# Work, in pairs x topics x passes, that takes a fraction of a second.
_CHEAP = 2e8
# From this many pairs x topics, topics first form in a sample, if it has enough documents for each.
_COSTLY_PASS = 1e7
_SAMPLE_ONE_IN, _SAMPLE_PER_TOPIC, _SAMPLE_PASSES = 8, 8, 16
# Such a fit is nearer its end, so its tolerances are those of one that has made this many more passes.
_HEAD_START = 32
_FIRST_ALPHA = 0.1
# The weight of earlier documents while a batch is fitted. At 1 they would hold the topics still.
_ANCHOR = 0.25


class Responsibilities:
    """Each pair's gamma, and the tables that they add up to."""

    tables: Tables

    def __init__(self, job: Job, most_topics: int) -> None:
        self.passes = 0
        self.work = 0
        """Pairs x topics, over all passes: a measure of time that is the same on every machine."""
        self._job = job
        self._diagonals = diagonals(job.matrix, most_topics, job.workers)
        self._cells = [cell for diagonal in self._diagonals for cell in diagonal]
        self._ends = np.cumsum([len(cell.words) for cell in self._cells])
        self._space = aligned_zeros(self._ends[-1], STREAMS * padded(most_topics), np.uint16).ravel()
        self._watched = sample_rows(job.matrix.shape[0], most_topics, job.rng)

    def start(self, by_document: Floats, by_word: Floats, priors: Priors) -> None:
        """Assign every pair afresh, as these counts suggest."""
        self.tables = Tables(len(by_document), self._job.prior_counts, priors)
        width = STREAMS * padded(self.tables.k)
        gammas = np.split(self._space[: self._ends[-1] * width].reshape(-1, width), self._ends[:-1])
        self._gamma = dict(zip(self._cells, gammas, strict=True))
        if self.passes:
            self._job.workers.map(lambda gamma: gamma.fill(0), gammas)
        with self.tables.guided(by_document, by_word, self._job.workers):
            self.sweep()

    def sweep(self, relaxation: float = 1.0, most_excluded: float = 1.0) -> None:
        counts = self.tables.by_document, self.tables.by_word
        beta, excluded = float(self.tables.priors.beta), np.float32(most_excluded)

        def visit(cell: Cell, work: Array) -> None:
            pairs = cell.documents, cell.words, cell.counts, self._gamma[cell]
            update(*pairs, *counts, work, beta, relaxation, excluded)

        self.tables.sweep(self._diagonals, visit, self._job.workers)
        self.passes += 1
        self.work += self._job.matrix.nnz * padded(self.tables.k)
        # The number of passes isn't known ahead, and is usually 15 to 30.
        self._job.progress(1 - 0.92**self.passes)

    def relax(self, last_pass: int, most_excluded: float = 1.0) -> Iterator[float]:
        """Make over-relaxed passes, yielding the share of the tokens that each moves between topics.

        The share is the mean of two passes' net change, as over-relaxation swings to and fro.
        """
        earlier, last = None, self.tables.by_document[self._watched]
        while self.passes < last_pass:
            self.sweep(_RELAXATION, most_excluded)
            now = self.tables.by_document[self._watched]
            yield 1.0 if earlier is None else float(np.abs(now - earlier).sum() / (4 * now.sum()))
            earlier, last = last, now


def estimate(job: Job) -> Estimate:
    found = _from_noise(job)
    seeded = job.prior_counts.shape[1] > 0
    if seeded or not job.params.cluster_start:
        return found
    job = replace(job, workers=job.workers.quiet())
    if (counts := clustered_counts(job)) is None:
        return found
    priors = Priors(np.full(job.k, _FIRST_ALPHA), found.priors.beta)
    return preferred(_finished(Responsibilities(job, job.k), job, *counts, priors), found, job)


def _from_noise(job: Job) -> Estimate:
    state = Responsibilities(job, explored_topics(job.k))
    _explore(state, job)
    if state.work < _CHEAP:
        _look_again(state, job, _with_new)
    with serial_blas():
        # Spare topics that only copy others suggest that few themes are left to find, in joined topics.
        wasted = has_copies(state.tables.by_document, state.tables.by_word, job.workers)
    if wasted:
        _look_again(state, job, _with_halved)
    return _finished(state, job, *_merged(state.tables, job))


def _finished(
    state: Responsibilities, job: Job, by_document: Floats, by_word: Floats, priors: Priors
) -> Estimate:
    """Settle from these counts, and learn the priors."""
    state.start(by_document, by_word, given_or(priors, job.params))
    learner = PriorLearner(state.tables, job, expected=True)
    converged = _settle(state, job, learner)
    learner.finish()
    return Estimate(state.tables.word_counts(), state.tables.priors, state.passes, converged)


def extend(earlier: Estimate, job: Job) -> Estimate:
    """Add the job's documents to a fit of others, whose priors and counts stay as they are."""
    anchor, aside = _ANCHOR * earlier.word_counts, (1 - _ANCHOR) * earlier.word_counts
    state = Responsibilities(replace(job, prior_counts=anchor), job.k)
    state.start(expected_by_document(job.matrix, earlier, job.workers), aside, earlier.priors)
    converged = _settle(state, job, learner=None) and earlier.converged
    return replace(earlier, word_counts=state.tables.word_counts() + aside, converged=converged)


def _explore(state: Responsibilities, job: Job) -> None:
    """Let topics form, while nothing can hold a word in the first topic that it met.

    So the priors are broad, and a pair is judged without any of its own tokens, not just without one.
    """
    if sampled := _starts_in_sample(job):
        state.work += _HEAD_START * job.matrix.nnz * explored_topics(job.k)
        state.start(*_first_counts(job, _rough_topics(job)))
    else:
        state.start(*_first_counts(job))

    least, most = _EXPLORING_PASSES
    for moved in state.relax(min(most, job.params.max_passes // 2), most_excluded=np.inf):
        # The less the fit has cost so far, the smaller the change that is worth another pass.
        if state.passes >= least and moved < np.clip(state.work / 8e9, 0.012, 0.08 if sampled else 0.05):
            break


def _first_counts(job: Job, by_word: Floats | None = None) -> tuple[Floats, Floats, Priors]:
    """Noise, unless counts by word are given, and broad priors."""
    topics = explored_topics(job.k)
    lengths, frequencies = (np.asarray(job.matrix.sum(axis), np.float32).ravel() for axis in (1, 0))
    # Much broader, and the priors would outweigh the data and leave all topics alike.
    alpha = min(0.5, min(6, float(lengths.mean())) / topics)
    beta = float(np.clip(0.1 * frequencies.mean() / topics, 0.01, 0.25))
    if by_word is None:
        by_word = _noise(frequencies, topics, job.rng)
    return _even(lengths, topics), by_word, Priors(np.full(topics, alpha), beta)


def _starts_in_sample(job: Job) -> bool:
    topics, seeded = explored_topics(job.k), job.prior_counts.shape[1] > 0
    enough = job.matrix.shape[0] >= _SAMPLE_ONE_IN * _SAMPLE_PER_TOPIC * topics
    return enough and not seeded and job.matrix.nnz * topics >= _COSTLY_PASS


def _rough_topics(job: Job) -> Floats:
    """Counts by word from a sample, where topics take no more passes to form than in the whole."""
    rows = job.matrix.shape[0]
    drawn = np.sort(job.rng.choice(rows, rows // _SAMPLE_ONE_IN, replace=False))
    job = replace(job.stage(0, 0), matrix=job.matrix[drawn])
    state = Responsibilities(job, explored_topics(job.k))
    state.start(*_first_counts(job))
    while state.passes < _SAMPLE_PASSES:
        state.sweep(_RELAXATION, most_excluded=np.inf)
    # At half the whole corpus's weight, so that its first pass can correct them.
    return state.tables.word_counts() * np.float32(_SAMPLE_ONE_IN / 2)


def _look_again(
    state: Responsibilities, job: Job, widened: Callable[[Floats, Floats, int, Job], tuple[Floats, Floats]]
) -> None:
    """Merge, and explore again with new spare topics, if there are passes left."""
    if state.passes + 2 * _SECOND_LOOK >= job.params.max_passes:
        return
    by_document, by_word, priors = _merged(state.tables, job)
    counts = widened(by_document, by_word, state.tables.k - job.k, job)
    state.start(*counts, Priors(np.resize(priors.alpha, counts[1].shape[1]), priors.beta))
    for _ in range(_SECOND_LOOK):
        state.sweep(_RELAXATION, most_excluded=np.inf)


def _with_new(by_document: Floats, by_word: Floats, spare: int, job: Job) -> tuple[Floats, Floats]:
    """Topics of noise grow from what the others explain badly, such as small themes."""
    even, noise = _even(by_document.sum(axis=1), spare), _noise(by_word.sum(axis=1), spare, job.rng)
    return np.hstack([by_document, even]), np.hstack([by_word, noise])


def _with_halved(by_document: Floats, by_word: Floats, spare: int, job: Job) -> tuple[Floats, Floats]:
    """The largest topics are cut in two at random. If one joins two themes, its halves drift apart."""
    largest = np.argsort(-by_word.sum(axis=0), kind="stable")[:spare]

    def cut(table: Floats) -> Floats:
        parts = table[:, largest] * job.rng.random((len(table), len(largest)), np.float32)
        table[:, largest] -= parts
        return np.hstack([table, parts])

    return cut(by_document), cut(by_word)


def _settle(state: Responsibilities, job: Job, learner: PriorLearner | None) -> bool:
    """Run CVB0 proper, and say whether it converged."""
    given, converged = job.params.tolerance, False
    for moved in state.relax(job.params.max_passes - 1):
        if learner:
            learner.step()
        tolerance = float(np.clip(state.work / 8e10, 0.003, 0.02)) if given == "auto" else given
        if converged := moved < tolerance:
            break
    # A plain pass takes out the last overshoot.
    state.sweep()
    return converged


def _noise(frequencies: Floats, topics: int, rng: np.random.Generator) -> Floats:
    """Counts by word for new topics: random, and so few that real ones soon outweigh them."""
    by_word = rng.standard_exponential((len(frequencies), topics), np.float32)
    by_word *= frequencies[:, None] * (_NOISE / topics)
    return by_word


def _even(lengths: Floats, topics: int) -> Floats:
    """Counts by document to go with `_noise`."""
    return np.broadcast_to(lengths[:, None] * (_NOISE / topics), (len(lengths), topics))


def _merged(tables: Tables, job: Job) -> tuple[Floats, Floats, Priors]:
    """Counts by document and by word for k topics, and priors to go on from."""
    counts = tables.by_document, tables.by_word
    with serial_blas():
        groups = merged_groups(*counts, job.k, job.prior_counts.shape[1], job.workers)
        by_document, by_word = (summed(table, groups, job.workers) for table in counts)
    alpha = min(float(tables.priors.alpha.mean()), _FIRST_ALPHA)
    return by_document, by_word, Priors(np.full(job.k, alpha), tables.priors.beta)
