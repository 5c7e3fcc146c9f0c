"""The model, its variant and its settings."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from topictk.registry import installed
from topictk.report.methods.study import Study, aside, settings
from topictk.report.wording import listed
from topictk.store.results import Sweep


def sentences(study: Study) -> Iterator[str]:
    sweep, backend, features = study.sweep, study.backend(), study.features()
    method, ks, seeds = sweep.method, sweep.tried, max(map(len, sweep.keys.values()))
    model = f"{backend.title or f'the {method.backend} model'}{aside(study.credit(backend))}"
    data = f"{features.summary}{aside(study.credit(features), settings(method.feature_params))}"
    starts = ""
    if seeds > 1 and all(len(fits) == seeds for fits in sweep.keys.values()):
        starts = f", from {seeds} random seeds{' at each k' * (len(ks) > 1)}"
    elif seeds > 1:
        starts = f", from {seeds} random seeds at k = {listed(k for k in ks if len(sweep.keys[k]) == seeds)}"
    if f"found k = {sweep.k} itself" in sweep.choice.reason:
        yield f"We fitted {model} to {data}{starts}, and it found k = {sweep.k} topics itself."
    else:
        yield f"We fitted {model} to {data}, with k = {_values(ks)} topics{starts}."
    if backend.variant:
        yield backend.variant
    changed = _changed(sweep, strings_too=not backend.variant)
    if said := settings(changed):
        others = ", and left the other settings at their defaults" * (len(changed) < len(method.params))
        yield f"We set {said}{others}."
    elif method.params and not changed:
        yield "The model's settings were the defaults."
    if found := settings(_automatic(study, backend.variant)):
        yield f"The automatic settings came to {found}."


def _changed(sweep: Sweep, strings_too: bool) -> dict[str, Any]:
    """The parameters that differ from their defaults: all, if this version's defaults are unknown."""
    params, backend = sweep.method.params, installed().backends.get(sweep.method.backend)
    if backend is None or backend.version != sweep.about.version:
        return params
    fields = backend.params.model_fields.items()
    defaults = {field.alias or name: field.get_default(call_default_factory=True) for name, field in fields}
    return {
        name: value
        for name, value in params.items()
        if value != defaults.get(name) or (strings_too and isinstance(value, str) and value != "auto")
    }


def _automatic(study: Study, variant: str) -> dict[str, Any]:
    """What the fit says that each parameter left at "auto" became, unless the variant has said it."""
    info = study.model.info
    found = {name: info.get(name) for name, value in study.sweep.method.params.items() if value == "auto"}
    return {
        name: float(f"{value:.3g}") if isinstance(value, float) else value
        for name, value in found.items()
        if not (isinstance(value, str) and f" {value.lower()}" in variant.lower())
    }


def _values(ks: list[int]) -> str:
    steps = {after - before for before, after in pairwise(ks)}
    if len(ks) >= 4 and len(steps) == 1:
        return f"{ks[0]} to {ks[-1]}" + ("" if steps == {1} else f" (in steps of {ks[1] - ks[0]})")
    run = sum(k == ks[0] + place for place, k in enumerate(ks))
    return listed([f"{ks[0]} to {ks[run - 1]}", *ks[run:]] if run >= 4 else ks)
