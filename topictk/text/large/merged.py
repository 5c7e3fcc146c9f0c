"""All the batches under one numbering of their forms. Their tokens wait on disk for the vocabulary."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import DroppedWord
from topictk.core.mapped import Spool, release
from topictk.core.ragged import Ragged, RaggedSpool, Texts
from topictk.core.tokenizer import Tokenizer
from topictk.numerics.arrays import Bools, Ints, Sparse
from topictk.numerics.threads import Workers
from topictk.text.large.batch import read_batch
from topictk.text.large.texts import batches_of
from topictk.text.recipe import Recipe
from topictk.text.tokenize.spellings import Spellings
from topictk.text.tokenize.stream import Stream, first_copies
from topictk.text.vocabulary import pruning


@dataclass(frozen=True, eq=False)
class Merged:
    stream: Stream
    """With its stop words out and its phrases joined. It has a block for each batch."""
    is_word: Bools
    """For each term, whether it is not only that of a phrase."""
    texts: Texts
    parents: Ints
    copies: Ints
    stop_words: list[DroppedWord]
    stripped: int

    @classmethod
    def of(
        cls, texts: Texts, recipe: Recipe, tokenizer: Tokenizer | None, workers: Workers, spool: Path | None
    ) -> Self:
        numbers, forms, is_word = Spellings(), _Forms(), np.zeros(1, bool)
        stop_words, stripped = Counter[str](), 0
        tokens, parents, ends = Spool(np.int32, spool), Spool(np.int32, spool), Spool(np.int64, spool)
        ends.extend(np.zeros(1))
        offsets, fingerprints = [], []
        spans = batches_of(texts)
        batches = workers.spread(
            partial(read_batch, recipe, tokenizer), (texts.copy(*span) for span in spans)
        )
        for (start, stop), batch in zip(spans, batches, strict=True):
            spellings, terms = numbers.add(batch.spellings)[batch.forms]
            is_word = np.pad(is_word, (0, len(numbers) - len(is_word)))
            is_word[terms[~batch.is_phrase]] = True
            tokens.extend(forms.add(spellings, terms)[batch.tokens.values])
            offsets.append(batch.tokens.offsets)
            parents.extend(batch.parents + start)
            ends.extend(texts.offsets[start] + np.cumsum(batch.sizes))
            fingerprints.append(batch.fingerprints)
            stop_words.update(batch.stop_words)
            stripped += batch.stripped
            workers.progress(stop / len(texts))

        values = np.split(tokens.finish(), np.cumsum([each[-1] for each in offsets])[:-1])
        stopped, holders = np.array(list(stop_words), object), np.array(list(stop_words.values()), np.int64)
        return cls(
            Stream(numbers, list(map(Ragged, values, offsets)), [], *forms.spellings_and_terms(), workers),
            is_word,
            Texts(texts.values, ends.finish()),
            parents.finish(),
            first_copies(np.concatenate(fingerprints)),
            pruning.commonest(holders > 0, holders, lambda at: list(stopped[at]), pruning.STOP_WORD),
            stripped,
        )

    def count(self, positions: Ints, width: int, spool: Path | None) -> tuple[Sparse, Ragged]:
        """As `Stream.count`, but into files."""
        stream, serial = self.stream, self.stream.workers.serial()

        def counted(block: Ragged) -> tuple[Sparse, Ragged]:
            made = replace(stream, blocks=[block], workers=serial).count(positions, width)
            release(block.values)
            return made

        tokens, words, values = (
            RaggedSpool(np.int32, spool),
            RaggedSpool(np.int32, spool),
            Spool(np.int32, spool),
        )
        for counts, kept in stream.workers.stream(counted, stream.blocks):
            tokens.extend(kept)
            words.extend(Ragged(counts.indices, counts.indptr))
            values.extend(counts.data)
        held = words.finish(Ragged)
        return sp.csr_matrix((values.finish(), held.values, held.offsets), (len(held), width)), tokens.finish(
            Ragged
        )


class _Forms:
    """Numbers each pair of a spelling and a term, after GAP."""

    def __init__(self) -> None:
        self._keys, self._numbers = np.zeros(1, np.int64), np.zeros(1, np.int32)

    def add(self, spellings: Ints, terms: Ints) -> Ints:
        keys, places = np.unique(spellings.astype(np.int64) << 32 | terms, return_inverse=True)
        at, known = np.searchsorted(self._keys, keys), len(self._keys)
        new = self._keys.take(at, mode="clip") != keys
        numbers = self._numbers.take(at, mode="clip")
        numbers[new] = np.arange(known, known + new.sum())
        self._keys = np.insert(self._keys, at[new], keys[new])
        self._numbers = np.insert(self._numbers, at[new], numbers[new])
        return numbers[places]

    def spellings_and_terms(self) -> tuple[Ints, Ints]:
        spellings, terms = np.divmod(self._keys[np.argsort(self._numbers)], 1 << 32)
        return spellings.astype(np.int32), terms.astype(np.int32)
