"""topica's anchor and biterm models beside topictk's, on one corpus. Only the training is timed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import topictk
from benchmarks.judging import nmi, npmi
from benchmarks.lda_peers import tokens_of
from benchmarks.table import Cell
from benchmarks.timing import timed
from topictk.numerics.arrays import Array

COLUMNS = ["Corpus", "Tool", "CPU seconds", "Over topictk", "NMI", "NPMI", "NPMI, tempered"]
TEMPERED = "Tempered NPMI ranks a topic's words by their probability over the square root of their count."


def compare(
    title: str, corpus: topictk.Corpus, classes: Array, backend: str, k: int, peers: Mapping[str, Any]
) -> list[list[Cell]]:
    """A row for the backend, and one for each of topica's unfitted models."""
    record = corpus.record
    counts, classes = record.counts[record.active], classes[record.active]
    topictk.fit(corpus, backend, 2, threads=1)  # compiles or loads the kernels
    ours = timed(topictk.fit, corpus, backend, k, threads=1)
    found = {"topictk": (ours.cpu, ours.value.topic_word, ours.value.labels[record.active])}
    # A word is its column's number.
    if record.tokens is None:
        documents = tokens_of(counts)
    else:
        documents = [record.tokens.row(row).astype(str).tolist() for row in record.active]
    for name, model in peers.items():
        cpu, topics = timed(model.fit, documents).cpu, np.zeros((k, counts.shape[1]))
        topics[:, list(map(int, model.vocabulary))] = model.topic_word
        found[name] = cpu, topics, np.argmax(model.doc_topic, axis=1)
    roots = np.sqrt(np.maximum(np.ravel(counts.sum(axis=0)), 1))
    return [
        [
            title,
            name,
            cpu,
            cpu / ours.cpu,
            nmi(classes, labels),
            *(npmi(topics / by, counts) for by in (1, roots)),
        ]
        for name, (cpu, topics, labels) in found.items()
    ]
