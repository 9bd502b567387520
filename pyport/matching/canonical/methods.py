"""Copy a fit's method to R's summaries of it, which may omit it, as a Cox model's does."""

from dataclasses import replace

from pyport.comparison.forms import Grid, Model
from pyport.matching.canonical.pairs import Fit, with_observations
from pyport.trace.model import Observation, Trace


def with_methods_handed_on(r: Trace) -> Trace:
    changed: dict[int, Observation] = {}
    for observation in r.observations:
        if not isinstance(model := observation.value, Model):
            continue
        for source in (changed.get(at, r[at]) for at in observation.reads):
            fit = source.value
            if not (isinstance(fit, Model) and fit.method.keys() > model.method.keys()):
                continue
            # A table that was given other errors shows no longer the fit's own kind.
            has_its_errors = _errors(model) in (_errors(fit), [])
            if has_its_errors and Fit(source, fit).size == Fit(observation, model).size:
                model = replace(model, method=fit.method | model.method)
                changed[observation.index] = replace(observation, value=model)
    return with_observations(r, changed)


def _errors(model: Model) -> list[str]:
    errors = model.fields.get("std_errors")
    return [f"{e:.9g}" for e in errors.vector.values.ravel()] if isinstance(errors, Grid) else []
