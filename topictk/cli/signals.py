"""topictk as a process: how it frees memory, and that Ctrl-C ends it promptly but a closed pipe doesn't."""

import ctypes
import errno
import gc
import io
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, TextIO

from topictk.cli.exit_status import guarded, interrupted

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_INTERRUPTED = 130
_SECONDS_TO_TIDY = 1.0
_SHOW_CURSOR = b"\x1b[?25h"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def run_program(command: Callable[[], object]) -> NoReturn:
    sys.stdout, sys.stderr = _forgiving(sys.stdout), _forgiving(sys.stderr)
    # The libraries make a million lasting objects. Searching those for cycles, as they load and again at
    # the exit, would take over a second.
    gc.set_threshold(100_000)
    _reuse_freed_memory()
    # A shell has its background jobs ignore Ctrl-C.
    if watching := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        _watch_for_ctrl_c()
    try:
        status = guarded(command)
    finally:
        if interrupted.is_set():
            _stop()
        if watching:
            # Python's own shutdown would answer with a traceback.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    sys.exit(status)


def _reuse_freed_memory() -> None:
    """Each fit frees tables like those of the next. glibc would give them back, and fault them in again."""
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None) if sys.platform == "linux" else None
    # Before 2.35 it refuses the first. The others alone would have it map every array afresh.
    if mallopt and mallopt(_M_MMAP_THRESHOLD, 1 << 28):
        mallopt(_M_TRIM_THRESHOLD, 1 << 29)
        mallopt(_M_ARENA_MAX, 1)


@contextmanager
def asked_to_stop(stop: Callable[[], None]) -> Iterator[None]:
    """For a command that runs until it is stopped: Ctrl-C, a kill or a closed terminal lets it tidy up.

    A second one ends it at once.
    """
    known = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    heeded = [number for number in known if signal.getsignal(number) is not signal.SIG_IGN]

    def handle(number: int, _: object) -> None:
        # A terminal and its shell may each say that it has closed.
        if number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        stop()

    wakeup, before = signal.set_wakeup_fd(-1), {number: signal.signal(number, handle) for number in heeded}
    try:
        yield
    finally:
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        for number, handler in before.items():
            signal.signal(number, handler)


def _watch_for_ctrl_c() -> None:
    """The main thread may be deep in a library, or have its exception swallowed by the compiler's callbacks.

    So another thread gives it a moment to tidy up, and then ends the process, which a run always survives.
    """
    listener, sender = socket.socketpair()
    sender.setblocking(False)

    def wait() -> None:
        while listener.recv(1) != bytes([signal.SIGINT]):
            pass
        interrupted.set()
        time.sleep(_SECONDS_TO_TIDY)
        _stop()

    threading.Thread(target=wait, name="topictk-ctrl-c", daemon=True).start()
    signal.set_wakeup_fd(sender.detach(), warn_on_full_buffer=False)
    signal.signal(signal.SIGINT, _raise)


def _raise(*_: object) -> None:
    interrupted.set()
    # Libraries that are cut short complain with tracebacks.
    sys.unraisablehook = lambda _: None
    logging.disable()
    raise KeyboardInterrupt


def _stop() -> NoReturn:
    """Without waiting for threads, which may be in a long kernel. None of them writes to the run."""
    try:
        start = b"\n" + _SHOW_CURSOR if os.isatty(2) else b""
        os.write(2, start + b"Stopped. Finished fits are kept: run the same command to resume.\n")
    finally:
        os._exit(_INTERRUPTED)


class _Pipe(io.FileIO):
    """When its reader has gone, as `head` does, the work still finishes and gives its own exit status."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Or Python would try the same bytes again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            # Windows reports a closed pipe as EINVAL.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise
            return memoryview(data).nbytes


def _forgiving(stream: TextIO | None) -> TextIO:
    if stream is None:
        return io.StringIO()
    if stream.isatty() and isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    # Windows would write a file or a pipe in its code page, which lacks most scripts.
    return io.TextIOWrapper(pipe, "utf-8", "replace", line_buffering=True)
