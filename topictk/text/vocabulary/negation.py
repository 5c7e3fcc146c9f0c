"""Join a negation to the word that it turns, so that "not very good" counts as not_good and not as good."""

from collections.abc import Iterator

import numpy as np

from topictk.core.ragged import Ragged
from topictk.numerics.arrays import Bools, Ints
from topictk.text.languages import function_words
from topictk.text.recipe import REACH, Negation, Recipe
from topictk.text.tokenize.byte_kernels import PUNCTUATION
from topictk.text.tokenize.spellings import GAP
from topictk.text.tokenize.stream import Stream
from topictk.text.vocabulary.pruning import usual_min_df
from topictk.text.vocabulary.terms import Terms

_RULES = {
    "en": ("not", "only just but and or because if than", "like enough well ok okay again"),
    "de": ("nicht", "nur aber sondern und oder", ""),
    "es": ("no", "solo sólo pero sino", ""),
    "fr": ("pas", "seulement mais et ou", ""),
    "it": ("non", "solo ma", ""),
    "nl": ("niet", "alleen maar en of", ""),
    "pt": ("não", "só apenas mas ou", ""),
}
"""(marker, barriers, targets) of the languages in which a negation stands before its word."""


def learn_negation(stream: Stream, recipe: Recipe, rules: Terms, counted: Bools) -> Negation | None:
    """The main language's rule, if it is wanted and the text has a use for it.

    A long text says what it is about in other words too, and loses little with its negations.
    """
    settings, code = recipe.settings, recipe.languages[0].code
    if not settings.join_negations or code not in _RULES:
        return None
    if settings.join_negations == "auto" and (
        settings.keep_negations or settings.stop_words != "auto" or not stream.has_short_rows()
    ):
        return None
    marker, barriers, targets = _RULES[code]
    # In Portuguese, "no" is "in the".
    others = [function_words(language.code) for language in recipe.languages[1:]]
    words = function_words(code).negations.difference(*(other.every - other.negations for other in others))
    negation = Negation(
        marker=marker,
        words=tuple(sorted(words)),
        barriers=tuple(barriers.split()),
        targets=tuple(word for word in targets.split() if word not in rules.own_stop_words),
    )
    holders, found = np.zeros(len(stream.numbers), np.int64), 0
    for first, block, places, turned in _negations(stream, negation, rules):
        rows = np.searchsorted(block.offsets, places, "right") - 1
        kept = (turned > places) & counted[first + rows]
        np.add.at(holders, np.unique(rows[kept] << 32 | block.values[turned[kept]]) & 0xFFFFFFFF, 1)
        found += len(np.unique(rows))
    joined = np.flatnonzero(holders >= usual_min_df(int(counted.sum()), settings))
    spelled = tuple(sorted(stream.spelled(joined)))
    wanted = found > 1 or settings.join_negations is True
    return negation.model_copy(update={"joined": spelled}) if wanted else None


def join_negations(stream: Stream, negation: Negation | None, rules: Terms) -> None:
    """Replace each negation and its word by one word, or by the marker alone if that would be too rare."""
    if negation is None:
        return
    words = stream.numbers.find(negation.joined)
    words = words[words != GAP]
    made = stream.include([negation.marker, *(f"{negation.marker}_{word}" for word in stream.spelled(words))])
    negated = np.full(len(stream.numbers), made[0], np.int32)
    negated[words] = made[1:]
    for _, block, places, turned in _negations(stream, negation, rules):
        words = negated[block.values[turned]]
        block.values[places] = GAP
        block.values[turned] = words


def _negations(stream: Stream, negation: Negation, rules: Terms) -> Iterator[tuple[int, Ragged, Ints, Ints]]:
    """Each block after its first row's number, with the places of its negations and of their words.

    A negation that has no word has its own place there.
    """
    negates = stream.among(set(negation.words) - rules.protected)
    bars = negates | stream.among([*negation.barriers, *rules.protected])
    passed = stream.stop_words(rules) & ~stream.among(negation.targets)
    for (first, block), breaks in zip(stream, stream.breaks, strict=True):
        places = np.flatnonzero(negates.take(block.values))
        ends = block.offsets[np.searchsorted(block.offsets, places, "right")]
        turned, looking = places.copy(), np.arange(len(places))
        for step in range(1, REACH + 1):
            looking = looking[places[looking] + step < ends[looking]]
            at = places[looking] + step
            words = block.values[at]
            free = ~bars[words] & (breaks[at] & PUNCTUATION == 0)
            turned[looking[free & ~passed[words]]] = at[free & ~passed[words]]
            looking = looking[free & passed[words]]
        yield first, block, places, turned
