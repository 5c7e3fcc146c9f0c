"""What every stage of a fit is given."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from topictk.backends.lda.params import LdaParams
from topictk.numerics.arrays import Floats, Sparse
from topictk.numerics.threads import Workers


@dataclass(frozen=True, eq=False)
class Job:
    matrix: Sparse
    k: int
    params: LdaParams
    prior_counts: Floats
    """(words, at most k) fixed counts in the first topics: those of seed words, or of earlier documents."""
    rng: np.random.Generator
    workers: Workers
    span: tuple[float, float] = (0.0, 1.0)
    """This stage's part of the progress bar."""

    def stage(self, start: float, stop: float) -> Self:
        return replace(self, span=(self._overall(start), self._overall(stop)))

    def progress(self, done: float) -> None:
        self.workers.progress(self._overall(done))

    def _overall(self, done: float) -> float:
        return self.span[0] + done * (self.span[1] - self.span[0])
