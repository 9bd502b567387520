"""Read any Python scalar, sequence, array or column as elements of one kind, with missing marks.

Conversion to R and comparison both start here, so they agree on what a value is.
"""

from __future__ import annotations

import datetime
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from pyport.values import lazy_pandas as pd
from pyport.values.tree import NA_DOUBLE, is_na

# pandas has one missing value, which reaches R as NA. A true NaN from R keeps this payload while
# it is in a column, so that it goes back as NaN.
COLUMN_NAN = np.array(0x7FF8_0000_0000_0001, dtype="<u8").view("<f8")[()]

# bool comes before int, and timedelta64 before integer, because each is a subclass of the other.
_SCALAR_KINDS: tuple[tuple[tuple[type, ...], str], ...] = (
    ((type(None), type(np.ma.masked)), "missing"),
    ((bool, np.bool_), "logical"),
    ((datetime.timedelta, np.timedelta64), "duration"),
    ((int, np.integer), "integer"),
    ((float, np.floating, Decimal, Fraction), "double"),
    ((complex, np.complexfloating), "complex"),
    ((str,), "text"),
    ((datetime.date, np.datetime64), "time"),
)
NUMBERS = ("integer", "double", "complex")
MARGINS = ("display_error", "noise", "slack")

_ARRAY_KINDS = {"b": "logical", "i": "integer", "u": "integer", "f": "double", "c": "complex"}
_ARRAY_KINDS |= {"M": "time", "m": "duration"}
_FILLERS = {"logical": False, "integer": 0, "double": NA_DOUBLE, "complex": NA_DOUBLE, "text": ""}


@dataclass(frozen=True)
class Vector:
    """Elements of one kind, in any shape.

    The kinds are logical, integer, double, complex, text, factor, time and duration. Doubles mark
    missing elements with NaN and times with NaT; the others use `missing`.
    """

    kind: str
    values: np.ndarray
    missing: np.ndarray | None = None
    levels: tuple[str, ...] = ()  # a factor's `values` are positions in these
    ordered: bool = False
    zone: datetime.tzinfo | None = None  # a time's `values` are in UTC whatever this is
    nan_is_na: bool = False
    rounded: bool = False  # some element had more digits than a double holds
    # How far each element may be from the number that it stands for, if that is known:
    display_error: np.ndarray | None = None  # because it was rounded to be shown
    noise: np.ndarray | None = None  # because of rounding noise, as measured
    slack: np.ndarray | None = None  # because an iterative fit stopped short of its optimum
    percent: bool = False  # whether it was shown with a percent sign
    value_labels: tuple[tuple[Any, str], ...] = ()  # what its codes stand for, as in SPSS and Stata

    def is_missing(self) -> np.ndarray:
        if self.kind in ("double", "complex", "time", "duration"):
            return np.isnan(self.values)
        return np.zeros(self.values.shape, bool) if self.missing is None else self.missing

    def is_true_nan(self) -> np.ndarray:
        """Where an element is NaN to R, and not NA."""
        if self.kind not in ("double", "complex"):
            return np.zeros(self.values.shape, bool)
        doubles = np.asarray(self.values.real, dtype=np.float64)
        if self.nan_is_na:
            return doubles.view(np.uint64) == COLUMN_NAN.view(np.uint64)
        return np.isnan(doubles) & ~is_na(doubles)

    def rearranged(self, how: Any) -> Vector:
        """The same indexing or reshaping applied to the values and to all that goes with them."""
        arrays = {name: getattr(self, name) for name in ("values", "missing", *MARGINS)}
        moved = {name: how(array) for name, array in arrays.items() if array is not None}
        return Vector(**vars(self) | moved)  # replace() takes several times as long


def as_vector(value: Any) -> Vector | None:
    """None if the value is not made of scalars of one kind. A scalar has no dimensions."""
    if is_scalar_type(type(value)):
        vector = _from_items([value])
        return vector and vector.rearranged(lambda array: array.reshape(()))
    if pd.is_imported() and isinstance(
        value, pd.Series | pd.Index | pd.api.extensions.ExtensionArray
    ):
        vector = _from_column(value)
        return vector and replace(vector, nan_is_na=True)
    if isinstance(value, np.ndarray):
        return _from_array(value)
    if isinstance(value, range):
        return Vector("integer", np.arange(value.start, value.stop, value.step))
    if isinstance(value, list | tuple) and value:
        return _from_items(value)
    return None


def label_text(label: Any) -> str:
    """A name, key or category as R would spell it."""
    if isinstance(label, str):
        return str(label)
    if isinstance(label, bool | np.bool_):
        return "TRUE" if label else "FALSE"
    if isinstance(label, float | np.floating):
        return "NA" if label != label else f"{label:.15g}".replace("inf", "Inf")
    if isinstance(label, pd.Interval):
        opening, closing = "(["[label.closed_left], ")]"[label.closed_right]
        return f"{opening}{label_text(label.left)},{label_text(label.right)}{closing}"
    if isinstance(label, datetime.datetime) and label == label:
        return str(label.replace(tzinfo=None)).removesuffix(" 00:00:00")
    if isinstance(label, tuple):
        return ".".join(map(label_text, label))
    return "NA" if label is None or label is pd.NA or label is pd.NaT else str(label)


def is_default_index(index: pd.Index) -> bool:
    """Whether an index only counts from 0, and so labels nothing."""
    return is_counter(index) and index.equals(pd.RangeIndex(len(index)))


def is_counter(index: pd.Index) -> bool:
    """Whether an index may be row numbers: whole numbers that nobody gave a name."""
    return index.name is None and (index.dtype.kind in "iu" or len(index) == 0)


def _from_column(column: Any) -> Vector | None:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = pd.Categorical(column).codes
        levels = tuple(map(label_text, dtype.categories))
        return Vector("factor", codes, codes < 0, levels, bool(dtype.ordered))
    if isinstance(dtype, pd.DatetimeTZDtype):
        return Vector("time", pd.DatetimeIndex(column).tz_convert(None).to_numpy(), zone=dtype.tz)
    if isinstance(dtype, np.dtype):
        return _from_array(np.asarray(column))
    missing = np.asarray(pd.isna(column))
    if isinstance(dtype, pd.StringDtype):
        if dtype.storage == "python":
            return Vector("text", column.to_numpy(dtype=object, na_value=""), missing)
        # Equal strings become one object, which saves most of a long column's time and memory.
        codes, distinct = pd.factorize(pd.array(column, copy=False))
        return Vector("text", np.append(distinct.to_numpy(dtype=object), "")[codes], missing)
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        filled = column.to_numpy(dtype=dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return _from_array(np.ma.MaskedArray(filled, missing))
    return _from_array(column.to_numpy(dtype=object))


def _from_array(array: np.ndarray) -> Vector | None:
    values = np.asarray(array)
    mask = np.ma.getmaskarray(array) if np.ma.is_masked(array) else None
    if values.dtype.kind in "UT":
        values = values.astype(object)
    if values.dtype == object:
        found = _from_items(values.ravel().tolist()) if values.size else Vector("text", values)
        if found is None:
            return None
        vector = found.rearranged(lambda flat: flat.reshape(values.shape))
    elif values.dtype.kind in _ARRAY_KINDS:
        vector = Vector(_ARRAY_KINDS[values.dtype.kind], values)
        if vector.kind == "double" and values.itemsize > 8:
            doubles = values.astype(np.float64)
            exact = np.array_equal(doubles, values, equal_nan=True)
            vector = Vector("double", doubles, rounded=not exact)
    else:
        return None
    if mask is None:
        return vector
    if vector.kind in ("time", "duration"):
        return replace(vector, values=np.where(mask, values.dtype.type("NaT"), vector.values))
    if vector.kind in ("double", "complex"):
        return replace(vector, values=np.where(mask, NA_DOUBLE, vector.values))
    return replace(vector, missing=mask | vector.is_missing())


def is_scalar_type(python_type: type) -> bool:
    return _scalar_kind(python_type) != "other"


@lru_cache
def _scalar_kind(python_type: type) -> str:
    if pd.is_imported() and python_type in (type(pd.NA), type(pd.NaT)):
        return "missing"
    return next((kind for types, kind in _SCALAR_KINDS if issubclass(python_type, types)), "other")


def _from_items(items: Any) -> Vector | None:
    kind_of = {python_type: _scalar_kind(python_type) for python_type in set(map(type, items))}
    kinds = set(kind_of.values())
    if "other" in kinds:
        return None
    missing = None
    # pandas marks gaps among text, logicals and times with a float NaN.
    nan_marks_gaps = "double" in kinds and not kinds <= {*NUMBERS, "missing"}
    if "missing" in kinds or nan_marks_gaps:
        gaps = [
            kind_of[type(item)] == "missing" or (nan_marks_gaps and item != item) for item in items
        ]
        kinds = {kind_of[type(item)] for item, gap in zip(items, gaps, strict=True) if not gap}
        missing = np.array(gaps)
    if len(kinds) > 1 and not kinds <= set(NUMBERS):
        return None
    kind = max(kinds, key=NUMBERS.index) if len(kinds) > 1 else next(iter(kinds), "logical")
    if missing is not None:
        filler = _FILLERS.get(kind)
        items = [filler if gap else item for item, gap in zip(items, gaps, strict=True)]
    if kind == "time":
        return _from_times(items)
    if kind == "duration":
        return Vector(kind, pd.to_timedelta(list(items)).to_numpy())
    if kind == "integer":
        fits = min(items) >= -(2**63) and max(items) < 2**63
        return Vector(kind, np.array(items, dtype=np.int64 if fits else object), missing)
    if kind == "double":
        doubles = np.array(items, dtype=np.float64)
        rounded = kind_of.keys() != {float} and any(
            item == item and item != double
            for item, double in zip(items, doubles.tolist(), strict=True)
        )
        return Vector(kind, doubles, rounded=rounded)
    if kind == "complex":
        return Vector(kind, np.array(items, dtype=np.complex128))
    return Vector(kind, np.array(items, dtype=bool if kind == "logical" else object), missing)


def _from_times(items: Any) -> Vector:
    present = [item for item in items if item is not None]
    if all(type(item) is datetime.date or _is_day(item) for item in present):
        return Vector("time", np.array(items, dtype="datetime64[D]"))
    moments = pd.to_datetime(list(items), utc=True).tz_convert(None).to_numpy()
    return Vector("time", moments, zone=getattr(present[0], "tzinfo", None) or datetime.UTC)


def _is_day(item: Any) -> bool:
    return isinstance(item, np.datetime64) and np.datetime_data(item.dtype)[0] == "D"
