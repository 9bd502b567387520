"""Tell rounding noise from a small result, by how far it moves when the rounding changes.

Noise moves by about its own size when the processor rounds up or down, and a real value stays.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyport.comparison.elements import largest_magnitude
from pyport.comparison.forms import Form, Grid, Items, Model, Table
from pyport.comparison.result import DIFFERING
from pyport.matching.findings import Finding
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation, Trace
from pyport.values.vectors import Vector

# Noise is never taken to be larger than this, or than this part of the data that it came from.
# A value that moves further has met a discontinuity, such as a floor() that tipped over.
_LARGEST, _LARGEST_SHARE = 1e-3, 1e-7
# How many times its movement two values may lie apart. Another algorithm has noise of another size,
# which matters little where a value is noise and nothing else.
_WITH_DIGITS, _ALL_NOISE = 16, 100
_CANCELLED_BITS = 6


def could_be_noise(findings: Sequence[Finding], r: Trace) -> list[Finding]:
    small = [
        (finding, min(gaps))
        for finding in findings
        if finding.verdict in DIFFERING
        and (gaps := [d.passing_atol for d in finding.result.differences if d.passing_atol])
        and min(gaps) <= _LARGEST
    ]
    limits = _limits(r) if small else []
    return [finding for finding, gap in small if finding.r and gap <= limits[finding.r.index]]


def is_about_zero(finding: Finding) -> bool:
    """Whether R's value is 0 or mere noise, so that Python's noise must be measured too."""
    return any(
        element.relative_error is None or element.relative_error > 0.1
        for difference in finding.result.differences
        for element in difference.worst
    )


def with_measured_noise(trace: Trace, reruns: Sequence[Trace]) -> Trace:
    again = [_with_the_same_draws(trace, dict(rerun.keyed())) for rerun in reruns]
    limits, observations = _limits(trace), list(trace.observations)
    for name, observation in trace.keyed():
        others = [found[name] for found in again if name in found]
        value = _measured(
            observation.value, [other.value for other in others], limits[observation.index]
        )
        before = _measured(
            observation.unrounded, [other.unrounded for other in others], limits[observation.index]
        )
        observations[observation.index] = replace(observation, value=value, unrounded=before)
    return replace(trace, observations=tuple(observations))


def with_noise(value: Form, others: list[Form], inputs: Sequence[Form]) -> Form:
    """Attach noise to one call's value, measured from its `others` under other rounding."""
    scale = max(1.0, *map(_magnitude, (value, *inputs)))
    return _measured(value, others, min(_LARGEST, _LARGEST_SHARE * scale))


def _with_the_same_draws(
    trace: Trace, rerun: dict[object, Observation]
) -> dict[object, Observation]:
    """A rerun's observations, without those that moved because its random numbers differ."""
    drawn, kept = set[int](), {}
    for name, observation in trace.keyed():
        other = rerun.get(name, observation)
        is_other = observation.random and not np.isclose(
            _magnitude(observation.value), _magnitude(other.value)
        )
        if is_other or not drawn.isdisjoint(observation.reads):
            drawn.add(observation.index)
        else:
            kept[name] = other
    return kept


def _limits(trace: Trace) -> list[float]:
    scales: list[float] = []
    for observation in trace.observations:
        own = _magnitude(observation.value) if observation.kind is not Kind.SHOWN else 0
        scales.append(max(1.0, own, *(scales[at] for at in observation.reads)))
    return [min(_LARGEST, _LARGEST_SHARE * scale) for scale in scales]


def _parts(form: Form) -> Sequence[Form]:
    match form:
        case Table():
            return form.columns
        case Items():
            return form.children
        case Model():
            return [*form.fields.values(), *form.details.values()]
    return []


def _magnitude(form: Form) -> float:
    if isinstance(form, Grid):
        return largest_magnitude(form.vector)
    return max(map(_magnitude, _parts(form)), default=0.0)


def _measured(form: Form, others: list[Form], limit: float) -> Form:
    others = [other for other in others if type(other) is type(form)]
    if isinstance(form, Grid):
        moved = [
            other.vector
            for other in others
            if isinstance(other, Grid) and other.shape == form.shape
        ]
        return replace(form, vector=_with_noise(form.vector, moved, limit))
    own, r = _parts(form), [_parts(other) for other in others]
    parts = [
        _measured(part, [other[at] for other in r if len(other) == len(own)], limit)
        for at, part in enumerate(own)
    ]
    match form:
        case Table():
            return replace(form, columns=parts)  # type: ignore[arg-type]
        case Items():
            return replace(form, children=parts)
        case Model():
            details = dict(zip(form.details, parts[len(form.fields) :], strict=True))
            return replace(
                form, fields=dict(zip(form.fields, parts, strict=False)), details=details
            )
    return form


def _with_noise(vector: Vector, moved: list[Vector], limit: float) -> Vector:
    if vector.kind not in ("double", "complex"):
        return vector
    movement = np.zeros(vector.values.shape)
    with np.errstate(all="ignore"):
        for other in (other for other in moved if other.kind in ("double", "integer", "complex")):
            movement = np.fmax(movement, np.abs(other.values - vector.values))
        movement = np.where(movement <= limit, movement, 0)
        # What is left when all digits cancel is a few of the last bits of numbers like its
        # neighbours, and by chance it may not have moved.
        last_bits = np.frexp(np.abs(vector.values))[0] * 2**_CANCELLED_BITS % 1 == 0
        widest = movement.max(initial=0)
        is_left_over = last_bits & (np.abs(vector.values) <= _WITH_DIGITS * widest)
        movement = np.where(is_left_over & (movement == 0), widest / _WITH_DIGITS, movement)
        factor = np.where(is_left_over, _ALL_NOISE, _WITH_DIGITS)
        factor = np.where(4 * movement >= np.abs(vector.values), _ALL_NOISE, factor)
    return replace(vector, noise=np.asarray(np.minimum(factor * movement, limit)))
