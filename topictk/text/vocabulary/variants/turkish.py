"""Turkish: words without their endings, by simplemma's dictionary."""

import re
from collections.abc import Container

from topictk.text.vocabulary.variants.spelling import Apostrophes

_CIRCUMFLEX = str.maketrans("âîû", "aiu")
_DERIVED = re.compile("(?:[cç][ıiuü]|s[ıiuü]z|l[ıiuü](?![kğ])|[ıiuü]c[ıiuü]|l[ae]ş)*(?:l[ıiuü][kğ])?")
"""These make a new word: oyun is a game, and oyuncu a player. The dictionary takes them off."""
_PLURAL = re.compile(
    "(?<=...)(?:lar|ler)(?:[ıi](?:m[ıi]z|n[ıi]z|n)?)?(?:[ıiae]|[ıi]n|[dy]?[ae]n?|y?l[ae]|d[ae]ki|d[ıi]r)?$"
)
_MEAT = re.compile("et(?:|i|e|in|li|ler|leri|lerin|ten|te)")


class Turkish(Apostrophes):
    merges = "forms with endings, by simplemma's dictionary,"

    def key(self, word: str) -> str:
        return word.translate(_CIRCUMFLEX)

    def base(self, word: str, bases: Container[str]) -> str:
        import simplemma

        if "'" in word or not word.isalpha():  # a name, whose ending is marked
            return self.spelled(word)
        if word == "yüzde":  # per cent, and not a form of "face"
            return word
        word = word.replace("hükûm", "hüküm")  # here û stands for ü
        if not simplemma.is_known(word, lang="tr"):
            word = _PLURAL.sub("", word)
        lemma = simplemma.lemmatize(word, lang="tr").lower().replace("i\u0307", "i")
        if lemma == "ol" or (lemma == "et" and not _MEAT.fullmatch(word)):
            return f"{lemma}m{'a' if lemma == 'ol' else 'e'}k"
        if not lemma.isalpha() or len(lemma) < 2:
            return word
        if word.startswith(lemma) and (derived := _DERIVED.match(word, len(lemma))) and derived[0]:
            return lemma + re.sub("ğ$", "k", derived[0])
        return lemma
