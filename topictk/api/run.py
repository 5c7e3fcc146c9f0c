"""A run, as Python users and the commands hold it."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from topictk.api.arguments import checked_params, require_type, whole_number, workers_for
from topictk.api.codebook import Codebook, K, asked_k, optional_k
from topictk.api.corpus import Corpus
from topictk.api.frames import Library, data_frame
from topictk.api.labelling import Labelling, chosen_labeller, get_consent, shared_names
from topictk.api.model import Model
from topictk.api.prediction import Prediction, check_output
from topictk.api.validation import Comparison, Validation, with_refits, with_sheets
from topictk.config import load_experiment
from topictk.core.errors import InputError
from topictk.experiment.prepare import stored_fitter
from topictk.experiment.progress import shown_progress
from topictk.experiment.runner import run_experiment
from topictk.fitting.guards import plugin_errors
from topictk.ingest.new_data import read_cells
from topictk.labelling.asking import Asking
from topictk.labelling.questions import questions
from topictk.registry import Registry, with_files
from topictk.report.tables import score_table, vocabulary_table
from topictk.report.topics import Topics
from topictk.report.user_edits import take_edits, take_edits_in
from topictk.report.validation import Findings
from topictk.report.write import write_outputs
from topictk.store.folder import inside
from topictk.store.manifest import open_again, open_run
from topictk.store.results import Results
from topictk.store.validation import ValidationRecord, write_validation

if TYPE_CHECKING:
    from topictk.app.server import App

Place: TypeAlias = str | PathLike[str]


class Run(Codebook):
    """A finished experiment: its models, their chosen k, and the folder that holds them.

    `topictk.run` and `topictk.load` make one.

    Examples:
        >>> run = topictk.load("runs/survey")
        >>> run.model("kmeans").k == run.models["kmeans"]
        True
    """

    def __init__(self, results: Results, registry: Registry, *, trusted: bool) -> None:
        super().__init__(results)
        self._registry = registry
        self._trusted = trusted

    @property
    def folder(self) -> Path:
        """The run folder."""
        return self.results.folder

    @property
    def models(self) -> dict[str, int]:
        """Each model's name, with its chosen k."""
        return {name: sweep.k for name, sweep in self.results.sweeps.items()}

    @property
    def notes(self) -> list[str]:
        """What the run chose, dropped or warned of, in sentences."""
        return self.results.notes

    @property
    def failures(self) -> list[str]:
        """One sentence for each kind of fit or score that failed."""
        return self.results.failures

    @property
    def corpus(self) -> Corpus:
        """The documents that the models were fitted to."""
        return Corpus(self.results.corpus, self._registry)

    def model(self, name: str | None = None, k: K = None, seed: int | None = None) -> Model:
        """The chosen fit, or another of the sweep.

        Args:
            name: One of `models`. Leave it out if there is only one.
            k: The number of topics, or `"broad"` for the themes. By default, the chosen one.
            seed: The fit's seed. By default, that of the most typical fit at k.

        Examples:
            >>> run.model("kmeans", k=5)
            <Model: kmeans, k = 5>
        """
        sweep = self.results.sweep(name)
        topics = Topics.of(self.results, sweep, asked_k(sweep, k), seed)
        fitter = partial(stored_fitter, self.results, sweep, self._registry, trusted=self._trusted)
        return Model(
            self.corpus,
            topics.model,
            fitter,
            topics.names,
            registry=self._registry,
            run_scores=self.results.config.get("scores", ()),
            trusted=self._trusted,
            in_run=topics,
        )

    def open(self, *, port: int = 0, browser: bool = True, wait: bool = True) -> "App":
        """Read, search and edit the run in the web browser. When the app closes, this object has the edits.

        Args:
            port: The port on 127.0.0.1. By default, a free one.
            browser: Whether to start the web browser.
            wait: Whether to print the address, and return only at a click on Quit or an interrupt.

        Returns:
            The app, with its `address` and a `close` method.

        Examples:
            >>> run.open()  # doctest: +SKIP
        """
        from topictk.api.app import serve

        def closed() -> None:
            with suppress(InputError, OSError):
                self.results = open_again(self.results)

        if (port := whole_number(port, "port", 0)) > 65535:
            raise InputError(f"A port is at most 65535, not {port}.")
        app = serve(
            self.results, lambda now: Run(now, self._registry, trusted=self._trusted).predict, port, closed
        )
        if browser:
            app.show()
        if wait:
            print(f"The run is open at {app.address}\nClick Quit there to go on.", flush=True)
            with app, suppress(KeyboardInterrupt):
                app.wait()
        return app

    def report(self) -> Path:
        """Write the report and the tables again, and return the report's path.

        Examples:
            >>> run.report().name
            'report.html'
        """
        with self._held():
            write_outputs(self.results)
        return self.folder / "report.html"

    def export(self, *, with_text: bool = False) -> list[Path]:
        """Write what is sent to others into the run's export folder, and return the files.

        Args:
            with_text: Whether the documents' own text may go too.

        Examples:
            >>> files = run.export()  # doctest: +SKIP
        """
        from topictk.export.build import export_run

        with self._held():
            return export_run(self.results, inside(self.folder, "export"), with_text=with_text)

    def predict(
        self,
        data: Any,
        model: str | None = None,
        k: int | None = None,
        *,
        keep_columns: bool = False,
        **corpus_keys: Any,
    ) -> Prediction:
        """Apply a model, with your names and edits, to new documents, and find the unfamiliar ones.

        Args:
            data: Texts, counts, a table's rows, a frame, or a file's `Path`.
            model: One of `models`.
            k: The fit to use. By default, the chosen one.
            keep_columns: Whether the file's own columns follow the results.
            **corpus_keys: Keys of `corpus:`, where this data is read differently from the run's own.

        Examples:
            >>> run.predict(["The bus is always late", "Volcanoes erupt lava"], "kmeans")
            <Prediction: 2 documents, 1 unfamiliar>
        """
        fitted, kept = self.model(model, k), {}
        if keep_columns and not isinstance(data, PathLike):
            raise InputError("keep_columns is for a file. `frame()` has your rows' order, so join the two.")
        with plugin_errors("Reading the documents"):
            new = self.corpus.like(data, **corpus_keys).record
            if keep_columns:
                kept = read_cells(self.results.corpus, Path(data), self._registry, **corpus_keys)
        if [*map(str, kept.get("id", ()))] == new.documents.ids:
            del kept["id"]
        with plugin_errors(f"The prediction by {self.results.sweep(model).name}"):
            return Prediction(fitted, new, self._registry, self.folder, kept)

    def predict_file(
        self,
        data: Place,
        output: Place,
        model: str | None = None,
        k: int | None = None,
        *,
        keep_columns: bool = False,
        **corpus_keys: Any,
    ) -> Prediction:
        """As `predict`, from one file to another.

        Args:
            data: The file or folder to read.
            output: The `.csv` file or `.xlsx` workbook to write.
            model: One of `models`.
            k: The fit to use. By default, the chosen one.
            keep_columns: Whether the input's own columns follow the results.
            **corpus_keys: Keys of `corpus:`, where this file is read differently from the run's own.

        Examples:
            >>> new = run.predict_file("survey.csv", "assigned.csv", "kmeans", text="answer")
        """
        data, output = Path(data), Path(output)
        if output.exists() and data.exists() and output.samefile(data):
            raise InputError(f"{output} is the input, which would be lost. Choose another output.")
        check_output(output, self.folder)
        prediction = self.predict(data, model, k, keep_columns=keep_columns, **corpus_keys)
        prediction.write(output)
        return prediction

    def label(
        self,
        model: str | None = None,
        settings: Mapping[str, Any] | None = None,
        *,
        labeller: str | None = None,
        words_only: bool = False,
        dry_run: bool = False,
        yes: bool = False,
        again: bool = False,
        k: int | None = None,
    ) -> Labelling:
        """Have a language model propose a name and a description for each topic and theme.

        It prints what it would send and where, and asks. The names are marked as model-written, and
        replace none of yours. They are one edit, which `undo` takes back.

        Args:
            model: One of `models`. Leave it out if there is only one.
            settings: The labeller's, such as its `address` and `model`. None comes from the run folder.
            labeller: Its name, if several are installed.
            words_only: Whether to send no document's text.
            dry_run: Whether only to return the prompts.
            yes: Whether to send without asking.
            again: Whether to ask anew where the run holds an answer.
            k: The fit to name. By default, the chosen one.

        Returns:
            The prompts and the names. Look at its `failures`: a topic with no answer raises no error.

        Examples:
            >>> server = {"address": "http://localhost:11434/v1", "model": "qwen3:8b"}
            >>> run.label("kmeans", server).names["topic 0"]  # doctest: +SKIP
            'Cost of housing'
        """
        require_type(settings, "settings", Mapping | None, "a mapping")
        require_type(yes, "yes", bool, "True or False")
        chosen = chosen_labeller(self._registry, labeller)
        params = chosen.params.model_validate(checked_params(chosen, settings or {}))
        with self._held():
            seen, sweep = self.results, self.results.sweep(model)
        asked, notes = questions(Topics.of(seen, sweep, optional_k(k)), words_only)
        asking = Asking(self.folder, chosen, params, asked, again)
        prompts = {question.title: prompt for question, prompt in asking.prompts.items()}
        if dry_run:
            return Labelling(asking.notice, prompts, notes=notes)
        get_consent(notice := asking.notice, yes or not asking.unanswered)
        asking.ask(self._held)
        with self._held():
            given, lines = asking.proposals(seen, self.results, sweep.name)
            self._append(lines)
        names = {question.title: asking.answers[question].name for question in given}
        descriptions = {question.title: asking.answers[question].description for question in given}
        return Labelling(notice, prompts, names, descriptions, notes + shared_names(names), asking.failures)

    def validate(
        self,
        model: str | None = None,
        files: Place | Iterable[Place] = (),
        *,
        sample: int | None = None,
        refit: bool = True,
        threads: int | None = None,
    ) -> Validation:
        """Write blind sheets for coders, score the filled-in ones, and refit under other preprocessing.

        Call it again when sheets come back. The results go into the report, the tables and the methods.

        Args:
            model: One of `models`.
            files: Filled-in sheets, or folders of them. They are copied into the run folder.
            sample: How many documents to code. By default ten for each topic, from 100 to 300.
            refit: Whether to make the refits, if they have not been made for these topics.
            threads: How many threads the refits use. By default, all cores.

        Examples:
            >>> run.validate("kmeans", refit=False)
            <Validation: no answers yet, 0 refits>
        """
        paths = [Path(files)] if isinstance(files, str | PathLike) else list(map(Path, files))
        sample, workers = None if sample is None else whole_number(sample, "sample", 1), workers_for(threads)
        with self._held():
            name = self.results.sweep(model).name
            record, write_sheets, notes = with_sheets(self.results, self.results.sweep(name), paths, sample)
            # The keys go first, since a sheet without its key could never be scored.
            self._keep(record)
            sheets = write_sheets()
        found = Findings(self.results, self.results.sweep(name))
        if refit and len(found.refits) == len(found.of_kind("run")):
            from topictk.validation.refits import refits

            fitted = self.model(name)
            # They may take minutes, so the folder is not held meanwhile.
            made, left_out = refits(fitted.fitter, fitted.record, name, found.codebook, workers)
            notes += left_out
            with self._held():
                self._keep(with_refits(self.results.validation, made))
        return Validation(Findings(self.results, self.results.sweep(name)), sheets, notes)

    def compare(
        self, *others: "Run | Place", models: str | Sequence[str] = (), save: bool = True
    ) -> Comparison:
        """Find this run's topics in other runs of the same documents, each as it is edited.

        Args:
            *others: Runs, or their folders.
            models: One model's name for all the runs, or one for each, this run's first. By default it is
                this run's first model, and in another the one of that name, or else its first.
            save: Whether the result goes into this run's report, tables and methods.

        Examples:
            >>> run.compare("runs/survey", save=False).frame()["similarity"].min().item()
            1.0
        """
        if not others:
            raise InputError("Name at least one other run to compare with.")
        runs = [self, *(other if isinstance(other, Run) else load(other) for other in others)]
        names = [models] if isinstance(models, str) else list(models)
        if len(names) not in (0, 1, len(runs)):
            raise InputError(f"Name one model for all {len(runs)} runs, or one for each, not {len(names)}.")
        first = next(iter(self.models))
        names = names or [first if first in run.models else next(iter(run.models)) for run in runs]
        fits = [(run.results, run.results.sweep(name)) for run, name in zip(runs, cycle(names))]
        comparison = Comparison(*fits[0], fits[1:])
        if save:
            with self._held():
                self._keep(with_refits(self.results.validation, comparison.refits))
        return comparison

    def _keep(self, record: ValidationRecord) -> None:
        if record != self.results.validation:
            write_validation(self.folder, record)
            self.results = open_again(self.results)
        write_outputs(self.results, after_edit=True)

    def frame(self, table: str = "scores", library: Library = "pandas") -> Any:
        """One of the run's tables as a data frame. A model has its own tables.

        Args:
            table: `"scores"` or `"vocabulary"`.
            library: `"pandas"` or `"polars"`.

        Examples:
            >>> len(run.frame("vocabulary")) == len(run.corpus.vocabulary)
            True
        """
        tables = {
            "scores": partial(score_table, self.results),
            "vocabulary": partial(vocabulary_table, self.results.corpus),
        }
        return data_frame(tables, table, library)

    def chart(self, name: str = "scores", model: str | None = None) -> Any:
        """A chart of the report, as an Altair chart.

        Args:
            name: The chart. An unknown name gives an error that lists the known ones.
            model: One of `models`.

        Examples:
            >>> chart = run.chart("scores", model="kmeans")
        """
        from topictk.report.notebook import run_chart

        return run_chart(self.results, name, self.results.sweep(model).name)

    def methods(self, model: str | None = None) -> str:
        """A paragraph for a paper, with the settings, versions and references.

        Args:
            model: One of `models`.

        Examples:
            >>> "topictk" in run.methods("kmeans")
            True
        """
        from topictk.report.methods import methods_paragraph

        return methods_paragraph(self.results, self.results.sweep(model).name)

    def _repr_html_(self) -> str:
        from topictk.report.notebook import run_html

        return run_html(self.results)

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {', '.join(f'{name} k = {k}' for name, k in self.models.items())}>"


def run(
    config: Place | Mapping[str, Any],
    *,
    output: Place | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    overrides: Sequence[str] = (),
    progress: bool = True,
) -> Run:
    """Run an experiment, or resume it, and write its report.

    Args:
        config: A YAML file, a mapping of its keys, or a data file to run with the defaults.
        output: The run folder, in place of the config's.
        threads: How many threads to use. By default, all cores. The results are the same.
        scheduler: The address of a Dask cluster to spread the fits over.
        overrides: Changes to the config, each written `KEY=VALUE` as for `--set`.
        progress: Whether to show progress.

    Returns:
        The finished run. Fits that failed are listed in its `failures`.

    Raises:
        InputError: The config or the data is at fault.
        FitError: Every fit failed.

    Examples:
        >>> config = {"corpus": "survey.csv", "models": [{"backend": "kmeans", "k": 6}], "seeds": 1}
        >>> topictk.run(config, output="runs/six", progress=False).models
        {'kmeans': 6}
    """
    require_type(config, "config", str | PathLike | Mapping, "a path or a mapping (a Corpus goes to fit)")
    overrides = [overrides] if isinstance(overrides, str) else overrides
    source = config if isinstance(config, Mapping) else Path(config)
    experiment = load_experiment(source, overrides=overrides, output=None if output is None else Path(output))
    threads = workers_for(threads).threads
    take_edits_in(experiment.output, before_a_run=True)
    with shown_progress(progress) as shown:

        def write(results: Results) -> Results:
            shown.stage("Writing the report")
            write_outputs(results := take_edits(results), threads=threads)
            return results

        results = run_experiment(experiment, threads, scheduler, shown, write)
    for failure in results.failures:
        logging.getLogger("topictk").error(failure)
    return Run(results, experiment.registry, trusted=True)


def load(folder: Place, *, plugins: Place | Iterable[Place] = (), trust: bool = False) -> Run:
    """Open a finished run. Nothing in it is executed.

    Args:
        folder: The run folder.
        plugins: The files of local plugins, needed to predict with their models.
        trust: Whether the run's features may open the files and fetch the models that they name.

    Examples:
        >>> list(topictk.load("runs/survey").models)
        ['kmeans']
    """
    files = [Path(plugins)] if isinstance(plugins, str | PathLike) else list(map(Path, plugins))
    take_edits_in(folder := Path(folder).absolute())
    return Run(open_run(folder), with_files(files), trusted=trust)
