"""The plugin manager: finds the built-in, installed and local plugins, and looks up what they add."""

from topictk.registry.catalogue import Catalogue, Registry, installed, with_files, with_local
from topictk.registry.hooks import KINDS, params_schema, summary
from topictk.registry.sources import LocalPlugin, Origin

__all__ = [
    "KINDS",
    "Catalogue",
    "LocalPlugin",
    "Origin",
    "Registry",
    "installed",
    "params_schema",
    "summary",
    "with_files",
    "with_local",
]
