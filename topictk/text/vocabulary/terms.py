"""From words to terms. A *term* is what gets counted: a word, or the singular, stem or lemma of its forms."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from topictk.text.languages import NAMES
from topictk.text.recipe import Recipe
from topictk.text.tokenize.words import WordRules, as_given, fold
from topictk.text.vocabulary.plurals import SINGULARS
from topictk.text.vocabulary.variants import VARIANTS
from topictk.text.vocabulary.variants.rules import Variants
from topictk.text.word_lists import protected_form

_SIMPLEMMA_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}


def stemmer(code: str) -> Callable[[str], str] | None:
    from nltk.stem import SnowballStemmer

    name = NAMES.get(code, "").lower().removesuffix(" nynorsk")
    return SnowballStemmer(name).stem if name in SnowballStemmer.languages else None


def lemmatiser(code: str) -> Callable[[str], str] | None:
    import simplemma

    lemmatise = partial(simplemma.lemmatize, lang=_SIMPLEMMA_CODES.get(code, code))
    try:
        lemmatise("word")
    except ValueError:  # it has no dictionary for the language
        return None
    return lambda word: "_".join(lemmatise(word).lower().split()) if word.isalpha() else word


class Terms:
    """A recipe's stop words, stems and lemmas. A language is a position in `recipe.languages`."""

    def __init__(self, recipe: Recipe) -> None:
        settings = recipe.settings
        self.protected = frozenset(map(protected_form, recipe.protected_words))
        self.merges_forms = settings.stem or settings.lemmas or recipe.merges_plurals
        make = stemmer if settings.stem else lemmatiser if settings.lemmas else SINGULARS.get
        self.reducers = [make(language.code) if self.merges_forms else None for language in recipe.languages]
        self.variants = [
            VARIANTS.get(own.code) if recipe.merges_variants else None for own in recipe.languages
        ]
        self._bases = [self.protected.union(own.bases) for own in recipe.languages]
        self.merges_forms = self.merges_forms or any(self.variants)
        self._settings = settings

        rules = WordRules(min_length=1, keep_numbers=True)
        own = {
            spelling
            for entry in recipe.own_stop_words
            for spelling in (as_given(entry), fold(entry), "" if "'" in entry else rules.word(entry))
        } - {""}
        own |= {acronym for acronym in recipe.acronyms if acronym.lower() in own}
        self.own_stop_words = self._spellings(own)
        marker = {recipe.negation.marker} if recipe.negation else set()
        self.stop_words = [self._spellings(set(own.stop_words) - marker) for own in recipe.languages]
        # Leaving out "film" leaves out "films" too. Not so for function words: "mine" is not "mining".
        extra = settings.extra_stop_words if isinstance(settings.extra_stop_words, tuple) else ()
        codes = [own.code for own in recipe.languages]
        self.only_english_plurals = recipe.merges_plurals and codes == ["en"] and not extra
        self._fixed = self.protected.union(recipe.acronyms, [""])
        self._stop_keys = [
            _keys(variants, listed | self.own_stop_words) if variants else set()
            for variants, listed in zip(self.variants, self.stop_words, strict=True)
        ]
        self._joined_stop_words = [
            _with_clitics(variants, listed) if variants else set()
            for variants, listed in zip(self.variants, self.stop_words, strict=True)
        ]
        self._stop_terms = [
            {self._reduced(self._base(fold(entry), language), language) for entry in extra}
            if self.reducers[language] or self.variants[language]
            else set()
            for language in range(len(recipe.languages))
        ]
        self.shown_and_term = lru_cache(200_000)(self._analysed)

    def term(self, word: str, language: int) -> str:
        """The term of a word that is not a stop word, or "" if it is a form of one."""
        return self.shown_and_term(word, language)[1]

    def of_all(self, words: list[str], languages: Iterable[int]) -> tuple[Sequence[str], Sequence[str]]:
        """`shown_and_term` for many words, as two lists."""
        if self.only_english_plurals:  # looking up a singular would take longer than finding it
            fixed, singular = self._fixed, SINGULARS["en"]
            return words, [word if word in fixed else singular(word) for word in words]
        found = list(map(self.shown_and_term, words, languages))
        return [shown for shown, _ in found], [term for _, term in found]

    def _spellings(self, words: set[str]) -> frozenset[str]:
        """Tokens that the user made keep their case, and so "The" must be a stop word too."""
        return frozenset(words | set(map(str.capitalize, words))) - self.protected

    def _analysed(self, word: str, language: int) -> tuple[str, str]:
        """The word as it may be shown, and its term."""
        if word not in self._fixed and (variants := self.variants[language]):
            if word in self._joined_stop_words[language]:  # or its clitic might come off with more
                return word, ""
            written, word = word, self._base(word, language)
            if word not in self._fixed and (
                (variants.key(word) in self._stop_keys[language] and word not in variants.not_function_words)
                or (word != written and not self._is_word(word))
            ):
                return written, ""
        if word in self._fixed:
            return word, word
        term = self._reduced(word, language)
        return word, "" if term in self._stop_terms[language] else term

    def _base(self, word: str, language: int) -> str:
        variants = self.variants[language]
        return variants.base(word, self._bases[language]) if variants and word else word

    def _is_word(self, base: str) -> bool:
        return bool(WordRules(self._settings.min_length, self._settings.keep_numbers).word(base))

    def _reduced(self, base: str, language: int) -> str:
        reduce, variants = self.reducers[language], self.variants[language]
        term = (reduce(base) or base) if reduce and base else base
        # A lemma is shown as it is.
        shown = reduce and self._settings.lemmas
        return variants.term(term, self._bases[language]) if variants and not shown else term


def _with_clitics(variants: Variants, stop_words: frozenset[str]) -> set[str]:
    joined = (clitic + word for word in stop_words for clitic in variants.joined)
    return {word for word in joined if word not in variants.not_function_words}


def _keys(variants: Variants, stop_words: frozenset[str]) -> set[str]:
    """The stop words in any spelling, and with the clitics that they can take."""
    return {variants.key(clitic + word) for word in stop_words for clitic in ("", *variants.joined)}
