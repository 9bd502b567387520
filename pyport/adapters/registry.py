"""Find the adapter for an object. Classes go by name, so that no library is imported."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from pyport.adapters import (
    categorical,
    econometric,
    effects,
    frames,
    hypothesis_tests,
    linear,
    mixed,
    multivariate,
    nonlinear,
    survival,
    tabulated,
    variance,
    wrappers,
)
from pyport.adapters.family import Reader, Reading
from pyport.adapters.users import UsersAdapter, adapter_for
from pyport.comparison.forms import FIT, RELEASED_NAMES, TEST
from pyport.errors import ConversionError

_MODELS = (linear, categorical, nonlinear, econometric, variance, survival, mixed, multivariate)
_OTHERS = (effects, wrappers, hypothesis_tests, tabulated, frames)
FAMILIES = tuple(module.FAMILY for module in (*_MODELS, *_OTHERS))

_READERS = {name: read for family in FAMILIES for name, read in family.readers.items()}
_PLAIN_LIBRARIES = ("builtins", "numpy", "pandas")


def adapted(value: Any) -> Any:
    """A Reading or a plain value in place of a library's object, or None if it has no adapter."""
    if isinstance(value, type) or _library(type(value)) in _PLAIN_LIBRARIES:
        return None
    if (users := adapter_for(*type(value).__mro__)) and callable(users.read):
        try:
            return users_reading(users.read(value), users)
        except Exception as error:
            name = type(value).__name__
            raise ConversionError(f"The adapter for {name} failed: {error!r}") from error
    found = _reader(value)(value)
    if isinstance(found, Reading) and not found.outcome and _library(type(value)) == "statsmodels":
        return replace(found, outcome=linear.outcome(value))
    return found


def users_reading(parts: Mapping[str, Any], adapter: UsersAdapter | None) -> Reading:
    iterative = bool(adapter and adapter.iterative)
    if "statistic" in parts and "p_value" in parts and "std_error" not in parts:
        return Reading(TEST, dict(parts), iterative=iterative)
    fields = {RELEASED_NAMES.get(name, name): part for name, part in parts.items()}
    return Reading(FIT, fields, iterative=iterative)


def _reader(value: Any) -> Reader:
    # statsmodels wraps its results, to put pandas's labels on them.
    is_wrapped = _library(type(value)) == "statsmodels" and hasattr(value, "_results")
    for kind in type(value._results if is_wrapped else value).__mro__:
        if read := _READERS.get(f"{_library(kind)}.{kind.__name__}"):
            return read
    return partial(_by_attributes, library=_library(type(value)))


def _by_attributes(value: Any, library: str) -> Reading | None:
    if library == "sklearn":
        return linear.scikit_learn(value)
    return hypothesis_tests.any_test(value) or linear.any_fit(value, library)


def _library(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]
