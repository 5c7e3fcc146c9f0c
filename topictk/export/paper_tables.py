"""The tables that go into a paper."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np

from topictk.analysis.citations import paper_columns
from topictk.analysis.growth import growth, period_counts
from topictk.analysis.inference import SIGNIFICANT
from topictk.analysis.labels import term
from topictk.analysis.periods import time_caution
from topictk.analysis.prevalence import group_effects
from topictk.analysis.regression import regression
from topictk.analysis.wording import worded_groups, wording
from topictk.analysis.words import ranked_words
from topictk.core.corpus import CorpusRecord
from topictk.core.dates import time_text
from topictk.export.table import PaperTable
from topictk.numerics.arrays import Ints
from topictk.report import quality
from topictk.report.comparison import score_lines
from topictk.report.csvfile import Columns
from topictk.report.papers import cited_papers
from topictk.report.periods import about_growth, period_noun, period_text, slope_unit
from topictk.report.quotations import quotations
from topictk.report.regression import (
    about_intervals,
    coefficients_left_out,
    comparisons,
    points,
    probability,
    records,
)
from topictk.report.rows import row_id
from topictk.report.scores import medians
from topictk.report.tables import authorship
from topictk.report.topics import Topics, document_noun, row_noun
from topictk.report.wording import counted, listed, number, percent, shorten
from topictk.store.results import Results, Sweep

_WORDS, _PAPERS, _PERIODS = 7, 3, 9
_THIN = 0.3
_STARS = {0.001: "***", 0.01: "**", SIGNIFICANT: "*"}


def model_tables(topics: Topics) -> dict[str, Callable[[], PaperTable | None]]:
    """How to make each table that this fit has, in a paper's order. One may turn out to have no rows."""

    def marked(make: Callable[[Topics], PaperTable | None]) -> PaperTable | None:
        table = make(topics)
        return None if table is None else replace(table, note=f"{table.note} {topics.naming_key}".strip())

    return {name: partial(marked, make) for name, (make, has) in TABLES.items() if has(topics.corpus)}


def score_table(sweep: Sweep) -> PaperTable | None:
    ks, scores = sweep.tried, medians(sweep)
    values: Columns = {"k": ks} | {score: [by_k.get(k) for k in ks] for score, by_k in scores.items()}
    columns = {name: list(map(number, own)) for name, own in values.items()}
    caption = f"Scores of {sweep.name} by the number of topics: medians over seeds."
    return PaperTable(caption, columns, "r" * len(columns), values=values) if scores else None


def comparison_table(results: Results) -> PaperTable:
    lines = score_lines(results)
    columns = {"Model": list(results.sweeps), "k": [str(sweep.k) for sweep in results.sweeps.values()]}
    columns |= {line.score: line.values for line in lines}
    caption = "Each model's scores at its chosen number of topics: medians over seeds."
    return PaperTable(caption, columns, "l" + "r" * (len(columns) - 1))


def _topics(topics: Topics) -> PaperTable:
    corpus, model, order = topics.corpus, topics.model, topics.in_order

    def spelled(lists: Sequence[Any]) -> list[str]:
        return [", ".join(_spaced(term(corpus, word)) for word in lists[topic][:_WORDS]) for topic in order]

    words = {"Top words" if corpus.table is None else "Features": spelled(topics.leading)}
    notes = [f"A share is the topic's part of the {row_noun(corpus)}s."]
    if corpus.table is None:
        words["FREX words"] = spelled([ranked.frex for ranked in ranked_words(model, _WORDS)])
        notes.append("FREX words are both frequent in the topic and exclusive to it.")
    evidence = {heading: [own[topic] for topic in order] for heading, own in topics.evidence_columns.items()}
    shares = model.shares[order].tolist()
    columns = {"Topic": _labels(topics, order), "Share": list(map(percent, shares)), **words, **evidence}
    values = _named(topics, order) | _themes(topics) | {"Share (%)": _percents(shares), **words, **evidence}
    if written := authorship(topics, order):
        values |= {"Model-written by": written["model_written_by"], "Description": written["description"]}
    alignment = "pr" + "p" * len(words) + "r" * len(evidence)
    if quoted := quotations(topics):
        texts = [quoted[topic][1] if topic in quoted else None for topic in order]
        ids = [row_id(corpus, quoted[topic][0]) if topic in quoted else "" for topic in order]
        columns["Typical quotation"] = [
            f"“{text}” ({shorten(id, 40)})" if text else "" for text, id in zip(texts, ids, strict=True)
        ]
        values, alignment = values | {"Typical quotation": texts, "Quoted from": ids}, alignment + "b"
        notes.append(
            f"Each quotation is from one of the topic's most typical {row_noun(corpus)}s, with its id."
        )
    note = " ".join(filter(None, (*notes, topics.evidence_key, topics.left_out)))
    return PaperTable(f"The {topics.summary}.", columns, alignment, note, values, _theme_headings(topics))


def _regression(topics: Topics) -> PaperTable | None:
    """A row for each topic, and a column for each coefficient."""
    found, order = regression(topics.corpus, topics.model), topics.in_order
    if (sample := found.sample) is None:
        return None
    columns, values = {"Topic": _labels(topics, order)}, _named(topics, order) | _themes(topics)
    shown = comparisons(found)
    for each in shown:
        rows = _by_topic(each.rows, order)
        columns[each.title] = [
            f"{points(row, 'estimate')}{_stars(row['q'])} ({points(row, 'se').lstrip('+')})" if row else "–"
            for row in rows
        ]
        values[each.title] = _percents(row.get("estimate") for row in rows)
        values[f"{each.title}: SE"] = _percents(row.get("se") for row in rows)
        values[f"{each.title}: q"] = [row.get("q") for row in rows]
    joint = [
        name
        for name, contrasts in sample.terms.items()
        if len(contrasts) > 1 or all(each.term != name for each in shown)
    ]
    for name in joint:
        rows = _by_topic((row for row in records(found.tests) if row["term"] == name and row["f"]), order)
        columns[f"{name}: F"] = [f"{row['f']:.1f}{_stars(row['q'])}" if row else "–" for row in rows]
        values |= {
            f"{name}: {key}": [row.get(key.lower()) for row in rows] for key in ("F", "df1", "df2", "q")
        }
    note = "Each row is one regression. "
    if shown:
        note += "Coefficients are in percentage points of a document, with standard errors in brackets. "
    note += "F tests a term as a whole. " * bool(joint)
    note += f"* q < 0.05, ** q < 0.01, *** q < 0.001, where {_about_q(topics)} "
    note += about_intervals(found, "The errors are") + coefficients_left_out(found)
    caption = f"Each topic's share, regressed on {listed(sample.design.codings)}."
    return PaperTable(caption, columns, "p".ljust(len(columns), "r"), note, values, _theme_headings(topics))


def _differences(topics: Topics) -> PaperTable | None:
    found = regression(topics.corpus, topics.model)
    if not (shown := comparisons(found)):
        return None
    rows = [
        row | {"title": each.title}
        for each in shown
        for row in sorted(each.rows, key=lambda row: -row["estimate"])
    ]
    columns, values = _estimates(topics, rows, "estimate", "Difference")
    titles = [row["title"] for row in rows]
    meaning = shown[0].caption if len(shown) == 1 else "Each difference controls for the other terms."
    note = f"{meaning} Differences are in percentage points. {_about_q(topics)} {about_intervals(found)}"
    note += coefficients_left_out(found)
    caption = "Differences in the topics' shares."
    return PaperTable(caption, columns, "prrrr", note, {"Comparison": titles} | values, _headings(titles))


def _growth(topics: Topics) -> PaperTable | None:
    corpus, found = topics.corpus, growth(topics.corpus, topics.model)
    if found.sample is None:
        return None
    length, unit = slope_unit(corpus, found)
    rows = [
        row | {key: row[key] and length * row[key] for key in ("slope", "se", "low", "high")}
        for row in records(found.table)
    ]
    rows.sort(key=lambda row: (("rising", "unclear", "falling").index(row["trend"]), -row["slope"]))
    columns, values = _estimates(topics, rows, "slope", f"Change (points {unit})")
    middle = time_text(found.middle, corpus.documents.time_kind == "date")
    halves = {f"Share before {middle}": "earlier", f"Share from {middle}": "later"}
    shares = {heading: [percent(row[key]) for row in rows] for heading, key in halves.items()}
    values |= {f"{heading} (%)": _percents(row[key] for row in rows) for heading, key in halves.items()}
    trends = [row["trend"].replace("unclear", "no clear trend").capitalize() for row in rows]
    note = (
        f"{about_growth(corpus, found)} {_about_q(topics)} A topic is rising or falling where "
        f"q < {SIGNIFICANT}. A share can fall while the number of documents grows, and when some shares "
        "fall, others must rise."
    )
    columns = {"Topic": columns.pop("Topic"), **shares, **columns}
    del columns["p"]
    values = {"Trend": trends} | values
    return PaperTable("Rising and falling topics.", columns, "prrrrr", note, values, _headings(trends))


def _estimates(
    topics: Topics, rows: list[dict[str, Any]], key: str, heading: str
) -> tuple[dict[str, list[str]], Columns]:
    order = [row["topic"] for row in rows]
    columns = {
        "Topic": _labels(topics, order),
        heading: [points(row, key) for row in rows],
        "95% interval": [
            "–" if row["low"] is None else f"{points(row, 'low')} to {points(row, 'high')}" for row in rows
        ],
        **{test: [probability(row[test]) for row in rows] for test in "pq"},
    }
    parts = {heading: key, "SE": "se", "Low": "low", "High": "high"}
    values = {name: _percents(row[own] for row in rows) for name, own in parts.items()}
    return columns, _named(topics, order) | values | {test: [row[test] for row in rows] for test in "pq"}


def _effects(topics: Topics) -> PaperTable | None:
    effects = group_effects(topics.corpus, topics.model)
    intervals = zip(effects["low"], effects["high"], strict=True)
    columns = {
        "Topic": _once(_labels(topics, effects["topic"])),
        "Group": effects["level"],
        "n": [f"{count:,}" for count in effects["documents"]],
        "Share": [percent(share) for share in effects["estimate"]],
        "95% interval": [
            "–" if low is None else f"{percent(low)} to {percent(high)}" for low, high in intervals
        ],
    }
    values = {"Variable": effects["variable"], **_named(topics, effects["topic"]), "Group": effects["level"]}
    values["n"] = effects["documents"]
    parts = {"Share (%)": "estimate", "Low (%)": "low", "High (%)": "high"}
    values |= {heading: _percents(effects[key]) for heading, key in parts.items()}
    note = (
        f"Plain means over n {document_noun(topics.corpus)}s, which control for nothing. Intervals are "
        "conditional on the fit, and not corrected for the number of topics."
    )
    documents = topics.corpus.documents
    if documents.separators.keys() & documents.groups:
        note += " A document with several values counts in each of their groups."
    note = " ".join(filter(None, (note, *(time_caution(topics.corpus, name) for name in documents.groups))))
    headings = _headings([f"By {name}" for name in effects["variable"]])
    table = PaperTable("Mean topic shares by group.", columns, "plrrr", note, values, headings)
    return table if effects["topic"] else None


def _wording(topics: Topics) -> PaperTable | None:
    lists: dict[tuple[str, int, str], list[str]] = {}
    for row in records(wording(topics.corpus, topics.model)):
        lists.setdefault((row["variable"], row["topic"], row["level"]), []).append(_spaced(row["word"]))
    if not lists:
        return None
    variables, order, levels = map(list, zip(*lists, strict=True))
    own = {"Group": levels, "Words that it favours": [", ".join(words[:_WORDS]) for words in lists.values()]}
    note = (
        "Within each topic, the words that a group uses more than the others do, by the z-score of their log "
        "odds. That ranks words, is no test, and controls for nothing."
    )
    values = {"Variable": variables, **_named(topics, order), **own}
    columns, headings = (
        {"Topic": _once(_labels(topics, order))} | own,
        _headings([f"By {v}" for v in variables]),
    )
    return PaperTable("How groups word each topic.", columns, "plp", note, values, headings)


def _counts(topics: Topics) -> PaperTable | None:
    corpus, order, found = topics.corpus, topics.in_order, period_counts(topics.corpus, topics.model)
    if len(starts := sorted(set(found["time"]))) < 2:
        return None
    counts = dict(zip(topics.model.topics, np.reshape(found["documents"], (-1, len(starts))), strict=True))
    lines = np.array([*(counts[topic] for topic in order), found["total"][: len(starts)]])
    spans = {period_text(corpus, starts[a], starts[b - 1]): lines[:, a:b] for a, b in _spans(lines[-1])}
    sums = {heading: part.sum(axis=1).tolist() for heading, part in (spans | {"Total": lines}).items()}
    columns = {"Topic": [*_labels(topics, order), "All"]}
    columns |= {heading: [f"{count:,}" for count in own] for heading, own in sums.items()}
    values = {key: [*own, "All" if key == "Name" else None] for key, own in _named(topics, order).items()}
    noun = document_noun(corpus)
    note = f"Each {noun} counts once, under its main topic. {topics.left_out}".strip()
    caption = f"{noun.title()}s by topic and {period_noun(corpus)}."
    alignment = "p".ljust(len(columns), "r")
    return PaperTable(caption, columns, alignment, note, values | sums, _theme_headings(topics))


def _spans(totals: Ints) -> list[tuple[int, int]]:
    """Runs of periods, few enough for a page. The first takes in the early ones, if those are thin."""
    count = len(totals)
    thin = totals[: max(count - _PERIODS + 1, 0)].sum() <= _THIN * totals.sum()
    step = 1 if thin or count <= _PERIODS else -(-count // (_PERIODS - 2))
    stops = list(range(count, 0, -step))[:_PERIODS][::-1]
    return list(zip([0, *stops], stops, strict=False))


def _most_cited(topics: Topics) -> PaperTable | None:
    papers = [paper for own in cited_papers(topics, _PAPERS).values() for paper in own]
    if not papers:
        return None
    rows, order = [row for row, _ in papers], [row["topic"] for row, _ in papers]
    columns = {"Paper": [reference for _, reference in papers]}
    columns["Citations"] = [number(row["citations"]) for row in rows]
    columns["Share"] = [f"{row['share']:.0%}" for row in rows]
    values = _named(topics, order) | {
        key.title().replace("Doi", "DOI"): [row[key] for row in rows]
        for key in ("rank", "id", "title", "authors", "source", "doi", "time", "citations")
        if key in rows[0]
    }
    values["Share (%)"] = _percents(row["share"] for row in rows)
    note = (
        "Among the papers whose main topic it is. The share is the topic's part of the paper. Older papers "
        "have had longer to be cited."
    )
    alignment, headings = "p".ljust(len(columns), "r"), _headings(_labels(topics, order))
    return PaperTable("Each topic's most cited papers.", columns, alignment, note, values, headings)


def _quality(topics: Topics) -> PaperTable:
    found, order = quality.quality(topics.corpus, topics.model), topics.model.topics
    values = {name.title(): own for name, own in found.items()}
    columns = {"Topic": _labels(topics, order)} | {
        name: list(map(number, own)) for name, own in values.items()
    }
    caption = "The topics' coherence and exclusivity."
    return PaperTable(caption, columns, "prr", quality.MEANING, _named(topics, order) | values)


def _labels(topics: Topics, order: Iterable[int]) -> list[str]:
    return [topics.label(topic, 80) for topic in order]


def _named(topics: Topics, order: Sequence[int]) -> Columns:
    return {"Topic": list(order), "Name": list(map(topics.title, order))}


def _themes(topics: Topics) -> Columns:
    """For rows in the topics' `in_order`."""
    return {"Theme": [theme.title for theme in topics.themes for _ in theme.topics]} if topics.themes else {}


def _theme_headings(topics: Topics) -> dict[int, str]:
    return _headings(
        [f"{theme.heading} ({percent(theme.share)})" for theme in topics.themes for _ in theme.topics]
    )


def _headings(of_rows: Sequence[str]) -> dict[int, str]:
    return {at: text for at, text in enumerate(_once(of_rows)) if text}


def _once(cells: Iterable[str]) -> list[str]:
    """A cell that repeats the one above it is left empty."""
    return [cell if at == 0 else "" for cell, run in groupby(cells) for at, _ in enumerate(run)]


def _by_topic(rows: Iterable[dict[str, Any]], order: Sequence[int]) -> list[dict[str, Any]]:
    found = {row["topic"]: row for row in rows}
    return [found.get(topic, {}) for topic in order]


def _percents(shares: Iterable[float | None]) -> list[float | None]:
    return [None if share is None else float(f"{100 * share:.6g}") for share in shares]


def _stars(q: float) -> str:
    return next((stars for limit, stars in _STARS.items() if q < limit), "")


def _about_q(topics: Topics) -> str:
    return f"q is the p-value corrected for testing {counted(len(topics.model.topics), 'topic')}."


def _spaced(word: str) -> str:
    return word.replace("_", " ")


TABLES: dict[str, tuple[Callable[[Topics], PaperTable | None], Callable[[CorpusRecord], object]]] = {
    "topics": (_topics, lambda corpus: True),
    "regression": (_regression, lambda corpus: corpus.effects),
    "differences": (_differences, lambda corpus: corpus.effects),
    "effects": (_effects, lambda corpus: corpus.documents.groups),
    "wording": (_wording, worded_groups),
    "counts": (_counts, lambda corpus: corpus.documents.time is not None),
    "growth": (_growth, lambda corpus: corpus.documents.time is not None),
    "most_cited": (_most_cited, paper_columns),
    "quality": (_quality, lambda corpus: corpus.table is None),
}
"""A name -> how to make the table, and whether a corpus has what it needs."""
