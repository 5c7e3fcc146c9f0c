"""A corpus dealt into blocks of rows, the work on one block, and a pass over them on threads."""

import threading
import zlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self, TypeAlias

import numpy as np

from topictk.analysis.words import centres
from topictk.core.backend import Backend, Size, Sums, Task
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import PluginError, TopictkError
from topictk.core.features import FeatureState
from topictk.core.fit import Fit
from topictk.core.model import Method, topic_sizes
from topictk.features.tfidf import inverse_frequencies, weigh
from topictk.fitting.checks import checked_prediction, plain_arrays
from topictk.fitting.features import Vectors, bare_corpus, from_counts
from topictk.numerics.arrays import Floats, Ints, Matrix, Sparse
from topictk.numerics.threads import Workers
from topictk.registry import Registry

_ROWS = 1 << 17
_ENTRIES = 1 << 21
# Each block gives a words x topics table. With more words than this, blocks grow to stay worth one.
_WORDS = 1 << 17
_FEWEST = 8

Topics: TypeAlias = tuple[Ints, Floats | None]
"""A block's labels, and its shares if the model has any."""


@dataclass(frozen=True, eq=False)
class Block:
    counts: Sparse
    matrix: Matrix | None
    """None where the features are made from the counts."""


def block_count(size: Size) -> int:
    wanted = max(size.rows / _ROWS, size.entries / _ENTRIES) / max(size.columns / _WORDS, 1)
    return min(max(int(np.ceil(wanted)), _FEWEST), size.rows)


class Blocks:
    """Rows dealt out by their content alone, so that any few blocks are a fair sample. None is kept."""

    def __init__(self, corpus: CorpusRecord, vectors: Vectors, method: "BlockMethod", rows: Ints) -> None:
        self._counts = corpus.counts
        self._vectors = None if method.from_counts else vectors
        self._ordered = corpus.ordered(rows).astype(np.int32)
        self.count = block_count(vectors.size_of(rows))
        self.key: Hashable = self._vectors, self.count, len(rows), zlib.crc32(self._ordered.data)
        """Equal for fits that can share their blocks."""

    def rows(self, number: int) -> Ints:
        return self._ordered[number :: self.count]

    def take(self, rows: Ints) -> Block:
        return Block(self._counts[rows], self._vectors and self._vectors.take(rows))


@dataclass(frozen=True, eq=False)
class Pass:
    fit: Fit
    k: int
    seed: int
    last: bool = False
    """Whether it gives the rows their topics, rather than the backend its sums."""


@dataclass(frozen=True, eq=False)
class BlockMethod:
    """All that the work on a block needs beside the block. Nothing in it grows with the documents."""

    method: Method
    registry: Registry
    state: FeatureState
    vocabulary: list[str]
    idf: Floats | None
    """None for a table."""

    @classmethod
    def of(cls, corpus: CorpusRecord, vectors: Vectors, method: Method, registry: Registry) -> Self:
        idf = inverse_frequencies(corpus) if corpus.table is None else None
        return cls(method, registry, vectors.state, corpus.vocabulary, idf)

    @property
    def backend(self) -> Backend[Any]:
        return self.registry.backends[self.method.backend]

    @property
    def from_counts(self) -> bool:
        return self.registry.features[self.method.features].from_counts

    def visit(self, block: Block, current: Pass, workers: Workers) -> tuple[Sums, Topics | None]:
        """A pure function. The last pass's sums are those that describe a fit that has no words."""
        name, fit, task = self.method.backend, current.fit, self._task(block, current, workers)
        if not current.last:
            owner = f"The block_sums method of {name!r}"
            return plain_arrays(self.backend.block_sums(fit, task), owner), None
        if (found := self.backend.predict(fit, task)) is None:
            raise PluginError(f"The backend {name!r} fits in blocks, so it needs a predict method.")
        labels, shares = checked_prediction(found, name, block.counts.shape[0], current.k)
        if fit.topic_word is not None or self.idf is None:
            return {}, (labels, shares)
        sizes = topic_sizes(labels, shares, current.k)
        words = centres(weigh(block.counts, self.idf), labels, shares, current.k)
        return {"words": (words * sizes[:, None]).astype(np.float32), "sizes": sizes}, (labels, shares)

    def _task(self, block: Block, current: Pass, workers: Workers) -> Task[Any]:
        matrix = block.matrix
        if matrix is None:
            matrix = from_counts(self.vocabulary, self.method, self.registry, self.state, block.counts)
        return Task(
            matrix,
            current.k,
            current.seed,
            self.backend.params.model_validate(self.method.params),
            self.method.features,
            bare_corpus(block.counts, self.vocabulary),
            np.arange(matrix.shape[0]),
            workers=workers,
            metrics=self.registry.metrics,
            semantic=self.state.semantic,
        )


def added(first: Sums, second: Sums) -> Sums:
    if {name: own.shape for name, own in first.items()} != {name: own.shape for name, own in second.items()}:
        raise PluginError("A backend's block_sums must give the same names and shapes for every block.")
    return {name: np.asarray(first[name] + second[name]) for name in first}


class TeamLost(BaseException):
    """The run can't go on. Not an Exception, so that it isn't taken for the failure of one fit."""

    def __init__(self, error: TopictkError) -> None:
        self.error = error


class Team(Protocol):
    """Who makes the passes."""

    folder: Path | None
    """Where shares may wait on disk. None is the system's temporary folder."""

    def make_pass(
        self,
        method: BlockMethod,
        current: Pass,
        blocks: Blocks,
        numbers: Sequence[int],
        workers: Workers,
        on_block: Callable[[int, Topics | None], None],
    ) -> Sums:
        """Visit these blocks, calling `on_block` once for each, in any order but one call at a time.

        Every team adds up in one order: neighbours in `numbers` in pairs, then those sums, and so on.
        """


@dataclass
class ThreadTeam:
    folder: Path | None = None

    def make_pass(
        self,
        method: BlockMethod,
        current: Pass,
        blocks: Blocks,
        numbers: Sequence[int],
        workers: Workers,
        on_block: Callable[[int, Topics | None], None],
    ) -> Sums:
        waiting: dict[tuple[int, int], Sums] = {}
        lock, serial = threading.Lock(), workers.serial().quiet()

        def visit(place: int) -> None:
            sums, topics = method.visit(blocks.take(blocks.rows(numbers[place])), current, serial)
            with lock:
                on_block(numbers[place], topics)
            del topics
            # The later of two neighbours adds them and goes on up, so that few tables are ever held.
            width = len(numbers)
            while width > 1:
                if place ^ 1 < width:
                    with lock:
                        if (width, place ^ 1) not in waiting:
                            waiting[width, place] = sums
                            return
                    sums = added(sums, waiting.pop((width, place ^ 1)))
                place, width = place // 2, (width + 1) // 2
            waiting[1, 0] = sums

        workers.map(visit, range(len(numbers)))
        return waiting[1, 0]
