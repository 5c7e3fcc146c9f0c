"""Passes over blocks on a Dask cluster. Each worker holds some blocks, and the workers add up their sums.

Workers keep nothing else between passes, so one that dies costs its blocks, which are sent again, and a pass.
"""

import pickle
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from operator import getitem
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from topictk.core.backend import Sums
from topictk.core.errors import FitError, InputError, TopictkError
from topictk.experiment.dask_pool import KILLED, Host, WrongWorkerError, hosted, reached
from topictk.fitting.blocks import BlockMethod, Blocks, Pass, TeamLost, Topics
from topictk.fitting.fitter import Fitter
from topictk.fitting.guards import cause_of
from topictk.numerics.threads import Stopped, Workers, serial_blas

_MOST_ATTEMPTS = 5
_SECONDS_BETWEEN_LOOKS = 0.5


class ClusterTeam:
    """It makes one pass at a time."""

    def __init__(self, client: Any, fitters: Sequence[Fitter], needed: dict[str, str], folder: Path) -> None:
        self.folder: Path | None = folder
        self._client = client
        self._methods = [fitter.block_method for fitter in fitters]
        self._token = hosted(client, partial(list, self._methods), needed)
        self._key: Hashable = None
        self._sent: dict[int, tuple[str, Any]] = {}
        """A block's number -> its worker and its future."""

    def make_pass(
        self,
        method: BlockMethod,
        current: Pass,
        blocks: Blocks,
        numbers: Sequence[int],
        workers: Workers,
        on_block: Callable[[int, Topics | None], None],
    ) -> Sums:
        order, awaited = pickle.dumps((self._methods.index(method), current)), set(numbers)
        for _ in range(_MOST_ATTEMPTS):
            try:
                self._send(blocks, numbers, workers)
                total, visits = self._submit(order, numbers)
                for number, topics in self._finished(visits, workers):
                    if number in awaited:
                        on_block(number, topics)
                        awaited.remove(number)
                return dict(next(self._finished({total: 0}, workers))[1])
            except _WorkerLostError:
                total = visits = None
                # The scheduler may not have heard yet.
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        raise FitError(KILLED)

    def _send(self, blocks: Blocks, numbers: Sequence[int], workers: Workers) -> None:
        """Put each of these blocks on a worker, unless one still has it."""
        if blocks.key != self._key:
            self._key, self._sent = blocks.key, {}
        while not (alive := self._alive()):
            workers.progress()
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        # Each worker has an equal share, so one that joins takes some of the others' blocks.
        left = dict.fromkeys(alive, -(-blocks.count // len(alive)))
        for number, (home, future) in sorted(self._sent.items()):
            if left.get(home) and future.status == "finished":
                left[home] -= 1
            else:
                del self._sent[number]
        # Neighbours go to one worker, so that most sums are added where they are made.
        room = [home for home in alive for _ in range(left[home])]
        missing = [number for number in range(blocks.count) if number not in self._sent]
        for place, number in enumerate(missing):
            if number in numbers:
                workers.progress()
                home = room[place * len(room) // len(missing)]
                self._sent[number] = home, self._scatter(pickle.dumps(blocks.take(blocks.rows(number))), home)

    def _submit(self, order: bytes, numbers: Sequence[int]) -> tuple[Any, dict[Any, int]]:
        """The future of the total, and that of each block's topics, with its number."""

        # Local functions travel as code, so that the scheduler needs no topictk.
        def topictk_block(token: str, order: bytes, block: bytes) -> Any:
            from distributed import get_worker

            from topictk.experiment.dask_team import visit

            return visit(get_worker().plugins[token].host, order, block)

        def topictk_sum(first: Any, second: Any) -> Any:
            from topictk.fitting.blocks import added

            return added(first, second)

        def at(home: str, work: Callable[..., Any], *inputs: Any, priority: int = 1) -> Any:
            """Only there, or Dask would copy blocks about. Adding goes first, so that few tables are held."""
            with self._asking():
                return self._client.submit(work, *inputs, workers=[home], priority=priority, pure=False)

        tables, level, visits = self._scatter(order, self._sent[numbers[0]][0]), [], {}
        for number in numbers:
            home, block = self._sent[number]
            both = at(home, topictk_block, self._token, tables, block, priority=-number)
            level.append((home, at(home, getitem, both, 0)))
            visits[at(home, getitem, both, 1)] = number
        while len(level) > 1:
            pairs = zip(level[::2], level[1::2], strict=False)
            sums = [(home, at(home, topictk_sum, first, second)) for (home, first), (_, second) in pairs]
            level = sums + level[2 * len(sums) :]
        return level[0][1], visits

    def _finished(self, futures: dict[Any, int], workers: Workers) -> Iterator[tuple[int, Any]]:
        """Each future's number and result as it comes. It is taken out, and so freed on its worker."""
        done: SimpleQueue[Any] = SimpleQueue()
        for future in futures:
            future.add_done_callback(done.put)
        while futures:
            workers.progress()
            try:
                future = done.get(timeout=_SECONDS_BETWEEN_LOOKS)
            except Empty:
                if not {home for home, _ in self._sent.values()} <= set(self._alive()):
                    raise _WorkerLostError from None
                continue
            with self._asking():
                result = future.result()
            future.release()
            yield futures.pop(future), result

    def _scatter(self, pickled: bytes, home: str) -> Any:
        # The scheduler raises KeyError for a worker that has just gone.
        with self._asking(KeyError):
            return self._client.scatter(pickled, workers=[home], hash=False)

    def _alive(self) -> list[str]:
        try:
            with reached(self._client):
                return sorted(self._client.nthreads())
        except TopictkError as error:
            raise TeamLost(error) from error

    @contextmanager
    def _asking(self, *also: type[Exception]) -> Iterator[None]:
        """Tell a lost worker, which costs a pass, from a failed fit and from what ends the run."""
        from distributed import KilledWorker

        try:
            yield
        except WrongWorkerError as error:
            raise TeamLost(error) from None
        except TopictkError:
            raise
        except Exception as error:
            self._alive()
            if isinstance(error, (KilledWorker, CancelledError, OSError, *also)):
                raise _WorkerLostError from error
            raise


class _WorkerLostError(Exception):
    pass


def visit(host: Host, order: bytes, block: bytes) -> tuple[Sums, Topics | None]:
    """On a worker. What it raises is topictk's own, as the client may not know a plugin's exceptions."""
    methods: list[BlockMethod] = host.part
    try:
        number, current = pickle.loads(order)
        with serial_blas():
            return methods[int(number)].visit(pickle.loads(block), current, Workers(stop=host.stop))
    except Stopped:
        raise FitError("The run was taken off the Dask cluster.") from None
    except (Exception, SystemExit) as error:
        raise (InputError if isinstance(error, InputError) else FitError)(cause_of(error)) from None
