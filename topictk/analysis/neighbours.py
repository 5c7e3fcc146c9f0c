"""The topics of one fit that are most alike."""

import numpy as np

from topictk.core.model import ModelRecord, heaviest


def neighbours(model: ModelRecord, count: int) -> list[list[tuple[int, float]]]:
    """For each topic, the nearest others with the cosine between their word weights, nearest first."""
    lengths = np.linalg.norm(model.topic_word, axis=1, keepdims=True)
    directions = model.topic_word / np.where(lengths > 0, lengths, 1)
    # Rounded, so that the last bits of the product, which vary with BLAS's threads, decide no order.
    cosines = np.round((directions @ directions.T).astype(np.float64), 3)
    np.fill_diagonal(cosines, 0)
    return [[(int(other), float(row[other])) for other in heaviest(row, count)] for row in cosines]
