"""Stand-ins for lists with an item for each of millions of documents, which hold no object for each."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, pairwise
from operator import eq
from pathlib import Path
from typing import Generic, TypeVar, overload

import numpy as np

from topictk.core.ragged import RaggedSpool, Texts
from topictk.numerics.arrays import Ints
from topictk.numerics.threads import blocks

Item = TypeVar("Item")
Other = TypeVar("Other")

_AT_ONCE = 1 << 12
_MOST_REMEMBERED = 100_000
"""Past so many distinct values, a column seldom repeats one."""
_PLAIN = {str, int, type(None)}
"""Two equal values of these types can't be told apart, as 1 and 1.0 can."""


class _ListLike(Sequence[Item]):
    def _between(self, start: int, stop: int) -> list[Item]:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        at = range(len(self))[index]
        if isinstance(at, int):
            return self._between(at, at + 1)[0]
        return self._between(at.start, at.stop) if at and at.step == 1 else [self[each] for each in at]

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self._between(*block) for block in blocks(len(self), _AT_ONCE))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | _ListLike) and len(self) == len(other) and all(map(eq, self, other))

    def __repr__(self) -> str:
        return f"[{', '.join(map(repr, self[:3]))}, … {len(self):,} in all]"


class Strings(_ListLike[str]):
    """Strings that are held as UTF-8, perhaps in a file."""

    def __init__(self, texts: Texts) -> None:
        self.texts = texts

    @staticmethod
    def of(strings: Iterable[str], folder: Path | None = None) -> "Strings":
        if isinstance(strings, Strings):
            return strings
        spool, rest = RaggedSpool(np.uint8, folder), iter(strings)
        while some := list(islice(rest, _AT_ONCE)):
            spool.extend(Texts.of(some))
        return Strings(spool.finish(Texts))

    def __len__(self) -> int:
        return len(self.texts)

    def _between(self, start: int, stop: int) -> list[str]:
        if stop - start == 1:
            return [self.texts[start]]
        part = self.texts.copy(start, stop)
        encoded, ends = part.values.tobytes(), pairwise(part.offsets.tolist())
        if encoded.isascii():
            whole = encoded.decode()
            return [whole[first:last] for first, last in ends]
        return [encoded[first:last].decode("utf-8", "replace") for first, last in ends]


class Numbers(Strings):
    """From "1" to `count`. They are spelled out only if they come to be stored."""

    def __init__(self, count: int) -> None:
        self._count = count

    @cached_property
    def texts(self) -> Texts:  # type: ignore[override]
        return Strings.of(iter(self)).texts

    def __len__(self) -> int:
        return self._count

    def _between(self, start: int, stop: int) -> list[str]:
        return list(map(str, range(start + 1, stop + 1)))


class Coded(_ListLike[Item]):
    """Item i is `values[codes[i]]`."""

    def __init__(self, codes: Ints, values: Sequence[Item]) -> None:
        self.codes, self.values = codes, values

    @staticmethod
    def of(items: Iterable[Other]) -> "Coded[Other]":
        if isinstance(items, Coded):
            return items
        coder, rest = Coder[Other](), iter(items)
        while some := list(islice(rest, _AT_ONCE)):
            coder.extend(some)
        return coder.finish()

    def map(self, change: Callable[[Item], Other]) -> "Coded[Other]":
        """`change` is called once for each value."""
        changed = Coded.of(map(change, self.values))
        return Coded(changed.codes[self.codes], changed.values)

    def __len__(self) -> int:
        return len(self.codes)

    def _between(self, start: int, stop: int) -> list[Item]:
        return list(map(self.values.__getitem__, self.codes[start:stop].tolist()))


class Coder(Generic[Item]):
    """Makes a `Coded` of items that come a few at a time."""

    def __init__(self) -> None:
        self._codes = array("i")
        self._values: list[Item] = []
        self._known: dict[Item, int] = {}

    def extend(self, items: Sequence[Item]) -> None:
        known, values = self._known, self._values
        if len(known) > _MOST_REMEMBERED or not _PLAIN.issuperset(map(type, items)):
            self._codes.extend(range(len(values), len(values) + len(items)))
            values += items
            return
        for item in dict.fromkeys(items):
            if known.setdefault(item, len(values)) == len(values):
                values.append(item)
        self._codes.fromlist(list(map(known.__getitem__, items)))

    def finish(self) -> Coded[Item]:
        return Coded(np.frombuffer(self._codes, np.int32), self._values)
