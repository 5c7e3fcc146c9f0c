"""The conformance check for a backend."""

import copy
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from topictk.api.arguments import checked_method
from topictk.api.corpus import Corpus
from topictk.core.backend import LARGE_ROWS, Backend, can_fit, default_features
from topictk.core.corpus import CorpusRecord, Documents
from topictk.core.errors import InputError
from topictk.core.model import ModelRecord
from topictk.fitting.blocks import Blocks, Pass, added
from topictk.fitting.features import vectorise
from topictk.fitting.fitter import Assigned, Fitter
from topictk.fitting.numbering import to_fit
from topictk.numerics.threads import Workers
from topictk.registry import installed
from topictk.store.fits import load_model, save_model
from topictk.testing.findings import CHANGED_INPUT, MANY_THREADS, THREADS, Findings, digest
from topictk.testing.samples import as_new, sample_corpus, sample_table

_USUAL_FEATURES = ("tfidf", "counts", "lsa", "columns")


def check_backend(
    backend: Backend[Any] | str,
    *,
    k: int = 3,
    features: str | Mapping[str, Any] | None = None,
    corpus: Corpus | None = None,
    **params: Any,
) -> None:
    """Check that a backend keeps its contract. The quality of its topics is not judged.

    Args:
        backend: An instance, or the name of an installed one.
        k: The number of topics, unless it finds k itself.
        features: A name, or a mapping with a name and parameters. Without them, it is checked in full on
            its default ones, and tried on the others that it accepts.
        corpus: By default, a sample with three themes.
        **params: Its parameters.

    Raises:
        AssertionError: It lists each fault, with what to mend.

    Example:
        ```python
        check_backend(LloydBackend(), rounds=10)
        ```
    """
    findings = Findings(backend, "backends", installed().backends)
    with findings as checked:
        pristine = copy.deepcopy(checked)
        trial = _Trial(findings, k, findings.params(params))
        usual = checked.features if features is None else features
        name = usual if isinstance(usual, str) else usual["name"]
        sample = sample_table() if findings.registry.features[name].needs == "table" else sample_corpus()
        fitter = trial.fitter((corpus or sample).record, usual)
        shared = [fitter.corpus, fitter.vectors, fitter.active_matrix]
        inputs, global_state = digest(shared), digest(np.random.get_state())  # noqa: NPY002
        model = trial.fit(fitter)
        findings.expect(
            digest(np.random.get_state()) == global_state,  # noqa: NPY002
            "It uses NumPy's global random state, which fits on other threads share. "
            "Draw from np.random.default_rng(task.seed).",
        )
        findings.expect(fitter.memory(model.k) > 0, "Its `memory` must give a number of bytes.")
        _check_words(findings, fitter.corpus, model)
        with findings.trying("Fitting again"):
            trial.check_repeats(fitter, model)
        with findings.trying("Predicting"):
            trial.check_predict(fitter, model)
        if checked.cuts:
            with findings.trying("Cutting"):
                trial.check_cuts(fitter, model)
        with findings.trying(
            "Using a stored fit", "Keep all that predict and cut need in the Fit, not on self."
        ):
            trial.check_reload(fitter, model, pristine)
        large = replace(fitter.vectors.size, rows=LARGE_ROWS)
        if checked.in_blocks(large, fitter.params):
            with findings.trying("Fitting in blocks", "Its predict gets a fit without labels and doc_topic."):
                trial.check_blocks(fitter, pristine)
        findings.expect(digest(shared) == inputs, CHANGED_INPUT)
        if corpus is None and fitter.corpus.table is None:
            trial.check_awkward_input(usual)
        if corpus is None and features is None:
            trial.check_other_features()


def _check_words(findings: Findings[Backend[Any]], corpus: CorpusRecord, model: ModelRecord) -> None:
    """A topic's weights must go with the words of its own rows, as they don't if either axis is shuffled."""
    if corpus.table is not None or not model.shares.any():
        return
    used = np.asarray(corpus.counts.T @ model.memberships()).T
    likeness = [
        np.corrcoef(weights, counts)[0, 1] if np.ptp(weights) and np.ptp(counts) else 0.0
        for weights, counts in zip(model.topic_word, used, strict=True)
    ]
    findings.expect(
        np.dot(likeness, model.shares) > 0.4,
        "Its topic_word doesn't match the words of each topic's documents. The columns must follow "
        "task.vocabulary, and the topics must be numbered as in labels and doc_topic.",
    )


@dataclass(frozen=True)
class _Trial:
    findings: Findings[Backend[Any]]
    k: int
    params: dict[str, Any]

    def fitter(self, corpus: CorpusRecord, features: str | Mapping[str, Any]) -> Fitter:
        registry = self.findings.registry
        method = checked_method(corpus, registry, self.findings.component.name, self.params, features)
        return Fitter(corpus, vectorise(corpus, method, registry, Workers()), method, registry)

    def fit(self, fitter: Fitter, k: int = 0, seed: int = 0, workers: Workers | None = None) -> ModelRecord:
        return fitter.fit(0 if fitter.finds_k else k or self.k, seed, workers or Workers())

    def check_repeats(self, fitter: Fitter, model: ModelRecord) -> None:
        expect, first = self.findings.expect, digest(model)
        if not expect(
            digest(self.fit(fitter)) == first,
            "The same task gave two results. Draw only from task.seed, and keep timings out of info.",
        ):
            return
        expect(digest(self.fit(fitter, workers=MANY_THREADS)) == first, THREADS)
        if not fitter.backend.seeded:
            other = replace(self.fit(fitter, seed=1), seed=0)
            expect(digest(other) == first, "It has `seeded = False`, but the seed changes its result.")
            return
        # Two seeds may well find one optimum, but a backend that uses its seed fails on this one.
        with self.findings.trying("", may_raise=(Exception,)):
            other = replace(self.fit(fitter, seed=cast(int, object())), seed=0)
            expect(
                digest(other) != first,
                "It never uses task.seed, so its fits would pass for perfectly stable. Use the seed, "
                "or declare `seeded = False`.",
            )

    def check_predict(self, fitter: Fitter, model: ModelRecord) -> None:
        expect, rows, before = self.findings.expect, fitter.corpus.active[:40].tolist(), digest(model)
        batch = fitter.predict(model, as_new(fitter.corpus, rows), Workers())
        expect(digest(model) == before, "Its predict changed the fit. Copy an array before you write to it.")
        if batch.note:
            return
        has_topic = (model.labels[rows] >= 0) & (batch.labels >= 0)
        expect(
            (batch.labels == model.labels[rows])[has_topic].sum() >= 0.7 * has_topic.sum(),
            "Its predict gives the fitted documents other topics than fit did. Number the topics alike.",
        )
        again = fitter.predict(model, as_new(fitter.corpus, rows), MANY_THREADS)
        expect(
            digest(again) == digest(batch),
            "Its predict differs from one call, or count of threads, to the next.",
        )
        for position in (0, len(rows) // 2, len(rows) - 1):
            alone = fitter.predict(model, as_new(fitter.corpus, [rows[position]]), Workers())
            expect(
                _agree(alone, batch, position),
                "Its predict gives a document another result alone than in a batch. Let no row affect "
                "another, and draw no random numbers by a row's position.",
            )
        bare = replace(as_new(fitter.corpus, rows), documents=Documents.numbered(len(rows)))
        mend = "New documents may have no time or groups: do without, or raise InputError."
        with self.findings.trying("Predicting without metadata", mend, may_raise=(InputError,)):
            fitter.predict(model, bare, Workers())

    def check_cuts(self, fitter: Fitter, model: ModelRecord) -> None:
        coarser = fitter.cut(model, 1, Workers())
        for k in range(2, self.k + 3):
            finer = fitter.cut(model, k, Workers())
            self.findings.expect(
                fitter.finds_k or np.array_equal(finer.labels, self.fit(fitter, k).labels),
                "Its cut at some k differs from its fit at that k. Have fit build the tree, then cut it.",
            )
            both = (finer.labels >= 0) & (coarser.labels >= 0)
            pairs = set(zip(finer.labels[both], coarser.labels[both], strict=True))
            self.findings.expect(
                len(pairs) == len(set(finer.labels[both])),
                "Its cuts are not nested: each cluster at k + 1 must lie within one cluster at k.",
            )
            coarser = finer

    def check_reload(self, fitter: Fitter, model: ModelRecord, pristine: Backend[Any]) -> None:
        """As in a new process: the fit comes from disk, and the backend has never fitted anything."""
        new = as_new(fitter.corpus, fitter.corpus.active[:10].tolist())
        model = self.fit(fitter)
        fresh = replace(fitter, registry=fitter.registry.including(pristine), trusted=False)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            save_model(Path(folder) / "fit", model)
            loaded = load_model(Path(folder) / "fit", fitter.corpus)
            before, after = ([f.predict(m, new, Workers())] for f, m in ((fitter, model), (fresh, loaded)))
            same = digest(before) == digest(after)
            if same and fitter.backend.cuts:
                same = digest(fitter.cut(model, 2, Workers())) == digest(fresh.cut(loaded, 2, Workers()))
        self.findings.expect(
            same, "A stored fit behaves unlike a fresh one. Keep all that it needs in the Fit, not on self."
        )

    def check_blocks(self, whole: Fitter, pristine: Backend[Any]) -> None:
        """As if the corpus were large."""
        expect, forced = self.findings.expect, copy.copy(whole.backend)
        if not expect(
            not forced.metadata, "It fits in blocks, which carry no metadata. Drop one or the other."
        ):
            return
        vars(forced)["in_blocks"] = lambda size, params: True
        fitter = replace(whole, registry=whole.registry.including(forced))
        model = self.fit(fitter)
        expect(
            digest(self.fit(fitter, workers=MANY_THREADS)) == digest(model),
            "Its fit in blocks differs from one call, or count of threads, to the next.",
        )
        _check_words(self.findings, fitter.corpus, model)

        rows, current = fitter.corpus.active, Pass(to_fit(model), model.k, model.seed)
        blocks, before = Blocks(fitter.corpus, fitter.vectors, fitter.block_method, rows), digest(current)
        first, second, both = (
            fitter.block_method.visit(blocks.take(part), current, Workers())[0]
            for part in (rows[::2], rows[1::2], rows)
        )
        expect(digest(current) == before, "Its block_sums changed the fit, which all blocks share.")
        expect(
            all(
                np.allclose(total, both[name], 1e-3, 1e-3 * np.abs(total).max(initial=0))
                for name, total in added(first, second).items()
            ),
            "Its block_sums of two blocks don't add up to those of their rows together. Return totals, "
            "not means, and let no row affect another.",
        )
        elsewhere = replace(fitter.block_method, registry=whole.registry.including(pristine))
        expect(
            digest(elsewhere.visit(blocks.take(rows), current, Workers())[0]) == digest(both),
            "Its block_sums would differ on a Dask worker. Keep all that it needs in the Fit, not on self.",
        )

    def check_awkward_input(self, features: str | Mapping[str, Any]) -> None:
        corpus = sample_corpus(awkward=True).record
        what = "Fitting empty, one-word and repeated documents, missing metadata and an unused word"
        refusals = (InputError,) if self.findings.component.metadata else ()
        with self.findings.trying(what, may_raise=refusals):
            fitter = self.fitter(corpus, features)
            model = self.fit(fitter)
            fitter.predict(model, as_new(corpus, [0, 1, 2]), Workers())
        mend = "Give one topic, or raise InputError."
        with self.findings.trying("Fitting k = 1", mend, may_raise=(InputError,)):
            self.fit(self.fitter(sample_corpus().record, features), 1)

    def check_other_features(self) -> None:
        backend = self.findings.component
        for name in _USUAL_FEATURES:
            if name != default_features(backend)[0] and can_fit(
                backend, self.findings.registry.features[name]
            ):
                corpus = (sample_table() if name == "columns" else sample_corpus()).record
                mend = f"Handle the features {name!r}, or list those that it takes in `accepts`."
                # InputError is how its `check` refuses features that these parameters don't suit.
                with self.findings.trying(f"Fitting {name!r}", mend, may_raise=(InputError,)):
                    fitter = self.fitter(corpus, name)
                    fitter.predict(self.fit(fitter), as_new(corpus, [0, 1]), Workers())


def _agree(alone: Assigned, batch: Assigned, position: int) -> bool:
    if alone.doc_topic is None or batch.doc_topic is None:
        return bool(alone.labels[0] == batch.labels[position])
    return np.allclose(alone.doc_topic[0], batch.doc_topic[position], rtol=0, atol=1e-5)
