"""The parameters of a mixture."""

from typing import Annotated, Literal

from pydantic import Field

from topictk.core.component import Params

JOINT_PASSES = 30
GAUSSIAN_SAMPLE = 100_000
"""A Gaussian mixture is estimated from at most this many rows."""
MOST_COLUMNS_FOR_FULL = 30
TOLERANCES = {"gaussian": 1e-4, "multinomial": 3e-4}
"""For each row, and for each word."""


class MixtureParams(Params):
    family: Literal["auto", "gaussian", "multinomial", "joint"] = Field(
        "auto",
        description="auto is multinomial on counts, joint (words and vectors together) on sentence vectors, "
        "and gaussian on tables and other dense features.",
    )
    covariance: Literal["auto", "full", "tied", "diag", "spherical", "equal"] = Field(
        "auto",
        description="The shape of a Gaussian cluster; equal is spheres of one size and weight. "
        f"auto is full on a table of up to {MOST_COLUMNS_FOR_FULL} columns, and otherwise equal.",
    )
    smoothing: float = Field(
        0.1, ge=1e-9, le=1e9, description="The count that a multinomial cluster adds to every word."
    )
    restarts: Literal["auto"] | Annotated[int, Field(ge=1, le=1000)] = Field(
        "auto",
        description="How many k-means results to start from. auto is 3 for gaussian, and otherwise 1.",
    )
    tolerance: Literal["auto"] | Annotated[float, Field(ge=0)] = Field(
        "auto",
        description="Stop when a pass adds less than this to the log-likelihood per document. "
        f"auto is {TOLERANCES['gaussian']:g} for gaussian, and for multinomial "
        f"{TOLERANCES['multinomial']:g} for each word of the average document.",
    )
    max_passes: int = Field(300, ge=1, description="The most passes of EM from one start.")
    form: Literal["auto", "full", "blocks"] = Field(
        "auto",
        description="full fits all the documents at once. blocks starts from a sample, and then goes over "
        "blocks of them. auto is blocks on a large corpus.",
    )
