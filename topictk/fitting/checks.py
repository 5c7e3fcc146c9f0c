"""Checks on what a plugin returns, so that a fault is named where it arises."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cache
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from topictk.core.errors import PluginError
from topictk.core.fit import Fit, View
from topictk.numerics.arrays import Array, Floats, Ints

_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
_OWN_TABLES = {"documents", "passages", "topics", "effects", "trends", "distances"}


def checked_fit(fit: Any, backend: str, rows: int, words: int, k: int) -> tuple[Fit, int]:
    """The fit with `labels` filled in and plain contents, and its k. Give k = 0 to have it found."""
    owner = f"The backend {backend!r}"
    if not isinstance(fit, Fit):
        raise PluginError(f"{owner} returned {type(fit).__name__}, not a Fit.")
    if fit.labels is None and fit.doc_topic is None:
        raise PluginError(f"{owner} returned a Fit with neither labels nor doc_topic.")
    if not k and not 0 < (k := _found_k(fit)) <= (rows if fit.doc_topic is None else k):
        raise PluginError(f"{owner} found {k} topics in {rows} rows. Number them from 0, without gaps.")
    if not isinstance(fit.metric, str | None):
        raise PluginError(f"{owner} returned a metric that is {type(fit.metric).__name__}, not a name.")
    if not isinstance(fit.notes, list | tuple) or not isinstance(fit.views, list | tuple):
        raise PluginError(f"{owner} returned notes or views that are not a list.")
    doc_topic = None if fit.doc_topic is None else checked_shares(fit.doc_topic, owner, rows, k)
    if fit.labels is None and doc_topic is not None:
        labels = top_topics(doc_topic)
    else:
        labels = checked_labels(fit.labels, owner, rows, k)
    topic_word = None if fit.topic_word is None else _weights(fit.topic_word, owner, "topic_word", (k, words))
    views = [_checked_view(view, owner, k) for view in fit.views]
    if len({view.name for view in views}) < len(views):
        raise PluginError(f"{owner} returned two views with one name.")
    arrays, info = plain_arrays(fit.arrays, owner), plain_info(fit.info, owner)
    if "linkage" in arrays and not is_tree(arrays["linkage"], rows):
        raise PluginError(f"{owner} returned a linkage that is not SciPy's matrix over all {rows} rows.")
    return Fit(labels, doc_topic, topic_word, arrays, info, fit.metric, views, list(map(str, fit.notes))), k


def checked_tables(fit: Any, backend: str, words: int, k: int) -> Fit:
    """A fit in blocks, which has nothing for each row."""
    if isinstance(fit, Fit):
        fit = replace(fit, labels=np.zeros(0, np.int32), doc_topic=None)
    return replace(checked_fit(fit, backend, 0, words, k)[0], labels=None)


def checked_prediction(found: Any, backend: str, rows: int, k: int) -> tuple[Ints, Floats | None]:
    """Labels, and shares if there are any."""
    owner = f"The predict method of {backend!r}"
    if np.ndim(found) == 1:
        return checked_labels(found, owner, rows, k), None
    shares = checked_shares(found, owner, rows, k)
    return top_topics(shares), shares


def top_topics(shares: Floats) -> Ints:
    return np.where(shares.any(axis=1), shares.argmax(axis=1), -1).astype(np.int32)


def checked_labels(value: Any, owner: str, rows: int, k: int) -> Ints:
    labels = np.asarray(value)
    if labels.shape != (rows,) or labels.dtype.kind not in "iu":
        raise PluginError(f"{owner} returned labels of {labels.dtype} {labels.shape}, not {rows} integers.")
    if rows and (labels.min() < -1 or labels.max() >= k):
        span = f"{labels.min()} to {labels.max()}"
        raise PluginError(f"{owner} returned labels from {span}. For k = {k} they run from -1 to {k - 1}.")
    return labels.astype(np.int32, copy=False)


def checked_shares(value: Any, owner: str, rows: int, k: int) -> Floats:
    shares = _weights(value, owner, "doc_topic", (rows, k))
    sums = shares.sum(axis=1)
    if ((sums > 0) & (np.abs(sums - 1) > 1e-3)).any():
        raise PluginError(f"{owner} returned doc_topic with rows that don't sum to 1.")
    return shares


def is_tree(linkage: Array, leaves: int) -> bool:
    if linkage.dtype.kind != "f" or linkage.shape != (leaves - 1, 4):
        return False
    children = linkage[:, :2]
    joins_each_once = np.array_equal(np.sort(children, axis=None), np.arange(2 * leaves - 2))
    in_order = (children.max(axis=1, initial=0) < leaves + np.arange(leaves - 1)).all()
    return bool(joins_each_once and in_order and np.isfinite(linkage).all())


def plain_arrays(arrays: Any, owner: str) -> dict[str, Array]:
    if not isinstance(arrays, Mapping):
        raise PluginError(f"{owner} returned arrays as {type(arrays).__name__}, not a dict.")
    for name, array in arrays.items():
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise PluginError(f"{owner} named an array {name!r}. Use lower-case letters, digits and _.")
        if not isinstance(array, np.ndarray) or array.dtype.kind not in "biuf":
            raise PluginError(f"{owner} returned arrays[{name!r}], which is not a NumPy array of numbers.")
    return {name: np.asarray(array, array.dtype.newbyteorder("="), "C") for name, array in arrays.items()}


def plain_info(info: Any, owner: str) -> dict[str, Any]:
    if not isinstance(info, dict):
        raise PluginError(f"{owner} returned info as {type(info).__name__}, not a dict.")
    return dict(_plain_json(info, owner, "info"))


def _plain_json(value: Any, owner: str, what: str) -> Any:
    """The value as it will be after saving and loading, so that a fresh fit and a stored one behave alike."""
    try:
        return json.loads(json.dumps(value, allow_nan=False, default=_from_numpy))
    except (TypeError, ValueError) as error:
        raise PluginError(f"{owner} returned {what} that can't be saved as JSON: {error}") from None


def _from_numpy(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}.")


def _found_k(fit: Fit) -> int:
    if fit.doc_topic is not None:
        return int(np.shape(fit.doc_topic)[1]) if np.ndim(fit.doc_topic) == 2 else 1
    labels = np.asarray(fit.labels)
    return max(int(labels.max(initial=0)) + 1, 1) if labels.dtype.kind in "iu" else 1


def _weights(value: Any, owner: str, what: str, shape: tuple[int, int]) -> Floats:
    weights = np.asarray(value)
    if weights.dtype.kind not in "biuf":
        raise PluginError(f"{owner} returned {what} as {type(value).__name__}, not a dense array of numbers.")
    if weights.shape != shape:
        raise PluginError(f"{owner} returned {what} with the shape {weights.shape}, not {shape}.")
    weights = weights.astype(np.float32, copy=False)
    if not (weights.min(initial=0) >= 0 and np.isfinite(weights.max(initial=0))):
        raise PluginError(f"{owner} returned {what} with a negative, infinite or NaN value.")
    return weights


def _checked_view(view: Any, owner: str, k: int) -> View:
    if not isinstance(view, View):
        raise PluginError(f"{owner} returned {type(view).__name__} among its views, not a View.")
    fields = _plain_json(asdict(view), owner, f"the view {view.name!r}")
    try:
        plain = _view_fields().validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise PluginError(
            f"{owner} returned the view {view.name!r}. Its {first['loc'][0]}: {first['msg']}."
        ) from None
    if fault := view_fault(plain, k):
        raise PluginError(f"{owner} returned the view {view.name!r}, {fault}.")
    return plain


@cache
def _view_fields() -> TypeAdapter[View]:
    return TypeAdapter(View)


def view_fault(view: View, k: int) -> str | None:
    if not _NAME.fullmatch(view.name) or view.name in _OWN_TABLES:
        return f"whose name must be lower-case letters, digits and _, and none of {sorted(_OWN_TABLES)}"
    if len({len(column) for column in view.columns.values()}) != 1:
        return "whose columns differ in length"
    if any(isinstance(cell, list | dict) for column in view.columns.values() for cell in column):
        return "whose cells hold more than numbers and strings"
    for name in (*view.topic_columns, view.x, view.y, view.color, view.panel):
        if name is not None and name not in view.columns:
            return f"which has no column {name!r}"
    if view.chart != "table" and (view.x is None or view.y is None):
        return "whose chart needs x and y"
    for name in view.topic_columns:
        if not all(isinstance(topic, int) and 0 <= topic < k for topic in view.columns[name]):
            return f"whose column {name!r} holds more than topic numbers"
    return None
