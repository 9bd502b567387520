"""Standard normal variates by inversion, with Wichura's (1988) algorithm AS 241, PPND16."""

import math

import numpy as np

from pyport.rng.libm import log_each
from pyport.rng.stream import Floats, Stream, Value, blocks

# One uniform has too few bits for the tails, so R takes 27 from a first and the rest from a second.
_COARSE = 2.0**27
# Below this count, a loop costs less than numpy's overhead.
_FEW = 24

# The numerator and denominator of each rational approximation, highest power first.
# fmt: off
_CENTRE = (
    (2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4,
     4.5921953931549871457e4, 1.3731693765509461125e4, 1.9715909503065514427e3,
     1.3314166789178437745e2, 3.3871328727963666080),
    (5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4,
     2.1213794301586595867e4, 5.3941960214247511077e3, 6.8718700749205790830e2,
     4.2313330701600911252e1, 1.0),
)
_TAIL = (
    (7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
     1.27045825245236838258, 3.64784832476320460504, 5.76949722146069140550,
     4.63033784615654529590, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
     1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940,
     2.05319162663775882187, 1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
     2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580,
     5.46378491116411436990, 6.65790464350110377720),
    (2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
     7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
     5.99832206555887937690e-1, 1.0),
)
# fmt: on


def polynomial(coefficients: tuple[float, ...], x: Value) -> Value:
    """Horner's rule, highest power first."""
    total = x * coefficients[0]
    for coefficient in coefficients[1:-1]:
        total += coefficient
        total *= x
    total += coefficients[-1]
    return total


def normal(stream: Stream) -> float:
    return _quantile((int(_COARSE * stream.uniform()) + stream.uniform()) / _COARSE)


def normals(stream: Stream, count: int) -> Floats:
    if count < _FEW:
        return np.array([normal(stream) for _ in range(count)])
    uniforms = stream.uniforms(2 * count)
    return _from_pairs(uniforms[::2], uniforms[1::2])


def normals_everywhere(uniforms: Floats) -> Floats:
    """The variate that would start at each position but the last."""
    result = np.empty(len(uniforms) - 1)
    for block in blocks(len(result)):
        result[block] = _from_pairs(uniforms[block], uniforms[1:][block])
    return result


def _from_pairs(first: Floats, second: Floats) -> Floats:
    p = (np.floor(_COARSE * first) + second) / _COARSE
    q = p - 0.5
    result = _centre(q)
    tails = np.flatnonzero(np.abs(q) > 0.425)
    outer = p[tails]
    depth = np.sqrt(-log_each(np.minimum(outer, 1.0 - outer)))
    result[tails] = np.copysign(_ratio(_TAIL, np.minimum(depth, 5.0) - 1.6), q[tails])
    for index in tails[depth > 5.0]:
        result[index] = _quantile(p[index])
    return result


def _quantile(p: float) -> float:
    q = p - 0.5
    if abs(q) <= 0.425:
        return _centre(q)
    if p == 1.0:  # the two largest uniforms add up to this by rounding
        return math.inf
    depth = math.sqrt(-math.log(min(p, 1.0 - p)))
    size = _ratio(_TAIL, depth - 1.6) if depth <= 5.0 else _ratio(_FAR_TAIL, depth - 5.0)
    return math.copysign(size, q)


def _centre(q: Value) -> Value:
    r = 0.180625 - q * q
    return q * polynomial(_CENTRE[0], r) / polynomial(_CENTRE[1], r)


def _ratio(coefficients: tuple[tuple[float, ...], tuple[float, ...]], x: Value) -> Value:
    return polynomial(coefficients[0], x) / polynomial(coefficients[1], x)
