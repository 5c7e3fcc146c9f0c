"""Find a corpus's words in raw text, however they are written there, so that they can be highlighted."""

import re
from functools import lru_cache
from itertools import compress
from typing import TypeAlias

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.ragged import Ragged
from topictk.text.recipe import REACH, Negation, Recipe
from topictk.text.row_languages import RowLanguages
from topictk.text.tokenize.splitting import Splitter
from topictk.text.tokenize.words import as_given, spans_in
from topictk.text.vocabulary.terms import Terms

_BETWEEN_SPACES = re.compile(r"\S+")


_Span: TypeAlias = tuple[int, int, str]
"""(start, stop, word or term)"""


def word_spans(corpus: CorpusRecord, text: str) -> list[tuple[int, int, int]]:
    """(start, stop, position in the vocabulary) of each kept word or phrase in `text`, in order."""
    if "text" not in corpus.recipe:
        return []
    return corpus.remember("word finder", lambda: _Finder(corpus)).find(text)


def counted_as(corpus: CorpusRecord, entry: str) -> list[int]:
    """The vocabulary positions that a word or phrase is counted under: its own, and its longer phrases'.

    A phrase that was not joined is counted under its words.
    """
    if "text" not in corpus.recipe:
        return []
    return corpus.remember("word finder", lambda: _Finder(corpus)).counted_as(entry.replace("_", " "))


class _Finder:
    """The steps of `apply_recipe` for one short text, keeping positions."""

    def __init__(self, corpus: CorpusRecord) -> None:
        recipe = Recipe.of(corpus)
        self._splitter = Splitter(recipe)
        self._word = lru_cache(100_000)(self._splitter.rules.word)
        self._negation = recipe.negation
        self._terms = Terms(recipe)
        self._languages = RowLanguages(recipe)
        self._rounds = [set(pairs) for pairs in recipe.phrases]
        self._positions = recipe.positions(corpus.vocabulary)
        # A plugin's tokenizer may be absent, so its unusual tokens are recognised by their spelling.
        self._has_other_tokens = recipe.settings.tokenizer != "words" or recipe.pretokenised

    def find(self, text: str) -> list[tuple[int, int, int]]:
        positions = self._positions
        return [
            (start, stop, positions[term]) for start, stop, term in self._terms_in(text) if term in positions
        ]

    def counted_as(self, entry: str) -> list[int]:
        terms = [term for _, _, term in self._terms_in(entry)]
        whole, negated = f"_{'_'.join(terms)}_", f"{self._negation.marker}_" if self._negation else " "
        holders = [
            position
            for term, position in self._positions.items()
            if whole in f"_{term}_" and term.startswith(negated) == whole[1:].startswith(negated)
        ]
        return holders or [self._positions[term] for term in terms if term in self._positions]

    def _terms_in(self, text: str) -> list[_Span]:
        spans = self._words(text)
        if self._negation:
            spans = self._negated(text, spans, self._negation)
        words = {word for _, _, word in spans}
        language, stop_lists = self._language([word for _, _, word in spans])
        kept = words.difference(*(words & listed for listed in stop_lists))
        terms = {word: self._terms.term(word, language) for word in kept}
        spans = [(start, stop, terms.get(word, "")) for start, stop, word in spans]
        for pairs in self._rounds:
            spans = _joined(spans, pairs)
        return [span for span in spans if span[2]]

    def _negated(self, text: str, spans: list[_Span], negation: Negation) -> list[_Span]:
        """Each negation as one span with the word that it turns."""
        terms = self._terms
        negations = set(negation.words) - terms.protected
        joined: list[_Span] = []
        done = 0
        for at, (start, stop, word) in enumerate(spans):
            if at < done:
                continue
            if word in negations:
                word = negation.marker
                for place, (first, last, other) in enumerate(spans[at + 1 : at + 1 + REACH], at + 1):
                    if other in negations or other in negation.barriers or other in terms.protected:
                        break
                    if not other and not text[first].isalnum():
                        break
                    stopped = any(other in words for words in (terms.own_stop_words, *terms.stop_words))
                    if other in negation.targets or (other and not stopped):
                        word += f"_{other}" * (other in negation.joined)
                        stop, done = last, place + 1
                        break
            joined.append((start, stop, word))
        return joined

    def _words(self, text: str) -> list[_Span]:
        spans: list[_Span] = []
        at = 0
        for piece, settled in self._splitter.pieces(self._splitter.clean(text)):
            if settled is not None:
                spans.append((at, at + len(piece), settled))
            elif self._has_other_tokens:
                for match in _BETWEEN_SPACES.finditer(piece):
                    spans += self._whole_or_split(match[0], at + match.start())
            else:
                spans += self._split(piece, at)
            at += len(piece)
        return spans

    def _split(self, text: str, at: int) -> list[_Span]:
        spans = spans_in(text, self._splitter.joins)
        return [(at + start, at + stop, self._word(token)) for start, stop, token in spans]

    def _whole_or_split(self, token: str, at: int) -> list[_Span]:
        bare = token.rstrip(".,;:!?)\"'”")
        for spelling, word in ((token, as_given(token)), (bare, self._word(bare))):
            if self._terms.term(word, 0) in self._positions:
                stop = at + len(spelling)
                return [(at, stop, word), *self._split(token[len(spelling) :], stop)]
        return self._split(token, at)

    def _language(self, words: list[str]) -> tuple[int, list[frozenset[str]]]:
        """The language of a text with these words, and the lists of stop words that apply to it."""
        lists, own = self._terms.stop_words, self._terms.own_stop_words
        if len(lists) == 1:
            return 0, [*lists, own]
        numbers = {word: number for number, word in enumerate(dict.fromkeys(["", *words]))}
        row = Ragged(np.array([numbers[word] for word in words], np.int32), np.array([0, len(words)]))
        best, present = self._languages.of(row, numbers, list(numbers))
        return int(best[0]), [*compress(lists, present[0]), own]


def _joined(spans: list[_Span], pairs: set[tuple[str, str]]) -> list[_Span]:
    joined: list[_Span] = []
    before = ""
    for span in spans:
        if before and (before, span[2]) in pairs:
            joined[-1] = joined[-1][0], span[1], f"{before}_{span[2]}"
            before = ""
        else:
            joined.append(span)
            before = span[2]
    return joined
