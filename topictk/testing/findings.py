"""What all the checks share: gathering faults, comparing results, and the checks of a declaration."""

import dataclasses
import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import numpy as np
import scipy.sparse as sp

from topictk.api.arguments import checked_params
from topictk.core.component import Component
from topictk.core.errors import PluginError
from topictk.numerics.threads import Workers
from topictk.registry import KINDS, Catalogue, installed, summary
from topictk.registry.hooks import declaration_fault

C = TypeVar("C", bound=Component)

THREADS = (
    "It gives another result on 3 threads than on 1. Cut the work into blocks by the data, with `blocks`, "
    "never by `workers.threads`, and add up the results in the blocks' order."
)
CHANGED_INPUT = "It changed its input, which others share. Copy an array before you write to it."
MANY_THREADS = Workers(3)

# Words that the config and the Python API use beside a component's own parameters.
_RESERVED = {
    "backends": ("k", "seed", "threads", "features", "registry", "grid"),
    "scores": ("name", "label", "model", "corpus", "others", "threads", "registry"),
    "features": ("name", "grid"),
}


class Findings(Generic[C]):
    """The faults found in one component. Leaving its `with` block raises them."""

    def __init__(self, given: C | str, kind: str, catalogue: Catalogue[C]) -> None:
        self.component = catalogue[given] if isinstance(given, str) else given
        if fault := declaration_fault(self.component, KINDS[kind]):
            raise AssertionError(f"What was given to check {fault}")
        self.registry = installed().including(self.component)
        self._kind, self._noun = kind, catalogue.kind
        self._faults: dict[str, None] = {}
        self._cause: Exception | None = None
        self.expect(summary(self.component), "It has no docstring, whose first line is its help. Write one.")

    def __enter__(self) -> C:
        return self.component

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception):
            self._failed("Its first use", error)
        if self._faults and (error is None or isinstance(error, Exception)):
            listed = "".join(f"\n- {fault}" for fault in self._faults)
            raise AssertionError(
                f"The {self._noun} {self.component.name!r} failed its check:{listed}"
            ) from self._cause

    def expect(self, holds: object, fault: str) -> bool:
        if not holds:
            self._faults[fault] = None
        return bool(holds)

    @contextmanager
    def trying(
        self, what: str, mend: str = "", *, may_raise: tuple[type[Exception], ...] = ()
    ) -> Iterator[None]:
        """An exception in the block is one more fault, and the other checks go on."""
        try:
            yield
        except may_raise:
            pass
        except Exception as error:
            self._failed(what, error, mend)

    def params(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The parameters as JSON, which is how the store and Dask's workers get them."""
        declared = self.component.params
        for key in declared.model_fields.keys() & _RESERVED.get(self._kind, ()):
            self.expect(False, f"Its parameter {key!r} has a name that topictk uses itself. Rename it.")
        params = checked_params(self.component, given)
        with self.trying("Describing its parameters", "Give them types that JSON can hold."):
            declared.model_json_schema()
            same = checked_params(self.component, params) == params
            self.expect(
                same, "Its parameters change when validated twice. Make each validator keep its output."
            )
        return params

    def _failed(self, what: str, error: Exception, mend: str = "") -> None:
        self._cause = self._cause or error
        said = f"{what} raised {type(error).__name__}: {error}"
        said += "" if said.endswith((".", "?")) else "."
        self._faults[f"{error if isinstance(error, PluginError) else said} {mend}".strip()] = None


def digest(value: object) -> str:
    """A hash of every bit of some records, arrays and JSON."""
    return hashlib.sha256(b"\0".join(_parts(value))).hexdigest()


def _parts(value: Any) -> Iterator[bytes]:
    if sp.issparse(value):
        rows = value.tocsr()
        value = [rows.shape, rows.indptr, rows.indices, rows.data]
    elif dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, dict):
        value = sorted(value.items())
    if isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)
    else:
        yield repr(value).encode()


def dense(matrix: Any) -> Any:
    return matrix.toarray() if sp.issparse(matrix) else np.asarray(matrix)
