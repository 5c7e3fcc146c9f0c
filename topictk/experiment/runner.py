"""Running an experiment, or resuming it: a fit or score whose key is in the store is not made again."""

import logging
import platform
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from topictk.config.experiment import Experiment
from topictk.core.component import Component
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import FitError, InputError
from topictk.core.files import partial_path
from topictk.experiment.dask_pool import check_workers, cluster_pool, connected
from topictk.experiment.dask_reading import ClusterWorkers
from topictk.experiment.dask_team import ClusterTeam
from topictk.experiment.jobs import JobRunner
from topictk.experiment.keys import Keys, method_parts, score_parts
from topictk.experiment.pending import PendingWork, Step
from topictk.experiment.prepare import Prepared, prepare, save_features
from topictk.experiment.progress import Progress
from topictk.experiment.questions import question_notes, read_study
from topictk.experiment.scheduler import Pool, ThreadPool, work_through
from topictk.experiment.search import next_steps
from topictk.experiment.summarise import conclude, failure_sentences, sweep_notes
from topictk.experiment.unchanged import Stamp
from topictk.fitting.blocks import ThreadTeam
from topictk.fitting.guards import is_built_in, plugin_errors
from topictk.ingest import input_files
from topictk.numerics.threads import Workers, serial_blas, usable_cores
from topictk.selection.leading import leading
from topictk.store.about import about_score
from topictk.store.cache import Cache
from topictk.store.corpus import corpus_parts, load_corpus
from topictk.store.edits import names_by_fit, read_log
from topictk.store.folder import check_inputs_safe, claimed, inside, remove
from topictk.store.forget import forget_earlier_data
from topictk.store.format import write_bundle
from topictk.store.manifest import Manifest, open_run, refuse_newer, write_manifest
from topictk.store.results import Results
from topictk.store.validation import read_validation

_NUMERIC_PACKAGES = ("topictk", "numpy", "scipy", "numba", "scikit-learn")


def run_experiment(
    experiment: Experiment,
    threads: int,
    scheduler: str | None,
    progress: Progress,
    write: Callable[[Results], Results],
) -> Results:
    """Do the experiment's work, and `write` its outputs while the run folder is still held."""
    folder, cache = experiment.output, Cache(experiment.output)
    inputs = (*experiment.inputs, *input_files(experiment.corpus, experiment.registry))
    check_inputs_safe(folder, [model.name for model in experiment.models], inputs)
    with ExitStack() as held:
        users = _components(experiment)
        packages = _packages(experiment, users)
        if client := scheduler and held.enter_context(connected(scheduler)):
            check_workers(client, packages)
        held.enter_context(claimed(folder))
        refuse_newer(folder)
        if (stamp := Stamp(experiment, inputs, Workers(threads))).holds():
            logging.getLogger("topictk").info("Nothing has changed, and all the fits are already done.")
            return open_run(folder)
        # A fit that has been named, edited or given to coders stays the one that is shown.
        named_fits = names_by_fit(read_log(folder)).keys() | {s.fit for s in read_validation(folder).sheets}

        progress.stage("Reading the documents")
        workers = Workers(threads, progress.advance)
        if client:
            tokenizer = experiment.registry.tokenizers.get(experiment.text.tokenizer)
            needed = _packages(experiment, [tokenizer] if tokenizer else [])
            workers = ClusterWorkers(threads, progress.advance, client, experiment.registry, needed)
        corpus = read_study(experiment, workers, held.enter_context(_spool(folder)))
        progress.stage("Making the features")
        keys = Keys(corpus, experiment.registry)
        models = prepare(experiment, corpus, keys, workers, cache)
        pending = [PendingWork(model, keys, cache, named_fits) for model in models]
        steps = [step for work in pending for step in next_steps(work)]
        # A corpus that is fitted in blocks goes to no worker whole, so its other jobs stay on this machine.
        in_blocks = [fitter for model in models for fitter in model.fitters.values() if fitter.in_blocks()]
        if in_blocks or not client:
            _check_memory(pending)
        for model in models:
            save_features(model, cache)

        def save_corpus() -> None:
            if not cache.reuse("corpus", keys.corpus, load_corpus):
                write_bundle(cache.path("corpus", keys.corpus), *corpus_parts(corpus))

        _log_reuse(pending)
        if steps:
            fitters = {name: fitter for model in models for name, fitter in model.fitters.items()}
            plugins = sorted({user.name for user in users if not is_built_in(user)})
            with ExitStack() as working:
                pool: Pool
                if client and not in_blocks:
                    pool = cluster_pool(client, fitters, plugins, packages)
                else:
                    team = ClusterTeam(client, in_blocks, packages, folder) if client else ThreadTeam(folder)
                    runner = JobRunner(fitters, plugins, team)
                    # Each job would otherwise set the limit, and lift it again.
                    working.enter_context(serial_blas())
                    pool = working.enter_context(closing(ThreadPool(runner, threads)))
                _work(steps, pending, pool, progress, save_corpus)
        else:
            save_corpus()
        write_manifest(folder, _manifest(experiment, corpus, keys, pending, packages), corpus)
        forgotten = forget_earlier_data(cache, keys.corpus, corpus)
        results = write(open_run(folder, corpus))
        if forgotten and not results.failures:
            stamp.write()
        return results


def dry_run(experiment: Experiment) -> tuple[CorpusRecord, list[Prepared]]:
    """The corpus and the plans that a run would have, with nothing fitted or written."""
    workers = Workers(usable_cores())
    corpus = read_study(experiment, workers)
    return corpus, prepare(experiment, corpus, Keys(corpus, experiment.registry), workers)


@contextmanager
def _spool(folder: Path) -> Iterator[Path]:
    """Where the text waits while it is read. It lies in the run folder, being just as confidential."""
    spool = partial_path(inside(folder, "spool"))
    spool.mkdir()
    try:
        yield spool
    finally:
        remove(spool)


def _components(experiment: Experiment) -> list[Component]:
    """All that the experiment's jobs call."""
    registry = experiment.registry
    return [
        *(part for model in experiment.models for part in method_parts(model.method, registry)),
        *(part for score in experiment.scores for part in score_parts(score, registry)),
        *(registry.features[model.method.features] for model in experiment.models),
    ]


def _packages(experiment: Experiment, used: list[Component]) -> dict[str, str]:
    """The versions of all that the experiment's results rest on."""
    origins = map(experiment.registry.origin, used)
    plugins = {origin.package: origin.version for origin in origins if not origin.local}
    return {name: version(name) for name in _NUMERIC_PACKAGES} | plugins


def _check_memory(pending: list[PendingWork]) -> None:
    for work in pending:
        if work.awaited:
            plan = work.plan
            # Most values of k that are tried in a sample are never fitted to the whole corpus.
            ks = (plan.whole or plan.ks[:1]) if work.prepared.sample else plan.ks
            with plugin_errors(f"The estimate of memory for {work.prepared.name}"):
                work.prepared.fitter.check(max(ks))


def _log_reuse(pending: list[PendingWork]) -> None:
    if reused := sum(work.reused for work in pending):
        planned = sum(work.plan.fits for work in pending)
        logging.getLogger("topictk").info("%d of %d fits are already done.", reused, planned)


def _work(
    steps: list[Step],
    pending: list[PendingWork],
    pool: Pool,
    progress: Progress,
    meanwhile: Callable[[], None],
) -> None:
    fits = sum(work.awaited for work in pending)
    more = ", and more as the search for k needs" * any(work.plan.searches for work in pending)
    progress.stage(f"Fitting and scoring ({fits} fits{more})" if fits else "Scoring")
    work_through(steps, pool, progress, open_ended=bool(more), meanwhile=meanwhile)
    for work in pending:
        work.finish()


def _manifest(
    experiment: Experiment,
    corpus: CorpusRecord,
    keys: Keys,
    pending: list[PendingWork],
    packages: dict[str, str],
) -> Manifest:
    concluded = [(work, sweep) for work in pending if (sweep := conclude(work))]
    failures = [sentence for work in pending for sentence in failure_sentences(work)]
    if not concluded:
        users_fault = all(failure.users_fault for work in pending for *_, failure in work.failures)
        raise (InputError if users_fault else FitError)("\n".join(failures))
    scores = {score.label: score for work in pending for score in work.plan.scores}
    return Manifest(
        corpus=keys.corpus,
        sweeps=[sweep for _, sweep in concluded],
        scores={label: about_score(s.score, s.params, experiment.registry) for label, s in scores.items()},
        config=experiment.resolved,
        versions={**packages, "python": platform.python_version()},
        notes=[
            *corpus.notes,
            *question_notes(corpus),
            *(note for pair in concluded for note in sweep_notes(*pair)),
        ],
        failures=failures,
        leading=leading([sweep for _, sweep in concluded]),
    )
