"""A fit in blocks: an ordinary fit to a sample, passes over ever more blocks, and a last one for the rows."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from topictk.analysis.words import describe
from topictk.core.backend import Size, Sums, Task
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import PluginError
from topictk.core.fit import Fit
from topictk.core.mapped import release
from topictk.core.model import ModelRecord
from topictk.fitting.blocks import BlockMethod, Blocks, Pass, Team, Topics, block_count
from topictk.fitting.checks import checked_fit, checked_tables
from topictk.fitting.collecting import Collector
from topictk.fitting.features import Vectors
from topictk.fitting.numbering import IN_BLOCKS, renumbered
from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.threads import Workers

_SAMPLED_ENTRIES = 1 << 22
_MOST_SAMPLED = 200_000
_ROWS_FOR_A_TOPIC = 200
# Once a fit has settled on some of the blocks, it goes on to this many times as many.
_GROWTH = 4
_MOST_PASSES = 30
# The sample's part of the progress bar.
_START = 0.2


def sample_size(size: Size, k: int) -> Size:
    rows = _MOST_SAMPLED if size.dense else _SAMPLED_ENTRIES * size.rows // max(size.entries, 1)
    rows = min(max(min(rows, _MOST_SAMPLED), _ROWS_FOR_A_TOPIC * k, 1000), (size.rows + 1) // 2)
    return replace(size, rows=rows, entries=size.entries * rows // size.rows)


def sample_of(corpus: CorpusRecord, vectors: Vectors, rows: Ints, k: int, seed: int) -> Ints:
    """The rows that a fit starts from, in content order. At least k of them differ, if k of all do."""
    ordered, count = corpus.ordered(rows), sample_size(vectors.size_of(rows), k).rows
    while True:
        sample = ordered[np.sort(np.random.default_rng(seed).choice(len(ordered), count, replace=False))]
        if count == len(ordered) or vectors.distinct(sample, k) >= k:
            return sample
        count = min(2 * count, len(ordered))


def block_memory(size: Size, k: int) -> int:
    """Beside the fit to the sample: a block at work, the sums that wait to be added, and the labels."""
    count = block_count(size)
    block = (32 * size.entries + 12 * k * size.rows) // count
    return block + 4 * k * size.columns * (count.bit_length() + 8) + 32 * size.rows


class BlockFit:
    def __init__(
        self,
        corpus: CorpusRecord,
        vectors: Vectors,
        method: BlockMethod,
        rows: Ints,
        team: Team,
        workers: Workers,
    ) -> None:
        self._corpus, self._method, self._rows = corpus, method, rows
        self._team, self._workers = team, workers
        self._blocks = Blocks(corpus, vectors, method, rows)
        self._wordless = vectors.meaningful(corpus) if len(rows) == len(corpus.active) else rows[:0]
        self._visits = 0

    def run(self, sample: Task[Any]) -> tuple[ModelRecord, Floats]:
        """The model and its `shares`, which are known here without reading `doc_topic` back."""
        backend, words, sampled = self._method.backend, len(self._corpus.vocabulary), sample.matrix.shape[0]
        start = backend.fit(replace(sample, workers=self._workers.first(_START)))
        start, k = checked_fit(start, backend.name, sampled, words, sample.k)
        fit, sample = checked_tables(start, backend.name, words, k), replace(sample, k=k)
        del start
        passes, settled = [], False
        for numbers in self._stages(sampled):
            for _ in range(_MOST_PASSES):
                fit, settled = self._updated(fit, self._pass(Pass(fit, k, sample.seed), numbers), sample)
                passes.append(len(numbers))
                if settled:
                    break
        notes = [
            f"The fit began on a random sample of {sampled:,} documents, and was then extended to all "
            f"{len(self._rows):,} by passes over blocks of them."
        ]
        if not settled:
            notes.append(f"The fit had not settled after {_MOST_PASSES} passes over all the blocks.")
        info = fit.info | {IN_BLOCKS: {"sample": sampled, "blocks": self._blocks.count, "passes": passes}}
        return self._model(Pass(replace(fit, info=info, notes=[*fit.notes, *notes]), k, sample.seed, True))

    def _stages(self, sampled: int) -> list[range]:
        """Evenly spaced blocks, so that all workers have some. The first have twice the sample or more."""
        count, strides = self._blocks.count, [1]
        while (wider := _GROWTH * strides[0]) <= min(count, len(self._rows) / (2 * sampled)):
            strides.insert(0, wider)
        return [range(0, count, stride) for stride in strides]

    def _updated(self, fit: Fit, sums: Sums, sample: Task[Any]) -> tuple[Fit, bool]:
        name = self._method.backend.name
        result = self._method.backend.block_update(fit, sums, replace(sample, workers=self._workers.quiet()))
        if not (isinstance(result, tuple) and len(result) == 2):
            raise PluginError(
                f"The block_update method of {name!r} must return a Fit and whether it settled."
            )
        return checked_tables(result[0], name, len(self._corpus.vocabulary), sample.k), bool(result[1])

    def _pass(
        self, current: Pass, numbers: Sequence[int], collect: Callable[[int, Topics], None] | None = None
    ) -> Sums:
        def on_block(number: int, topics: Topics | None) -> None:
            if collect and topics:
                collect(number, topics)
            self._visits += 1
            # The number of passes isn't known ahead, and usually comes to three or four whole ones.
            self._workers.progress(1 - (1 - _START) * math.exp(-self._visits / (2 * self._blocks.count)))

        return self._team.make_pass(self._method, current, self._blocks, numbers, self._workers, on_block)

    def _model(self, last: Pass) -> tuple[ModelRecord, Floats]:
        corpus, blocks, fit = self._corpus, self._blocks, last.fit
        with closing(Collector(corpus, last.k, self._team.folder)) as found:
            sums = self._pass(last, range(blocks.count), lambda at, own: found.add(at, blocks.rows(at), *own))
            if len(rows := self._wordless):
                _, topics = self._method.visit(blocks.take(rows), last, self._workers.quiet())
                assert topics is not None
                found.add(blocks.count, rows, *topics)
            release(corpus.counts.data, corpus.counts.indices)
            sizes = found.sizes()
            order = np.argsort(-sizes, kind="stable").astype(np.int32)
            labels, doc_topic = found.in_order(order, self._workers)
        if fit.topic_word is not None:
            words = fit.topic_word[order]
        elif sums:
            words = (sums["words"] / np.where(sums["sizes"], sums["sizes"], 1)[:, None].astype(np.float32))[
                order
            ]
        else:
            words = describe(corpus, labels, doc_topic, last.k)
        notes = list(fit.notes)
        if (used := np.count_nonzero(sizes)) < last.k and doc_topic is None:
            notes.append(f"Only {used} of the {last.k} topics have any document. Try a smaller k.")
        fitted = np.zeros(corpus.rows, bool)
        fitted[self._rows] = True
        model = ModelRecord(
            labels,
            doc_topic,
            words,
            fitted,
            order,
            self._method.method,
            last.seed,
            fit.arrays,
            fit.info,
            fit.metric,
            [renumbered(view, np.argsort(order)) for view in fit.views],
            notes,
            described=fit.topic_word is None,
        )
        return model, sizes[order] / (sizes.sum() or 1.0) * model.assigned
