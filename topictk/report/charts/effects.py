"""What other columns do to the topics: differences, curves, each group's trend, and each group's words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import altair as alt

from topictk.analysis.growth import time_name
from topictk.analysis.inference import SIGNIFICANT
from topictk.analysis.periods import covered_range
from topictk.analysis.prevalence import group_trends
from topictk.analysis.regression import regression
from topictk.analysis.wording import wording
from topictk.core.dates import time_text
from topictk.core.variable import natural_order
from topictk.report.charts.estimates import RUNS_OFF, covered_times, limit_intervals, over_time_measure
from topictk.report.charts.figure import (
    INK,
    MUTED,
    TIP,
    Drawing,
    Figure,
    Row,
    category,
    definition,
    layers,
    own_colour,
    rounded,
    unmarked,
)
from topictk.report.charts.topics import drawn_topics, topics_left_out
from topictk.report.regression import (
    Comparison,
    about_intervals,
    controlled,
    points,
    records,
    tested,
)
from topictk.report.rows import milliseconds
from topictk.report.topics import PALETTE, Topics, colour
from topictk.report.wording import counted, level_labels, one_line, percent, shorten

_MOST_LINES, _MOST_BANDS = 6, 3
_DASHES: list[list[float]] = [[1, 0], [5, 2], [1.5, 2], [8, 2, 2, 2], [10, 3], [3, 4]]
"""So that the groups' lines differ in grey too."""
_WORDS, _GROUPS = 18, 4
"""For a panel of wording."""
_SIGNS = (PALETTE[5], PALETTE[0])
"""For less, and for more."""


def differences(topics: Topics, comparison: Comparison) -> Figure:
    caption = f"{comparison.caption} {about_intervals(regression(topics.corpus, topics.model))}"
    less, more = (f"More for {shorten(side, 24)}" for side in comparison.sides or ("", ""))
    sides = (less, more) if comparison.sides else None
    axis = "Difference in share (percentage points)"
    return intervals(topics, comparison.rows, one_line(comparison.title), caption, axis, sides)


def intervals(
    topics: Topics,
    estimates: list[dict[str, Any]],
    title: str,
    caption: str,
    axis: str,
    sides: tuple[str, str] | None,
) -> Figure:
    """One estimate for each topic, in their order. `sides` say what lies below 0, and what above."""
    drawn, rows = set(drawn_topics(topics)), list[Row]()
    for row in sorted(estimates, key=lambda row: -row["estimate"]):
        if (topic := row["topic"]) in drawn:
            interval = f"{points(row, 'estimate')} points ({points(row, 'low')} to {points(row, 'high')})"
            sign, clear = _SIGNS[row["estimate"] > 0], row["q"] < SIGNIFICANT
            rows.append(
                {"topic": topic, "label": topics.label(topic, 44)}
                | {"colour": sign if clear else MUTED, "fill": sign if clear else "white"}
                | {key: rounded(100 * row[key]) for key in ("estimate", "low", "high")}
                | {"tip": one_line(f"{topics.label(topic)}: {interval}, {tested('q', row['q'])}")}
            )
    caption += (
        f" A dot is filled where q < {SIGNIFICANT}, which allows for testing "
        f"{counted(len(estimates), 'topic')}.{topics_left_out(topics)}"
    )
    return Figure(title, caption, _intervals(axis, sides), rows, 420, 20 * len(rows), narrowest=480)


def curves(topics: Topics, name: str) -> Figure | None:
    """Along one number: for each group of the first column that it interacts with, or else for all."""
    found = regression(topics.corpus, topics.model)
    if found.sample is None:
        return None
    variable = found.sample.variables[name]
    low, high = covered_range(variable.values)
    own = [row for row in records(found.predicted) if row["term"] == name and low <= row["value"] <= high]
    by, is_date = next((row["by"] for row in own if row["by"]), None), variable.kind == "date"
    term = next((each for each in (f"{name}:{by}", f"{by}:{name}") if each in found.sample.terms), name)
    asked = f"That it differs by {by}" if by else f"That it varies with {name}"
    notes = {
        row["topic"]: one_line(f"{asked}: {tested('q', row['q'])}")
        for row in records(found.tests)
        if row["term"] == term and row["q"] is not None
    }
    estimates = [row | {"where": row["level"], "at": row["value"]} for row in own if row["by"] == by]
    rows, more = _lines(topics, by or "", estimates, is_date, notes)
    if beyond := int(((variable.values < low) | (variable.values > high)).sum()):
        more += (
            f" The axis leaves out {counted(beyond, 'document')} beyond its ends, which the regression uses."
        )
    if any(row["estimate"] in (0, 1) for row in estimates):
        more += " Predictions are cut off at 0% and 100%, which may bend a line."
    caption = (
        f"Each topic's predicted share, on its own scale{controlled(found.sample, [name, by or name])}. "
        f"{about_intervals(found)}{more}{topics_left_out(topics)}"
    )
    title = one_line(f"Shares along {name}{f', by {by}' if by else ''}")
    drawing, axes = _curves(is_date, _key(rows), False), (one_line(name), "Predicted share")
    return Figure(title, caption, drawing, rows, 250, 130, panels=True, axes=axes) if rows else None


def trends_by(topics: Topics, name: str, most_points: int) -> Figure | None:
    is_date = topics.corpus.documents.time_kind == "date"
    own = [row for row in records(group_trends(topics.corpus, topics.model)) if row["variable"] == name]
    if not own:
        return None
    times, left_off = covered_times(own, is_date)
    own = [row for row in own if times[0] <= row["time"] <= times[-1]]
    lines = len(drawn_topics(topics)) * min(len({row["level"] for row in own}), _MOST_LINES)
    step = (times[-1] - times[0]) / max(most_points / lines, 20) or 1
    thinned = {(row["topic"], row["level"], (row["time"] - times[0]) // step): row for row in own}
    estimates = [
        row
        | {"group": row["level"], "at": row["time"]}
        | {"where": f"{time_text(row['time'], is_date)} ({counted(row['documents'], 'document')})"}
        for row in thinned.values()
    ]
    rows, more = _lines(topics, name, estimates, is_date, {})
    caption = (
        f"Each topic's {over_time_measure(topics.corpus)}, on its own scale. Intervals are 95%, treat the "
        f"document as the unit, and are conditional on this fit.{left_off}{more}{topics_left_out(topics)}"
    )
    drawing = _curves(is_date, _key(rows), len(times) <= 30)
    title, axes = f"Shares over time, by {one_line(name)}", (one_line(time_name(topics.corpus)), "Share")
    return Figure(title, caption, drawing, rows, 250, 130, panels=True, axes=axes)


def worded(topics: Topics, name: str) -> Figure | None:
    lists: dict[int, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for row in records(wording(topics.corpus, topics.model)):
        if row["variable"] == name:
            lists[row["topic"]][row["level"]].append(row)
    levels = level_labels(name, sorted({level for own in lists.values() for level in own}), 26)
    colours, rows, tallest = (
        {level: PALETTE[i % len(PALETTE)] for i, level in enumerate(levels)},
        list[Row](),
        0.0,
    )
    for topic in drawn_topics(topics):
        strongest = sorted(lists[topic], key=lambda level: -lists[topic][level][0]["z"])[:_GROUPS]
        panel, slot = (
            {"panel": topics.label(topic), "rank": topics.in_order.index(topic), "topic": topic},
            0.0,
        )
        for level in (level for level in levels if level in strongest):
            shared = panel | {"colour": colours[level]}
            rows.append(shared | {"slot": slot, "heading": levels[level]})
            for row in lists[topic][level][: min(_WORDS // len(strongest), 8)]:
                slot += 1
                tip = one_line(f"{level} favours “{row['word']}”: z = {row['z']:.1f}")
                word = one_line(row["word"].replace("_", " "))
                rows.append(shared | {"slot": slot, "word": word, "z": row["z"], "tip": tip})
            tallest, slot = max(tallest, slot), slot + 1.4
    caption = (
        "Within each topic, the words that a group uses more than the other groups do, by the z-score of "
        "their log odds. It ranks words, and is no test: some reach 2 or 3 by chance."
    )
    if any(len(own) > _GROUPS for own in lists.values()):
        caption += f" A panel has the {_GROUPS} groups with the highest scores."
    caption += topics_left_out(topics)
    height = round(14 * (tallest + 1))
    title = f"Wording by {one_line(name)}"
    return Figure(title, caption, _words(tallest), rows, 190, height, panels=True) if rows else None


def _lines(
    topics: Topics, by: str, estimates: Iterable[Mapping[str, Any]], is_date: bool, notes: Mapping[int, str]
) -> tuple[list[Row], str]:
    """The rows of a figure of curves, and a sentence on the groups that it leaves out."""
    drawn, sizes = set(drawn_topics(topics)), defaultdict[Any, int](int)
    estimates = [row for row in estimates if row["topic"] in drawn]
    for row in estimates:
        sizes[row["group"]] += row.get("documents", 1)
    shown, rows = sorted(sizes, key=lambda group: -sizes[group])[:_MOST_LINES], list[Row]()
    ranks = {topic: rank for rank, topic in enumerate(topics.in_order)}
    labels = level_labels(by, [group for group in shown if group], 20)
    for row in estimates:
        if (group := row["group"]) in shown:
            topic, where = row["topic"], f"{group}, {row['where']}" if group else row["where"]
            interval = "" if row["low"] is None else f" ({percent(row['low'])} to {percent(row['high'])})"
            rows.append(
                {"panel": topics.label(topic), "rank": ranks[topic], "topic": topic, "note": notes.get(topic)}
                | ({"group": category(labels[group])} if group else {"colour": colour(topic)})
                | {"at": milliseconds(row["at"]) if is_date else row["at"], "share": rounded(row["estimate"])}
                | {
                    "low": rounded(row["low"]),
                    "high": rounded(row["high"]),
                    "documents": row.get("documents", 1),
                }
                | {"tip": one_line(f"{where}: {percent(row['estimate'])}{interval}")}
            )
    more = f" Only {len(shown)} of the {len(sizes):,} groups are drawn." if len(shown) < len(sizes) else ""
    if len(shown) > _MOST_BANDS:
        return rows, f" The intervals are not drawn, as so many would hide the lines.{more}"
    return rows, RUNS_OFF * limit_intervals(rows) + more


def _key(rows: list[Row]) -> tuple[str, ...]:
    return tuple(sorted({str(row["group"]) for row in rows if "group" in row}, key=natural_order))


@definition
def _intervals(title: str, sides: tuple[str, str] | None) -> Drawing:
    y = alt.Y(
        "label:N",
        sort=None,
        axis=alt.Axis(title=None, ticks=False, domain=False, labelColor=INK, labelLimit=280),
    )
    axis = alt.Axis(title=title, tickCount=7, labelFlush=False)
    base = alt.Chart().encode(y=y, tooltip=TIP)
    zero = alt.Chart().transform_aggregate(count="count()").encode(x=alt.XDatum(0))
    above: dict[str, Any] = {"y": -4, "baseline": "bottom", "color": MUTED}
    pointers = sides and (
        zero.mark_text(text=f"← {sides[0]}", align="right", dx=-6, **above),
        zero.mark_text(text=f"{sides[1]} →", align="left", dx=6, **above),
    )
    return layers(
        *(pointers or ()),
        zero.mark_rule(color=INK),
        base.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", axis=axis), x2="high:Q", color=own_colour()),
        base.mark_point(size=55, opacity=1, strokeWidth=1.6).encode(
            x=alt.X("estimate:Q", axis=axis),
            fill=alt.Fill("fill:N", scale=None),
            stroke=alt.Stroke("colour:N", scale=None),
        ),
    )


@definition
def _curves(is_date: bool, groups: tuple[str, ...], dotted: bool) -> Drawing:
    if is_date:
        axis = alt.Axis(title=None, grid=False, tickCount=4, labelOverlap=True, labelSeparation=6)
        x = alt.X("at:T", scale=alt.Scale(type="utc", padding=4), axis=axis)
    else:
        axis = alt.Axis(title=None, grid=False, tickCount=5, format="~f")
        x = alt.X("at:Q", scale=alt.Scale(zero=False, nice=False, padding=4), axis=axis)
    legend = alt.Legend(
        title=None,
        orient="bottom",
        columns=2,
        symbolType="stroke",
        symbolOpacity=1,
        symbolSize=300,
        offset=6,
        labelLimit=130,
    )
    # Colours and dashes share a key only if their domains are written alike.
    by_group = alt.Color("group:N", scale=alt.Scale(domain=list(groups), range=list(PALETTE)), legend=legend)
    dashes = alt.StrokeDash("group:N", scale=alt.Scale(domain=list(groups), range=_DASHES), legend=legend)
    base = alt.Chart().encode(x=x, color=by_group if groups else own_colour())
    shares = alt.Axis(title=None, format="~%", tickCount=3, domain=False, ticks=False)
    share = alt.Y("share:Q", axis=shares, scale=alt.Scale(nice=False))
    # Dots that are not shown still carry the tooltips.
    dots = base.mark_circle(size=20 if dotted else 90, opacity=1, fillOpacity=int(dotted), aria=False)
    band = base.mark_area(fillOpacity=0.15 if groups else 0.22)
    return layers(
        *[band.encode(y=alt.Y("low:Q", axis=shares), y2="top:Q")] * (len(groups) <= _MOST_BANDS),
        base.mark_line(strokeWidth=1.8).encode(y=share, **({"strokeDash": dashes} if groups else {})),
        dots.encode(y=share, tooltip=TIP),
    )


@definition
def _words(last: float) -> Drawing:
    base = alt.Chart().encode(y=alt.Y("slot:Q", **unmarked(last + 0.7, -0.5)))
    words = base.transform_filter("isValid(datum.z)")
    x = alt.X("z:Q", axis=alt.Axis(title="z-score", tickCount=4, domain=False, ticks=False))
    headings = base.transform_filter("!isValid(datum.z)").mark_text(
        align="left", fontWeight="bold", x=0, limit=190
    )
    return layers(
        words.mark_rule(strokeWidth=9).encode(x=x, x2=alt.X2Datum(0), color=own_colour(), tooltip=TIP),
        words.mark_text(align="right", x=0, dx=-5, limit=110).encode(text="word:N"),
        headings.encode(text="heading:N"),
    )
