"""The parameters of k-means."""

from typing import Annotated, Literal

from pydantic import Field

from topictk.core.component import Params


class KMeansParams(Params):
    metric: str = Field(
        "auto", description="cosine or euclidean. auto is euclidean on a table, and cosine on anything else."
    )
    method: Literal["moves", "lloyd"] = Field(
        "moves",
        description="moves takes one document at a time; lloyd assigns all, then recomputes the centres.",
    )
    start: Literal["auto", "partition", "points", "kmeans++"] = Field(
        "auto",
        description="A random partition, random points or k-means++. "
        "auto is partition on sparse features, and kmeans++ on dense ones.",
    )
    restarts: Literal["auto"] | Annotated[int, Field(ge=1, le=1000)] = Field(
        "auto",
        description="How many starts to try. auto is 10 on small data, falling to 2 on large, "
        "or to 1 on many long texts. On text it stops early if two agree.",
    )
    merge: Literal["auto"] | bool = Field(
        "auto",
        description="Whether half of the starts have surplus clusters, which are merged down to k. "
        "auto is true unless the method is lloyd.",
    )
    tolerance: float = Field(
        0.0005, ge=0, lt=1, description="Stop when a pass moves at most this share of the documents."
    )
    max_passes: int = Field(200, ge=1, description="The most passes over the documents, in any one stage.")
    form: Literal["auto", "full", "blocks"] = Field(
        "auto",
        description="full fits all the documents at once. blocks starts from a sample, and then goes over "
        "blocks of them. auto is blocks on a large corpus.",
    )


def surplus(k: int, params: KMeansParams) -> int:
    """The clusters beyond k in a start that is merged down."""
    merges = params.method == "moves" if params.merge == "auto" else params.merge
    return k + 12 if merges and k > 1 else 0


def sample_size(k: int) -> int:
    """Starts are raced on at most this many rows. Only the winner sees the rest."""
    return max(50_000, 500 * k)
