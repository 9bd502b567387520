"""Gamma variates by Ahrens and Dieter's algorithms GS (1974) and GD (1982)."""

import math

from pyport.rng.exponential import exponential
from pyport.rng.normal import normal, polynomial
from pyport.rng.stream import Sampler, Stream

# GD's two series, highest power first.
_Q = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_A = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)
_LOWEST_T = -0.71874483771719


def sampler(stream: Stream, shape: float, scale: float) -> Sampler:
    if shape == 0 or scale == 0:
        return lambda: 0.0
    if math.inf in (shape, scale):
        return lambda: math.inf
    if shape < 1:
        return lambda: scale * _gs(stream, shape)
    return lambda: _gd(stream, shape, scale)


def _gs(stream: Stream, shape: float) -> float:
    b = 1.0 + shape * 0.36787944117144233  # 1 / e
    while True:
        p = b * stream.uniform()
        if p >= 1:
            x = -math.log((b - p) / shape)
            needed = (1 - shape) * math.log(x)
        else:
            x = needed = math.exp(math.log(p) / shape)
        if exponential(stream) >= needed:
            return x


def _gd(stream: Stream, shape: float, scale: float) -> float:
    s = math.sqrt(shape - 0.5)
    t = normal(stream)
    x = s + 0.5 * t
    if t >= 0:
        return scale * (x * x)
    u = stream.uniform()
    if (5.656854 - 12 * s) * u <= t * t * t:
        return scale * (x * x)
    if x > 0 and math.log(1 - u) <= _log_quotient(shape, s, t):
        return scale * (x * x)
    x = s + 0.5 * _from_laplace_hat(stream, shape, s)
    return scale * x * x  # R groups this product differently from the three above


def _from_laplace_hat(stream: Stream, shape: float, s: float) -> float:
    if shape <= 3.686:
        centre, spread = 0.463 + s + 0.178 * (shape - 0.5), 1.235
        height = 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        centre, spread = 1.654 + 0.0076 * (shape - 0.5), 1.68 / s + 0.275
        height = 0.062 / s + 0.024
    else:
        centre, spread, height = 1.77, 0.75, 0.1515 / s
    while True:
        e = exponential(stream)
        u = 2 * stream.uniform() - 1
        t = centre + math.copysign(spread * e, u)
        if t >= _LOWEST_T and (q := _log_quotient(shape, s, t)) > 0:
            excess = math.expm1(q) if q <= 0.5 else math.exp(q) - 1
            if height * abs(u) <= excess * math.exp(e - 0.5 * t * t):
                return t


def _log_quotient(shape: float, s: float, t: float) -> float:
    """The log of the transformed gamma density over the normal density, at t."""
    r = 1 / shape
    q0 = polynomial(_Q, r) * r
    v = t / (s + s)
    if abs(v) <= 0.25:
        return q0 + 0.5 * t * t * polynomial(_A, v) * v
    return q0 - s * t + 0.25 * t * t + 2 * (shape - 0.5) * math.log(1 + v)
