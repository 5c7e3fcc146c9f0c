"""A column of categories, however each one is spelled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from topictk.core.sequences import Coded
from topictk.readers.values.cells import SHEET_ERRORS, Column, as_text, clean, some

_MISSING = frozenset({"", "NaN", "nan", "<NA>", "NULL", *(error.upper() for error in SHEET_ERRORS)})
_ANSWERS = frozenset("YES NO TRUE FALSE MALE FEMALE MAN WOMAN OTHER LOW MEDIUM HIGH DK".split())  # noqa: SIM905
_REGION = re.compile(r"(europe|asia|africa|oceania|latam|latin america|emea|apac)\b", re.I)


def categories(column: Column, notes: list[str], known: Sequence[str] = ()) -> Sequence[str | None]:
    """Each cell's category, or None where it is missing. `known` are the categories of earlier data."""
    texts = Coded.of(column.cells).map(as_text)
    # A category takes its known spelling, or else its commonest. Ties don't go by the order of the rows.
    counts = Counter[str]()
    for text, count in zip(texts.values, np.bincount(texts.codes).tolist(), strict=True):
        counts[text] += count
    spellings = [*known, *sorted(counts, key=lambda text: (-counts[text], len(text), text.swapcase()))]
    levels = {text: " ".join(clean(text).split()) for text in spellings}
    present = set(levels.values()) - _MISSING
    if "NA" in present and any(map(_is_region, present - {"NA"})):
        notes.append(
            f"In column {column.name!r}, NA is read as a category, since the others are codes or regions."
        )
    elif "NA" in present and "NA" not in known:
        present.discard("NA")
        notes.append(f"In column {column.name!r}, NA is read as missing. If it is a category, spell it out.")
    chosen: dict[str, str] = {}
    names, merged = {}, []
    for text, level in levels.items():
        if level in present:
            level = re.sub(r"^(-?\d+)\.0$", r"\1", level)  # as pandas writes whole numbers beside a gap
            names[text] = chosen.setdefault(_key(level), level)
            if names[text] != level:
                merged.append(f"{level!r} as {names[text]!r}")
    if merged:
        notes.append(f"In column {column.name!r}, spellings were merged: {some(merged)}.")
    return texts.map(names.get)


def _is_region(level: str) -> bool:
    """NA is R's missing value, unless it stands among such levels, as North America or Namibia."""
    code = re.fullmatch("[A-Z][-A-Z&/]{1,5}", level) and level not in _ANSWERS
    return bool(code or _REGION.match(level))


def _key(level: str) -> str:
    """Case and a final full stop make no difference, except in codes such as the genotypes Aa and AA."""
    plain = unicodedata.normalize("NFKC", level)
    folded = plain.casefold().rstrip(".")
    return plain if re.fullmatch(r".?|(?:(.)\1)+", folded[:20]) else folded
