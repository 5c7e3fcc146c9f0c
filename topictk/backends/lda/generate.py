"""LDA's own story, run forwards: draw documents from given topics."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from topictk.core.errors import InputError
from topictk.numerics.arrays import Floats, Ints, Sparse


class Drawn(NamedTuple):
    counts: Sparse
    """(documents, words) int32"""
    shares: Floats
    """(documents, k) the true shares."""


def generate(
    topics: ArrayLike,
    documents: int | ArrayLike,
    length: int | ArrayLike = 100,
    *,
    alpha: float | ArrayLike = 0.1,
    seed: int = 0,
) -> Drawn:
    """For each word of a document, draw a topic from the document's shares, then a word from that topic.

    `topics` is (k, words) weights. `documents` is their (documents, k) shares, or a number of documents
    whose shares are drawn from Dirichlet(`alpha`). `length` is one for all, or one for each document.
    """
    rng = np.random.default_rng(seed)
    phi = _distributions(topics, "topics")
    k, words = phi.shape
    shares: Floats
    if np.ndim(documents) == 0:
        concentration = _one_or_each(alpha, k, "alpha", "topic")
        if not (concentration > 0).all():
            raise InputError("alpha must be above 0.")
        shares = rng.dirichlet(concentration, int(_whole(np.asarray(documents, float), "documents")))
    else:
        shares = _distributions(documents, "shares")
        if shares.shape[1] != k:
            raise InputError(f"There are {k} topics, but each document has {shares.shape[1]} shares.")
    lengths = _whole(_one_or_each(length, len(shares), "length", "document"), "length")

    counts = csr_matrix((len(shares), words), dtype=np.int32)
    for probabilities, tokens in zip(phi, rng.multinomial(lengths, shares).T, strict=True):
        rows = np.repeat(np.arange(len(shares)), tokens)
        drawn = rng.choice(words, len(rows), p=probabilities)
        counts += csr_matrix((np.ones(len(rows), np.int32), (rows, drawn)), counts.shape)
    return Drawn(counts, shares)


def _distributions(weights: ArrayLike, name: str) -> Floats:
    rows = np.asarray(weights, np.float64)
    if rows.ndim != 2 or not (
        rows.size and np.isfinite(rows).all() and rows.min() >= 0 and rows.any(1).all()
    ):
        raise InputError(f"The {name} must be rows of finite weights, none negative and no row all zeros.")
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))


def _one_or_each(values: ArrayLike, count: int, name: str, item: str) -> Floats:
    array = np.asarray(values, np.float64)
    if array.shape not in ((), (count,)) or not np.isfinite(array).all():
        raise InputError(f"{name} must be one finite number, or {count}: one for each {item}.")
    return np.broadcast_to(array, count)


def _whole(values: Floats, name: str) -> Ints:
    if not (np.isfinite(values) & (values >= 0) & (values == np.floor(values))).all():
        raise InputError(f"{name} must be a whole number, not negative.")
    return values.astype(np.int64)
