"""Between a backend's fit, over its own rows and topic numbers, and a model over the whole corpus."""

from dataclasses import replace

import numpy as np

from topictk.analysis.words import describe
from topictk.core.corpus import CorpusRecord
from topictk.core.fit import Fit, View
from topictk.core.model import Method, ModelRecord, topic_sizes
from topictk.numerics.arrays import Array, Floats, Ints
from topictk.numerics.threads import blocks

IN_BLOCKS = "in_blocks"
"""The key in `info` under which a fit in blocks says how it went."""


def to_model(
    corpus: CorpusRecord, rows: Ints, fit: Fit, order: Ints, method: Method | None, seed: int
) -> ModelRecord:
    """`fit` is of these rows and has its labels. `order` lists its topics as the model will number them."""
    assert fit.labels is not None
    labels, doc_topic = spread(corpus.rows, rows, fit.labels, fit.doc_topic, order)
    words = (
        describe(corpus, labels, doc_topic, len(order)) if fit.topic_word is None else fit.topic_word[order]
    )
    for values in (labels, doc_topic):
        _copy_to_duplicates(values, corpus.copy_of)
    fitted = np.zeros(corpus.rows, bool)
    fitted[rows] = True
    views = [renumbered(view, np.argsort(order)) for view in fit.views]
    return ModelRecord(
        labels,
        doc_topic,
        words,
        fitted,
        order,
        method,
        seed,
        _with_leaves(fit.arrays, np.cumsum(fitted)[rows] - 1),
        fit.info,
        fit.metric,
        views,
        fit.notes,
        described=fit.topic_word is None,
        seen=rows.astype(np.int32),
    )


def to_fit(model: ModelRecord) -> Fit:
    """The fit as its backend numbered its rows and topics."""
    number = np.argsort(model.order)
    tables = Fit(
        topic_word=None if model.described else model.topic_word[number],
        arrays=model.arrays,
        info=model.info,
        metric=model.metric,
        views=[renumbered(view, model.order) for view in model.views],
    )
    if IN_BLOCKS in model.info:
        return tables
    rows = model.task_rows
    return replace(
        tables,
        labels=np.append(model.order, np.int32(-1))[model.labels[rows]],
        doc_topic=None if model.doc_topic is None else model.doc_topic[np.ix_(rows, number)],
        arrays=_with_leaves(model.arrays, np.argsort(rows)),
    )


def largest_first(corpus: CorpusRecord, rows: Ints, fit: Fit, k: int) -> Ints:
    """The fit's topics by size, with the duplicates left out of it. Among equals, the first row's leads."""
    assert fit.labels is not None
    sizes = topic_sizes(fit.labels, fit.doc_topic, k)
    if corpus.copy_of is not None:
        copies = np.repeat(
            np.arange(len(rows)), np.bincount(corpus.copy_of + 1, None, corpus.rows + 1)[rows + 1]
        )
        sizes += topic_sizes(fit.labels[copies], None if fit.doc_topic is None else fit.doc_topic[copies], k)
    present, first_rows = np.unique(fit.labels, return_index=True)
    first = np.full(k + 1, len(fit.labels))
    first[present] = first_rows
    return np.lexsort((first[:k], -sizes)).astype(np.int32)


def spread(
    total: int, rows: Ints, labels: Ints, shares: Floats | None, order: Ints
) -> tuple[Ints, Floats | None]:
    """Labels and shares of some rows, renumbered, and placed among `total` rows that have no topic."""
    all_labels = np.full(total, -1, np.int32)
    all_labels[rows] = np.append(np.argsort(order), -1)[labels]
    if shares is None:
        return all_labels, None
    all_shares = np.zeros((total, len(order)), np.float32)
    for start, stop in blocks(len(rows), 1 << 14):
        all_shares[rows[start:stop]] = shares[start:stop].take(order, axis=1)
    return all_labels, all_shares


def _with_leaves(arrays: dict[str, Array], numbers: Ints) -> dict[str, Array]:
    """The arrays, with new numbers for the leaves of their tree, if they have one."""
    if "linkage" not in arrays:
        return arrays
    linkage = np.array(arrays["linkage"])
    children = linkage[:, :2]
    leaves = children < len(numbers)
    children[leaves] = numbers[children[leaves].astype(np.int64)]
    return arrays | {"linkage": linkage}


def _copy_to_duplicates(values: Array | None, copy_of: Ints | None) -> None:
    if values is not None and copy_of is not None:
        values[copy_of >= 0] = values[copy_of[copy_of >= 0]]


def renumbered(view: View, numbers: Ints) -> View:
    topics = {name: [int(numbers[topic]) for topic in view.columns[name]] for name in view.topic_columns}
    return replace(view, columns=view.columns | topics)
