"""Coherence against exclusivity: of each topic, and of each k."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import Any, TypeAlias

import altair as alt

from topictk.report.charts.figure import (
    ACCENT,
    TEXT,
    TIP,
    Drawing,
    Figure,
    Row,
    definition,
    layers,
    part,
    rounded,
)
from topictk.report.charts.topics import drawn_topics, topics_left_out
from topictk.report.quality import MEANING, quality
from topictk.report.topics import Topics
from topictk.report.wording import first_words, number, one_line, width
from topictk.store.memo import NO_MEMO, Memo
from topictk.store.results import Sweep

_WIDTH, _HEIGHT = 580, 420
_LETTER, _LINE, _DOT = 5.3, 12, 5
"""In pixels."""
_Box: TypeAlias = tuple[float, float, float, float]
_Point: TypeAlias = tuple[float, float, Sequence[str], Row]
"""Its coherence, its exclusivity, its labels from the longest, and the rest of its row."""


def by_topic(topics: Topics) -> Figure | None:
    found, drawn, points = quality(topics.corpus, topics.model), set(drawn_topics(topics)), list[_Point]()
    for topic, x, y in zip(topics.model.topics, found["coherence"], found["exclusivity"], strict=True):
        if x is not None and y is not None and topic in drawn:
            whole, *short = (first_words(topics.label(topic, 60), most) for most in (36, 26, 16))
            labels = [whole, *(label for label in short if not label.endswith("…")), str(topic)]
            points.append((x, y, labels, {"topic": topic, "tip": _tip(topics.label(topic), x, y)}))
    caption = f"Each dot is a topic. {MEANING}{topics_left_out(topics)}"
    return _figure("Coherence against exclusivity", caption, points)


def by_k(sweep: Sweep, topics_at: Callable[[int], Topics], memo: Memo = NO_MEMO) -> Figure | None:
    """Of the fits as they were made, like the scores: no edit changes it."""
    points = list[_Point]()
    for k in sorted(sweep.shown):
        if means := memo(f"quality of {sweep.name} at {k}", partial(_means, topics_at, k), sweep.key(k)):
            x, y = means
            label = f"k = {k}{' (chosen)' * (k == sweep.k)}"
            points.append((x, y, [label, str(k)], {"tip": _tip(label, x, y)}))
    caption = (
        f"Each dot is the mean over the topics of one k, before any edit. {MEANING} "
        "Exclusivity tends to fall as k grows."
    )
    return _figure("Coherence against exclusivity, by k", caption, points)


def _means(topics_at: Callable[[int], Topics], k: int) -> list[float]:
    topics = topics_at(k)
    found = quality(topics.corpus, topics.model.original)
    known = [[value for value in values if value is not None] for values in found.values()]
    return list(map(fmean, known)) if all(known) else []


def _tip(label: str, x: float, y: float) -> str:
    return one_line(f"{label}: coherence {number(x)}, exclusivity {number(y)}")


def _figure(title: str, caption: str, points: list[_Point]) -> Figure | None:
    if len(points) < 2:
        return None
    across, up = (_domain([point[axis] for point in points]) for axis in (0, 1))  # type: ignore[misc]
    places = [
        (_WIDTH * (x - across[0]) / (across[1] - across[0]), _HEIGHT * (up[1] - y) / (up[1] - up[0]))
        for x, y, *_ in points
    ]
    taken: list[_Box] = [(x - _DOT, y - _DOT, x + _DOT, y + _DOT) for x, y in places]
    rows = list[Row]()
    for (x, y, labels, row), place in zip(points, places, strict=True):
        text, box = _free_place(labels, *place, taken)
        taken.append(box)
        # A label's length is a guess, so it is held by the end that is nearer its dot.
        align, across_at = ("right", box[2]) if box[2] <= place[0] + _DOT else ("left", box[0])
        at = {"part": "label", "text": text, "align": align, "across": round(across_at), "top": round(box[1])}
        rows += [row | {"part": "dot", "coherence": rounded(x), "exclusivity": rounded(y)}, row | at]
    return Figure(title, caption, _scatter(across, up), rows, _WIDTH, _HEIGHT, fixed=True)


def _domain(values: list[float]) -> tuple[float, float]:
    margin = 0.08 * (max(values) - min(values)) or 0.05
    return round(min(values) - margin, 6), round(max(values) + margin, 6)


def _free_place(labels: Sequence[str], x: float, y: float, taken: list[_Box]) -> tuple[str, _Box]:
    """The longest label that fits beside the dot, or else the shortest where it covers least."""
    offers = []
    for text in labels:
        length = _LETTER * width(text)
        beside = (x + _DOT + 1, x - _DOT - 1 - length)
        corners = [(left, y - _LINE / 2) for left in beside]
        for top in (y - _DOT - _LINE, y + _DOT):
            corners += [(left, top) for left in (x - length / 2, x - _DOT, x + _DOT - length)]
        for left, top in corners:
            box = (left, top, left + length, top + _LINE)
            outside = _LINE * (max(-left, 0) + max(box[2] - _WIDTH, 0))
            if not (covered := outside + sum(_overlap(box, other) for other in taken)):
                return text, box
            offers.append((covered, text, box))
    return min(offers, key=lambda offer: offer[0])[1:]


def _overlap(a: _Box, b: _Box) -> float:
    return max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)


@definition
def _scatter(across: tuple[float, float], up: tuple[float, float]) -> Drawing:
    x, y = (alt.Scale(domain=list(domain), nice=False, zero=False) for domain in (across, up))
    dots = (
        part("dot")
        .mark_circle(size=45, opacity=1, color=ACCENT)
        .encode(
            x=alt.X("coherence:Q", scale=x, axis=alt.Axis(title="Coherence (NPMI)", tickCount=6, grid=False)),
            y=alt.Y("exclusivity:Q", scale=y, axis=alt.Axis(title="Exclusivity", tickCount=6, grid=False)),
            tooltip=TIP,
        )
    )
    fields = {"x": "across", "y": "top", "align": "align"}
    at: dict[str, Any] = {key: alt.ExprRef(f"datum.{field}") for key, field in fields.items()}
    labels = part("label").mark_text(baseline="top", dy=1, **at)
    return layers(dots, labels.encode(text=TEXT, tooltip=TIP))
