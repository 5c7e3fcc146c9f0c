"""The documents that the page holds: their ids and groups, their topics, and their texts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from topictk.analysis.documents import by_document, statuses
from topictk.analysis.examples import closeness, outliers
from topictk.core.corpus import OK, CorpusRecord
from topictk.core.dates import time_text
from topictk.core.mapped import rows_of
from topictk.core.model import ModelRecord
from topictk.core.variable import split_cell
from topictk.numerics.arrays import Floats, Ints
from topictk.report.page.rendering import packed
from topictk.report.rows import row_text, shuffled
from topictk.report.wording import number, shorten

_OUTLIERS = 50
_LEAST_PERCENT = 5
_MOST_TEXT = 16_000_000
"""In bytes, unpacked: what a phone searches without a wait."""
_TRIAL = 300_000
"""The bytes that are packed first, to learn how well this text packs."""


def sampled_rows(corpus: CorpusRecord, most: int) -> Ints:
    """In a random order, so that the first so many are a random sample too."""
    return corpus.content_order[shuffled(corpus.rows)[:most]]


def variables(corpus: CorpusRecord) -> dict[str, Sequence[str | None]]:
    """The groups, and the label unless it is one of them."""
    groups, label = corpus.documents.groups, corpus.documents.label
    if label is None or label in groups.values():
        return groups
    return groups | {"label (input)" if "label" in groups else "label": label}


def listing(corpus: CorpusRecord, rows: Ints) -> dict[str, Any]:
    """These rows, which ascend, and the documents that they are part of. No fit changes any of it."""
    documents = corpus.documents
    held, parents = np.unique(corpus.parents[rows], return_inverse=True)
    firsts, ends = (corpus.parents.searchsorted(held, side) for side in ("left", "right"))
    times = [] if documents.time is None else documents.time[held].tolist()
    return {
        "rows": rows.tolist(),
        "parents": parents.tolist(),
        "ids": [shorten(documents.ids[document], 200) for document in held.tolist()],
        "firsts": firsts.tolist(),
        "sizes": (ends - firsts).tolist(),
        "times": [
            None if np.isnan(time) else time_text(time, documents.time_kind == "date") for time in times
        ],
        "levels": [
            [name, [_levels(cells[document], documents.separators.get(name)) for document in held.tolist()]]
            for name, cells in variables(corpus).items()
        ],
    }


def _levels(cell: str | None, separator: str | None) -> list[str]:
    """The groups that a document is in: none, one or several."""
    return [shorten(level, 200) for level in split_cell(cell, separator)] if cell else []


def assignments(corpus: CorpusRecord, model: ModelRecord, rows: Ints) -> dict[str, Any]:
    """For each of `listing`'s rows, and with passages for each of its documents: its shares or its status."""
    problems = corpus.documents.problems
    states = statuses(model.labels[rows], corpus.usable[rows], model.topics)
    states = [problems.get(parent, state) for parent, state in zip(corpus.parents[rows], states, strict=True)]
    found = {"rows": listed_shares(model, model.labels, model.doc_topic, rows, states)}
    if corpus.has_passages:
        whole, held = by_document(corpus, model), np.unique(corpus.parents[rows])
        found["whole"] = listed_shares(
            model, whole.labels, whole.shares, held, [whole.statuses[i] for i in held]
        )
    return found


def outlier_notes(corpus: CorpusRecord, model: ModelRecord) -> list[tuple[int, str]]:
    """The outliers' rows, worst first, each with how close it is."""
    close = np.where(np.isin(model.labels, model.topics), closeness(corpus, model), np.nan)
    measure = "similarity" if corpus.table is None else "distance"
    return [
        (row, "alone in its cluster" if np.isinf(close[row]) else f"{measure} {number(abs(close[row]))}")
        for row in outliers(corpus, close, _OUTLIERS).tolist()
    ]


def packed_texts(corpus: CorpusRecord, rows: Ints, room: int) -> str:
    """These rows' texts in at most `room` characters of the page: whole if they fit, else the longest cut."""
    trial = _texts(corpus, rows[:: max(len(rows) // 300, 1)], _TRIAL)
    budget = min(_MOST_TEXT, room * _size(trial) // len(packed(trial)) * 21 // 20 + _TRIAL)
    while True:
        found = _texts(corpus, rows, budget)
        if len(encoded := packed(found)) <= room or budget <= 40 * len(rows):
            return encoded
        budget = int(0.96 * min(budget, _size(found)) * room / len(encoded))


def _texts(corpus: CorpusRecord, rows: Ints, budget: int) -> dict[str, Any]:
    """The texts in about `budget` bytes, and the positions of those that were cut to fit."""
    if corpus.texts is None:
        written = [row_text(corpus, row, 6000) for row in rows.tolist()]
        lengths = np.array([len(text.encode(errors="replace")) for text in written])
    else:
        lengths = corpus.texts.offsets[rows + 1] - corpus.texts.offsets[rows]
    ascending = np.sort(lengths)
    # What each of the longer texts could have, if the shortest so many were kept whole.
    allowances = (budget - ascending.cumsum() + ascending) // np.arange(len(rows), 0, -1)
    most = max(int(allowances.max()), 40)
    texts = [row_text(corpus, row, most) for row in rows.tolist()]
    cut = np.flatnonzero(lengths > most).tolist()
    for position in cut:
        text = texts[position].removesuffix("…")
        # The last word may be a part of one. Chinese has no spaces, and can end anywhere.
        space = max(text.rfind(gap, -40) for gap in " \n")
        texts[position] = text[:space].rstrip() if space > 0 else text
    return {"texts": texts, "cut": cut}


def _size(found: Mapping[str, Any]) -> int:
    return sum(len(text.encode(errors="replace")) for text in found["texts"])


def listed_shares(
    model: ModelRecord, labels: Ints, shares: Floats | None, rows: Ints, states: list[str]
) -> list[list[int] | str]:
    """For each row, [topic, percent, topic, percent, ...], main topic first, or the status of one that has
    no topic. A hard model gives [topic]."""
    mains = labels[rows]
    listed = [[topic] for topic in mains.tolist()]
    if shares is not None:
        own = rows_of(shares, rows)
        percents = np.rint(100 * own).astype(int)
        for row, percent in zip(listed, percents[np.arange(len(rows)), mains].tolist(), strict=True):
            row.append(percent)
        numbers = np.arange(model.k)
        large = (percents >= _LEAST_PERCENT) & np.isin(numbers, model.topics) & (numbers != mains[:, None])
        at, topics = np.nonzero(large)
        for position, topic, percent in np.c_[at, topics, percents[large]][
            np.lexsort((-own[large], at))
        ].tolist():
            listed[position] += [topic, percent]
    return [pairs if state == OK else state for pairs, state in zip(listed, states, strict=True)]
