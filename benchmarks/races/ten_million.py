"""Ten million short documents against one million, from the file to the report on defaults."""

import json
import resource
import shutil
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import yaml

from benchmarks.bench import Bench
from benchmarks.corpora import Dataset
from benchmarks.table import Cell, Table
from benchmarks.timing import isolated, python_seconds
from topictk.numerics.threads import blocks

_FEWEST_WORDS, _MOST_WORDS = 10, 15
"""In each of a document's two stretches."""
_WITH_NEW_WORD = 0.1


def race(bench: Bench) -> Iterator[Table]:
    sizes = (bench.limit, 10 * bench.limit) if bench.limit else (1_000_000, 10_000_000)
    sources = list(dict.fromkeys([bench.main, bench.large]))
    rows: list[list[Cell]] = []
    walls: list[float] = []
    for size in sizes:
        folder = bench.folder()
        data = write_short(sources, size, folder / "data.jsonl")
        config = folder / "experiment.yaml"
        config.write_text(yaml.safe_dump({"corpus": {"path": str(data), "label": "label"}}))
        arguments = ["-m", "topictk", "run", config, "--threads", 2, "--output", folder / "run"]
        if not walls:
            python_seconds(arguments)  # It compiles the kernels.
            shutil.rmtree(folder / "run")
        (wall, cpu), peak = isolated(_wall_and_cpu, arguments)
        walls.append(wall)
        rows.append([size, data.stat().st_size / 1e9, wall, wall / walls[0], cpu / wall, peak])
        shutil.rmtree(folder)  # It takes gigabytes.
    yield Table(
        f"{sizes[1]:,} short documents",
        "`topictk run` on two threads, from a JSON Lines file to the report, with a config that names only "
        f"the file and its labels. Each document is two stretches of {_FEWEST_WORDS} to {_MOST_WORDS} words "
        f"from one text of {' or '.join(source.name for source in sources)}. One in ten also has a word of "
        "its own, so that the vocabulary keeps growing. The peak counts the pages of memory-mapped files.",
        ["Documents", "File GB", "Wall seconds", "Over the smaller", "Cores busy", "Peak GB"],
        rows,
    )


def _wall_and_cpu(arguments: list[object]) -> tuple[float, float]:
    wall, used = python_seconds(arguments), resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, used.ru_utime + used.ru_stime


def write_short(sources: Sequence[Dataset], count: int, path: Path) -> Path:
    """The sources have about equal shares. A document has the label of the text that it is from."""
    texts, labels, chances, edges, firsts = [], [], [], [], [0]
    for source in sources:
        for text, label in zip(source.texts, source.labels.tolist(), strict=True):
            escaped = json.dumps(" ".join(text.split()))[1:-1]
            if len(words := escaped.split(" ")) > 2 * _MOST_WORDS:
                texts.append(escaped + " ")
                labels.append(json.dumps(label or None))
                chances.append(1 / len(source.texts))
                edges.append(np.fromiter(accumulate((len(w) + 1 for w in words), initial=0), np.int32))
                firsts.append(firsts[-1] + len(words) + 1)
    edge, first = np.concatenate(edges), np.array(firsts)
    rng = np.random.default_rng(0)
    with path.open("w", encoding="ascii") as file:
        for start, stop in blocks(count, 100_000):
            drawn = rng.choice(len(texts), stop - start, p=np.divide(chances, sum(chances)))
            sizes = rng.integers(_FEWEST_WORDS, _MOST_WORDS + 1, (2, len(drawn)))
            opening = first[drawn] + rng.integers(np.diff(first)[drawn] - sizes)
            own = np.where(rng.random(len(drawn)) < _WITH_NEW_WORD, rng.integers(1, 1 << 32, len(drawn)), 0)
            columns = np.vstack([drawn, edge[opening], edge[opening + sizes], own]).tolist()
            file.writelines(
                f'{{"id": "doc-{number}", "text": "{texts[at][a:end_a]}{texts[at][b : end_b - 1]}'
                f'{f" u{word:x}" if word else ""}", "label": {labels[at]}}}\n'
                for number, (at, a, b, end_a, end_b, word) in enumerate(zip(*columns, strict=True), start)
            )
    return path
