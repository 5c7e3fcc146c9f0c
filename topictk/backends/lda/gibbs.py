"""Collapsed Gibbs sampling (Griffiths and Steyvers 2004). Each token in turn draws its topic from

    p(k)  ∝  (N_wk + beta) (N_dk + alpha_k) / (N_k + V beta)

with the token itself left out of the counts.
"""

from dataclasses import replace

import numpy as np

from topictk.backends.lda.fold_in import expected_by_document
from topictk.backends.lda.grid import STREAMS, Cell, diagonals
from topictk.backends.lda.job import Job
from topictk.backends.lda.priors import PriorLearner
from topictk.backends.lda.tables import ALPHA, INVERSE, MOVED, SIZE, WEIGHTS, Estimate, Priors, Tables
from topictk.numerics.arrays import Array, Floats
from topictk.numerics.compiled import kernel
from topictk.numerics.lanes import LANES, load, spread, store, total

# Successive sweeps are so alike that reading the tables more often would add only time.
_THINNING = 5
_LANE_SUMS = WEIGHTS + 1


class Chain:
    """Each token's topic, and the tables that count them."""

    def __init__(self, job: Job, by_document: Floats, by_word: Floats, priors: Priors) -> None:
        """Draw the first topics as these counts suggest."""
        self._workers = job.workers
        self._diagonals = diagonals(job.matrix, job.k, job.workers)
        cells = [cell for diagonal in self._diagonals for cell in diagonal]
        self._topics = {cell: np.full(int(cell.counts.sum(dtype=np.float64)), -1, np.int32) for cell in cells}
        self._rngs = dict(zip(cells, job.rng.spawn(len(cells)), strict=True))
        self.tables = Tables(len(by_document), job.prior_counts, priors)
        # Whole numbers, so that taking them out again leaves the counts exact.
        with self.tables.guided(np.rint(by_document), np.rint(by_word), job.workers):
            self.sweep()

    def sweep(self) -> None:
        tables = self.tables
        counts = tables.by_document, tables.by_word

        def visit(cell: Cell, work: Array) -> None:
            topics = self._topics[cell]
            uniform = self._rngs[cell].random(len(topics), np.float32)
            pairs = cell.documents, cell.words, cell.counts
            _sample(*pairs, topics, uniform, *counts, work, tables.k, float(tables.priors.beta))

        tables.sweep(self._diagonals, visit, self._workers)


def estimate(job: Job, start: Estimate) -> Estimate:
    """Run a chain from `start`. The first half of it learns the priors, and the second is averaged."""
    chain = Chain(job, expected_by_document(job.matrix, start, job.workers), start.word_counts, start.priors)
    learner = PriorLearner(chain.tables, job, expected=False)
    sweeps, summed, samples = job.params.sweeps, np.zeros_like(start.word_counts), 0
    for left in reversed(range(sweeps)):
        chain.sweep()
        job.progress(1 - left / sweeps)
        if left % _THINNING:
            continue
        if 2 * left >= sweeps:
            learner.step()
        else:
            summed += chain.tables.word_counts()
            samples += 1
    return replace(start, word_counts=summed / samples, priors=chain.tables.priors)


@kernel
def _sample(
    documents: Array,
    words: Array,
    counts: Array,
    topics: Array,
    uniform: Array,
    by_document: Array,
    by_word: Array,
    work: Array,
    k: int,
    beta: float,
) -> None:
    """Redraw a cell's tokens. One whose topic is -1 is in no count yet."""
    betas, token = spread(beta), 0

    def add(document: int, word: int, topic: int, change: np.float32) -> None:
        by_document[document, topic] += change
        by_word[word, topic] += change
        work[MOVED, topic] += change
        size = max(work[SIZE, topic] + work[MOVED, topic], np.float32(beta))
        work[INVERSE, topic] = np.float32(1) / size

    for step in range(len(words)):
        for s in range(STREAMS):
            document, word = documents[step, s], words[step, s]
            for _ in range(int(counts[step, s])):
                if topics[token] >= 0:
                    add(document, word, topics[token], np.float32(-1))
                sums = spread(0.0)
                for topic in range(0, k, LANES):
                    in_topic = (load(by_word, word, topic) + betas) * load(work, INVERSE, topic)
                    in_document = load(by_document, document, topic) + load(work, ALPHA, topic)
                    sums = sums + store(work, WEIGHTS, topic, in_topic * in_document)
                # Choose a lane by its sum, and then one of its topics: 8 + k / 8 steps, not k.
                left, chosen = uniform[token] * total(store(work, _LANE_SUMS, 0, sums)), 0
                while chosen + 1 < min(LANES, k) and left >= work[_LANE_SUMS, chosen]:
                    left -= work[_LANE_SUMS, chosen]
                    chosen += 1
                while chosen + LANES < k and left >= work[WEIGHTS, chosen]:
                    left -= work[WEIGHTS, chosen]
                    chosen += LANES
                add(document, word, chosen, np.float32(1))
                topics[token] = chosen
                token += 1
