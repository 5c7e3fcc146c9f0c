"""What a race is handed."""

import tempfile
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from benchmarks.corpora import Dataset

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Bench:
    files: dict[str, Path]
    main_name: str
    large_name: str
    scratch: Path
    backends: tuple[str, ...] = ()
    """Those that the user named, if any."""
    limit: int | None = None
    """For a trial: the most documents of any corpus."""
    _results: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, work: Callable[..., Value], *arguments: Hashable) -> Value:
        """`work(*arguments)`, computed once however many races ask."""
        if (work, arguments) not in self._results:
            self._results[work, arguments] = work(*arguments)
        return cast(Value, self._results[work, arguments])

    def dataset(self, name: str) -> Dataset:
        return self.once(Dataset.read, name, self.files[name], self.limit)

    @property
    def main(self) -> Dataset:
        return self.dataset(self.main_name)

    @property
    def large(self) -> Dataset:
        return self.dataset(self.large_name)

    def folder(self) -> Path:
        """A new empty folder, which goes when the command ends."""
        return Path(tempfile.mkdtemp(dir=self.scratch))
