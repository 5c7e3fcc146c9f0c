"""The command: run the races in turn, and print their tables as Markdown."""

import importlib
import pkgutil
import tempfile
import time
import traceback
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from benchmarks import races
from benchmarks.bench import Bench
from benchmarks.corpora import find_corpora
from benchmarks.machine import describe_machine
from topictk.core.errors import suggest

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def find_races() -> dict[str, ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(races.__path__)]
    return {name: importlib.import_module(f"{races.__name__}.{name}") for name in names}


@app.command(epilog="\n\n".join(f"{name}: {race.__doc__}" for name, race in find_races().items()))
def main(
    folder: Annotated[
        Path,
        typer.Argument(
            exists=True, file_okay=False, help=".jsonl or .jsonl.xz files with id, text and label."
        ),
    ],
    names: Annotated[list[str] | None, typer.Argument(metavar="[RACE]...", show_default="all")] = None,
    corpus: Annotated[
        str | None, typer.Option(help="The corpus to race on.", show_default="20ng, or else the largest")
    ] = None,
    large: Annotated[
        str | None, typer.Option(help="The corpus for scale.", show_default="the largest")
    ] = None,
    backend: Annotated[
        list[str] | None,
        typer.Option(help="A backend for the quality and scaling tables. Repeat it for more."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=200, help="Try the races out on this many documents of each corpus.")
    ] = None,
) -> None:
    """Race topictk against its peers."""
    known, files = find_races(), find_corpora(folder)
    if not files:
        raise typer.BadParameter(f"{folder} holds no .jsonl or .jsonl.xz file.")
    largest = max(files, key=lambda name: files[name].stat().st_size)
    corpus, large = corpus or ("20ng" if "20ng" in files else largest), large or largest
    for kind, given, options in (("race", names or (), known), ("corpus", (corpus, large), files)):
        if unknown := [name for name in given if name not in options]:
            raise typer.BadParameter(f"Unknown {kind} {unknown[0]!r}. {suggest(unknown[0], options)}")

    typer.echo(describe_machine())
    with tempfile.TemporaryDirectory(prefix="topictk-benchmarks-") as scratch:
        bench = Bench(files, corpus, large, Path(scratch), tuple(backend or ()), limit)
        finished = [_run(name, known[name], bench) for name in dict.fromkeys(names or known)]
    raise typer.Exit(0 if all(finished) else 1)


def _run(name: str, race: ModuleType, bench: Bench) -> bool:
    """One race's failure must not cost the others' figures."""
    start = time.perf_counter()
    try:
        for table in race.race(bench):
            typer.echo(f"\n{table.markdown()}")
    except ModuleNotFoundError as error:
        typer.echo(f"{name} needs {error.name}: pip install --group benchmarks", err=True)
        return False
    except Exception:
        typer.echo(f"{name} failed:\n{traceback.format_exc()}", err=True)
        return False
    typer.echo(f"{name} took {time.perf_counter() - start:.0f} s", err=True)
    return True
