"""Drawing is slow, so most tests of exports write each figure as its data."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABAQAAAAA3bvkkAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="


def write_figures_as_data(monkeypatch):
    def write(figure, stem, _):
        stem.parent.mkdir(parents=True, exist_ok=True)
        stem.with_suffix(".json").write_text(json.dumps(figure.spec(), allow_nan=False))
        stem.with_suffix(".png").write_bytes(base64.b64decode(_PIXEL))
        return lambda: (10, 10)

    monkeypatch.setattr("topictk.export.build.write_figure", write)
    monkeypatch.setattr(
        "topictk.export.build.Converter", lambda _: mock.Mock(processes=ThreadPoolExecutor(1))
    )
