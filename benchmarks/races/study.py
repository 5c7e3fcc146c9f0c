"""The default run, its rerun, its export and its folder, against those of the last release."""

import io
import json
import os
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench
from benchmarks.table import Cell, Table
from benchmarks.timing import python_seconds

RELEASE = "0a2e5a2"
_TURNS = 5
_CHECKOUT = Path(__file__).parents[2]


def race(bench: Bench) -> Iterator[Table]:
    data = bench.main.write(bench.folder() / "data.jsonl")
    sources = [_release(bench), _CHECKOUT]
    for source in sources:
        _measure(source, data, bench.folder())  # It compiles the kernels.
    turns = [[_measure(source, data, bench.folder()) for source in sources] for _ in range(_TURNS)]
    rows: list[list[Cell]] = []
    for name in turns[0][0]:
        then, now = (median(turn[side][name] for turn in turns) for side in (0, 1))
        rows.append([name, then, now, now / then])
    yield Table(
        "A whole study on defaults",
        f"{bench.main.name}, from a JSON Lines file with no config, on two threads. Times are of the whole "
        f"command, in seconds of wall time: medians of {_TURNS} runs, in turn with those of the release "
        f"(commit {RELEASE}).",
        ["Work", "The release", "Now", "Over the release"],
        rows,
    )


def _release(bench: Bench) -> Path:
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=_CHECKOUT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder := bench.folder())
    return folder


def _measure(source: Path, data: Path, folder: Path) -> dict[str, float]:
    path = os.pathsep.join(map(str, [source, *source.glob("plugins/*")]))

    def seconds(*arguments: object) -> float:
        return python_seconds(
            ["-P", "-m", "topictk", *arguments], {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}
        )

    command = ("run", data, "--threads", 2, "--output", folder)
    figures = {"`topictk run`": seconds(*command), "The same again, with nothing to do": seconds(*command)}
    figures["The run folder, in MB"] = sum(f.stat().st_size for f in folder.rglob("*") if f.is_file()) / 1e6
    figures["Models"] = len(json.loads((folder / "run.json").read_bytes())["models"])
    figures["`topictk export`"] = seconds("export", folder)
    figures["Exported files"] = sum(file.is_file() for file in (folder / "export").rglob("*"))
    shutil.rmtree(folder)
    return figures
