"""Reducing a fit that has topics to spare to k of them.

A poor optimum usually joins two themes in one topic and cuts another in two. With topics to spare, themes
are cut but seldom joined, and merging undoes the cuts.
"""

import numpy as np

from topictk.numerics.arrays import Array, Floats
from topictk.numerics.threads import Workers, blocks

_BLOCK = 4096
_ALIKE = 0.1
"""Of (1 - W) (1 - D). Between the topics of real text it is seldom under 0.15."""


def merged_groups(by_document: Floats, by_word: Floats, k: int, apart: int, workers: Workers) -> Array:
    """(topics, k) zeros and ones that say which topics form each group.

    Two topics of n and m tokens cost n m / (n + m) (1 - W) (1 - D) to merge, where W and D are the overlaps
    of their distributions over words and over documents: the sum of sqrt(p q).
    The first `apart` topics are not merged with each other, and keep their numbers.
    """
    products = np.array([_root_products(table, workers) for table in (by_word, by_document)])
    sizes = np.diagonal(products[0]) + 1e-9
    groups = np.eye(len(sizes), dtype=np.float32)
    barred = np.tri(len(sizes), dtype=bool)
    barred[:apart, :apart] = True
    for _ in range(len(sizes) - k):
        cost = np.where(barred, np.inf, _unlike(products) / np.add.outer(1 / sizes, 1 / sizes))
        kept, gone = divmod(int(cost.argmin()), len(sizes))
        # Adding the roots stands in for the root of the sum. It is exact for equal and for disjoint topics.
        products[:, kept] += products[:, gone]
        products[:, :, kept] += products[:, :, gone]
        sizes[kept] += sizes[gone]
        groups[:, kept] += groups[:, gone]
        groups[:, gone] = 0
        barred[gone] = barred[:, gone] = True
    return groups[:, groups.any(axis=0)]


def has_copies(by_document: Floats, by_word: Floats, workers: Workers) -> bool:
    """Whether several pairs of topics have nearly the same words or documents. One pair may be chance."""
    unlike = _unlike(np.array([_root_products(table, workers) for table in (by_word, by_document)]))
    return bool(np.count_nonzero(unlike[np.triu_indices(len(unlike), 1)] < _ALIKE) > 1)


def summed(table: Floats, groups: Array, workers: Workers) -> Floats:
    """The table with a column for each group."""
    result = np.empty((len(table), groups.shape[1]), np.float32)

    def add(block: tuple[int, int]) -> None:
        np.matmul(table[slice(*block)], groups, out=result[slice(*block)])

    workers.map(add, blocks(len(table), _BLOCK))
    return result


def _unlike(products: Floats) -> Floats:
    norms = np.sqrt(np.diagonal(products, axis1=1, axis2=2)) + 1e-9
    return np.asarray(np.prod(1 - products / (norms[:, :, None] * norms[:, None, :]), axis=0))


def _root_products(table: Floats, workers: Workers) -> Floats:
    def product(block: tuple[int, int]) -> Floats:
        roots = np.sqrt(np.maximum(table[slice(*block)], 0))
        return roots.T @ roots

    return np.asarray(np.sum(workers.map(product, blocks(len(table), _BLOCK)), axis=0, dtype=np.float64))
