"""A new plugin package that already works, for its author to change."""

import re
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from string import Template

from topictk.core.errors import InputError
from topictk.plugin import API_VERSION
from topictk.registry.catalogue import installed

# A template's name -> its place in the package.
_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "backend.py": "$module/__init__.py",
    "test_backend.py": "tests/test_$module.py",
    "experiment.yaml": "experiment.yaml",
    "documents.csv": "documents.csv",
}


def new_plugin(name: str, parent: Path) -> Path:
    """Write the package topictk-NAME in `parent`, and return its folder. Nothing is written over."""
    name = re.sub(r"^topictk[-_]", "", name)
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 40:
        raise InputError(
            f"{name!r} can't name a package. Use up to 40 lower-case letters and digits, beginning with a "
            "letter, with - or _ between words."
        )
    if name in installed().backends:
        owner = installed().origin(installed().backends[name])
        raise InputError(f"{owner} already has a backend called {name!r}. Choose another name.")
    words = re.split("[-_]", name)
    values = {
        "name": name,
        "package": "-".join(["topictk", *words]),
        "module": "_".join(["topictk", *words]),
        "Name": "".join(map(str.capitalize, words)),
        "api": str(API_VERSION),
        "version": version("topictk"),
    }
    folder = parent / values["package"]
    try:
        folder.mkdir(parents=True)
        for template, place in _FILES.items():
            text = (files("topictk.registry") / "templates" / f"{template}.txt").read_text("utf-8")
            path = folder / Template(place).substitute(values)
            path.parent.mkdir(exist_ok=True)
            path.write_text(Template(text).substitute(values), "utf-8")
    except FileExistsError:
        raise InputError(f"{folder} already exists. Choose another name or folder.") from None
    except OSError as error:
        raise InputError(f"Can't write {folder}: {error.strerror}. Choose another folder.") from None
    return folder
