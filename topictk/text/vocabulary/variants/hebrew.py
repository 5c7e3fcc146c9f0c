"""Hebrew: words without the article, conjunctions and prepositions that are written onto them."""

import re
from collections.abc import Container, Iterator
from itertools import product

from topictk.text.vocabulary.variants.rules import Split, Variants

_PREFIXES = {
    "".join(parts) for parts in product(("", "ו"), ("", "ש", "כש"), ("", "ה", "ב", "ל", "כ", "מ", "מה"))
} - {""}
_POINTS = re.compile("[\u05bf\u05c1\u05c2\u05c7]")
_MARKED = re.compile(r"([א-ת]+)(?:-|(?=[a-z\d]))")
"""A prefix is plain to see before a hyphen, a number or a foreign name."""
_LONE_VAV = re.compile("ו(?!ו)")
"""After a prefix, an initial ו is doubled, unless the prefix is ו too."""
_FINAL = str.maketrans("כמנפצ", "ךםןףץ")
_SINGULARS = (("ים", ""), ("יות", "ית"), ("יות", "יה"), ("ות", "ה"), ("ות", "ת"), ("ת", "ה"))


class Hebrew(Variants):
    merges = "forms with prefixes and plural endings"
    joined = ("ו", "ש", "וש", "כש")
    not_function_words = frozenset(["שמן", "שכן", "שכל", "שאל", "שאלה", "שלמה", "שפה", "שבי"])
    shortest = 3

    def spelled(self, word: str) -> str:
        word = _POINTS.sub("", word)
        marked = _MARKED.match(word)
        return word[marked.end() :] if marked and marked[1] in _PREFIXES else word

    def splits(self, word: str) -> Iterator[Split]:
        for size in range(1, min(len(word) - 1, 6)):
            prefix, stem = word[:size], word[size:]
            if prefix in _PREFIXES and stem[0].isalpha() and (prefix == "ו" or not _LONE_VAV.match(stem)):
                article = prefix[-1] == "ה"
                yield Split(stem[stem.startswith("וו") :], "ה" if article else prefix, article)

    def term(self, base: str, bases: Container[str]) -> str:
        for ending, singular in _SINGULARS:
            if (
                base.endswith(ending)
                and not base.endswith("ית")
                and len(stem := base.removesuffix(ending) + singular) > 2
            ):
                stem = stem[:-1] + stem[-1].translate(_FINAL)
                if stem in bases:
                    return stem
        return base
