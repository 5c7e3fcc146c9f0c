"""Sentence embeddings as features for topictk. Every command imports this, so it loads no runtime."""

from topictk.plugin import hookimpl
from topictk_embeddings.features import Embeddings

TOPICTK_API = 1


@hookimpl
def topictk_features() -> list[Embeddings]:
    return [Embeddings()]
