"""Small experiments with planted themes, and the commands run in this process."""

import base64
import csv
import gzip
import io
import json
import logging
import re
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import yaml

from topictk.cli.commands import app
from topictk.cli.exit_status import guarded
from topictk.config import load_experiment
from topictk.experiment.progress import Progress
from topictk.experiment.runner import run_experiment

TOYS = Path(__file__).parent / "experiment" / "toys.py"
THEMES = {
    "sea": "ship harbour sail wave anchor tide crew mast",
    "farm": "wheat barn plough cattle harvest field sheep tractor",
    "music": "violin chord melody choir rhythm piano drum concert",
}


def planted_rows(count=60, seed=0):
    """Model-written rows. Each draws most of its words from one theme."""
    random, names = np.random.default_rng(seed), list(THEMES)
    everything = " ".join(THEMES.values()).split()
    return [
        {
            "id": f"d{number}",
            "text": " ".join([*random.choice(THEMES[theme].split(), 14), *random.choice(everything, 2)]),
            "theme": theme,
            "year": 2000 + number % 5,
        }
        for number, theme in enumerate(random.choice(names, count, p=[0.45, 0.33, 0.22]).tolist())
    ]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_experiment(folder, models=None, rows=None, corpus=None, **top):
    """Gives the config's path. The run goes to folder/run."""
    folder.mkdir(parents=True, exist_ok=True)
    write_rows(folder / "data.jsonl", rows or planted_rows())
    config = {
        "corpus": {"path": "data.jsonl", "text": "text", **(corpus or {})},
        "models": models or [{"backend": "kmeans", "k": "2..4"}],
        "output": "run",
        **top,
    }
    (folder / "experiment.yaml").write_text(yaml.safe_dump(config))
    return folder / "experiment.yaml"


class Ended(NamedTuple):
    out: str
    err: str


def cli(*arguments, status=0):
    out, err, logger = io.StringIO(), io.StringIO(), logging.getLogger("topictk")
    before = logger.handlers, logger.propagate, logger.level
    try:
        with redirect_stdout(out), redirect_stderr(err):
            found = guarded(lambda: app([str(argument) for argument in arguments]))
    finally:
        logger.handlers, logger.propagate = before[:2]
        logger.setLevel(before[2])
    assert found == status, err.getvalue()
    return Ended(out.getvalue(), err.getvalue())


def run_in(folder, *arguments, status=0, **experiment):
    cli("run", write_experiment(folder, **experiment), *arguments, status=status)
    return folder / "run"


def results_of(folder, **experiment):
    """A run as far as its store, without the time that the tables and the report take."""
    experiment = load_experiment(write_experiment(folder, **experiment))
    return run_experiment(experiment, 1, None, Progress(), lambda results: results)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def summary(run):
    return json.loads((run / "run.json").read_text(encoding="utf-8"))


def tables_of(run):
    """Every table of a run, for comparing two runs."""
    return {path.relative_to(run).as_posix(): path.read_bytes() for path in sorted(run.rglob("*.csv"))}


def everything_in(folder):
    """The names and bytes of a folder's files, with workbooks and a page's packed data unpacked."""
    parts = []
    for path in filter(Path.is_file, sorted(folder.rglob("*"))):
        # Packed data is read only unpacked, as its letters spell any short word by chance.
        pieces = re.split(rb"(H4sI[A-Za-z0-9+/]{20,}={0,2})", path.read_bytes())
        parts += [path.relative_to(folder).as_posix().encode(), *pieces[::2]]
        parts += [gzip.decompress(base64.b64decode(data)) for data in pieces[1::2]]
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as book:
                parts += map(book.read, book.namelist())
    return b"\n".join(parts)


def link(path, target):
    try:
        path.symlink_to(target, target.is_dir())
    except OSError as error:
        if getattr(error, "winerror", None) is None:
            raise
        pytest.skip("Windows lets few users make links.")


def stored(run, kind):
    """When each of the store's entries of one kind was written."""
    return {path.name: path.stat().st_mtime_ns for path in (run / "store" / kind).iterdir()}


def toy(k="2..4", **params):
    """The keys of an experiment with the backend of experiment/toys.py."""
    return {"models": [{"backend": "toy", "k": k, "params": params}], "plugins": [str(TOYS)]}
