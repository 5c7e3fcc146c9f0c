"""From counts to topics, by way of anchor words."""

import numpy as np

from topictk.plugin import Floats, Ints, Sparse, Workers
from topictk_models.anchor.cooccurrence import profiles_of
from topictk_models.anchor.recovery import mixtures
from topictk_models.anchor.selection import find_corners


def anchored_counts(matrix: Sparse, k: int, support: float, workers: Workers) -> tuple[Floats, Ints]:
    """(words, k) each word's tokens in each topic, and each topic's anchor."""
    profiles = profiles_of(matrix, k, workers)
    # Chance alone puts rare words far out, so each is drawn towards the centre by how little is known of it.
    trust = profiles.documents / (profiles.documents + support)
    corners = find_corners(profiles.points * trust[:, None], k, workers)
    topic_given_word = mixtures(profiles.points, profiles.points[corners], workers)
    topic_given_word[corners] = np.eye(k)
    counts = np.zeros((matrix.shape[1], k))
    counts[profiles.words] = topic_given_word * profiles.counts[:, None]
    return counts, profiles.words[corners]
