"""A column of times: numbers, or dates in their usual spellings, which become decimal years."""

import re
import unicodedata
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from typing import Literal, TypeAlias

import numpy as np

from topictk.core.dates import decimal_year
from topictk.core.sequences import Coded
from topictk.numerics.arrays import Floats
from topictk.readers.values.cells import NO_VALUE, Column, as_text
from topictk.readers.values.numbers import Mark, is_number, read_numbers

Order: TypeAlias = Literal["dmy", "mdy", "ymd"]

# English, German, French, Spanish, Portuguese, Italian and Dutch, without accents. Three letters will do.
_MONTHS = (
    "january januar janner janvier enero janeiro gennaio januari",
    "february februar fevrier febrero fevereiro febbraio februari",
    "march marz maerz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dezembro dicembre",
)
_MONTH_OF = {
    name[:length]: month
    for month, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+(?:Z|[+-][\d:]+)?)?")
_CLOCK = re.compile(
    r"t?(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *(?:([ap])\.?m\b\.?)?"
    r" *(?:z\b|utc|gmt|[a-z]{1,2}[sd]t\b|cet\b)? *(?:([+-])(\d\d?):?(\d\d)?\b)?"
)
_ALL_SHORT = re.compile(r"\d\d(?:[-/. ]+\d\d?(?![\d:]))(?:[-/. ]+\d\d?(?![\d:]))")
_FILLER = re.compile(r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|of|de|at)\b")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b|[年月日년월일]")
_NAMED_LIKE_DATE = re.compile(r"dat[eau]|fecha|timestamp|created|posted|published|submitted|utc", re.I)
_NAMED_DATE = re.compile(r"(?<![a-z])(?i:date|datum|fecha)|Date")
_NO_DATE = NO_VALUE | {"n.d.", "nd", "undated", "unknown"}
_ORDERS: tuple[Order, ...] = ("dmy", "mdy")


def read_times(
    column: Column, order: Order | None = None, mark: Mark | None = None
) -> tuple[Floats, Literal["number", "date"]]:
    """float64, NaN where missing, and whether they are numbers or dates."""
    texts = list(Coded.of(column.cells).map(lambda cell: as_text(cell).strip()))
    first: dict[str, int] = {}
    for position, text in enumerate(texts):
        if text.lower() not in _NO_DATE:
            first.setdefault(text, position)
    dated = all(re.fullmatch(r"(1[6-9]|20)\d\d[01]\d[0-3]\d|[01]\d\.\d{4}", text) for text in first)
    dated = dated and (bool(_NAMED_LIKE_DATE.search(column.name)) or all("." not in text for text in first))
    if not dated and _NAMED_DATE.search(column.name) and (spaced := _spaced_out(first)):
        texts = [spaced.get(text, text) for text in texts]
        first, dated = {spaced[text]: position for text, position in first.items()}, True
    if not first or (not dated and all(map(is_number, first))):
        cells = [cell if text in first else None for cell, text in zip(column.cells, texts, strict=True)]
        values = read_numbers(Column(column.name, cells, column.place), mark)
        years = _counted_dates(values) if first and _NAMED_LIKE_DATE.search(column.name) else None
        return (values, "number") if years is None else (years, "date")
    found = _in_one_order(column, first, order)
    return np.array([found.get(text, np.nan) for text in texts]), "date"


def _spaced_out(texts: Collection[str]) -> dict[str, str]:
    """Dates of bare digits, such as 210314, 14032021 or 202103, with marks between their parts."""
    width = max(map(len, texts), default=0)
    if width not in (6, 8) or not all(re.fullmatch(rf"[0-9]{{{width - 1},}}", text) for text in texts):
        return {}
    if all(re.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])", text) for text in texts):
        return {text: f"{text[:4]}-{text[4:]}" for text in texts}
    padded = {text: text.zfill(width) for text in texts}  # A spreadsheet drops the first zero.
    spaced = {text: f"{digits[:2]}-{digits[2:4]}-{digits[4:]}" for text, digits in padded.items()}
    return spaced if all(map(is_date, spaced.values())) else {}


def is_date(cell: object) -> bool:
    text = as_text(cell).strip()
    return len(text) < 50 and any(parse_date(text, order) for order in (*_ORDERS, "ymd"))


def parse_date(text: str, order: Order) -> datetime | None:
    """The moment, in UTC if it gives an offset. `order` applies only where the spelling leaves it open."""
    try:
        if len(text) >= 10 and text[4] == text[7] == "-" and _ISO.fullmatch(text):
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        return _parse_spelling(text, order) if len(text) < 80 else None
    except (ValueError, OverflowError):
        return None


def _parse_spelling(text: str, order: Order) -> datetime | None:
    text = unicodedata.normalize("NFKC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))
    text, since_midnight = text.lower(), timedelta()
    if re.match(r"\d+ ?[年년]", text):
        order = "ymd"
    if clock := _CLOCK.search(text):
        hour, minute, second, offset_hours, offset_minutes = (int(clock[i] or 0) for i in (1, 2, 3, 6, 7))
        if hour > 24 or minute > 59 or second > 60:
            return None
        hour = hour % 12 + 12 * (clock[4] == "p") if clock[4] else hour
        offset = timedelta(hours=offset_hours, minutes=offset_minutes) * (-1 if clock[5] == "-" else 1)
        since_midnight = timedelta(hours=hour, minutes=minute, seconds=second) - offset
        text = text.replace(clock[0], " ")
    day = _year_month_day(_ORDINAL.sub(" ", _FILLER.sub(" ", text)), order)
    return None if day is None else datetime(*day) + since_midnight


def _year_month_day(text: str, order: Order) -> tuple[int, int, int] | None:
    numbers, words = re.findall(r"\d+", text), re.findall(r"[^\W\d]+", text)
    if words == ["q"] and sorted(map(len, numbers)) == [1, 4]:
        quarter, year = sorted(numbers, key=len)
        return int(year), 3 * int(quarter) - 2, 1
    if words:
        if len(words) > 1 or words[0] not in _MONTH_OF or len(numbers) not in (1, 2):
            return None
        if len(numbers) == 1 and not re.search(r"\d{4}|[a-z][-']\d", text):  # Mar-14 is Excel's 2014.
            return None
        if len(numbers[0]) == 4 or order == "ymd":
            numbers.reverse()
        numbers = [numbers[0] if len(numbers) == 2 else "1", str(_MONTH_OF[words[0]]), numbers[-1]]
        order = "dmy"
    elif len(numbers) == 1 and len(numbers[0]) == 8:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    elif len(numbers) < 3 and any(len(number) == 4 for number in numbers):
        numbers = [*sorted(numbers, key=len, reverse=True), "1", "1"][:3]
    if len(numbers) != 3:
        return None
    if len(numbers[0]) == 4:
        order = "ymd"
    year, month, day = (numbers[order.index(part)] for part in "ymd")
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000  # as POSIX reads two digits
    return century + int(year), int(month), int(day)


def _in_one_order(column: Column, first: dict[str, int], given: Order | None) -> dict[str, float]:
    """Each spelling's decimal year. One order of day and month must serve the whole column."""
    # No country writes 03.04.2020 with the month first.
    dotted = all(re.match(r"\d\d?\. ?\d\d?\.", text) for text in first)
    open_ended = any(
        re.search(r"(?<![\d:])\d\d?\W+\d\d?\W+\d", text[:20]) for text in first if not _ISO.match(text)
    )
    # But many write 21-03-14 with the year first.
    short = ("ymd",) if any(_ALL_SHORT.match(text) for text in first) else ()
    orders: tuple[Order, ...] = (given,) if given else (*_ORDERS, *short) if open_ended else _ORDERS[:1]
    readings = {order: {text: parse_date(text, order) for text in first} for order in orders}
    complete = {order: reading for order, reading in readings.items() if None not in reading.values()}
    if dotted and "dmy" in complete:
        complete.pop("mdy", None)
    if not complete:
        best = min(readings.values(), key=lambda reading: list(reading.values()).count(None))
        text = next(text for text, moment in best.items() if moment is None)
        if is_date(text):
            cause = (
                "has its day and month in another order than the column's. Correct it or corpus.date_order."
            )
        else:
            cause = "is not a date or a number. Write it as 2020-03-14 or 2020, or leave it empty."
        raise column.error(first[text], cause)
    found, *others = complete.values()
    if unsettled := [text for text in first if any(other[text] != found[text] for other in others)]:
        parts = " or the ".join({"d": "day", "m": "month", "y": "year"}[order[0]] for order in complete)
        raise column.error(
            first[unsettled[0]],
            f"could have the {parts} first, and no other date settles it. "
            f"Set corpus.date_order to {' or '.join(complete)}.",
        )
    return {text: decimal_year(moment) for text, moment in found.items() if moment}


def _counted_dates(values: Floats) -> Floats | None:
    """A spreadsheet's serial days, or Unix seconds or milliseconds, known by their size."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    for least, most, epoch, seconds in (
        (1e4, 8e4, "1899-12-30", 86400),
        (1e8, 5e9, "1970-01-01", 1),
        (1e11, 5e12, "1970-01-01", 1e-3),
    ):
        if least <= low and high < most:
            moments = np.datetime64(epoch, "s") + np.round(values * seconds).astype("timedelta64[s]")
            return np.array(
                [np.nan if moment is None else decimal_year(moment) for moment in moments.tolist()]
            )
    return None
