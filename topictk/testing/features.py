"""The conformance check for features."""

import copy
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from topictk.api.corpus import Corpus
from topictk.core.features import Features
from topictk.core.model import Method
from topictk.fitting.features import from_counts, vectorise
from topictk.numerics.threads import Workers
from topictk.registry import installed
from topictk.store.fits import load_state, save_state
from topictk.testing.findings import CHANGED_INPUT, MANY_THREADS, THREADS, Findings, dense, digest
from topictk.testing.samples import as_new, sample_for


def check_features(features: Features[Any] | str, *, corpus: Corpus | None = None, **params: Any) -> None:
    """Check that features keep their contract.

    Args:
        features: An instance, or the name of an installed one.
        corpus: By default, a sample that has empty documents.
        **params: Its parameters.

    Raises:
        AssertionError: It lists each fault, with what to mend.

    Example:
        ```python
        check_features(Common(), words=20)
        ```
    """
    findings = Findings(features, "features", installed().features)
    with findings as checked:
        pristine, registry, expect = copy.deepcopy(checked), findings.registry, findings.expect
        method = Method("", {}, checked.name, findings.params(params))
        record = (corpus or sample_for(checked.needs)).record
        inputs = digest(record)
        vectors = vectorise(record, method, registry, Workers())
        expect(digest(record) == inputs, CHANGED_INPUT)
        expect(
            vectors.size.dense == checked.dense,
            f"Its `dense` doesn't describe its matrix. Declare `dense = {not checked.dense}`.",
        )
        # Each call gets a copy, so that nothing is answered from what the corpus remembers.
        first = digest(vectors)
        if expect(
            digest(vectorise(replace(record), method, registry, Workers())) == first,
            "The same corpus gave two results. Fix the seed of anything random.",
        ):
            expect(digest(vectorise(replace(record), method, registry, MANY_THREADS)) == first, THREADS)
        if checked.from_counts:
            with findings.trying("Transforming counts alone", "Leave out `from_counts`."):
                alone = from_counts(record.vocabulary, method, registry, vectors.state, record.counts)
                expect(digest(alone) == digest(vectors.matrix), "It reads more than `from_counts` allows.")
        on_self = "Keep all that transform needs in the FeatureState, not on self."
        with (
            findings.trying("Transforming new rows with a stored state", on_self),
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        ):
            save_state(Path(folder) / "state", vectors.state)
            state, fresh = load_state(Path(folder) / "state"), registry.including(pristine)
            active = record.active.tolist()
            for rows in (active[-1:], active[:20][::-1]):
                new = vectorise(as_new(record, rows), method, fresh, Workers(), state, trusted=False).matrix
                old = dense(vectors.matrix[rows])
                expect(
                    new.shape == old.shape and np.allclose(dense(new), old, rtol=1e-3, atol=1e-4),
                    "A row's vector depends on the rows beside it. Learn from the corpus in fit, and have "
                    "transform use only the state and the row itself.",
                )
