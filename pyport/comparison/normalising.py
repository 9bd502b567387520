"""Take out what a comparison may ignore: the order of rows, signs, the unit of a duration."""

from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Grid, Table
from pyport.comparison.reshaping import plain_values
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import NUMBERS, Vector, is_counter


def named_rows(python: Table, r: Table) -> bool:
    return all(side.rows is not None and not is_counter(side.rows) for side in (python, r))


def table_order(table: Table, columns: np.ndarray) -> np.ndarray:
    keys = [table.columns[position] for position in columns]
    vectors = [key.vector for key in keys if isinstance(key, Grid)]
    return _row_order(vectors) if vectors else np.arange(table.length)


def grid_order(grid: Grid) -> np.ndarray:
    if len(grid.shape) == 1:
        return _row_order([grid.vector])
    columns = [grid.vector.rearranged(lambda a, at=at: a[:, at]) for at in range(grid.shape[1])]
    return _row_order(columns) if columns else np.arange(grid.shape[0])


def with_signs_of(python: Vector, r: Vector) -> Vector:
    """Each column, or the whole of a vector, turned over if that brings it closer to R's."""
    if not {python.kind, r.kind} <= {"integer", "double"}:
        return python
    products = python.values.astype(float) * r.values.astype(float)
    agreement = np.nansum(products, axis=0 if products.ndim == 2 else None)
    return replace(python, values=np.asarray(np.where(agreement < 0, -1, 1) * python.values))


def in_units(grid: Grid, other: Grid) -> Grid:
    """R's difftime is a number of its units, where the other side has a plain number."""
    if not grid.unit_seconds or other.vector.kind not in NUMBERS:
        return grid
    counts = grid.vector.values / np.timedelta64(grid.unit_seconds, "s")
    return Grid(Vector("double", np.asarray(counts)), grid.labels)


def _row_order(columns: list[Vector]) -> np.ndarray:
    """Exact columns sort first, and numbers by their leading digits, so noise breaks no tie."""
    exact, rounded, full = [], [], []
    for vector in columns:
        values = plain_values(vector)
        if vector.kind in NUMBERS:
            numbers = np.asarray(values.real, dtype=float)
            fraction, exponent = np.frexp(numbers)
            rounded.append(np.ldexp(np.round(fraction * 2**20), exponent - 20))
            full.append(numbers)
        else:
            exact.append(pd.factorize(values, sort=True)[0])
    return np.lexsort([*exact, *rounded, *full][::-1])
