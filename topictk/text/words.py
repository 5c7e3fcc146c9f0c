"""What a word is, and how its spellings are made one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import regex

from topictk.text.markup import PAD

LONGEST_WORD = 64
"""Anything longer is an encoded attachment or the like."""

# Thai, Lao, Burmese, Khmer, kana and Han: the scripts that are written without spaces.
UNSPACED = (
    r"\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u309a\u309d-\u309f"
    r"\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
UNSPACED_RUN = re.compile(rf"[{UNSPACED}]{{1,2000}}")

_INVISIBLE = r"\xad\u200c-\u200f\u2060\ufeff"
_LETTER = rf"[^\P{{L}}{UNSPACED}]"
INSIDE = rf"(?:(?V1)[[\p{{L}}\p{{M}}\p{{Nd}}₀-₉{_INVISIBLE}]--[{UNSPACED}]])"
"""A character that can stand inside a word."""
_HYPHEN = r"[-‐‑]"
_APOSTROPHES = "'’‘`´ʼ"
_PREFIXES = "anti|co|de|ex|inter|intra|multi|neo|non|post|pre|pro|re|sci|semi|sub|un|wi"

# The scan in kernels.py cuts text only where this cannot match. Change the two together.
_WORD = rf"""
    (?=[\p{{L}}\p{{Nd}}])(?={INSIDE})
    (?: (?:{_LETTER}\.){{1,8}}{_LETTER}(?!{INSIDE})                     # u.s.
      | {_LETTER}{{1,2}}&{PAD}*+{_LETTER}(?!{INSIDE})                   # r&d
      | [a-zA-Z](?:\+\+|\#)(?!{_LETTER})                                # c++
      | (?:(?<!{INSIDE}{_HYPHEN})                                       # x-ray, co-operate
           (?:{_LETTER}{_HYPHEN}(?={_LETTER}{{3}})|(?i:{_PREFIXES}){_HYPHEN}(?={_LETTER}{{2}})))?+
        (?:\d++[.,](?=\d))*+                                            # 2.5kg
        {INSIDE}++(?:[_{_APOSTROPHES}]{INSIDE}++)*+                     # o'clock, new_york
        (?:{_HYPHEN}\d{{1,3}}(?!{INSIDE}))?+                            # covid-19
    )"""
WORD = regex.compile(_WORD, regex.VERBOSE)
WORD_OR_PUNCTUATION = regex.compile(rf"{_WORD}|[^\s\-‐‑{_INVISIBLE}{UNSPACED}]", regex.VERBOSE)
"""For phrases, which must not span punctuation."""

# With the Arabic and Hebrew vowel signs and the Cyrillic stress mark, which are all optional.
_IGNORED = re.compile(
    rf"[{_INVISIBLE}\ufe00-\ufe0f\u0640\u064b-\u0652\u0591-\u05bd]|(?<=[аеиоуыэюя])\u0301", re.IGNORECASE
)
_APOSTROPHE = re.compile(f"[{_APOSTROPHES}]")
_CLITIC = re.compile(
    r"^(?:[cdjlmnst]|(?:jus|lors|puis|quoi|quel)?qu|(?:a|da|de|ne|su|que)ll|quest|un)'(?=[aeiouyhàâéèêîôœ])"
    r"|(?:'(?:s|d|m|ll|re|ve))+$|'$"
)
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_ANY_LETTER = regex.compile(r"\p{L}")
_SHORT_WORD = regex.compile(r"[\p{Han}\p{Hangul}]")
_EMOJI = regex.compile(r"\p{Extended_Pictographic}")
_NOT_PUNCTUATION = regex.compile(r"[\p{L}\p{N}\p{So}]")
_BROKEN_AT_LINE_END = re.compile(rf"[-{PAD}](?<=[a-zß-ÿа-я].)\r?\n(?=[a-zß-ÿа-я])")


def fold(token: str) -> str:
    """One spelling for a token's variants in case, composition, width, hyphen and apostrophe."""
    if token.isascii():
        return token.lower().replace("`", "'")
    token = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", _IGNORED.sub("", token))).lower()
    # Lower-casing leaves a second dot on Turkish İ, and NFKC takes the Thai vowel "am" apart.
    return token.replace("i\u0307", "i").replace("\u0e4d\u0e32", "\u0e33").replace("‐", "-")


def as_given(token: str) -> str:
    """A token that the user made. It stays as it is, unless it is only punctuation."""
    return "_".join(unicodedata.normalize("NFC", token).split()) if _NOT_PUNCTUATION.search(token) else ""


def rejoin_lines(text: str) -> str:
    """Mend words that a hyphen broke at the end of a line, keeping every position."""
    return _BROKEN_AT_LINE_END.sub(lambda match: PAD * len(match[0]), text) if "\n" in text else text


def segment(run: str) -> Iterator[str]:
    """The words of a match of UNSPACED_RUN, by ICU's dictionaries, which go by script and not by locale."""
    from icu4py.breakers import WordBreaker

    return iter(WordBreaker(run, "zh"))


def token_spans(text: str, pattern: regex.Pattern[str]) -> list[tuple[int, int]]:
    """Where `pattern` matches, and where the words of unspaced scripts stand, in order."""
    spans = [match.span() for match in pattern.finditer(text)]
    for run in () if text.isascii() else UNSPACED_RUN.finditer(text):
        spans += pairwise(accumulate(map(len, segment(run[0])), initial=run.start()))
    return sorted(spans)


@dataclass(frozen=True)
class WordRules:
    min_length: int = 2
    keep_numbers: bool = False

    def word(self, token: str) -> str:
        """The word that a token stands for, or "" if it is punctuation, a number, too short or too long."""
        word = fold(token)
        if not word.isalpha():
            if "'" in word and len(word) <= LONGEST_WORD:
                word = _CLITIC.sub("", word)  # l'eau, company's
            if "." in word and _INITIALS.fullmatch(word):
                word += "."
            if not _ANY_LETTER.search(word):
                wanted = self.keep_numbers and word[:1].isdecimal()
                if not wanted and not (_EMOJI.match(token) and token > "\u2500"):
                    return ""
                return "".join((word if wanted else token).split())[:LONGEST_WORD]
            word = "_".join(word.split())
        long_enough = len(word) >= self.min_length or _SHORT_WORD.match(word)
        return word if long_enough and len(word) <= LONGEST_WORD else ""
