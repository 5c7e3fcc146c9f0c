"""From a raw text to what the scan reads: cleaned, with the tokens that are already decided set apart."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from topictk.core.errors import InputError, PluginError
from topictk.core.tokenizer import Tokenizer
from topictk.text.recipe import Recipe
from topictk.text.tokenize import cues
from topictk.text.tokenize.markup import blank_addresses, blank_markup
from topictk.text.tokenize.words import (
    INSIDE,
    UNSPACED,
    UNSPACED_RUN,
    WordRules,
    fold,
    rejoin_lines,
    segment,
    spans_in,
)
from topictk.text.word_lists import protected_form

TOKEN = "\x01"
"""Opens one token, which the word rules still apply to. A zero character closes it."""
GIVEN = "\x02"
"""Opens one token that is kept as it is."""

_PARAGRAPH_BREAK = re.compile(r"\n(?=[^\S\n]*\n)")
_ACRONYM = r"{0}\b(?<![\w@]{0})(?<!\w\.{0})(?:['’]s\b)?(?!['’@]\w|\.[a-z])"
_DOT_NET = re.compile(r"\.(?<![\w.@-]\.)[Nn](?:ET|et)\b(?![.@]\w)", re.ASCII)
_MARK_IN_NAME = regex.compile(r"(?i)\.(?=(?:js|net)\b)|(?<=\p{L}-?\d{1,9})\.(?=\d)|(?<=l)·(?=l)")
_HASHTAG = regex.compile(rf"[#＃](?=\w{{0,60}}?[{UNSPACED}])(\w{{1,60}}+)(?:#|(?!\w))")
_TYPED_AS = str.maketrans({"'": "['’׳]", '"': '["״”]', "·": "[·‧•∙]"})
"""The marks that `fold` makes one."""
_CAPITAL_I = re.compile(r"\b\w{0,64}I\w*")
_ENDING_AFTER_NUMBER = regex.compile(r"['’](?<=\p{L}-[\d.]{1,9}.)\p{L}+")
"""As in COVID-19'un, where the name is a token that ends at its number."""
_TURKISH_LETTER = re.compile("[çğıöşüəÇĞİÖŞÜƏ]")


def quoted(tokens: Iterable[str], mark: str) -> str:
    return mark + ("\0" + mark).join(tokens) + "\0"


class Splitter:
    def __init__(self, recipe: Recipe, tokenizer: Tokenizer | None = None, *, for_scan: bool = False) -> None:
        """Without a `tokenizer`, text is split by the built-in word rules."""
        settings = self._settings = recipe.settings
        self._tokenizer = tokenizer
        # The scan sees the end of a paragraph for itself.
        self._marks_paragraphs = bool(settings.phrases or recipe.negation) and not (tokenizer or for_scan)
        self._dotless_i = recipe.has_dotless_i
        self.joins = recipe.format > 1
        """The vocabulary of format 1 holds the parts of Japanese verbs, and of names such as Node.js."""
        self._acronyms = [(word, re.compile(_ACRONYM.format(word))) for word in recipe.acronyms]
        self.rules = WordRules(settings.min_length, settings.keep_numbers, recipe.acronyms)
        self.cue_tables = cues.tables(recipe.acronyms)
        # A stop entry that is not one word, such as "et al.", has to be found before the text is split.
        phrases = [] if tokenizer else [entry for entry in recipe.own_stop_words if not _is_word(entry)]
        self._protected = {protected_form(entry) for entry in recipe.protected_words}
        self._listed = _any_of([*recipe.protected_words, *phrases])
        self.always_prepares = bool(self._listed or self._dotless_i or tokenizer or not self.joins)
        """Otherwise, a text that has no cue can be scanned as it is."""
        self.leaves_addresses = (
            for_scan and settings.strip_markup and self.joins and not (tokenizer or self._listed)
        )
        """An address is one chunk to the scan, and so is quicker to remove there, once for all its copies."""

    def clean(self, text: str, needs: int = cues.ANY) -> str:
        """A text of the same length, without markup. `needs` are its cues, if they are known."""
        if needs & cues.CONTROL:
            text = text.replace("\0", " ").replace(TOKEN, " ").replace(GIVEN, " ")
        if self._settings.tokenizer == "whitespace":
            return text
        if self._settings.strip_markup:
            text = blank_markup(text, needs)
            text = text if self.leaves_addresses else blank_addresses(text)
        return rejoin_lines(text) if needs & cues.LINE_END_HYPHEN else text

    def pieces(self, cleaned: str, needs: int = cues.ANY) -> Iterator[tuple[str, str | None]]:
        """The whole text as (piece, word): a word settled here, "" for a stop phrase, None for the rest."""
        if self._marks_paragraphs:  # no phrase joins a title to its text
            cleaned = _PARAGRAPH_BREAK.sub(".", cleaned)
        settled = sorted(self._settled(cleaned, needs), key=lambda found: found[0])
        if self._dotless_i:
            cleaned = _CAPITAL_I.sub(lambda word: _with_dotless_i(word[0]), cleaned)
            cleaned = _ENDING_AFTER_NUMBER.sub(lambda ending: " " * len(ending[0]), cleaned)
        if not self.joins and self._settings.tokenizer == "words":
            cleaned = _MARK_IN_NAME.sub(";", cleaned)
        done = 0
        for start, stop, word in settled:
            if start >= done:
                yield cleaned[done:start], None
                yield cleaned[start:stop], word
                done = stop
        yield cleaned[done:], None

    def prepare(self, cleaned: str, needs: int = cues.ANY) -> str:
        if not (self.always_prepares or needs & (cues.ACRONYM | cues.DOT_NET)):
            return self._prepare_plain(cleaned, needs)
        return "".join(
            self._prepare_plain(text, needs) if word is None else quoted([word], GIVEN)
            for text, word in self.pieces(cleaned, needs)
        )

    def _settled(self, text: str, needs: int) -> Iterator[tuple[int, int, str]]:
        """The words that would be lost if the text were split and lower-cased first."""
        yield from self._listed_words(text)
        if self._settings.tokenizer == "words":
            for at, (acronym, pattern) in enumerate(self._acronyms):
                for match in pattern.finditer(text) if needs & cues.of_acronym(at) else ():
                    if among_small_letters(text, *match.span()):
                        yield *match.span(), acronym
            if self.joins and needs & cues.DOT_NET:
                yield from ((*match.span(), ".net") for match in _DOT_NET.finditer(text))
        elif self._settings.tokenizer == "tweet" and self.joins and needs & cues.UNSPACED:
            yield from ((*match.span(), f"#{fold(match[1])}") for match in _HASHTAG.finditer(text))

    def _listed_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        for match in self._listed.finditer(text) if self._listed else ():
            forms = (protected_form(match[0]), protected_form(match[0].lower()))
            yield *match.span(), next((form for form in forms if form in self._protected), "")

    def _prepare_plain(self, text: str, needs: int) -> str:
        if self._tokenizer is None:
            if not needs & cues.UNSPACED or text.isascii():
                return text
            return UNSPACED_RUN.sub(lambda run: quoted(segment(run[0], self.joins), TOKEN), text)
        name = self._settings.tokenizer
        if not self.joins and name in ("tweet", "treebank"):
            text = UNSPACED_RUN.sub(lambda run: " ".join(segment(run[0], joins=False)), text)
        try:
            return quoted(self._tokenizer.split(text), GIVEN if name == "whitespace" else TOKEN)
        except InputError:
            raise
        except Exception as error:
            raise PluginError(f"The tokenizer {name!r} failed: {error!r}") from error


def _is_word(entry: str) -> bool:
    # Published lists hold punctuation too, which is never a word anyway.
    return not any(map(str.isalnum, entry)) or spans_in(entry) == [(0, len(entry), entry)]


def among_small_letters(text: str, start: int, stop: int) -> bool:
    """Capitals mean nothing where the text around them is in capitals too."""
    around = text[max(start - 12, 0) : start] + text[stop : stop + 12]
    return sum(map(str.isupper, around)) <= sum(map(str.islower, around))


@lru_cache(100_000)
def _with_dotless_i(word: str) -> str:
    """Turkish I is the capital of ı, but not in a foreign name such as Instagram."""
    import simplemma

    turkish = word.replace("I", "ı")
    known = _TURKISH_LETTER.search(word) or (len(word) > 2 and simplemma.is_known(turkish.lower(), lang="tr"))
    return turkish if known else word


def _any_of(entries: list[str]) -> regex.Pattern[str] | None:
    """A pattern for the longest of `entries` that stands as whole words."""
    spaced: list[str] = []
    unspaced: list[str] = []
    for entry in sorted(entries, key=lambda entry: (-len(entry), entry)):
        in_capitals = protected_form(entry) != protected_form(entry.lower())
        parts = (entry if in_capitals else fold(entry)).split()
        pattern = r"\s+".join(map(regex.escape, parts)).translate(_TYPED_AS)
        group = unspaced if UNSPACED_RUN.match(entry) else spaced
        group.append(pattern if in_capitals else f"(?i:{pattern})")
    if spaced:
        unspaced.append(rf"(?<!{INSIDE})(?:{'|'.join(spaced)})(?!{INSIDE}|['’]t\b)")
    return regex.compile("|".join(unspaced)) if unspaced else None
