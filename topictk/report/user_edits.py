"""What the user has changed in a run's tables. Names typed into topics.csv or themes.csv become names."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import product, zip_longest
from pathlib import Path

import numpy as np

from topictk.codebook.draft import Draft
from topictk.core.errors import InputError
from topictk.ingest.inputs import open_input
from topictk.ingest.settings import CorpusSettings
from topictk.registry import installed
from topictk.report.csvfile import Columns, guarded
from topictk.store.edits import ever_proposed, extended, write_log
from topictk.store.folder import inside, is_run, queued
from topictk.store.format import file_sha256
from topictk.store.manifest import open_again, open_run
from topictk.store.outputs import Outputs, format_1_tables
from topictk.store.results import Results, Sweep

_NOT_EDITED_BY_HAND = ("report.html", "run.json")
_NAMED = {"topics.csv": "topic", "themes.csv": "theme"}
"""A model's tables that take names, each with its column of numbers."""
_INTERVALS = ("low", "high")


def take_edits_in(folder: Path, *, before_a_run: bool = False) -> None:
    """For a folder that is not held. If it is busy, damaged or read-only, its tables stay as they are."""
    with suppress(InputError, OSError):
        outputs = Outputs.of_run(folder)
        models = [name.partition("/")[0] for name in outputs.listed.files if name.endswith("/topics.csv")]
        if is_run(folder) and (_changed_tables(models, outputs) if models else before_a_run):
            with queued(folder):
                take_edits(open_run(folder))


def take_edits(results: Results) -> Results:
    """The run with the names that were typed. The caller holds the folder's lock."""
    # It brings the charts' libraries, which `show` has no other need of.
    from topictk.report.write import run_tables

    outputs = Outputs.of_run(results.folder)
    if not outputs.listed.files:
        _adopt_unlisted(run_tables(results) | _format_1_topics(results), outputs)
    for model, file in _changed_tables(results.sweeps, outputs):
        path, key = inside(results.folder, name := f"{model}/{file}"), _NAMED[file]
        if not (make := run_tables(results).get(name)):
            continue
        checksum, ours = file_sha256(path), make()
        try:
            theirs = _read(path)
            names, all_taken = _typed_names(theirs, ours, key)
            k = results.sweeps[model].broad_k if key == "theme" else None
            draft = Draft(results, model, k)
            # A table that was open meanwhile may hold a model-written name that has since been replaced.
            written = {(each.topic, each.name) for each in ever_proposed(results.log, draft.key)}
            for topic, stale in sorted(written & names.items()):
                del names[topic]
                _say(
                    logging.WARNING,
                    f"{stale!r} in {path} is an earlier model-written name of {key} {topic}, so it was not "
                    "taken. To make it yours, use `topictk name`.",
                )
            draft.name(names)
            if draft.lines:
                write_log(results.folder, extended(results.log, draft.lines))
        except InputError as error:
            _say(logging.WARNING, f"No names were taken from {path}. {error}")
            theirs, names, all_taken = {}, {}, False
        if names:
            _say(logging.INFO, f"Took {len(names)} name{'s' * (len(names) > 1)} from {path}.")
        if all_taken and _same(_ordered(theirs, key), ours, ["name", "theme_label"]):
            outputs.listed.files[name] = [checksum]
        else:
            outputs.listed.read[name] = checksum
        outputs.save()
        results = open_again(results)
    return results


def _changed_tables(models: Iterable[str], outputs: Outputs) -> list[tuple[str, str]]:
    """Each one's model and file."""
    changed = []
    for model, file in product(models, _NAMED):
        path = inside(outputs.folder, name := f"{model}/{file}")
        with suppress(PermissionError):
            if (
                path.is_file()
                and outputs.is_changed(name)
                and file_sha256(path) != outputs.listed.read.get(name)
            ):
                changed.append((model, file))
    return changed


def _format_1_topics(results: Results) -> dict[str, Callable[[], Columns]]:
    """Each topics.csv as format 1 wrote it, with the heaviest words, general ones included."""
    from topictk.report.tables import spelled, topic_table
    from topictk.report.topics import TOP_WORDS, Topics

    def table(sweep: Sweep) -> Columns:
        topics = Topics.of(results, sweep)
        words = [spelled(results.corpus, own) for own in topics.model.top_words(TOP_WORDS)]
        return {**topic_table(topics), "words": words}

    return {f"{name}/topics.csv": partial(table, sweep) for name, sweep in results.sweeps.items()}


def _adopt_unlisted(tables: Mapping[str, Callable[[], Columns]], outputs: Outputs) -> None:
    """A folder of format 1 has no checksums. A table there is topictk's if the store still gives it."""
    folder = outputs.folder
    ours = [name for name in _NOT_EDITED_BY_HAND if inside(folder, name).is_file()]
    for name, make in tables.items():
        if (path := inside(folder, name)).is_file():
            try:
                # A release may work out intervals better than the last did.
                ours += [name] * _same(_read(path), make(), _INTERVALS)
            except InputError:
                continue
    outputs.listed.files |= {name: [] for name in format_1_tables(folder)}
    if ours:
        outputs.adopt(ours)


def _typed_names(theirs: Columns, ours: Columns, key: str) -> tuple[dict[int, str], bool]:
    """The new names, and whether that is all that was typed. An empty cell removes no name."""
    if not {key, "name"} <= theirs.keys():
        raise InputError(f"It has no columns `{key}` and `name`.")
    rows = {str(topic): row for row, topic in enumerate(ours[key])}
    names, all_taken = {}, True
    for at, (topic, typed) in enumerate(zip(theirs[key], theirs["name"], strict=True)):
        row = rows.get(topic)
        present = "" if row is None else ours["name"][row] or ""
        if not typed or _same_cell(typed, present) or _is_garbled(typed, present):
            continue
        # The table may have been open while the run was made again, with other topics.
        marks = [mark for mark in ("share", "words") if mark in theirs]
        if row is None or (
            marks and not any(_same_cell(theirs[mark][at], ours[mark][row]) for mark in marks)
        ):
            raise InputError(f"Its {key} {topic or '(blank)'} is none of the run's present {key}s.")
        if "??" in typed or theirs[key].count(topic) > 1:
            cause = (
                "has lost its letters: save the table as CSV UTF-8" if "??" in typed else "is one of several"
            )
            _say(logging.WARNING, f"The name {typed!r} for {key} {topic} {cause}.")
            all_taken = False
        else:
            names[int(topic)] = typed[1:] if guarded(typed[1:]) == typed else typed
    return names, all_taken


def _read(path: Path) -> Columns:
    """However a spreadsheet saved it."""
    with open_input(CorpusSettings(path=[str(path)], header=1), installed().readers) as found:
        rows = found.rows()
        cells = [
            ["" if cell is None else str(cell).strip() for cell in row] for row in rows.select(rows.columns)
        ]
        return dict(zip(rows.columns, map(list, zip(*cells, strict=True)), strict=True))


def _ordered(table: Columns, key: str) -> Columns:
    order = sorted(range(len(table[key])), key=lambda row: table[key][row].zfill(9))
    return {title: [cells[row] for row in order] for title, cells in table.items()}


def _same(theirs: Columns, ours: Columns, ignored: Iterable[str]) -> bool:
    return theirs.keys() <= ours.keys() and all(
        typed is not None and _same_cell(typed, written)
        for title in theirs.keys() - set(ignored)
        for typed, written in zip_longest(theirs[title], ours[title])
    )


def _same_cell(typed: str, written: object) -> bool:
    """A spreadsheet writes numbers in its own way."""
    if written is None or written is np.ma.masked or written != written:
        return not typed
    text = str(written).strip()
    if typed in (text, guarded(text)):
        return True
    try:
        return math.isclose(float(typed.replace(",", ".")), float(text), rel_tol=1e-5, abs_tol=2e-6)
    except ValueError:
        return False


def _is_garbled(typed: str, present: str) -> bool:
    """Saved in a Windows code page, a name has a question mark for each letter that the page lacks."""
    return "?" in typed and bool(re.fullmatch(".".join(map(re.escape, typed.split("?"))), present))


def _say(level: int, message: str) -> None:
    logging.getLogger("topictk").log(level, message)
