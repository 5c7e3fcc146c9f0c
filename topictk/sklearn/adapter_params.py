"""A scikit-learn estimator's parameters, declared as a backend's."""

import math
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, create_model
from sklearn.base import clone

from topictk.core.component import Params

Scalar: TypeAlias = bool | int | float | str | None

_WORDS = {"true": True, "false": False, "none": None, "null": None, "~": None}


def params_of(estimator: Any, withheld: Collection[str]) -> type[Params]:
    """A field for each parameter. Where the estimator's value is not JSON, None stands for it."""
    owner = type(estimator).__name__
    fields: dict[str, Any] = {
        name: (
            Annotated[Scalar, BeforeValidator(partial(_accepted, estimator, name))],
            Field(value if is_scalar(value) else None, description=f"{name}, as {owner} defines it."),
        )
        for name, value in estimator.get_params(deep=False).items()
        if name not in withheld
    }
    return create_model(f"{owner}Params", __base__=Params, **fields)


def configured(estimator: Any, params: Params) -> Any:
    """An unfitted copy of the estimator, with these parameters."""
    own = estimator.get_params(deep=False)
    given = {name: value for name, value in params if value is not None or is_scalar(own[name])}
    return clone(estimator).set_params(**given)


def is_scalar(value: object) -> bool:
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, bool | int | str | None)


def _accepted(estimator: Any, name: str, given: object) -> object:
    """The first reading of the value that the estimator's own constraints allow."""
    if isinstance(given, np.generic):
        given = given.item()
    if not is_scalar(given):
        raise ValueError("give a finite number, a word, true, false or null")
    if given is None and not is_scalar(estimator.get_params(deep=False)[name]):
        return None
    faults = []
    for value in _readings(given):
        trial = clone(estimator).set_params(**{name: value})
        try:
            if hasattr(trial, "_parameter_constraints"):
                trial._validate_params()
        except ValueError as error:
            faults.append(str(error))
        else:
            return value
    raise ValueError(faults[0])


def _readings(given: object) -> list[object]:
    """A config hands over "5", "0.5" and "true" as text."""
    if not isinstance(given, str):
        return [given]
    readings: list[object] = [_WORDS[given.lower()]] if given.lower() in _WORDS else []
    for number in (int, float):
        with suppress(ValueError):
            readings.append(number(given))
    return [*filter(is_scalar, readings), given]
