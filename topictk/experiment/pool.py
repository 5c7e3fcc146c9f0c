"""Running jobs on this machine's threads."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from topictk.experiment.jobs import Bench, Job, Outcome
from topictk.numerics.threads import Workers


class Pool(Protocol):
    def slots(self) -> int:
        """How many jobs to have under way."""

    def submit(self, job: Job, alone: bool, on_progress: Callable[[float], None]) -> Future[Outcome]:
        """`alone` says that too few jobs are left to keep the other threads busy."""


class ThreadPool:
    def __init__(self, bench: Bench, threads: int) -> None:
        self._bench = bench
        self._threads = threads
        self._stop = threading.Event()
        self._executor = ThreadPoolExecutor(threads, "topictk-job")

    def slots(self) -> int:
        return self._threads

    def submit(self, job: Job, alone: bool, on_progress: Callable[[float], None]) -> Future[Outcome]:
        return self._executor.submit(self._run, job, alone, on_progress)

    def close(self) -> None:
        """Jobs that are under way end at their next report of progress. They write nothing."""
        self._stop.set()
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _run(self, job: Job, alone: bool, on_progress: Callable[[float], None]) -> Outcome:
        # A job that leaves room for few others takes their threads.
        threads = self._threads if alone else max(self._threads // self._bench.room_for(job), 1)
        return self._bench.run(job, Workers(threads, on_progress, self._stop))
