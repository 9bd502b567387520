"""Bring two forms that hold the same thing in different containers to one kind of form."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyport.comparison.forms import Form, Grid, Items, Table
from pyport.comparison.labels import canonical, texts
from pyport.values import lazy_pandas as pd
from pyport.values.tree import NA_DOUBLE
from pyport.values.vectors import MARGINS, NUMBERS, Vector, as_vector


def same_container(python: Form, r: Form) -> tuple[Form, Form]:
    """Unchanged where there is no such kind."""
    if isinstance(python, Grid) and isinstance(r, Grid):
        return _same_dimensions(_unstacked(python, r), _unstacked(r, python))
    if isinstance(python, Table) and isinstance(r, Table):
        python, r = _keyed(python, r), _keyed(r, python)
        return python, r
    if type(python) is type(r):
        return python, r
    for convert in (_towards_grid, _towards_table, _towards_items):
        in_python, in_r = convert(python, r), convert(r, python)
        if type(in_python) is type(in_r):
            return same_container(in_python, in_r)
    return python, r


def table_as_grid(table: Table) -> Grid | None:
    grids = [column for column in table.columns if isinstance(column, Grid)]
    vector = _stacked([grid.vector for grid in grids], 1)
    if vector is None or len(grids) < len(table.columns):
        return None
    return Grid(vector, (table.rows, table.names), ".iloc")


def table_rows(table: Table, positions: np.ndarray) -> Table:
    columns = [
        column.taken(positions, 0)
        if isinstance(column, Grid)
        else Items([column.children[position] for position in positions])
        for column in table.columns
    ]
    rows = None if table.rows is None else table.rows.take(positions)
    keys = table.keys and [(n, key.rearranged(lambda a: a[positions])) for n, key in table.keys]
    return Table(columns, table.names, rows, len(positions), keys)


def rows_taken(form: Grid | Table, rows: np.ndarray) -> Grid | Table:
    return table_rows(form, rows) if isinstance(form, Table) else form.taken(rows, 0)


def plain_values(vector: Vector) -> np.ndarray:
    """A factor's labels in place of its codes, and NaN or None for what is missing."""
    if vector.kind == "factor":
        return np.array([*vector.levels, None], dtype=object)[vector.values]
    if vector.missing is None:
        return vector.values
    return np.where(vector.missing, None if vector.kind == "text" else NA_DOUBLE, vector.values)  # type: ignore[arg-type]


def _stacked(vectors: list[Vector], axis: int) -> Vector | None:
    kinds = {vector.kind for vector in vectors}
    shapes = {vector.values.shape for vector in vectors}
    if len(shapes) != 1 or "factor" in kinds or (len(kinds) > 1 and not kinds <= set(NUMBERS)):
        return None
    margins: dict[str, Any] = {}
    for name in MARGINS:
        parts = [getattr(vector, name) for vector in vectors]
        if any(part is not None for part in parts):
            zeros = np.zeros(vectors[0].values.shape)
            margins[name] = np.stack([zeros if part is None else part for part in parts], axis)
    if len(kinds) > 1:
        values = np.stack([plain_values(vector) for vector in vectors], axis)
        kind = max(kinds, key=NUMBERS.index)
        return Vector(kind, values, nan_is_na=vectors[0].nan_is_na, **margins)
    values = np.stack([vector.values for vector in vectors], axis)
    masked = any(vector.missing is not None for vector in vectors)
    missing = np.stack([vector.is_missing() for vector in vectors], axis) if masked else None
    return replace(vectors[0], values=values, missing=missing, **margins)


def _items_as_grid(items: Items) -> Grid | None:
    children = [_items_as_grid(c) if isinstance(c, Items) else c for c in items.children]
    grids = [child for child in children if isinstance(child, Grid)]
    if not children:
        return Grid(Vector("double", np.empty(0)), (None,))
    # Labels inside the items would be lost in a stack, and with them any difference in them.
    if len(grids) < len(children) or any(axis is not None for g in grids for axis in g.labels):
        return None
    vector = _stacked([grid.vector for grid in grids], 0)
    return Grid(vector, (items.names, *grids[0].labels)) if vector else None


def _towards_grid(form: Form, other: Form) -> Form:
    if not isinstance(other, Grid):
        return form
    if isinstance(form, Items):
        return _items_as_grid(form) or form
    if not isinstance(form, Table):
        return form
    if len(other.shape) == 1 and other.labels[0] is not None and len(form.columns) > 1:
        form = _keyed(form, Table([], None, other.labels[0], 0))
    return table_as_grid(form) or form


def _towards_table(form: Form, other: Form) -> Form:
    if not isinstance(other, Table):
        return form
    if isinstance(form, Grid) and len(form.shape) in (1, 2):
        if len(form.shape) == 1:
            return Table([replace(form, labels=(None,))], None, form.labels[0], form.shape[0])
        columns: list[Grid | Items] = [
            Grid(form.vector.rearranged(lambda array, at=at: array[:, at]), (None,))
            for at in range(form.shape[1])
        ]
        return Table(columns, form.labels[1], form.labels[0], form.shape[0])
    return form


def _towards_items(form: Form, other: Form) -> Form:
    if not isinstance(other, Items):
        return form
    if isinstance(form, Table):
        rows = (form.rows,)
        columns = [replace(c, labels=rows) if isinstance(c, Grid) else c for c in form.columns]
        return Items([*columns], form.names)
    if isinstance(form, Grid) and len(form.shape) == 1:
        cells = [
            Grid(form.vector.rearranged(lambda array, at=at: array[at, ...]), ())
            for at in range(form.shape[0])
        ]
        return Items([*cells], form.labels[0])
    return form


def _same_dimensions(python: Grid, r: Grid) -> tuple[Grid, Grid]:
    """A scalar is a vector of one, and a vector is a matrix of one column or one row."""
    fewest = min(len(python.shape), len(r.shape))
    if fewest > 1 or len(python.shape) == len(r.shape):
        return python, r
    return _squeezed(python, fewest), _squeezed(r, fewest)


def _squeezed(grid: Grid, dimensions: int) -> Grid:
    kept = [axis for axis, size in enumerate(grid.shape) if size != 1]
    if len(grid.shape) == dimensions or len(kept) > 1:
        return grid
    kept = kept or [0] * dimensions
    shape = tuple(grid.shape[axis] for axis in kept)
    vector = grid.vector.rearranged(lambda array: array.reshape(shape))
    return replace(grid, vector=vector, labels=tuple(grid.labels[axis] for axis in kept))


def _unstacked(grid: Grid, other: Grid) -> Grid:
    """A Series grouped by two keys, against R's two-way table."""
    index = grid.labels[0] if len(grid.shape) == 1 else None
    if index is None or index.nlevels != 2 or len(other.shape) != 2:
        return grid
    if not index.is_unique or isinstance(other.labels[0], pd.MultiIndex):
        return grid
    wide = pd.Series(plain_values(grid.vector), index=index).unstack()
    if (vector := as_vector(wide.to_numpy())) is None:
        return grid
    margins: dict[str, Any] = {
        name: pd.Series(margin, index=index).unstack(fill_value=0).to_numpy()
        for name in MARGINS
        if (margin := getattr(grid.vector, name)) is not None
    }
    return Grid(replace(vector, **margins), (wide.index, wide.columns), ".iloc")


def _keyed(table: Table, other: Table) -> Table:
    """pandas keeps grouping keys in the index where R keeps them in columns: move R's there."""
    if other.rows is None or table.names is None or not all(other.rows.names):
        return table
    names = [canonical(name) for name in texts(table.names)]
    keys = [canonical(str(name)) for name in other.rows.names]
    taken = [] if other.names is None else [canonical(name) for name in texts(other.names)]
    if any(names.count(key) != 1 or key in taken for key in keys):
        return table
    places = [names.index(key) for key in keys]
    columns = [table.columns[place] for place in places]
    arrays = [plain_values(column.vector) for column in columns if isinstance(column, Grid)]
    if len(arrays) < len(keys) or (table.rows is not None and all(table.rows.names)):
        return table
    rows = pd.MultiIndex.from_arrays(arrays, names=keys)
    rest = [place for place in range(len(names)) if place not in places]
    index = rows if len(keys) > 1 else rows.get_level_values(0)
    return Table([table.columns[at] for at in rest], table.names.take(rest), index, table.length)
