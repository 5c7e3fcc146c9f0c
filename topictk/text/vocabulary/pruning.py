"""Drop the words that are too rare or too common."""

import heapq
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from topictk.core.corpus import CorpusRecord, DroppedWord
from topictk.core.errors import InputError
from topictk.core.ragged import Ragged
from topictk.numerics.arrays import Array, Bools, Ints
from topictk.text.languages import function_words
from topictk.text.settings import TextSettings
from topictk.text.tokenize.words import fold
from topictk.text.word_lists import entries

STOP_WORD = "stop word"
LISTED_PER_REASON = 50

_AUTO_MIN_DF = ((100_000, 10), (10_000, 5), (1_000, 3), (20, 2))
"""(from this many rows, the limit)"""
_AUTO_MAX_DF = (0.5, 0.7, 0.9)
_FEWEST_ROWS_FOR_MAX_DF = 100
"""Among a few dozen answers, a word in most of them is a finding."""
# An automatic limit gives way when it would cost more than this.
_MOST_ROWS_EMPTIED = 0.02
_MOST_TOKENS_TOO_COMMON = 1 / 3
_MOST_TOKENS_TOO_RARE = 1 / 2


@dataclass(frozen=True)
class Frequencies:
    """How often each word occurs. A word that was left out already is in 0 rows."""

    spell: Callable[[Ints], list[str]]
    """The words at some positions."""
    rows: int
    documents: Ints
    occurrences: Array
    protected: Bools
    rows_with: Callable[[Bools], int]
    """The number of rows that hold any of the given words."""
    unit: str = "documents"


@dataclass(frozen=True)
class Pruned:
    keep: Bools
    min_df: int
    max_df: int
    dropped: list[DroppedWord]
    notes: list[str]


def usual_min_df(rows: int, settings: TextSettings) -> int:
    """`min_df` in rows. An automatic one may still be lowered."""
    if isinstance(settings.min_df, str):
        return next((limit for least, limit in _AUTO_MIN_DF if rows >= least), 1)
    return max(math.ceil(_in_rows(settings.min_df, rows)), 1)


def prune(words: Frequencies, settings: TextSettings) -> Pruned:
    """Apply `min_df`, `max_df` and `max_words`."""
    documents, free = words.documents, (words.documents > 0) & ~words.protected
    low, high = _limits(words, settings)
    reasons = {"max_df": free & (documents > high), "min_df": free & (documents < low)}
    keep = (documents > 0) & ~reasons["max_df"] & ~reasons["min_df"]
    if not keep.any():
        raise InputError(_nothing_left(words, settings, low, high))
    if settings.max_words is not None and keep.sum() > settings.max_words:
        kept = np.flatnonzero(keep)
        order = np.lexsort((np.array(words.spell(kept), object), -words.occurrences[kept], free[kept]))
        reasons["max_words"] = np.isin(np.arange(len(keep)), kept[order[settings.max_words :]]) & free
        keep &= ~reasons["max_words"]

    dropped = {reason: commonest(mask, documents, words.spell, reason) for reason, mask in reasons.items()}
    notes = []
    if common := dropped["max_df"][:12]:
        named = ", ".join(f"{word.word} ({word.documents / words.rows:.0%})" for word in common)
        more = int(reasons["max_df"].sum()) - len(common)
        notes.append(
            f"Left out for being in more than {high:,} of the {words.rows:,} {words.unit}: {named}"
            f"{f' and {more:,} more' if more else ''}. "
            "To keep them, set max_df: 1.0 or list them in protected_words."
        )
    if settings.min_df == "auto" and (rare := int(reasons["min_df"].sum())):
        notes.append(f"Rare words left out: {rare:,}, each in fewer than {low} {words.unit} (min_df: auto).")
    return Pruned(keep, low, high, [word for some in dropped.values() for word in some], notes)


def commonest(
    among: Bools, documents: Ints, spell: Callable[[Ints], list[str]], reason: str
) -> list[DroppedWord]:
    positions = np.flatnonzero(among & (documents > 0))
    if len(positions) > LISTED_PER_REASON:
        least = np.partition(documents[positions], -LISTED_PER_REASON)[-LISTED_PER_REASON]
        positions = positions[documents[positions] >= least]
    pairs = zip((-documents[positions]).tolist(), spell(positions), strict=True)
    return [DroppedWord(word, -rows, reason) for rows, word in heapq.nsmallest(LISTED_PER_REASON, pairs)]


def by_frequency(dropped: Sequence[DroppedWord]) -> list[DroppedWord]:
    return sorted(dropped, key=lambda word: (-word.documents, word.word))


def prune_counts(record: CorpusRecord, settings: TextSettings) -> CorpusRecord:
    """Apply the filters that the user set to a corpus that came as counts. `auto` drops nothing here."""
    counts, vocabulary = record.counts, record.vocabulary
    documents = np.bincount(counts.indices, minlength=len(vocabulary))
    protected = _listed(vocabulary, entries(settings.protected_words, "protected_words"))
    stop_words = list(entries(settings.extra_stop_words, "extra_stop_words"))
    if not isinstance(settings.stop_words, str):
        stop_words += entries(settings.stop_words, "stop_words")
    elif settings.stop_words == "auto":
        for code in settings.languages():
            stop_words += function_words(code).removed(settings.keep_negations, settings.keep_numbers)
    stopped = _listed(vocabulary, stop_words) & ~protected
    if not documents[~stopped].any():
        raise InputError(f"{'Every word is a stop word' if documents.any() else 'Every count is zero'}.")

    def spell(positions: Ints) -> list[str]:
        return [vocabulary[at] for at in positions.tolist()]

    occurrences = np.asarray(counts.sum(axis=0), np.float64).ravel()
    words = Frequencies(
        spell, record.rows, documents * ~stopped, occurrences, protected, lambda _: record.rows
    )
    limits = {"min_df": 1, "max_df": 1.0}
    explicit = {key: limit for key, limit in limits.items() if getattr(settings, key) == "auto"}
    pruned = prune(words, settings.model_copy(update=explicit))
    if pruned.keep.all():
        return record
    kept = np.flatnonzero(pruned.keep)
    return replace(
        record,
        counts=counts[:, kept],
        vocabulary=spell(kept),
        tokens=None if record.tokens is None else _kept_tokens(record.tokens, pruned.keep),
        dropped=by_frequency(
            [*record.dropped, *commonest(stopped, documents, spell, STOP_WORD), *pruned.dropped]
        ),
        notes=[*record.notes, *pruned.notes],
    )


def _listed(vocabulary: Sequence[str], listed: Sequence[str]) -> Bools:
    wanted = {fold(entry).replace(" ", "_") for entry in listed}
    return np.array([bool(wanted) and fold(word).replace(" ", "_") in wanted for word in vocabulary], bool)


def _kept_tokens(tokens: Ragged, keep: Bools) -> Ragged:
    kept = keep[tokens.values]
    positions = np.cumsum(keep, dtype=np.int32) - 1
    return Ragged(positions[tokens.values[kept]], np.append(0, np.cumsum(kept))[tokens.offsets])


def _in_rows(limit: float, rows: int) -> float:
    return limit if isinstance(limit, int) else round(limit * rows, 6)  # 0.07 * 100 is a little over 7


def _limits(words: Frequencies, settings: TextSettings) -> tuple[int, int]:
    """The fewest and the most rows that a kept word is in."""
    documents, low = words.documents, usual_min_df(words.rows, settings)

    def between(low: int, high: int) -> Bools:
        return (documents > 0) & ((low <= documents) & (documents <= high) | words.protected)

    def harmless(after: Bools, before: Bools, most_tokens: float) -> bool:
        if np.array_equal(after, before):
            return True
        tokens = words.occurrences[after].sum() / words.occurrences[before].sum()
        if tokens < 1 - most_tokens:
            return False
        rows = words.rows_with(after) / (1 - _MOST_ROWS_EMPTIED)
        return rows >= words.rows or rows >= words.rows_with(before)

    if isinstance(settings.max_df, str):
        least = 1 if settings.min_df == "auto" else low
        shares = _AUTO_MAX_DF if words.rows >= _FEWEST_ROWS_FOR_MAX_DF else ()
        every = between(least, words.rows)
        highs = (int(share * words.rows) for share in shares)
        high = next(
            (h for h in highs if harmless(between(least, h), every, _MOST_TOKENS_TOO_COMMON)), words.rows
        )
    else:
        high = math.floor(_in_rows(settings.max_df, words.rows))
    while settings.min_df == "auto" and low > 1:
        if harmless(between(low, high), between(1, high), _MOST_TOKENS_TOO_RARE):
            break
        low = low * 2 // 3
    return low, high


def _nothing_left(words: Frequencies, settings: TextSettings, low: int, high: int) -> str:
    documents = words.documents[words.documents > 0]
    if (documents <= high).any():
        return (
            f"min_df: {settings.min_df} leaves no words: it asks for {low:,} of the {words.rows:,} "
            f"{words.unit}. Set min_df to {documents[documents <= high].max()} or less, or to auto."
        )
    return (
        f"max_df: {settings.max_df} leaves no words: every word is in more than {high:,} of the "
        f"{words.rows:,} {words.unit}. Set max_df to 1.0, which is all of them, or to auto."
    )
