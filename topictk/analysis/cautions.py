"""The topics that are no subject at all: clusters of leftovers, and topics of general words."""

from typing import Literal, TypeAlias

from topictk.analysis.general_words import general_share
from topictk.analysis.leftovers import leftovers
from topictk.core.corpus import CorpusRecord
from topictk.core.model import ModelRecord

Caution: TypeAlias = Literal["", "leftovers", "general words"]

_MOSTLY_GENERAL = 0.6
"""Of what sets a topic apart."""


def cautions(corpus: CorpusRecord, model: ModelRecord, doubted: tuple[int, ...] = ()) -> list[Caution]:
    """(k,) what each topic is, if it is no subject. Edited topics are judged as they now stand.

    `doubted` are the stored fit's topics that neither recur nor are found again.
    """
    return model.remember(f"cautions {doubted}", corpus, lambda: _find(corpus, model, doubted))


def _find(corpus: CorpusRecord, model: ModelRecord, doubted: tuple[int, ...]) -> list[Caution]:
    if corpus.table is not None or model.k < 2:
        return [""] * model.k
    loose = leftovers(corpus, model, [topic for topic in doubted if topic not in model.origins])
    # Documents that were grouped by their meaning need share no word.
    if loose.any() and model.original.vectors is not None:
        loose[:] = False
    general = general_share(corpus, model) >= _MOSTLY_GENERAL
    found: list[Caution] = []
    for topic in range(model.k):
        origins = model.origins_of(topic)
        # Sound topics that the user merged may have little in common, but nothing left them over.
        meant = len(origins) > 1 and not any(
            cautions(corpus, model.original, doubted)[each] for each in origins
        )
        found.append(
            "" if meant else "general words" if general[topic] else "leftovers" if loose[topic] else ""
        )
    return found
