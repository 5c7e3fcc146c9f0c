"""What a word is, and how its spellings are made one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

import regex

from topictk.text.tokenize import japanese
from topictk.text.tokenize.cues import ACRONYMS
from topictk.text.tokenize.markup import PAD

LONGEST_WORD = 64
"""Anything longer is an encoded attachment or the like."""
LONGEST_TOKEN = 500
"""Nothing longer is even normalised, which takes quadratic time on a pile of accents."""

# Thai, Lao, Burmese, Khmer, kana and Han: the scripts that are written without spaces.
UNSPACED = (
    r"\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u309a\u309d-\u309f"
    r"\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
UNSPACED_RUN = re.compile(rf"[{UNSPACED}]{{1,2000}}")

_INVISIBLE = r"\xad\u200c-\u200f\u2060\ufeff"
INSIDE = rf"(?:(?V1)[[\p{{L}}\p{{M}}\p{{Nd}}₀-₉{_INVISIBLE}]--[{UNSPACED}]])"
"""A character that can stand inside a word."""
_HYPHEN = r"[-‐‑]"
_APOSTROPHES = "'’‘`´ʼ"
_PREFIXES = "anti|co|de|ex|inter|intra|multi|neo|non|post|pre|pro|re|sci|semi|sub|un|wi"
_VERSION = r"(?:\.\d{1,2}){1,2}"
_KANA = re.compile("[ぁ-ヺ]")


def _word_pattern(letter: str, inside: str) -> str:
    # col·legi, ג׳ודו, מנכ"ל, and the Armenian marks of stress
    marks = r"""|(?<=[lL])[·‧•∙](?=[lL])|[׳՛՜՞]|(?<=[א-ת])["״”](?=[א-ת](?:ים|ית|ות)?(?![א-ת]))"""
    name = rf"""
        \.(?i:js)(?!{inside})                                        # node.js
      | (?:(?<=(?i:asp|ado))|(?<=(?<!{inside})(?i:vb|ml)))\.(?i:net)(?!{inside})
      | (?<=\d){_VERSION}(?![a-zA-Z\d])                              # pm2.5
      | (?<=[a-zA-Z]){_HYPHEN}\d{{1,3}}(?:{_VERSION}|[a-rt-zA-RT-Z])(?![a-zA-Z\d])   # gpt-3.5, gpt-4o
      |"""
    # The byte roles in lexicon.py cut text only where this cannot match. Change the two together.
    return rf"""(?={letter}|\d)
        (?: (?=.{{1,2}}[.&+\#])
            (?: (?:{letter}\.){{1,8}}{letter}(?!{inside})                # u.s.
              | {letter}{{1,2}}&{PAD}*{letter}(?!{inside})               # r&d
              | [a-zA-Z](?:\+\+|\#)(?!{letter}))                         # c++
          | (?:(?={letter}{{1,5}}+{_HYPHEN})(?<!{inside}{_HYPHEN})       # x-ray, co-operate
               (?:{letter}{_HYPHEN}(?={letter}{{3}})|(?i:{_PREFIXES}){_HYPHEN}(?={letter}{{2}})))?
            (?:\d+[.,](?=\d))*                                           # 2.5kg
            {inside}+(?:(?:[_{_APOSTROPHES}]{marks}){inside}+)*          # o'clock, new_york
            (?:(?=[-‐‑.])(?:{name}{_HYPHEN}\d{{1,3}}(?!{inside})))?                       # covid-19
        )"""


@cache
def _finder(only_ascii: bool) -> re.Pattern[str] | regex.Pattern[str]:
    pattern = rf"(?x)(\0|%s)|[^\s\x1c-\x1f\-‐‑{_INVISIBLE}{UNSPACED}]"
    if not only_ascii:
        return regex.compile(pattern % _word_pattern(rf"[^\P{{L}}{UNSPACED}]", INSIDE))
    # Faster, and more so where it first tries the words that no other rule can touch.
    prefixes = "".join(rf"(?<!{prefix})" for prefix in _PREFIXES.split("|") if len(prefix) > 3)
    plain = rf"""[a-zA-Z\d]++(?![-.,&+\#_'`]) | [a-z\d]{{2,}}+(?=[+\#]|\.[a-ik-mo-z]|&(?<=\w{{3}}&))
        | [a-z]{{4,}}+(?:(?=-[a-z]){prefixes}|'s(?![-.\w'`])) |"""
    return re.compile(pattern % (plain + _word_pattern("[a-zA-Z]", "[a-zA-Z0-9]")), re.ASCII)


def tokens_in(text: str) -> list[str]:
    """The words of scripts that use spaces, with "" for each mark of punctuation.

    A zero character is a token too, so that many short texts can be joined and split in one call.
    """
    return _finder(text.isascii()).findall(text)


def spans_in(text: str, joins: bool = True) -> list[tuple[int, int, str]]:
    """(start, stop, token), with the words of the unspaced scripts among them."""
    spans = [(*match.span(), match[1] or "") for match in _finder(text.isascii()).finditer(text)]
    if text.isascii():
        return spans
    for run in UNSPACED_RUN.finditer(text):
        bounds = accumulate(map(len, segment(run[0], joins)), initial=run.start())
        spans += [(start, stop, text[start:stop]) for start, stop in pairwise(bounds)]
    return sorted(spans)


# With the Arabic and Hebrew vowel signs and the Cyrillic stress mark, which are all optional.
_IGNORED = re.compile(
    rf"[{_INVISIBLE}\ufe00-\ufe0f\u0640\u064b-\u0652\u0591-\u05bd՛՜՞]|(?<=[аеиоуыэюя])\u0301", re.IGNORECASE
)
_APOSTROPHE = re.compile(f"[{_APOSTROPHES}׳]")
_MARKS = str.maketrans("‐‧•∙״”", '-···""')
_CLITIC = re.compile(
    r"^(?:[cdjlmnst]|(?:jus|lors|puis|quoi|quel)?qu|(?:a|da|de|ne|su|que)ll|quest|un)'(?=[aeiouyhàâéèêîôœ])"
    r"|(?:'(?:s|d|m|ll|re|ve))+$|'$"
)
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]\.?")
_ANY_LETTER = regex.compile(r"\p{L}")
_SHORT_WORD = regex.compile(r"[\p{Han}\p{Hangul}]")
_EMOJI = regex.compile(r"\p{Extended_Pictographic}")
_NOT_PUNCTUATION = regex.compile(r"[\p{L}\p{N}\p{So}]")
_LINE_END_HYPHENS = [
    (mark + end, re.compile(rf"{mark}{end}(?<=[a-zß-ÿа-я]{mark}{end})(?=[a-zß-ÿа-я])"))
    for mark in ("-", PAD)
    for end in ("\n", "\r\n")
]


def fold(token: str) -> str:
    """One spelling for a token's variants in case, composition, width, hyphen and apostrophe."""
    if token.isascii():
        return token.lower().replace("`", "'")
    token = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", _IGNORED.sub("", token))).lower()
    # Lower-casing leaves a second dot on Turkish İ, and NFKC takes the Thai vowel "am" apart.
    return token.replace("i\u0307", "i").replace("\u0e4d\u0e32", "\u0e33").translate(_MARKS)


def as_given(token: str) -> str:
    """A token that the user made. It stays as it is, unless it is only punctuation."""
    if len(token) > LONGEST_TOKEN or not _NOT_PUNCTUATION.search(token):
        return ""
    return "_".join(unicodedata.normalize("NFC", token).split())


def rejoin_lines(text: str) -> str:
    """Mend words that a hyphen broke at the end of a line, keeping every position."""
    for mark, pattern in _LINE_END_HYPHENS:
        if mark[0] in text and mark[1] in text:
            text = pattern.sub(lambda match: PAD * len(match[0]), text)
    return text


def segment(run: str, joins: bool = True) -> Iterator[str]:
    """The words of a match of UNSPACED_RUN, by ICU's dictionaries, which go by script and not by locale.

    With `joins`, the fragments of a Japanese verb are put together.
    """
    from icu4py.breakers import WordBreaker

    pieces = iter(WordBreaker(run, "zh"))
    return japanese.joined(run, pieces) if joins and _KANA.search(run) else pieces


@dataclass(frozen=True)
class WordRules:
    min_length: int = 2
    keep_numbers: bool = False
    acronyms: tuple[str, ...] = ACRONYMS

    def word(self, token: str) -> str:
        """The word that a token stands for, or "" if it is punctuation, a number, too short or too long."""
        word = fold(token[:LONGEST_TOKEN])
        if len(word) > LONGEST_WORD or len(token) > LONGEST_TOKEN:
            return ""
        if not word.isalnum():
            word = _tidied(word, self.acronyms)
            if token > "\u2500" and _EMOJI.match(token):  # past © and ™
                return "".join(token.split())
        if word.isalpha():
            return word if len(word) >= self.min_length or _SHORT_WORD.match(word) else ""
        if word.islower() or _ANY_LETTER.search(word):
            return word if len(word) >= self.min_length else ""
        return word if self.keep_numbers and word[:1].isdecimal() else ""


def _tidied(word: str, acronyms: tuple[str, ...]) -> str:
    if "'" in word:  # company's, l'eau
        before, _, after = word.partition("'")
        word = before if after == "s" else _CLITIC.sub("", word)
    if "." in word and _INITIALS.fullmatch(word):
        word = word.replace(".", "")
        return word.upper() if word.upper() in acronyms else word
    return "_".join(word.split())
