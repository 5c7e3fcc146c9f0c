"""How kernels are compiled: without the GIL, and cached on disk.

A cached kernel is not rebuilt when a kernel that it calls changes in another file, so keep both in one.
"""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Lets sums vectorise but, unlike fastmath=True, keeps infinities and NaN meaningful.
_REORDER = {"reassoc", "contract", "arcp", "nsz"}


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, reorder: bool = False, inline: bool = False) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, reorder: bool = False, inline: bool = False) -> Any:
    """Compile a function over arrays. `reorder` allows the rounding changes that vector sums need."""

    def build(function: Function) -> Function:
        compiled = numba.njit(
            nogil=True,
            error_model="numpy",
            fastmath=_REORDER if reorder else False,
            inline="always" if inline else "never",
        )(function)
        try:
            compiled.enable_caching()
        except RuntimeError:
            _say_once("No folder is writable for compiled code, so set NUMBA_CACHE_DIR to start faster.")
        return cast(Function, compiled)

    return build if function is None else build(function)


@cache
def _say_once(message: str) -> None:
    logging.getLogger("topictk").info(message)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        _say_once("Compiling kernels for this machine. This happens once per install.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
