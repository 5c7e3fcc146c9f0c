"""How much memory there is for fits."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from topictk.core.errors import InputError

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")


def memory_limit() -> int:
    """The bytes that this process could still take, within a container's limit and `ulimit -v`."""
    used = psutil.Process().memory_info()
    # Mapped files count as resident, but the system drops them when it must.
    private = used.rss - getattr(used, "shared", 0)
    limits = [limit - private for limit in (psutil.virtual_memory().total, *_container_limits())]
    if sys.platform != "win32":
        import resource

        if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            limits.append(address_space - used.vms)
    return max(min(limits), 0)


def free_memory() -> int:
    """The bytes that can be taken without pushing other programs out."""
    return min(memory_limit(), psutil.virtual_memory().available)


def require_memory(needed: int, what: str, mend: str) -> None:
    if needed > (limit := memory_limit()):
        raise InputError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, and there is {limit / 1e9:,.1f} GB. {mend}"
        )


class MemoryGate:
    """Lets only as many jobs run at once as fit in memory. One may always run."""

    def __init__(self, budget: int | None = None) -> None:
        self.budget = int(0.8 * free_memory()) if budget is None else budget
        self._taken = 0
        self._changed = threading.Condition()

    def room_for(self, needed: int) -> int:
        return max(self.budget // max(needed, 1), 1)

    @contextmanager
    def admitted(self, needed: int) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._taken or self._taken + needed <= self.budget)
            self._taken += needed
        try:
            yield
        finally:
            with self._changed:
                self._taken -= needed
                self._changed.notify_all()


def _container_limits() -> list[int]:
    """The limits on this process's control groups and all their parents, in versions 1 and 2."""
    files = []
    for line in _OWN_CGROUPS.read_text("utf-8").splitlines() if _OWN_CGROUPS.exists() else []:
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        files += [_CGROUPS / controllers / folder / name for folder in (group, *group.parents)]
    limits = []
    for file in files:
        with suppress(OSError, ValueError):
            limits.append(int(file.read_bytes()))
    return limits
