"""Tables as pandas or Polars data frames."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, Literal, TypeAlias

import numpy as np

from topictk.core.errors import InputError, suggest

Library: TypeAlias = Literal["pandas", "polars"]


def data_frame(tables: Mapping[str, Callable[[], dict[str, Any]]], name: str, library: Library) -> Any:
    if name not in tables:
        raise InputError(f"There is no table {name!r} here. {suggest(name, tables)}")
    if library not in ("pandas", "polars"):
        raise InputError(f"library is pandas or polars, not {library!r}.")
    try:
        module = import_module(library)
    except ImportError:
        raise InputError(f"A data frame needs {library}: pip install {library}") from None
    made = tables[name]().items()
    columns = {title: cells.filled(np.nan) if np.ma.isMA(cells) else cells for title, cells in made}
    if library == "polars":
        return module.DataFrame(columns, strict=False, nan_to_null=True)
    # Left to itself, pandas makes floats of topic numbers as soon as one is missing.
    whole = {title: module.array(columns[title], "Int64") for title in ("topic", "seed") if title in columns}
    return module.DataFrame(columns | whole)
