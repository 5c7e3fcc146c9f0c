"""Fitting, cutting and predicting with any backend. The runner and the Python API share this code."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from topictk.analysis.words import centres
from topictk.core.backend import Backend, Size, Task, can_fit
from topictk.core.component import Params
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError, PluginError
from topictk.core.fit import Fit
from topictk.core.model import Method, ModelRecord, one_hot
from topictk.core.order import hash_counts
from topictk.fitting.blocks import BlockMethod, Team, ThreadTeam
from topictk.fitting.checks import checked_fit, checked_prediction
from topictk.fitting.features import Vectors, vectorise
from topictk.fitting.memory import require_memory
from topictk.fitting.noise import nearest_or_noise
from topictk.fitting.numbering import largest_first, spread, to_fit, to_model
from topictk.fitting.passes import BlockFit, block_memory, sample_of, sample_size
from topictk.numerics.arrays import Floats, Ints, Matrix
from topictk.numerics.threads import Workers, serial_blas
from topictk.registry import Registry

NEAREST_CENTRE = "{} has no model of new documents, so each goes to the nearest cluster centre."
NEAREST_DOCUMENT = (
    "{} has no model of new documents, so each takes the topic of the nearest fitted document, "
    "or none if that one has none or is far away."
)


@dataclass(frozen=True)
class Assigned:
    """The topics of new rows."""

    k: int
    labels: Ints
    doc_topic: Floats | None
    note: str | None = None
    hidden: tuple[int, ...] = ()
    """The numbers that the user dropped or merged away."""
    vectors: Floats | None = None
    """The rows' sentence vectors, if the model has such."""

    @property
    def topics(self) -> list[int]:
        return [topic for topic in range(self.k) if topic not in self.hidden]


@dataclass(frozen=True, eq=False)
class Fitter:
    """One method, ready to fit one corpus."""

    corpus: CorpusRecord
    vectors: Vectors
    method: Method
    registry: Registry
    trusted: bool = True
    """False when the method was read from a stored run."""

    @property
    def backend(self) -> Backend[Any]:
        return self.registry.backends[self.method.backend]

    @cached_property
    def params(self) -> Params:
        return self.backend.params.model_validate(self.method.params)

    @property
    def finds_k(self) -> bool:
        return self.backend.finds_k(self.params)

    def in_blocks(self, rows: Ints | None = None) -> bool:
        """Whether a fit of all the active rows, or of these, goes over blocks, which carry no metadata."""
        # A fit to most of the rows stands in for the whole one in scores, and so takes its form.
        if rows is None or 2 * len(rows) > len(self.corpus.active):
            size = self._active_size
        else:
            size = self.vectors.size_of(rows)
        return not self.backend.metadata and self.backend.in_blocks(size, self.params)

    def memory(self, k: int) -> int:
        """The bytes that one fit needs: the backend's estimate or its start's, and the model made from it."""
        size, starts = self.vectors.size, [self.registry.backends[name] for name in self.backend.starts_from]
        model = 4 * k * (self.corpus.rows + 3 * len(self.corpus.vocabulary))
        if self.in_blocks():
            size, model = sample_size(size, k), block_memory(size, k)
        starting = [start.memory(size, k, start.params()) for start in starts]
        return max([self.backend.memory(size, k, self.params), *starting]) + model

    def check(self, k: int) -> None:
        """Refuse at once a fit that the corpus or the machine can't bear."""
        distinct = self.vectors.distinct(self.corpus.active, max(k, 1))
        if not distinct:
            raise InputError("There is nothing to fit: every document is empty or has a missing value.")
        if k > distinct:
            raise InputError(f"k = {k} is above the number of distinct documents. Use {distinct} or less.")
        name = f"{self.method.backend} at k = {k}" if k else self.method.backend
        require_memory(self.memory(k), name, self.backend.smaller(self.params))

    def fit(
        self, k: int, seed: int, workers: Workers, rows: Ints | None = None, team: Team | None = None
    ) -> ModelRecord:
        """Fit all the active rows, or these. k is 0 for a backend that finds it.

        `team` makes the passes of a fit in blocks: by default, the threads of `workers`.
        """
        rows = self.corpus.active if rows is None else rows
        with serial_blas():
            if self.in_blocks(rows):
                return self._fit_in_blocks(k, seed, workers, rows, team or ThreadTeam())
            task = self._task(self.corpus, self.vectors, rows := self._ordered(rows), k, seed, workers)
            return self._model(self.backend.fit(task), rows, k, seed, workers)

    def cut(self, model: ModelRecord, k: int, workers: Workers) -> ModelRecord:
        rows = model.task_rows
        with serial_blas():
            task = self._task(self.corpus, self.vectors, rows, k, model.seed, workers)
            return self._model(self.backend.cut(to_fit(model), task), rows, k, model.seed, workers)

    def predict(self, model: ModelRecord, new: CorpusRecord, workers: Workers) -> Assigned:
        """Assign the rows of a corpus that was made by the training corpus's recipe."""
        rows, state = np.flatnonzero(new.usable), self.vectors.state
        if len(rows) or state.semantic:
            vectors = vectorise(new, self.method, self.registry, workers, state, trusted=self.trusted)
            if len(rows := np.union1d(rows, vectors.meaningful(new))):
                assigned = self._assign(model, new, vectors, rows, workers)
                return replace(assigned, vectors=vectors.sentence_vectors())
        shares = None if model.doc_topic is None else np.zeros((new.rows, model.k), np.float32)
        return Assigned(model.k, np.full(new.rows, -1, np.int32), shares)

    def applied(self, model: ModelRecord, rows: Ints, workers: Workers) -> ModelRecord:
        """The model as if it had been fitted to these rows of its corpus, for comparing it with others."""
        assigned = self._assign(model, self.corpus, self.vectors, rows, workers)
        fitted = np.zeros(self.corpus.rows, bool)
        fitted[rows] = True
        return replace(model, labels=assigned.labels, doc_topic=assigned.doc_topic, fitted=fitted, seen=None)

    def _assign(
        self, model: ModelRecord, new: CorpusRecord, vectors: Vectors, rows: Ints, workers: Workers
    ) -> Assigned:
        with serial_blas():
            task = self._task(new, vectors, rows, model.k, model.seed, workers)
            found = self.backend.predict(to_fit(model), task)
            if found is None:
                labels: Ints = np.full(new.rows, -1, np.int32)
                noisy = model.info.get("leaves_noise") is True
                labels[rows] = (self._nearest_rows if noisy else self._nearest_centres)(model, task.matrix)
                note = NEAREST_DOCUMENT if noisy else NEAREST_CENTRE
                return Assigned(model.k, labels, None, note.format(self.method.backend))
        labels, shares = checked_prediction(found, self.method.backend, len(rows), model.k)
        return Assigned(model.k, *spread(new.rows, rows, labels, shares, model.order))

    @cached_property
    def block_method(self) -> BlockMethod:
        return BlockMethod.of(self.corpus, self.vectors, self.method, self.registry)

    @cached_property
    def _active_size(self) -> Size:
        return self.vectors.size_of(self.corpus.active)

    def _fit_in_blocks(self, k: int, seed: int, workers: Workers, rows: Ints, team: Team) -> ModelRecord:
        sample = sample_of(self.corpus, self.vectors, rows, k, seed if self.backend.seeded else 0)
        task = self._task(self.corpus, self.vectors, sample, k, seed, workers)
        model, shares = BlockFit(self.corpus, self.vectors, self.block_method, rows, team, workers).run(task)
        return replace(model, notes=[*model.notes, *_cautions(shares)])

    def __getstate__(self) -> dict[str, Any]:
        """Only the fields: another process has its own copy of a local plugin's class of parameters."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def _ordered(self, rows: Ints) -> Ints:
        """In content order. Covariates settle its ties only for a backend that reads them."""
        corpus, rows = self.corpus, self.corpus.ordered(rows)
        if "covariates" not in self.backend.metadata:
            return rows
        values = [
            variable.values[corpus.parents[rows]] for variable in corpus.covariates().variables.values()
        ]
        return rows[np.lexsort([*values, hash_counts(corpus.counts)[rows]])]

    def _task(
        self, corpus: CorpusRecord, vectors: Vectors, rows: Ints, k: int, seed: int, workers: Workers
    ) -> Task[Any]:
        whole = corpus is self.corpus and len(rows) == len(corpus.active)
        if whole and np.array_equal(rows, corpus.ordered(corpus.active)):
            matrix = self.active_matrix
        else:
            matrix = vectors.take(rows)
        features, metadata, metrics = self.method.features, self.backend.metadata, self.registry.metrics
        starts = {name: partial(self._start, name) for name in self.backend.starts_from}
        return Task(
            matrix,
            k,
            seed,
            self.params,
            features,
            corpus,
            rows,
            metadata,
            workers,
            metrics,
            starts,
            self.corpus,
            counted_as=partial(_counted_as, corpus),
            semantic=self.vectors.state.semantic,
        )

    def _start(self, name: str, task: Task[Any], params: Mapping[str, Any]) -> Fit:
        start, owner = self.registry.backends[name], f"The backend {self.backend.name!r} starts from {name!r}"
        if not can_fit(start, self.registry.features[task.features]):
            raise PluginError(f"{owner}, which can't fit {task.features!r}. Leave that out of `accepts`.")
        # The key of a stored fit covers only what its own backend declares.
        if missing := {*start.metadata, *start.starts_from} - {*task._metadata, *task._starts}:
            raise PluginError(f"{owner}, so its `metadata` and `starts_from` must list {sorted(missing)}.")
        chosen = start.params.model_validate(params)
        k = 0 if start.finds_k(chosen) else task.k
        fit = start.fit(replace(task, k=k, params=chosen))
        return checked_fit(fit, name, task.matrix.shape[0], len(task.vocabulary), k)[0]

    @cached_property
    def active_matrix(self) -> Matrix:
        """What every fit of all the rows shares."""
        corpus, vectors = self.corpus, self.vectors
        return corpus.remember(("active", vectors), lambda: vectors.take(corpus.ordered(corpus.active)))

    def _model(self, result: object, rows: Ints, k: int, seed: int, workers: Workers) -> ModelRecord:
        fit, k = checked_fit(result, self.method.backend, len(rows), len(self.corpus.vocabulary), k)
        model = to_model(self.corpus, rows, fit, largest_first(self.corpus, rows, fit, k), self.method, seed)
        if len(rows) == len(self.corpus.active) and len(wordless := self.vectors.meaningful(self.corpus)):
            self._fill(model, wordless, workers)
            if (np.diff(model.shares) > 0).any():
                order = model.order[np.argsort(-model.shares, kind="stable")]
                model = to_model(self.corpus, rows, fit, order, self.method, seed)
                self._fill(model, wordless, workers)
        return replace(model, notes=[*model.notes, *_cautions(model.shares)])

    def _fill(self, model: ModelRecord, rows: Ints, workers: Workers) -> None:
        """Give rows that took no part in a new model the topics that they would get as new documents."""
        found = self._assign(replace(model), self.corpus, self.vectors, rows, workers.quiet())
        model.labels[rows] = found.labels[rows]
        if model.doc_topic is not None:
            soft = found.doc_topic
            model.doc_topic[rows] = one_hot(found.labels[rows], model.k) if soft is None else soft[rows]

    def _nearest_rows(self, model: ModelRecord, matrix: Matrix) -> Ints:
        """By the fit's own metric, where that compares these features."""
        metric = self.registry.metrics.get(model.metric or "")
        if metric is None or metric.unscaled:
            metric = self.registry.metrics["cosine" if self.corpus.table is None else "euclidean"]
        rows = model.task_rows
        return nearest_or_noise(matrix, self.vectors.take(rows), model.labels[rows], metric)

    def _nearest_centres(self, model: ModelRecord, matrix: Matrix) -> Ints:
        """By cosine for words, and by Euclidean distance for a table."""
        means = centres(self.vectors.matrix, np.where(model.fitted, model.labels, -1), None, model.k)
        if self.corpus.table is None:
            lengths = np.linalg.norm(means, axis=1, keepdims=True)
            closeness = matrix @ (means / np.where(lengths > 0, lengths, 1)).T
        else:
            closeness = -np.column_stack([np.square(matrix - mean).sum(axis=1) for mean in means])
        return np.asarray(np.where(model.shares > 0, closeness, -np.inf).argmax(axis=1))


def _cautions(shares: Floats) -> list[str]:
    largest, k = shares[0], len(shares)
    if not largest:
        return ["No document was given a topic."]
    if k > 1 and largest >= min(0.9, 0.5 + 2 / k):
        return [f"The result is lopsided: the largest of {k} topics holds {largest:.0%} of the documents."]
    return []


def _counted_as(corpus: CorpusRecord, entry: str) -> list[int]:
    from topictk.text.highlight import counted_as  # here, as few fits ask

    return counted_as(corpus, entry)
