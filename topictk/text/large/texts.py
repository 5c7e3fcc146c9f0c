"""A large corpus's texts: telling that it is large, storing them, and their batches and sample."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from topictk.core import corpus
from topictk.core.ragged import Ragged, RaggedSpool, Texts
from topictk.core.sequences import Strings
from topictk.numerics.arrays import Array
from topictk.numerics.threads import Workers
from topictk.text.large import kernels
from topictk.text.scan import Document, checked_batches, spans_of

MOST_CHARACTERS = 200_000_000
"""More than these make a corpus large, however few its documents."""
SAMPLE_DOCUMENTS, SAMPLE_BYTES = 250_000, 100_000_000
BATCH_BYTES = 1 << 24
_BYTE_VALUES = np.random.default_rng(0).bit_generator.random_raw(256)


def stored_if_large(
    documents: Iterable[Document], workers: Workers, spool: Path | None
) -> Texts | Iterator[Document]:
    """The texts of a large corpus. Any other, and one with lists of tokens, comes back as its documents."""
    batches, held = checked_batches(documents), deque[list[str | list[str]]]()
    count = characters = 0

    def rest() -> Iterator[list[str | list[str]]]:
        while held:
            yield held.popleft()
        yield from batches

    while count <= corpus.MANY and characters <= MOST_CHARACTERS:
        workers.progress()
        held.append(batch := next(batches, []))
        if not batch or list in map(type, batch):
            return chain.from_iterable(rest())
        count, characters = count + len(batch), characters + sum(map(len, batch))
    stored = RaggedSpool(np.uint8, spool)
    for batch in rest():
        workers.progress()
        if list in map(type, batch):
            return chain(Strings(stored.finish(Texts)), batch, chain.from_iterable(rest()))
        stored.extend(Texts.of(batch))  # type: ignore[arg-type]
    return stored.finish(Texts)


def batches_of(texts: Texts) -> list[tuple[int, int]]:
    """(start, stop) pairs that cover the documents."""
    return spans_of(texts, BATCH_BYTES)


def sample_of(texts: Texts, workers: Workers) -> Texts:
    """The texts with the lowest hashes, so their order is no matter. Of the copies of a text, it has one."""
    batches = batches_of(texts)
    hashes = np.concatenate(list(workers.stream(lambda batch: hash_texts(texts.copy(*batch)), batches)))
    ordered = np.sort(hashes)
    highest = ordered[np.append(True, ordered[1:] != ordered[:-1])][:SAMPLE_DOCUMENTS][-1]
    rows = np.flatnonzero(hashes <= highest)
    rows = rows[np.unique(hashes[rows], return_index=True)[1]]
    sizes = np.cumsum(texts.offsets[rows + 1] - texts.offsets[rows])
    rows = rows[: np.searchsorted(sizes, SAMPLE_BYTES) + 1]
    in_order, taken = np.sort(rows), RaggedSpool(np.uint8)
    # A batch at a time, or nearly every page of the file would be held at once.
    for start, stop in batches:
        own = in_order[slice(*np.searchsorted(in_order, [start, stop]))]
        taken.extend(texts.copy(start, stop).take(own - start))
    return taken.finish(Texts).take(np.searchsorted(in_order, rows))


def hash_texts(texts: Texts) -> Array:
    """(texts,) uint64, with 0 for an empty one."""
    return hash_rows(texts, _BYTE_VALUES)


def hash_rows(rows: Ragged, values: Array) -> Array:
    hashes = np.empty(len(rows), np.uint64)
    kernels.hash_rows(rows.values, rows.offsets, values, hashes)
    return hashes
