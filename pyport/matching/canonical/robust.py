"""Reconcile robust errors: R's fit keeps its classical ones, while statsmodels' replaces them."""

from dataclasses import replace

import numpy as np

from pyport.comparison.closeness import close
from pyport.comparison.forms import Form, Grid
from pyport.comparison.models import MOST_RELATIVE
from pyport.comparison.tables import columns_of
from pyport.comparison.tolerance import Tolerance
from pyport.matching.canonical.pairs import Fit, agree, descendants, fits_in, with_observations
from pyport.trace.model import Observation, Trace

_MOST_FITS = 200


def with_robust_errors_apart(r: Trace, python: Trace) -> tuple[Trace, Trace]:
    """Exempt a robust fit from R's classical errors, if R computes the same robust ones later."""
    classical, robust = (
        [fit for fit in fits_in(trace) if _is(fit, kind)][:_MOST_FITS]
        for trace, kind in ((r, "classical"), (python, "robust"))
    )
    in_r, in_python = dict[int, Observation](), dict[int, Observation]()
    for fit in robust:
        same = [other for other in classical if _same_estimates(fit, other)]
        alike = [other for other in same if _holds_errors(other.model, fit)]
        if not _says_which(fit) and any(map(_says_which, alike)):
            continue  # its library does not say, but its errors are the classical ones
        same = [other for other in same if _says_which(other) or other not in alike]
        later = descendants(r, [other.observation.index for other in same])
        if any(_holds_errors(observation.value, fit) for observation in later):
            in_python[fit.observation.index] = replace(fit.observation, value=_apart(fit, "robust"))
            in_r |= {
                o.observation.index: replace(o.observation, value=_apart(o, "classical"))
                for o in same
            }
    return with_observations(r, in_r), with_observations(python, in_python)


def _is(fit: Fit, kind: str) -> bool:
    """Whether its errors are of this kind, or may be, since its library does not say."""
    is_own = fit.observation.value is fit.model and "std_errors" in fit.model.fields
    return is_own and fit.model.method.get("covariance", kind) == kind


def _says_which(fit: Fit) -> bool:
    return "covariance" in fit.model.method


def _same_estimates(python: Fit, r: Fit) -> bool:
    estimates = (fit.model.fields["coefficients"] for fit in (python, r))
    return close(np.array(python.size), np.array(r.size), MOST_RELATIVE) and agree(
        next(estimates), next(estimates), Tolerance(MOST_RELATIVE)
    )


def _holds_errors(form: Form, fit: Fit) -> bool:
    errors = fit.model.fields.get("std_errors")
    if not isinstance(errors, Grid):
        return False
    candidates = [column.numbers for column in columns_of(form) if column.is_number]
    if isinstance(form, Grid) and form.shape == errors.shape * 2 and form.vector.kind == "double":
        candidates.append(np.sqrt(np.abs(np.diag(form.vector.values))))
    rtol = MOST_RELATIVE / 10 if fit.model.iterative else 1e-8
    return any(close(np.sort(c), np.sort(errors.vector.values), rtol) for c in candidates)


def _apart(fit: Fit, kind: str) -> Form:
    model = fit.model
    method = {**model.method}
    if kind == "robust":
        # R's stays classical, so that another of the port's robust fits still differs from it.
        method.pop("covariance", None)
    definition = kind if kind == "robust" else model.definitions.get("std_errors", kind)
    apart = dict.fromkeys(model.fields.keys() & {"std_errors", "p_value"}, definition)
    return replace(model, method=method, definitions={**model.definitions, **apart})
