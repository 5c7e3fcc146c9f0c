"""Seconds and peak memory."""

import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from statistics import median
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")

_REPEAT_WITHIN = 8.0


@dataclass(frozen=True)
class Timed(Generic[Value]):
    value: Value
    cpu: float
    wall: float


def timed(work: Callable[..., Value], *arguments: Any, **options: Any) -> Timed[Value]:
    cpu, wall = time.process_time(), time.perf_counter()
    value = work(*arguments, **options)
    return Timed(value, time.process_time() - cpu, time.perf_counter() - wall)


def repeated(work: Callable[[int], Value], seeds: int = 3) -> list[Timed[Value]]:
    """`work` with so many seeds from 0, or with 0 alone if that is slow."""
    first = timed(work, 0)
    return [first] if first.cpu > _REPEAT_WITHIN else [first, *(timed(work, n) for n in range(1, seeds))]


def median_cpu(runs: Sequence[Timed[Any]]) -> float:
    return median(run.cpu for run in runs)


def isolated(work: Callable[..., Value], *arguments: Any) -> tuple[Value, float]:
    """The result of a module's function in a new process, and the peak GB of that process or its child."""
    # A process that is spawned from this one would inherit its peak. One from a fork server does not.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., Value], *arguments: Any) -> tuple[Value, float]:
    value = work(*arguments)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return value, peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def python_seconds(arguments: Sequence[object], environment: Mapping[str, str] | None = None) -> float:
    """The wall time of `python ARGUMENTS`."""
    command, variables = [sys.executable, *map(str, arguments)], {**os.environ, **(environment or {})}
    run = timed(subprocess.run, command, env=variables, capture_output=True, text=True)
    if run.value.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{run.value.stderr[-2000:]}")
    return run.wall
