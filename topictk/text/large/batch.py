"""One batch of texts to its terms. It is a pure function of the recipe, and so may run on any machine."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np

from topictk.core.ragged import Ragged, Texts
from topictk.core.tokenizer import Tokenizer
from topictk.numerics.arrays import Array, Bools, Ints
from topictk.numerics.threads import Workers
from topictk.text.boilerplate import sentences_of, strip_boilerplate
from topictk.text.large.texts import hash_rows, hash_texts
from topictk.text.recipe import Recipe
from topictk.text.scan import read
from topictk.text.tokenize.spellings import GAP
from topictk.text.tokenize.splitting import Splitter
from topictk.text.tokenize.stream import Stream
from topictk.text.vocabulary.negation import join_negations
from topictk.text.vocabulary.phrases import join_phrases
from topictk.text.vocabulary.terms import Terms

_ONE_AT_A_TIME = threading.Lock()
"""A tokenizer need not bear being called from two threads."""


@dataclass(frozen=True, eq=False)
class Batch:
    spellings: list[str]
    forms: Ints
    """(2, forms) the spelling and the term of each form that it uses, as positions in `spellings`."""
    is_phrase: Bools
    tokens: Ragged
    """Each row's forms, without the stop words."""
    parents: Ints
    sizes: Ints
    """Each row's bytes of text."""
    fingerprints: Array
    """(rows,) uint64, equal for rows with the same words in any batch, and 0 for a row with none."""
    stop_words: dict[str, int]
    """The rows that hold each."""
    stripped: int
    """The rows that lost boilerplate."""


def read_batch(recipe: Recipe, tokenizer: Tokenizer | None, texts: Texts) -> Batch:
    """The steps of `apply_recipe` that need no vocabulary."""
    workers, rules = Workers(), Terms(recipe)
    with _ONE_AT_A_TIME if tokenizer else nullcontext():
        reading = read(texts, recipe, Splitter(recipe, tokenizer, for_scan=True), workers, None)
    stream, parents = Stream.of(reading, workers), reading.parents
    sizes = np.diff(reading.texts.offsets).astype(np.int32)
    del reading
    fingerprints = _fingerprints(stream)

    stripped = strip_boilerplate(stream, sentences_of(stream), recipe.boilerplate, rules)
    join_negations(stream, recipe.negation, rules)
    holders = stream.frequencies(np.ones(len(parents), bool))[0] * stream.stop_words(rules)
    held = np.flatnonzero(holders)
    stop_words = dict(zip(stream.spelled(held), holders[held].tolist(), strict=True))
    stream.reduce(recipe, rules)
    first_phrase = len(stream.term_of)
    for pairs in recipe.phrases:
        join_phrases(stream, pairs)

    used = np.flatnonzero((stream.occurrences() > 0) & (stream.term_of != GAP))
    spellings, forms = np.unique(
        [*(of[used] for of in (stream.spelling_of, stream.term_of))], return_inverse=True
    )
    positions = np.full(len(stream.term_of), -1)
    positions[used] = np.arange(len(used))
    _, tokens = replace(stream, term_of=np.arange(len(positions))).count(positions, len(used))
    return Batch(
        stream.numbers.words(spellings),
        forms.reshape(2, -1).astype(np.int32),
        used >= first_phrase,
        tokens,
        parents,
        sizes,
        fingerprints,
        stop_words,
        stripped,
    )


def _fingerprints(stream: Stream) -> Array:
    """From how the words are spelled, as each batch numbers them in its own way."""
    joined = stream.numbers.joined()
    words = hash_texts(Texts(joined, np.append(0, np.flatnonzero(joined == 0) + 1)))
    words[GAP] = 0
    return np.concatenate([hash_rows(block, words) for block in stream.blocks])
