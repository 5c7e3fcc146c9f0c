"""Arabic, Persian and Urdu: one spelling for each word, and no clitics."""

import re
from collections.abc import Container, Iterator

from topictk.text.vocabulary.variants.rules import Split, Variants

_MARKS = dict.fromkeys(map(ord, "\u0653\u0654\u0655\u0670"))
_ARABIC = str.maketrans("یکٱھ", "يكاه") | _MARKS
_PERSIAN = str.maketrans("يىكةۀأإ", "ییکههاا") | _MARKS
_URDU = str.maketrans("يىكه", "ییکہ") | _MARKS
_LOOSELY = str.maketrans("أإآىة", "ااايه")
"""Many writers leave out the hamza and the dots."""

_DEFINITE = re.compile("(?:[وف]?[بك]?ال|[وف]?لل)(?=..)")
_OWN_WORD = re.compile(
    "(?:والد(?:ة|ا|ان|ي|ي?ت?(?:ه|ها|هم|هما|ك|نا)|تي)?|بالغ(?:ة|ا|ون|ين|ات)?"
    "|بالون(?:ا|ات)?|فالح|[وب]?الله|لله)$|كالي?فورن"
)
"""Whole words that only look as if they had the article: والد is a father, but والدولة is not."""
_BEFORE_FOREIGN = re.compile(r"^[وف]?(?:[بك]?ال|لل|[بلك])?-?(?=[a-z\d])")
_PREFIXES = ("", "و", "ب", "ل", "ف", "وب", "ول")
_PRONOUNS = ("", "ه", "ا", "ها", "هم", "نا", "هما")
"""With the alif of the accusative."""
_PLURALS = (("ات", "ه"), ("ات", ""), ("ون", ""), ("ين", ""))


class Arabic(Variants):
    """A base keeps its article, as that is how most nouns are read. Its term has none."""

    merges = "spellings and forms with clitics and plural endings"
    joined = ("و",)
    not_function_words = frozenset(["علي", "إمام", "ولي", "أذن", "آية", "وهن"])
    shortest = 3

    def spelled(self, word: str) -> str:
        return _BEFORE_FOREIGN.sub("", word.translate(_ARABIC))

    def key(self, word: str) -> str:
        return word.translate(_LOOSELY)

    def splits(self, word: str) -> Iterator[Split]:
        if noun := _after_article(word):
            yield Split(noun, "ال", True)
            return
        for pronoun in _PRONOUNS if not word.endswith("يا") else [""]:  # as many countries do
            for prefix in _PREFIXES if word.endswith(pronoun) else ():
                stem = word[len(prefix) : len(word) - len(pronoun)]
                if word.startswith(prefix) and len(stem) > 2 and stem != word:
                    if pronoun not in ("", "ا") and stem[-1] == "ت":
                        yield Split(f"{stem[:-1]}ة", f"{prefix}-{pronoun}")
                    yield Split(stem, f"{prefix}-{pronoun}")

    def base(self, word: str, bases: Container[str]) -> str:
        word = self.spelled(word)
        noun = _after_article(word)
        if noun and word.removesuffix(noun).endswith("لل") and f"ل{noun}" in bases:
            noun = f"ل{noun}"  # a third ل is not written: للجنة is "for the committee", لجنة
        return f"ال{noun}" if noun else super().base(word, bases)

    def term(self, base: str, bases: Container[str]) -> str:
        noun = _after_article(base) or base
        for ending, singular in _PLURALS:
            stem = noun.removesuffix(ending)
            if stem != noun and len(stem) > 3 and stem + singular.replace("ه", "ة") in bases:
                noun = stem + singular
                break
        # A word's own first letters may look like the article, with a hamza or without.
        key = self.key(noun)
        return key[2:] if key.startswith("ال") and len(key) > 4 else key


def _after_article(word: str) -> str:
    match = _DEFINITE.match(word)
    return word[match.end() :] if match and not _OWN_WORD.match(word) else ""


class Persian(Variants):
    merges = "spellings and plural forms"

    def spelled(self, word: str) -> str:
        return word.translate(_PERSIAN)

    def splits(self, word: str) -> Iterator[Split]:
        for ending in ("ها", "های", "هایی", "هایش", "هایشان", "ترین"):
            if word.endswith(ending) and len(word) > len(ending) + 2:
                yield Split(word.removesuffix(ending), ending)


class Urdu(Variants):
    def spelled(self, word: str) -> str:
        return word.translate(_URDU)
