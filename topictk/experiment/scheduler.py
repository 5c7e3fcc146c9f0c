"""Handing jobs to a pool of threads or workers as it has room, and storing each outcome as it comes."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Protocol

from topictk.experiment.jobs import Job, JobRunner, Outcome
from topictk.experiment.pending import Step
from topictk.experiment.progress import Progress
from topictk.numerics.threads import Workers


class Pool(Protocol):
    def slots(self) -> int:
        """How many jobs to have under way."""

    def submit(self, job: Job, alone: bool, on_progress: Callable[[float], None]) -> Future[Outcome]:
        """`alone` says that too few jobs are left to keep the other threads busy."""


class ThreadPool:
    def __init__(self, runner: JobRunner, threads: int) -> None:
        self._runner = runner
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
        threads = self._threads if alone else max(self._threads // self._runner.room_for(job), 1)
        return self._runner.run(job, Workers(threads, on_progress, self._stop))


def work_through(
    steps: Iterable[Step],
    pool: Pool,
    progress: Progress,
    *,
    open_ended: bool = False,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    """Only this thread writes, so an interrupted run leaves no writer behind.

    `meanwhile` is called while the first jobs run, and before any outcome is stored.
    """
    # The longest jobs go first, so that no thread idles beside a long last one.
    due = deque(sorted(steps, key=lambda step: -step.weight))
    total = sum(step.weight for step in due) or 1
    running: dict[Future[Outcome], Step] = {}
    done: dict[int, float] = {}
    finished = 0.0

    def start_steps() -> None:
        slots = pool.slots()
        while due and len(running) < slots:
            step = due.popleft()
            alone = len(due) + 1 < slots
            running[pool.submit(step.make(), alone, partial(done.__setitem__, id(step)))] = step

    start_steps()
    meanwhile()
    while due or running:
        start_steps()
        ended = {future: running.pop(future) for future in wait(running, 0.2, FIRST_COMPLETED).done}
        start_steps()
        for future, step in ended.items():
            due.extendleft(sorted(step.finish(future.result()), key=lambda step: step.weight or math.inf))
            finished += step.weight
            done.pop(id(step), None)
        ended.clear()
        share = (finished + sum(step.weight * done.get(id(step), 0) for step in running.values())) / total
        # A search usually comes to about three times its first round.
        progress.advance(1 - math.exp(-0.7 * share) if open_ended else share)
