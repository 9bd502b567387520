"""Pass the absolute error of some libraries' p-values on to the values taken from their fits."""

from dataclasses import replace
from functools import partial

import numpy as np

from pyport.comparison.forms import Grid
from pyport.matching.canonical.pairs import descendants, fits_in, with_observations
from pyport.trace.model import Observation, Trace
from pyport.trace.rounding import each_vector
from pyport.values.vectors import Vector

_MOST_FITS = 200


def with_p_value_errors(python: Trace) -> Trace:
    changed: dict[int, Observation] = {}
    for fit in fits_in(python)[:_MOST_FITS]:
        own = (fit.model.details | fit.model.fields).get("p_value")
        if isinstance(own, Grid) and own.vector.display_error is not None:
            mark = partial(_marked, own.vector.values, float(own.vector.display_error.max()))
            for step in descendants(python, [fit.observation.index]):
                observation = changed.get(step.index, step)
                value, unrounded = (
                    each_vector(f, mark) for f in (observation.value, observation.unrounded)
                )
                changed[observation.index] = replace(observation, value=value, unrounded=unrounded)
    return with_observations(python, changed)


def _marked(p_values: np.ndarray, error: float, vector: Vector) -> Vector:
    if vector.kind != "double" or vector.display_error is not None:
        return vector
    if vector.values.size > p_values.size or not np.isin(vector.values, p_values).all():
        return vector
    return replace(vector, display_error=np.full(vector.values.shape, error))
