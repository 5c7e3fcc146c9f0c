"""How the text became counts of words."""

from collections.abc import Iterator, Mapping

from topictk.report.methods.study import Study
from topictk.report.topics import row_noun
from topictk.report.wording import counted, listed
from topictk.text.languages import name_of
from topictk.text.recipe import Recipe
from topictk.text.vocabulary.terms import Terms


def sentences(study: Study) -> Iterator[str]:
    corpus = study.corpus
    if "text" not in corpus.recipe:
        return
    recipe = Recipe.of(corpus)
    settings, noun = recipe.settings, row_noun(corpus)
    languages = [name_of(language.code) for language in recipe.languages if not language.found]
    split = "into words" if settings.tokenizer == "words" else f"by the {settings.tokenizer} tokenizer"
    given = recipe.pretokenised or settings.tokenizer == "whitespace"
    yield (
        "The text was already split into tokens." if given else f"The text was lower-cased and split {split}."
    )
    removed = {
        "markup and URLs": settings.strip_markup and not given,
        f"{counted(len(recipe.boilerplate), 'sentence')} of boilerplate, such as footers, that many {noun}s "
        "repeated word for word": recipe.boilerplate,
        "bare numbers": not (settings.keep_numbers or given),
        f"words of under {settings.min_length} characters": settings.min_length > 1 and not given,
        f"{listed(languages or [''])} function words{' other than negations' * settings.keep_negations}": (
            languages and settings.stop_words == "auto"
        ),
        **{
            f"the {counted(len(own.stop_words), 'short word')} that were frequent throughout the text in "
            f"{name_of(own.code)}": own.stop_words
            for own in recipe.languages
            if own.found
        },
        f"{counted(len(recipe.own_stop_words), 'stop word')} of our own": recipe.own_stop_words,
    }
    yield from _we("removed", removed)
    if recipe.negation:
        yield (
            "A negation and the word that follows it were counted as one word, or as the negation alone "
            "where that pair was rare."
        )
    if recipe.sampled:
        yield (
            f"The language, boilerplate and phrases were determined from a sample of {recipe.sampled:,} "
            "documents, and the words' frequencies from the whole corpus."
        )
    yield from _forms(recipe)
    if pairs := sum(map(len, recipe.phrases)):
        rule = f"{settings.phrase_measure} of at least {settings.least_phrase_score():g}"
        rule += ", a fixed order and a large share of both words' uses" * (settings.phrases == "auto")
        yield f"We joined {counted(pairs, 'pair')} of neighbouring words into phrases (requiring {rule})."
    pruned = {
        f"words in fewer than {counted(recipe.min_df, noun)}": recipe.min_df > 1,
        f"words in more than {counted(recipe.max_df or 0, noun)}": any(
            word.reason == "max_df" for word in corpus.dropped
        ),
        f"all but the {settings.max_words or 0:,} most frequent words": (
            settings.max_words and len(corpus.vocabulary) >= settings.max_words
        ),
    }
    yield from _we("dropped", pruned)
    if protected := len(recipe.protected_words):
        yield f"We exempted {counted(protected, 'term')} of our own choosing from these steps."
    yield f"This left {corpus.lengths.sum():,.0f} tokens of {len(corpus.vocabulary):,} distinct words."


def _we(verb: str, things: Mapping[str, object]) -> Iterator[str]:
    if any(things.values()):
        yield f"We {verb} {listed(what for what in things if things[what])}."


def _forms(recipe: Recipe) -> Iterator[str]:
    """Only of the languages that have a rule."""
    rules = Terms(recipe)
    for language, variants in zip(recipe.languages, rules.variants, strict=True):
        if variants and variants.merges:
            yield f"In {name_of(language.code)}, a word's {variants.merges} were counted as one."
    reducers = zip(recipe.languages, rules.reducers, strict=True)
    if names := [name_of(language.code) for language, reducer in reducers if reducer]:
        words = f"{listed(names)} words" if len(recipe.languages) > 1 else "Words"
        if recipe.settings.stem:
            yield f"{words} were stemmed with Snowball."
        elif recipe.settings.lemmas:
            yield f"{words} were lemmatised with simplemma."
        else:
            yield f"{words} were counted as one in the singular and the plural."
