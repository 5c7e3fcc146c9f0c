"""Topics' shares by group and over time, with their intervals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np

from topictk.analysis.growth import time_name
from topictk.analysis.periods import time_caution, well_covered
from topictk.analysis.prevalence import group_effects, trends
from topictk.core.corpus import CorpusRecord
from topictk.core.dates import time_text
from topictk.report.charts.figure import (
    TIP,
    Drawing,
    Figure,
    Row,
    definition,
    layers,
    own_colour,
    rounded,
)
from topictk.report.charts.topics import drawn_topics, topics_left_out
from topictk.report.regression import records
from topictk.report.rows import date_texts, milliseconds
from topictk.report.topics import Topics, colour
from topictk.report.wording import counted, level_labels, one_line, percent, width

_MOST_LEVELS, _ALWAYS_DRAWN = 50, 20
_HANDFUL, _DWARFED = 10, 50
"""Past the groups that are always drawn, one is left out if it has under a handful of documents and the
largest has so many times more. Such a tail would fill the figure with intervals that say nothing."""
MOST_POINTS = 6000
"""For a figure of trends, and for all the figures of groups together."""
RUNS_OFF = " Where there are few documents, an interval may run off the top."
_CAUTION = (
    "Intervals are 95%, and treat the document as the unit. They are conditional on this fit: "
    "they leave out the uncertainty of the topics themselves."
)


def by_group(topics: Topics, points: int) -> dict[str, Figure]:
    """A figure for each variable."""
    groups = topics.corpus.documents.groups
    estimates = list(_records(group_effects(topics.corpus, topics.model), topics))
    most = min(max(points // (len(groups) * len(drawn_topics(topics))), 4), _MOST_LEVELS)
    figures = {}
    for variable in groups:
        own = [estimate for estimate in estimates if estimate["variable"] == variable]
        sizes = {estimate["level"]: estimate["documents"] for estimate in own}
        largest = sorted(sizes, key=lambda level: -sizes[level])[:most]
        least = min(_HANDFUL, max(sizes.values(), default=0) / _DWARFED)
        largest[_ALWAYS_DRAWN:] = [level for level in largest[_ALWAYS_DRAWN:] if sizes[level] >= least]
        labels = level_labels(variable, largest, 26)
        drawn = {level: f"{label} (n = {sizes[level]:,})" for level, label in labels.items()}
        rows = [
            _point(topics, estimate, f"{variable}: {level} ({counted(sizes[level], 'document')})")
            | {"level": drawn[level]}
            for estimate in own
            if (level := estimate["level"]) in drawn
        ]
        measure = "Each topic's mean share in each group of n documents, on its own scale."
        caption = " ".join(filter(None, (measure, time_caution(topics.corpus, variable), _CAUTION)))
        if variable in topics.corpus.documents.separators:
            caption += " A document with several values counts in each of their groups."
        if limit_intervals(rows):
            caption += " An arrow marks an interval that goes on beyond the axis."
        if len(drawn) < len(sizes):
            caption += f" Only the {len(drawn)} largest of the {len(sizes):,} groups are drawn."
        title, height = f"Shares by {one_line(variable)}", len(drawn) * (20 if len(drawn) < 12 else 14)
        if rows:
            caption += topics_left_out(topics)
            # A panel has room for the longest label, and for the dots beside it.
            narrowest = min(6 * max(map(width, drawn.values())) + 170, 340)
            figures[variable] = Figure(
                title, caption, _dots(), rows, 200, height, True, narrowest, axes=("Mean share", "")
            )
    return figures


def over_time(topics: Topics, points: int) -> Figure | None:
    is_date = topics.corpus.documents.time_kind == "date"
    estimates = list(_records(trends(topics.corpus, topics.model), topics))
    if not estimates:
        return None
    times, left_off = covered_times(estimates, is_date)
    # Thinned by time, not by rank, so that a time that stands alone stays.
    step = (times[-1] - times[0]) / max(points / len(drawn_topics(topics)), 12)
    drawn = {*{(time - times[0]) // (step or 1): time for time in times}.values(), times[0]}
    written = date_texts(times) if is_date else [time_text(time, is_date=False) for time in times]
    texts, rows = dict(zip(times, written, strict=True)), []
    for estimate in estimates:
        if (time := estimate["time"]) in drawn:
            where = f"{texts[time]} ({counted(estimate['documents'], 'document')})"
            place = milliseconds(time) if is_date else time
            rows.append(_point(topics, estimate, where) | {"time": place})
    caption = f"Each topic's {over_time_measure(topics.corpus)}, on its own scale. {_CAUTION}{left_off}"
    caption += RUNS_OFF * limit_intervals(rows)
    caption += topics_left_out(topics)
    drawing = _trend(is_date, all(time == round(time) for time in times), len(drawn) <= 30)
    axes = one_line(time_name(topics.corpus)), "Share"
    return Figure("Shares over time", caption, drawing, rows, 250, 130, panels=True, axes=axes)


def over_time_measure(corpus: CorpusRecord) -> str:
    bin = corpus.trends.bin if corpus.trends else None
    if bin is None:
        return "smoothed share"
    return f"mean share in each {bin if isinstance(bin, str) else f'span of {bin:g}'}, drawn at its start"


def covered_times(estimates: Sequence[Mapping[str, Any]], is_date: bool) -> tuple[list[float], str]:
    """The times, less an end whose few documents would stretch the axis, and a caption's word on it."""
    sizes: Counter[float] = Counter()
    for (time, _), size in {(e["time"], e.get("level")): e["documents"] for e in estimates}.items():
        sizes[time] += size
    times = sorted(sizes)
    counts = np.array([sizes[time] for time in times])
    kept = well_covered(np.array(times), counts)
    ends = (
        ("before", times[kept][0], counts[: kept.start].sum()),
        ("after", times[kept][-1], counts[kept.stop :].sum()),
    )
    return times[kept], "".join(
        f" The axis leaves out {counted(count, 'document')} from {side} {time_text(end, is_date)}."
        for side, end, count in ends
        if count
    )


def limit_intervals(rows: list[Row]) -> bool:
    """Gives each row the "top" to which its interval is drawn, so that a few wide ones flatten no line.
    Says whether any was cut."""
    by_topic: dict[object, list[Any]] = {}
    for row in rows:
        by_topic.setdefault(row["topic"], []).append(row)
    for own in by_topic.values():
        highs, sizes = [row["high"] or 0.0 for row in own], [row["documents"] for row in own]
        usual = float(np.quantile(highs, 0.75, weights=sizes, method="inverted_cdf"))
        limit = rounded(1.5 * max(usual, *(row["share"] for row in own)))
        for row in own:
            row["top"] = row["high"] and min(row["high"], limit or row["high"])
    return any(row["top"] != row["high"] for row in rows)


def _records(columns: Mapping[str, list[Any]], topics: Topics) -> Iterator[dict[str, Any]]:
    drawn = set(drawn_topics(topics))
    return (
        record for record in records(columns) if record["topic"] in drawn and record["estimate"] is not None
    )


def _point(topics: Topics, estimate: Mapping[str, Any], where: str) -> Row:
    topic, low, high = estimate["topic"], estimate["low"], estimate["high"]
    interval = (
        "" if rounded(low) is None or rounded(high) is None else f" ({percent(low)} to {percent(high)})"
    )
    return {
        **{"panel": topics.label(topic), "rank": topics.in_order.index(topic)},
        **{"topic": topic, "colour": colour(topic)},
        **{"share": rounded(estimate["estimate"]), "low": rounded(low), "high": rounded(high)},
        "documents": estimate["documents"],
        "tip": one_line(f"{where}: {percent(estimate['estimate'])}{interval}"),
    }


def _share_axis() -> alt.Axis:
    return alt.Axis(title=None, format="~%", tickCount=3, domain=False, ticks=False)


@definition
def _dots() -> Drawing:
    y = alt.Y("level:N", sort=None, axis=alt.Axis(title=None, ticks=False, labelLimit=0))
    base = alt.Chart().encode(y=y, color=own_colour(), tooltip=TIP)
    x = {
        name: alt.X(f"{name}:Q", axis=_share_axis(), scale=alt.Scale(nice=False))
        for name in ("share", "low", "top")
    }
    cut = alt.condition("datum.top < datum.high", alt.value(1), alt.value(0))
    return layers(
        base.mark_circle(size=50, opacity=1).encode(x=x["share"]),
        base.mark_rule(strokeWidth=2).encode(x=x["low"], x2="top:Q"),
        base.mark_point(shape="triangle-right", filled=True, size=50).encode(x=x["top"], opacity=cut),
    )


@definition
def _trend(is_date: bool, whole: bool, sparse: bool) -> Drawing:
    """With few times, each gets a dot and a bar, so that the gaps between them show as gaps."""
    if is_date:
        axis = alt.Axis(title=None, grid=False, tickCount=4, labelOverlap=True, labelSeparation=6)
        x = alt.X("time:T", scale=alt.Scale(type="utc", padding=4), axis=axis)
    else:
        axis = alt.Axis(title=None, grid=False, tickCount=5, format="~f", tickMinStep=int(whole))
        x = alt.X("time:Q", scale=alt.Scale(zero=False, nice=False, padding=4), axis=axis)
    base = alt.Chart().encode(x=x, color=own_colour())
    # An axis that ends at the highest "top" shows a cut interval as running off it.
    share, interval = (
        alt.Y(field, axis=_share_axis(), scale=alt.Scale(nice=False)) for field in ("share:Q", "low:Q")
    )
    # Where there are too many dots to show, they are still there to carry the tooltips.
    dots = base.mark_circle(size=24 if sparse else 90, opacity=1, fillOpacity=int(sparse), aria=False)
    drawn = [
        base.mark_area(fillOpacity=0.12 if sparse else 0.22).encode(y=interval, y2="top:Q"),
        base.mark_line(strokeWidth=1.8).encode(y=share),
        dots.encode(y=share, tooltip=TIP),
    ]
    bars = base.mark_rule().encode(y=interval, y2="top:Q")
    return layers(*drawn, bars) if sparse else layers(*drawn)
