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
    "ar": "Arabic",
    "cs": "Czech",
    "da": "Danish",
    "el": "Greek",
    "fi": "Finnish",
    "hi": "Hindi",
    "hu": "Hungarian",
    "id": "Indonesian",
    "ko": "Korean",
    "no": "Norwegian",
    "pl": "Polish",
    "ro": "Romanian",
    "sv": "Swedish",
    "th": "Thai",
    "tr": "Turkish",
    "uk": "Ukrainian",
}


@dataclass(frozen=True)
class FunctionWords:
    every: frozenset[str]
    commonest: frozenset[str]
    """Those that any page of the language is likely to hold."""
    negations: frozenset[str]
    numerals: frozenset[str]

    def removed(self, keep_negations: bool, keep_numbers: bool) -> frozenset[str]:
        return self.every.difference(
            self.negations if keep_negations else (), self.numerals if keep_numbers else ()
        )


@cache
def function_words(code: str) -> FunctionWords:
    """A list is a file of words under `[headings]`."""
    text = (files("topictk.text") / "function_words" / f"{code}.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"\[(.+)\]", text)
    sections = {name: frozenset(words.split()) for name, words in zip(parts[::2], parts[1::2], strict=True)}
    every = frozenset().union(*sections.values())
    return FunctionWords(every, sections["commonest"], sections["negations"], sections["numerals"])


def name_of(code: str) -> str:
    return NAMES.get(code, repr(code))
