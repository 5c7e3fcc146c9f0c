"""What a corpus remembers, as JSON, so that new text is treated as its own text was."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from topictk.core.component import Params
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError
from topictk.text.settings import TextSettings
from topictk.text.tokenize.cues import ACRONYMS
from topictk.text.tokenize.words import LONGEST_TOKEN, fold

REACH = 4
"""A negated word is among this many after its negation, with only stop words between."""


class Language(Params):
    code: str = Field(pattern=r"^[a-z]{2,3}$")
    stop_words: tuple[str, ...] = ()
    markers: tuple[str, ...] = Field(default=(), max_length=100)
    """Its commonest words, which tell a row's language in a mixed corpus."""
    found: bool = False
    """Whether those and its stop words were found in the text, for want of a list."""
    bases: tuple[str, ...] = ()
    """The words that its affixes come off: see `vocabulary.variants.rules`."""


class Negation(Params):
    marker: str
    """The word that stands for them all, such as "not"."""
    words: tuple[str, ...]
    """The negations themselves."""
    joined: tuple[str, ...] = ()
    """The words that are negated often enough to be counted so. The others leave only the marker."""
    barriers: tuple[str, ...] = ()
    """Stop words that a negation does not reach past, as in "not only"."""
    targets: tuple[str, ...] = ()
    """Stop words that mean something when negated, as in "not like"."""


class Recipe(Params):
    """A step that has no record here was not taken, whatever the settings asked for."""

    format: Literal[1, 2] = 2
    settings: TextSettings
    """With the words themselves in place of any file."""
    passages: Annotated[int, Field(ge=1)] | None = None
    pretokenised: bool = False
    """Whether any document came as a list of tokens."""
    languages: tuple[Language, ...] = Field(default=(), max_length=60)
    """The main one first."""
    acronyms: tuple[Annotated[str, Field(pattern=r"^\w{2,4}$")], ...] = Field(
        default=ACRONYMS, max_length=500
    )
    """They keep their capitals, and so are no stop words."""
    boilerplate: tuple[str, ...] = ()
    """The sentences that are left out, commonest first, each as its words with spaces between."""
    negation: Negation | None = None
    merges_plurals: bool = False
    merges_variants: bool = False
    phrases: tuple[tuple[tuple[str, str], ...], ...] = Field(default=(), max_length=8)
    """For each round of joining, the pairs of terms that were joined."""
    terms: dict[str, int] | None = None
    """Each kept term's position in the vocabulary. None if the terms are the vocabulary itself."""
    min_df: int = 1
    max_df: int | None = None
    """The limits that were applied, in rows."""
    sampled: int | None = None
    """How many of a large corpus's documents the rules were learned from. Others store no such field."""

    @model_validator(mode="before")
    @classmethod
    def _without_old_keys(cls, stored: object) -> object:
        """Every recipe is split by the same word rules, so there is no switch for them any more."""
        if isinstance(stored, dict):
            return {key: value for key, value in stored.items() if key != "whole_words"}
        return stored

    @model_validator(mode="after")
    def _names_no_file(self) -> Self:
        if self.settings.files():
            raise ValueError("a recipe holds words, never the path of a file")
        return self

    @classmethod
    def of(cls, corpus: CorpusRecord) -> Self:
        """The corpus's own recipe, checked once, as a stored run may come from anyone."""
        return corpus.remember("text recipe", lambda: cls._checked(corpus))

    @classmethod
    def _checked(cls, corpus: CorpusRecord) -> Self:
        if "text" not in corpus.recipe:
            raise InputError("This corpus was not made from text, so it cannot read new text.")
        try:
            recipe = cls.model_validate(corpus.recipe["text"])
        except ValidationError as error:
            first = error.errors()[0]
            raise _damaged(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
        if not recipe.languages:
            raise _damaged("it has no language")
        if not all(0 <= position < len(corpus.vocabulary) for position in (recipe.terms or {}).values()):
            raise _damaged("a stem points outside the vocabulary")
        return recipe

    @property
    def has_dotless_i(self) -> bool:
        return self.merges_variants and any(language.code in ("tr", "az") for language in self.languages)

    @property
    def own_stop_words(self) -> tuple[str, ...]:
        return _listed(self.settings.stop_words) + _listed(self.settings.extra_stop_words)

    @property
    def protected_words(self) -> tuple[str, ...]:
        return _listed(self.settings.protected_words)

    def positions(self, vocabulary: list[str]) -> dict[str, int]:
        """Each kept term's position in the vocabulary."""
        positions = self.terms or {word: position for position, word in enumerate(vocabulary)}
        if self.format == 1:  # It kept Hebrew's own marks, which are now read as quotation marks.
            return {
                fold(term): at for term, at in positions.items() if "׳" in term or "״" in term
            } | positions
        return positions


def _listed(setting: str | tuple[str, ...] | Path) -> tuple[str, ...]:
    listed = setting if isinstance(setting, tuple) else ()
    return tuple(entry for entry in listed if len(entry) <= LONGEST_TOKEN and fold(entry).strip())


def _damaged(cause: str) -> InputError:
    return InputError(f"The stored text recipe is damaged or too new ({cause}). Run the experiment again.")
