"""The dendrogram, on its side so that the branches' labels can be read."""

import altair as alt
import numpy as np

from topictk.analysis.dendrogram import Dendrogram, as_edited, collapse
from topictk.analysis.labels import term
from topictk.analysis.words import describe
from topictk.core.model import heaviest
from topictk.report.charts.figure import (
    INK,
    MUTED,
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
from topictk.report.rows import row_id
from topictk.report.topics import Topics, colour, row_noun
from topictk.report.wording import counted, first_words, number, shorten, width

LARGEST_K = 300
_LEAVES = 32


def dendrogram(topics: Topics) -> Figure:
    tree = as_edited(collapse(topics.model.original, _LEAVES), topics.model)
    places, texts = _places(tree), _leaf_texts(topics, tree)
    heights = [branch.height for branch in tree.branches if branch.children] or [0.0]
    # Merges of text crowd together far above 0, so the axis starts just under the lowest that is drawn.
    lowest = min(*heights, heights[0] if tree.cut is None else tree.cut)
    floor = max(lowest - 0.08 * ((max(heights) - lowest) or lowest), 0.0)
    across = [branch.height if branch.children else floor for branch in tree.branches]
    rows: list[Row] = []
    for position, branch in enumerate(tree.branches):
        x, y = across[position], places[position]
        if not branch.children:
            tip = "No topic" if branch.topic is None else f"In topic {topics.label(branch.topic, 80)}"
            leaf: Row = {"part": "leaf", "x": x, "y": y, "topic": branch.topic, "text": texts[position]}
            brief = first_words(texts[position], 28)
            rows.append(
                leaf | {"brief": brief, "colour": _colour(branch.topic), "tip": f"{texts[position]}. {tip}"}
            )
            continue
        first, last = (places[child] for child in branch.children)
        tip = f"{counted(branch.size, row_noun(topics.corpus))}, at height {number(branch.height)}"
        rows.append(_line(x, x, first, last, branch.topic) | {"tip": tip})
        for child in branch.children:
            topic, level = tree.branches[child].topic, places[child]
            rows.append(_line(x, across[child], level, level, topic) | {"tip": tip})
            if branch.topic is None and topic is not None:
                crossing = (x + across[child]) / 2 if tree.cut is None else tree.cut
                rows.append({"part": "cluster", "x": crossing, "y": level, "colour": _colour(topic)})
    if tree.cut is not None:
        rows.append({"part": "cut", "x": tree.cut, "text": f"cut at k = {topics.model.original.k}"})
    drawing, height = _tree(len(texts), tree.cut is not None, topics.model.k > 1), 20 * len(texts) + 10
    return Figure("The tree", _caption(topics, tree), drawing, rows, 520, height)


def _places(tree: Dendrogram) -> dict[int, float]:
    """Leaves are at 0, 1, 2 and so on, with the larger branch first. A merge is midway between its two."""
    places: dict[int, float] = {}
    waiting = [len(tree.branches) - 1]
    while waiting:
        position = waiting.pop()
        waiting += sorted(tree.branches[position].children, key=lambda child: tree.branches[child].size)
        if not tree.branches[position].children:
            places[position] = len(places)
    for position, branch in enumerate(tree.branches):
        if branch.children:
            places[position] = sum(places[child] for child in branch.children) / 2
    return places


def _leaf_texts(topics: Topics, tree: Dendrogram) -> dict[int, str]:
    """A leaf is known by its own words, or by its id if it is one row. Its cluster's name comes first."""
    corpus = topics.corpus
    leaves = [position for position, branch in enumerate(tree.branches) if not branch.children]
    labels = np.where(tree.leaf_of >= 0, np.searchsorted(leaves, tree.leaf_of), -1)
    texts = {}
    for leaf, weights in zip(leaves, describe(corpus, labels, None, len(leaves)), strict=True):
        topic, size = tree.branches[leaf].topic, tree.branches[leaf].size
        words = [term(corpus, word) for word in heaviest(weights, 4)]
        while len(words) > 1 and width(", ".join(words)) > 52:
            words.pop()
        own = f"{shorten(', '.join(words), 52)} ({size:,})"
        if size == 1:
            own = shorten(row_id(corpus, int((tree.leaf_of == leaf).argmax())), 52)
        name = "" if topic is None else shorten(topics.names.get(topic, ""), 24)
        texts[leaf] = f"{'–' if topic is None else topic} · {f'{name}: ' if name else ''}{own}"
    return texts


def _caption(topics: Topics, tree: Dendrogram) -> str:
    noun = row_noun(topics.corpus)
    caption = f"A leaf gives its cluster, then what its {noun}s share and their number, or a lone one's id. "
    if tree.cut is None and topics.model.k > 1:
        caption += "The cut is not at one height, so a ring marks where each cluster is cut off."
    elif tree.cut is not None:
        caption += "The dashed line is the cut, and a ring marks each cluster."
    if hidden := int((tree.leaf_of[topics.model.fitted] < 0).sum()):
        caption += f" Twigs too small to draw hold {counted(hidden, noun)}."
    return caption


def _colour(topic: int | None) -> str:
    return MUTED if topic is None else colour(topic)


def _line(x: float, x2: float, y: float, y2: float, topic: int | None) -> Row:
    return {"part": "line", "x": x, "x2": x2, "y": y, "y2": y2, "colour": _colour(topic)}


@definition
def _tree(leaves: int, cut: bool, clusters: bool) -> Drawing:
    axis = alt.Axis(title="Height", grid=False, tickCount=6, offset=4)
    x = alt.X("x:Q", scale=alt.Scale(reverse=True, zero=False, nice=False), axis=axis)
    y = alt.Y("y:Q", **unmarked(leaves - 0.5, -0.8))
    lines = part("line").mark_rule(strokeWidth=1.8, strokeCap="round", aria=False)
    leaf = part("leaf").mark_text(align="left", dx=8, fontSize=12)
    drawn = [
        lines.encode(x=x, x2="x2:Q", y=y, y2="y2:Q", color=own_colour(), tooltip=TIP),
        leaf.encode(x=x, y=y, text=TEXT, tooltip=TIP),
    ]
    if cut:
        label = part("cut").mark_text(baseline="bottom", y=-3, fontWeight="bold")
        drawn += [
            part("cut").mark_rule(color=INK, strokeDash=[5, 4]).encode(x=x),
            label.encode(x=x, text=TEXT),
        ]
    if clusters:
        ring = part("cluster").mark_point(fill="white", size=60, opacity=1)
        drawn.append(ring.encode(x=x, y=y, color=own_colour()))
    return layers(*drawn)
