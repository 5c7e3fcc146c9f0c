"""Texts to a corpus: learn a recipe from training texts, or apply one to new texts."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.errors import InputError, suggest
from topictk.core.tokenizer import Tokenizer
from topictk.numerics.arrays import Bools, Ints
from topictk.numerics.threads import Workers
from topictk.text import notes, pruning
from topictk.text.detection import detect
from topictk.text.languages import NAMES, function_words
from topictk.text.phrases import ROUNDS, find_phrases, join_phrases
from topictk.text.reading import Document, Reading, read
from topictk.text.recipe import Language, Recipe
from topictk.text.settings import TextSettings
from topictk.text.splitting import Splitter
from topictk.text.stream import Stream
from topictk.text.terms import Terms
from topictk.text.tokenizers import BUILT_IN
from topictk.text.word_lists import entries


def build_corpus(
    texts: Iterable[Document],
    settings: TextSettings,
    *,
    passages: int | None = None,
    tokenizers: Mapping[str, Tokenizer] = BUILT_IN,
    workers: Workers | None = None,
    spool: Path | None = None,
) -> CorpusRecord:
    """Count `texts` in one pass. With a `spool` folder, their text is kept in a file there, not in memory."""
    workers = workers or Workers()
    if passages is not None and passages < 1:
        raise InputError(f"passages: {passages} is not a length. Give a number of words, such as 200.")
    recipe = Recipe(settings=_with_words_of_files(settings), passages=passages)
    reading = _read(texts, recipe, tokenizers, workers, spool)
    if len(reading.numbers) == 1:
        raise InputError(notes.no_words(_document_count(reading)))
    unit = "passages" if len(reading.parents) > _document_count(reading) else "documents"

    detected = {} if settings.languages() else detect(reading.blocks, reading.numbers)
    codes = settings.languages() or tuple(detected)
    languages = tuple(_language(code, settings) for code in codes or ["en"])
    recipe = recipe.model_copy(update={"languages": languages, "pretokenised": reading.pretokenised})
    rules = Terms(recipe)

    stream = Stream.of(reading, workers)
    copies = stream.copies()
    counted = copies < 0 if settings.duplicates == "drop" else np.ones(len(copies), bool)
    rows, words = int(counted.sum()), stream.forms
    stopped = _among(reading.numbers, rules.own_stop_words.union(*rules.stop_words))
    documents, occurrences = stream.frequencies(counted)
    stop_words = pruning.commonest(
        stopped, documents, lambda at: [words[word] for word in at], pruning.STOP_WORD
    )
    stream.reduce(reading.numbers, recipe, rules)
    single_terms = len(stream.terms)

    phrases = []
    for _ in range(ROUNDS if settings.phrases else 0):
        phrases.append(
            find_phrases(stream, settings, counted, pruning.usual_min_df(rows, settings), rules.protected)
        )
        join_phrases(stream, phrases[-1])

    if rules.merges_forms or settings.phrases or len(languages) > 1:
        documents, occurrences = stream.frequencies(counted)
    else:
        documents, occurrences = documents * ~stopped, occurrences * ~stopped
    if not documents.any():
        raise InputError("Every word in the documents is a stop word. Set stop_words: none to keep them.")
    protected = np.array([term in rules.protected for term in stream.terms] if rules.protected else False)
    spellings = _spellings(stream, counted, settings, single_terms)
    shown = partial(_at, spellings)
    frequencies = pruning.Frequencies(rows, documents, occurrences, protected, stream.rows_with, unit)
    pruned = pruning.prune(frequencies, settings, shown)

    kept = np.flatnonzero(pruned.keep)
    spelled = shown(kept)
    vocabulary = sorted(set(spelled))
    columns = {word: column for column, word in enumerate(vocabulary)}
    positions = np.full(len(stream.terms), -1)
    positions[kept] = [columns[word] for word in spelled]
    terms = (
        dict(zip(_at(stream.terms, kept), positions[kept].tolist(), strict=True))
        if rules.merges_forms
        else None
    )
    learned = {"phrases": tuple(map(tuple, phrases)), "min_df": pruned.min_df, "max_df": pruned.max_df}
    recipe = recipe.model_copy(update={**learned, "terms": terms})
    counts, tokens = stream.count(positions, len(vocabulary))
    return CorpusRecord(
        counts,
        vocabulary,
        Documents.numbered(_document_count(reading)),
        reading.parents,
        tokens=tokens,
        texts=reading.texts,
        copy_of=copies if not counted.all() else None,
        recipe={"text": recipe.model_dump(mode="json")},
        language=codes[0] if codes else None,
        dropped=pruning.by_frequency([*stop_words, *pruned.dropped]),
        notes=[
            *notes.on_language(settings, detected),
            *notes.on_stemming(recipe, rules),
            *notes.on_duplicates(int((copies >= 0).sum()), settings, unit),
            *pruned.notes,
        ],
    )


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
    reading = _read(texts, recipe, tokenizers, workers, spool)
    stream = Stream.of(reading, workers)
    stream.reduce(reading.numbers, recipe, trained.remember("text terms", lambda: Terms(recipe)))
    for pairs in recipe.phrases:
        join_phrases(stream, pairs)
    known = recipe.positions(trained.vocabulary)
    positions = np.array([known.get(term, -1) if term else -1 for term in stream.terms])
    counts, tokens = stream.count(positions, len(trained.vocabulary))
    return CorpusRecord(
        counts,
        trained.vocabulary,
        Documents.numbered(_document_count(reading)),
        reading.parents,
        tokens=tokens,
        texts=reading.texts,
        recipe=trained.recipe,
        language=trained.language,
    )


def _read(
    texts: Iterable[Document],
    recipe: Recipe,
    tokenizers: Mapping[str, Tokenizer],
    workers: Workers,
    spool: Path | None,
) -> Reading:
    if isinstance(texts, str):
        raise InputError("Expected a list of texts, but got one string. Write [text].")
    name, known = recipe.settings.tokenizer, {**BUILT_IN, **tokenizers}
    if name not in known:
        raise InputError(f"Unknown tokenizer {name!r}: is its plugin installed? {suggest(name, known)}")
    return read(
        texts,
        recipe,
        Splitter(recipe, None if name == "words" else known[name], for_scan=True),
        workers,
        spool,
    )


def _with_words_of_files(settings: TextSettings) -> TextSettings:
    lists = {key: getattr(settings, key) for key in ("stop_words", "extra_stop_words", "protected_words")}
    return settings.model_copy(
        update={key: entries(listed, key) for key, listed in lists.items() if not isinstance(listed, str)}
    )


def _language(code: str, settings: TextSettings) -> Language:
    if code not in NAMES:
        return Language(code=code)
    words = function_words(code)
    removed = (
        words.removed(settings.keep_negations, settings.keep_numbers) if settings.stop_words == "auto" else ()
    )
    return Language(code=code, stop_words=tuple(sorted(removed)), markers=tuple(sorted(words.commonest)))


def _spellings(stream: Stream, counted: Bools, settings: TextSettings, single_terms: int) -> list[str]:
    """How each term is shown. A stem or a phrase takes its commonest form, and in a tie its shortest."""
    if not settings.stem and not settings.lemmas:
        return stream.terms
    _, occurrences = stream.frequencies(counted, of_forms=True)
    spellings = stream.terms.copy()
    forms = zip(
        (-occurrences).tolist(), map(len, stream.forms), stream.forms, stream.term_of.tolist(), strict=True
    )
    for *_, form, term in sorted(forms, reverse=True):
        if settings.stem or term >= single_terms:
            spellings[term] = form
    return spellings


def _among(numbers: dict[str, int], words: Iterable[str]) -> Bools:
    among = np.zeros(len(numbers), bool)
    among[[numbers[word] for word in words if word in numbers]] = True
    return among


def _at(words: list[str], positions: Ints) -> list[str]:
    return [words[position] for position in positions.tolist()]


def _document_count(reading: Reading) -> int:
    return int(reading.parents[-1]) + 1 if len(reading.parents) else 0
