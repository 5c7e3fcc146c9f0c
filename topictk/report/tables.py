"""A run's tables, which become CSV files, sheets and data frames."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from topictk.analysis.citations import most_cited, paper_columns
from topictk.analysis.distances import topic_distances
from topictk.analysis.documents import Assignment, by_document, statuses
from topictk.analysis.growth import growth, period_counts
from topictk.analysis.prevalence import group_effects, group_trends, trends
from topictk.analysis.regression import regression
from topictk.analysis.wording import worded_groups, wording
from topictk.analysis.words import ranked_words
from topictk.core.corpus import CorpusRecord
from topictk.core.fit import View
from topictk.core.model import ModelRecord
from topictk.features.tfidf import document_frequencies
from topictk.numerics.arrays import Floats, Ints
from topictk.numerics.threads import Workers
from topictk.registry import installed
from topictk.report.csvfile import Columns
from topictk.report.rows import date_texts, dated_columns
from topictk.report.topics import TOP_WORDS, Topics
from topictk.store.results import Results

Names = Mapping[int, str]


def model_tables(topics: Topics) -> dict[str, Callable[[], Columns]]:
    """How to make each table that this model has, by the stem of its file's name."""
    corpus, model, names = topics.corpus, topics.model, topics.names
    makers: dict[str, Callable[..., Columns] | None] = {
        "documents": document_table,
        "passages": passage_table if corpus.has_passages else None,
        "effects": effect_table if corpus.documents.groups else None,
        "trends": None if corpus.documents.time is None else trend_table,
        "counts": None if corpus.documents.time is None else count_table,
        "growth": None if corpus.documents.time is None else growth_table,
        "most_cited": cited_table if paper_columns(corpus) else None,
        "group_trends": partial(trend_table, by_group=True) if corpus.trends and corpus.trends.by else None,
        "regression": regression_table if corpus.effects else None,
        "regression_tests": partial(regression_table, part="tests") if corpus.effects else None,
        "regression_predicted": partial(regression_table, part="predicted") if corpus.effects else None,
        "wording": wording_table if worded_groups(corpus) else None,
        "distances": distance_table,
    }
    tables = {"topics": partial(topic_table, topics)}
    if topics.broad:
        tables["themes"] = partial(theme_table, topics, topics.broad)
    tables |= {stem: partial(make, corpus, model, names) for stem, make in makers.items() if make}
    return tables | {
        f"view_{view.name}" if view.name in tables else view.name: partial(view_table, corpus, view, names)
        for view in model.views
    }


def topic_table(topics: Topics) -> Columns:
    themes = [topics.theme_of[topic] for topic in topics.model.topics]
    titled = topics.broad or topics
    table = _described(topics) | {
        "theme": [theme for theme, _ in themes],
        "theme_label": [None if theme is None else titled.title(theme) for theme, _ in themes],
        "in_theme": [None if theme is None else round(part, 3) for theme, part in themes],
    }
    return table | _evidence(topics) | authorship(topics, topics.model.topics)


def theme_table(topics: Topics, broad: Topics) -> Columns:
    """The broad fit's topics. One may hold most of no detailed topic."""
    described, table = _described(broad), {}
    members = [
        [topic for topic, (own, _) in topics.theme_of.items() if own == theme] for theme in broad.model.topics
    ]
    table["theme"], table["name"], table["label"] = (described[key] for key in ("topic", "name", "label"))
    # With spaces alone, a spreadsheet may read "1 200" as one number.
    table["topics"] = ["; ".join(map(str, numbers)) for numbers in members]
    table["share"] = [round(float(topics.model.shares[numbers].sum()), 6) for numbers in members]
    table["broad_share"], table["words"] = described["share"], described["words"]
    return table | _evidence(broad) | authorship(broad, broad.model.topics)


def authorship(topics: Topics, order: Sequence[int]) -> Columns:
    """No columns unless a name is model-written."""
    own = [topics.proposals.get(topic) for topic in order]
    columns: Columns = {
        "model_written_by": [each and each.writer for each in own],
        "description": [(each and each.description) or None for each in own],
    }
    return columns if any(own) else {}


def spelled(corpus: CorpusRecord, words: Ints) -> str:
    return " ".join("_".join(corpus.vocabulary[word].split()) for word in words)


def _described(topics: Topics) -> Columns:
    corpus, model = topics.corpus, topics.model
    ranked = ranked_words(model, TOP_WORDS)
    return {
        "topic": model.topics,
        "name": [topics.names.get(topic) for topic in model.topics],
        "share": model.shares[model.topics].round(6).tolist(),
        "words": [spelled(corpus, topics.leading[topic]) for topic in model.topics],
        "label": [topics.labels[topic] for topic in model.topics],
        "frex": [spelled(corpus, ranked[topic].frex) for topic in model.topics],
    }


def _evidence(topics: Topics) -> Columns:
    shown, answers = [topics.evidence[topic] for topic in topics.model.topics], {True: "yes", False: "no"}
    return {
        "caution": [each.caution or None for each in shown],
        "recurs": [each.recurs for each in shown],
        "fits": [None if each.recurs is None else each.fits for each in shown],
        "replication": [each.replication and round(each.replication, 6) for each in shown],
        "found_again": [None if each.found_again is None else answers[each.found_again] for each in shown],
    }


def document_table(corpus: CorpusRecord, model: Assignment, names: Names | None = None) -> Columns:
    topics = by_document(corpus, model)
    rows = {"id": corpus.documents.ids, "status": topics.statuses}
    return named(rows | _assignments(topics.labels, topics.shares, model.topics), names)


def passage_table(corpus: CorpusRecord, model: Assignment, names: Names | None = None) -> Columns:
    ids, problems, parents = corpus.documents.ids, corpus.documents.problems, corpus.parents.tolist()
    found = statuses(model.labels, corpus.usable, model.topics)
    rows = {
        "id": [ids[parent] for parent in parents],
        "passage": (np.arange(corpus.rows) - np.searchsorted(corpus.parents, corpus.parents) + 1).tolist(),
        "status": [problems.get(parent, status) for parent, status in zip(parents, found, strict=True)],
    }
    return named(rows | _assignments(model.labels, model.doc_topic, model.topics), names)


def effect_table(corpus: CorpusRecord, model: ModelRecord, names: Names | None = None) -> Columns:
    return named(group_effects(corpus, model), names)


def regression_table(
    corpus: CorpusRecord, model: ModelRecord, names: Names | None = None, part: str = "coefficients"
) -> Columns:
    return named(getattr(regression(corpus, model), part), names)


def wording_table(corpus: CorpusRecord, model: ModelRecord, names: Names | None = None) -> Columns:
    return named(wording(corpus, model), names)


def trend_table(
    corpus: CorpusRecord, model: ModelRecord, names: Names | None = None, by_group: bool = False
) -> Columns:
    return _dated(corpus, (group_trends if by_group else trends)(corpus, model), names)


def count_table(corpus: CorpusRecord, model: ModelRecord, names: Names | None = None) -> Columns:
    return _dated(corpus, period_counts(corpus, model), names)


def growth_table(corpus: CorpusRecord, model: ModelRecord, names: Names | None = None) -> Columns:
    return named(growth(corpus, model).table, names)


def cited_table(corpus: CorpusRecord, model: ModelRecord, names: Names | None = None) -> Columns:
    return named(most_cited(corpus, model), names)


def _dated(corpus: CorpusRecord, table: Columns, names: Names | None) -> Columns:
    if corpus.documents.time_kind == "date":
        times: list[object] = [*date_texts(table["time"])]
    else:
        times = [int(time) if time.is_integer() else time for time in table["time"]]
    return named(table | {"time": times}, names)


def distance_table(corpus: CorpusRecord, model: ModelRecord, names: Names | None = None) -> Columns:
    """The Euclidean distances between the topics' centres."""
    distances = topic_distances(corpus, model, "centroid", None, installed().metrics, Workers())
    cells = np.where(np.isfinite(distances), distances.round(6).astype(object), np.array(None))
    columns = {f"to_{topic}": cells[model.topics, topic].tolist() for topic in model.topics}
    return named({"topic": model.topics, **columns}, names)


def view_table(corpus: CorpusRecord, view: View, names: Names | None = None) -> Columns:
    return named(dated_columns(corpus, view), names, view.topic_columns)


def score_table(results: Results) -> Columns:
    rows = [(name, row) for name, sweep in results.sweeps.items() for row in sweep.scores]
    columns = {field: [getattr(row, field) for _, row in rows] for field in ("k", "seed", "score", "value")}
    return {"model": [name for name, _ in rows], **columns}


def vocabulary_table(corpus: CorpusRecord) -> Columns:
    counts = corpus.counts
    totals = np.asarray(counts.sum(axis=0)).ravel()
    if corpus.has_passages:
        starts = np.searchsorted(corpus.parents, np.arange(len(corpus.documents) + 1))
        shape = (len(corpus.documents), counts.shape[1])
        counts = type(counts)((counts.data, counts.indices, counts.indptr[starts]), shape, copy=True)
        counts.sum_duplicates()
    documents = document_frequencies(counts).astype(int).tolist()
    return {"word": corpus.vocabulary, "documents": documents, "count": totals.tolist()}


def _assignments(labels: Ints, shares: Floats | None, topics: list[int]) -> Columns:
    shown = set(topics)
    columns: Columns = {"topic": [label if label in shown else None for label in labels.tolist()]}
    if shares is not None:
        # Views, as a large corpus's shares stay on disk.
        blank = labels < 0
        columns |= {f"share_{topic}": np.ma.MaskedArray(shares[:, topic], blank) for topic in topics}
    return columns


def named(table: Columns, names: Names | None, topic_columns: tuple[str, ...] = ("topic",)) -> Columns:
    """Once any topic has a name, a column of names follows each column of topics."""
    columns: Columns = {}
    for title, column in table.items():
        columns[title] = column
        if names and title in topic_columns:
            columns["name" if title == "topic" and "name" not in table else f"{title}_name"] = list(
                map(names.get, column)
            )
    return columns


def with_columns(table: Columns, more: Columns) -> Columns:
    """The user's columns go last, and give way in a clash of names."""
    table = dict(table)
    for name, column in more.items():
        while name in table:
            name += " (input)"
        table[name] = column
    return table
