"""Other processes for an export's slow steps, as the libraries that make them stop Python's threads."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker

import loky
import psutil

from topictk.core.errors import TopictkError
from topictk.numerics.threads import usable_cores

_MOST_PROCESSES = 4
"""Each holds its own copy of Vega, and more would wait for figures."""


@dataclass(frozen=True)
class Pools:
    processes: Executor
    threads: Executor
    """For work that waits on the processes between its steps."""


@contextmanager
def started_pools(warm_up: Callable[[Executor], object]) -> Iterator[Pools]:
    """`warm_up` submits a first job, once for each process. Unfinished work is dropped at the end."""
    count = min(usable_cores(), _MOST_PROCESSES)
    processes = loky.ProcessPoolExecutor(count, initializer=_follow, initargs=(os.getpid(),))
    threads = ThreadPoolExecutor(2 * count, "topictk-export")
    try:
        with _ctrl_c_held():
            for _ in range(count):
                warm_up(processes)
        yield Pools(processes, threads)
    except loky.BrokenProcessPool:
        raise TopictkError("One of the export's processes was killed, perhaps for lack of memory.") from None
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        processes.shutdown(kill_workers=True)


def _follow(parent: int) -> None:
    """A process leaves Ctrl-C to its parent, and ends if that is killed, rather than wait on it for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """New processes inherit this, and would otherwise print tracebacks until they can ignore Ctrl-C."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Its start would lift the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
