"""The frequent words that say nothing in this corpus, such as "said" in news or "paper" in abstracts.

Two rows that share a word of substance are alike in their other words too. Two that share a general word are
hardly more alike than any two. That needs only the counts, so it holds for any language and any model.
"""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import scipy.sparse as sp

from topictk.core.corpus import CorpusRecord
from topictk.core.mapped import rows_of
from topictk.core.model import ModelRecord, heaviest, one_hot
from topictk.numerics.arrays import Bools, Floats, Ints, Sparse

_SAMPLE_ROWS, _SAMPLE_ENTRIES = 8000, 600_000
_JUDGED_WORDS, _CONTEXT_WORDS = 600, 5000
_FEWEST_ROWS = 25
"""That hold a word, for it to be judged. As many words are needed to judge by."""
_MOST_LIKENESS = 0.4
"""Of a general word, over the upper quartile of the frequent words. A word in half of the rows, which would
crowd every topic, is allowed half as much again."""
_SHORTEST_ROOT, _LONGEST_ENDING = 6, 2
_OWN_WEIGHT = 0.025
"""The word itself counts a little. That matters in short texts, where it may be all that two rows share."""
_CONCENTRATED = 5.0
"""A word that is so many times as dense in a topic's rows as in the others is no general word there."""
_TOWERS = 3.0
"""A topic rests on a lone negation if that sets it apart so many times as much as any other word."""


@dataclass(frozen=True)
class _General:
    words: Ints
    emptiest: Ints
    """Those under half of the limit."""
    rows: Ints
    """The sample that they were judged on."""
    density: Sparse
    """(rows, words) each word's share of the row."""


def general_words(corpus: CorpusRecord) -> Ints:
    """Their positions in the vocabulary, commonest first. A small corpus or a table has none."""
    return _general(corpus).words


def suggested_stop_words(corpus: CorpusRecord) -> Ints:
    """The general words that say least, commonest first."""
    return _general(corpus).emptiest


def negation_marker(corpus: CorpusRecord) -> str:
    """The word that stands for a negation that was joined to no other, such as "not". It names no subject."""
    return str((corpus.recipe.get("text", {}).get("negation") or {}).get("marker", ""))


def general_in_topics(corpus: CorpusRecord, model: ModelRecord) -> Bools:
    """(k, general words): False where a word marks the topic's rows all the same, as "card" may."""
    return model.remember("general in topics", corpus, lambda: _in_topics(_general(corpus), model))


def _in_topics(found: _General, model: ModelRecord) -> Bools:
    shares = (
        one_hot(model.labels[found.rows], model.k)
        if model.doc_topic is None
        else rows_of(model.doc_topic, found.rows)
    )
    sizes = shares.sum(axis=0, dtype=np.float64)[:, None]
    inside = (found.density.T @ shares).T
    outside = inside.sum(axis=0) - inside
    return np.asarray(inside * (sizes.sum() - sizes) <= _CONCENTRATED * outside * sizes)


def general_share(corpus: CorpusRecord, model: ModelRecord, top: int = 50) -> Floats:
    """(k,) how much of what sets each topic apart lies on general words, from 0 to 1.

    Of its `top` heaviest words, one with weight p here and q in all topics counts p log(p / q), if p > q. By
    weight alone a broad topic would be general too. One that rests on a lone negation has 1.
    """
    words, shares, probabilities = general_words(corpus), np.zeros(model.k), model.word_probabilities()
    overall = np.einsum("t,tw->w", np.maximum(model.shares / (model.assigned or 1), 1e-9), probabilities)
    in_topics, marker = general_in_topics(corpus, model), negation_marker(corpus)
    for topic, heavy in enumerate(model.top_words(top)):
        own = probabilities[topic, heavy]
        apart = np.maximum(own * np.log(own / overall[heavy]), 0)
        shares[topic] = apart[np.isin(heavy, words[in_topics[topic]])].sum() / (apart.sum() or 1)
        if len(heavy) and corpus.vocabulary[heavy[0]] == marker and (apart[0] > _TOWERS * apart[1:]).all():
            shares[topic] = 1
    return shares


def _general(corpus: CorpusRecord) -> _General:
    return corpus.remember("general words", lambda: _find(corpus))


def _find(corpus: CorpusRecord) -> _General:
    rows = corpus.ordered(corpus.active) if corpus.table is None else corpus.active[:0]
    entries = int(np.diff(corpus.counts.indptr)[rows].sum())
    size = min(_SAMPLE_ROWS, max(len(rows) * _SAMPLE_ENTRIES // max(entries, 1), 500), len(rows))
    rows = rows[np.random.default_rng(0).choice(len(rows), size, replace=False)]
    counts = rows_of(corpus.counts, rows).astype(np.float64)
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    context = heaviest(holders.astype(np.float64), _CONTEXT_WORDS)
    judged = min(int((holders >= _FEWEST_ROWS).sum()), _JUDGED_WORDS)
    if judged < _FEWEST_ROWS:
        return _General(context[:0], context[:0], rows, counts[:, :0])
    density = sp.csr_matrix(sp.diags(1 / corpus.lengths[rows]) @ counts[:, context[:judged]])
    others, own, error = _likeness(_unit_vectors(counts[:, context], holders[context]), density)
    limit = _MOST_LIKENESS * np.quantile(others, 0.75) * (1 + holders[context[:judged]] / len(rows))
    # In text without structure the limit is noise, and no word is surely under it.
    likeness = np.maximum(others, 0) + _OWN_WEIGHT * own + error
    general = _with_inflections(likeness < limit, [corpus.vocabulary[word] for word in context[:judged]])
    return _General(
        context[general], context[np.flatnonzero(2 * likeness < limit)], rows, density[:, general]
    )


def _with_inflections(general: Bools, words: list[str]) -> Ints:
    """If "propose" is general, so is "proposed", though one kind of paper is fond of it."""
    roots = {word for word in compress(words, general) if len(word) >= _SHORTEST_ROOT}
    endings = range(1, _LONGEST_ENDING + 1)
    return np.flatnonzero(general | [any(word[:-cut] in roots for cut in endings) for word in words])


def _unit_vectors(counts: Sparse, holders: Ints) -> Sparse:
    counts.data = np.log1p(counts.data) * np.log((1 + counts.shape[0]) / holders)[counts.indices]
    lengths = np.sqrt(np.asarray(counts.power(2).sum(axis=1)).ravel())
    return sp.csr_matrix(sp.diags(1 / np.where(lengths > 0, lengths, 1)) @ counts)


def _likeness(vectors: Sparse, density: Sparse) -> tuple[Floats, Floats, Floats]:
    """For each word, the mean product of two rows' centred vectors, weighted by its density in both.

    It comes as the part of the other words and the word's own part, with the standard error under chance.
    The words are the first columns of `vectors`.
    """
    words = density.shape[1]
    mean = np.asarray(vectors.mean(axis=0)).ravel()
    weights, squares = sp.csr_matrix(density.T), sp.csr_matrix(density.T.power(2))
    total, total_squares = (np.asarray(part.sum(axis=1)).ravel() for part in (weights, squares))
    sums = (weights @ vectors).toarray() - total[:, None] * mean
    lengths = np.asarray(vectors.power(2).sum(axis=1)).ravel() - 2 * (vectors @ mean) + np.sum(mean**2)
    pairs = np.maximum(total**2 - total_squares, np.finfo(np.float64).tiny)
    every = (np.sum(sums**2, axis=1) - squares @ lengths) / pairs
    columns = sp.csr_matrix(vectors[:, :words].T)
    first, second = (
        np.asarray(squares.multiply(part).sum(axis=1)).ravel() for part in (columns, columns.power(2))
    )
    alone = second - 2 * mean[:words] * first + mean[:words] ** 2 * total_squares  # a row with itself
    own = (np.diagonal(sums) ** 2 - alone) / pairs
    variances = np.asarray(vectors.power(2).mean(axis=0)).ravel() - mean**2
    return every - own, own, np.sqrt(2 * np.sum(variances**2)) * total_squares / pairs
