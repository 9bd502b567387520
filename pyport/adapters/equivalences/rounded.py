"""Numbers that a library rounds before the program gets them."""

from dataclasses import replace

import numpy as np

from pyport.comparison.closeness import near
from pyport.comparison.forms import Form, Grid, Items, Model, Table, each_vector
from pyport.comparison.tables import Column, flat_table
from pyport.values.vectors import Vector

_UNITS = 10.0 ** np.arange(6, -7, -1)[:, None]  # that a last digit may stand for
_USUAL_UNIT = 1e-3  # a column of zeros is printed as finely as any other


def read_back(table: Table, fit: Model) -> tuple[Table, Table] | None:
    """A table that was read from a fit's printed summary: with its margins, and unrounded."""
    own = flat_table(fit)
    if not (own and own.length == table.length):
        return None
    exact = [column.numbers for column in own.values]
    found = [_as_printed(column, exact) or (column, column) for column in table.columns]
    if all(shown is before for shown, before in found):
        return None
    value, unrounded = (replace(table, columns=[*side]) for side in zip(*found, strict=True))
    return value, unrounded


def _as_printed(column: Grid | Items, exact: list[np.ndarray]) -> tuple[Grid, Grid] | None:
    """The column with the margins of its last digits, and the numbers that it was rounded from."""
    if not isinstance(column, Grid) or column.vector.kind != "double" or len(column.shape) != 1:
        return None
    values = column.vector.values
    is_whole = near(values / _UNITS, np.round(values / _UNITS), 1e-12)
    if column.vector.display_error is not None or not is_whole.any(axis=0).all():
        return None
    own = np.where(values == 0, _USUAL_UNIT, _UNITS[is_whole.argmax(axis=0), 0])
    # Very large and very small numbers are printed to other places than their neighbours.
    for units in (np.full(values.shape, min(own.min(), _USUAL_UNIT)), own):
        for numbers in exact:
            if near(values, numbers, 0, units * 0.5001).all() and (numbers != values).any():
                shown = replace(column.vector, display_error=units / 2)
                return replace(column, vector=shown), replace(
                    column, vector=Vector("double", numbers)
                )
    return None


def rough_p_values(fit: Model) -> Vector | None:
    """A fit's p-values, if its library gets them with an absolute error."""
    own = (fit.details | fit.fields).get("p_value")
    return own.vector if isinstance(own, Grid) and own.vector.display_error is not None else None


def with_errors_of(p_values: Vector, form: Form) -> Form:
    """Give that error to the vectors that hold nothing but these p-values."""
    error = Column("", p_values).errors.max()

    def marked(vector: Vector) -> Vector:
        is_bare = vector.kind == "double" and vector.display_error is None
        is_few = is_bare and vector.values.size <= p_values.values.size
        if not (is_few and np.isin(vector.values, p_values.values).all()):
            return vector
        return replace(vector, display_error=np.full(vector.values.shape, error))

    return each_vector(form, marked)
