"""Scoring one model from Python."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topictk.api.arguments import checked_params, workers_for
from topictk.api.corpus import Corpus
from topictk.api.model import Model
from topictk.core.errors import InputError
from topictk.core.model import ModelRecord
from topictk.core.score import Scored
from topictk.experiment.samples import RESAMPLES, TRAINING, sample_rows
from topictk.experiment.scoring import compute_score
from topictk.numerics.threads import Workers
from topictk.registry import Registry, installed


def score(name: str, model: Model, corpus: Corpus | None = None, **options: Any) -> float | None:
    """A score of the model, or None where it is undefined. It takes the options of `score_topics`."""
    return score_topics(name, model, corpus, **options).value


def score_topics(
    name: str,
    model: Model,
    corpus: Corpus | None = None,
    *,
    others: Sequence[Model] = (),
    threads: int | None = None,
    registry: Registry | None = None,
    **params: Any,
) -> Scored:
    """A score with its value for each topic. `params` are the score's own.

    A score across fits compares the model with `others`, or else with new fits. A score on held-out
    documents fits the model's method again without them.
    """
    registry, workers = registry or installed(), workers_for(threads)
    component, scored = registry.scores[name], model.record
    settings = checked_params(component, params)
    for other in (corpus, *(other.corpus for other in others)):
        if other is not None and not _same(other, model.corpus):
            raise InputError("A model is scored on the corpus that it was made from, and this is another.")
    replicates: list[ModelRecord] = []
    if component.kind == "across":
        replicates = [scored, *(other.record for other in others)] if others else _replicates(model, workers)
    elif component.kind == "held_out":
        scored = _refit(model, model.seed, TRAINING, workers)
    record = (corpus or model.corpus).record
    result = compute_score(name, settings, record, scored, registry, workers, replicates)
    # A refit's topics are not the model's own.
    return result if scored is model.record else Scored(result.value)


def _same(a: Corpus, b: Corpus) -> bool:
    """Apart from the ids and the metadata, which may have been added since."""
    if a.record is b.record:
        return True
    if a.vocabulary != b.vocabulary or a.counts.shape != b.counts.shape or (a.counts != b.counts).nnz:
        return False
    tables = [corpus.record.table.values if corpus.record.table else np.empty(0) for corpus in (a, b)]
    return np.array_equal(tables[0], tables[1], equal_nan=True)


def _replicates(model: Model, workers: Workers) -> list[ModelRecord]:
    if not model.fitter.backend.seeded:
        return [_refit(model, model.seed, sample, workers) for sample in RESAMPLES]
    return [model.record, *(_refit(model, model.seed + step, None, workers) for step in (1, 2))]


def _refit(model: Model, seed: int, sample: str | None, workers: Workers) -> ModelRecord:
    fitter = model.fitter
    rows = None if sample is None else sample_rows(fitter.corpus, sample)
    return fitter.fit(0 if fitter.finds_k else model.k, seed, workers, rows)
