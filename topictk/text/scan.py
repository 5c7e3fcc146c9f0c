"""The one pass over the input: each text becomes rows of word numbers, and is then stored or let go."""

import tempfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias, cast

import numpy as np

from topictk.core.errors import InputError
from topictk.core.ragged import Ragged, Texts
from topictk.core.sequences import Strings
from topictk.numerics.arrays import Array, Ints
from topictk.numerics.threads import Workers
from topictk.text.recipe import Recipe
from topictk.text.tokenize import byte_kernels, cues
from topictk.text.tokenize.lexicon import Lexicon
from topictk.text.tokenize.markup import has_entity
from topictk.text.tokenize.passages import even_cuts, passage_cuts
from topictk.text.tokenize.spellings import Slices, Spellings, from_each_byte
from topictk.text.tokenize.splitting import GIVEN, Splitter, quoted

Document: TypeAlias = str | Sequence[str]
"""A text, or its tokens."""

LONGEST_DOCUMENT = 50_000_000
"""In characters: some fifteen times War and Peace."""
BLOCK_BYTES = 1 << 21
_ROW_BYTES = 16
"""Counted for each row beside its text, which limits the rows of a block."""


@dataclass(frozen=True)
class Reading:
    numbers: Spellings
    """Every word's number, in order."""
    blocks: list[Ragged]
    """The rows' word numbers, a block of rows at a time."""
    breaks: list[Array]
    """For each block, what stood before each word: see `byte_kernels.PUNCTUATION`."""
    texts: Texts
    parents: Ints
    pretokenised: bool

    @property
    def documents(self) -> int:
        return int(self.parents[-1]) + 1 if len(self.parents) else 0

    def again(self) -> Texts:
        """The documents as they were given, from their rows."""
        firsts = np.searchsorted(self.parents, np.arange(self.documents + 1))
        return Texts(self.texts.values, self.texts.offsets[firsts])


def read(
    documents: Iterable[Document], recipe: Recipe, splitter: Splitter, workers: Workers, spool: Path | None
) -> Reading:
    lexicon = Lexicon(splitter.rules, addresses=splitter.leaves_addresses)
    scanned: list[tuple[Ragged, Array]] = []
    held = np.empty(0, np.uint8)
    parents, ends = array("i"), array("q", [0])
    position, pretokenised = 0, False
    with ExitStack() as stack:
        # The file has no name, so it goes when the last map of it does, however the process ends.
        file = stack.enter_context(tempfile.TemporaryFile(dir=spool)) if spool else None
        for batch, given, has_tokens in _encoded(documents):
            pretokenised |= has_tokens
            written, prepared, owners = _rows(batch, given, has_tokens, recipe.passages, splitter)
            if file:
                file.write(written.values.data)
            else:
                held = _extended(held, ends[-1], written.values)
            ends.frombytes((written.offsets[1:] + ends[-1]).tobytes())
            parents.frombytes((owners + position).astype(np.int32).tobytes())
            position += len(batch)
            # One document may make many blocks of passages.
            for span in spans_of(written, BLOCK_BYTES):
                scanned.append(lexicon.read(prepared.take(np.arange(*span))))
                workers.progress()
        stored = np.memmap(file, np.uint8, "r") if file and ends[-1] else held[: ends[-1]]
    texts = Texts(stored, np.frombuffer(ends, np.int64))
    blocks, breaks = [block for block, _ in scanned], [before for _, before in scanned]
    return Reading(lexicon.numbers, blocks, breaks, texts, np.frombuffer(parents, np.int32), pretokenised)


def checked_batches(documents: Iterable[Document]) -> Iterator[list[str | list[str]]]:
    """The documents, checked, about a block at a time."""
    batch: list[str | list[str]] = []
    size = 0
    for position, given in enumerate(documents):
        if isinstance(given, str):
            batch.append(given)
            characters = len(given)
        else:
            batch.append(_tokens(given, position))
            characters = sum(map(len, batch[-1]))
        if characters > LONGEST_DOCUMENT:
            raise InputError(
                f"Document {position + 1} has {characters:,} characters, over the limit of "
                f"{LONGEST_DOCUMENT:,}. Split it into several documents."
            )
        size += characters + _ROW_BYTES
        if size >= BLOCK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _tokens(document: Sequence[str], position: int) -> list[str]:
    try:
        return [str.replace(token, "\0", " ") for token in document[:]]
    except (TypeError, KeyError) as error:
        raise InputError(
            f"Document {position + 1} ({type(document).__name__}) is neither a string nor a list of strings."
        ) from error


def _encoded(documents: Iterable[Document]) -> Iterator[tuple[Sequence[str | list[str]], Texts, bool]]:
    """Batches of documents, each also as UTF-8, and with whether any is a list of tokens."""
    if isinstance(documents, Texts):  # Only those that have cues are ever decoded.
        for span in spans_of(documents, BLOCK_BYTES):
            yield Strings(written := documents.copy(*span)), written, False
        return
    for batch in checked_batches(documents):
        if list in set(map(type, batch)):
            yield batch, Texts.of(text if isinstance(text, str) else " ".join(text) for text in batch), True
        else:
            yield batch, Texts.of(cast(list[str], batch)), False


def spans_of(texts: Texts, size: int) -> list[tuple[int, int]]:
    """(start, stop) pairs that cover the texts, with about `size` bytes each."""
    before = texts.offsets[:-1] + _ROW_BYTES * np.arange(len(texts))
    starts = np.searchsorted(before, np.arange(0, before.max(initial=0) + 1, size))
    return list(pairwise(sorted({*starts.tolist(), len(texts)})))


def _rows(
    batch: Sequence[str | list[str]],
    written: Texts,
    has_tokens: bool,
    passages: int | None,
    splitter: Splitter,
) -> tuple[Texts, Slices, Ints]:
    """The rows as they were written, and as the scan takes them, and the document that each comes from."""
    found = _cues(written, splitter)
    if passages is None:
        due = np.flatnonzero((found != 0) | has_tokens | splitter.always_prepares)
        changed: dict[int, bytes] = {}
        for at, needs in zip(due.tolist(), found[due].tolist(), strict=True):
            [(_, prepared)] = _pieces(document := batch[at], needs, None, splitter)
            if prepared is not document:
                changed[at] = _utf8(prepared)
        text, bounds = _slices(written)
        if changed:  # they go after the others
            ends = np.cumsum([len(text), *map(len, changed.values())])
            bounds[list(changed)] = np.stack([ends[:-1], ends[1:]], axis=1)
            text = np.frombuffer(bytearray().join([text.data, *changed.values()]), np.uint8)
        return written, Slices(text, bounds), np.arange(len(batch))
    rows = [
        (at, *piece)
        for at, (document, needs) in enumerate(zip(batch, found.tolist(), strict=True))
        for piece in _pieces(document, needs, passages, splitter)
    ]
    owners, passed, scanned = zip(*rows, strict=True)
    return Texts.of(passed), _slices(Texts.of(scanned)), np.array(owners)


def _slices(texts: Texts) -> Slices:
    return Slices(texts.values, np.stack([texts.offsets[:-1], texts.offsets[1:]], axis=1))


def _cues(texts: Texts, splitter: Splitter) -> Ints:
    (pairs, windows), text = splitter.cue_tables, texts.values
    marks, found = np.zeros(len(text) // 8 + 1, np.uint64), np.zeros(len(texts), np.int32)
    if len(text):
        marks.view(np.uint8)[len(text) - 1] = 1  # the last byte has no pair
        byte_kernels.look_up(from_each_byte(text, np.uint16), pairs, marks.view(np.uint8))
        byte_kernels.cues_in(text, texts.offsets, marks, windows, found)
    return found


def _pieces(
    document: str | list[str], needs: int, passages: int | None, splitter: Splitter
) -> list[tuple[str, str]]:
    """Each row of a document, as it was written and as the scan takes it."""
    if not isinstance(document, str):
        cuts = pairwise(even_cuts(len(document), passages or len(document) + 1))
        return [(" ".join(document[a:b]), quoted(document[a:b], GIVEN)) for a, b in cuts]
    if needs & cues.ENTITY and has_entity(document):
        needs = cues.ANY  # it can stand for any character
    cleaned = splitter.clean(document, needs)
    if passages is None:
        return [(document, splitter.prepare(cleaned, needs))]
    cuts = pairwise(passage_cuts(cleaned, passages))
    return [(document[a:b], splitter.prepare(cleaned[a:b], needs)) for a, b in cuts]


def _extended(held: Array, size: int, more: Array) -> Array:
    """numpy gets its memory in far larger pages than a bytearray does. Those not written take no room."""
    if size + len(more) > len(held):
        old, held = held, np.empty(3 * (size + len(more)), np.uint8)
        held[:size] = old[:size]
    held[size : size + len(more)] = more
    return held


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")  # JSON can hold half of a surrogate pair
