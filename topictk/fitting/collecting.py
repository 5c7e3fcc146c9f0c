"""The topics of a corpus's rows, collected block by block. The shares go to a file, and are never all held.

A block's rows lie all over the corpus, and writing each in its place would rewrite every page for every
block. So the file is cut into stretches. Shares are appended to their own stretch as they come, and at the
end each stretch is sorted in memory.
"""

import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import CorpusRecord
from topictk.core.errors import PluginError
from topictk.core.mapped import allow_release
from topictk.core.model import topic_sizes
from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.threads import Workers, blocks

_SHARES_IN_A_STRETCH = 1 << 22


class Collector:
    def __init__(self, corpus: CorpusRecord, k: int, folder: Path | None) -> None:
        self._k, self._labels = k, np.full(corpus.rows, -1, np.int32)
        self._sizes: dict[int, Floats] = {}
        self._soft: bool | None = None
        self._copies = None
        if corpus.copy_of is not None:
            # Rows without words come one by one, each with its own vector, duplicates or not.
            copies = np.flatnonzero((corpus.copy_of >= 0) & corpus.usable[corpus.copy_of])
            links = np.ones(len(copies), bool), (corpus.copy_of[copies], copies)
            self._copies = sp.csr_matrix(links, (corpus.rows, corpus.rows))
        # It has no name, so it goes when its map does, however the process ends.
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._length = max(_SHARES_IN_A_STRETCH // k, 1)
        self._stretches = list(blocks(corpus.rows, self._length))
        self._arrived: list[list[Ints]] = [[] for _ in self._stretches]

    def add(self, number: int, rows: Ints, labels: Ints, shares: Floats | None) -> None:
        """A block's topics, in the backend's numbers. Its rows' duplicates take them too."""
        if self._soft not in (None, shares is not None):
            raise PluginError("A backend's predict gave labels for one block, and shares for another.")
        self._soft = shares is not None
        if self._copies is not None:
            copies = self._copies[rows]
            sources = np.concatenate(
                [np.arange(len(rows)), np.repeat(np.arange(len(rows)), copies.getnnz(1))]
            )
            rows, labels = np.concatenate([rows, copies.indices]), labels[sources]
            shares = None if shares is None else shares[sources]
        self._labels[rows] = labels
        self._sizes[number] = topic_sizes(labels, shares, self._k)
        if shares is None:
            return
        ascending = np.argsort(rows)
        parts = np.split(ascending, rows[ascending].searchsorted([start for start, _ in self._stretches[1:]]))
        for (start, _), arrived, part in zip(self._stretches, self._arrived, parts, strict=True):
            self._write(start + sum(map(len, arrived)), shares[part])
            arrived.append(rows[part] - start)

    def sizes(self) -> Floats:
        return np.asarray(np.sum([self._sizes[number] for number in sorted(self._sizes)], axis=0))

    def in_order(self, order: Ints, workers: Workers) -> tuple[Ints, Floats | None]:
        """All the rows' labels and shares, with the topics in this order."""
        labels = np.append(np.argsort(order), -1).astype(np.int32)[self._labels]
        if not self._soft:
            return labels, None
        for (start, stop), arrived in zip(self._stretches, self._arrived, strict=True):
            workers.progress()
            rows = np.concatenate(arrived)
            self._file.seek(4 * self._k * start)
            written = np.frombuffer(self._file.read(4 * self._k * len(rows)), np.float32)
            stretch = np.zeros((stop - start, self._k), np.float32)
            stretch[rows] = written.reshape(-1, self._k).take(order, axis=1)
            self._write(start, stretch)
        self._file.flush()
        shares = np.asarray(np.memmap(self._file, np.float32, "r+", shape=(len(labels), self._k)))
        allow_release(shares)
        return labels, shares

    def close(self) -> None:
        self._file.close()

    def _write(self, row: int, shares: Floats) -> None:
        self._file.seek(4 * self._k * row)
        self._file.write(shares.ravel().data)
