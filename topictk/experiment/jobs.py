"""Jobs: pure functions of the corpus, so that threads and Dask workers run the same code."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from topictk.analysis.matching import most_typical, recurrence
from topictk.config.experiment import ScoreSpec
from topictk.core.errors import InputError
from topictk.core.model import ModelRecord
from topictk.core.score import Scored
from topictk.experiment.plan import Series
from topictk.features.points import points
from topictk.fitting.blocks import Team, TeamLost
from topictk.fitting.fitter import Fitter
from topictk.fitting.guards import InputChecksum, cause_of, is_built_in, plugin_errors
from topictk.fitting.memory import MemoryGate
from topictk.fitting.scoring import applied_halves, compute_score, sample_rows
from topictk.numerics.arrays import Matrix
from topictk.numerics.threads import Stopped, Workers, serial_blas

Fitters: TypeAlias = Mapping[str, Fitter]
"""By the model's name. It is all that a worker holds."""


@dataclass(frozen=True)
class Failure:
    cause: str
    users_fault: bool = False

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        return cls(cause_of(error), isinstance(error, InputError))


@dataclass(frozen=True)
class FitJob:
    """One fit or, for a tree, one fit and its cuts."""

    model: str
    series: Series
    ks: tuple[int, ...]
    tree: ModelRecord | None = None
    """A stored fit of this series to cut, in place of a new one."""

    def memory(self, fitters: Fitters) -> int:
        return fitters[self.model].memory(max(self.ks))

    def in_blocks(self, fitters: Fitters) -> bool:
        fitter = fitters[self.model]
        return fitter.in_blocks() and fitter.in_blocks(sample_rows(fitter.corpus, self.series.sample))

    def run(self, fitters: Fitters, workers: Workers, team: Team | None = None) -> dict[int, ModelRecord]:
        fitter, (sample, seed), ks = fitters[self.model], self.series, sorted(self.ks)
        models, tree = {}, self.tree
        if tree is None:
            fitter.check(largest := ks.pop())
            rows = sample_rows(fitter.corpus, sample)
            tree = models[largest] = fitter.fit(largest, seed, workers, rows, team)
        for k in ks:
            workers.progress()
            models[k] = fitter.cut(tree, k, workers)
        return models


@dataclass(frozen=True)
class SeedComparison:
    """How the fits at one k compare."""

    seed: int
    """The seed whose fit is shown."""
    recurrence: list[int] | None
    replicates: int


@dataclass(frozen=True)
class ScoreResults:
    comparison: SeedComparison | None
    scores: dict[str, Scored | Failure]
    """By key."""


@dataclass(frozen=True)
class ScoreJob:
    """The scores that one k still lacks."""

    model: str
    fits: dict[Series, ModelRecord]
    wanted: dict[str, tuple[ScoreSpec, Series | None]]
    """A key -> the score, and the fit that it is of: None for a score across fits."""
    candidates: list[Series] = field(default_factory=list)
    """The fits that may be shown. Empty when the seeds need no comparing."""
    replicates: list[Series] = field(default_factory=list)
    halves: list[tuple[Series, Series]] = field(default_factory=list)

    def memory(self, fitters: Fitters) -> int:
        return 16 * max(model.k for model in self.fits.values()) * fitters[self.model].corpus.rows

    def run(self, fitters: Fitters, workers: Workers) -> ScoreResults:
        fitter, replicates = fitters[self.model], [self.fits[series] for series in self.replicates]
        comparison, shown = None, None
        if self.candidates:
            with serial_blas():
                shown = self.candidates[most_typical([self.fits[series] for series in self.candidates])]
                recurs = recurrence(self.fits[shown], replicates) if len(replicates) > 1 else None
            comparison = SeedComparison(shown.seed, recurs, len(replicates))
        scores: dict[str, Scored | Failure] = {}
        for key, (score, series) in self.wanted.items():
            workers.progress()
            component = fitter.registry.scores[score.score]
            if component.kind == "across" and len(replicates) < 2:
                scores[key] = Scored(None)
                continue
            model = self.fits[series or shown or self.candidates[0]]
            others = replicates if component.kind == "across" else ()
            if not is_built_in(component):
                # The next score sees the same fits.
                model, others = copy.deepcopy((model, others))
            try:
                halves = [
                    applied_halves(fitter, self.fits[first], self.fits[second], workers)
                    for first, second in (self.halves if component.kind == "halves" else ())
                ]
                scores[key] = compute_score(
                    score.score, score.params, fitter.corpus, model, fitter.registry, workers, others, halves
                )
            except (Exception, SystemExit) as error:
                scores[key] = Failure.of(error)
        return ScoreResults(comparison, scores)


Job: TypeAlias = FitJob | ScoreJob
Outcome: TypeAlias = dict[int, ModelRecord] | ScoreResults | Failure


class JobRunner:
    """Where jobs are run: on this machine, or on one Dask worker."""

    def __init__(self, fitters: Fitters, plugins: Sequence[str], team: Team | None = None) -> None:
        """`plugins` names the components in use that are not topictk's own."""
        self._fitters = fitters
        self._team = team
        self._gate = MemoryGate()
        self._checksums = {
            name: InputChecksum(plugins, fitter.corpus, _shared_matrices(fitter))
            for name, fitter in fitters.items()
            if plugins
        }

    def room_for(self, job: Job) -> int:
        """How many such jobs fit in memory at once."""
        return self._gate.room_for(self._memory(job))

    def run(self, job: Job, workers: Workers) -> Outcome:
        """A job's own failure is an outcome, as the others must still finish. What is raised ends the run."""
        outcome: Outcome
        with self._gate.admitted(self._memory(job)):
            workers.progress()
            try:
                if isinstance(job, FitJob):
                    outcome = job.run(self._fitters, workers, self._team)
                else:
                    outcome = job.run(self._fitters, workers)
            except Stopped:
                raise
            except TeamLost as lost:
                raise lost.error from None
            except BaseException as error:
                outcome = Failure.of(error)
        if checksum := self._checksums.get(job.model):
            checksum.check()
        return outcome

    def _memory(self, job: Job) -> int:
        with plugin_errors(f"The estimate of memory for {job.model}"):
            # A fit in blocks keeps all the threads or workers busy, so it runs alone.
            if isinstance(job, FitJob) and job.in_blocks(self._fitters):
                return max(self._gate.budget, 1)
            return job.memory(self._fitters)


def _shared_matrices(fitter: Fitter) -> list[Matrix]:
    """Those that jobs are lent. A block is a copy."""
    held = fitter.vectors.held
    return [held] if fitter.in_blocks() else [held, fitter.active_matrix, points(fitter.corpus)]
