"""A fitted model, as Python users hold it."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from numpy.typing import ArrayLike

from topictk.analysis.distances import topic_distances
from topictk.analysis.documents import by_document
from topictk.analysis.labels import seed_names
from topictk.analysis.words import leading_words, ranked_words
from topictk.api.arguments import checked_method, require_type, whole_number, workers_for
from topictk.api.corpus import Corpus
from topictk.api.external import model_from_labels, model_from_topic_word
from topictk.api.frames import Library, data_frame
from topictk.api.regression import Regression
from topictk.api.table import Table
from topictk.codebook.applying import with_edits
from topictk.core.corpus import CorpusRecord
from topictk.core.errors import InputError
from topictk.core.model import ModelRecord, one_hot
from topictk.fitting.features import vectorise
from topictk.fitting.fitter import Assigned, Fitter
from topictk.numerics.arrays import Floats, Ints
from topictk.registry import Registry, installed
from topictk.report.topics import Theme, Topics


class Model:
    """One fit: k topics, and the topics of each row.

    Topics are numbered from 0, largest first. Rows are documents, or passages if the corpus has them.
    `topictk.fit` and `Run.model` make one.

    Attributes:
        corpus: The documents that it was fitted to.

    Examples:
        >>> model = topictk.fit(corpus, "kmeans", k=6)
        >>> model.labels.shape, model.doc_topic.shape
        ((73,), (73, 6))
    """

    def __init__(
        self,
        corpus: Corpus,
        record: ModelRecord,
        make_fitter: Callable[[], Fitter] | None = None,
        names: Mapping[int, str] | None = None,
        *,
        registry: Registry | None = None,
        run_scores: Sequence[Mapping[str, Any]] = (),
        trusted: bool = True,
        in_run: Topics | None = None,
    ) -> None:
        self.corpus = corpus
        self.record = record
        self.names = seed_names(record) if names is None else dict(names)
        """Topic -> the name that the user gave it."""
        # What `topictk.score` looks a name up in: the model's plugins, and the `scores:` of its run.
        self._registry, self._run_scores, self._trusted = registry or installed(), run_scores, trusted
        # Made on demand, so that a stored model can be read without its plugin.
        self._make_fitter = make_fitter
        self._in_run = in_run

    @classmethod
    def from_labels(cls, corpus: Corpus, labels: ArrayLike) -> "Model":
        """Wrap another tool's clusters, so that they can be scored.

        Args:
            corpus: The documents that were clustered.
            labels: (rows,) numbers or strings, with -1 or None for no topic. Topics follow their
                sorted order.

        Examples:
            >>> topictk.Model.from_labels(corpus, model.labels)
            <Model: from another tool, k = 6>
        """
        return cls(corpus, model_from_labels(corpus.record, labels))

    @classmethod
    def from_topic_word(
        cls, corpus: Corpus, matrix: ArrayLike, doc_topic: ArrayLike | None = None
    ) -> "Model":
        """Wrap another tool's topics, so that they can be scored.

        Args:
            corpus: The documents that were modelled.
            matrix: (k, words) weights, in the order of `corpus.vocabulary`.
            doc_topic: (rows, k) shares. Without them, no document has a topic.

        Examples:
            >>> topictk.Model.from_topic_word(corpus, model.topic_word, model.doc_topic).k
            6
        """
        return cls(corpus, model_from_topic_word(corpus.record, matrix, doc_topic))

    @property
    def k(self) -> int:
        """The number of topics. After edits it is the arrays' width, and `topics` lists those in use."""
        return self.record.k

    @property
    def topics(self) -> list[int]:
        """The topics' numbers. Merging and dropping leave gaps, since a number stays its topic's index."""
        return self.record.topics

    @property
    def seed(self) -> int:
        """The seed of the fit's random choices."""
        return self.record.seed

    @property
    def labels(self) -> Ints:
        """(rows,) each row's main topic, or -1."""
        return self.record.labels

    @cached_property
    def doc_topic(self) -> Floats:
        """(rows, k) shares that sum to 1, or zeros where there is no topic."""
        return self.record.memberships()

    @cached_property
    def topic_word(self) -> Floats:
        """(k, words) weights that sum to 1 in each topic, in the order of `corpus.vocabulary`."""
        return self.record.word_probabilities()

    @property
    def shares(self) -> Floats:
        """(k,) each topic's share of the rows."""
        return self.record.shares

    @property
    def notes(self) -> list[str]:
        """What the fit has to report, in sentences."""
        return self.record.notes

    @property
    def linkage(self) -> Floats:
        """A tree's merges as SciPy's linkage matrix. Its leaves are the rows `record.fitted`."""
        if "linkage" not in self.record.arrays:
            raise AttributeError("Only a tree, such as agglomerative or divisive, has a linkage.")
        return self.record.arrays["linkage"]

    @cached_property
    def fitter(self) -> Fitter:
        if self._make_fitter is None:
            raise InputError(
                "This model came from another tool, so topictk can score it but not refit or apply it."
            )
        return self._make_fitter()

    def top_words(self, count: int = 10) -> list[list[str]]:
        """Each topic's heaviest words, as k lists. These are the words that coherence is scored on.

        Args:
            count: The most words to give for a topic.

        Examples:
            >>> [len(words) for words in model.top_words(3)]
            [3, 3, 3, 3, 3, 3]
        """
        vocabulary, count = self.corpus.vocabulary, whole_number(count, "count", 1)
        return [[vocabulary[word] for word in top] for top in self.record.top_words(count)]

    def words(
        self, count: int = 10, by: Literal["leading", "relevance", "frex"] = "leading"
    ) -> list[list[str]]:
        """The words that stand for each topic, as k lists.

        Args:
            count: The most words to give for a topic.
            by: `leading` gives those of topics.csv: the heaviest, without the corpus's general words.
                `relevance` and `frex` favour words that are rare in the other topics.

        Examples:
            >>> [len(words) for words in model.words(3, by="frex")]
            [3, 3, 3, 3, 3, 3]
        """
        vocabulary, count = self.corpus.vocabulary, whole_number(count, "count", 1)
        if by == "leading":
            tops = leading_words(self.corpus.record, self.record, count)
        elif by in ("relevance", "frex"):
            tops = [getattr(ranked, by) for ranked in ranked_words(self.record, count)]
        else:
            raise InputError(f"by: {by!r} is not leading, relevance or frex.")
        return [[vocabulary[word] for word in top] for top in tops]

    @cached_property
    def topic_labels(self) -> list[str]:
        """(k,) each topic's automatic label, such as "smart grid, demand response"."""
        return list(self._shown.labels)

    @property
    def themes(self) -> list[Theme]:
        """The broad themes, by number: each has a `number`, `title`, `share` and `topics`.

        It is empty unless the run has a broader level than this fit. `frame()` has each topic's evidence.
        """
        return self._shown.themes

    @property
    def _shown(self) -> Topics:
        """With `names` as they are now, since the user may change them."""
        if self._in_run is None:
            return Topics(self.corpus.record, self.record, self.names)
        return replace(self._in_run, names=self.names)

    def predict(self, data: Any, *, vectors: object = None, threads: int | None = None) -> Floats:
        """The topics of new documents, which are treated as the corpus was.

        Args:
            data: Texts, counts, a table's rows, a frame, or a file's `Path`.
            vectors: Their vectors, if the model was fitted to your own: an array, a .npy file or a column.
            threads: How many threads to use. By default, all cores.

        Returns:
            (documents, k) shares. A document with no known word gets zeros, unless the model has sentence
                vectors.

        Examples:
            >>> model.predict(["The bus is always late", "The rent is too high"]).shape
            (2, 6)
        """
        new = self.corpus.like(data, vectors=vectors).record
        topics = by_document(new, self.assign(new, threads=threads))
        return one_hot(topics.labels, self.k) if topics.shares is None else topics.shares

    def assign(self, new: CorpusRecord, *, threads: int | None = None) -> Assigned:
        """The topics of new rows. Unlike `predict`, it doesn't join passages into documents.

        Args:
            new: The `record` of a corpus that `corpus.like` made.
            threads: How many threads to use. By default, all cores.

        Examples:
            >>> model.assign(corpus.like(["The bus is always late"]).record).labels.shape
            (1,)
        """
        assigned = self.fitter.predict(self.record.original, new, workers_for(threads))
        if assigned.note:
            logging.getLogger("topictk").info(assigned.note)
        return with_edits(self.corpus.record, self.record, new, assigned)

    def distances(self, linkage: str = "centroid", metric: str | None = None) -> Floats:
        """(k, k) distances between the topics' rows.

        Args:
            linkage: How two sets of rows are compared, such as `"centroid"` or `"average"`.
            metric: How two rows are compared: any metric that the linkage admits.

        Examples:
            >>> model.distances("average", "cosine").shape
            (6, 6)
        """
        return topic_distances(
            self.corpus.record, self.record, linkage, metric, self._registry.metrics, workers_for(None)
        )

    def frame(self, table: str = "topics", library: Library = "pandas") -> Any:
        """One of the run folder's tables as a data frame.

        Args:
            table: Its name, such as `"topics"`, `"themes"`, `"documents"` or `"effects"`.
            library: `"pandas"` or `"polars"`.

        Examples:
            >>> len(model.frame("topics"))
            6
        """
        from topictk.report.tables import model_tables

        return data_frame(model_tables(self._shown), table, library)

    def table(self, name: str = "topics") -> Table:
        """A table for a paper. It may quote the documents, and their titles.

        Args:
            name: Such as `"topics"`, `"regression"` or `"most_cited"`. An unknown name gives an error that
                lists those that this model has.

        Examples:
            >>> len(model.table("topics").frame())
            6
        """
        return Table(self._shown, name)

    def regress(self, terms: object, data: object = None, **keys: object) -> Regression:
        """Regress each topic's share on other columns, as `effects:` does. Nothing is refitted.

        Args:
            terms: Columns, as under `effects.terms`: `["party", {"smooth": "year"}, ["party", "age"]]`.
            data: A frame or a mapping of columns, with a row for each document, in their order. Without it,
                the columns are found among the corpus's groups, time, label, and those named in `keep`.
            **keys: The other keys of `effects:`: `reference`, `cluster`, `weights` and `across_seeds`.

        Examples:
            >>> ages = {"age": [20 + number % 40 for number in range(len(corpus))]}
            >>> model.regress([{"smooth": "age"}], ages)
            <Regression on age: 72 documents>
        """
        found = Regression(self.corpus.with_effects(terms, data, **keys).record, self.record, self.names)
        for note in found.notes:
            logging.getLogger("topictk").warning(note)
        return found

    def chart(self, name: str = "topics") -> Any:
        """A chart of the model, as an Altair chart.

        Args:
            name: The chart. An unknown name gives an error that lists the known ones.

        Examples:
            >>> chart = model.chart("topics")
        """
        from topictk.report.notebook import model_chart

        return model_chart(self._shown, name)

    def cut(self, k: int, *, threads: int | None = None) -> "Model":
        """A tree's model at another k, without refitting.

        Args:
            k: The number of topics to cut the tree into.
            threads: How many threads to use. By default, all cores.

        Examples:
            >>> topictk.fit(corpus, "agglomerative", k=6).cut(3)
            <Model: agglomerative, k = 3>
        """
        if not self.fitter.backend.cuts:
            raise InputError(f"{self.fitter.method.backend} is not a tree: fit it again at k = {k}.")
        self.fitter.check(k := whole_number(k, "k", 1))
        cut = self.fitter.cut(self.record.original, k, workers_for(threads))
        return Model(
            self.corpus,
            replace(cut, read_vectors=self.record.read_vectors),
            lambda: self.fitter,
            registry=self._registry,
            run_scores=self._run_scores,
            trusted=self._trusted,
        )

    def __getstate__(self) -> dict[str, Any]:
        """For joblib and multiprocessing, which can't send a closure."""
        fitter = {"fitter": self.fitter} if self._make_fitter else {}
        return vars(self) | fitter | {"_make_fitter": None}

    def _repr_html_(self) -> str:
        from topictk.report.notebook import model_html

        return model_html(self._shown)

    def __repr__(self) -> str:
        method = self.record.method
        return f"<Model: {method.backend if method else 'from another tool'}, k = {self.k}>"


def fit(
    corpus: Corpus,
    backend: str,
    k: int | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
    features: str | Mapping[str, Any] | None = None,
    registry: Registry | None = None,
    **params: Any,
) -> Model:
    """Fit one model, in memory. To compare values of k and get a report, use `topictk.run`.

    Args:
        corpus: The documents.
        backend: The method's name, such as `"lda"` or `"kmeans"`.
        k: The number of topics. Leave it out for a backend that finds k itself.
        seed: The seed of the random choices. The same seed gives the same model.
        threads: How many threads to use. By default, all cores.
        features: What the backend is given in place of its default: a name, or a mapping of `name`
            and parameters.
        registry: Where names are looked up. By default, among the installed plugins.
        **params: The backend's parameters, as `topictk plugins` lists them.

    Examples:
        >>> topictk.fit(corpus, "kmeans", k=4, features={"name": "lsa", "dimensions": 10})
        <Model: kmeans, k = 4>
    """
    require_type(corpus, "corpus", Corpus, "a Corpus (see Corpus.from_texts)")
    registry, record, workers = registry or installed(), corpus.record, workers_for(threads)
    method = checked_method(record, registry, backend, params, features)
    maker = registry.features[method.features]
    fingerprint = maker.fingerprint(maker.params.model_validate(method.feature_params))
    key = ("vectors", maker, repr(method.feature_params), fingerprint)
    fitter = Fitter(
        record, record.remember(key, lambda: vectorise(record, method, registry, workers)), method, registry
    )
    if fitter.finds_k and k is not None:
        raise InputError(f"With these parameters {backend} finds k itself, so leave k out.")
    fitter.check(k := 0 if fitter.finds_k else whole_number(k, "k", 1))
    fitted = fitter.fit(k, whole_number(seed, "seed", 0), workers)
    fitted = replace(fitted, read_vectors=fitter.vectors.sentence_vectors)
    return Model(corpus, fitted, lambda: fitter, registry=registry)
