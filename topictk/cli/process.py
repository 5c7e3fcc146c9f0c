"""What every command shares: where messages go, and which exit status each ending has."""

import logging
import os
import sys
from collections.abc import Callable, Iterable
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from topictk.core.errors import InputError, TopictkError, printable

FAILED = 1
USERS_FAULT = 2
INTERRUPTED = 130


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def display(parts: Iterable[Any]) -> None:
    """Results go to standard output, and are not wrapped for a narrow terminal that isn't there."""
    from rich.console import Console

    console = Console(highlight=False, width=None if sys.stdout.isatty() else 120)
    for part in parts:
        console.print(part)


def nearby(path: Path) -> str:
    """The path as the user would type it here."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def guarded(command: Callable[[], object]) -> int:
    """Run a command, and give its exit status."""
    logger = logging.getLogger("topictk")
    logger.handlers, logger.propagate = [_ToStandardError()], False
    logger.setLevel(logging.INFO)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        command()
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            say("Stopped. Finished fits are kept: run the same command to resume.")
            # A thread may be in a long kernel, or compiling one. None of them writes to the run.
            os._exit(INTERRUPTED)
        return int(ending.code or 0)
    except TopictkError as error:
        say(str(error))
        return USERS_FAULT if isinstance(error, InputError) else FAILED
    except MemoryError:
        say("Memory ran out. Finished fits are kept: try --threads 1, or fewer words or documents.")
        return FAILED
    except OSError as error:
        say(f"A file could not be read or written ({error}). Is the disk full? Finished fits are kept.")
        return FAILED
    return 0
