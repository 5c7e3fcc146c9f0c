"""A corpus as one kind of features sees it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from topictk.core.backend import Size, take_rows
from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.errors import InputError, PluginError
from topictk.core.features import Features, FeatureState, FeatureTask, Memo
from topictk.core.model import Method
from topictk.core.needs import Shape
from topictk.fitting.checks import plain_arrays, plain_info
from topictk.fitting.guards import InputChecksum, is_built_in, plugin_errors
from topictk.numerics.arrays import Floats, Ints, Matrix, Sparse
from topictk.numerics.threads import Workers, blocks, serial_blas
from topictk.registry import Registry

_ROWS_COMPARED = 4096


@dataclass(frozen=True, eq=False)
class Vectors:
    state: FeatureState
    held: Matrix
    """The matrix or, with `make`, the counts from which any of its rows can be made."""
    make: Callable[[Sparse], Sparse] | None = None

    @property
    def matrix(self) -> Matrix:
        """(rows, features), for every row of the corpus. That of a large corpus is made anew each time."""
        return self.held if self.make is None else self.make(self.held)

    def take(self, rows: Ints) -> Matrix:
        taken = take_rows(self.held, rows)
        return taken if self.make is None else self.make(taken)

    @property
    def size(self) -> Size:
        rows, columns = self.held.shape
        return Size(rows, columns, self.held.size, dense=not sp.issparse(self.held))

    def size_of(self, rows: Ints) -> Size:
        held, columns = self.held, self.held.shape[1]
        if not sp.issparse(held):
            return Size(len(rows), columns, len(rows) * columns, dense=True)
        return Size(len(rows), columns, int((held.indptr[1:][rows] - held.indptr[rows]).sum()), dense=False)

    def meaningful(self, corpus: CorpusRecord) -> Ints:
        """The rows that have no kept word, but a sentence vector by which they can be given a topic."""
        if not self.state.semantic:
            return np.zeros(0, np.int64)
        wordless = np.flatnonzero(corpus.readable & ~corpus.usable)
        return np.asarray(wordless[self.matrix[wordless].any(axis=1)])

    def sentence_vectors(self) -> Floats | None:
        return self.matrix if self.state.semantic else None

    def distinct(self, rows: Ints, enough: int) -> int:
        """How many of these rows differ from each other, counting no further than `enough`."""
        seen: set[bytes] = set()
        for start, stop in blocks(len(rows), min(2 * enough + 1, _ROWS_COMPARED)):
            matrix = self.take(rows[start:stop])
            for row in range(stop - start):
                if len(seen) >= enough:
                    return len(seen)
                if sp.issparse(matrix):
                    entries = slice(*matrix.indptr[row : row + 2])
                    seen.add(matrix.indices[entries].tobytes() + matrix.data[entries].tobytes())
                else:
                    seen.add((matrix[row] + 0.0).tobytes())
        return len(seen)


def vectorise(
    corpus: CorpusRecord,
    method: Method,
    registry: Registry,
    workers: Workers,
    state: FeatureState | None = None,
    *,
    trusted: bool = True,
    memo: Memo | None = None,
) -> Vectors:
    """Learn the method's features from the corpus or, given what they learned before, only apply them."""
    features = registry.features[method.features]
    check_suited(features, corpus)
    size = Size(corpus.rows, len(corpus.vocabulary), corpus.counts.nnz, dense=False)
    checksum = None
    if not is_built_in(features):
        # No fit may see the labels, or metadata that its key doesn't cover.
        corpus = replace(corpus, documents=Documents(corpus.documents.ids, corpus.documents.problems))
        checksum = InputChecksum([features.name], corpus)
    params = features.params.model_validate(method.feature_params)
    cleaner = partial(_without_markup, corpus)
    task = FeatureTask(corpus, params, workers, trusted, cleaner, memo or Memo(), registry.features)
    owner = f"The features {features.name!r}"
    with serial_blas(), plugin_errors(owner):
        if state is None:
            learned = features.fit(task)
            if not isinstance(learned, FeatureState):
                raise PluginError(f"{owner} returned {type(learned).__name__} from fit, not a FeatureState.")
            info = plain_info(learned.info, owner) | ({"semantic": True} if features.semantic else {})
            state = FeatureState(plain_arrays(learned.arrays, owner), info)
        if features.from_counts and size.large:
            make = partial(from_counts, corpus.vocabulary, method, registry, state, trusted=trusted)
            vectors = Vectors(state, corpus.counts, make)
        else:
            vectors = Vectors(state, _checked_matrix(features.transform(state, task), corpus.rows, owner))
    if state.semantic and not vectors.size.dense:
        raise PluginError(f"{owner} are declared `semantic`, but returned a sparse matrix.")
    if checksum:
        checksum.check()
    return vectors


def from_counts(
    vocabulary: list[str],
    method: Method,
    registry: Registry,
    state: FeatureState,
    counts: Sparse,
    *,
    trusted: bool = True,
) -> Sparse:
    """Some rows of features that are declared `from_counts`."""
    features, owner = registry.features[method.features], f"The features {method.features!r}"
    params = features.params.model_validate(method.feature_params)
    task = FeatureTask(bare_corpus(counts, vocabulary), params, trusted=trusted, features=registry.features)
    with serial_blas(), plugin_errors(owner):
        matrix = features.transform(state, task)
    if is_built_in(features):
        return matrix
    if not sp.issparse(matrix) or matrix.shape != counts.shape:
        raise PluginError(
            f"{owner} are declared `from_counts`, but their matrix is not shaped as the counts."
        )
    return _checked_matrix(matrix, counts.shape[0], owner)


def bare_corpus(counts: Sparse, vocabulary: list[str]) -> CorpusRecord:
    rows = counts.shape[0]
    return CorpusRecord(counts, vocabulary, Documents([""] * rows), np.arange(rows, dtype=np.int32))


def check_suited(features: Features[Any], corpus: CorpusRecord) -> None:
    if lacks := Shape.of(corpus).lacks(features.needs):
        raise InputError(f"The features {features.name!r} need {lacks}")


def _without_markup(corpus: CorpusRecord, text: str) -> str:
    # Imported here, as few features read the texts.
    from topictk.text.recipe import Recipe
    from topictk.text.tokenize.markup import PAD
    from topictk.text.tokenize.splitting import Splitter

    splitter = corpus.remember("markup splitter", lambda: Splitter(Recipe.of(corpus)))
    return splitter.clean(text).replace(PAD, "")


def _checked_matrix(matrix: Any, rows: int, owner: str) -> Matrix:
    """The matrix in the one layout that kernels, which check no bounds, can rely on."""
    if not (sp.issparse(matrix) or isinstance(matrix, np.ndarray)) or matrix.dtype.kind not in "biuf":
        raise PluginError(f"{owner} returned {type(matrix).__name__}, not a matrix of numbers.")
    if matrix.ndim != 2 or matrix.shape[0] != rows or not matrix.shape[1]:
        raise PluginError(f"{owner} returned the shape {matrix.shape} for a corpus of {rows} rows.")
    if sp.issparse(matrix):
        matrix = sp.csr_matrix(matrix, dtype=np.float32)
        if matrix.nnz and not 0 <= matrix.indices.min() <= matrix.indices.max() < matrix.shape[1]:
            raise PluginError(f"{owner} returned a sparse matrix with entries outside its columns.")
        if not (matrix.has_canonical_format and matrix.data.all()):
            matrix = matrix.copy()
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
    else:
        matrix = np.ascontiguousarray(matrix, np.float64 if matrix.dtype == np.float64 else np.float32)
    if not np.isfinite(matrix.data if sp.issparse(matrix) else matrix).all():
        raise PluginError(f"{owner} returned NaN or an infinite value.")
    return matrix
