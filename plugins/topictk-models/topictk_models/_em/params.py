"""The part of a backend's declaration that these models have in common."""

from typing import Annotated, Literal, TypeAlias, TypeVar

from pydantic import Field

from topictk.plugin import Backend, Params, Size

Concentration: TypeAlias = Annotated[float, Field(ge=1e-6, le=1e4)] | Literal["auto"]


class AdmixtureParams(Params):
    beta: Concentration = Field(
        "auto",
        description="The prior count of each word in a topic; smaller gives topics fewer words. "
        "`auto` takes what LDA learns.",
    )
    tolerance: float = Field(
        0.005,
        gt=0,
        lt=1,
        description="Stop when a pass changes the shares and the model by less than this.",
    )
    max_passes: int = Field(200, ge=1, description="Stop after this many passes of EM, with a note.")


P = TypeVar("P", bound=AdmixtureParams)


class Admixture(Backend[P]):
    version = "3"
    features = "counts"
    accepts = ("counts", "binary")
    starts_from = ("lda",)

    def memory(self, size: Size, k: int, params: P) -> int:
        return 12 * size.entries + (k + 8) * (16 * size.rows + 32 * size.columns)
