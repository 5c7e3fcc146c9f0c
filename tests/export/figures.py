"""Drawing is slow, so most tests of exports write each figure as its data."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from topictk.export.processes import Pools

_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABAQAAAAA3bvkkAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="


def write_figures_as_data(monkeypatch):
    def write(figure, stem, _):
        stem.parent.mkdir(parents=True, exist_ok=True)
        stem.with_suffix(".json").write_text(json.dumps(figure.spec(), allow_nan=False))
        stem.with_suffix(".png").write_bytes(base64.b64decode(_PIXEL))
        return lambda: (10, 10)

    monkeypatch.setattr("topictk.export.build.write_figure", write)
    monkeypatch.setattr("topictk.export.build.started_pools", _threads_only)


@contextmanager
def _threads_only(_):
    with ThreadPoolExecutor(1) as pool:
        yield Pools(pool, pool)
