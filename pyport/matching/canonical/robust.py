"""Exempt a robust fit from R's classical errors, if R computes the same robust ones later."""

from dataclasses import replace

from pyport.adapters.equivalences.robust import (
    holds_errors,
    may_have_errors,
    says_which_errors,
    with_errors_apart,
)
from pyport.comparison.closeness import near
from pyport.comparison.models import MOST_RELATIVE
from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import agree
from pyport.matching.canonical.pairs import MOST_FITS, Fit, fits_in
from pyport.trace.model import Observation, Trace

_KINDS = Sides("classical", "robust")


def with_robust_errors_apart(traces: Sides[Trace]) -> Sides[Trace]:
    classical, robust = (
        [f for f in fits_in(t) if f.observation.value is f.model and may_have_errors(f.model, kind)]
        for t, kind in zip(traces, _KINDS, strict=True)
    )
    changed = Sides(dict[int, Observation](), dict[int, Observation]())
    for fit in robust[:MOST_FITS]:
        same = [own for own in classical[:MOST_FITS] if _same_estimates(Sides(own, fit))]
        alike = [own for own in same if holds_errors(own.model, fit.model)]
        if not says_which_errors(fit.model) and any(says_which_errors(own.model) for own in alike):
            continue  # its library does not say, but its errors are the classical ones
        same = [own for own in same if says_which_errors(own.model) or own not in alike]
        later = traces.r.descendants([own.observation.index for own in same])
        if any(holds_errors(step.value, fit.model) for step in later):
            for steps, fits, kind in zip(changed, (same, [fit]), _KINDS, strict=True):
                apart = (
                    replace(f.observation, value=with_errors_apart(f.model, kind)) for f in fits
                )
                steps |= {step.index: step for step in apart}
    return Sides(*map(Trace.with_observations, traces, changed))


def _same_estimates(fits: Sides[Fit]) -> bool:
    r, python = (fit.model.fields["coefficients"] for fit in fits)
    is_near = near(fits.python.size, fits.r.size, MOST_RELATIVE)
    return bool(is_near) and agree(python, r, Tolerance(MOST_RELATIVE))
