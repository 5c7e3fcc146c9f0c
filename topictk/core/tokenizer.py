"""The contract for a tokenizer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from topictk.core.component import Component


class Tokenizer(Component, ABC):
    @abstractmethod
    def split(self, text: str) -> Iterable[str]:
        """The text's tokens, in order."""
