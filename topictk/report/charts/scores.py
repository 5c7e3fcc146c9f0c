"""The curves that choose the two levels, and each score against k."""

import math

import altair as alt

from topictk.report.charts.figure import (
    ACCENT,
    INK,
    MUTED,
    TIP,
    Drawing,
    Figure,
    Row,
    definition,
    layers,
    part,
    rounded,
)
from topictk.report.scores import direction, rule_of, score_curves
from topictk.report.wording import listed, number, one_line
from topictk.selection.detail import ALLOWANCE
from topictk.store.results import Point, Results, Rule, Sweep


def has_levels(rule: Rule) -> bool:
    return rule.score == "auto" and len(rule.net_replication) > 1 and bool(rule.support)


def levels(rule: Rule, sweep: Sweep) -> Figure:
    net = {k: Point(value, value, value) for k, value in rule.net_replication.items()}
    detail = "A topic adds to it if both halves of the documents find it again, and takes away if they don't."
    rows = _panel(0, "Topics: net replication", detail, net, sweep, sweep.choice.k)
    broad = f"{listed(rule.factors).capitalize()} in one product, as a share of its best."
    rows += _panel(1, "Themes: support", broad, rule.support, sweep, sweep.broad_k)
    rows += [row | {"part": "zero", "value": 0} for row in rows if row["part"] == "chosen"]
    caption = (
        f"The detailed k is the largest whose net replication is above 0 and within {ALLOWANCE:g} of the "
        "highest, unless it only divides mostly clear-cut topics. The broad k has the most support, and "
        "serves for both levels if no larger k qualifies. The dashed lines are the run's choices, the large "
        "dots its shortlist, and a band is the range over seeds."
    )
    return Figure("The two levels", caption, _curve(zero=True), rows, 330, 190, panels=True)


def curves(results: Results, sweep: Sweep) -> Figure:
    """What chose k comes first, unless `levels` draws it."""
    panels, rule = [], rule_of(results, sweep)
    if rule.support and not has_levels(rule):
        note = f"What chose k: {listed(rule.factors)} in one product, as a share of its best."
        panels.append(("support (higher is better)", note, rule.support))
    for score, points in sorted(score_curves(sweep).items(), key=lambda item: item[0] != rule.score):
        better, about = direction(results, score), results.scores.get(score)
        panels.append((f"{score} ({better})" if better else score, about.summary if about else "", points))
    rows = [row for rank, panel in enumerate(panels) for row in _panel(rank, *panel, sweep, sweep.k)]
    caption = (
        "The line is the median over seeds, and the band their range. The dashed line is the chosen k, "
        "and the large dots are the shortlist. Undefined and infinite values are not drawn."
    )
    return Figure("Scores against k", caption, _curve(), rows, 250, 150, panels=True)


def _panel(
    rank: int, title: str, note: str, points: dict[int, Point], sweep: Sweep, marked: int
) -> list[Row]:
    panel: Row = {"panel": one_line(title), "rank": rank}
    drawn = [_point(k, point, sweep) | panel for k, point in points.items() if math.isfinite(point.value)]
    return [{"part": "chosen", "k": marked, "note": note} | panel, *drawn] if drawn else []


def _point(k: int, point: Point, sweep: Sweep) -> Row:
    spread = f" (seeds: {number(point.low)} to {number(point.high)})" if point.low < point.high else ""
    return {
        **{"part": "score", "k": k, "listed": k in sweep.choice.shortlist},
        **{"value": rounded(point.value), "low": rounded(point.low), "high": rounded(point.high)},
        "tip": f"k = {k}: {number(point.value)}{spread}",
    }


@definition
def _curve(*, zero: bool = False) -> Drawing:
    """With `zero`, every panel needs a row for that line: Vega complains of an empty layer."""
    ticks = alt.Axis(title="k", format="d", tickMinStep=1, tickCount=7, grid=False)
    x = alt.X("k:Q", scale=alt.Scale(zero=False, nice=False, padding=8), axis=ticks)
    scale, axis = (
        alt.Scale(zero=False, padding=6),
        alt.Axis(title=None, format=",.5~r", tickCount=4, domain=False, ticks=False),
    )
    y = alt.Y("value:Q", scale=scale, axis=axis)
    size = alt.Size("listed:O", scale=alt.Scale(domain=[False, True], range=[22, 90]), legend=None)
    scores = part("score")
    return layers(
        scores.mark_area(color=ACCENT, fillOpacity=0.16).encode(
            x=x, y=alt.Y("low:Q", scale=scale, axis=axis), y2="high:Q"
        ),
        *([part("zero").mark_rule(color=MUTED).encode(y=y)] if zero else []),
        part("chosen").mark_rule(color=INK, strokeDash=[4, 3]).encode(x=x),
        scores.mark_line(color=ACCENT, strokeWidth=1.6).encode(x=x, y=y),
        # The clear outline makes a small dot easy to hit.
        scores.mark_circle(color=ACCENT, opacity=1, stroke="transparent", strokeWidth=10).encode(
            x=x, y=y, size=size, tooltip=TIP
        ),
    )
