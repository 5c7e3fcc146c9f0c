"""The charts that plugins ask for in `Fit.views`: heatmaps, lines and bars."""

from collections.abc import Sequence
from numbers import Real
from operator import itemgetter

import altair as alt

from topictk.core.fit import View
from topictk.report.charts.figure import ACCENT, TIP, Drawing, Figure, Row, category, definition, layers
from topictk.report.rows import dated_columns, milliseconds
from topictk.report.topics import PALETTE, Topics
from topictk.report.wording import number, one_line, width

MOST_ROWS = 15_000
_MOST_PANELS = 120
_MOST_BANDS = 150
# By default a tick within a year doesn't say which year.
_DATE_FORMATS = {"quarter": "%b %Y", "month": "%b %Y", "week": "%-d %b %Y", "date": "%-d %b %Y"}
_CELLS = ((8, 44), (24, 26), (70, 14), (_MOST_BANDS, 10))
"""Up to so many categories, a heatmap's cell is so many pixels wide."""


def named_columns(view: View, topics: Topics) -> dict[str, list[object]]:
    """The view's columns, with each topic's label in place of its number, and dates as dates."""
    labels = [topics.label(topic, 28) for topic in range(topics.model.k)] if view.topic_columns else []
    columns = dated_columns(topics.corpus, view)
    return columns | {name: [labels[t] for t in view.columns[name]] for name in view.topic_columns}


def table_cells(view: View, topics: Topics, most: int | None = None) -> dict[str, list[str]]:
    """The view's first rows as text. One that begins with topics is put in their order."""
    first, values = next(iter(view.columns.items()))
    rows = sorted(range(len(values)), key=values.__getitem__ if first in view.topic_columns else None)[:most]
    return {
        name: [_cell_text(cells[row]) for row in rows] for name, cells in named_columns(view, topics).items()
    }


def _cell_text(value: object) -> str:
    """A whole number may be a year, so it gets no separators."""
    if isinstance(value, float) and not value.is_integer():
        return number(value) if abs(value) < 100 else f"{value:.2f}"
    return "" if value is None else one_line(f"{value:.0f}" if isinstance(value, float) else str(value))


def view_figure(view: View, columns: dict[str, list[object]]) -> Figure | None:
    """None for a view that is better shown as a table: by its own choice, its size or its columns' types."""
    roles = {"x": view.x, "y": view.y, "color": view.color, "panel": view.panel}
    names = {role: name for role, name in roles.items() if name is not None}
    if view.chart == "bars" and view.x and view.y and _numeric(columns[view.y]):
        names["x"], names["y"] = view.y, view.x  # Bars lie down, so that their labels can be read.
    measure = {"heatmap": "color", "lines": "y", "bars": "x"}.get(view.chart)
    if measure is None or not {"x", "y", measure} <= names.keys() or not _numeric(columns[names[measure]]):
        return None
    numeric = {measure, "x"} if view.chart == "lines" and _numeric(columns[names["x"]]) else {measure}
    dated = view.chart == "lines" and names["x"] == "time" and columns["time"] != view.columns["time"]
    rows = _rows(view, columns, names, numeric, dated)
    banded = names.keys() - numeric - {"panel", *["x"] * dated}
    bands = {role: _most_levels(rows, role) for role in banded}
    panels = len({row.get("panel") for row in rows})
    if (
        not 0 < len(rows) <= MOST_ROWS
        or panels > _MOST_PANELS
        or max(bands.values(), default=0) > _MOST_BANDS
    ):
        return None
    x, y, key = (one_line(names.get(role, "")) for role in ("x", "y", "color"))
    plot, narrowest = 260 if view.panel else 560, 0
    if view.chart == "heatmap":
        cell = next(size for most, size in _CELLS if max(bands.values()) <= most)
        values = [row["color"] for row in rows if isinstance(row["color"], float)]
        reach = max(map(abs, values)) if min(values, default=0) < 0 else None
        drawing, plot, height = (
            _heatmap(x, y, key, reach, min(cell - 1, 11)),
            cell * bands["x"],
            cell * bands["y"],
        )
        narrowest = plot + 130 + 6 * max(width(str(row["y"])[:44]) for row in rows)
    elif view.chart == "lines":
        drawing = _lines(x, y, key, "x" in numeric, dated)
        height = max(180, 14 * min(bands.get("color", 0), 30))
    else:
        grouped = len({(row.get("panel"), row["y"]) for row in rows}) < len(rows) and "color" in names
        # With few series, each keeps its colour in a panel that lacks another.
        series = tuple(dict.fromkeys(str(row.get("color")) for row in rows))
        drawing = _bars(x, y, key, grouped, series if len(series) <= len(PALETTE) else ())
        height = bands["y"] * (8 + 8 * min(bands["color"], 12) if grouped else 20)
    title, caption = one_line(view.title), one_line(view.caption)
    return Figure(
        title, caption, drawing, rows, plot, height, bool(view.panel), narrowest, fixed=narrowest > 0
    )


def _numeric(values: Sequence[object]) -> bool:
    return all(value is None or isinstance(value, Real) for value in values)


def _most_levels(rows: list[Row], role: str) -> int:
    """The most categories that any one panel has."""
    levels: dict[object, set[object]] = {}
    for row in rows:
        levels.setdefault(row.get("panel"), set()).add(row[role])
    return max(map(len, levels.values()), default=0)


def _rows(
    view: View, columns: dict[str, list[object]], names: dict[str, str], numeric: set[str], dated: bool
) -> list[Row]:
    """Categories keep the plugin's order, but for topics, which go by their numbers."""
    count = min(len(columns[names["x"]]), MOST_ROWS + 1)
    rows: list[Row] = [{} for _ in range(count)]
    for role, name in names.items():
        first: dict[object, int] = {}
        for at, (row, value, raw) in enumerate(zip(rows, columns[name], view.columns[name], strict=False)):
            if role in numeric:
                row[role] = float(f"{raw:.10g}") if raw is not None and abs(raw) < float("inf") else None
                continue
            row[role] = category(_cell_text(value))
            # Each panel of bars has its own order.
            seen = (
                (columns[names["panel"]][at], value)
                if (view.chart, role) == ("bars", "y") and view.panel
                else value
            )
            rank = raw if name in view.topic_columns else first.setdefault(seen, len(first))
            row["rank" if role == "panel" else f"{role}_rank"] = rank
            if role == "panel" and name in view.topic_columns:
                row["topic"] = raw
    if dated:
        for row, time in zip(rows, view.columns["time"], strict=False):
            row["at"] = milliseconds(time)
    order = [key for key in ("rank", "color_rank") if rows and key in rows[0]]
    return sorted(rows, key=itemgetter(*order)) if order else rows


def _by_rank(role: str) -> alt.EncodingSortField:
    return alt.EncodingSortField(f"{role}_rank", op="min")


def _tipped() -> alt.Chart:
    text = "isNumber(datum.{0}) ? format(datum.{0}, '.6~r') : datum.{0} || ''"
    parts = " + '\\u2003' + ".join(f"({text.format(role)})" for role in ("y", "x", "color"))
    return alt.Chart().transform_calculate(tip=parts)


def _series(title: str, series: tuple[str, ...] = ()) -> alt.Color | alt.ColorValue:
    scale = alt.Scale(range=list(PALETTE), domain=list(series) or alt.Undefined)
    legend = alt.Legend(title=title, labelLimit=170)
    colours = alt.Color("color:N", sort=None, scale=scale, legend=legend)
    return colours if title else alt.ColorValue(ACCENT)


@definition
def _heatmap(x: str, y: str, key: str, reach: float | None, font: int) -> Drawing:
    """Signed values have a `reach`: the scale goes as far each way, so that equal sizes are equally dark."""
    scale = (
        alt.Scale(scheme="blues", zero=True)
        if reach is None
        else alt.Scale(scheme="blueorange", domain=[-reach, reach])
    )
    top = alt.Axis(title=x, labelAngle=-90, ticks=False, domain=False, labelFontSize=font)
    side = alt.Axis(title=y, ticks=False, domain=False, labelFontSize=font, labelLimit=170)
    # Above the cells, it is in view before a narrow window is scrolled.
    legend = alt.Legend(title=key, gradientLength=120, orient="top", titleLimit=130)
    cells = _tipped().mark_rect(stroke="white", strokeWidth=1)
    return layers(
        cells.encode(
            x=alt.X("x:N", sort=_by_rank("x"), axis=top),
            y=alt.Y("y:N", sort=_by_rank("y"), axis=side),
            color=alt.Color("color:Q", scale=scale, legend=legend),
            tooltip=TIP,
        )
    )


@definition
def _lines(x: str, y: str, key: str, numeric: bool, dated: bool) -> Drawing:
    if dated:
        axis = alt.Axis(title=x, format=_DATE_FORMATS, grid=False, tickCount=3)
        across = alt.X("at:T", scale=alt.Scale(type="utc", padding=6), axis=axis)
    elif numeric:
        axis = alt.Axis(title=x, format="~f", grid=False, tickCount=5)
        across = alt.X("x:Q", scale=alt.Scale(zero=False, nice=False, padding=6), axis=axis)
    else:
        across = alt.X("x:O", sort=_by_rank("x"), axis=alt.Axis(title=x, labelOverlap=True))
    base = _tipped().encode(x=across, y=alt.Y("y:Q", axis=alt.Axis(title=y, tickCount=4)))
    line = base.mark_line(strokeWidth=1.6, color=ACCENT)
    dots = base.mark_point(filled=True, size=36, opacity=1).encode(color=_series(key), tooltip=TIP)
    if key:  # Shapes tell lines apart where colours can't. They share the dots' legend.
        scale, legend = alt.Scale(range=list(PALETTE)), alt.Legend(title=key, labelLimit=170)
        line = line.encode(stroke=alt.Stroke("color:N", sort=None, scale=scale, legend=None))
        dots = dots.encode(shape=alt.Shape("color:N", sort=None, legend=legend))
    return layers(line, dots)


@definition
def _bars(x: str, y: str, key: str, grouped: bool, series: tuple[str, ...]) -> Drawing:
    bars = _tipped().mark_bar()
    bars = bars.encode(
        x=alt.X("x:Q", axis=alt.Axis(title=x, tickCount=4)),
        y=alt.Y("y:N", sort=_by_rank("y"), axis=alt.Axis(title=y, ticks=False, labelLimit=190)),
        color=_series(key, series),
        tooltip=TIP,
    )
    return layers(bars.encode(yOffset=alt.YOffset("color:N", sort=None)) if grouped else bars)
