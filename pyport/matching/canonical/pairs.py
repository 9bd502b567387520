"""The fits that two programs have in common, and what each program made of them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from pyport.adapters.nonlinear import OPTIMISERS, optimised
from pyport.comparison.forms import Form, Grid, Items, Model
from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import agree
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation, Trace

MOST_FITS, _NEAREST = 200, 3


@dataclass(frozen=True, eq=False)
class Fit:
    observation: Observation
    model: Model

    @property
    def size(self) -> float:
        """The sum of the absolute estimates, by which to find a fit whatever its order of terms."""
        estimates = self.model.fields.get("coefficients")
        if not isinstance(estimates, Grid) or estimates.vector.kind != "double":
            return 0.0
        return float(np.nansum(np.abs(estimates.vector.values)))


def fits_in(trace: Trace) -> list[Fit]:
    found = [
        Fit(observation, model)
        for observation in trace.observations
        for model in _models(observation.value)
    ]
    return [fit for fit in found if "coefficients" in fit.model.fields]


def agreeing_fits(traces: Sides[Trace], tolerance: Tolerance) -> list[Sides[Fit]]:
    """Pair R's fits with agreeing fits of the port's, if either is iterative or has own terms."""
    in_python, pairs = [*fits_in(traces.python), *_optimised(traces.python)], []
    sizes = np.array([fit.size for fit in in_python])
    for fit in fits_in(traces.r) if in_python else ():
        gaps = np.abs(sizes - fit.size)
        # A fit is observed each time that it is handed on, and those repeats are equally near.
        places = [np.flatnonzero(gaps == gap) for gap in np.unique(gaps)[:_NEAREST]]
        for other in (in_python[at] for equal in places for at in equal[:_NEAREST]):
            is_open = any(m.iterative or m.own_terms for m in (fit.model, other.model))
            if is_open and agree(other.model, fit.model, tolerance):
                pairs.append(Sides(fit, other))
                break
    return pairs


def descendants(trace: Trace, sources: Collection[int]) -> list[Observation]:
    """The sources, and all that was computed from them, in order."""
    reached = set(sources)
    for observation in trace.observations[min(sources, default=len(trace.observations)) :]:
        if not reached.isdisjoint(observation.reads):
            reached.add(observation.index)
    return [trace[at] for at in sorted(reached)]


def with_observations(trace: Trace, changed: Mapping[int, Observation]) -> Trace:
    observations = tuple(
        changed.get(observation.index, observation) for observation in trace.observations
    )
    return replace(trace, observations=observations) if changed else trace


def with_values(
    trace: Trace, steps: Iterable[Observation], change: Callable[[Form], Form]
) -> Trace:
    """Change the values of some steps, as shown and as they were before any rounding."""
    changed = (replace(s, value=change(s.value), unrounded=change(s.unrounded)) for s in steps)
    return with_observations(trace, {step.index: step for step in changed})


def _models(form: Form) -> Iterator[Model]:
    if isinstance(form, Model):
        yield form
    elif isinstance(form, Items):
        yield from (model for child in form.children[:MOST_FITS] for model in _models(child))


def _optimised(trace: Trace) -> Iterator[Fit]:
    """Yield optimisers' results as fits. `popt, pcov = curve_fit(...)` is two observations."""
    for observation in trace.observations:
        if observation.kind is Kind.SHOWN or OPTIMISERS.isdisjoint(observation.syntax.calls):
            continue
        following = [step.value for step in trace.observations[observation.index + 1 :][:1]]
        if fit := optimised(observation.value, *following):
            yield Fit(observation, fit)
