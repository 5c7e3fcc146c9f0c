"""Find a corpus's words in raw text, however they are written there, so that they can be highlighted."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.ragged import Ragged
from topictk.text.detection import Markers
from topictk.text.recipe import Recipe
from topictk.text.splitting import Splitter
from topictk.text.terms import Terms
from topictk.text.words import as_given, token_finder

_BETWEEN_SPACES = re.compile(r"\S+")


class _Span(NamedTuple):
    start: int
    stop: int
    word: str


def word_spans(corpus: CorpusRecord, text: str) -> list[tuple[int, int, int]]:
    """(start, stop, position in the vocabulary) of each kept word or phrase in `text`, in order."""
    if "text" not in corpus.recipe:
        return []
    return corpus.remember("word finder", lambda: _Finder(corpus)).find(text)


class _Finder:
    """The steps of `apply_recipe` for one short text, keeping positions."""

    def __init__(self, corpus: CorpusRecord) -> None:
        recipe = Recipe.of(corpus)
        self._splitter = Splitter(recipe)
        self._word = lru_cache(100_000)(self._splitter.rules.word)
        self._spans = token_finder(recipe.settings.phrases).spans
        self._terms = Terms(recipe)
        self._markers = Markers([language.markers for language in recipe.languages])
        self._rounds = [set(pairs) for pairs in recipe.phrases]
        self._positions = recipe.positions(corpus.vocabulary)
        # A plugin's tokenizer may be absent, so its unusual tokens are recognised by their spelling.
        self._has_other_tokens = recipe.settings.tokenizer != "words" or recipe.pretokenised

    def find(self, text: str) -> list[tuple[int, int, int]]:
        words = list(self._words(text))
        language, stop_lists = self._language([span.word for span in words])
        stopped = {span.word for span in words}
        stopped = set().union(*(stopped & listed for listed in stop_lists))
        term = self._terms.term
        spans = [
            (start, stop, "" if word in stopped else term(word, language)) for start, stop, word in words
        ]
        for pairs in self._rounds:
            spans = _joined(spans, pairs)
        positions = self._positions
        return [(start, stop, positions[term]) for start, stop, term in spans if term and term in positions]

    def _words(self, text: str) -> Iterator[_Span]:
        at = 0
        for piece, listed in self._splitter.pieces(self._splitter.clean(text)):
            if listed is not None:
                yield _Span(at, at + len(piece), listed)
            elif self._has_other_tokens:
                for match in _BETWEEN_SPACES.finditer(piece):
                    yield from self._whole_or_split(match[0], at + match.start())
            else:
                yield from self._split(piece, at)
            at += len(piece)

    def _split(self, text: str, at: int) -> list[_Span]:
        spans = self._spans(text)
        return [_Span(at + start, at + stop, self._word(text[start:stop])) for start, stop in spans]

    def _whole_or_split(self, token: str, at: int) -> list[_Span]:
        bare = token.rstrip(".,;:!?)\"'”")
        for spelling, word in ((token, as_given(token)), (bare, self._word(bare))):
            if self._terms.term(word, 0) in self._positions:
                stop = at + len(spelling)
                return [_Span(at, stop, word), *self._split(token[len(spelling) :], stop)]
        return self._split(token, at)

    def _language(self, words: list[str]) -> tuple[int, list[frozenset[str]]]:
        """The text's language, and the lists of stop words that apply to it."""
        lists = self._terms.stop_words
        if len(lists) == 1:
            return 0, [*lists, self._terms.own_stop_words]
        numbers = {word: number for number, word in enumerate(set(words))}
        row = Ragged(np.arange(len(numbers)), np.array([0, len(numbers)]))
        best, present = self._markers.languages(row, numbers)
        return int(best[0]), [*(lists[at] for at in np.flatnonzero(present[0])), self._terms.own_stop_words]


def _joined(spans: list[tuple[int, int, str]], pairs: set[tuple[str, str]]) -> list[tuple[int, int, str]]:
    joined: list[tuple[int, int, str]] = []
    free = False
    for start, stop, term in spans:
        if free and (joined[-1][2], term) in pairs:
            joined[-1] = joined[-1][0], stop, f"{joined[-1][2]}_{term}"
            free = False
        else:
            joined.append((start, stop, term))
            free = True
    return joined
