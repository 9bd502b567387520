"""The kinds of value that a recipe's holes take. A hole's name gives its kind, unless `takes` does.

tests/recipes generates values of each kind, and the search offers a recipe for no others.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.values import lazy_pandas as pd


@dataclass(frozen=True)
class Kind:
    text: str
    fits: Callable[[Any], Any]
    holes: str = ""  # the names that have it by default


def numbers(value: Any) -> np.ndarray:
    """As doubles, with NaN for what is missing. Text and factors are a TypeError."""
    plain = np.asarray(value)
    if plain.dtype == object and all(_is_number(one) for one in plain[~pd.isna(plain)]):
        plain = np.where(pd.isna(plain), np.nan, plain).astype(float)
    if plain.dtype.kind not in "biuf" or _is_factor(value):
        raise TypeError("not numbers")
    return plain.astype(float)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_)


def _is_factor(value: Any) -> bool:
    return str(getattr(value, "dtype", "")) == "category"


def _is_array(value: Any, *dimensions: int) -> bool:
    try:
        found = numbers(value)
    except TypeError:
        return False
    return found.ndim in dimensions and found.size > 0 and not _are_flags(value, found.ndim)


def _is_data(value: Any, *dimensions: int) -> bool:
    return _is_array(value, *dimensions) and bool(
        np.isfinite(numbers(value)).any() and not np.isinf(numbers(value)).any()
    )


def _is_finite(value: Any, *dimensions: int) -> bool:
    return _is_array(value, *dimensions) and bool(np.isfinite(numbers(value)).all())


def _is_whole(value: Any, *dimensions: int, least: float = -np.inf) -> bool:
    return _is_finite(value, *dimensions) and bool(
        np.all((numbers(value) % 1 == 0) & (numbers(value) >= least))
    )


def _is_text(value: Any) -> bool:
    plain = np.asarray(value, object)
    present = plain[~pd.isna(plain)] if plain.ndim == 1 else ()
    return len(present) > 0 and all(isinstance(one, str) for one in present)


def _are_flags(value: Any, *dimensions: int) -> bool:
    plain = np.asarray(value, object)
    present = plain[~np.asarray(pd.isna(plain))] if plain.ndim in dimensions else ()
    return len(present) > 0 and all(isinstance(one, bool | np.bool_) for one in present)


def _are_shares(value: Any) -> bool:
    return _is_data(value, 0, 1) and not np.any((numbers(value) < 0) | (numbers(value) > 1))


def _is_fit(value: Any, *classes: str) -> bool:
    model = getattr(value, "model", None) if "statsmodels" in sys.modules else None
    return type(model).__name__ in classes and getattr(value, "cov_type", "") == "nonrobust"


def _is_other_fit(value: Any) -> bool:
    family = type(getattr(getattr(value, "model", None), "family", None)).__name__
    return _is_fit(value, "Logit") or (_is_fit(value, "GLM") and family in ("Binomial", "Poisson"))


KINDS = {
    "vector": Kind(
        "a vector of numbers, none infinite and not all missing",
        lambda v: _is_data(v, 1),
        "x y w counts series grid at inside dozen point place distinct others gaps shares",
    ),
    "data": Kind("a vector or a matrix", lambda v: _is_data(v, 1, 2)),
    "addends": Kind("data, or truth values", lambda v: _is_data(v, 1, 2) or _are_flags(v, 1, 2)),
    "steps": Kind("a vector, also of truth values", lambda v: _is_data(v, 1) or _are_flags(v, 1)),
    "cells": Kind("a matrix, also of truth values", lambda v: _is_data(v, 2) or _are_flags(v, 2)),
    "points": Kind("a vector, or one number", lambda v: _is_data(v, 0, 1)),
    "array": Kind("numbers of any shape, also infinite ones", lambda v: _is_array(v, 0, 1, 2)),
    "parameter": Kind("a finite number, or a vector of them", lambda v: _is_finite(v, 0, 1)),
    "values": Kind(
        "a vector of numbers or of text",
        lambda v: _is_data(v, 1) or (_is_text(v) and not _is_factor(v)),
    ),
    "anything": Kind(
        "a number or a string, or a vector of either",
        lambda v: _is_array(v, 0, 1) or isinstance(v, str) or (_is_text(v) and not _is_factor(v)),
    ),
    "probabilities": Kind("one or more numbers from 0 to 1", _are_shares, "probs"),
    "tallies": Kind("a vector of counts", lambda v: _is_whole(v, 1, least=0), "wins trials"),
    "breaks": Kind(
        "two or more increasing numbers",
        lambda v: _is_array(v, 1) and len(v) > 1 and np.all(np.diff(numbers(v)) > 0),
        "breaks",
    ),
    "flags": Kind("a vector of truth values", lambda v: _are_flags(v, 1), "flags"),
    "number": Kind("a finite number", lambda v: _is_finite(v, 0), "a b low high share"),
    "fraction": Kind(
        "a number above 0 and below 1", lambda v: _is_finite(v, 0) and 0 < v < 1, "p span"
    ),
    "whole": Kind("a whole number", lambda v: _is_whole(v, 0)),
    "count": Kind("a whole number from 1", lambda v: _is_whole(v, 0, least=1), "k odd size"),
    "matrix": Kind(
        "a matrix of numbers, none infinite and not all missing", lambda v: _is_data(v, 2), "m"
    ),
    "square": Kind(
        "a square matrix of finite numbers",
        lambda v: _is_finite(v, 2) and len(set(np.shape(v))) == 1,
        "square apart",
    ),
    "table": Kind(
        "a matrix of counts, at least 2 by 2",
        lambda v: _is_whole(v, 2, least=0) and min(np.shape(v)) > 1,
        "tab",
    ),
    "groups": Kind(
        "a vector of labels: text, numbers, truth values or categories",
        lambda v: _is_text(v) or _is_data(np.asarray(v), 1) or _are_flags(v, 1),
        "g h",
    ),
    "labels": Kind(
        "distinct strings",
        lambda v: _is_text(v) and len(set(v)) == len(v) and not pd.isna(np.asarray(v)).any(),
        "levels bins",
    ),
    "text": Kind(
        "a Series of text", lambda v: pd.is_series(v) and _is_text(v), "s written european"
    ),
    "string": Kind(
        "one string, not empty",
        lambda v: isinstance(v, str) and v != "",
        "pattern word layout side",
    ),
    "replacement": Kind("one string", lambda v: isinstance(v, str)),
    "dates": Kind(
        "a Series of dates or times with no zone",
        lambda v: pd.is_series(v) and isinstance(v.dtype, np.dtype) and v.dtype.kind == "M",
        "dates starts",
    ),
    "frame": Kind("a DataFrame with rows", lambda v: pd.is_frame(v) and len(v) > 0, "d e data"),
    "column": Kind("the name of a column", lambda v: isinstance(v, str), "key col by"),
    "columns": Kind("the name of a column, or a list of them", lambda v: _is_text(np.ravel(v))),
    "formula": Kind("a formula", lambda v: "~" in v, "formula binary counted positive"),
    "function": Kind("a function from a vector to a number", callable, "f"),
    "linear": Kind("a fit by OLS or WLS", lambda v: _is_fit(v, "OLS", "WLS"), "fit"),
    "model": Kind(
        "a fit by OLS, WLS or Logit, or a binomial or Poisson GLM",
        lambda v: _is_fit(v, "OLS", "WLS") or _is_other_fit(v),
    ),
}
KIND_OF_HOLE = {hole: name for name, kind in KINDS.items() for hole in kind.holes.split()}
