"""Gamma variates by Ahrens and Dieter's algorithms GS (1974) and GD (1982)."""

import math
from functools import partial

import numpy as np

from pyport.rng.exponential import ends_everywhere, exponential, exponentials_at, from_laplace_hat
from pyport.rng.libm import exp_each, expm1_each, log_each
from pyport.rng.normal import normal, normals_everywhere, polynomial
from pyport.rng.recycling import FEW, in_runs, recycled
from pyport.rng.rejection import accepted_draws, chain
from pyport.rng.stream import Floats, Integers, Sampler, Stream, Value

# GD's two series, highest power first.
_Q = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_A = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)
_LOWEST_T = -0.71874483771719
_ONE_OVER_E = 0.36787944117144233


def draws(stream: Stream, count: int, shapes: Floats, scales: Floats) -> Floats:
    if count >= FEW and len(shapes) == 1 and scales.min() > 0 and scales.max() < math.inf:
        return _many(stream, count, shapes, scales)  # such scales don't change what is consumed
    return in_runs(stream, count, sampler, _many, shapes, scales)


def sampler(stream: Stream, shape: float, scale: float) -> Sampler:
    if shape == 0 or scale == 0:
        return lambda: 0.0
    if math.inf in (shape, scale):
        return lambda: math.inf
    if shape < 1:
        return lambda: scale * _gs(stream, shape)
    return lambda: _gd(stream, shape, scale)


def _many(stream: Stream, count: int, shapes: Floats, scales: Floats) -> Floats:
    shape, scale = shapes.item(), scales.item(0)
    if not (0 < shape < math.inf and 0 < scale < math.inf):
        return np.full(count, sampler(stream, shape, scale)())
    result = np.empty(count)
    method = partial(_gs_in_window if shape < 1 else _gd_in_window, shape)
    for piece, factors in accepted_draws(stream, count, method):
        result[piece] = recycled(scales, piece)
        with np.errstate(over="ignore"):
            for factor in np.atleast_2d(factors):
                result[piece] *= factor
    return result


def _gs(stream: Stream, shape: float) -> float:
    b = 1.0 + shape * _ONE_OVER_E
    while True:
        p = b * stream.uniform()
        if p >= 1:
            x = -math.log((b - p) / shape)
            needed = (1 - shape) * math.log(x)
        else:
            x = needed = math.exp(math.log(p) / shape)
        if exponential(stream) >= needed:
            return x


def _gs_in_window(shape: float, uniforms: Floats) -> tuple[Floats, Integers]:
    starts = chain(ends_everywhere(uniforms[1:]) + 1, len(uniforms))
    b = 1.0 + shape * _ONE_OVER_E
    p = b * uniforms.take(starts)
    x, needed = np.empty((2, len(p)))
    head, tail = np.flatnonzero(p < 1), np.flatnonzero(p >= 1)
    with np.errstate(over="ignore"):
        x[head] = needed[head] = exp_each(log_each(p[head]) / shape)
    x[tail] = -log_each((b - p[tail]) / shape)
    needed[tail] = (1 - shape) * log_each(x[tail])
    e, ends = exponentials_at(uniforms, starts + 1)
    accepted = np.flatnonzero(e >= needed)
    return x[accepted], ends[accepted]


def _gd(stream: Stream, shape: float, scale: float) -> float:
    s = math.sqrt(shape - 0.5)
    t = normal(stream)
    x = s + 0.5 * t
    if t >= 0:
        return scale * (x * x)
    u = stream.uniform()
    if _squeeze_slope(s) * u <= t * t * t:
        return scale * (x * x)
    if x > 0 and math.log(1 - u) <= _log_quotient(shape, s, t):
        return scale * (x * x)
    x = s + 0.5 * _from_hat(stream, shape, s)
    return scale * x * x  # R groups this product differently from the three above


def _gd_in_window(shape: float, uniforms: Floats) -> tuple[Floats, Integers]:
    """Each draw as two factors, for the scale to multiply in the order that `_gd` does."""
    s = math.sqrt(shape - 0.5)
    t, u = normals_everywhere(uniforms[:-1]), uniforms[2:]
    ends = np.arange(2, len(uniforms)) + (t < 0)
    unsure = np.flatnonzero(_squeeze_slope(s) * u > t * t * t)
    # Where s + t / 2 is not positive the quotient is NaN or -inf, which rejects.
    rejected = unsure[~(log_each(1 - u[unsure]) <= _log_quotients(shape, s, t[unsure]))]
    t[rejected], ends[rejected] = from_laplace_hat(
        uniforms, rejected + 3, partial(_hat_attempts, shape, s)
    )
    starts = chain(ends, len(uniforms))
    x, ends = s + 0.5 * t.take(starts), ends.take(starts)
    from_hat = ends - starts > 3
    return np.array([np.where(from_hat, x, x * x), np.where(from_hat, x, 1.0)]), ends


def _squeeze_slope(s: float) -> float:
    return 5.656854 - 12 * s


def _hat(shape: float, s: float) -> tuple[float, float, float]:
    """The centre, spread and height of the Laplace hat."""
    if shape <= 3.686:
        return 0.463 + s + 0.178 * (shape - 0.5), 1.235, 0.195 / s - 0.079 + 0.16 * s
    if shape <= 13.022:
        return 1.654 + 0.0076 * (shape - 0.5), 1.68 / s + 0.275, 0.062 / s + 0.024
    return 1.77, 0.75, 0.1515 / s


def _from_hat(stream: Stream, shape: float, s: float) -> float:
    centre, spread, height = _hat(shape, s)
    while True:
        e = exponential(stream)
        u = 2 * stream.uniform() - 1
        t = centre + math.copysign(spread * e, u)
        if t >= _LOWEST_T and (q := _log_quotient(shape, s, t)) > 0:
            excess = math.expm1(q) if q <= 0.5 else math.exp(q) - 1
            if height * abs(u) <= excess * math.exp(e - 0.5 * t * t):
                return t


def _hat_attempts(shape: float, s: float, e: Floats, u: Floats) -> Floats:
    centre, spread, height = _hat(shape, s)
    t = centre + np.copysign(spread * e, u)
    q = _log_quotients(shape, s, t)
    possible = np.flatnonzero((t >= _LOWEST_T) & (q > 0))
    result = np.full(len(t), np.nan)
    e, u, t, q = e[possible], u[possible], t[possible], q[possible]
    excess, large = expm1_each(q), q > 0.5
    excess[large] = exp_each(q[large]) - 1
    with np.errstate(invalid="ignore"):
        under = height * np.abs(u) <= excess * exp_each(e - 0.5 * t * t)
    result[possible[under]] = t[under]
    return result


def _log_quotient(shape: float, s: float, t: float) -> float:
    """The log of the transformed gamma density over the normal density, at t."""
    v = t / (s + s)
    return _by_series(shape, t, v) if abs(v) <= 0.25 else _by_log(shape, s, t, math.log(1 + v))


def _log_quotients(shape: float, s: float, t: Floats) -> Floats:
    v = t / (s + s)
    with np.errstate(invalid="ignore", over="ignore"):
        by_log = _by_log(shape, s, t, log_each(1 + v))
        return np.where(np.abs(v) <= 0.25, _by_series(shape, t, v), by_log)


def _by_series(shape: float, t: Value, v: Value) -> Value:
    return _q0(shape) + 0.5 * t * t * polynomial(_A, v) * v


def _by_log(shape: float, s: float, t: Value, log_1_plus_v: Value) -> Value:
    return _q0(shape) - s * t + 0.25 * t * t + 2 * (shape - 0.5) * log_1_plus_v


def _q0(shape: float) -> float:
    r = 1 / shape
    return polynomial(_Q, r) * r
