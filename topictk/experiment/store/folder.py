"""Whose folder it is, who may write in it now, and which paths stay inside it."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from topictk.core.errors import InputError
from topictk.core.files import PARTIAL

MARKER = ".topictk"
OWN_ENTRIES = ("store", "export", "run.json", "edits.json", "scores.csv", "vocabulary.csv", "report.html")

_LOCK = ".topictk.lock"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def is_run(folder: Path) -> bool:
    # Copying with * leaves hidden files behind.
    return (folder / MARKER).is_file() or (folder / "store" / "manifest.json").is_file()


def require_run(folder: Path) -> None:
    if not is_run(folder):
        cause = "is not a topictk run" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {cause}. Name the folder that `topictk run` wrote, such as runs/NAME.")


def inside(folder: Path, *parts: str) -> Path:
    """A path in a run folder, which may come from a stranger: no link or name may lead out of it."""
    path = folder.joinpath(*parts)
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{path} leads out of the run folder, so topictk won't follow it. Remove it.")
    return path


def check_inputs_safe(folder: Path, models: Collection[str], inputs: Iterable[Path]) -> None:
    for path in inputs if folder.exists() else ():
        if _is_written(path, folder, models):
            raise InputError(
                f"{path} is an input, and lies where this run writes. Choose another output folder."
            )


def check_output_safe(output: Path, folder: Path, models: Collection[str], inputs: Iterable[Path]) -> None:
    """For a file that the user asks for, beside a run."""
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file, such as {output / 'predictions.csv'}.")
    if output.suffix.casefold() != ".csv":
        raise InputError(f"The output is CSV, so its name must end in .csv, and {output.name} doesn't.")
    if output.exists() and any(output.samefile(path) for path in inputs):
        raise InputError(f"{output} is the input, which would be lost. Choose another output.")
    if output.exists() and _is_written(output, folder, models):
        raise InputError(f"{output} belongs to the run. Choose another output.")


def _is_written(path: Path, folder: Path, models: Collection[str]) -> bool:
    root, real = folder.resolve(), path.resolve()
    own = {name.casefold() for name in (*OWN_ENTRIES, *models)}
    return root in real.parents and real.relative_to(root).parts[0].casefold() in own


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold a new, empty or earlier run's folder. One that was made here and got nothing is removed again."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    if not (
        made or (folder.is_dir() and {path.name for path in folder.iterdir()} <= _LITTER) or is_run(folder)
    ):
        raise InputError(f"{folder} exists, and topictk didn't make it. Choose another output folder.")
    folder.mkdir(parents=True, exist_ok=True)
    inside(folder, MARKER).touch()
    with locked(folder):
        try:
            yield
        except InputError:
            if made and not any(path.is_file() for path in (folder / "store").rglob("*")):
                shutil.rmtree(folder, ignore_errors=True)
                with suppress(OSError):
                    for parent in made[1:]:
                        parent.rmdir()
            raise


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The system frees the lock if the process dies."""
    lock = FileLock(inside(folder, _LOCK), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another topictk is writing to {folder}. Wait for it, or use another folder."
        ) from None
    try:
        _remove_partial_files(folder)
        yield
    finally:
        lock.release()


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _remove_partial_files(folder: Path) -> None:
    for pattern in (f"{PARTIAL}*", f"*/{PARTIAL}*", f"*/*/{PARTIAL}*"):
        for path in list(folder.glob(pattern)):
            if path.parent.resolve().is_relative_to(folder.resolve()):
                remove(path)
