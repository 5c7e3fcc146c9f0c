"""Numbers, lists and users' text, as the report prints them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate

# Control characters, surrogates and non-characters are not allowed in XML, and so in SVG.
_UNPRINTABLE = re.compile("[\x00-\x20\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()


def width(text: str) -> int:
    """In Latin letters: a Chinese character is as wide as two."""
    return sum(map(_letters, text))


def shorten(text: str, most: int) -> str:
    """One line, no wider than `most` Latin letters."""
    text = one_line(text[: 8 * most])
    if len(text) <= most // 2 or (text.isascii() and len(text) <= most) or width(text) <= most:
        return text
    return text[: sum(total < most for total in accumulate(map(_letters, text)))].rstrip() + "…"


def number(value: float | None) -> str:
    """Three significant digits, or all of the whole part. An undefined value is a dash."""
    if value is None or math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    value = value if abs(value) >= 100 or abs(value) < 0.001 else round(value, 3)
    if abs(value) >= 100 or value == round(value):
        return f"{value + 0:,.0f}".replace("-", "−")
    return (f"{value:#.3g}" if abs(value) >= 1 or abs(value) < 0.001 else f"{value:.3f}").replace("-", "−")


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object]) -> str:
    """Such as "a, b and c"."""
    *first, last = [str(item) for item in items] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def _letters(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
