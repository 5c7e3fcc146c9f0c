"""Guards around plugins' code, which may raise anything, exit, or change the arrays that it is lent."""

import traceback
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from topictk.core.component import Component
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import PluginError, TopictkError
from topictk.core.mapped import pieces
from topictk.numerics.arrays import Array, Matrix


def is_built_in(component: Component) -> bool:
    return type(component).__module__.startswith("topictk.")


def cause_of(error: BaseException) -> str:
    if isinstance(error, TopictkError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


@contextmanager
def plugin_errors(owner: str) -> Iterator[None]:
    """Outside a job, an exception or an exit ends the work, with its owner's name."""
    try:
        yield
    except (TopictkError, MemoryError, OSError):
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"{owner} failed. {cause_of(error)}") from error


class InputChecksum:
    """Notices a change to the data that all fits and scores share, which would spoil every later result.

    Copies would double the memory, and read-only arrays would have numba compile every kernel again.
    """

    def __init__(self, plugins: Sequence[str], corpus: CorpusRecord, matrices: Sequence[Matrix] = ()) -> None:
        self._plugins = plugins
        self._corpus = corpus
        self._matrices = matrices
        self._expected = self._checksum()

    def check(self) -> None:
        if self._checksum() != self._expected:
            raise PluginError(
                f"The plugin {' or '.join(map(repr, self._plugins))} changed its input in place, so the work "
                "has stopped before storing a spoilt result. It must work on a copy."
            )

    def _checksum(self) -> int:
        corpus = self._corpus
        arrays: list[Array | None] = [*corpus.arrays().values(), corpus.active, corpus.lengths]
        for matrix in self._matrices:
            arrays += (
                [matrix] if isinstance(matrix, np.ndarray) else [matrix.data, matrix.indices, matrix.indptr]
            )
        checksum = zlib.crc32(repr(corpus.vocabulary).encode())
        for array in {id(array): array for array in arrays if array is not None}.values():
            for piece in pieces(array):
                checksum = zlib.crc32(piece.data, checksum)
        return checksum
