"""Hierarchical clustering, and the metrics that it uses."""

from collections.abc import Sequence

from topictk.backends.trees.metrics import METRICS
from topictk.core.hooks import hookimpl
from topictk.core.metric import Metric


@hookimpl
def topictk_metrics() -> Sequence[Metric]:
    return METRICS
