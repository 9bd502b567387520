"""Python values as R values."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyport.errors import ConversionError
from pyport.values import lazy_pandas as pd
from pyport.values import origins, times
from pyport.values.containers import MATRIX_FLAG, Formula, Handle, LabelledArray, RList
from pyport.values.limits import check_limits
from pyport.values.tree import NA_DOUBLE, NA_INTEGER, NULL, Node, integers, text
from pyport.values.vectors import Vector, as_vector, is_counter, is_default_index, label_text


def to_r(value: Any, session_id: object = None) -> Node:
    """`session_id` stands for the R state at hand: handles made in any other are refused."""
    if type(value) is float:
        return Node("double", np.array([value]))
    check_limits(value)
    return _convert(value, session_id)


def _convert(value: Any, session_id: object) -> Node:
    return origins.restore(value, _by_type(value, session_id))


def _by_type(value: Any, session_id: object) -> Node:
    if value is None:
        return NULL
    if isinstance(value, Handle):
        if value._session_id is not session_id:
            raise ConversionError(
                f"{value!r} belongs to another R session or test, or to an R that has since been "
                "restarted. Create it again."
            )
        return Node("handle", attributes={"key": integers([value._key])})
    if isinstance(value, Formula):
        return text([value.code]).with_attributes({"class": text(["pyport_formula"])})
    if isinstance(value, bytes | bytearray):
        return Node("raw", np.frombuffer(bytes(value), np.uint8))
    if isinstance(value, os.PathLike):
        return text([os.fsdecode(value)])
    if isinstance(value, Mapping):
        children = [_convert(child, session_id) for child in value.values()]
        return Node("list", children, {"names": _names(value)})
    if isinstance(value, pd.DataFrame):
        return _frame(value, session_id)
    node = _elements(value, session_id)
    if isinstance(value, pd.Series) and not is_default_index(value.index):
        return node.with_attributes({"names": _names(value.index)})
    if isinstance(value, np.ndarray) and value.ndim > 1:
        node = node.with_attributes({"dim": integers(value.shape)})
    if isinstance(value, LabelledArray) and value.dimnames:
        axes = [NULL if labels is None else text(labels) for labels in value.dimnames]
        node = node.with_attributes({"dimnames": Node("list", axes)})
    return node


def _elements(value: Any, session_id: object) -> Node:
    vector = None if isinstance(value, RList) else as_vector(value)
    if vector is not None:
        return _vector(vector.rearranged(lambda array: array.ravel(order="F")))
    if isinstance(value, np.ndarray | pd.Series) and value.dtype == object:
        value = np.asarray(value).ravel(order="F").tolist()
    if isinstance(value, list | tuple):
        return Node("list", [_convert(child, session_id) for child in value])
    described = type(value).__name__ + (f" of {value.dtype}" if hasattr(value, "dtype") else "")
    raise ConversionError(
        f"A Python {described} has no R form. Convert it to numbers, text, dates, a list, a dict, "
        "an array or a DataFrame."
    )


def _vector(vector: Vector) -> Node:
    kind, values = vector.kind, vector.values
    if vector.rounded:
        raise ConversionError(
            "A number has more digits than R's doubles hold. Round it with float(), or send text."
        )
    if kind == "double":
        values = values.astype(np.float64, copy=False)
        if vector.nan_is_na and (gaps := vector.is_missing()).any():
            values = np.where(gaps, np.where(vector.is_true_nan(), np.nan, NA_DOUBLE), values)
        return Node(kind, values)
    if kind == "complex":
        return Node(kind, values.astype(np.complex128, copy=False))
    if kind == "text":
        return text(np.where(vector.is_missing(), None, values).tolist())  # type: ignore[call-overload]
    if kind == "time":
        return _times(vector)
    if kind == "duration":
        attributes = {"class": text(["difftime"]), "units": text(["secs"])}
        return Node("double", times.to_seconds(values), attributes)
    if kind == "factor":
        if len(set(vector.levels)) < len(vector.levels):
            raise ConversionError("Two categories have the same text, which R's levels cannot.")
        classes = ["ordered", "factor"] if vector.ordered else ["factor"]
        codes = integers(_mark_missing(vector, values.astype(np.int32) + 1))
        return codes.with_attributes({"levels": text(vector.levels), "class": text(classes)})
    present = values if vector.missing is None else values[~vector.missing]
    if kind == "integer" and present.size and max(int(present.max()), -int(present.min())) >= 2**31:
        return _wide_integers(vector, present)
    return Node(kind, _mark_missing(vector, values.astype(np.int32)))


def _mark_missing(vector: Vector, codes: np.ndarray) -> np.ndarray:
    return codes if vector.missing is None else np.where(vector.missing, NA_INTEGER, codes)


def _wide_integers(vector: Vector, present: np.ndarray) -> Node:
    """R's integers have 32 bits, one value of which means NA. Wider ones go as doubles."""
    for number in present[(present > 2**53) | (present < -(2**53))].tolist():
        if number.bit_length() > 1023 or int(float(number)) != number:
            shown = number if number.bit_length() < 100 else "given"
            raise ConversionError(
                f"R has no exact form of the integer {shown}. Send it as text, or as a float."
            )
    return Node("double", np.where(vector.is_missing(), NA_DOUBLE, vector.values.astype(float)))


def _times(vector: Vector) -> Node:
    seconds, gaps = times.to_seconds(vector.values), vector.is_missing()
    unit = np.datetime_data(vector.values.dtype)[0]
    # pandas has no unit of a day: its dates are midnights, in seconds, with no zone.
    if vector.zone is None and unit in "YMWDs" and not (seconds[~gaps] % 86_400).any():
        days = np.where(gaps, NA_DOUBLE, seconds / 86_400)
        return Node("double", days, {"class": text(["Date"])})
    zone = text([times.zone_to_r(vector.zone)])
    return Node("double", seconds, {"class": text(["POSIXct", "POSIXt"]), "tzone": zone})


def _names(labels: Any) -> Node:
    if isinstance(labels, pd.MultiIndex):
        raise ConversionError("R has no MultiIndex. Use reset_index(), or flatten the labels.")
    return text(None if label is None else label_text(label) for label in labels)


def _frame(frame: pd.DataFrame, session_id: object) -> Node:
    if frame.attrs.get(MATRIX_FLAG) and len(set(frame.dtypes)) == 1:
        stacked = pd.concat([column for _, column in frame.items()], ignore_index=True)
        axes = [NULL if is_default_index(axis) else _names(axis) for axis in frame.axes]
        shape = {"dim": integers(frame.shape), "dimnames": Node("list", axes)}
        return _elements(stacked, session_id).with_attributes(shape)
    columns = []
    for name, column in frame.items():
        try:
            columns.append(_elements(column, session_id))
        except ConversionError as error:
            raise ConversionError(f"Column {name!r}: {error}") from None
    attributes = {"names": _names(frame.columns), "class": text(["data.frame"])}
    return Node("list", columns, {**attributes, "row.names": _row_names(frame.index)})


def _row_names(index: pd.Index) -> Node:
    # Repeated row numbers, as pd.concat leaves them, identify nothing.
    if is_default_index(index) or (is_counter(index) and not index.is_unique):
        return integers([NA_INTEGER, -len(index)] if len(index) else [])
    if not index.is_unique:
        raise ConversionError("R's row names must be unique. Use reset_index() first.")
    if is_counter(index) and (numbers := _elements(index, None)).kind == "integer":
        return numbers
    return _names(index)
