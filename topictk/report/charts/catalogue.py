"""The figures that a model or a run has, by name. Each is made only when it is called for."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from topictk.analysis.regression import regression
from topictk.analysis.wording import worded_groups
from topictk.core.fit import View
from topictk.report.charts import effects, estimates, growth, quality, scores, splits, tree, views
from topictk.report.charts.figure import Figure
from topictk.report.charts.map import document_map
from topictk.report.charts.topics import sizes, words
from topictk.report.regression import comparisons
from topictk.report.scores import rule_of, score_curves
from topictk.report.topics import Topics
from topictk.store.results import Results, Sweep

Catalogue: TypeAlias = dict[str, Callable[[], Figure | None]]
"""A figure may turn out to have nothing to draw."""


def model_figures(topics: Topics, points: int = estimates.MOST_POINTS) -> Catalogue:
    model, documents = topics.model, topics.corpus.documents
    figures: Catalogue = {"topics": partial(sizes, topics), "words": partial(words, topics)}
    figures["map"] = partial(document_map, topics)
    if topics.corpus.table is None:
        figures["quality"] = partial(quality.by_topic, topics)
    if _is_tree(topics):
        figures["dendrogram"] = partial(tree.dendrogram, topics)
    if documents.time is not None:
        figures["trends"] = partial(estimates.over_time, topics, points)
        figures |= {"growth": partial(growth.slopes, topics), "counts": partial(growth.counts, topics)}
    by_group = cache(partial(estimates.by_group, topics, points))
    for variable in documents.groups:
        _add(figures, "groups", variable, partial(lambda variable: by_group().get(variable), variable))
    for variable in topics.corpus.trends.by if topics.corpus.trends else ():
        _add(figures, "trends", variable, partial(effects.trends_by, topics, variable, points))
    for variable in worded_groups(topics.corpus):
        _add(figures, "wording", variable, partial(effects.worded, topics, variable))
    figures |= regression_figures(topics)
    for view in model.views:
        if view.chart != "table":
            figures[f"view-{view.name}"] = partial(_view, view, topics)
    return figures


def regression_figures(topics: Topics) -> Catalogue:
    figures: Catalogue = {}
    if topics.corpus.effects is None or (found := regression(topics.corpus, topics.model)).sample is None:
        return figures
    for each in comparisons(found):
        subject = each.term if len(found.sample.terms[each.term]) == 1 else f"{each.term} {each.level}"
        _add(figures, "differences", subject, partial(effects.differences, topics, each))
    for name, coding in found.sample.design.codings.items():
        if coding.kind != "category" and len(np.unique(found.sample.variables[name].values)) > 2:
            _add(figures, "curves", name, partial(effects.curves, topics, name))
    return figures


def _add(figures: Catalogue, kind: str, subject: str, make: Callable[[], Figure | None]) -> None:
    # The name is also a file's, on file systems that ignore case.
    name = f"{kind}-" + re.sub(r"\W+", "_", subject.lower())[:40]
    while name in figures:
        name += "_"
    figures[name] = make


def sweep_figures(
    results: Results, sweep: Sweep, topics_at: Callable[[int], Topics], points: int = estimates.MOST_POINTS
) -> Catalogue:
    """Those of the chosen fit, and those that compare the values of k."""
    figures = model_figures(topics_at(sweep.k), points)
    if scores.has_levels(rule := rule_of(results, sweep)):
        figures["levels"] = partial(scores.levels, rule, sweep)
    if len(sweep.tried) > 1 and score_curves(sweep):
        figures["scores"] = partial(scores.curves, results, sweep)
    if len(sweep.shown) > 1 and results.corpus.table is None:
        figures["quality-k"] = partial(quality.by_k, sweep, topics_at)
    if len(splits.columns(sweep)) > 1:
        figures["splits"] = partial(splits.splits, sweep, topics_at)
    return figures


def _is_tree(topics: Topics) -> bool:
    """A plugin's array may be called "linkage" and be something else."""
    model = topics.model
    shape = getattr(model.arrays.get("linkage"), "shape", None)
    return shape == (model.fitted.sum() - 1, 4) and model.k <= tree.LARGEST_K and bool(model.shares.any())


def _view(view: View, topics: Topics) -> Figure | None:
    return views.view_figure(view, views.named_columns(view, topics))
