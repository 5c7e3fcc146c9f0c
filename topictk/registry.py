"""The plugin manager: finds the built-in, installed and local plugins, and looks up what they add."""

import hashlib
import importlib
import importlib.metadata
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from topictk.core.backend import Backend
from topictk.core.component import Component
from topictk.core.errors import InputError, suggest
from topictk.core.features import Features
from topictk.core.hooks import Hooks
from topictk.core.metric import Metric
from topictk.core.reader import Reader
from topictk.core.score import Score
from topictk.core.tokenizer import Tokenizer

_BUILT_IN = (
    "backends.kmeans",
    "backends.trees",
    "backends.mixture",
    "backends.lda",
    "scores",
    "features",
    "text",
    "readers",
)

C = TypeVar("C", bound=Component)


@dataclass(frozen=True)
class LocalPlugin:
    """A .py file that the user named. It travels as source, so that Dask workers need no copy."""

    name: str
    source: str

    @classmethod
    def read(cls, path: Path) -> "LocalPlugin":
        return cls(path.name, importlib.util.decode_source(path.read_bytes()))


class Catalogue(dict[str, C]):
    """Components by name. An unknown name raises an error that suggests a known one."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __missing__(self, name: str) -> C:
        raise InputError(f"Unknown {self.kind} {name!r}. {suggest(name, self)}")


class Registry:
    def __init__(self, local: Sequence[LocalPlugin] = ()) -> None:
        self.local = tuple(local)
        self.backends: Catalogue[Backend[Any]] = Catalogue("backend")
        self.scores: Catalogue[Score[Any]] = Catalogue("score")
        self.metrics: Catalogue[Metric] = Catalogue("metric")
        self.features: Catalogue[Features[Any]] = Catalogue("features")
        self.tokenizers: Catalogue[Tokenizer] = Catalogue("tokenizer")
        self.readers: Catalogue[Reader] = Catalogue("reader")
        self.problems: list[str] = []
        """One sentence for each plugin that could not be used."""
        self._source_hashes: dict[int, str] = {}
        for name in _BUILT_IN:
            self._add(importlib.import_module(f"topictk.{name}"))
        for entry in importlib.metadata.entry_points(group="topictk"):
            self._add(entry.load())
        for plugin in local:
            digest = hashlib.sha256(plugin.source.encode()).hexdigest()[:16]
            module = sys.modules[f"topictk_local_{digest}"] = ModuleType(f"topictk_local_{digest}")
            exec(compile(plugin.source, plugin.name, "exec"), module.__dict__)
            self._add(module, digest)

    def version(self, component: Component) -> str:
        """What cache keys hold: the declared version, and for a local plugin the hash of its source."""
        digest = self._source_hashes.get(id(component))
        return f"{component.version}+{digest}" if digest else component.version

    def _add(self, module: ModuleType, digest: str = "") -> None:
        manager = pluggy.PluginManager("topictk")
        manager.add_hookspecs(Hooks)
        manager.register(module)
        for kind in ("backends", "scores", "metrics", "features", "tokenizers", "readers"):
            for components in getattr(manager.hook, f"topictk_{kind}")():
                for component in components:
                    getattr(self, kind)[component.name] = component
                    self._source_hashes[id(component)] = digest


@cache
def installed() -> Registry:
    """The built-in and installed plugins, found once for the process."""
    return Registry()
