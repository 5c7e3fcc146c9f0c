"""The map of the documents, coloured by topic."""

import zlib
from functools import partial

import altair as alt
import numpy as np

from topictk.analysis.map import layout
from topictk.core.corpus import CorpusRecord
from topictk.features.points import points
from topictk.numerics.arrays import Floats, Ints
from topictk.report.charts.figure import (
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
from topictk.report.rows import MOST_MAPPED, mapped_rows, row_id
from topictk.report.topics import Topics, colour, row_noun
from topictk.report.wording import shorten
from topictk.store.memo import NO_MEMO, Memo

_MOST_LABELS = 30
"""More would hide the dots."""
_APART = 0.062
"""The least distance between two topics' numbers, as a share of the side: enough at a phone's width."""


def document_map(
    topics: Topics, *, most: int = MOST_MAPPED, key: bool = True, memo: Memo = NO_MEMO
) -> Figure:
    corpus = topics.corpus
    shown = mapped_rows(corpus, most)
    vectors = topics.model.vectors
    drawn = points(corpus)[shown] if vectors is None else vectors[shown]
    name = "map" if vectors is None else f"map {zlib.crc32(drawn.tobytes())}"
    laid_out = partial(
        corpus.remember, (name, most), lambda: layout(drawn, sentences=vectors is not None).tolist()
    )
    places = np.array(memo(name, laid_out, most))
    labels = topics.model.labels[shown]
    labels = np.where(np.isin(labels, topics.model.dropped), -1, labels)
    rows: list[Row] = [
        {"part": "dot", "x": x, "y": y, "colour": colour(topic), "row": row}
        | ({"tip": shorten(row_id(corpus, row), 80)} if key else {})
        for row, topic, (x, y) in zip(shown.tolist(), labels.tolist(), places.round(3).tolist(), strict=True)
    ]
    for topic, (x, y) in _label_places(places, labels).items():
        label = topics.label(topic)
        rows.append({"part": "label", "x": x, "y": y, "topic": topic, "colour": colour(topic), "tip": label})
    present = np.unique(labels[labels >= 0])[:80].tolist() if key else []
    rows += [{"part": "key", "label": topics.label(topic), "rank": topic} for topic in present]
    drawing = _dots(int(np.clip(36_000 / len(shown), 13, 70)), tuple(map(colour, present)))
    title = f"Map of the {row_noun(corpus)}s"
    return Figure(title, _caption(corpus, len(shown), vectors is not None), drawing, rows, 560, 560)


def _caption(corpus: CorpusRecord, count: int, sentences: bool) -> str:
    noun = row_noun(corpus)
    how = "the first two principal components" if corpus.table is not None else "their words"
    source = "their vectors, not from the topics" if sentences else f"{how}, not from a model"
    caption = f"Each dot is a {noun}, coloured by its main topic. Places come from {source}."
    if corpus.table is None:
        caption += " Near dots are alike, but long distances and the axes mean nothing."
    if count < corpus.usable.sum():
        caption += f" A random sample of {count:,} of the {corpus.usable.sum():,} is drawn."
    return caption


def _label_places(places: Floats, labels: Ints) -> dict[int, list[float]]:
    """Each topic's densest spot that is clear of the other labels. The tightest topics get theirs first:
    a large topic that lies all over the map has no place to point to."""
    dots = {topic: places[labels == topic][:400] for topic in np.unique(labels[labels >= 0]).tolist()}
    densities = {
        topic: np.exp(-np.square((own[:, None] - own) / 0.04).sum(axis=2)).sum(axis=1)
        for topic, own in dots.items()
    }
    found: dict[int, list[float]] = {}
    for topic in sorted(dots, key=lambda topic: -densities[topic].max())[:_MOST_LABELS]:
        own, density = dots[topic], densities[topic]
        taken = np.array([*found.values()]).reshape(-1, 2)
        clear = (np.linalg.norm(own[:, None] - taken, axis=2) >= _APART).all(axis=1)
        if clear.any():
            found[topic] = own[(density * clear).argmax()].round(3).tolist()
    return found


@definition
def _dots(size: int, key: tuple[str, ...]) -> Drawing:
    """`key` has the legend's colours in its order. Vega would read them from the rows by the alphabet."""
    place = {"x": alt.X("x:Q", **unmarked(-0.03, 1.03)), "y": alt.Y("y:Q", **unmarked(-0.03, 1.03))}
    # The page sets "faded" on the dots that its filter leaves out, and "found" on the rest if they are few.
    # With plain opacity, a PDF or a PNG would draw each dot on a layer of its own.
    opacity = alt.condition("datum.faded", alt.value(0.07), alt.value(0.8))
    area = alt.condition("datum.found", alt.value(size + 45), alt.value(size))
    dots = part("dot").mark_circle(opacity=1, aria=False)
    rings = part("label").mark_point(size=340, fill="white", strokeWidth=2, opacity=1)
    drawn = [
        dots.encode(color=own_colour(), fillOpacity=opacity, size=area, tooltip=TIP, **place),
        rings.encode(stroke=alt.Stroke("colour:N", scale=None), tooltip=TIP, **place),
        part("label").mark_text(fontWeight="bold", dy=0.5).encode(text="topic:Q", tooltip=TIP, **place),
    ]
    if key:
        legend = alt.Legend(title=None, symbolLimit=0, symbolOpacity=1)
        order, scale = alt.EncodingSortField("rank", op="min"), alt.Scale(range=list(key))
        fill = alt.Fill("label:N", sort=order, scale=scale, legend=legend)
        drawn.append(part("key").mark_circle(opacity=0).encode(fill=fill))
    return layers(*drawn)
