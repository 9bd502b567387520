"""A table that was read back from a fit's printed summary stands for the fit's own numbers."""

from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Form, Grid, Table
from pyport.matching.canonical.pairs import fits_in, with_observations
from pyport.matching.tables import flat_table
from pyport.trace.model import Observation, Trace
from pyport.values.vectors import Vector

_MOST_DECIMALS = 6
_MOST_STEPS = 12  # between the fit and the table


def with_rounded_tables_of_fits(trace: Trace) -> Trace:
    nearest = {fit.observation.index: (fit.model, 0) for fit in fits_in(trace)}
    changed: dict[int, Observation] = {}
    for step in trace.observations[min(nearest, default=len(trace.observations)) :]:
        behind = [nearest[at] for at in step.reads if at in nearest]
        if step.index in nearest or not behind:
            continue
        fit, distance = min(behind, key=lambda found: found[1])
        if distance < _MOST_STEPS:
            nearest[step.index] = fit, distance + 1
        table = step.value
        if isinstance(table, Table) and step.unrounded is None and (own := flat_table(fit)):
            if table.length == own.length > 1:
                exact = [column.numbers for column in own.values]
                shown, before = (
                    zip(*(_as_printed(c, exact) for c in table.columns), strict=True)
                    if table.columns
                    else ((), ())
                )
                if any(a is not b for a, b in zip(shown, table.columns, strict=True)):
                    forms = (replace(table, columns=[*columns]) for columns in (shown, before))
                    changed[step.index] = replace(step, value=next(forms), unrounded=next(forms))
    return with_observations(trace, changed)


def _as_printed(column: Form, exact: list[np.ndarray]) -> tuple[Form, Form]:
    """The column with the margins of its last digits, and the numbers that it was rounded from."""
    if not isinstance(column, Grid) or column.vector.kind != "double" or len(column.shape) != 1:
        return column, column
    values = column.vector.values
    units = 10.0 ** np.arange(_MOST_DECIMALS, -_MOST_DECIMALS - 1, -1)[:, None]
    fits = np.isclose(
        values / units, np.round(values / units), rtol=1e-12, atol=1e-9 * (values == 0)
    )
    if column.vector.display_error is not None or not fits.any(axis=0).all():
        return column, column
    # Very large and very small numbers are printed to fewer places than their neighbours.
    finest = units[fits.argmax(axis=0), 0]
    for margins in (
        np.full(values.shape, min(finest.min(), 1e-3)),
        np.where(values == 0, 1e-3, finest),
    ):
        for numbers in exact:
            if (np.abs(numbers - values) <= margins * 0.5001).all() and (numbers != values).any():
                shown = replace(column.vector, display_error=margins / 2)
                return replace(column, vector=shown), replace(
                    column, vector=Vector("double", numbers)
                )
    return column, column
