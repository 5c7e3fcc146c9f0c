"""Latent Dirichlet allocation. docs/methods/lda.md describes the method."""

from topictk.backends.lda.backend import Lda
from topictk.core.hooks import hookimpl


@hookimpl
def topictk_backends() -> list[Lda]:
    return [Lda()]
