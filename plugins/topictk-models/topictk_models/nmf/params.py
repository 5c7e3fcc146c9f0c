"""NMF's parameters."""

from typing import Literal

from pydantic import Field

from topictk.plugin import Params


class NmfParams(Params):
    loss: Literal["squared", "kl"] = Field(
        "squared",
        description="What to minimise: the squared error, or the generalised Kullback-Leibler divergence.",
    )
    tolerance: float = Field(
        0.001, gt=0, lt=1, description="Stop when a pass moves less than this share of any topic's weight."
    )
    max_passes: int = Field(500, ge=1, description="Stop after this many passes, with a note.")
