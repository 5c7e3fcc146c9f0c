"""The contract for features: the vectors that a backend sees in place of rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from numpy.typing import DTypeLike

from topictk.core.component import Component, Params
from topictk.core.corpus import CorpusRecord
from topictk.core.fit import checked_array
from topictk.numerics.arrays import Array, Matrix
from topictk.numerics.threads import Workers

P = TypeVar("P", bound=Params)


@dataclass(frozen=True, eq=False)
class FeatureState:
    """What features learn from the training corpus, as numeric arrays and JSON."""

    arrays: dict[str, Array] = field(default_factory=dict)
    info: dict[str, Any] = field(default_factory=dict)

    @property
    def semantic(self) -> bool:
        """`Features.semantic`, which topictk notes in `info`, so that a run needs no plugin to tell."""
        return self.info.get("semantic") is True

    def array(self, name: str, dtype: DTypeLike, shape: tuple[int | None, ...]) -> Array:
        """One of `arrays`, with its type and shape checked, as `Fit.array` does."""
        return checked_array(self.arrays, name, dtype, shape)


class Memo:
    """Costly work that outlives a change to the corpus. Outside a run, as here, nothing is kept."""

    def load(self, name: str) -> FeatureState | None:
        """What these features last saved under the name."""
        return None

    def save(self, name: str, state: FeatureState) -> None:
        """Replace what is under the name. Keep nothing about texts that have left the corpus."""


@dataclass(frozen=True, eq=False)
class FeatureTask(Generic[P]):
    """The input of `Features.fit` and `Features.transform`. Change none of it."""

    corpus: CorpusRecord
    params: P
    workers: Workers = field(default_factory=Workers)
    trusted: bool = True
    """False when `params` come from a stored run: then download nothing and open no path in them."""
    without_markup: Callable[[str], str] = str
    """Blanks the HTML, URLs and addresses in one of `corpus.texts`, as the corpus's text settings say."""
    memo: Memo = field(default_factory=Memo)
    features: Mapping[str, "Features[Any]"] = field(default_factory=dict)
    """All the features by name, to build on."""


class Features(Component, ABC, Generic[P]):
    """A way to turn rows into vectors. Give it a `name`, a docstring and `transform`.

    Example:
        ```python
        class Roots(Features):
            "The square roots of the counts."

            name = "roots"

            def transform(self, state, task):
                return task.corpus.counts.sqrt()
        ```
    """

    needs: Literal["words", "texts", "table", "vectors"] = "words"
    dense: bool = False
    semantic: bool = False
    """Whether they are dense vectors of a whole text's meaning, and not made from its kept words. Then a row
    with no kept word gets a topic unless its vector is zero, `mixture` models the words beside them, and
    the map, splits and unfamiliar documents go by them."""
    costly: bool = False
    """Whether a dense matrix is worth keeping in the run folder, rather than computing again."""
    from_counts: bool = False
    """Whether they are sparse, with an entry for each count, and `transform` is quick and reads only
    `counts` and `vocabulary`. A large corpus's matrix is then made a block at a time, as it is needed."""

    def fingerprint(self, params: P) -> str:
        """What the vectors depend on beyond the corpus and `params`, such as a hash of a model's files."""
        return ""

    def describe(self, state: FeatureState) -> str:
        """What the vectors are, to end the methods paragraph's "We fitted k-means to …"."""
        return f"{self.name} features"

    def fit(self, task: FeatureTask[P]) -> FeatureState:
        """Learn from the rows `task.corpus.active`."""
        return FeatureState()

    @abstractmethod
    def transform(self, state: FeatureState, task: FeatureTask[P]) -> Matrix:
        """The vectors of `task.corpus`, which may be new data. No row may affect another.

        Args:
            state: What `fit` learned from the training corpus.
            task: The rows, and the parameters.

        Returns:
            (rows, features) finite values for every row, empty ones too: an array if `dense`, or else sparse.
        """
