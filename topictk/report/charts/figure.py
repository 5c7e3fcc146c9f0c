"""A chart with its data and its words.

Users' text reaches a chart only as data, or as an axis's or a legend's title. Vega-Lite splices the names
and titles of *fields* into expressions, so those are fixed.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, ParamSpec, TypeAlias, cast

import altair as alt
from altair.utils.schemapi import debug_mode

from topictk.report.wording import one_line

P = ParamSpec("P")

Drawing: TypeAlias = alt.LayerChart
Chart: TypeAlias = alt.LayerChart | alt.FacetChart
Row: TypeAlias = dict[str, object]

INK, MUTED, FAINT, ACCENT = "#1c2330", "#586273", "#e6e8ec", "#0b5cad"
COLUMNS = 3
"""Of panels, where a figure stands alone."""
OVERHANG = 40
"""In pixels: how much wider than its panel a heading may be."""

THEME: dict[str, Any] = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "axis": {
        **{"labelColor": MUTED, "labelFontSize": 11, "labelPadding": 4, "labelLimit": 260},
        **{"titleColor": MUTED, "titleFontSize": 11, "titleFontWeight": "normal", "titleLimit": 400},
        **{"domainColor": "#b9bec7", "tickColor": "#b9bec7", "gridColor": FAINT},
    },
    "axisQuantitative": {"labelSeparation": 6},
    "legend": {"labelColor": INK, "labelFontSize": 11, "labelLimit": 260, "titleColor": MUTED},
    "header": {"labelColor": INK, "labelFontSize": 12, "labelFontWeight": "bold", "labelAnchor": "start"}
    | {"titleColor": MUTED, "titleFontSize": 12, "titleFontWeight": "normal"},
    "text": {"color": INK, "fontSize": 11},
}
# Made once, as Altair searches its whole schema for each channel that is given as a string.
TIP, TEXT = alt.Tooltip("tip:N"), alt.Text("text:N")
_ALTAIR_MODE = threading.RLock()
"""Its switch for checks is one for all threads."""


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    drawing: Drawing
    """With no data or size of its own."""
    rows: list[Row]
    """A row's "part" names the layer that draws it, "tip" is its tooltip, and "topic" where a click leads.
    In a narrow window, the page draws its "brief" in place of its "text"."""
    width: int
    height: int
    """Of the plot, or of each panel, in pixels."""
    panels: bool = False
    """Whether each value of "panel" gets a plot of its own, in the order of "rank"."""
    narrowest: int = 0
    """In a window narrower than this the page scrolls the chart, since its labels would collide."""
    fixed: bool = False
    """Whether the page keeps `width`, rather than filling the window."""
    axes: tuple[str, str] | None = None
    """What the panels' horizontal and vertical axes show, where they have no titles of their own."""

    def chart(self) -> Chart:
        """The figure as it stands alone, with its data."""
        with _ALTAIR_MODE, debug_mode(False):
            chart = self._arranged()
            chart.data = alt.InlineData(values=self.rows)
            chart.config = alt.Config(**THEME)
        return chart

    def spec(self) -> dict[str, Any]:
        """The same, as Vega-Lite. The rows go round Altair, which would copy and hash each of them."""
        with _ALTAIR_MODE, debug_mode(False):
            return bare_spec(self._arranged()) | {"data": {"values": self.rows}, "config": THEME}

    def _arranged(self) -> Chart:
        plot = self.drawing.copy(deep=False)
        plot.width, plot.height = self.width, self.height
        if not self.panels:
            return plot
        across, up = self.axes or ("", "")
        header = alt.Header(
            title=across or None,
            titleOrient="bottom",
            labelLimit=self.width + OVERHANG,
            labelExpr="split(datum.value, '\\n')",
        )
        panels = alt.Facet("panel:N", sort=alt.EncodingSortField("rank", op="min"), header=header)
        # Groups are the same in every panel, so their lines have one key, and their levels one axis.
        fields = self.rows[0] if self.rows else {}
        scales = ["x", *["y"] * ("level" not in fields)]
        scales += ["color", "stroke", "shape"] * ("group" not in fields)
        own = alt.Resolve(scale=dict.fromkeys(scales, "independent"))
        chart = alt.FacetChart(spec=plot, facet=panels, columns=COLUMNS, align="all", spacing=18, resolve=own)
        if up:
            chart.title = alt.TitleParams(
                up, orient="left", anchor="middle", fontSize=12, fontWeight="normal", color=MUTED
            )
        return chart


def bare_spec(chart: Chart) -> dict[str, Any]:
    """Vega-Lite without data, and without any theme that the user has set for Altair."""
    named = chart.copy(deep=False)
    named.data = alt.NamedData("rows")
    return named.to_dict(validate=False, context={"top_level": False})


def definition(draw: Callable[P, Drawing]) -> Callable[P, Drawing]:
    """Builds a drawing once, without Altair's slow checks against the schema: the tests make those."""

    @wraps(draw)
    def unchecked(*args: P.args, **kwargs: P.kwargs) -> Drawing:
        with _ALTAIR_MODE, debug_mode(False):
            return draw(*args, **kwargs)

    return cast(Callable[P, Drawing], cache(unchecked))


def part(name: str) -> alt.Chart:
    return alt.Chart().transform_filter(f"datum.part === '{name}'")


def layers(*charts: alt.Chart) -> Drawing:
    return alt.LayerChart(layer=list(charts))


def own_colour() -> alt.Color:
    return alt.Color("colour:N", scale=None)


def unmarked(low: float, high: float) -> dict[str, Any]:
    """The settings of a position that was laid out in Python, and needs no axis."""
    return {"scale": alt.Scale(domain=[low, high], nice=False, zero=False), "axis": None}


def category(text: str) -> str:
    """Vega keeps groups in plain objects, where this one key is lost. A word joiner is invisible."""
    return "__proto__\u2060" if text == "__proto__" else one_line(text)


def rounded(value: float | None) -> float | None:
    """Five digits are more than a chart can show, and NaN and infinity are not JSON."""
    return None if value is None or not abs(value) < float("inf") else float(f"{value:.5g}")
