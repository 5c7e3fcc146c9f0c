"""Handing steps to a pool as it has room, and storing each outcome as it comes."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial

from topictk.experiment.jobs import Outcome
from topictk.experiment.ledger import Step
from topictk.experiment.pool import Pool
from topictk.experiment.progress import Progress


def work_through(steps: Iterable[Step], pool: Pool, progress: Progress) -> None:
    """Only this thread writes, so an interrupted run leaves no writer behind."""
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

    while due or running:
        start_steps()
        ended = {future: running.pop(future) for future in wait(running, 0.2, FIRST_COMPLETED).done}
        start_steps()
        for future, step in ended.items():
            due.extendleft(step.finish(future.result()))
            finished += step.weight
            done.pop(id(step), None)
        ended.clear()
        progress.advance(
            (finished + sum(step.weight * done.get(id(step), 0) for step in running.values())) / total
        )
