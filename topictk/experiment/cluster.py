"""Running jobs on a Dask cluster's workers, which share no disk with this machine.

Jobs and the corpus cross the scheduler as opaque bytes, so that it needs no topictk of its own.
"""

import pickle
import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from typing import Any

from topictk.core.errors import InputError
from topictk.experiment.jobs import Fitters, Job, Outcome, attempt
from topictk.experiment.memory import MemoryGate
from topictk.experiment.pool import Pool
from topictk.numerics.threads import Workers

_WAIT_SECONDS = 30


class ClusterPool:
    def __init__(self, client: Any, token: str) -> None:
        self._client = client
        self._token = token
        self._executor = client.get_executor(pure=False)

    def slots(self) -> int:
        """One more than the workers' threads, so that none waits for a round trip. Workers come and go."""
        return int(sum(self._client.nthreads().values())) + 1

    def submit(self, job: Job, alone: bool, on_progress: Callable[[float], None]) -> Future[Outcome]:
        def topictk_job(token: str, pickled: bytes) -> bytes:
            from distributed import get_worker

            return bytes(get_worker().plugins[token].host.run(pickled))

        outcome: Future[Outcome] = Future()

        def unpack(done: Future[bytes]) -> None:
            try:
                outcome.set_result(pickle.loads(done.result()))
            except BaseException as error:
                outcome.set_exception(error)

        self._executor.submit(topictk_job, self._token, pickle.dumps(job)).add_done_callback(unpack)
        return outcome


class Host:
    """What one worker keeps for one run."""

    def __init__(self, pickled: bytes, needed: dict[str, str]) -> None:
        # A worker that joins late has not been asked.
        if differences := _differences(needed, {name: version(name) for name in needed}):
            raise InputError(f"A Dask worker {differences}.")
        self._fitters: Fitters = pickle.loads(pickled)
        self._gate = MemoryGate()

    def run(self, pickled: bytes) -> bytes:
        job: Job = pickle.loads(pickled)
        with self._gate.admitted(job.memory(self._fitters)):
            return pickle.dumps(attempt(job, self._fitters, Workers()))


@contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'topictk[dask]'") from None
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=_WAIT_SECONDS // 3, set_as_default=False))
        except (OSError, ValueError) as error:
            raise InputError(f"There is no Dask scheduler at {address}: {error}") from None
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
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

    found = client.run(installed_versions, list(needed))
    faults = {address: _differences(needed, versions) for address, versions in sorted(found.items())}
    if any(faults.values()):
        lines = [f"The Dask worker {address} {fault}." for address, fault in faults.items() if fault]
        raise InputError("\n".join([*lines, "Install the same packages on every worker."]))


@contextmanager
def cluster_pool(client: Any, fitters: Fitters, needed: dict[str, str]) -> Iterator[Pool]:
    """The corpus travels in a worker plugin, which the scheduler sends once to each worker, old or new."""
    from distributed import WorkerPlugin

    class Carrier(WorkerPlugin):  # type: ignore[misc]
        def __init__(self, pickled: bytes) -> None:
            self.pickled = pickled

        def setup(self, worker: Any) -> None:
            self.host = Host(self.pickled, needed)
            self.pickled = b""

    token = f"topictk-{secrets.token_hex(8)}"
    client.register_plugin(Carrier(pickle.dumps(dict(fitters))), name=token)
    try:
        yield ClusterPool(client, token)
    finally:
        with suppress(Exception):
            client.unregister_worker_plugin(token)


def _differences(needed: dict[str, str], found: dict[str, str]) -> str:
    return " and ".join(
        f"has {name} {found[name]}, not {wanted}" if name in found else f"lacks {name}"
        for name, wanted in needed.items()
        if found.get(name) != wanted
    )
