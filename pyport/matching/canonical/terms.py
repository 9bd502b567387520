"""Some libraries list a variance or a threshold among the coefficients, each in its own form."""

from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Form, Grid, Table
from pyport.comparison.reshaping import table_rows
from pyport.comparison.tables import row_names
from pyport.matching.canonical.pairs import Fit, descendants, fits_in, with_observations
from pyport.trace.model import Trace


def without_own_terms(r: Trace, python: Trace, pairs: list[tuple[Fit, Fit]]) -> tuple[Trace, Trace]:
    """Drop those rows from what is computed from agreeing fits, unless both programs have them."""
    in_r, in_python = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    sizes = {fit.size for fit in in_python}
    in_python = [fit for fit in fits_in(python) if fit.size in sizes]
    return _without(r, in_r, python), _without(python, in_python, r)


def _without(trace: Trace, fits: list[Fit], other: Trace) -> Trace:
    fits = [fit for fit in fits if fit.model.own_terms]
    if not fits:
        return trace
    shared = {label for observation in other.observations for label in row_names(observation.value)}
    terms = [*{term for fit in fits for term in fit.model.own_terms} - shared]
    changed = {}
    for observation in descendants(trace, [fit.observation.index for fit in fits]):
        if (kept := np.flatnonzero(~np.isin(row_names(observation.value), terms))).size > 0:
            is_alike = row_names(observation.unrounded) == row_names(observation.value)
            unrounded = _taken(observation.unrounded, kept) if is_alike else observation.unrounded
            changed[observation.index] = replace(
                observation, value=_taken(observation.value, kept), unrounded=unrounded
            )
    return with_observations(trace, changed)


def _taken(form: Form, kept: np.ndarray) -> Form:
    if isinstance(form, Table):
        return table_rows(form, kept)
    return form.taken(kept, 0) if isinstance(form, Grid) else form
