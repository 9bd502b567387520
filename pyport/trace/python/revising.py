"""Other data that no file can stand for: tables revised where they are loaded, and other seeds."""

import sys
from typing import Any

from pyport.sources.site import Site
from pyport.trace.interventions import Inputs, Loaded


class Reviser:
    """Revises the first watched value with a revision's name and length. Others pass through."""

    def __init__(self, inputs: Inputs) -> None:
        self.pending = [*inputs.loaded]
        if inputs.shift:
            _shift_seeds(inputs.shift)

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        is_sized = isinstance(value, list | tuple) or getattr(value, "shape", ()) != ()
        for loaded in (own for own in self.pending if own.name == name and is_sized):
            if len(value) == loaded.length:
                revised = _revised(value, loaded)
                self.pending.remove(loaded)
                return revised
        return value


def _shift_seeds(shift: int) -> None:
    from pyport.rng.stream import Stream

    seed = Stream.seed
    Stream.seed = lambda self, own: seed(self, own + shift)  # type: ignore[method-assign, assignment]


def _revised(value: Any, loaded: Loaded) -> Any:
    if not hasattr(value, "columns"):
        return _with_cells(value, *loaded.cells[0])
    if not hasattr(value, "iloc"):  # polars
        columns = value.get_columns()
        new = (_with_cells(columns[at], *cells) for at, cells in loaded.cells.items())
        return value.with_columns(new)[[*loaded.rows]]
    frame = value.copy()
    for at, cells in loaded.cells.items():
        frame.isetitem(at, _with_cells(frame.iloc[:, at], *cells))
    is_numbered = isinstance(frame.index, sys.modules["pandas"].RangeIndex)
    frame = frame.take(loaded.rows)
    return frame.reset_index(drop=True) if is_numbered else frame


def _with_cells(column: Any, rows: Any, values: Any) -> Any:
    """A list, array or series with new values in some rows. Integers stay integers."""
    items = (
        [*column]
        if isinstance(column, list | tuple)
        else [*column.to_list()]
        if hasattr(column, "to_list")
        else column.tolist()
    )
    is_polars = type(column).__module__.startswith("polars")
    for row, value in zip(rows, values, strict=True):
        is_whole = isinstance(items[row], int) and isinstance(value, float) and value % 1 == 0
        items[row] = (
            int(value) if is_whole else float("nan") if value is None and not is_polars else value
        )
    if isinstance(column, list | tuple):
        return type(column)(items)
    if is_polars:
        return type(column)(column.name, items, column.dtype, strict=False)
    if hasattr(column, "iloc"):
        return type(column)(items, column.index, name=column.name)
    return sys.modules["numpy"].array(items)
