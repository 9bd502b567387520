"""R values as ordinary Python values."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.values import lazy_pandas as pd
from pyport.values import origins, times
from pyport.values.containers import MATRIX_FLAG, AnnotatedFloat, Handle, LabelledArray, RList
from pyport.values.to_r import to_r
from pyport.values.tree import NA_DOUBLE, NA_INTEGER, Node, is_na
from pyport.values.vectors import COLUMN_NAN


@dataclass(frozen=True)
class Owner:
    """The R state that answers come from. `adopt` makes a handle from a key, class and fields."""

    session_id: object
    adopt: Callable[[int, list[str], Any], Handle]


def from_r(node: Node, owner: Owner) -> Any:
    if node.kind == "null":
        return None
    if node.kind == "handle":
        fields = from_r(node.attributes["fields"], owner) if "fields" in node.attributes else None
        handle = owner.adopt(node.attribute("key")[0], node.attribute("class"), fields)
        if "adapted" in node.attributes:
            handle._adapted = from_r(node.attributes["adapted"], owner)
        if "components" in node.attributes:
            handle._components = from_r(node.attributes["components"], owner)
        return handle
    if node.kind == "raw" and not node.attributes:
        return node.data.tobytes()
    if node.kind == "list":
        value = _frame(node, owner) if _is_frame(node) else _list(node, owner)
    else:
        value = _atomic(node)
    if _says_less(node, value):
        value = AnnotatedFloat(value) if type(value) is float else value
        origins.remember(value, node, to_r(value, owner.session_id))
    return value


def _is_frame(node: Node) -> bool:
    return node.kind == "list" and "data.frame" in node.attribute("class")


def _says_less(node: Node, value: Any) -> bool:
    """Whether converting the value back could give something other than the node."""
    if isinstance(value, dict | RList) or not node.attributes:
        return False
    if _is_frame(node):
        plain = node.attribute("class") == ["data.frame"] and len(node.attributes) == 3
        return not plain or any(
            _has_extras(child) or child.kind == "raw" or child.attributes.keys() & {"dim", "names"}
            for child in node.data
        )
    if node.kind == "list":
        return True
    # A scalar date cannot be remembered, and needs no more than its type.
    return _has_extras(node) and type(value) not in (datetime.date, datetime.datetime)


def _has_extras(node: Node) -> bool:
    if node.kind == "list":
        return True
    if node.attribute("class") in (["factor"], ["ordered", "factor"]):
        extras = node.attributes.keys() - {"class", "levels", "names"}
        return bool(extras) or None in node.attribute("levels")
    if node.attributes.keys() == {"dim"}:
        return len(node.attributes["dim"].data) == 1
    return bool(node.attributes.keys() - {"names"})


def _list(node: Node, owner: Owner) -> Any:
    children = [from_r(child, owner) for child in node.data]
    if "names" not in node.attributes:
        return RList(children)
    names = node.attribute("names")
    if all(names) and len(set(names)) == len(names):
        return dict(zip(names, children, strict=True))
    return pd.Series(_objects(children), index=_index(names), dtype=object)


def _objects(items: list[Any]) -> np.ndarray:
    return np.fromiter(items, dtype=object, count=len(items))


def _index(labels: list[Any], name: str | None = None) -> pd.Index:
    return pd.Index(labels, name=name, dtype=object if None in labels else None)


def _atomic(node: Node) -> Any:
    shape, axes = node.attribute("dim"), _axes(node)
    if len(shape) > 1:
        if len(shape) == 2 and any(axis is not None for axis in axes):
            matrix = pd.DataFrame(dict(enumerate(_matrix_columns(node))), pd.RangeIndex(shape[0]))
            matrix.index, matrix.columns = (
                pd.RangeIndex(size) if axis is None else axis
                for axis, size in zip(axes, shape, strict=True)
            )
            matrix.attrs[MATRIX_FLAG] = True
            return matrix
        array = _dense(node).reshape(shape, order="F")
        if axes and not np.ma.isMaskedArray(array):
            labelled = array.view(LabelledArray)
            labelled.dimnames = [None if axis is None else list(axis) for axis in axes]
            return labelled
        return array
    labels = _index(node.attribute("names")) if "names" in node.attributes else None
    labels = axes[0] if axes else labels
    if labels is not None:
        return pd.Series(_column(node), index=labels)
    flat = _flat(node)
    return _scalar(node, flat) if len(flat) == 1 else flat


def _axes(node: Node) -> list[pd.Index | None]:
    if "dimnames" not in node.attributes:
        return []
    dimnames = node.attributes["dimnames"]
    titles = dimnames.attribute("names") or [None] * len(dimnames.data)
    return [
        None if labels.kind == "null" else _index(labels.elements(), title)
        for labels, title in zip(dimnames.data, titles, strict=True)
    ]


def _scalar(node: Node, flat: Any) -> Any:
    """A vector of length one stays an array where no Python scalar could go back as it came."""
    if not isinstance(flat, np.ndarray):
        if isinstance(flat, pd.arrays.BooleanArray) and not node.attributes:
            return pd.NA
        is_moment = isinstance(flat, pd.arrays.DatetimeArray) and not flat.isna()[0]
        return flat[0] if is_moment else flat
    if flat.dtype.kind in "mM":
        if np.isnat(flat[0]):
            return flat
        return pd.Timedelta(flat[0]) if flat.dtype.kind == "m" else _day(flat)
    return flat if node.attributes and node.kind != "double" else flat.item()


def _day(flat: np.ndarray) -> Any:
    # numpy gives a count of ticks for what Python's dates cannot hold.
    return flat if isinstance(flat.item(), int) else flat.item()


def _flat(node: Node) -> Any:
    """A new ndarray, or a pandas array where numpy has no way to say it."""
    classes = node.attribute("class")
    if "factor" in classes:
        # A level that is itself NA, as addNA() makes, cannot be a category.
        levels = node.attribute("levels")
        categories = pd.Index([level for level in levels if level is not None])
        codes = categories.get_indexer([None, *levels])[np.maximum(node.data, 0)]
        return pd.Categorical.from_codes(codes, categories, "ordered" in classes)
    if "POSIXct" in classes:
        zone = times.zone_from_r((node.attribute("tzone") or [""])[0])
        moments = times.from_seconds(_doubles(node), "datetime64")
        return pd.DatetimeIndex(moments).tz_localize("UTC").tz_convert(zone).array
    dense = _dense(node)
    if not isinstance(dense, np.ma.MaskedArray):
        return dense
    if node.kind == "character":
        return pd.array(node.data, dtype="string")
    nullable = pd.arrays.BooleanArray if node.kind == "logical" else pd.arrays.IntegerArray
    return nullable(dense.data, dense.mask)


def _dense(node: Node) -> np.ndarray:
    """A new flat ndarray, masked where the dtype has no missing value of its own."""
    classes = node.attribute("class")
    if "Date" in classes:
        days = _doubles(node)
        moments = times.from_seconds(days * 86_400, "datetime64")
        return moments if (days[~np.isnan(days)] % 1).any() else moments.astype("datetime64[D]")
    if "POSIXct" in classes:
        return times.from_seconds(_doubles(node), "datetime64")
    if "difftime" in classes:
        unit = times.SECONDS_IN[node.attribute("units")[0]]
        return times.from_seconds(_doubles(node) * unit, "timedelta64")
    if "factor" in classes:
        missing = node.data == NA_INTEGER
        values = _objects(["", *node.attribute("levels")])[np.where(missing, 0, node.data)]
    elif "integer64" in classes:
        values = node.data.view(np.int64).copy()
        missing = values == np.iinfo(np.int64).min
    elif node.kind == "character":
        values = _objects(node.data) if node.data else np.array([], dtype=str)
        missing = np.equal(values, np.array(None))
        values[missing] = ""
    elif node.kind in ("logical", "integer"):
        missing = node.data == NA_INTEGER
        values = np.where(missing, 0, node.data).astype(
            bool if node.kind == "logical" else np.int64
        )
    else:
        return _doubles(node) if node.kind == "double" else node.data.copy()
    return np.ma.MaskedArray(values, missing) if missing.any() else values


def _doubles(node: Node) -> np.ndarray:
    doubles = node.data.astype(np.float64)
    if node.kind != "double":
        doubles[node.data == NA_INTEGER] = NA_DOUBLE
    elif np.isnan(doubles).any():
        # R's own NA is a signalling NaN, on which numpy's arithmetic warns.
        doubles[is_na(doubles)] = NA_DOUBLE
    return doubles


def _column(node: Node) -> Any:
    flat = _flat(node)
    if isinstance(flat, np.ndarray):
        if flat.dtype == np.float64 and (gaps := np.isnan(flat)).any():
            flat[gaps & ~is_na(flat)] = COLUMN_NAN
        elif flat.dtype.kind == "U":
            return pd.array([], dtype="string")
    return flat


def _matrix_columns(node: Node) -> list[Any]:
    rows, flat = node.attribute("dim")[0], _column(node)
    width = int(np.prod(node.attribute("dim")[1:]))
    return [flat[rows * position : rows * (position + 1)] for position in range(width)]


def _frame(node: Node, owner: Owner) -> pd.DataFrame:
    rows = node.attribute("row.names")
    counted = not rows or rows[0] == NA_INTEGER
    index = pd.RangeIndex(abs(rows[1]) if rows else 0) if counted else _index(rows)
    named = _frame_columns(node, owner)
    columns = dict(enumerate(column for _, column in named))
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(index)), copy=False)
    frame.index, frame.columns = index, _index([name for name, _ in named])
    return frame


def _frame_columns(node: Node, owner: Owner) -> list[tuple[str, Any]]:
    """Columns that are matrices or frames are spread out, and named as R prints them."""
    columns = []
    names = node.attribute("names") or [""] * len(node.data)
    for name, child in zip(names, node.data, strict=True):
        if _is_frame(child):
            columns += [(f"{name}.{part}", data) for part, data in _frame_columns(child, owner)]
        elif child.kind == "list":
            cells = _objects([from_r(cell, owner) for cell in child.data])
            columns.append((name, pd.Series(cells, dtype=object)))
        elif len(child.attribute("dim")) > 1:
            parts, axes = _matrix_columns(child), _axes(child)
            labels = axes[1] if len(axes) == 2 and axes[1] is not None else range(1, len(parts) + 1)
            spread = [name] if len(parts) == 1 else [f"{name}.{label}" for label in labels]
            columns += zip(spread, parts, strict=True)
        else:
            columns.append((name, _column(child)))
    return columns
