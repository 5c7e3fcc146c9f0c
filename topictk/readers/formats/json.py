"""JSON and JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from topictk.core.errors import InputError
from topictk.core.reader import Reader, Source
from topictk.readers.values.cells import Written, as_id, some
from topictk.readers.values.column_names import USUAL, asked_for, fold
from topictk.readers.values.usual_names import is_usual_name

# Not strict: a raw tab or line break inside a string has only one reading.
_DECODER = json.JSONDecoder(strict=False, parse_float=Written)


class JsonLines(Reader):
    """JSON Lines: one object, or one string, on each line."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson", ".json")

    def recognises(self, source: Source) -> bool:
        head = source.head().lstrip()
        if re.search(r"\.json(\.[gx]z)?$", source.name.lower()):
            first, _, rest = head.partition("\n")
            return first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{")
        return not re.match(r"\[\s*[{\n]", head)

    def read(self, source: Source) -> Iterator[Mapping[str, object]]:
        scan = _DECODER.scan_once  # type: ignore[attr-defined]
        for number, line in enumerate(source.lines(), 1):
            try:  # A line that is just its value takes half the time this way.
                value, end = scan(line, 0)
            except (StopIteration, ValueError, RecursionError):
                end = -1
            if end != len(line):
                if not line or line.isspace():
                    continue
                value = _parse(line, source.name, number)
            yield value if isinstance(value, dict) else _record(value, f"{source.name}, line {number}")


class Json(Reader):
    """JSON: a list of objects or of strings, an object that holds one, or a single object."""

    name = "json"
    suffixes = (".json", ".jsonl", ".ndjson")

    def read(self, source: Source) -> Iterator[Mapping[str, object]]:
        value = _parse(source.text(), source.name, 1)
        values = _unwrapped(value, source) if isinstance(value, dict) else value
        for number, item in enumerate(values if isinstance(values, list) else [values], 1):
            yield _record(item, f"{source.name}, record {number}")


def _parse(text: str, file: str, first_line: int) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"{file}, line {first_line + error.lineno - 1}, character {error.colno}"
        raise InputError(
            f"{place}, is not valid JSON ({error.msg.removesuffix(' at').lower()}). Correct it. "
            "For one object on each line, corpus.format is jsonl; for a single list, json."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{file}, line {first_line}, nests too deeply or has a number that is too long. Correct it."
        ) from None


def _record(value: object, place: str) -> Mapping[str, object]:
    if isinstance(value, dict):
        return value
    tokens = isinstance(value, list) and all(isinstance(token, str) for token in value)
    if value is None or isinstance(value, str) or tokens:
        return {"text": value}
    raise InputError(f'{place} is neither an object nor a text. Write a document as {{"text": "..."}}.')


def _are_columns(outer: dict[str, dict[str, object]], inner: list[str], known: frozenset[str]) -> bool:
    """Whether the outer keys name the columns and the inner ones the rows, or the other way round."""

    def merit(keys: Collection[str]) -> tuple[bool, float]:
        names = sum(fold(key) in known or (is_usual_name(key) and key.isalpha()) for key in keys)
        return not all(key.isdigit() for key in keys), names / max(len(keys), 1)

    if merit(outer) != merit(inner):
        return merit(outer) > merit(inner)
    # A column holds one kind of value.
    kinds = (
        {isinstance(value, str) for value in each.values() if value is not None} for each in outer.values()
    )
    return len(outer) < len(inner) and all(len(kind) < 2 for kind in kinds)


def _indexed(records: list[dict[str, object]], index: Sequence[object]) -> list[object]:
    """pandas's index gives the ids, unless it merely numbers the rows, repeats, or there are ids already."""
    keys = list(map(as_id, index))
    if len(keys) != len(records) or keys == list(map(str, range(len(keys)))):
        return list(records)
    name = "index" if len(set(keys)) < len(keys) or "id" in map(fold, records[0]) else "id"
    return [{name: key, **record} for key, record in zip(keys, records, strict=True)]


def _unwrapped(whole: dict[str, object], source: Source) -> list[object]:
    """The records inside an object, in the shapes that APIs and pandas write."""
    known = USUAL | asked_for(source.options)
    named = any(fold(key) in known for key in whole)
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    objects = {key: value for key, value in whole.items() if isinstance(value, dict)}
    if lists.keys() >= {"columns", "data"} and all(isinstance(row, list) for row in lists["data"]):
        if any(len(row) != len(lists["columns"]) for row in lists["data"]):
            raise InputError(f"{source.name}: `data` has rows that don't match `columns`. Export it again.")
        records = [dict(zip(map(str, lists["columns"]), row, strict=True)) for row in lists["data"]]
        return _indexed(records, lists.get("index", []))
    if "data" in lists and objects.get("schema", {}).get("primaryKey") == ["index"]:
        records = [record for record in lists["data"] if isinstance(record, dict)]
        if len(records) == len(lists["data"]):
            return _indexed(records, [record.pop("index", None) for record in records])
    if whole and len(objects) == len(whole):
        inner = list(dict.fromkeys(key for column in objects.values() for key in column))
        if _are_columns(objects, inner, known):
            return _indexed(
                [{name: cells.get(key) for name, cells in objects.items()} for key in inner], inner
            )
        return [{"id": key, **record} for key, record in objects.items()]
    if any(
        fold(key) in known - {"id", "title", "date"} and isinstance(value, str)
        for key, value in whole.items()
    ):
        return [whole]
    tables = [key for key, items in lists.items() if items and all(isinstance(item, dict) for item in items)]
    if len(tables) > 1:
        raise InputError(
            f"{source.name} holds several lists of records ({some(tables)}). Save one by itself."
        )
    if tables:
        source.note(f"Read the records under {tables[0]!r}.")
        return list(lists[tables[0]])
    if whole and len(lists) == len(whole) and len({len(items) for items in lists.values()}) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if not named and all(isinstance(value, str) for value in whole.values()):
        return [{"id": key, "text": text} for key, text in whole.items()]
    return [whole]
