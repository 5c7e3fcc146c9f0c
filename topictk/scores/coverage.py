"""How much of a corpus a fit's topics account for."""

import numpy as np

from topictk.analysis.leftovers import leftovers
from topictk.core.component import Params
from topictk.core.score import Evidence, Score
from topictk.scores.clusters import counted_labels

_MORE_ALIKE = 1.5
"""Stricter than for calling a topic leftovers: a loose cluster counts against its k, and names nothing."""


class Coverage(Score[Params]):
    """The share of the documents with a topic whose topic is more than what the others left over."""

    name = "coverage"
    title = "coverage"
    requires = ("words",)

    def variant(self, params: Params) -> str:
        return "the share of documents outside clusters of leftovers"

    def compute(self, evidence: Evidence[Params]) -> float | None:
        labels = counted_labels(evidence.corpus, evidence.model)
        if not (labels >= 0).any():
            return None
        loose = leftovers(evidence.corpus, evidence.model, more_alike=_MORE_ALIKE)
        return 1 - float(np.mean(loose[labels[labels >= 0]]))
