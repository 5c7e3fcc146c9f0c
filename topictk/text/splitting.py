"""From a raw text to what the scan reads: cleaned, with the tokens that are already decided set apart."""

import re
from collections.abc import Iterable, Iterator

import regex

from topictk.core.errors import PluginError
from topictk.core.tokenizer import Tokenizer
from topictk.text.markup import blank_markup
from topictk.text.recipe import Recipe
from topictk.text.word_lists import protected_form
from topictk.text.words import INSIDE, UNSPACED_RUN, WORD, WordRules, fold, rejoin_lines, segment

TOKEN = "\x01"
"""Opens one token, which the word rules still apply to. A zero character closes it."""
GIVEN = "\x02"
"""Opens one token that is kept as it is."""

_PARAGRAPH_BREAK = re.compile(r"\n(?=[^\S\n]*\n)")


def quoted(tokens: Iterable[str], mark: str) -> str:
    return mark + ("\0" + mark).join(tokens) + "\0"


class Splitter:
    def __init__(self, recipe: Recipe, tokenizer: Tokenizer | None = None) -> None:
        """Without a `tokenizer`, text is split by the built-in word rules."""
        settings = self._settings = recipe.settings
        self._tokenizer = tokenizer
        self.rules = WordRules(settings.min_length, settings.keep_numbers)
        # A stop entry that is not one word, such as "et al.", has to be found before the text is split.
        phrases = [] if tokenizer else [entry for entry in recipe.own_stop_words if not _is_word(entry)]
        self._protected = {protected_form(entry) for entry in recipe.protected_words}
        self._listed = _any_of([*recipe.protected_words, *phrases])

    def clean(self, text: str) -> str:
        """A text of the same length, without markup."""
        for control in ("\0", TOKEN, GIVEN):
            if control in text:
                text = text.replace(control, " ")
        if self._settings.tokenizer == "whitespace":
            return text
        return rejoin_lines(blank_markup(text) if self._settings.strip_markup else text)

    def pieces(self, cleaned: str) -> Iterator[tuple[str, str | None]]:
        """The whole text as (piece, word): a protected word, "" for a stop phrase, None for plain text."""
        if self._settings.phrases and not self._tokenizer:
            cleaned = _PARAGRAPH_BREAK.sub(".", cleaned)  # so that no phrase joins a title to its text
        done = 0
        for match in self._listed.finditer(cleaned) if self._listed else ():
            forms = (protected_form(match[0]), protected_form(match[0].lower()))
            yield cleaned[done : match.start()], None
            yield match[0], next((form for form in forms if form in self._protected), "")
            done = match.end()
        yield cleaned[done:], None

    def prepare(self, cleaned: str) -> str:
        if not self._listed and not self._settings.phrases:
            return self._prepare_plain(cleaned)
        return "".join(
            self._prepare_plain(piece) if word is None else quoted([word], GIVEN)
            for piece, word in self.pieces(cleaned)
        )

    def _prepare_plain(self, text: str) -> str:
        if self._tokenizer is None:
            if text.isascii():
                return text
            return UNSPACED_RUN.sub(lambda run: quoted(segment(run[0]), TOKEN), text)
        name = self._settings.tokenizer
        try:
            return quoted(self._tokenizer.split(text), GIVEN if name == "whitespace" else TOKEN)
        except Exception as error:
            raise PluginError(f"The tokenizer {name!r} failed: {error!r}") from error


def _is_word(entry: str) -> bool:
    if UNSPACED_RUN.fullmatch(entry):
        return len(list(segment(entry))) == 1
    # Published lists hold punctuation too, which is never a word anyway.
    return not any(map(str.isalnum, entry)) or bool(WORD.fullmatch(entry))


def _any_of(entries: list[str]) -> regex.Pattern[str] | None:
    """A pattern for the longest of `entries` that stands as whole words."""
    spaced, unspaced = [], []
    for entry in sorted(entries, key=lambda entry: (-len(entry), entry)):
        in_capitals = protected_form(entry) != protected_form(entry.lower())
        parts = (entry if in_capitals else fold(entry)).split()
        pattern = r"\s+".join(map(regex.escape, parts)).replace("'", "['’]")
        group = unspaced if UNSPACED_RUN.match(entry) else spaced
        group.append(pattern if in_capitals else f"(?i:{pattern})")
    if spaced:
        unspaced.append(rf"(?<!{INSIDE})(?:{'|'.join(spaced)})(?!{INSIDE}|['’]t\b)")
    return regex.compile("|".join(unspaced)) if unspaced else None
