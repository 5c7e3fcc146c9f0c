"""The topics' sizes and words."""

import altair as alt

from topictk.report.charts.figure import (
    ACCENT,
    INK,
    TIP,
    Drawing,
    Figure,
    Row,
    category,
    definition,
    layers,
    own_colour,
    part,
    rounded,
)
from topictk.report.topics import Topics, colour, row_noun
from topictk.report.wording import one_line, percent, shorten

MOST_TOPICS = 120
"""A chart with a row or a panel for each topic draws only the largest so many."""


def drawn_topics(topics: Topics) -> list[int]:
    """Theme by theme."""
    model = topics.model
    largest = set(sorted(model.topics, key=lambda topic: -model.shares[topic])[:MOST_TOPICS])
    return [topic for topic in topics.in_order if topic in largest]


def topics_left_out(topics: Topics) -> str:
    """The end of a caption."""
    cut = (
        f" Only the {MOST_TOPICS} largest topics are drawn." if len(topics.model.topics) > MOST_TOPICS else ""
    )
    return f"{cut} {topics.left_out}".rstrip()


def sizes(topics: Topics) -> Figure:
    rows: list[Row] = []
    drawn = set(drawn_topics(topics))
    for theme, members in topics.groups:
        if theme and drawn.intersection(members):
            heading = f"{shorten(theme.heading, 52)} ({percent(theme.share)})"
            rows.append({"part": "theme", "label": category(heading)})
        for topic in filter(drawn.__contains__, members):
            share, words = float(topics.model.shares[topic]), ", ".join(topics.words[topic][:6])
            evidence = topics.evidence[topic]
            row = _bar(topics.label(topic, 52), share, topic, f"{percent(share)}: {words}")
            outline = colour(-1) if evidence.caution else ACCENT
            fill = "white" if evidence.fails("Found again") else outline
            rows.append(row | {"part": "bar", "colour": fill, "outline": outline})
    caption = f"Each topic's share of the {row_noun(topics.corpus)}s{', by theme' * topics.grouped}."
    shown = [topics.evidence[topic] for topic in drawn]
    if any(each.fails("Found again") for each in shown):
        caption += " A hollow bar's topic was not found again in both of two separate halves of the data."
    if any(each.caution for each in shown):
        caption += " A grey bar is no subject: it holds leftovers or general words."
    return Figure("Topics by size", caption + topics_left_out(topics), _listing(), rows, 320, 20 * len(rows))


def words(topics: Topics) -> Figure:
    is_table = topics.corpus.table is not None
    weights = topics.model.topic_word if is_table else topics.model.word_probabilities()
    rows: list[Row] = []
    for rank, topic in enumerate(drawn_topics(topics)):
        panel: Row = {"panel": topics.label(topic), "rank": rank}
        pairs = zip(topics.words[topic], weights[topic, topics.leading[topic][:10]].tolist(), strict=True)
        rows += [
            _bar(word if is_table else word.replace("_", " "), weight, topic, word) | panel
            for word, weight in pairs
        ]
    drawing = _bars("Standard deviations", "~f") if is_table else _bars("Weight", "~%")
    caption = "What sets each cluster apart." if is_table else "Each topic's ten leading words."
    caption += " The topics of a theme follow each other." * topics.grouped
    return Figure("Top words", caption + topics_left_out(topics), drawing, rows, 170, 160, panels=True)


def _bar(label: str, value: float, topic: int, tip: str) -> Row:
    return {"label": category(label), "value": rounded(value), "colour": colour(topic), "tip": one_line(tip)}


@definition
def _bars(title: str, number_format: str) -> Drawing:
    x = alt.X("value:Q", axis=alt.Axis(title=title, format=number_format, tickCount=4))
    y = alt.Y("label:N", sort=None, axis=alt.Axis(title=None, ticks=False, labelLimit=380))
    return layers(alt.Chart().mark_bar().encode(x=x, y=y, color=own_colour(), tooltip=TIP))


@definition
def _listing() -> Drawing:
    """A theme's heading is a row without a bar. Text marks stand in for the axis, which has one style."""
    x = alt.X("value:Q", axis=alt.Axis(title="Share", format="%", tickCount=4))
    y, left = alt.Y("label:N", sort=None, axis=None), alt.value(-8)
    return layers(
        # This layer has every row, so it sets their order.
        alt.Chart().mark_text(opacity=0).encode(y=y),
        part("bar")
        .mark_bar(height=12)
        .encode(x=x, y=y, color=own_colour(), stroke=alt.Stroke("outline:N", scale=None), tooltip=TIP),
        part("bar").mark_text(align="right").encode(x=left, y=y, text="label:N"),
        part("theme")
        .mark_text(align="right", fontWeight="bold", color=INK)
        .encode(x=left, y=y, text="label:N"),
    )
