"""Computing any score, and the samples of documents that scores need. Runs and the Python API share it."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError, PluginError
from topictk.core.model import ModelRecord
from topictk.core.needs import Shape
from topictk.core.score import Evidence, Score, Scored
from topictk.features.points import points
from topictk.fitting.fitter import Fitter
from topictk.numerics.arrays import Ints
from topictk.numerics.threads import Workers, serial_blas
from topictk.registry import Registry

ALL = "all"
TRAINING = "training"
RESAMPLES = ("resample-0", "resample-1", "resample-2")

_SHARES = {TRAINING: 0.9} | dict.fromkeys(RESAMPLES, 0.8)
_HALF = "half-"
_FEWEST_TO_HALVE = 100
_SMALL = 4000
_FEWEST_DOCUMENTS = 30
_ENOUGH_ROWS = (50_000, 200_000)
_ENOUGH_ENTRIES = 2_000_000
_MOST_COMPARED = 10_000


def enough_rows(corpus: CorpusRecord) -> int:
    """How many rows of a large corpus show its topics. It takes more of short texts."""
    if corpus.table is not None:
        return _ENOUGH_ROWS[0]
    return int(np.clip(round(_ENOUGH_ENTRIES * corpus.rows / max(corpus.counts.nnz, 1), -4), *_ENOUGH_ROWS))


def sample_rows(corpus: CorpusRecord, sample: str) -> Ints:
    """The active rows of a named sample. It is the same for every model and k."""
    if sample == ALL:
        return corpus.active
    if sample.startswith(_HALF):
        return corpus.remember(sample, lambda: _half_rows(corpus, sample[:-1], "ab".index(sample[-1])))
    places = shuffled_documents(corpus, sample)
    return corpus.active[places < max(int((places.max() + 1) * _SHARES[sample]), 1)]


def shuffled_documents(corpus: CorpusRecord, name: str) -> Ints:
    """(active rows,) the place, from 0, of each row's document in a named shuffle of their content."""
    ranks = corpus.document_ranks[corpus.parents]
    if corpus.copy_of is not None:
        # Which of its copies stands for a repeated passage goes by position, so all their documents count.
        copies = np.flatnonzero(corpus.copy_of >= 0)
        np.minimum.at(ranks, corpus.copy_of[copies], ranks[copies])
    documents, numbers = np.unique(ranks[corpus.active], return_inverse=True)
    return np.random.default_rng(list(name.encode())).permutation(len(documents))[numbers]


def splits(corpus: CorpusRecord, *, thorough: bool = False) -> list[tuple[str, str]]:
    """The names of the halves of each split. A small corpus gets three, as luck counts for more there."""
    rows = len(corpus.active)
    count = 0 if rows < _FEWEST_TO_HALVE else 3 if thorough or rows <= _SMALL else 1
    return [(f"{_HALF}{number}a", f"{_HALF}{number}b") for number in range(count)]


def _half_rows(corpus: CorpusRecord, split: str, side: int) -> Ints:
    places = shuffled_documents(corpus, split)
    if corpus.has_passages and places.max() < _FEWEST_DOCUMENTS:
        # Halves of a few long documents would differ in their subjects, so their passages are dealt out.
        rows = np.random.default_rng(list(split.encode())).permutation(corpus.ordered(corpus.active))
        return np.sort(rows[side::2][: enough_rows(corpus) // 2])
    kept = max((places.max() + 1) * enough_rows(corpus) / len(places), _FEWEST_DOCUMENTS)
    return np.compress((places % 2 == side) & (places < kept), corpus.active)


def applied_halves(
    fitter: Fitter, first: ModelRecord, second: ModelRecord, workers: Workers
) -> tuple[ModelRecord, ModelRecord]:
    """Fits to two halves, each with the topics that it gives to the same rows of both."""
    both = fitter.corpus.ordered(np.flatnonzero(first.fitted | second.fitted))
    rows = both[:: math.ceil(len(both) / _MOST_COMPARED)]
    return fitter.applied(first, rows, workers), fitter.applied(second, rows, workers)


def held_out_rows(corpus: CorpusRecord) -> Ints:
    return np.setdiff1d(corpus.active, sample_rows(corpus, TRAINING))


def unmet_need(score: Score[Any], params: Mapping[str, Any], corpus: CorpusRecord) -> str | None:
    lacks = Shape.of(corpus).lacks(*score.needs(score.params.model_validate(params)))
    return lacks and f"The score {score.name!r} needs {lacks}"


def compute_score(
    name: str,
    params: Mapping[str, Any],
    corpus: CorpusRecord,
    model: ModelRecord,
    registry: Registry,
    workers: Workers,
    replicates: Sequence[ModelRecord] = (),
    halves: Sequence[tuple[ModelRecord, ModelRecord]] = (),
) -> Scored:
    """For a score on held-out documents, `model` must be a fit of the training sample."""
    score = registry.scores[name]
    if unmet := unmet_need(score, params, corpus):
        raise InputError(unmet)
    held_out = held_out_rows(corpus) if score.kind == "held_out" else None
    settings = score.params.model_validate(params)
    evidence = Evidence(
        corpus,
        model,
        settings,
        lambda: points(corpus),
        replicates,
        held_out,
        workers,
        registry.metrics,
        halves,
    )
    with serial_blas():
        result = score.compute(evidence)
    if not isinstance(result, Scored):
        return Scored(_number(result, name))
    per_topic = None if result.per_topic is None else [_number(value, name) for value in result.per_topic]
    if per_topic is not None and len(per_topic) != model.k:
        raise PluginError(f"The score {name!r} returned {len(per_topic)} values for {model.k} topics.")
    return Scored(_number(result.value, name), per_topic)


def _number(value: object, score: str) -> float | None:
    if value is None:
        return None
    if not isinstance(value, Real):
        raise PluginError(f"The score {score!r} returned {type(value).__name__}, not a number or None.")
    return None if math.isnan(value) else float(value)
