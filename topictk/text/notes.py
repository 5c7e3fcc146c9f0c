"""What the user is told about the choices that were made for their text."""

from topictk.text.detect_language import Found
from topictk.text.languages import LISTED, name_of
from topictk.text.recipe import Recipe
from topictk.text.settings import TextSettings
from topictk.text.tokenize.analysers import EXTRAS
from topictk.text.vocabulary.terms import Terms


def no_words(documents: int) -> str:
    if not documents:
        return "There are no documents."
    return (
        f"No words were found in the {documents:,} document{'s' * (documents > 1)}. Check that this is the "
        "text column. To keep numbers or single letters, set keep_numbers: true or min_length: 1."
    )


def on_language(settings: TextSettings, detected: list[Found]) -> list[str]:
    if settings.languages() or not (settings.stop_words == "auto" or settings.stem or settings.lemmas):
        return []
    if not detected:
        return [
            "The language could not be told from the text, so it was treated as English. "
            "If that is wrong, set language, or give your own stop_words."
        ]
    if len(detected) == 1:
        return [f"The text was taken to be {name_of(detected[0].code)} (language: auto)."]
    shares = ", ".join(f"{name_of(found.code)} ({found.share:.0%})" for found in detected)
    return [
        f"The text was taken to be in several languages, roughly {shares}. Topics may follow the language."
    ]


def on_lists_and_analysers(recipe: Recipe) -> list[str]:
    """The words that were found are not quoted, as notes are sent to others."""
    notes = []
    for language in recipe.languages:
        name = name_of(language.code)
        if language.code not in LISTED and recipe.settings.stop_words == "auto":
            notes.append(
                f"There is no list of function words for {name}. In its place, {len(language.stop_words)} "
                "short words that are frequent throughout the text were left out. `topictk check` shows "
                "them: list any that matter in protected_words, or give your own stop_words."
            )
        if language.code in EXTRAS and recipe.merges_variants and recipe.settings.tokenizer == "words":
            tokenizer, extra = EXTRAS[language.code]
            notes.append(
                f"{name} endings were taken off by rule. An analyser is more exact: install "
                f"topictk[{extra}] and set tokenizer: {tokenizer}."
            )
    return notes


def on_stemming(recipe: Recipe, rules: Terms) -> list[str]:
    settings = recipe.settings
    missing = (
        "stemmer" if settings.stem else "dictionary of lemmas" if settings.lemmas else "rule for plurals"
    )
    asked = settings.stem or settings.lemmas or settings.merge_plurals is True
    return [
        f"There is no {missing} for {name_of(language.code)}, so its words stay as they are written."
        for language, reducer in zip(recipe.languages, rules.reducers, strict=True)
        if asked and reducer is None
    ]


def on_boilerplate(sentences: int, rows: int, unit: str) -> list[str]:
    """It quotes none of them, as a signature holds a name, and notes are sent to others."""
    if not rows:
        return []
    return [
        f"Boilerplate, such as a footer or a notice, was left out of {rows:,} of the {unit}: "
        f"{sentences:,} repeated {'sentences or lines' if sentences > 1 else 'sentence or line'}. "
        "`topictk check` lists it. To keep it, set strip_boilerplate: false."
    ]


def on_duplicates(copies: int, settings: TextSettings, unit: str) -> list[str]:
    if not copies:
        return []
    fate = (
        "They are left out of the fit, and take the first copy's result."
        if settings.duplicates == "drop"
        else "Set duplicates: drop to leave them out of the fit."
    )
    return [f"Duplicates, with the same words as an earlier one: {copies:,} of the {unit}. {fate}"]


def on_sample(recipe: Recipe) -> list[str]:
    if not recipe.sampled:
        return []
    return [
        f"The language, boilerplate and phrases were found in a sample of {recipe.sampled:,} documents. "
        "The words were counted in the whole corpus."
    ]
