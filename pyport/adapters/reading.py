"""Reduce Python values, R's answers among them, to forms."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from pyport.adapters.family import Reading, Rendering, Several
from pyport.adapters.multivariate import distance_matrix
from pyport.adapters.r_models import adapted_in_r
from pyport.adapters.registry import adapted
from pyport.adapters.variance import as_in_r
from pyport.comparison.forms import RENDERING, Form, Grid, Items, Labels, Model, Opaque, Table
from pyport.comparison.models import specification
from pyport.comparison.reshaping import table_as_grid
from pyport.errors import ConversionError
from pyport.values import lazy_pandas as pd
from pyport.values.containers import MATRIX_FLAG, Handle, LabelledArray, RList
from pyport.values.limits import check_limits
from pyport.values.origins import origin_of
from pyport.values.times import SECONDS_IN
from pyport.values.tree import MAX_DEPTH, Node
from pyport.values.vectors import Vector, as_vector, is_default_index

_LIBRARIES = ("numpy", "scipy", "sklearn", "statsmodels", "pyport")
_SCALARS: dict[type, tuple[str, type]] = {float: ("double", float), int: ("integer", np.int64)}
_SCALARS |= {np.float64: ("double", float), str: ("text", object), bool: ("logical", bool)}


@dataclasses.dataclass(frozen=True)
class _Context:
    """`enclosing` are the objects whose fields are being read, which check_limits cannot see."""

    with_details: bool = False
    enclosing: tuple[int, ...] = ()


def form_of(value: Any) -> Form:
    check_limits(value, any_size=True)
    return _read(value, _Context())


def observed_form(value: Any) -> Form:
    """For what a program holds: with a model's details, and with a refusal as its reason."""
    if type(value) in _SCALARS and (type(value) is not int or abs(value) < 2**63):
        kind, dtype = _SCALARS[type(value)]
        return Grid(Vector(kind, np.array(value, dtype)), ())
    try:
        check_limits(value, any_size=True)
        return _read(value, _Context(with_details=True))
    except ConversionError as refusal:
        return Opaque.refused(refusal)


def _read(value: Any, context: _Context) -> Form:
    if value is None or isinstance(value, Grid | Items | Table | Model | Opaque):
        return value
    if pd.is_frame(value):
        return _table(as_in_r(value), context)
    if isinstance(value, bytes | bytearray):
        value = np.frombuffer(value, np.uint8)
    if isinstance(value, Reading):
        return _model(value, context)
    if isinstance(value, Several):
        return Items(sorted((_read(fit, context) for fit in value.fits), key=specification))
    if isinstance(value, Rendering):
        return Items([_read(part, context) for part in value.parts], library_object=RENDERING)
    if isinstance(value, Handle):
        return _r_object(value, context)
    if (plain := adapted(value)) is not None:
        return _read(plain, context)
    made_by_library = type(value).__module__.partition(".")[0] in _LIBRARIES
    description = f"a Python {type(value).__name__}" if made_by_library else ""
    if isinstance(value, Mapping):
        children = [_read(child, context) for child in value.values()]
        keys = pd.Index(list(value), dtype=object, tupleize_cols=False)
        return Items(children, keys, library_object=description)
    if (parts := _attributes(value)) is not None:
        if id(value) in context.enclosing or len(context.enclosing) > MAX_DEPTH:
            return Opaque(f"a {type(value).__name__} that contains itself")
        inside = dataclasses.replace(context, enclosing=(*context.enclosing, id(value)))
        children = [_read(part, inside) for part in parts.values()]
        return Items(
            children, pd.Index(list(parts)), as_attributes=True, library_object=description
        )
    return _sequence(value, context)


def _model(reading: Reading, context: _Context) -> Model:
    def forms(parts: Mapping[str, Any]) -> dict[str, Form]:
        found = {name: _read(part, context) for name, part in parts.items()}
        return {
            name: (table_as_grid(form) or form) if isinstance(form, Table) else form
            for name, form in found.items()
        }

    return Model(
        reading.family,
        forms(reading.fields),
        forms(reading.details()) if context.with_details else {},
        {name: choice for name, choice in reading.method.items() if choice},
        {name: words for name, words in reading.definitions.items() if words},
        reading.iterative,
        reading.absorbed,
        reading.own_terms,
        outcome=reading.outcome,
    )


def _r_object(handle: Handle, context: _Context) -> Form:
    description = f"an R {handle.r_class[0]}"
    own = handle.fields if isinstance(handle.fields, dict) else {}
    parts = _read(own | handle._components if handle._components else handle.fields, context)
    components = (
        dataclasses.replace(parts, library_object=description) if isinstance(parts, Items) else None
    )
    form = _read(adapted_in_r(handle), context)
    if isinstance(form, Model) and not {"lm", "htest"} & {*handle.r_class}:
        return dataclasses.replace(form, components=components)
    return form or components or Opaque(description)


def _attributes(value: Any) -> dict[str, Any] | None:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in dataclasses.fields(value)]
    elif isinstance(value, tuple) and hasattr(value, "_fields"):
        names = list(value._fields)
    elif isinstance(value, SimpleNamespace):
        names = list(vars(value))
    else:
        return None
    parts = {name: getattr(value, name) for name in names if not name.startswith("_")}
    check_limits(parts, any_size=True)
    return parts


def _sequence(value: Any, context: _Context) -> Grid | Items | Opaque:
    # In a list from R, None is NULL and not NA, and each element has a scale of its own.
    vector = None if isinstance(value, RList) else as_vector(value)
    names = _labels(value.index) if pd.is_series(value) else None
    if vector is not None:
        return _grid(value, vector, names)
    if (
        (isinstance(value, np.ndarray) or pd.is_series(value))
        and value.dtype == object
        and value.ndim
    ):
        value = list(value)
    if isinstance(value, list | tuple):
        return Items([_read(child, context) for child in value], names)
    return Opaque(f"a Python {'function' if inspect.isroutine(value) else type(value).__name__}")


def _grid(value: Any, vector: Vector, names: Labels) -> Grid:
    origin = origin_of(value)
    if origin and (matrix := distance_matrix(vector, origin)):
        return matrix
    vector = _with_value_labels(vector, origin)
    unit = SECONDS_IN[origin.attribute("units")[0]] if origin and vector.kind == "duration" else 0
    if pd.is_series(value):
        if origin and origin.attribute("dim") and names is not None and names.name is None:
            # tapply() and table() label groups. Any name says that these are no row numbers.
            names = names.rename("")
        return Grid(vector, (names,), ".iloc", unit)
    axes = value.dimnames if isinstance(value, LabelledArray) else None
    labels = [axis and pd.Index(axis) for axis in axes or [None] * vector.values.ndim]
    return Grid(vector, tuple(labels), "", unit)


def _table(frame: pd.DataFrame, context: _Context) -> Table | Grid:
    columns: list[Grid | Items] = []
    origin = origin_of(frame)
    in_r = dict(zip(origin.attribute("names"), origin.data, strict=False)) if origin else {}
    for name, column in frame.items():
        form = _sequence(column.reset_index(drop=True), context)
        if isinstance(form, Grid) and isinstance(own := in_r.get(name), Node):
            form = dataclasses.replace(form, vector=_with_value_labels(form.vector, own))
        columns.append(Items([form] * len(frame)) if isinstance(form, Opaque) else form)
    table = Table(columns, _labels(frame.columns), _labels(frame.index), len(frame))
    return (frame.attrs.get(MATRIX_FLAG) and table_as_grid(table)) or table


def _with_value_labels(vector: Vector, origin: Node | None) -> Vector:
    if origin is None or "haven_labelled" not in origin.attribute("class"):
        return vector
    names = origin.attributes["labels"].attribute("names") if "labels" in origin.attributes else []
    labels = zip(origin.attribute("labels"), names, strict=False)
    return dataclasses.replace(vector, value_labels=tuple(labels))


def _labels(index: pd.Index) -> Labels:
    # 0, 1, 2 from value_counts() are labels, though they look like the default.
    return None if isinstance(index, pd.RangeIndex) and is_default_index(index) else index
