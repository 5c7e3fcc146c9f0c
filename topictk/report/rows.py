"""Which rows the page shows when it can't show all, and how it presents one."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np

from topictk.core.corpus import MANY, CorpusRecord
from topictk.core.dates import moment
from topictk.core.fit import View
from topictk.core.mapped import release
from topictk.core.model import heaviest
from topictk.core.table import Table
from topictk.numerics.arrays import Ints

MOST_MAPPED = 3000


def shuffled(count: int) -> Ints:
    """One fixed random order, so that a smaller sample is always part of a larger one."""
    return np.random.default_rng(0).permutation(count)


def mapped_rows(corpus: CorpusRecord, most: int) -> Ints:
    rows = corpus.ordered(np.flatnonzero(corpus.usable))
    return rows[np.sort(shuffled(len(rows))[:most])]


def row_id(corpus: CorpusRecord, row: int) -> str:
    return corpus.documents.ids[int(corpus.parents[row])]


def row_text(corpus: CorpusRecord, row: int, most_bytes: int) -> str:
    """A row's text, or its cells, or its most frequent words. "…" ends one that was cut short."""
    if corpus.texts is not None:
        encoded = corpus.texts.row(row)[: most_bytes + 1].tobytes()
        if corpus.rows > MANY:
            release(corpus.texts.values)  # The system maps far more than the row.
    elif corpus.table is not None:
        encoded = _cells(corpus.table, row).encode(errors="replace")
    else:
        entries = slice(*corpus.counts.indptr[row : row + 2])
        words, counts = corpus.counts.indices[entries], corpus.counts.data[entries]
        pairs = (f"{corpus.vocabulary[words[i]]} ({counts[i]:g})" for i in heaviest(counts, 40))
        encoded = ", ".join(pairs).encode(errors="replace")
    text = encoded[:most_bytes].decode(errors="ignore").strip()
    return text if len(encoded) <= most_bytes else text + "…"


def date_texts(times: Sequence[float]) -> list[str]:
    """Decimal years as dates, with only as much of the time of day as tells them apart."""
    stamps = {time: moment(time).isoformat(" ", "milliseconds") for time in set(times)}
    distinct = set(stamps.values())
    end = next(end for end in (10, 16, 19, 23) if len({stamp[:end] for stamp in distinct}) == len(distinct))
    return [stamps[time][:end] for time in times]


def dated_columns(corpus: CorpusRecord, view: View) -> dict[str, list[Any]]:
    """The view's columns, with dates in "time" if it holds times of a corpus that has dates."""
    times, known = view.columns.get("time"), corpus.documents.time
    if not times or known is None or corpus.documents.time_kind != "date" or not np.isfinite(known).any():
        return view.columns
    # A mean of equal times may round to just beyond them.
    first, last = np.nanmin(known) - 1e-6, np.nanmax(known) + 1e-6
    if all(isinstance(time, int | float) and first <= time <= last for time in times):
        return view.columns | {"time": date_texts(times)}
    return view.columns


def milliseconds(year: float) -> float:
    """A decimal year as a chart's time axis takes it."""
    return (moment(year) - datetime(1970, 1, 1)).total_seconds() * 1000


def _cells(table: Table, row: int) -> str:
    cells = []
    for column, levels, value in zip(table.columns, table.levels, table.values[row].tolist(), strict=True):
        if not np.isnan(value):
            cells.append(f"{column}:\xa0{f'{value:.10g}' if levels is None else levels[int(value)]}")
    return " · ".join(cells)
