"""Refuse Python values that are too deep, too large or that contain themselves."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from pyport.errors import ConversionError
from pyport.values import lazy_pandas as pd
from pyport.values.tree import MAX_DEPTH, MAX_PARTS
from pyport.values.vectors import is_scalar_type
from pyport.values.wire import check_size

_TOO_DEEP = f"The value is nested more than {MAX_DEPTH} levels deep. Flatten it."


def check_limits(value: Any, any_size: bool = False) -> None:
    """Visits each container once, so a small value that shares its parts is refused quickly.

    `any_size` lifts the limit on bytes for arrays, which are compared where they lie.
    """
    measured: dict[int, tuple[int, int, int]] = {}
    enclosing: set[int] = set()

    def measure(item: Any) -> tuple[int, int, int]:
        """Depth, number of parts and a lower bound on bytes."""
        if id(item) in measured:
            return measured[id(item)]
        if id(item) in enclosing:
            raise ConversionError("The value contains itself. Remove the reference to itself.")
        if len(enclosing) > MAX_DEPTH:
            raise ConversionError(_TOO_DEEP)
        size = 0 if any_size and not isinstance(item, range) else _least_bytes(item)
        check_size(size)
        children = _children(item)
        if all(map(is_scalar_type, set(map(type, children)))):
            # Scalars in a sequence make one vector, where in a dict each is a part.
            count = len(children) if isinstance(item, Mapping) else 0
            measured[id(item)] = min(count, 1), 1 + count, size + 4 * len(children)
        else:
            enclosing.add(id(item))
            depths, parts, sizes = zip(*map(measure, children), strict=True)
            enclosing.remove(id(item))
            measured[id(item)] = 1 + max(depths), 1 + sum(parts), sum(sizes)
        return measured[id(item)]

    depth, parts, size = measure(value)
    if depth > MAX_DEPTH:
        raise ConversionError(_TOO_DEEP)
    if parts > MAX_PARTS:
        raise ConversionError(
            f"The value has more than {MAX_PARTS:,} nested parts. Use arrays or a DataFrame."
        )
    check_size(size)


def _least_bytes(item: Any) -> int:
    if isinstance(item, range):
        return 4 * len(item[: 2**31])
    if pd.is_frame(item):
        return sum(_least_bytes(column) for _, column in item.items())
    if isinstance(item, np.ndarray) or pd.is_series(item) or pd.is_index(item):
        return int(item.size) * (8 if item.dtype.kind == "f" else 4)
    return 0


def _children(item: Any) -> Collection[Any]:
    if isinstance(item, Mapping):
        return item.values()
    if isinstance(item, list | tuple):
        return item
    if pd.is_frame(item):
        return item.loc[:, (item.dtypes == np.dtype(object)).to_numpy()].to_numpy().ravel()
    if (isinstance(item, np.ndarray) or pd.is_series(item)) and item.dtype == object:
        return np.asarray(item).ravel()
    return ()
