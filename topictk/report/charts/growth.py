"""The documents of each period, and the topics that rise or fall."""

from collections import Counter

import altair as alt

from topictk.analysis.growth import growth, period_counts, time_name
from topictk.analysis.periods import natural_bin, next_start
from topictk.report.charts.effects import intervals
from topictk.report.charts.estimates import covered_times
from topictk.report.charts.figure import (
    ACCENT,
    TEXT,
    TIP,
    Drawing,
    Figure,
    Row,
    category,
    definition,
    layers,
    part,
)
from topictk.report.periods import about_growth, period_noun, period_text, slope_unit
from topictk.report.regression import records
from topictk.report.topics import Topics, document_noun
from topictk.report.wording import counted, one_line, shorten_apart

_SHADES = ("#08306b", "#e69f00", "#0072b2", "#f3e79b", "#882255", "#7fc8ee", "#117733", "#d9dce1")
"""Dark and light in turn, so that neighbours in a stack differ in grey too."""
_MOST_BARS = 400


def counts(topics: Topics) -> Figure | None:
    corpus, found = topics.corpus, list(records(period_counts(topics.corpus, topics.model)))
    totals = {row["time"]: row["total"] for row in found}
    if len(totals) < 2:
        return None
    is_date = isinstance(natural_bin(corpus), str) and period_noun(corpus) not in ("year", "decade")
    times, left_off = covered_times([{"time": t, "documents": n} for t, n in totals.items()], is_date)
    # A period without documents keeps its place.
    periods = [times[0]]
    while periods[-1] < times[-1] and len(periods) <= _MOST_BARS:
        periods.append(next_start(periods[-1], natural_bin(corpus)))
    if len(periods) > _MOST_BARS:
        return None
    themes = topics.themes if 1 < len(topics.themes) < len(_SHADES) else []
    theme_at = {topic: at for at, theme in enumerate(themes) for topic in theme.topics}
    names, sizes = (
        [*shorten_apart([theme.title for theme in themes], 44), "Other"],
        Counter[tuple[float, int]](),
    )
    for row in found:
        sizes[row["time"], theme_at.get(row["topic"], 0)] += row["documents"] * bool(themes)
    noun, rows = document_noun(corpus), list[Row]()
    for time in periods:
        when, total, below = period_text(corpus, time), totals.get(time, 0), 0
        for at, name in enumerate(names):
            if size := (sizes[time, at] if at < len(themes) else total - below):
                tip = f"{when}: {counted(size, noun)}" + f" in {name}" * bool(themes)
                bar: Row = {"part": "bar", "when": when, "from": below, "to": (below := below + size)}
                rows.append(bar | {"theme": category(name), "order": at, "tip": one_line(tip)})
        rows.append({"part": "total", "when": when, "to": total, "text": f"{total:,}" * (len(periods) <= 20)})
    by = ", by the theme of their main topic" * bool(themes)
    caption = f"The number of {noun}s in each {period_noun(corpus)}{by}.{left_off}"
    along = one_line(time_name(corpus) if period_noun(corpus) == "period" else period_noun(corpus).title())
    shown = {row.get("order") for row in rows}
    key = {
        category(name): _SHADES[at if at < len(themes) else -1]
        for at, name in enumerate(names)
        if at in shown
    }
    drawing = _bars(along, f"{noun.title()}s", tuple(key.items()) if themes else ())
    return Figure(f"{noun.title()}s by {period_noun(corpus)}", caption, drawing, rows, 560, 240)


def slopes(topics: Topics) -> Figure | None:
    corpus, found = topics.corpus, growth(topics.corpus, topics.model)
    if found.sample is None:
        return None
    length, unit = slope_unit(corpus, found)
    parts = {"estimate": "slope", "low": "low", "high": "high", "se": "se"}
    rows = [
        row | {name: length * row[key] for name, key in parts.items()}
        for row in records(found.table)
        if row["se"] is not None
    ]
    axis = f"Change in share (percentage points {unit})"
    return intervals(
        topics, rows, "Rising and falling topics", about_growth(corpus, found), axis, ("Falling", "Rising")
    )


@definition
def _bars(along: str, noun: str, themes: tuple[tuple[str, str], ...]) -> Drawing:
    axis = alt.Axis(title=along, labelAngle=0, labelOverlap="greedy", labelSeparation=8, ticks=False)
    x = alt.X("when:O", sort=None, axis=axis, scale=alt.Scale(paddingInner=0.15))
    y = alt.Y(
        "to:Q", axis=alt.Axis(title=noun, tickCount=5, tickMinStep=1, format=",d", domain=False, ticks=False)
    )
    bars = part("bar").mark_bar(color=ACCENT).encode(x=x, y=y, y2="from:Q", tooltip=TIP)
    if themes:
        legend = alt.Legend(title=None, orient="bottom", direction="vertical", labelLimit=300)
        shades = alt.Scale(domain=[name for name, _ in themes], range=[shade for _, shade in themes])
        bars = bars.encode(color=alt.Color("theme:N", scale=shades, legend=legend))
    return layers(part("total").mark_text(baseline="bottom", dy=-3).encode(x=x, y=y, text=TEXT), bars)
