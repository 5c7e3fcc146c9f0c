"""YAML to nodes. It follows the parser's events, so a limit stops it before the work is done."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import chardet
import yaml

from topictk.core.errors import InputError
from topictk.experiment.config.nodes import DEEPEST, MOST_VALUES, Node, Place, shown, too_deep, too_many
from topictk.experiment.config.problems import Problems
from topictk.experiment.config.syntax import explain, tidy, unquoted

LARGEST = 2**20
"""Bytes in a config file."""

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN_TAGS = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|null|seq|map|merge)")


def read_yaml(path: Path, problems: Problems) -> Node:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST + 1)
    except OSError as error:
        raise InputError(f"{path}: Can't read the config. {error.strerror}.") from None
    if len(content) > LARGEST:
        raise InputError(f"{path}: A config may hold 1 MB at most. Move long word lists to files.")
    encoding = chardet.detect(content, max_bytes=LARGEST, prefer_superset=True)["encoding"] or "utf-8"
    if not content.isascii() and not encoding.lower().startswith("utf"):
        logging.getLogger("topictk").info(f"{path} was read as {encoding}. To be sure, save it as UTF-8.")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(f"{path}: This is not a text file. Save the config as plain UTF-8 text.") from None
    return parse_yaml(text, lambda line: Place(str(path), line), problems)


def parse_yaml(text: str, place: Callable[[int], Place], problems: Problems) -> Node:
    """Faults that leave the rest readable go to `problems`. The others raise InputError."""
    text = tidy(text)
    try:
        return _Builder(yaml.parse(text, _LOADER), place, problems).document()
    except (yaml.YAMLError, UnicodeError) as error:
        line, message = explain(error, text)
        raise InputError(f"{place(line)}: {message}") from None


@dataclass(frozen=True)
class _Anchor:
    node: Node
    values: int
    height: int


class _Builder:
    def __init__(
        self, events: Iterator[yaml.Event], place: Callable[[int], Place], problems: Problems
    ) -> None:
        self._events = events
        self._place = place
        self._problems = problems
        self._anchors: dict[str, _Anchor] = {}
        self._values = 0
        self._deepest = 0

    def document(self) -> Node:
        root = Node(None, self._place(1))
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (node := self._node(event, 0)).value is not None:
                if root.value is not None:
                    raise InputError(f"{node.place}: A second config starts here. Remove the `---` above it.")
                root = node
        return root

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        place = self._place(event.start_mark.line + 1 if event.start_mark else 0)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", place, depth)
        values, deepest = self._values, self._deepest
        self._deepest = depth
        self._count(1, depth, place)
        tag = getattr(event, "tag", None)
        if tag and not _PLAIN_TAGS.fullmatch(tag):
            raise InputError(
                f"{place}: The tag {shown(tag)} is not allowed. Quote text that begins with `!`."
            )
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, place)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(list(self._children(depth + 1)), place)
        else:
            node = Node(self._mapping(self._children(depth + 1)), place)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(node, self._values - values, self._deepest - depth)
        self._deepest = max(self._deepest, deepest)
        return node

    def _children(self, depth: int) -> Iterator[Node]:
        while isinstance(event := next(self._events), yaml.NodeEvent):
            yield self._node(event, depth)

    def _count(self, values: int, depth: int, place: Place) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > DEEPEST:
            raise too_deep(place)
        if self._values > MOST_VALUES:
            raise too_many(place)

    def _alias(self, name: str, place: Place, depth: int) -> Node:
        # An anchor is known only once its node has ended, so nothing can contain itself.
        if name not in self._anchors:
            raise InputError(
                f"{place}: *{name} refers to no anchor that ends above it. Quote text that begins with `*`."
            )
        anchor = self._anchors[name]
        self._count(anchor.values, depth + anchor.height, place)
        return replace(anchor.node, place=place)

    def _scalar(self, event: yaml.ScalarEvent, place: Place) -> Node:
        if event.style or (event.tag or "").endswith(":str"):
            return Node(event.value, place)
        if event.value in _NULLS:
            return Node(None, place)
        try:
            text = unquoted(event.value)
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        return Node(text, place, bare=text == event.value.strip())

    def _mapping(self, children: Iterator[Node]) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key, value in zip(children, children, strict=True):
            if not isinstance(key.value, str):
                self._problems.add(key, f"A key should be a word, but this one is {key}.")
            elif key.value == "<<" and key.bare:
                for source in value.items:
                    if isinstance(source.value, dict):
                        merged = {**source.value, **merged}
                    else:
                        self._problems.add(key, "`<<` merges a mapping. Give it an alias, such as *common.")
            elif key.value in own:
                self._problems.add(
                    key,
                    f"The key {key} is repeated: it is also at {own[key.value].place}. Keep one, "
                    "or start a new item of a list with `- `.",
                )
            else:
                own[key.value] = replace(value, place=key.place)
        return merged | own
