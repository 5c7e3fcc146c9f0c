"""Handing the batches of a large corpus to a Dask cluster's workers.

A batch is the argument of its task. The scheduler holds it until its result is back, and so can give it to
another worker if the first one dies. Only a few are out at a time, so nothing there holds the corpus.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from topictk.core.errors import TopictkError
from topictk.experiment.dask_pool import ClusterPool, hosted
from topictk.experiment.jobs import Failure, Job
from topictk.numerics.threads import Item, Result, Workers
from topictk.registry import Registry

_MOST_OUT = 16
"""This machine holds them too, and takes in results no faster than so many workers give them."""


class ClusterWorkers(Workers):
    def __init__(
        self,
        threads: int,
        on_progress: Callable[[float], None],
        client: Any,
        registry: Registry,
        needed: dict[str, str],
    ) -> None:
        super().__init__(threads, on_progress)
        self._client, self._registry, self._needed = client, registry, needed

    def spread(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        pool = ClusterPool(self._client, hosted(self._client, partial(_Caller, self._registry), self._needed))

        def start(item: Item) -> Future[Any]:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return pool.submit(cast(Job, partial(work, item)), False, self.progress)

        for result in self._in_order(start, items, lambda: min(pool.slots(), _MOST_OUT)):
            if isinstance(result, Failure):
                raise TopictkError(f"A batch of the documents could not be counted. {result.cause}")
            yield result


@dataclass(frozen=True)
class _Caller:
    """A worker's part. The registry brings the local plugins, of which the tokenizer may be one."""

    registry: Registry

    def run(self, work: Callable[[], object], workers: Workers) -> object:
        return work()
