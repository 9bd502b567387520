"""Some libraries list a variance or a threshold among the coefficients, each in its own form."""

import numpy as np

from pyport.comparison.forms import Form, Grid, Table
from pyport.comparison.reshaping import rows_taken
from pyport.comparison.sides import Sides
from pyport.comparison.tables import row_names
from pyport.matching.canonical.pairs import Fit, fits_in
from pyport.trace.model import Trace


def without_own_terms(traces: Sides[Trace], pairs: list[Sides[Fit]]) -> Sides[Trace]:
    """Drop those rows from what is computed from agreeing fits, unless both programs have them."""
    (r, python), sizes = traces, {pair.python.size for pair in pairs}
    in_python = [fit for fit in fits_in(python) if fit.size in sizes]
    return Sides(_without(r, [pair.r for pair in pairs], python), _without(python, in_python, r))


def _without(trace: Trace, fits: list[Fit], other: Trace) -> Trace:
    fits = [fit for fit in fits if fit.model.own_terms]
    if not fits:
        return trace
    shared = {label for observation in other.observations for label in row_names(observation.value)}
    terms = [*{term for fit in fits for term in fit.model.own_terms} - shared]

    def kept(form: Form) -> Form:
        rows = np.flatnonzero(~np.isin(row_names(form), terms))
        return rows_taken(form, rows) if rows.size and isinstance(form, Grid | Table) else form

    return trace.with_values(trace.descendants([fit.observation.index for fit in fits]), kept)
