"""Robust errors: R's fit keeps its classical ones, while statsmodels' replaces them."""

from dataclasses import replace

import numpy as np

from pyport.comparison.closeness import close
from pyport.comparison.forms import Form, Grid, Model
from pyport.comparison.models import MOST_RELATIVE
from pyport.comparison.tables import columns_of


def may_have_errors(fit: Model, kind: str) -> bool:
    """Whether its errors are of this kind, or may be, since its library does not say."""
    return "std_errors" in fit.fields and fit.method.get("covariance", kind) == kind


def says_which_errors(fit: Model) -> bool:
    return "covariance" in fit.method


def holds_errors(form: Form, fit: Model) -> bool:
    """Whether a value has the fit's standard errors, or is their covariance matrix."""
    errors = fit.fields.get("std_errors")
    if not isinstance(errors, Grid):
        return False
    candidates = [column.numbers for column in columns_of(form) if column.is_number]
    if isinstance(form, Grid) and form.shape == errors.shape * 2 and form.vector.kind == "double":
        candidates.append(np.sqrt(np.abs(np.diag(form.vector.values))))
    rtol = MOST_RELATIVE / 10 if fit.iterative else 1e-8
    return any(close(np.sort(c), np.sort(errors.vector.values), rtol) for c in candidates)


def with_errors_apart(model: Model, kind: str) -> Model:
    """The fit, with its errors marked as of a kind that is held only against the same kind."""
    method = {**model.method}
    if kind == "robust":
        # R's stays classical, so that another of the port's robust fits still differs from it.
        method.pop("covariance", None)
    definition = kind if kind == "robust" else model.definitions.get("std_errors", kind)
    apart = dict.fromkeys(model.fields.keys() & {"std_errors", "p_value"}, definition)
    return replace(model, method=method, definitions={**model.definitions, **apart})
