"""The kinds of a function's arguments, from the calls that it really got."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyport.functions.kinds import Kind, choice_of
from pyport.values.containers import MATRIX_FLAG
from pyport.values.vectors import as_vector

_ELEMENTS = {"double": "number", "integer": "integer", "logical": "flag", "time": "date"}
_MOST_LEVELS = 6
# Lengths up to this may be equal by chance, and are those of settings, such as two probabilities.
_SETTING = 3

Calls = Sequence[Mapping[str, Any]]


def plain(value: Any) -> Any:
    """A value in the form of a generated one: without names, and in numpy's types if possible."""
    if isinstance(value, pd.DataFrame):
        if value.attrs.get(MATRIX_FLAG):
            return value.to_numpy()
        return pd.DataFrame({name: plain(column) for name, column in value.items()})
    if not isinstance(value, pd.Series | pd.api.extensions.ExtensionArray):
        return value
    column = pd.Series(value)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Categorical(column)
    if column.dtype.kind in "iub" and column.hasnans:
        return column.to_numpy(float, na_value=np.nan)
    return column.to_numpy(object, na_value=None) if column.dtype.kind == "O" else column.to_numpy()


def container_of(calls: Calls, name: str) -> str:
    """The container for an argument: "series" for text, dates and factors, and else "array"."""
    vectors = (as_vector(call[name]) for call in calls if name in call)
    return "series" if any(v and v.kind in ("text", "factor", "time") for v in vectors) else "array"


def kinds_seen(calls: Calls) -> dict[str, Kind]:
    """Infer each argument's kind. Lengths that were equal in every call stay equal."""
    kinds, groups = {}, dict[tuple[int, ...], str]()

    def group(sizes: list[int]) -> str:
        return groups.setdefault(tuple(sizes), f"length {len(groups)}")

    for name in dict.fromkeys(name for call in calls for name in call):
        values = [call[name] for call in calls if name in call]
        kind = _kind_of(values)
        shapes = [np.shape(call[name]) or (1,) if name in call else (0, 0) for call in calls]
        if kind.shape in ("vector", "matrix", "frame"):
            rows = [shape[0] for shape in shapes]
            lengths = {size for size in rows if size}
            is_setting = (
                len(lengths) == 1 and max(lengths) <= _SETTING and tuple(rows) not in groups
            )
            kind = replace(kind, length=group(rows))
            if is_setting and kind.shape == "vector":
                kind = choice_of(*values[:_MOST_LEVELS])
            elif kind.shape == "matrix":
                kind = replace(kind, width=group([shape[-1] for shape in shapes]), shortest=0)
        kinds[name] = kind
    return kinds


def _kind_of(values: list[Any]) -> Kind:
    first = values[0]
    if isinstance(first, pd.DataFrame):
        frames = [value for value in values if isinstance(value, pd.DataFrame)]
        columns = {name: _kind_of([plain(f[name]) for f in frames if name in f]) for name in first}
        if all(kind.shape == "vector" for kind in columns.values()):
            return Kind("frame", parts=tuple(columns.items()))
    vectors = [None if isinstance(value, pd.DataFrame) else as_vector(value) for value in values]
    if not all(vectors) or not (vector := vectors[0]) or isinstance(first, str | datetime.datetime):
        return choice_of(*values[:_MOST_LEVELS])
    dimensions = max(own.values.ndim for own in vectors if own)
    if dimensions > 2 or vector.kind not in (*_ELEMENTS, "text", "factor"):
        return choice_of(*values[:_MOST_LEVELS])
    kind = Kind(("one", "vector", "matrix")[dimensions], _ELEMENTS.get(vector.kind, vector.kind))
    held = [value for own in vectors if own for value in own.values[~own.is_missing()].tolist()]
    if vector.kind == "factor":
        return replace(kind, parts=vector.levels[:_MOST_LEVELS])
    if vector.kind == "text":
        # A few words that recur are codes, which the function may look for.
        codes = tuple(dict.fromkeys(held))
        return (
            replace(kind, parts=codes) if len(codes) <= min(_MOST_LEVELS, len(held) / 2) else kind
        )
    if vector.kind not in ("double", "integer") or not held:
        return replace(kind, na=vector.kind != "logical")
    return _numbers(kind, held, [own.values for own in vectors if own])


def _numbers(kind: Kind, held: list[float], arrays: list[np.ndarray]) -> Kind:
    low, high, is_whole = min(held), max(held), all(value % 1 == 0 for value in held)
    if kind.shape == "one":
        kind = replace(kind, na=False, element="integer" if is_whole else "number")
        if not is_whole and 0 < low <= high < 1:
            return replace(kind, min=0.5 * (low > 0.5), max=0.5 + 0.5 * (high >= 0.5))
        return replace(
            kind,
            min=min(low, is_whole) if low >= 0 else None,
            max=2 * high + 2 if is_whole and high > 0 else None,
            strict=low > 0 and not is_whole,
        )
    is_sorted = all(a.ndim == 1 and (np.diff(a) >= 0).all() for a in arrays) and len(set(held)) > 5
    kind = replace(kind, min=0 if low >= 0 else None, sorted=is_sorted)
    if 0 <= low <= high <= 1:
        return replace(kind, max=1, parts=(0, 1) * is_whole)
    # A threshold in the function lies among the real values, and not among the usual ones.
    real = np.quantile(held, np.linspace(0, 1, 9), method="nearest").tolist()
    return replace(kind, parts=(0, 1, *[-1] * (low < 0), *[0.5, 2.5] * (not is_whole), *real))
