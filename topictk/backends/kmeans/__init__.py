"""k-means, by single-document moves or by Lloyd's method."""

from topictk.backends.kmeans.backend import KMeans
from topictk.core.hooks import hookimpl


@hookimpl
def topictk_backends() -> list[KMeans]:
    return [KMeans()]
