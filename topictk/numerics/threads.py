"""Blocks of work on threads. The data decides the blocks, so the number of threads changes no bit."""

import copy
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from topictk.numerics.arrays import Ints

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_STREAMED = 4
"""Each item under way holds its memory, and more threads would only wait for the GIL."""


class Stopped(BaseException):
    """The run was interrupted. Not an Exception, so that a plugin's `except` doesn't swallow it."""


class Workers:
    """One job's thread budget, its progress bar and its stop signal."""

    def __init__(
        self,
        threads: int = 1,
        on_progress: Callable[[float], None] | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        self.threads = threads
        self._on_progress = on_progress
        self._stop = stop or threading.Event()
        self._pool = ThreadPoolExecutor(threads, "topictk-block")

    def serial(self) -> "Workers":
        """For work that is already on one of the job's threads."""
        return Workers(1, self._on_progress, self._stop)

    def quiet(self) -> "Workers":
        """For a step whose progress is not the job's."""
        twin = copy.copy(self)
        twin._on_progress = None
        return twin

    def first(self, share: float) -> "Workers":
        """For work that is only this first share of the job."""
        twin = copy.copy(self)
        twin._on_progress = lambda done: self.progress(done * share)
        return twin

    def progress(self, done: float | None = None) -> None:
        """Report the share of the job that is done. Call it every second or so: Ctrl-C acts here."""
        if self._stop.is_set():
            raise Stopped
        if done is not None and self._on_progress:
            self._on_progress(done)

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """`work` on every item, with the results in the items' order. `work` must not call `map`."""
        items = list(items)
        threads = max(min(self.threads, len(items)), 1)
        # Each thread starts on a stretch of its own, whose data its core may still hold from the last call.
        stretches = [
            deque(range(len(items) * i // threads, len(items) * (i + 1) // threads)) for i in range(threads)
        ]
        results: dict[int, Result] = {}
        errors: dict[int, Exception] = {}

        def take_turns(own: int) -> None:
            for place in _turns(stretches, own):
                # Earlier items still run, so that the error is the one that a single thread would meet.
                if errors and place > min(tuple(errors)):
                    continue
                try:
                    self.progress()
                    results[place] = work(items[place])
                except Exception as error:
                    errors[place] = error

        # A cancelled call stays in the pool's queue for a while, and must not keep the work's arrays alive.
        held = [take_turns]
        # This thread works too, as waking it for each result would take a core from the others.
        others = [self._pool.submit(lambda own: held[0](own), own) for own in range(1, threads)]
        try:
            take_turns(0)
        finally:
            for stretch in stretches:
                stretch.clear()
            for other in others:
                if not other.cancel():
                    other.result()
            held.clear()
        if errors:
            raise errors[min(errors)]
        return [results[place] for place in range(len(results))]

    def stream(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """As `map`, for items or results that are too large to hold all at once."""
        ahead = 0 if self.threads == 1 else min(self.threads, _MOST_STREAMED)
        return self._in_order(lambda item: self._pool.submit(work, item), items, lambda: ahead)

    def spread(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """As `stream`, for a pure function that can be pickled, so that a cluster's workers may take it."""
        return self.stream(work, items)

    def _in_order(
        self, start: Callable[[Item], Future[Result]], items: Iterable[Item], slots: Callable[[], int]
    ) -> Iterator[Result]:
        under_way: deque[Future[Result]] = deque()

        def first() -> Result:
            self.progress()
            while not wait([under_way[0]], 0.2).done:
                self.progress()
            return under_way.popleft().result()

        try:
            for item in items:
                under_way.append(start(item))
                while len(under_way) > slots():
                    yield first()
            while under_way:
                yield first()
        finally:
            for future in under_way:
                future.cancel()


def _turns(stretches: list[deque[int]], own: int) -> Iterator[int]:
    """A thread's own stretch from its start, and then what is left of the others from their ends."""
    for take in (stretches[own].popleft, *(stretch.pop for stretch in stretches)):
        with suppress(IndexError):
            while True:
                yield take()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def blocks(rows: int, size: int) -> list[tuple[int, int]]:
    """(start, stop) pairs that cover `rows` rows, `size` at a time."""
    return [(start, min(start + size, rows)) for start in range(0, rows, size)]


def balanced_blocks(indptr: Ints, count: int) -> list[tuple[int, int]]:
    """At most `count` (start, stop) pairs that cover a CSR matrix's rows, with about equal entries."""
    inner = np.searchsorted(indptr, np.linspace(0, indptr[-1], count + 1)[1:-1])
    return list(pairwise(sorted({0, *inner.tolist(), len(indptr) - 1})))


_blas_lock = threading.Lock()
_blas_users = 0
_blas_keeper = ExitStack()


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that it is limited too)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread, as its sums vary with the count, for as long as any thread asks."""
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            # OpenBLAS has one limit for the process, and threadpoolctl lets only the thread that set it
            # change it. Jobs end in any order, so a thread is kept for the purpose.
            keeper, held = _blas_keeper.enter_context(ThreadPoolExecutor(1, "topictk-blas")), ExitStack()
            _blas_keeper.callback(lambda: keeper.submit(held.close).result())
            keeper.submit(lambda: held.enter_context(_blas().limit(limits=1))).result()
        _blas_users += 1
    try:
        # Other libraries have a limit for each thread.
        with _blas().limit(limits=1):
            yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_keeper.close()
