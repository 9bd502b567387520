"""A table that was read back from a fit's printed summary stands for the fit's own numbers."""

from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Grid, Items, Model, Table
from pyport.comparison.tables import flat_table
from pyport.matching.canonical.pairs import fits_in, with_observations
from pyport.trace.model import Observation, Trace
from pyport.values.vectors import Vector

_UNITS = 10.0 ** np.arange(6, -7, -1)[:, None]  # that a last digit may stand for
_USUAL_UNIT = 1e-3  # a column of zeros is printed as finely as any other
_MOST_STEPS = 12  # between the fit and the table


def with_rounded_tables_of_fits(trace: Trace) -> Trace:
    nearest = {fit.observation.index: (0, fit.model) for fit in fits_in(trace)}
    changed: dict[int, Observation] = {}
    for step in trace.observations[min(nearest, default=len(trace.observations)) :]:
        behind = [nearest[at] for at in step.reads if at in nearest]
        if behind and step.index not in nearest:
            distance, fit = min(behind, key=lambda found: found[0])
            if distance < _MOST_STEPS:
                nearest[step.index] = distance + 1, fit
            if isinstance(step.value, Table) and step.unrounded is None:
                changed[step.index] = _as_rounded(step, step.value, fit)
    return with_observations(trace, changed)


def _as_rounded(step: Observation, table: Table, fit: Model) -> Observation:
    own = flat_table(fit)
    if not (own and own.length == table.length):
        return step
    exact = [column.numbers for column in own.values]
    found = [_as_printed(column, exact) or (column, column) for column in table.columns]
    if all(shown is before for shown, before in found):
        return step
    value, unrounded = (replace(table, columns=[*side]) for side in zip(*found, strict=True))
    return replace(step, value=value, unrounded=unrounded)


def _as_printed(column: Grid | Items, exact: list[np.ndarray]) -> tuple[Grid, Grid] | None:
    """The column with the margins of its last digits, and the numbers that it was rounded from."""
    if not isinstance(column, Grid) or column.vector.kind != "double" or len(column.shape) != 1:
        return None
    values = column.vector.values
    is_whole = np.isclose(values / _UNITS, np.round(values / _UNITS), rtol=1e-12, atol=0)
    if column.vector.display_error is not None or not is_whole.any(axis=0).all():
        return None
    own = np.where(values == 0, _USUAL_UNIT, _UNITS[is_whole.argmax(axis=0), 0])
    # Very large and very small numbers are printed to other places than their neighbours.
    for units in (np.full(values.shape, min(own.min(), _USUAL_UNIT)), own):
        for numbers in exact:
            if (np.abs(numbers - values) <= units * 0.5001).all() and (numbers != values).any():
                shown = replace(column.vector, display_error=units / 2)
                return replace(column, vector=shown), replace(
                    column, vector=Vector("double", numbers)
                )
    return None
