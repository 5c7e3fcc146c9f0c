"""How topics split and merge as k grows: a column for each k, joined by the rows that they share."""

from collections.abc import Callable
from itertools import pairwise

import altair as alt
import numpy as np

from topictk.analysis.matching import flows
from topictk.numerics.arrays import Floats
from topictk.report.charts.figure import (
    TEXT,
    TIP,
    Drawing,
    Figure,
    Row,
    definition,
    layers,
    own_colour,
    part,
    unmarked,
)
from topictk.report.topics import Topics, colour, row_noun
from topictk.report.wording import first_words, percent
from topictk.store.results import Sweep

_MOST_COLUMNS = 5
_LARGEST_K = 150
_NODE, _RIBBON = 172, 68
"""The widths, in pixels, of a topic with its label, and of the ribbons between two columns."""
_LETTERS = 28
"""What fits in a node."""
_GAP = 13
"""The least between two topics: the height of a label, so that no two can collide."""
_HEAD = 24


def columns(sweep: Sweep) -> list[int]:
    """The chosen k, the ends of the range, and then whichever k fills the widest gap."""
    ks = [k for k in sorted(sweep.shown) if k <= _LARGEST_K]
    taken = [k for k in dict.fromkeys([sweep.k, *ks[:1], *ks[-1:]]) if k in ks]
    while len(taken) < min(len(ks), _MOST_COLUMNS):
        taken.append(max(ks, key=lambda k: min(abs(np.log(k / other)) for other in taken)))
    return sorted(taken)


def splits(sweep: Sweep, topics_at: Callable[[int], Topics]) -> Figure:
    ks = columns(sweep)
    fits = [topics_at(k) for k in ks]
    most = max(len(fit.model.topics) for fit in fits)
    # What all the rows together take up in a column, and the column's whole height.
    body = max(240, 4 * most)
    height = _HEAD + body + _GAP * most
    tables = [body * _shown_flows(coarse, fine) for coarse, fine in pairwise(fits)]
    rows: list[Row] = []
    tops: Floats = np.zeros(0)
    for column, (k, fit) in enumerate(zip(ks, fits, strict=True)):
        x, sizes = column * (_NODE + _RIBBON), body * _shown_flows(fit, fit).sum(axis=1)
        if column == 0:
            tops = _stack(sizes, fit.model.topics, height)
        else:
            table, before = tables[column - 1], tops
            # Beside its main source; and among that source's topics, towards its other sources.
            mean = before @ table / np.maximum(table.sum(axis=0), 1e-12)
            order = np.lexsort((mean, np.where(table.any(axis=0), before[table.argmax(axis=0)], height)))
            tops = _stack(sizes, order[np.isin(order, fit.model.topics)].tolist(), height)
            rows += _ribbons(table, x, before, tops)
        heading = f"k = {k} (chosen)" if k == sweep.k else f"k = {k}"
        rows.append({"part": "heading", "k": k, "x": x, "y": 8, "text": heading})
        for topic in fit.model.topics:
            top, size = float(tops[topic]), float(sizes[topic])
            rows.append(
                {"part": "topic", "k": k, "topic": topic, "colour": colour(topic), "x": x, "x2": x + _NODE}
                | {"y": round(top, 1), "y2": round(top + max(size, 1), 1), "middle": round(top + size / 2, 1)}
                | {"text": first_words(fit.label(topic, 80), _LETTERS)}
                | {"tip": f"{fit.label(topic, 80)} ({percent(fit.model.shares[topic])})"}
            )
    caption = (
        f"A ribbon carries the {row_noun(fits[0].corpus)}s that two topics share, by main topic; "
        "the thinnest are left out. Each k numbers and colours its own topics, and a ribbon has the colour "
        "of its source."
    )
    if len(ks) < len(sweep.shown):
        caption += f" Of the {len(sweep.shown)} values of k, {len(ks)} are drawn."
    width = len(ks) * (_NODE + _RIBBON) - _RIBBON
    return Figure(
        "How topics split as k grows", caption, _flow(width, height), rows, width, height, fixed=True
    )


def _shown_flows(coarse: Topics, fine: Topics) -> Floats:
    table = flows(coarse.model, fine.model)
    table[coarse.model.dropped, :] = table[:, fine.model.dropped] = 0
    return table


def _stack(sizes: Floats, order: list[int], height: int) -> Floats:
    """The top of each topic, with these spread evenly down the column, in their order."""
    gap = (height - _HEAD - sizes.sum()) / max(len(order), 1)
    spans, tops = sizes[order] + gap, np.zeros(len(sizes))
    tops[order] = _HEAD + gap / 2 + np.cumsum(spans) - spans
    return tops


def _ribbons(table: Floats, x: int, left: Floats, right: Floats) -> list[Row]:
    down, across = np.argsort(left), np.argsort(right)
    widths = table[np.ix_(down, across)]
    starts = left[down, None] + widths.cumsum(axis=1) - widths
    ends = right[across] + widths.cumsum(axis=0) - widths
    smaller_end = np.minimum(widths.sum(axis=1, keepdims=True), widths.sum(axis=0))
    return [
        {"part": "ribbon", "x": x, "link": f"{x}.{i}.{j}", "colour": colour(int(down[i]))}
        | {
            "start": round(starts[i, j], 1),
            "end": round(ends[i, j], 1),
            "size": round(max(widths[i, j], 0.8), 2),
        }
        for i, j in np.argwhere(widths > 0.2 * smaller_end)
    ]


@definition
def _flow(width: int, height: int) -> Drawing:
    down = unmarked(height, 0)
    x, y = alt.X("x:Q", **unmarked(0, width)), alt.Y("y:Q", **down)
    # A ribbon is a spline through four points: two level with its start, and two with its end.
    ribbons = (
        part("ribbon")
        .transform_calculate(step="[-1, -0.6, -0.4, 0]")
        .transform_flatten(["step"])
        .transform_calculate(
            x=f"datum.x + {_RIBBON} * datum.step", y="datum.step < -0.5 ? datum.start : datum.end"
        )
        .transform_calculate(y2="datum.y + datum.size")
    )
    node = part("topic").encode(x=x, y=y, y2="y2:Q", color=own_colour(), tooltip=TIP)
    return layers(
        ribbons.mark_area(interpolate="basis", fillOpacity=0.4, aria=False).encode(
            x=x, y=y, y2="y2:Q", detail="link:N", color=own_colour()
        ),
        # The label's ground is never thinner than the label, which it would strike through.
        node.transform_calculate(y="min(datum.y, datum.middle - 6)", y2="max(datum.y2, datum.middle + 6)")
        .mark_rect(fillOpacity=0.14, aria=False)
        .encode(x2="x2:Q"),
        node.mark_rule(strokeWidth=5),
        part("topic")
        .mark_text(align="left", dx=6)
        .encode(x=x, y=alt.Y("middle:Q", **down), text=TEXT, tooltip=TIP),
        part("heading").mark_text(align="left", fontWeight="bold").encode(x=x, y=y, text=TEXT),
    )
