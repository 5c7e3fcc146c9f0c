"""How far apart a model's topics lie."""

import numpy as np

from topictk.analysis.distances import cluster_distances
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError, suggest
from topictk.core.metric import unscaled_values
from topictk.core.model import ModelRecord
from topictk.features.points import points
from topictk.numerics.arrays import Floats
from topictk.numerics.threads import Workers, serial_blas
from topictk.registry import Registry

_OF_MEANS = ("centroid", "ward")
_LINKAGES = ("single", "complete", "average", *_OF_MEANS)


def topic_distances(
    corpus: CorpusRecord,
    model: ModelRecord,
    linkage: str,
    metric: str | None,
    registry: Registry,
    workers: Workers,
) -> Floats:
    """(k, k), with each row in its main topic. The default metric is cosine where words allow it."""
    if linkage not in _LINKAGES:
        raise InputError(f"Unknown linkage {linkage!r}. {suggest(linkage, _LINKAGES)}")
    table = corpus.table
    measure = registry.metrics[
        metric or ("cosine" if table is None and linkage not in _OF_MEANS else "euclidean")
    ]
    if linkage in _OF_MEANS and measure.name != "euclidean":
        raise InputError(
            f"{linkage} linkage is Euclidean. For {measure.name}, use single, complete or average."
        )
    rows = unscaled_values(measure, corpus.counts, table) if measure.unscaled else points(corpus)
    with serial_blas():
        return cluster_distances(
            rows, np.where(model.fitted, model.labels, -1), model.k, linkage, measure, workers
        )
