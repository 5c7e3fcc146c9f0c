"""Each score against k."""

import math
from statistics import median

import altair as alt

from topictk.experiment.results import Results, Sweep
from topictk.report.charts.figure import ACCENT, INK, Drawing, Figure, Row, definition, layers, part, rounded
from topictk.report.sweeps import direction, values_by_k
from topictk.report.wording import number, one_line


def curves(results: Results, sweep: Sweep) -> Figure:
    rows: list[Row] = []
    for rank, (score, by_k) in enumerate(values_by_k(sweep).items()):
        better = direction(results, score)
        panel: Row = {"panel": one_line(f"{score} ({better})" if better else score), "rank": rank}
        finite = {k: values for k, values in by_k.items() if all(map(math.isfinite, values))}
        if not finite:
            continue
        summary = results.scores[score].summary if score in results.scores else ""
        rows.append({"part": "chosen", "k": sweep.k, "note": summary} | panel)
        for k, values in finite.items():
            middle, low, high = median(values), min(values), max(values)
            spread = f" (seeds: {number(low)} to {number(high)})" if low < high else ""
            point: Row = {"part": "score", "k": k, "value": rounded(middle)}
            point |= {"low": rounded(low), "high": rounded(high), "listed": k in sweep.choice.shortlist}
            rows.append(point | {"tip": f"k = {k}: {number(middle)}{spread}"} | panel)
    caption = (
        "The line is the median over seeds, and the band their range. The dashed line is the chosen k, "
        "and the large dots are the shortlist. Undefined and infinite values are not drawn."
    )
    return Figure("Scores against k", caption, _curve(), rows, 250, 150, panels=True)


@definition
def _curve() -> Drawing:
    ticks = alt.Axis(title="k", format="d", tickMinStep=1, grid=False)
    x = alt.X("k:Q", scale=alt.Scale(zero=False, nice=False, padding=8), axis=ticks)
    scale, axis = alt.Scale(zero=False), alt.Axis(title=None, tickCount=4, domain=False, ticks=False)
    y = alt.Y("value:Q", scale=scale, axis=axis)
    size = alt.Size("listed:O", scale=alt.Scale(domain=[False, True], range=[22, 90]), legend=None)
    scores = part("score")
    return layers(
        scores.mark_area(color=ACCENT, fillOpacity=0.16).encode(
            x=x, y=alt.Y("low:Q", scale=scale, axis=axis), y2="high:Q"
        ),
        part("chosen").mark_rule(color=INK, strokeDash=[4, 3]).encode(x=x),
        scores.mark_line(color=ACCENT, strokeWidth=1.6).encode(x=x, y=y),
        # The clear outline makes a small dot easy to hit.
        scores.mark_circle(color=ACCENT, opacity=1, stroke="transparent", strokeWidth=10).encode(
            x=x, y=y, size=size, tooltip="tip:N"
        ),
    )
