"""What `topictk check` shows: how the documents were read, and what a run would do."""

import json
import math
from collections.abc import Iterator

import numpy as np
from rich.console import RenderableType
from rich.table import Table

from topictk.analysis.general_words import suggested_stop_words
from topictk.cli.show import grid, headline, plain
from topictk.core.corpus import EMPTY, CorpusRecord
from topictk.experiment.prepare import Prepared

_SAMPLES = 5
_EXCERPT = 240
_LISTED = 8
_DROPPED_WORDS = 15
_SUGGESTED = 30


def show_check(corpus: CorpusRecord, models: list[Prepared]) -> Iterator[RenderableType]:
    yield headline(corpus)
    yield from map(plain, corpus.notes)
    sections = {
        "Samples": _samples(corpus) if corpus.table is None else _columns(corpus),
        "Documents that will get no topic": _dropped_documents(corpus),
        "The most frequent words that were dropped": _dropped_words(corpus),
        "Planned fits": _plans(models),
    }
    if repeated := corpus.recipe.get("text", {}).get("boilerplate"):
        yield from ("", plain("Boilerplate that was left out", "bold underline"), *_boilerplate(repeated))
    yield from _general_words(corpus)
    for title, table in sections.items():
        yield from ("", plain(title, "bold underline"), table if table.row_count else "None.")
    yield from (plain(note) for model in models for note in model.plan.notes)


def _samples(corpus: CorpusRecord) -> Table:
    table = grid("id", "text", "kept words")
    for row in corpus.active[np.unique(np.linspace(0, len(corpus.active) - 1, _SAMPLES).astype(int))]:
        kept = corpus.counts[row].indices if corpus.tokens is None else corpus.tokens.row(row)
        words = " ".join(corpus.vocabulary[word] for word in kept[:_EXCERPT])
        text = "" if corpus.texts is None else corpus.texts[row]
        cells = (
            corpus.documents.ids[corpus.parents[row]],
            _shortened(text, _EXCERPT),
            _shortened(words, _EXCERPT),
        )
        table.add_row(*map(plain, cells), end_section=True)
    return table


def _columns(corpus: CorpusRecord) -> Table:
    assert corpus.table is not None
    table = grid("column", "read as", "values")
    for name, levels, values in zip(
        corpus.table.columns, corpus.table.levels, corpus.table.values.T, strict=True
    ):
        kept = values[corpus.active]
        shown = f"{kept.min():g} to {kept.max():g}" if levels is None else _some(levels)
        table.add_row(plain(name), "numbers" if levels is None else "categories", plain(shown))
    return table


def _dropped_documents(corpus: CorpusRecord) -> Table:
    documents, ids = corpus.documents, dict[str, list[str]]()
    for position in np.flatnonzero(np.bincount(corpus.parents, corpus.usable) == 0).tolist():
        ids.setdefault(documents.problems.get(position, EMPTY), []).append(documents.ids[position])
    table = grid("documents", "status", "ids", right=1)
    for status, found in ids.items():
        table.add_row(f"{len(found):,}", plain(status), plain(_some(found)))
    return table


def _dropped_words(corpus: CorpusRecord) -> Table:
    words: dict[str, list[str]] = {}
    for dropped in corpus.dropped:
        words.setdefault(dropped.reason, []).append(f"{dropped.word} ({dropped.documents:,})")
    table = grid("reason", "words (and their numbers of documents)")
    for reason, listed in words.items():
        table.add_row(plain(reason), plain(", ".join(listed[:_DROPPED_WORDS])))
    return table


def _general_words(corpus: CorpusRecord) -> Iterator[RenderableType]:
    if words := [corpus.vocabulary[word] for word in suggested_stop_words(corpus)[:_SUGGESTED]]:
        yield from ("", plain("Frequent words that say little here", "bold underline"))
        yield "They lead no topic. To leave them out of the fit too, add this under `text:`"
        spelled = [word.replace("_", " ") if "text" in corpus.recipe else word for word in words]
        yield plain(f"  extra_stop_words: {json.dumps(spelled, ensure_ascii=False)}")


def _boilerplate(sentences: list[str]) -> Iterator[RenderableType]:
    yield from map(plain, sentences[:_DROPPED_WORDS])
    if more := len(sentences[_DROPPED_WORDS:]):
        yield f"and {more:,} more."


def _plans(models: list[Prepared]) -> Table:
    table = grid("fits", "model", "k", "seeds", "scores", "memory a fit", right=1)
    for model in models:
        plan = model.plan
        ks = "found by the fit" if model.fitter.finds_k else _span(plan.ks)
        ks += ", and more if the data supports it" if plan.searches else ""
        ks += f", in a sample of {len(model.sample.rows):,}" if model.sample else ""
        seeds = _span(plan.seeds) if model.fitter.backend.seeded else "none"
        seeds += ", and resamples" if plan.resampled else ""
        seeds += ", and halves" if plan.halves else ""
        memory = f"{math.ceil(model.fitter.memory(max(plan.ks)) / 1e6):,} MB"
        scores = ", ".join(score.label for score in plan.scores)
        table.add_row(*map(plain, (plan.fits, model.name, ks, seeds, scores, memory)))
    return table


def _span(numbers: tuple[int, ...]) -> str:
    if len(numbers) > 3 and numbers == tuple(range(numbers[0], numbers[-1] + 1)):
        return f"{numbers[0]}..{numbers[-1]}"
    return ", ".join(map(str, numbers))


def _some(items: list[str]) -> str:
    return ", ".join(items[:_LISTED]) + (", …" if len(items) > _LISTED else "")


def _shortened(text: str, length: int) -> str:
    text = " ".join(text[: 10 * length].split())
    return text if len(text) <= length else f"{text[:length]}…"
