"""Where EM starts. Random starts end at a lower likelihood."""

import numpy as np
import scipy.sparse as sp
from scipy.optimize import linear_sum_assignment

from topictk.plugin import Floats, Ragged, Sparse, Task
from topictk_models._linalg.tables import shares_of
from topictk_models.anchor.params import SUPPORT
from topictk_models.anchor.topics import anchored_counts
from topictk_models.biterm.params import BitermParams

_BLUR = 0.1
"""How much of each word is spread over all the topics, since EM is slow to undo a zero."""


def first_mixes(task: Task[BitermParams]) -> Floats:
    """(words, k) p(topic | word), blended from the windows' anchor words and a mixture of whole documents.

    The first finds topics that change within a document. The second does better where each keeps to one.
    """
    matrix = task.matrix
    if task.tokens is not None:
        matrix = _pieces(task.tokens, task.params.window, matrix.shape[1])
    anchored, _ = anchored_counts(matrix, task.k, SUPPORT, task.workers)
    mixed = task.matrix.T @ task.start_from("mixture", share=0.1).doc_topic
    return shares_of((1 - _BLUR) * _blended(anchored, mixed) + _BLUR / task.k)


def _blended(first: Floats, second: Floats) -> Floats:
    """The mean p(topic | word) of two tables of counts, with their topics paired by their overlap."""
    overlaps = np.sqrt(shares_of(first.T)) @ np.sqrt(shares_of(second.T)).T
    partners = linear_sum_assignment(overlaps, maximize=True)[1]
    return np.asarray((shares_of(first) + shares_of(second[:, partners])) / 2)


def _pieces(tokens: Ragged, window: int, words: int) -> Sparse:
    """The counts of each row's successive windows. The last takes what is left over, so no word is alone."""
    numbers = np.maximum(np.diff(tokens.offsets) // window, 1)
    within = np.arange(numbers.sum()) - np.repeat(np.cumsum(numbers) - numbers, numbers)
    offsets = np.append(np.repeat(tokens.offsets[:-1], numbers) + window * within, len(tokens.values))
    ones = np.ones(len(tokens.values), np.float32)
    pieces = sp.csr_matrix((ones, tokens.values.copy(), offsets), (len(within), words))
    pieces.sum_duplicates()
    return pieces
