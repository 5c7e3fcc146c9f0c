"""What a finished run holds, as the report and the API read it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any, Self

from topictk.analysis.labels import seed_names
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError, suggest
from topictk.core.model import Method, ModelRecord
from topictk.store.edits import Choose, Line, Proposal, proposed, renamed
from topictk.store.validation import ValidationRecord


@dataclass(frozen=True)
class ScoreRow:
    k: int
    seed: int | None
    """None for a score across seeds."""
    score: str
    value: float | None
    per_topic: list[float | None] | None = None
    """For a score across seeds, these are the topics of the fit shown for this k."""


@dataclass(frozen=True)
class Point:
    """A score at one k: its median over the seeds, and the lowest and highest of them."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        return cls(median(values), min(values), max(values))

    def __neg__(self) -> Self:
        return type(self)(-self.value, -self.high, -self.low)


@dataclass(frozen=True)
class Rule:
    """The `select` that chose k, and what it went by, kept so that a later rule can't redraw the run."""

    score: str
    at_least: dict[str, float] = field(default_factory=dict)
    at_most: dict[str, float] = field(default_factory=dict)
    support: dict[int, Point] = field(default_factory=dict)
    """k -> its support, as a share of the best. Empty where a named score chose k."""
    factors: list[str] = field(default_factory=list)
    """The scores that went into the support."""
    net_replication: dict[int, float] = field(default_factory=dict)
    """k -> what the detailed k goes by. Empty for a table."""
    searched: bool = False
    """Whether the results decided the range of k, and which values of k got all the seeds."""
    sample: int | None = None
    """The rows in which k was sought and the scores were measured, if not in all."""


@dataclass(frozen=True)
class Doubts:
    """The cautions of a choice's reason, as facts."""

    undefined: bool = False
    """The criterion was, at every k."""
    no_structure: bool = False
    close: list[int] = field(default_factory=list)
    """The other k that can't be told from the chosen one."""
    at_edge: bool = False
    """The chosen k is the smallest or the largest that was tried."""
    unreplicated: bool = False
    """At no k from the chosen one on is the average topic found again."""
    unstable: bool = False
    """The fits at the broad k differ a good deal."""


@dataclass(frozen=True)
class Choice:
    k: int
    shortlist: list[int]
    """The values of k worth reading, best first."""
    reason: str
    """Plain sentences, with any caution: the edge of the range, a near tie, no structure."""
    broad_k: int | None = None
    """The k of the broad themes, where it was worked out. It is never above `k`."""
    doubts: Doubts | None = None
    """None where no k was chosen, and in a run of format 1."""


@dataclass(frozen=True)
class About:
    """A backend or a score as it described itself, kept so that a run can be read without its plugin."""

    summary: str
    version: str
    references: list[str] = field(default_factory=list)
    higher_is_better: bool | None = None
    title: str = ""
    variant: str = ""
    """How it was run, for the methods paragraph. A run of format 1 has neither this nor the title."""


@dataclass(frozen=True)
class Sweep:
    """One named model of the config, over all its values of k and its seeds."""

    name: str
    method: Method
    about: About
    about_features: About
    """Its summary says what the vectors are."""
    keys: dict[int, dict[int, str]]
    """k -> seed -> the fit's key in the store."""
    shown: dict[int, int]
    """k -> its most typical seed."""
    recurrence: dict[int, list[int]]
    """k -> for each topic of the shown fit, how many of the `replicates` fits have it. A k with
    nothing to compare is absent."""
    replicates: int
    """0 where there are none: a tree, or a lone seed, with no score across fits."""
    resampled: bool
    """Whether the replicates are fits to resampled documents, rather than the seeds' own fits."""
    scores: list[ScoreRow]
    choice: Choice
    """What `select` chose."""
    overruled: int | None = None
    """The k that the user chose in its place."""
    features_key: str = ""
    """Where the store keeps what the features learned."""
    rule: Rule | None = None
    """None in a run of format 1."""
    pinned: list[int] | None = None
    """The values of k whose shown fit the user's work on it decided. None in a run of format 1."""

    @property
    def k(self) -> int:
        return self.choice.k if self.overruled is None else self.overruled

    @property
    def broad_k(self) -> int:
        return self.choice.broad_k or self.choice.k

    @property
    def tried(self) -> list[int]:
        """The values of k with a fit and, after a search in a sample, those that have only their scores."""
        return sorted({*self.keys, *(row.k for row in self.scores)})

    @property
    def seed(self) -> int:
        return self.shown[self.k]

    def key(self, k: int | None = None, seed: int | None = None) -> str:
        """The key of a fit: by default at the chosen k, and from the seed that is shown for it."""
        k = self.k if k is None else k
        if k not in self.keys:
            lacks = f"{self.name} has no fit at k = {k}. It has: {', '.join(map(str, self.keys))}."
            sampled = (
                f" It was only tried in a sample. To fit it, write `k: {k}` in the config, and run again."
            )
            raise InputError(lacks + sampled * (k in self.tried))
        if seed is not None and seed not in self.keys[k]:
            seeds = ", ".join(map(str, self.keys[k]))
            raise InputError(f"{self.name} has no fit with seed {seed}. It has: {seeds}.")
        return self.keys[k][self.shown[k] if seed is None else seed]


@dataclass(frozen=True)
class Leading:
    """The model that the evidence favours."""

    name: str
    reason: str
    found_again: dict[str, int] = field(default_factory=dict)
    """Each model that was compared -> how many of its topics replicate."""
    reliability: dict[str, float] = field(default_factory=dict)
    """Each one not passed over for having far fewer -> its mean at equal k, if several were left."""


@dataclass(frozen=True)
class Results:
    folder: Path
    corpus: CorpusRecord
    sweeps: dict[str, Sweep]
    """The `leading` one first, and the others as the config lists them."""
    scores: dict[str, About]
    config: dict[str, Any]
    """The resolved config. It may hold local paths, which exports must leave out."""
    versions: dict[str, str]
    notes: list[str]
    failures: list[str]
    """One sentence for each fit or score that failed."""
    names: dict[str, dict[int, str]]
    """A fit's key -> topic -> the name that the user gave it."""
    load: Callable[[str], ModelRecord]
    """Reads a fit from the store by its key, and replays the user's edits over it."""
    log: tuple[Line, ...] = ()
    """The user's names, edits and choices, also those of fits that the run no longer has."""
    corpus_key: str = ""
    validation: ValidationRecord = field(default_factory=ValidationRecord)
    leading: Leading | None = None
    """None where there is nothing to compare, or no evidence to go by."""

    @property
    def fits(self) -> set[str]:
        """The keys of all the run's fits."""
        return {
            key for sweep in self.sweeps.values() for seeds in sweep.keys.values() for key in seeds.values()
        }

    def names_of(self, key: str) -> dict[int, str]:
        """A fit's names: the user's and, where there is none, a model-written one."""
        written = {topic: change.name for topic, change in proposed(self.log, key).items()}
        return dict(sorted((written | self.own_names(key)).items()))

    def proposals_of(self, key: str) -> dict[int, Proposal]:
        """For each of `names_of` that is model-written, who wrote it and its description."""
        own, written = self.own_names(key), sorted(proposed(self.log, key).items())
        return {topic: change.proposal for topic, change in written if change.proposal and topic not in own}

    def own_names(self, key: str) -> dict[int, str]:
        """Those of the fit's lists of seed words, as the user has changed them and added to them."""
        if not (names := seed_names(self.load(key).original)):
            return self.names.get(key, {})
        for line in self.log:
            if line.fit == key and not isinstance(line.change, Choose):
                names = renamed(names, line.change)
        return names

    def sweep(self, name: str | None = None) -> Sweep:
        """The model of this name, which may be left out where there is only one."""
        if name is None and len(self.sweeps) == 1:
            return next(iter(self.sweeps.values()))
        if name is None:
            raise InputError(f"Say which model: {', '.join(self.sweeps)}.")
        if name not in self.sweeps:
            raise InputError(f"The run has no model {name!r}. {suggest(name, self.sweeps)}")
        return self.sweeps[name]
