"""LDA's parameters, and the sizes that follow from them and from the data."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from topictk.core.component import Params

# Within these bounds, products of counts and priors stay well inside float32.
Prior: TypeAlias = Annotated[float, Field(ge=1e-6, le=1e4)] | Literal["auto"]
Words: TypeAlias = Annotated[list[str], Field(min_length=1)]

RESPONSIBILITIES = 2**29
"""The most (pair, topic) values that the full form keeps under `form: auto`. They take 1 GiB."""


class LdaParams(Params):
    alpha: Prior = Field(
        "auto",
        description="The prior count of each topic in a document; smaller gives documents fewer topics. "
        "`auto` learns one for each topic.",
    )
    beta: Prior = Field(
        "auto",
        description="The prior count of each word in a topic; smaller gives topics fewer words. "
        "`auto` learns it.",
    )
    method: Literal["cvb0", "gibbs"] = Field(
        "cvb0", description="Collapsed variational Bayes, or collapsed Gibbs sampling started from it."
    )
    seed_words: dict[str, Words] | list[Words] = Field(
        default_factory=list,
        description="Words to build topics around: a list for each such topic, with or without a name.",
    )
    seed_weight: float = Field(
        3.0,
        gt=0,
        le=100,
        description="How firmly seed words hold a topic: its prior count over an average topic's size.",
    )
    cluster_start: bool = Field(
        False,
        description="Also fit from k-means clusters, and keep that fit unless the other is clearly likelier. "
        "It takes twice as long, and has no effect with seed words.",
    )
    tolerance: Annotated[float, Field(gt=0, lt=1)] | Literal["auto"] = Field(
        "auto",
        description="Stop when a pass moves less than this share of the tokens between topics. "
        "`auto` goes from 0.003 on small data to 0.02 on large.",
    )
    max_passes: int = Field(200, ge=5, description="Stop after this many passes of CVB0, with a note.")
    sweeps: int = Field(500, ge=1, description="The number of Gibbs sweeps. The later half is averaged.")
    form: Literal["auto", "full", "bounded", "blocks"] = Field(
        "auto",
        description="`full` keeps two bytes for each topic and distinct word of each document. `bounded` "
        "keeps them for one batch of documents at a time. `blocks` starts from a sample, and then goes over "
        "blocks of documents. `auto` is `full` up to 1 GiB, then `bounded`, and `blocks` on a large corpus.",
    )

    def batches(self, pairs: int, k: int) -> int:
        """How many batches the documents are fitted in: 1 in the full form."""
        needed = -(-pairs * explored_topics(k) // RESPONSIBILITIES)
        return 1 if self.form == "full" else max(needed, 2 if self.form == "bounded" else 1)


def explored_topics(k: int) -> int:
    """How many topics a fit starts with: some to spare, up to a multiple of the vector width."""
    return -(-(k + 3 + k // 8) // 8) * 8
