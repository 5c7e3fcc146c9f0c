"""Texts to a corpus: learn a recipe from training texts, or apply one to new texts."""

import math
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.errors import InputError, suggest
from topictk.core.ragged import Ragged, Texts
from topictk.core.tokenizer import Tokenizer
from topictk.numerics.arrays import Bools, Ints, Sparse
from topictk.numerics.threads import Workers
from topictk.text import notes
from topictk.text.acronyms import find_acronyms
from topictk.text.boilerplate import find_boilerplate, sentences_of, strip_boilerplate
from topictk.text.detect_language import Found, detect, given
from topictk.text.languages import LISTED, UNKNOWN, function_words
from topictk.text.large.merged import Merged
from topictk.text.large.texts import sample_of, stored_if_large
from topictk.text.recipe import Language, Recipe
from topictk.text.row_languages import identifier
from topictk.text.sample import draw
from topictk.text.scan import Document, Reading, read
from topictk.text.settings import TextSettings
from topictk.text.tokenize.splitting import Splitter
from topictk.text.tokenize.stream import Stream
from topictk.text.tokenize.tokenizers import BUILT_IN
from topictk.text.vocabulary.learn import Vocabulary, choose_words, learn_vocabulary
from topictk.text.vocabulary.negation import join_negations, learn_negation
from topictk.text.vocabulary.phrases import join_phrases, learn_phrases
from topictk.text.vocabulary.plurals import SINGULARS
from topictk.text.vocabulary.pruning import usual_min_df
from topictk.text.vocabulary.terms import Terms
from topictk.text.vocabulary.variants import VARIANTS
from topictk.text.word_lists import entries


@dataclass(frozen=True)
class _Rows:
    texts: Texts
    parents: Ints
    copies: Ints
    stripped: int
    """How many lost boilerplate."""

    @property
    def unit(self) -> str:
        return "passages" if len(self.parents) > self.parents[-1] + 1 else "documents"


def build_corpus(
    texts: Iterable[Document],
    settings: TextSettings,
    *,
    passages: int | None = None,
    tokenizers: Mapping[str, Tokenizer] = BUILT_IN,
    workers: Workers | None = None,
    spool: Path | None = None,
) -> CorpusRecord:
    """Count `texts`, which are read once. With a `spool` folder, what is large lies in files there."""
    workers = workers or Workers()
    if passages is not None and passages < 1:
        raise InputError(f"passages: {passages} is not a length. Give a number of words, such as 200.")
    recipe = Recipe(settings=_with_words_of_files(settings), passages=passages)
    tokenizer = _tokenizer(texts, recipe, tokenizers)
    given = stored_if_large(texts, workers, spool)
    if isinstance(given, Texts):
        return _large_corpus(given, recipe, tokenizer, workers, spool)

    recipe, found, reading, stream = _with_word_rules(given, recipe, tokenizer, workers, spool)
    copies = stream.copies()
    recipe, stripped = _with_sentence_rules(recipe, stream, copies, reading.documents)
    rows, rules = _Rows(reading.texts, reading.parents, copies, stripped), Terms(recipe)
    learned = learn_vocabulary(stream, recipe, rules, _counted(copies, recipe), rows.unit)
    return _record(rows, learned, rules, found, *stream.count(learned.positions, len(learned.words)))


def apply_recipe(
    trained: CorpusRecord,
    texts: Iterable[Document],
    *,
    tokenizers: Mapping[str, Tokenizer] = BUILT_IN,
    workers: Workers | None = None,
    spool: Path | None = None,
) -> CorpusRecord:
    """Count new texts over the vocabulary of `trained`, treating each exactly as a training text."""
    workers = workers or Workers()
    recipe = Recipe.of(trained)
    reading = _read(texts, recipe, _tokenizer(texts, recipe, tokenizers), workers, spool)
    stream = Stream.of(reading, workers)
    rules = trained.remember("text terms", lambda: Terms(recipe))
    strip_boilerplate(stream, sentences_of(stream), recipe.boilerplate, rules)
    join_negations(stream, recipe.negation, rules)
    stream.reduce(recipe, rules)
    for pairs in recipe.phrases:
        join_phrases(stream, pairs)
    known = recipe.positions(trained.vocabulary)
    positions = np.array([known.get(term, -1) if term else -1 for term in stream.numbers])
    counts, tokens = stream.count(positions, len(trained.vocabulary))
    return CorpusRecord(
        counts,
        trained.vocabulary,
        Documents.numbered(reading.documents),
        reading.parents,
        tokens=tokens,
        texts=reading.texts,
        recipe=trained.recipe,
        language=trained.language,
    )


def _large_corpus(
    texts: Texts, recipe: Recipe, tokenizer: Tokenizer | None, workers: Workers, spool: Path | None
) -> CorpusRecord:
    """The rules come from a sample. The words, and how many rows hold each, come from all the texts."""
    recipe, found = _from_sample(texts, recipe, tokenizer, workers)
    merged, rules = Merged.of(texts, recipe, tokenizer, workers, spool), Terms(recipe)
    rows = _Rows(merged.texts, merged.parents, merged.copies, merged.stripped)
    stream, counted = merged.stream, _counted(merged.copies, recipe)
    tallies = stream.frequencies(counted)
    learned = choose_words(
        stream, recipe, rules, counted, rows.unit, tallies, merged.is_word, merged.stop_words
    )
    return _record(rows, learned, rules, found, *merged.count(learned.positions, len(learned.words), spool))


def _from_sample(
    texts: Texts, recipe: Recipe, tokenizer: Tokenizer | None, workers: Workers
) -> tuple[Recipe, list[Found]]:
    """The recipe up to its phrases, and the languages."""
    sample = sample_of(texts, workers)
    recipe, found, _, stream = _with_word_rules(sample, recipe, tokenizer, workers, None, len(texts))
    given = settings = recipe.settings
    if isinstance(given.min_df, int):
        settings = given.model_copy(update={"min_df": math.ceil(given.min_df * len(sample) / len(texts))})
    recipe, copies = recipe.model_copy(update={"settings": settings}), stream.copies()
    recipe, _ = _with_sentence_rules(recipe, stream, copies, len(sample))
    rules, counted = Terms(recipe), _counted(copies, recipe)
    stream.reduce(recipe, rules)
    phrases = learn_phrases(
        stream, settings, counted, usual_min_df(int(counted.sum()), settings), rules.protected
    )
    learned = {"settings": given, "phrases": tuple(phrases), "sampled": len(sample)}
    return recipe.model_copy(update=learned), found


def _with_word_rules(
    texts: Iterable[Document],
    first: Recipe,
    tokenizer: Tokenizer | None,
    workers: Workers,
    spool: Path | None,
    out_of: int = 0,
) -> tuple[Recipe, list[Found], Reading, Stream]:
    """Read the texts, and learn their languages, acronyms and bases. They may be a sample `out_of` more."""
    with ThreadPoolExecutor(1, "topictk-languages") as beside:
        if workers.threads > 1 and not first.settings.languages():
            beside.submit(identifier)  # It takes as long to unpack as 20,000 texts to scan.
        reading = _read(texts, first, tokenizer, workers, spool)
    if len(reading.numbers) == 1:
        raise InputError(notes.no_words(out_of or reading.documents))
    recipe, found = _with_languages(first, reading)
    if _reads_otherwise(recipe, first, reading):
        reading = _read(reading.again(), recipe, tokenizer, workers, spool)
    stream = Stream.of(reading, workers)
    return _with_bases(recipe, stream), found, reading, stream


def _with_sentence_rules(recipe: Recipe, stream: Stream, copies: Ints, documents: int) -> tuple[Recipe, int]:
    """Learn and apply the boilerplate and the negations. It also gives how many rows lost boilerplate."""
    rules = Terms(recipe)
    boilerplate, stripped = (
        _without_boilerplate(stream, rules, copies, documents)
        if recipe.settings.strip_boilerplate
        else ((), 0)
    )
    negation = learn_negation(stream, recipe, rules, _counted(copies, recipe))
    recipe = recipe.model_copy(update={"boilerplate": boilerplate, "negation": negation})
    join_negations(stream, negation, Terms(recipe))
    return recipe, stripped


def _counted(copies: Ints, recipe: Recipe) -> Bools:
    return copies < 0 if recipe.settings.duplicates == "drop" else np.ones(len(copies), bool)


def _record(
    rows: _Rows, learned: Vocabulary, rules: Terms, found: list[Found], counts: Sparse, tokens: Ragged
) -> CorpusRecord:
    recipe, settings = learned.recipe, learned.recipe.settings
    return CorpusRecord(
        counts,
        learned.words,
        Documents.numbered(int(rows.parents[-1]) + 1),
        rows.parents,
        tokens=tokens,
        texts=rows.texts,
        copy_of=None if _counted(rows.copies, recipe).all() else rows.copies,
        recipe={"text": recipe.model_dump(mode="json", exclude=None if recipe.sampled else {"sampled"})},
        language=found[0].code if found and found[0].code != UNKNOWN else None,
        dropped=learned.dropped,
        notes=[
            *notes.on_language(settings, found),
            *notes.on_lists_and_analysers(recipe),
            *notes.on_stemming(recipe, rules),
            *notes.on_boilerplate(len(recipe.boilerplate), rows.stripped, rows.unit),
            *notes.on_duplicates(int((rows.copies >= 0).sum()), settings, rows.unit),
            *notes.on_sample(recipe),
            *learned.notes,
        ],
    )


def _tokenizer(
    texts: Iterable[Document], recipe: Recipe, tokenizers: Mapping[str, Tokenizer]
) -> Tokenizer | None:
    """None stands for the built-in word rules."""
    if isinstance(texts, str):
        raise InputError("Expected a list of texts, but got one string. Write [text].")
    name, known = recipe.settings.tokenizer, {**BUILT_IN, **tokenizers}
    if name not in known:
        raise InputError(f"Unknown tokenizer {name!r}: is its plugin installed? {suggest(name, known)}")
    return None if name == "words" else known[name]


def _read(
    texts: Iterable[Document],
    recipe: Recipe,
    tokenizer: Tokenizer | None,
    workers: Workers,
    spool: Path | None,
) -> Reading:
    return read(texts, recipe, Splitter(recipe, tokenizer, for_scan=True), workers, spool)


def _with_languages(recipe: Recipe, reading: Reading) -> tuple[Recipe, list[Found]]:
    """The recipe with the text's languages and the rules that follow from them."""
    settings, sample = recipe.settings, draw(reading)
    found = given(sample, settings.languages()) if settings.languages() else detect(sample)
    languages = tuple(_language(own, settings) for own in found or [Found("en", 1.0)])
    codes = {language.code for language in languages}
    if reading.pretokenised or settings.tokenizer == "whitespace":
        settings = _for_given_tokens(settings)
    plurals = settings.merge_plurals and not (settings.stem or settings.lemmas)
    splits_words = settings.tokenizer == "words" and not reading.pretokenised
    learned = {
        "settings": settings,
        "pretokenised": reading.pretokenised,
        "languages": languages,
        "acronyms": find_acronyms(sample, languages) if splits_words else recipe.acronyms,
        "merges_plurals": bool(plurals and codes & SINGULARS.keys()),
        "merges_variants": bool(settings.merge_variants and codes & VARIANTS.keys()),
    }
    return recipe.model_copy(update=learned), found


def _reads_otherwise(recipe: Recipe, first: Recipe, reading: Reading) -> bool:
    """Whether the text's capitals mean more than was known when it was read and lower-cased."""
    stored = reading.texts.values
    new = [f"{word}|{'[.]'.join(word)}" for word in recipe.acronyms if word not in first.acronyms]
    return not reading.pretokenised and (
        recipe.has_dotless_i or any(re.search(word.encode(), stored.data) for word in new)
    )


def _with_bases(recipe: Recipe, stream: Stream) -> Recipe:
    if not recipe.merges_variants:
        return recipe
    occurrences = dict(zip(list(stream.numbers)[1:], stream.occurrences()[1:].tolist(), strict=True))
    analysed = recipe.settings.tokenizer in ("kiwi", "mecab")  # every token is a base already
    languages = [
        own.model_copy(
            update={
                "bases": tuple(sorted(occurrences if analysed else VARIANTS[own.code].learn(occurrences)))
            }
        )
        if own.code in VARIANTS
        else own
        for own in recipe.languages
    ]
    return recipe.model_copy(update={"languages": tuple(languages)})


def _without_boilerplate(
    stream: Stream, rules: Terms, copies: Ints, documents: int
) -> tuple[tuple[str, ...], int]:
    """Find it and blank it. Returns its sentences, and how many rows lost any."""
    blocks = list(sentences_of(stream))
    sentences = find_boilerplate(stream, blocks, rules, copies, documents)
    return sentences, strip_boilerplate(stream, blocks, sentences, rules)


def _for_given_tokens(settings: TextSettings) -> TextSettings:
    """Tokens that the user made are counted as they are, unless more is asked for."""
    switches = ("strip_boilerplate", "join_negations", "merge_plurals", "merge_variants", "phrases")
    return settings.model_copy(update={key: False for key in switches if getattr(settings, key) == "auto"})


def _with_words_of_files(settings: TextSettings) -> TextSettings:
    lists = {key: getattr(settings, key) for key in ("stop_words", "extra_stop_words", "protected_words")}
    return settings.model_copy(
        update={key: entries(listed, key) for key, listed in lists.items() if not isinstance(listed, str)}
    )


def _language(found: Found, settings: TextSettings) -> Language:
    code, auto = found.code, settings.stop_words == "auto"
    if code not in LISTED:
        markers = tuple(sorted(found.function_words))
        return Language(code=code, stop_words=markers if auto else (), markers=markers, found=True)
    words = function_words(code)
    removed = words.removed(settings.keep_negations, settings.keep_numbers) if auto else ()
    return Language(code=code, stop_words=tuple(sorted(removed)), markers=tuple(sorted(words.commonest)))
