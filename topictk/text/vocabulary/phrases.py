"""Find pairs of neighbouring terms that go together, and join them."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from topictk.core.ragged import Ragged
from topictk.numerics.arrays import Array, Bools, Floats, Ints
from topictk.text.settings import PhraseMeasure, TextSettings
from topictk.text.tokenize import kernels
from topictk.text.tokenize.stream import Stream

ROUNDS = 2
"""The second joins a phrase to a word or to another phrase."""

Pair = tuple[str, str]
_SHIFT = 32
_SORTED_AT_ONCE = 1 << 21
_LEAST_SHARE = 0.5
"""In short texts, of each word's occurrences in the phrase. A phrase takes its words away from their other
uses, and a short text has few more to be grouped by: excel_vba would no longer meet excel."""
_MOST_REVERSED = 0.2
_LEAST_ORDER = 2.0


def learn_phrases(
    stream: Stream, settings: TextSettings, counted: Bools, min_df: int, protected: Collection[str]
) -> list[tuple[Pair, ...]]:
    """Find the phrases and join them. Returns the pairs of each round that found any."""
    if not settings.phrases:
        return []
    share = 0.0
    if settings.phrases == "auto":
        counted = counted & (stream.copies(gaps=True) < 0)  # or copies of a text would join all its words
        if stream.has_short_rows():
            share = _LEAST_SHARE
        else:  # a rarer phrase never reaches a topic's first words, and only thins out its parts
            min_df = max(min_df, math.isqrt(int(counted.sum())) // 3)
    # Stop words count towards the total: they too could have stood next to the word.
    total = sum(int(np.diff(block.offsets)[counted[first:][: len(block)]].sum()) for first, block in stream)
    stream.squeeze()
    rounds: list[tuple[Pair, ...]] = []
    first_new = 0
    for _ in range(ROUNDS):
        occurrences = np.bincount(stream.term_of, stream.occurrences(counted), len(stream.numbers))
        occurrences[occurrences < max(settings.phrase_min_count, min_df)] = 0
        occurrences[stream.among({"", *protected})] = 0
        terms = np.flatnonzero(occurrences)
        counts = _pair_counts(stream, terms, counted, first_new)
        found = terms[_strong(counts, occurrences[terms], total, settings, min_df, share)]
        pairs = sorted(zip(*map(stream.numbers.words, found), strict=True))
        if not pairs:
            break
        first_new = len(stream.numbers)
        join_phrases(stream, pairs)
        rounds.append(tuple(pairs))
    return rounds


def _strong(
    counts: Ints, occurrences: Array, total: int, settings: TextSettings, min_df: int, share: float
) -> Ints:
    """(2, pairs): those that score high enough, and that are in enough rows for their phrase to be kept."""
    keys, together, rows = counts
    enough = np.flatnonzero((together >= settings.phrase_min_count) & (rows >= min_df))
    lefts, rights = np.divmod(keys[enough], len(occurrences))
    both, each = together[enough].astype(np.float64), occurrences[[lefts, rights]]
    threshold = settings.least_phrase_score()
    # Some measures are also high for words that avoid each other.
    strong = (lefts != rights) & (both * total > each[0] * each[1]) & (both >= share * each.max(axis=0))
    strong[strong] = _scores(settings.phrase_measure, both[strong], each[:, strong], total) >= threshold
    if settings.phrases == "auto" and strong.any():
        strong &= _in_order(keys, together, enough, len(occurrences), settings.phrase_min_count)
    return np.stack([lefts[strong], rights[strong]])


def _in_order(keys: Ints, together: Ints, asked: Ints, terms: int, least: int) -> Bools:
    """Whether each pair comes in one order. Words of one subject meet often too, but either way round."""
    some = np.flatnonzero(2 * together >= least)
    left, right = np.divmod(keys[some], terms)
    turned = right * terms + left
    at, order = np.empty_like(turned), np.argsort(turned)  # a search is far quicker in order
    at[order] = np.minimum(np.searchsorted(keys, turned[order]), len(keys) - 1)
    forward, backward = together[some], np.where(keys[at] == turned, together[at], 0)
    # A few pairs fall one way by chance. Where order means nothing, this ratio of all pairs is near 1.
    once = (left != right) & (forward + backward >= least)
    once &= (forward > backward) | (forward == backward) & (left < right)
    ordered = np.sum((forward - backward)[once] ** 2.0) > _LEAST_ORDER * np.sum((forward + backward)[once])
    return np.asarray(ordered & (backward <= _MOST_REVERSED * forward)[np.searchsorted(some, asked)])


def join_phrases(stream: Stream, pairs: Sequence[Pair]) -> None:
    """Replace each listed pair by one form, from left to right."""
    known = stream.numbers.find([term for pair in pairs for term in pair]).reshape(-1, 2)
    lefts, rights = known[known.all(axis=1)].astype(np.int64).T
    if not len(lefts):
        return
    wanted = np.append(np.sort(lefts << _SHIFT | rights), np.iinfo(np.int64).max)
    opens, closes = (np.isin(stream.term_of, side, kind="table").view(np.uint8) for side in (lefts, rights))
    forms: dict[int, int] = {}
    for _, block in stream:
        values, (places, _) = block.values, _neighbours(block, opens, closes)
        keys = stream.term_of[values[places]].astype(np.int64) << _SHIFT | stream.term_of[values[places + 1]]
        places = _without_overlaps(places[wanted[np.searchsorted(wanted, keys)] == keys])
        written = values[places].astype(np.int64) << _SHIFT | values[places + 1]
        values[places] = [forms.setdefault(key, len(stream.term_of) + len(forms)) for key in written.tolist()]
        values[places + 1] = -1
    firsts, seconds = np.divmod(np.array(list(forms), np.int64), 1 << _SHIFT)
    stream.add_forms(
        *(_joined(stream, of[firsts], of[seconds]) for of in (stream.spelling_of, stream.term_of))
    )
    stream.squeeze()


def _joined(stream: Stream, firsts: Ints, seconds: Ints) -> Ints:
    pairs = zip(stream.numbers.words(firsts), stream.numbers.words(seconds), strict=True)
    return stream.numbers.add(list(map("_".join, pairs)))


def _scores(measure: PhraseMeasure, both: Floats, each: Floats, total: int) -> Floats:
    if measure == "npmi":  # PMI / -log p(pair), from -1 to 1 (Bouma 2009)
        return np.asarray(np.log(both * total / (each[0] * each[1])) / np.log(total / both))
    from nltk.metrics import BigramAssocMeasures

    score = getattr(BigramAssocMeasures, measure)
    return np.array([score(*pair, total) for pair in zip(both.tolist(), each.T.tolist(), strict=True)])


def _neighbours(block: Ragged, first: Array, second: Array) -> tuple[Ints, Ints]:
    """The places where a form's `first` has a bit in common with the next one's `second`, and their rows."""
    places, rows = np.empty((2, len(block.values) + 1), np.int32)
    found = kernels.neighbours(block.values, block.offsets, first, second, places, rows)
    return places[:found], rows[:found]


def _without_overlaps(places: Ints) -> Ints:
    """Of each run of consecutive places, the first, the third and so on."""
    run_starts = np.maximum.accumulate(np.where(np.diff(places, prepend=-2) > 1, places, 0))
    return np.compress((places - run_starts) % 2 == 0, places)


def _pair_counts(stream: Stream, terms: Ints, counted: Bools, first_new: int) -> Ints:
    """(3, pairs): each pair's key, left * len(terms) + right, its occurrences and the rows that hold it.

    A pair of two terms before `first_new` was counted in an earlier round.
    """
    positions = np.full(len(stream.numbers), -1, np.int32)
    positions[terms] = np.arange(len(terms))
    positions = positions[stream.term_of]
    common = positions >= 0
    new = common & (stream.term_of >= first_new)
    # A bit for each way to be wanted: the second of the two is new, or the first is.
    opens, closes = common + np.uint8(2) * new, new + np.uint8(2) * common
    # A pair and its row are sorted as one number, which has room for the rows of a block or of many.
    row_bits = 63 - 2 * len(terms).bit_length()
    parts: list[Ints] = []
    waiting: list[Ints] = []
    base = 0
    for first, block in stream:
        if waiting and (first + len(block) - base >> row_bits or sum(map(len, waiting)) > _SORTED_AT_ONCE):
            parts.append(_tallied(waiting, row_bits))
            waiting, base = [], first
            if sum(part.size for part in parts) > max(2 * parts[0].size, 1 << 23):  # as the size doubles
                parts = [_summed(parts)]
        places, rows = _neighbours(block, opens, closes)
        keys = np.empty(len(places), np.int64)
        size = kernels.pair_keys(
            block.values, places, rows, counted[first:], positions, len(terms), row_bits, first - base, keys
        )
        waiting.append(keys[:size])
    parts.append(_tallied(waiting, row_bits))
    return _summed(parts) if len(parts) > 1 else parts[0]


def _tallied(waiting: list[Ints], row_bits: int) -> Ints:
    found = np.concatenate(waiting)
    found.sort()
    table = np.empty((3, len(found) + 1), np.int64)
    return table[:, 1 : kernels.runs(found, row_bits, table) + 1]


def _summed(parts: list[Ints]) -> Ints:
    table = np.concatenate(parts, axis=1)
    table = table.take(np.argsort(table[0], kind="stable"), axis=1)
    starts = np.flatnonzero(np.diff(table[0], prepend=-1))
    return np.vstack([table[0, starts], np.add.reduceat(table[1:], starts, axis=1)])
