"""The languages that have a list of function words, and the lists themselves."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

NAMES = {
    "en": "English",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "pt": "Portuguese",
    "it": "Italian",
    "nl": "Dutch",
    "ru": "Russian",
    "zh": "Chinese",
    "ja": "Japanese",
}


@dataclass(frozen=True)
class FunctionWords:
    every: frozenset[str]
    commonest: frozenset[str]
    """Those that any page of the language is likely to hold."""
    negations: frozenset[str]


@cache
def function_words(code: str) -> FunctionWords:
    """A list is a file of words under `[headings]`."""
    text = (files("topictk.text") / "function_words" / f"{code}.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"\[(.+)\]", text)
    sections = {name: frozenset(words.split()) for name, words in zip(parts[::2], parts[1::2], strict=True)}
    return FunctionWords(frozenset().union(*sections.values()), sections["commonest"], sections["negations"])


def name_of(code: str) -> str:
    return NAMES.get(code, repr(code))
