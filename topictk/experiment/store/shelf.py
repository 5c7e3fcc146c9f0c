"""Corpora, features, fits and scores, each under the key of all that it depends on."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

from topictk.experiment.store.bundles import DamagedError
from topictk.experiment.store.folder import inside, remove

Kind: TypeAlias = Literal["corpus", "features", "fits", "scores"]
Value = TypeVar("Value")

KEY = re.compile(r"[0-9a-f]{24}")


@dataclass(frozen=True)
class Shelf:
    folder: Path
    """The run folder."""

    def path(self, kind: Kind, key: str) -> Path:
        if not KEY.fullmatch(key):
            raise DamagedError(self.folder / "store" / "manifest.json", f"{key!r} is not a key")
        return inside(self.folder, "store", kind, f"{key}.json" if kind == "scores" else key)

    def reuse(self, kind: Kind, key: str, read: Callable[[Path], Value]) -> Value | None:
        """What is stored, or None if it must be made. A damaged entry is removed to that end."""
        path = self.path(kind, key)
        if not path.exists():
            return None
        try:
            return read(path)
        except DamagedError:
            logging.getLogger("topictk").warning("%s is damaged, and will be made again.", path)
            remove(path)
            return None

    def keep_only_corpus(self, key: str) -> None:
        """Text that the user has taken out of the data must not live on in the run folder."""
        current = self.path("corpus", key)
        for path in current.parent.iterdir():
            if path != current and KEY.fullmatch(path.name):
                remove(path)
