"""Find the sentences that documents carry beside their own text, such as footers, and leave them out.

A *sentence* here also ends at a line's end, a colon, a bracket or a dash. It is known by its last words, so
a notice that names a journal, or a footer that runs on from the text, is still one sentence. Only the words
that nearly all of its copies hold are left out. A *run* is a row's repeated sentences in succession.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from topictk.core.ragged import Ragged
from topictk.numerics.arrays import Array, Bools, Ints
from topictk.text.tokenize import kernels
from topictk.text.tokenize.byte_kernels import NEW_SENTENCE
from topictk.text.tokenize.spellings import GAP
from topictk.text.tokenize.stream import Stream
from topictk.text.vocabulary.terms import Terms

LAST_WORDS = 12
_POWERS = np.uint64(0xD1342543DE82EF95) ** np.arange(LAST_WORDS + 1, dtype=np.uint64)
_FEWEST_ROWS, _LEAST_SHARE = 5, 0.005
_LONG_RUN = 10
"""In words. People seldom write so many alike by chance."""
_LONGEST_RUN = 300
"""More is a text that was reprinted."""
_OWN_WORDS = 3
_WIDESPREAD = 0.2
_NEARLY_ALWAYS = 0.8


@dataclass(frozen=True)
class Sentences:
    """Those of one block that have words."""

    block: Ragged
    starts: Ints
    stops: Ints
    rows: Ints
    """Within the block."""
    keys: Array
    lengths: Ints

    def of_kinds(self, keys: Array) -> "_Copies":
        """Those whose key is among `keys`."""
        at, kinds = _matches(keys, self.keys)
        sizes = self.stops[at] - self.starts[at]
        places = np.arange(sizes.sum()) + np.repeat(self.starts[at] - (np.cumsum(sizes) - sizes), sizes)
        words = self.block.values[places]
        kept = np.flatnonzero(words != GAP)
        return _Copies(self, at, kinds, places[kept], words[kept], np.repeat(np.arange(len(at)), sizes)[kept])


@dataclass(frozen=True)
class _Copies:
    """A block's repeated sentences, and their words. A *kind* is the position of a sentence's key."""

    among: Sentences
    at: Ints
    kinds: Ints
    places: Ints
    words: Ints
    owners: Ints
    """For each word, its sentence's position in `at`."""

    def listed(self, fixed: Ints) -> Bools:
        """For each word, whether `fixed` has it as kind << 32 | word."""
        pairs = self.kinds[self.owners] << 32 | self.words
        listed = np.zeros(len(pairs), bool)
        listed[_matches(fixed, pairs)[0]] = True
        return listed


def find_boilerplate(
    stream: Stream, blocks: list[Sentences], rules: Terms, copies: Ints, documents: int
) -> tuple[str, ...]:
    """The sentences that many different rows repeat, and that nearly always stand beside a row's own text.

    A short one must also open or close its row, and be either widespread or hold a word that is hardly used
    elsewhere. That tells "All rights reserved" from "Highly recommended".
    """
    few = min(_FEWEST_ROWS, max(3, (documents + 1) // 2))
    keys, holders = _repeated(blocks, copies, max(few, _LEAST_SHARE * documents))
    if not len(keys):
        return ()
    repeats = [found.of_kinds(keys) for found in blocks]
    meaningful = ~stream.stop_words(rules)
    occurrences = stream.occurrences()
    inside = np.zeros(len(occurrences), np.int64)
    for found in repeats:
        np.add.at(inside, found.words, 1)
    confined = meaningful & (inside >= _NEARLY_ALWAYS * occurrences)
    some = np.flatnonzero(confined & (inside > 0))
    confined[some] = [len(word) > 1 for word in stream.spelled(some)]  # one may be a piece of an unknown word
    widespread = holders >= max(_WIDESPREAD * documents, 2 * _FEWEST_ROWS)

    seen = np.bincount(np.concatenate([found.kinds for found in repeats]))
    fixed, distances = _fixed_words(repeats, seen)
    suspect = np.zeros(len(keys), np.int64)
    for found in repeats:
        np.add.at(suspect, found.kinds, _looks_added(found, fixed, confined, widespread))
    meaningful &= ~stream.among(rules.protected)
    chosen = []
    for one in np.flatnonzero(suspect >= _NEARLY_ALWAYS * seen).tolist():
        found = next(found for found in repeats if one in found.kinds)
        ending = found.words[found.owners == np.argmax(found.kinds == one)][-LAST_WORDS:]
        own = fixed >> 32 == one
        words, before = fixed[own] & 0xFFFFFFFF, distances[own]
        if meaningful[words].any():
            head = sorted(
                (-far, word) for word, far in zip(stream.spelled(words), before, strict=True) if far
            )
            spelled = [word for _, word in head] + stream.spelled(ending)
            chosen.append((-holders[one], " ".join(spelled)))
    return tuple(sentence for _, sentence in sorted(chosen))


def strip_boilerplate(
    stream: Stream, blocks: Iterable[Sentences], sentences: Sequence[str], rules: Terms
) -> int:
    """Blank these sentences, except in a row that says nothing else. Returns how many rows lost any."""
    listed = [stream.numbers.find(sentence.split()).tolist() for sentence in sentences]
    listed = [words for words in listed if words and GAP not in words[-LAST_WORDS:]]
    if not listed:
        return 0
    bounds = np.cumsum([0, *map(len, listed)])
    every, opens = np.concatenate(listed).astype(np.int32), np.zeros(bounds[-1], bool)
    opens[bounds[:-1]] = True
    keys, kinds = np.unique(_sentences(Ragged(every, bounds), opens)[3], return_inverse=True)
    fixed = np.unique(np.repeat(kinds.astype(np.int64), np.diff(bounds)) << 32 | every)
    meaningful, protected = ~stream.stop_words(rules), stream.among(rules.protected)
    stripped = 0
    for found in blocks:
        values, repeats = found.block.values, found.of_kinds(keys)
        gone = repeats.listed(fixed) & ~protected[repeats.words]
        places, words, rows = (
            repeats.places[gone],
            repeats.words[gone],
            found.rows[repeats.at[repeats.owners[gone]]],
        )
        values[places] = GAP
        touched = np.zeros(len(found.block), bool)
        touched[rows] = True
        says = np.zeros(len(found.block), bool)
        kernels.holds(values, found.block.offsets, meaningful, says)
        values[places[~says[rows]]] = words[~says[rows]]
        stripped += int((touched & says).sum())
    return stripped


def sentences_of(stream: Stream) -> Iterator[Sentences]:
    for (_, block), breaks in zip(stream, stream.breaks, strict=True):
        yield Sentences(block, *_sentences(block, breaks >= NEW_SENTENCE))


def _sentences(block: Ragged, opens: Bools) -> tuple[Ints, Ints, Ints, Array, Ints]:
    """The fields of `Sentences`, given the places that open one."""
    bounds, size = np.append(np.flatnonzero(opens), len(opens)), len(block.values) + 1
    sums, places = np.empty(size, np.uint64), np.empty(size, np.int32)
    keys, table = np.empty(len(bounds), np.uint64), np.empty((4, len(bounds)), np.int32)
    found = kernels.endings(block.values, block.offsets, bounds, _POWERS, sums, places, keys, table)
    starts, stops, rows, lengths = table[:, :found]
    return starts, stops, rows, keys[:found], lengths


def _matches(wanted: Array, keys: Array) -> tuple[Ints, Ints]:
    """The places of the keys that are `wanted`, and their positions there."""
    table, (places, kinds) = (
        np.full(4 << max(len(wanted).bit_length(), 12), -1, np.int32),
        np.empty((2, len(keys)), np.int64),
    )
    found = kernels.matches(keys.view(np.uint64), wanted.view(np.uint64), table, places, kinds)
    return places[:found].copy(), kinds[:found].copy()


def _repeated(blocks: list[Sentences], copies: Ints, least: float) -> tuple[Array, Ints]:
    """The keys that `least` different rows hold, in order, and how many hold each. Duplicates count once."""
    every, step = np.concatenate([found.keys for found in blocks]), math.ceil(least) - 1
    every.sort()
    keys = np.unique(every[step:][every[step:] == every[: max(len(every) - step, 0)]])
    if not len(keys):
        return keys, np.zeros(0, np.int64)
    contents = np.where(copies < 0, np.arange(len(copies)), copies)
    pairs, first = [], 0
    for found in blocks:
        at, kinds = _matches(keys, found.keys)
        pairs.append(kinds << 32 | contents[first:][found.rows[at]])
        first += len(found.block)
    held = np.sort(np.concatenate(pairs))
    holders = np.bincount(held[np.diff(held, prepend=-1) > 0] >> 32, minlength=len(keys))
    return keys[holders >= least], holders[holders >= least]


def _fixed_words(repeats: list[_Copies], seen: Ints) -> tuple[Ints, Ints]:
    """The words that nearly all copies of a sentence hold, as kind << 32 | word, in order.

    With each comes how far from the sentence's end it stands at most, or 0 if that is among the last words.
    """
    parts = []
    for found in repeats:
        words, owners = found.words, found.owners
        from_end = np.cumsum(np.bincount(owners))[owners] - np.arange(len(owners))
        once = np.unique(owners << 32 | words, return_index=True)[1]
        pairs = found.kinds[owners[once]] << 32 | words[once]
        parts.append(_merged(np.stack([pairs, np.ones_like(pairs), from_end[once]])))
    pairs, copies, distances = _merged(np.concatenate(parts, axis=1))
    kept = copies >= _NEARLY_ALWAYS * seen[pairs >> 32]
    return pairs[kept], np.where(distances > LAST_WORDS, distances, 0)[kept]


def _merged(table: Ints) -> Ints:
    """One column for each value of the first row, with the sum of the second and the most of the third."""
    keys, inverse = np.unique(table[0], return_inverse=True)
    sums, most = np.zeros((2, len(keys)), np.int64)
    np.add.at(sums, inverse, table[1])
    np.maximum.at(most, inverse, table[2])
    return np.stack([keys, sums, most])


def _looks_added(found: _Copies, fixed: Ints, confined: Bools, widespread: Bools) -> Bools:
    """For each repeated sentence, whether it stands where boilerplate would."""
    rows, at, listed = found.among.rows, found.at, found.listed(fixed)
    repeated = np.bincount(found.owners[listed], minlength=len(at))
    marked = np.bincount(found.owners[listed], confined[found.words[listed]], len(at))
    padded = np.concatenate([[-1], rows, [-1]])
    opens, closes = padded[at] != rows[at], padded[at + 2] != rows[at]
    run = np.cumsum((np.diff(at, prepend=-2) > 1) | opens) - 1
    length, edges, marks = (np.bincount(run, part)[run] for part in (repeated, opens | closes, marked))
    added = (length >= _LONG_RUN) | (edges > 0) & (widespread[found.kinds] | (marks > 0))
    own_words = np.bincount(rows, found.among.lengths)[rows[at]] - np.bincount(rows[at], repeated)[rows[at]]
    return np.asarray(added & (length <= _LONGEST_RUN) & (own_words >= _OWN_WORDS))
