"""The languages whose words vary only in spelling, or by a clitic that an apostrophe marks."""

import re
import unicodedata
from collections.abc import Callable

from topictk.text.tokenize.cues import ACRONYMS
from topictk.text.vocabulary.variants.rules import Variants

_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_LATIN = "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š"
_TONE = re.compile("([\u0300\u0301\u0303\u0309\u0323])(.*)")
_ELIDED = re.compile(
    r"^(?:[cdjlmnst]|qu|(?:a|da|de|ne|su|que)ll|quest|un|nessun|ciascun|senz|anch|com|dov|cos)'"
)
_ENCLITIC = re.compile("'(?:n|l|ls|ns|t|hi)$")
_OWN_APOSTROPHE = re.compile("[od]'[^']{4,}|kur'an")
_WELSH_ENCLITIC = re.compile("'(?:[rniuw]|ch|th)$")


class Caseless(Variants):
    """In a script without capitals, a particle or the next word may touch an acronym and hide it."""

    merges = ""

    def spelled(self, word: str) -> str:
        return word.upper() if word.upper() in ACRONYMS else word


class Apostrophes(Variants):
    """A name takes its endings after an apostrophe."""

    merges = "forms with endings after an apostrophe"

    def spelled(self, word: str) -> str:
        name = _OWN_APOSTROPHE.match(word)
        return name[0] if name else word.partition("'")[0]


class Elided(Variants):
    merges = "forms with an elided article"

    def spelled(self, word: str) -> str:
        return _ENCLITIC.sub("", _ELIDED.sub("", word)) if "'" in word else word


class Welsh(Variants):
    merges = "forms with an article, particle or pronoun after an apostrophe"

    def spelled(self, word: str) -> str:
        return _WELSH_ENCLITIC.sub("", word)


class Keyed(Variants):
    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key

    def key(self, word: str) -> str:
        return word if word.isascii() else self._key(word)


class Romanian(Variants):
    def spelled(self, word: str) -> str:
        return word.replace("ş", "ș").replace("ţ", "ț")  # older keyboards have only the cedilla


def _letters(table: dict[str, str]) -> Keyed:
    translation = str.maketrans(table)
    return Keyed(lambda word: word.translate(translation))


_DEVANAGARI = _letters({"\u093c": "", "\u0901": "\u0902"})  # the dot below, and the two nasal signs
_SERBIAN = _letters(dict(zip(_CYRILLIC, _LATIN.split(), strict=True)))

VARIANTS: dict[str, Variants] = {
    "az": Apostrophes(),
    "bs": _SERBIAN,
    "ca": Elided(),
    "cy": Welsh(),
    "de": _letters({"ß": "ss"}),  # as in capitals, and in Switzerland
    "el": _letters(dict(zip("άέήίόύώϊϋΐΰς", "αεηιουωιυιυσ", strict=True))),  # capitals take no accents
    "fr": _letters({"œ": "oe"}),
    "hi": _DEVANAGARI,
    "it": Elided(),
    "mr": _DEVANAGARI,
    "ro": Romanian(),
    "ru": _letters({"ё": "е"}),
    "sr": _SERBIAN,
    "vi": Keyed(lambda word: _TONE.sub(r"\2\1", unicodedata.normalize("NFD", word))),  # hoà and hòa
    "zh": Caseless(),
}
