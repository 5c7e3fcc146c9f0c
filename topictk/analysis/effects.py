"""Each topic's mean share in each group of documents."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from topictk.analysis.documents import by_document
from topictk.analysis.intervals import estimates, sum_by_cell
from topictk.core.corpus import CorpusRecord
from topictk.core.model import ModelRecord

COLUMNS = ("topic", "variable", "level", "estimate", "low", "high", "documents")


def group_effects(corpus: CorpusRecord, model: ModelRecord) -> dict[str, list[Any]]:
    """A row for each variable, topic and level. Documents with no topic or no level are left out."""
    table: dict[str, list[Any]] = {name: [] for name in COLUMNS}
    topics = by_document(corpus, model)
    for variable, given in corpus.documents.groups.items():
        known = [
            level if label >= 0 else None for level, label in zip(given, topics.labels.tolist(), strict=True)
        ]
        levels = sorted({level for level in known if level is not None}, key=_natural)
        if not levels:
            continue
        numbers: dict[str | None, int] = {level: number for number, level in enumerate(levels)}
        cells = sum_by_cell(
            topics, model.k, np.array([numbers.get(level, -1) for level in known]), len(levels)
        )
        found = {
            "topic": [topic for topic in range(model.k) for _ in levels],
            "variable": [variable] * (model.k * len(levels)),
            "level": levels * model.k,
            "documents": cells.documents.astype(int).tolist() * model.k,
            **estimates(cells, sp.identity(len(levels), format="csr")),
        }
        for name, column in table.items():
            column.extend(found[name])
    return table


def _natural(level: str) -> tuple[bool, int, str, str]:
    """Whole numbers in their order, and then text."""
    return (not level.isdecimal(), len(level) if level.isdecimal() else 0, level.casefold(), level)
