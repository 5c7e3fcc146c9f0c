"""Models and learned features as bundles."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from topictk.core.corpus import CorpusRecord
from topictk.core.features import FeatureState
from topictk.core.fit import View
from topictk.core.mapped import allow_release
from topictk.core.model import Method, ModelRecord
from topictk.fitting.checks import is_tree, view_fault
from topictk.numerics.arrays import Array, Floats
from topictk.store.format import (
    RECORD,
    damage_errors,
    expect,
    expect_within,
    read_bundle,
    require,
    write_bundle,
)

_OWN = "own."
"""Marks the arrays that a plugin named."""


@dataclass(frozen=True)
class _ModelFields:
    method: Method | None
    seed: int
    info: dict[str, Any]
    metric: str | None
    views: list[View]
    notes: list[str]
    described: bool


def save_model(folder: Path, model: ModelRecord) -> None:
    fields = _ModelFields(
        model.method, model.seed, model.info, model.metric, model.views, model.notes, model.described
    )
    names = ("labels", "doc_topic", "topic_word", "fitted", "order", "seen")
    arrays = {name: getattr(model, name) for name in names}
    write_bundle(folder, asdict(fields), arrays | _marked(model.arrays))


def load_model(folder: Path, corpus: CorpusRecord) -> ModelRecord:
    stored, arrays = read_bundle(folder)
    with damage_errors(folder / RECORD):
        fields, rows, k = _model_fields().validate_python(stored), corpus.rows, len(arrays["order"])
        order = expect(arrays["order"], "order", (np.int32,), (k,))
        require(k and np.array_equal(np.sort(order), np.arange(k)), "order doesn't list each topic once")
        labels = expect(arrays["labels"], "labels", (np.int32,), (rows,))
        expect_within(labels, "labels", -1, k)
        topic_word = expect(arrays["topic_word"], "topic_word", (np.float32,), (k, len(corpus.vocabulary)))
        expect_within(topic_word, "topic_word", 0, np.inf)
        if (doc_topic := arrays.get("doc_topic")) is not None:
            allow_release(doc_topic)
            expect_within(expect(doc_topic, "doc_topic", (np.float32,), (rows, k)), "doc_topic", 0, 1.01)
        fitted = expect(arrays["fitted"], "fitted", (np.bool_,), (rows,))
        require(not (fitted & ~corpus.usable).any(), "fitted marks an empty row")
        if (seen := arrays.get("seen")) is not None:
            expect(seen, "seen", (np.int32,), (int(fitted.sum()),))
            require(
                np.array_equal(np.sort(seen), np.flatnonzero(fitted)), "seen doesn't list the fitted rows"
            )
        own = _unmarked(arrays)
        require("linkage" not in own or is_tree(own["linkage"], int(fitted.sum())), "linkage is not a tree")
        require(not any(view_fault(view, k) for view in fields.views), "a view is malformed")
        return ModelRecord(
            labels, doc_topic, topic_word, fitted, order, arrays=own, seen=seen, **vars(fields)
        )


def save_state(folder: Path, state: FeatureState, matrix: Floats | None = None) -> None:
    """`matrix` holds the corpus's own vectors, where they are costly to compute again."""
    write_bundle(folder, state.info, {"matrix": matrix, **_marked(state.arrays)})


def load_state(folder: Path) -> FeatureState:
    return load_features(folder)[0]


def load_features(folder: Path, rows: int | None = None) -> tuple[FeatureState, Floats | None]:
    info, arrays = read_bundle(folder)
    with damage_errors(folder / RECORD):
        if (matrix := arrays.get("matrix")) is not None:
            expect(matrix, "matrix", (np.float32, np.float64), (rows or len(matrix), matrix.shape[1]))
            require(np.isfinite(matrix).all(), "matrix is not finite")
        return FeatureState(_unmarked(arrays), dict(info)), matrix


@dataclass(frozen=True, eq=False)
class StoredVectors:
    """A stored model's sentence vectors, which are read when they are first asked for."""

    folder: Callable[[], Path]
    corpus: CorpusRecord

    @cached_property
    def _vectors(self) -> Floats | None:
        state, matrix = load_features(self.folder(), self.corpus.rows)
        if not state.semantic:
            return None
        return self.corpus.vectors if matrix is None else matrix

    def __call__(self) -> Floats | None:
        return self._vectors


def _marked(arrays: dict[str, Array]) -> dict[str, Array]:
    return {_OWN + name: array for name, array in arrays.items()}


def _unmarked(arrays: dict[str, Array]) -> dict[str, Array]:
    return {name.removeprefix(_OWN): array for name, array in arrays.items() if name.startswith(_OWN)}


@cache
def _model_fields() -> TypeAdapter[_ModelFields]:
    return TypeAdapter(_ModelFields)
