"""Mixture models, fitted by EM."""

from topictk.backends.mixture.backend import Mixture
from topictk.core.hooks import hookimpl


@hookimpl
def topictk_backends() -> list[Mixture]:
    return [Mixture()]
