"""Running jobs on a Dask cluster's workers, which share no disk with this machine.

Jobs and the corpus cross the scheduler as opaque bytes, so that it needs no topictk of its own. A corpus
that is fitted in blocks is divided among the workers instead, by `dask_team`.
"""

import logging
import pickle
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import metadata
from typing import Any

from topictk.core.errors import InputError, TopictkError
from topictk.experiment.jobs import Failure, Fitters, Job, JobRunner, Outcome
from topictk.experiment.scheduler import Pool
from topictk.numerics.threads import Stopped, Workers

KILLED = "Every Dask worker that took it died, perhaps for lack of memory."

_SECONDS_FOR_A_SCHEDULER = 10
_SECONDS_FOR_A_WORKER = 30


class WrongWorkerError(InputError):
    """A worker that joined late has other packages."""


class ClusterPool:
    def __init__(self, client: Any, token: str) -> None:
        self._client = client
        self._token = token
        self._executor = client.get_executor(pure=False)

    def slots(self) -> int:
        """One more than the workers' threads, so that none waits for a round trip. Workers come and go."""
        with reached(self._client):
            return int(sum(self._client.nthreads().values())) + 1

    def submit(self, job: Job, alone: bool, on_progress: Callable[[float], None]) -> Future[Outcome]:
        def topictk_job(token: str, pickled: bytes) -> bytes:
            from distributed import get_worker

            return bytes(get_worker().plugins[token].host.run(pickled))

        outcome: Future[Outcome] = Future()
        outcome.set_running_or_notify_cancel()  # Only the client's going takes a job back.

        def unpack(done: Future[bytes]) -> None:
            try:
                outcome.set_result(self._outcome(done))
            except BaseException as error:
                outcome.set_exception(error)

        with reached(self._client):
            self._executor.submit(topictk_job, self._token, pickle.dumps(job)).add_done_callback(unpack)
        return outcome

    def _outcome(self, done: Future[bytes]) -> Outcome:
        from distributed import KilledWorker

        try:
            with reached(self._client):
                result: Outcome | TopictkError = pickle.loads(done.result())
        except KilledWorker:
            return Failure(KILLED)
        if isinstance(result, TopictkError):
            raise result
        return result


class Host:
    """What one worker keeps for one run."""

    def __init__(self, address: str, pickled: bytes, needed: dict[str, str]) -> None:
        """`pickled` is a function that makes its `part`: a `JobRunner`, or the methods for blocks."""
        self.stop = threading.Event()
        found = {
            name: package.version
            for name in needed
            for package in list(metadata.distributions(name=name))[:1]
        }
        # A worker that joins late has not been asked.
        self._faults = _faults(needed, {address: found})
        self._part = None if self._faults else pickle.loads(pickled)()

    @property
    def part(self) -> Any:
        if self._faults:
            raise WrongWorkerError(self._faults)
        return self._part

    def run(self, pickled: bytes) -> bytes:
        try:
            return pickle.dumps(self.part.run(pickle.loads(pickled), Workers(stop=self.stop)))
        except TopictkError as error:
            return pickle.dumps(error)
        except Stopped:
            return pickle.dumps(TopictkError("The run was taken off the Dask cluster."))


@contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'topictk[dask]'") from None
    with ExitStack() as stack:
        # The client logs a traceback for each fault that is also raised, and told in a sentence here.
        for log in map(
            logging.getLogger, ("distributed.client", "distributed.batched", "tornado.application")
        ):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        try:
            client = Client(address, timeout=_SECONDS_FOR_A_SCHEDULER, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"There is no Dask scheduler at {address}: {error}") from None
        stack.callback(client.close)
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise InputError(
                f"The scheduler at {address} has no workers. Start one: dask worker {address}"
            ) from None
        yield client


def check_workers(client: Any, needed: dict[str, str]) -> None:
    """Name every worker that lacks one of these packages, or has another version of it."""

    def installed_versions(names: list[str]) -> dict[str, str]:
        from importlib import metadata

        return {
            name: found.version for name in names for found in list(metadata.distributions(name=name))[:1]
        }

    with reached(client):
        found = client.run(installed_versions, list(needed), on_error="ignore")
    if faults := _faults(needed, found):
        raise InputError(faults)


def cluster_pool(client: Any, fitters: Fitters, plugins: list[str], needed: dict[str, str]) -> Pool:
    return ClusterPool(client, hosted(client, partial(JobRunner, dict(fitters), plugins), needed))


def hosted(client: Any, make: Callable[[], object], needed: dict[str, str]) -> str:
    """Give each worker, old or new, a `Host` of what `make` returns. It is a plugin of the name returned."""
    from distributed import SchedulerPlugin, WorkerPlugin

    token, owner = f"topictk-{secrets.token_hex(8)}", client.id

    class Carrier(WorkerPlugin):  # type: ignore[misc]
        def __init__(self, pickled: bytes) -> None:
            self.pickled = pickled

        def setup(self, worker: Any) -> None:
            self.host = Host(worker.address, self.pickled, needed)
            self.pickled = b""

        def teardown(self, worker: Any) -> None:
            self.host.stop.set()

    class Sweeper(SchedulerPlugin):  # type: ignore[misc]
        """Takes the corpus and the jobs off the cluster when the client goes, even if it was killed."""

        def remove_client(self, scheduler: Any, client: str) -> None:
            if client == owner:
                scheduler.remove_plugin(token)
                if token in scheduler.worker_plugins:
                    scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, token)

    with reached(client):
        client.register_plugin(Sweeper(), name=token)
        client.register_plugin(Carrier(pickle.dumps(make)), name=token)
    return token


@contextmanager
def reached(client: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if client.status == "running" and not isinstance(error, OSError | CancelledError):
            raise
        raise TopictkError(
            "The Dask cluster can't be reached. Finished fits are kept: run the same command to resume."
        ) from error


def _faults(needed: dict[str, str], by_worker: dict[str, dict[str, str]]) -> str:
    lines = [
        f"The Dask worker {address} "
        + (f"has {name} {found[name]}, not {wanted}." if name in found else f"lacks {name}.")
        for address, found in sorted(by_worker.items())
        for name, wanted in needed.items()
        if found.get(name) != wanted
    ]
    return "\n".join([*lines, "Install the same packages on every worker."]) if lines else ""
