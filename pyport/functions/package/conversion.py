"""R's arguments as what a port takes, and R's results as forms."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form, Grid
from pyport.errors import ConversionError
from pyport.functions.arguments import is_polars
from pyport.functions.observed import plain
from pyport.functions.spelling import Polars
from pyport.values.containers import MATRIX_FLAG, Handle
from pyport.values.from_r import Owner, from_r
from pyport.values.tree import NA_INTEGER, Node
from pyport.values.vectors import Vector

_NO_SESSION = Owner(None, lambda key, classes, fields: Handle(key, classes, fields, print, None))
_OF_ELEMENTS = ("class", "levels", "tzone", "units")
_ELEMENT_CLASSES = {"factor", "Date", "POSIXct", "difftime", "integer64"}
_PERIODS = {1: "Y", 4: "Q", 12: "M"}
# pandas has no periods for the years 1, 2, 3 of a series that was given no start.
_FIRST_YEAR = 1000


class Container(StrEnum):
    """The Python type for vectors and tables. LABELLED keeps R's labels, and invents none."""

    LABELLED = "labelled"
    ARRAYS = "arrays"
    PANDAS = "pandas"
    LISTS = "lists"
    POLARS = "polars"


@dataclass(frozen=True)
class Taste:
    """How the port takes one argument. R doesn't tell a scalar from a vector, nor 3 from 3.0."""

    container: Container = Container.LABELLED
    is_vector: bool = False
    is_whole: bool = False

    @cache  # noqa: B019
    def annotated(self, annotation: str, has_float_default: bool) -> "Taste":
        """This taste, overridden by the port's annotation and default."""
        words = {*re.findall(r"\w+", annotation)}
        containers = [
            (is_polars(annotation), Container.POLARS),
            (words & {"Series", "DataFrame", "Categorical"}, Container.PANDAS),
            (words & {"ndarray", "NDArray", "ArrayLike"}, Container.ARRAYS),
            (words & {"list", "List", "Sequence", "Iterable", "tuple"}, Container.LISTS),
        ]
        container = next((own for is_named, own in containers if is_named), None)
        bare_words = {*re.findall(r"\w+", re.sub(r"\[.*\]", "", annotation))}
        is_scalar = bool(bare_words & {"float", "int", "str", "bool", "date"})
        is_vector = self.is_vector if bool(container) == is_scalar else bool(container)
        is_whole = self.is_whole and "float" not in words and not has_float_default
        is_whole = is_whole or ("int" in words and "float" not in words)
        return Taste(container or self.container, is_vector, is_whole)


def python_value(node: Node, taste: Taste) -> Any:
    """Convert an R value for the port. Raises `ConversionError` if it has no Python form."""
    classes = node.attribute("class")
    if node.kind == "null":
        return None
    if node.kind == "handle":
        raise ConversionError(f"an R {classes[0]}")
    if classes == ["pyport_formula"]:
        return node.data[0]
    if "data.frame" in classes:
        return _frame(node, taste.container)
    if node.kind == "list":
        inner = Taste(taste.container if taste.container != Container.LISTS else Container.LABELLED)
        children, names = (
            [python_value(child, inner) for child in node.data],
            node.attribute("names"),
        )
        return dict(zip(names, children, strict=True)) if names and all(names) else children
    if node.kind == "raw":
        return node.data.tobytes()
    values, shape = _elements(node), node.attribute("dim")
    is_series = bool({"zoo", "ts"} & {*classes})
    if len(shape) > 1 and not (is_series and shape[1] == 1):
        return _matrix(node, np.asarray(values).reshape(shape, order="F"), taste.container)
    if len(values) == 1 and not (taste.is_vector or is_series):
        return _scalar(values[0], taste.is_whole)
    if taste.is_whole and values.dtype == float and (values % 1 == 0).all():
        values = values.astype(int)
    if taste.container is Container.LISTS:
        return [_scalar(value, False) for value in values]
    if taste.container is Container.ARRAYS:
        return _without_categories(values)
    index = _index(node, 0)
    is_plain = index is None and isinstance(values, np.ndarray) and values.dtype.kind != "M"
    if taste.container is Container.LABELLED and is_plain:
        return values
    name = next(iter(_labels(node, 1) or []), None)
    series = pd.Series(values, index, name=name)
    return Polars(series) if taste.container is Container.POLARS else series


def result_form(node: Node) -> Form:
    if node.kind == "double" and not node.attributes and len(node.data) == 1:
        return observed_form(float(node.data[0]))
    is_series = "zoo" in node.attribute("class")
    is_plain = node.attributes.keys() <= {"dim", "dimnames", "names"}
    # Most results are these, and a DataFrame on the way would take most of a call's time.
    if node.kind == "double" and (is_series or is_plain) and len(node.attribute("dim")) in (0, 2):
        shape = node.attribute("dim") or [len(node.data)]
        values = _elements(node).reshape(shape, order="F")
        labels = tuple(_index(node, axis) for axis in range(len(shape)))
        if not any(
            axis.attribute("names") for n, axis in node.attributes.items() if n == "dimnames"
        ):
            return Grid(Vector("double", values), labels)
    if is_series:
        return observed_form(python_value(node, Taste()))
    return observed_form(from_r(node, _NO_SESSION))


def _elements(node: Node) -> Any:
    """A flat array in which NaN, NaT or None is missing, or a Categorical."""
    if not _ELEMENT_CLASSES & {*node.attribute("class")}:
        if node.kind == "character":
            return np.array(node.data, object)
        if node.kind in ("double", "complex"):
            # R's own NA is a signalling NaN, on which numpy's arithmetic warns.
            return np.where(np.isnan(node.data), np.nan, node.data)
        if (gaps := node.data == NA_INTEGER).any():
            return np.where(gaps, np.nan, node.data)
        return node.data.astype(bool if node.kind == "logical" else int)
    kept = {name: node.attributes[name] for name in _OF_ELEMENTS if name in node.attributes}
    # As a column, so that one element is not made a scalar.
    names = Node("character", [""] * len(node.data))
    values = plain(from_r(Node(node.kind, node.data, {**kept, "names": names}), _NO_SESSION))
    return values.copy()


def _without_categories(values: Any) -> np.ndarray:
    if isinstance(values, pd.Categorical):
        return pd.Series(values).to_numpy(object, na_value=None)
    return np.asarray(values)


def _scalar(value: Any, is_whole: bool) -> Any:
    if isinstance(value, np.datetime64):
        moment = pd.Timestamp(value)
        return (
            None if pd.isna(moment) else moment.date() if moment == moment.normalize() else moment
        )
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    return int(value) if is_whole and isinstance(value, float) and value % 1 == 0 else value


def _labels(node: Node, axis: int) -> list[str] | None:
    axes = node.attribute("dimnames")
    if axis < len(axes):
        return axes[axis].elements() or None
    return node.attribute("names") or None if axis == 0 else None


def _index(node: Node, axis: int) -> pd.Index | None:
    classes = node.attribute("class")
    if axis == 0 and "zoo" in classes and "index" in node.attributes:
        return _times(node.attributes["index"], "xts" in classes)
    if axis == 0 and "tsp" in node.attributes:
        start, _, frequency = node.attribute("tsp")
        count = (node.attribute("dim") or [len(node.data)])[0]
        if frequency not in _PERIODS or start < _FIRST_YEAR:
            return pd.RangeIndex(count)
        year, month = divmod(round(start * 12), 12)
        return pd.period_range(f"{year}-{month + 1:02}", periods=count, freq=_PERIODS[frequency])
    labels = _labels(node, axis)
    return pd.Index(labels) if labels else None


def _times(index: Node, are_seconds: bool) -> pd.Index:
    if {"yearmon", "yearqtr"} & {*index.attribute("class")}:
        months = np.round((index.data - 1970) * 12).astype(int).astype("datetime64[M]")
        return pd.DatetimeIndex(months.astype("datetime64[s]"))
    if not are_seconds:
        return pd.Index(_elements(index))
    moments = pd.DatetimeIndex(np.round(index.data * 1e6).astype("datetime64[us]"))
    zone = "".join(index.attribute("tzone")[:1])
    is_local = "POSIXct" in index.attribute("tclass") and zone not in ("", "UTC", "GMT")
    return moments.tz_localize("UTC").tz_convert(zone) if is_local else moments


def _matrix(node: Node, array: np.ndarray, container: Container) -> Any:
    if container is Container.LISTS:
        return array.tolist()
    axes = [_index(node, axis) for axis in (0, 1)]
    is_plain = container is Container.LABELLED and all(axis is None for axis in axes)
    if array.ndim > 2 or container is Container.ARRAYS or is_plain:
        return np.ascontiguousarray(array)
    frame = pd.DataFrame(array, *axes)
    return Polars(frame) if container is Container.POLARS else frame


def _frame(node: Node, container: Container) -> Any:
    kept = {name: node.attributes[name] for name in ("names", "row.names", "class")}
    given = from_r(replace(node, attributes=kept), _NO_SESSION)
    given.attrs.pop(MATRIX_FLAG, None)
    frame = plain(given)
    if given.index.dtype.kind not in "iu":
        frame.index = given.index
    return Polars(frame) if container is Container.POLARS else frame
