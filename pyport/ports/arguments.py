"""Turn the caller's lists, arrays and pandas objects into checked arrays.

A result may share memory with its argument, so callers never write to one.
"""

import math
from collections.abc import Collection, Sized
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


def as_floats(name: str, value: Any) -> Floats:
    """Numbers of any shape, with NaN for None, `pd.NA` and masked entries."""
    if isinstance(value, pd.DataFrame):
        columns = [as_floats(f"{name}[{key!r}]", column) for key, column in value.items()]
        return np.array(columns).reshape(value.shape[::-1]).T
    if isinstance(getattr(value, "dtype", None), pd.CategoricalDtype):
        raise TypeError(f"{name} must hold numbers, not categories; convert or dummy-code it")
    if isinstance(value, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(value), np.nan, as_floats(name, value.data))
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if array.dtype == object and value is not None:
        array = np.where(pd.isna(array), np.nan, array)
        if all(isinstance(item, Real | np.bool_) for item in array.flat):
            return array.astype(np.float64)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {_describe(array)}")
    return array.astype(np.float64, copy=False)


def _describe(array: NDArray[Any]) -> str:
    strangers = (item for item in array.flat if not isinstance(item, Real))
    return f"values such as {next(strangers, array.dtype)!r}"


def as_vector(name: str, value: Any, *, missing_ok: bool = False) -> Floats:
    array = _flat(name, as_floats(name, value))
    check_finite(name, array, missing_ok=missing_ok)
    return array


def as_sample(name: str, value: Any) -> Floats:
    """A vector in which NaN and infinities are left for the arithmetic to deal with."""
    return _flat(name, as_floats(name, value))


def _flat(name: str, array: NDArray[Any]) -> NDArray[Any]:
    if array.size == 0:
        raise ValueError(f"{name} is empty; it needs at least one value")
    if array.ndim > 2 or (array.ndim == 2 and array.shape[1] != 1):
        raise ValueError(f"{name} must be a vector, but has shape {array.shape}")
    return array.reshape(-1)


def as_matrix(name: str, value: Any, *, missing_ok: bool = False) -> Floats:
    """One row for each observation. A vector is one column."""
    array = _rectangular(name, as_floats(name, value))
    check_finite(name, array, missing_ok=missing_ok)
    return array


def _rectangular(name: str, array: Floats) -> Floats:
    if array.size == 0:
        raise ValueError(f"{name} is empty; it needs at least one row and one column")
    if array.ndim > 2:
        raise ValueError(f"{name} must be a vector or a matrix, but has shape {array.shape}")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def as_new_rows(name: str, value: Any, n_columns: int, *, finite: bool = True) -> Floats:
    """Points to predict at. For a model of several columns, a vector is one point."""
    rows = _rectangular(name, as_floats(name, value))
    if finite:
        check_finite(name, rows)
    if np.ndim(value) == 1 and n_columns > 1:
        rows = rows.T
    if rows.shape[1] != n_columns:
        raise ValueError(
            f"{name} has {rows.shape[1]} columns, but the training data has {n_columns}"
        )
    return rows


def as_labels(name: str, value: Any) -> NDArray[Any]:
    """Class labels of any type. Missing ones stay missing."""
    if isinstance(value, list | tuple) and np.ndim(value) == 1:
        value = pd.Series(value)  # numpy would turn NaN among strings into "nan"
    return _flat(name, np.asarray(value))


def column_names(value: Any, n_columns: int) -> list[str]:
    if isinstance(value, pd.DataFrame):
        return [str(column) for column in value.columns]
    if isinstance(value, pd.Series) and value.name is not None:
        return [str(value.name)]
    return ["x"] if n_columns == 1 else [f"x{j}" for j in range(1, n_columns + 1)]


def in_column_order(name: str, value: Any, columns: list[str] | None) -> Any:
    """A data frame's columns picked by name, where the training data had names."""
    if columns is None or not isinstance(value, pd.DataFrame):
        return value
    value = value.rename(columns=str)
    if list(value.columns) == columns:
        return value
    if absent := [column for column in columns if column not in value.columns]:
        raise ValueError(f"{name} lacks the columns {absent} of the training data")
    return value[columns]


def frame_columns(value: Any) -> list[str] | None:
    return column_names(value, value.shape[1]) if isinstance(value, pd.DataFrame) else None


def check_finite(name: str, array: Floats, *, missing_ok: bool = False) -> None:
    if np.isfinite(array).all():
        return
    if np.isinf(array).any():
        raise ValueError(f"{name} has infinite values; drop or replace them")
    if not missing_ok:
        raise ValueError(f"{name} has missing values (NaN); drop those rows")


def check_same_length(name: str, value: Sized, other: str, length: int) -> None:
    if len(value) != length:
        raise ValueError(f"{name} has length {len(value)}, but {other} has {length}")


def as_weights(name: str, value: Any, other: str, length: int) -> Floats:
    """Finite, non-negative weights that are not all zero. None stands for equal weights."""
    if value is None:
        return np.ones(length)
    weights = as_sample(name, value)
    check_same_length(name, weights, other, length)
    check_weights(name, weights)
    return weights


def as_weights_with_missing(name: str, value: Any, other: str, length: int) -> tuple[Floats, Mask]:
    """Unchecked weights, and which of them are marked as missing, like R's NA.

    A plain NaN is not such a mark: it is far more often the trace of a fault upstream.
    """
    weights = as_sample(name, value)
    check_same_length(name, weights, other, length)
    missing = np.isnan(weights)
    if isinstance(value, np.ma.MaskedArray):
        missing = np.ma.getmaskarray(value).reshape(-1)
    elif missing.any():
        marks = np.asarray(value, dtype=object).reshape(-1)[missing]
        missing[missing] = [mark is None or mark is pd.NA for mark in marks]
    return weights, missing


def check_weights(name: str, weights: Floats) -> None:
    if np.isnan(weights).any():
        raise ValueError(f"{name} has NaN values; drop those rows or give them weights of 0")
    if np.isinf(weights).any():
        raise ValueError(f"{name} has infinite values; weights must be finite")
    if (weights < 0).any():
        raise ValueError(f"{name} has negative values; weights must be 0 or more")
    if not weights.any():
        raise ValueError(f"{name} is all zero; weights need at least one positive value")


def as_number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return float(value)


def as_positive(name: str, value: Any) -> float:
    if as_number(name, value) <= 0:
        raise ValueError(f"{name} must be greater than 0, not {value}")
    return float(value)


def as_count(name: str, value: Any, minimum: int = 1) -> int:
    if not as_number(name, value).is_integer() or value < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value}")
    return int(value)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if not np.isscalar(value) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
