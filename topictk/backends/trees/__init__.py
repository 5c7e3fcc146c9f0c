"""Hierarchical clustering, and the metrics that it uses."""

from collections.abc import Sequence
from typing import Any

from topictk.backends.trees.agglomerative import Agglomerative
from topictk.backends.trees.divisive import Divisive
from topictk.backends.trees.metrics import METRICS
from topictk.core.backend import Backend
from topictk.core.hooks import hookimpl
from topictk.core.metric import Metric


@hookimpl
def topictk_backends() -> Sequence[Backend[Any]]:
    return [Agglomerative(), Divisive()]


@hookimpl
def topictk_metrics() -> Sequence[Metric]:
    return METRICS
