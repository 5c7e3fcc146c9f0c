"""How far each topic can be trusted, and the words in which every output says so."""

from dataclasses import dataclass
from typing import Self

from topictk.analysis.cautions import Caution
from topictk.analysis.matching import SAME_THEME
from topictk.report.scores import replicate_noun
from topictk.selection.detail import replicated
from topictk.store.results import Sweep


@dataclass(frozen=True)
class Checks:
    """What a run measured on the topics of one stored fit. A list is None if it wasn't measured."""

    recurrence: list[int] | None = None
    fits: int = 0
    """How many fits `recurrence` counts among."""
    noun: str = "seed"
    """What those fits differ in."""
    replication: list[float] | None = None

    @classmethod
    def of(cls, sweep: Sweep, k: int) -> Self:
        level = replicated(sweep.scores, [k]).get(k)
        recurrence = sweep.recurrence.get(k) if sweep.replicates > 1 else None
        return cls(recurrence, sweep.replicates, replicate_noun(sweep), level.per_topic if level else None)

    @property
    def doubted(self) -> tuple[int, ...]:
        """The topics that fail both checks."""
        pairs = enumerate(zip(self.recurrence or (), self.replication or (), strict=False))
        return tuple(topic for topic, (recurs, r) in pairs if 2 * recurs <= self.fits and r < SAME_THEME)


@dataclass(frozen=True)
class Evidence:
    """One topic's. A topic that a merge or a split made has been through neither check."""

    recurs: int | None
    """In so many of `fits`."""
    fits: int
    replication: float | None
    """From 0 to 1: how closely fits to two separate halves of the documents both find it."""
    caution: Caution
    edited: bool

    @property
    def found_again(self) -> bool | None:
        return None if self.replication is None else self.replication >= SAME_THEME

    def fails(self, heading: str) -> bool:
        """Whether that one of `cells` tells against it: most fits lack it, or it isn't found again."""
        if self.caution:
            return False
        if heading == "Recurs":
            return self.recurs is not None and 2 * self.recurs <= self.fits
        return self.found_again is False

    def cells(self) -> dict[str, str]:
        """For a table that people read. What is no subject gets no marks, however often it comes back."""
        if self.caution:
            return {"Recurs": "–", "Found again": "–"}
        # Rounded down, so that a "no" never stands beside 0.50.
        value = int(100 * (self.replication or 0) + 1e-9) / 100
        again = f"{'yes' if self.found_again else 'no'} ({value:.2f})"
        return {
            "Recurs": "–" if self.recurs is None else f"{self.recurs} of {self.fits}",
            "Found again": "–" if self.replication is None else again,
        }


MEANINGS: dict[str, str] = {
    "leftovers": "A topic of leftovers has no subject: it holds the {rows} that fit no other topic.",
    "general words": "A topic of general words has no subject of its own: {rows} on any subject use them.",
}
