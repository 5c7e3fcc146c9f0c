"""Decide a training corpus's vocabulary: stop words, stems, phrases, then the frequency limits."""

from dataclasses import dataclass

import numpy as np

from topictk.core.corpus import DroppedWord
from topictk.core.errors import InputError
from topictk.numerics.arrays import Bools, Ints
from topictk.text.languages import function_words
from topictk.text.recipe import Recipe
from topictk.text.tokenize.stream import Stream
from topictk.text.vocabulary import pruning
from topictk.text.vocabulary.phrases import learn_phrases
from topictk.text.vocabulary.terms import Terms


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    positions: Ints
    """For each of the stream's terms, its position in `words`, or -1."""
    recipe: Recipe
    """With what was learned."""
    dropped: list[DroppedWord]
    notes: list[str]


def learn_vocabulary(stream: Stream, recipe: Recipe, rules: Terms, counted: Bools, unit: str) -> Vocabulary:
    """Learn from the `counted` rows. The stream is left with its stop words out and its phrases joined."""
    settings, rows = recipe.settings, int(counted.sum())
    documents, occurrences = stream.frequencies(counted)
    stopped = stream.stop_words(rules)
    stop_words = pruning.commonest(stopped, documents, stream.spelled, pruning.STOP_WORD)
    stream.reduce(recipe, rules)
    first_phrase = len(stream.numbers)

    phrases = learn_phrases(stream, settings, counted, pruning.usual_min_df(rows, settings), rules.protected)

    if rules.merges_forms or phrases or len(recipe.languages) > 1:
        documents, occurrences = stream.frequencies(counted)
    else:  # the terms are still the words, so a second pass would tell nothing new
        documents, occurrences = documents * ~stopped, occurrences * ~stopped
    recipe = recipe.model_copy(update={"phrases": tuple(phrases)})
    is_word = np.arange(len(stream.numbers)) < first_phrase
    return choose_words(stream, recipe, rules, counted, unit, (documents, occurrences), is_word, stop_words)


def choose_words(
    stream: Stream,
    recipe: Recipe,
    rules: Terms,
    counted: Bools,
    unit: str,
    tallies: tuple[Ints, Ints],
    is_word: Bools,
    stop_words: list[DroppedWord],
) -> Vocabulary:
    """Spell and prune the terms, given `stream.frequencies`. A term that is not a word is a phrase."""
    settings, rows, (documents, occurrences) = recipe.settings, int(counted.sum()), tallies
    if not documents.any():
        raise InputError("Every word in the documents is a stop word. Set stop_words: none to keep them.")

    shown: Ints = np.arange(len(stream.numbers))
    if rules.merges_forms:  # a lemma is readable as it is
        readable = is_word & (settings.lemmas and any(rules.reducers))
        shown = _commonest_forms(
            stream, counted, readable, len(recipe.languages) == 1 and not any(rules.variants)
        )
    protected = stream.among(rules.protected)
    if settings.keep_negations and settings.max_df == "auto":  # or "not" would go for being common
        negations = frozenset().union(*(function_words(own.code).negations for own in recipe.languages))
        protected |= (2 * documents > rows) & stream.among(negations)[shown]

    def spell(terms: Ints) -> list[str]:
        return stream.numbers.words(shown[terms])

    frequencies = pruning.Frequencies(spell, rows, documents, occurrences, protected, stream.rows_with, unit)
    pruned = pruning.prune(frequencies, settings)

    kept = np.flatnonzero(pruned.keep)
    spelled = spell(kept)
    words = sorted(dict.fromkeys(spelled))  # two languages' stems can have one spelling
    position_of = {word: position for position, word in enumerate(words)}
    positions = np.full(len(stream.numbers), -1)
    positions[kept] = [position_of[word] for word in spelled]
    kept = kept[np.argsort(positions[kept])]  # the order of the rows must not reach the recipe
    pairs = zip(stream.numbers.words(kept), positions[kept].tolist(), strict=True)
    terms = dict(pairs if len(words) == len(kept) else sorted(pairs))
    learned = {
        "terms": terms if rules.merges_forms else None,
        "min_df": pruned.min_df,
        "max_df": pruned.max_df,
    }
    dropped = pruning.by_frequency(
        [word for word in stop_words if word.word not in position_of] + pruned.dropped
    )
    return Vocabulary(words, positions, recipe.model_copy(update=learned), dropped, pruned.notes)


def _commonest_forms(stream: Stream, counted: Bools, readable: Bools, as_read: bool) -> Ints:
    """The terms, with all but the `readable` replaced by their commonest form, and in a tie their shortest.

    Unless the forms are still the words `as_read`, several may be spelled alike.
    """
    occurrences = stream.occurrences(counted)
    used = np.flatnonzero((occurrences > 0) & (stream.term_of > 0) & ~readable[stream.term_of])
    terms, spellings, occurrences = stream.term_of[used], stream.spelling_of[used], occurrences[used]
    if not as_read:
        pairs, alike = np.unique(terms.astype(np.int64) << 32 | spellings, return_inverse=True)
        terms, spellings = np.divmod(pairs, 1 << 32)
        occurrences = np.bincount(alike, occurrences).astype(np.int64)
    shown, most = np.arange(len(stream.numbers)), np.zeros(len(stream.numbers), np.int64)
    np.maximum.at(most, terms, occurrences)
    best = np.flatnonzero(occurrences == most[terms])
    shown[terms[best]] = spellings[best]
    tied = best[np.bincount(terms[best])[terms[best]] > 1]
    words = stream.numbers.words(spellings[tied])
    ranked = sorted(zip(map(len, words), words, terms[tied].tolist(), spellings[tied].tolist(), strict=True))
    chosen = {term: spelling for _, _, term, spelling in reversed(ranked)}
    shown[list(chosen)] = list(chosen.values())
    return shown
