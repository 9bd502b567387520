"""Poisson variates by algorithm PD of Ahrens and Dieter (1982)."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from pyport.rng.exponential import exponential, from_laplace_hat
from pyport.rng.inversion import by_inversion
from pyport.rng.libm import exp_each
from pyport.rng.normal import normal, normals_everywhere, polynomial
from pyport.rng.recycling import FEW, in_runs
from pyport.rng.rejection import accepted_draws, chain, tabulated
from pyport.rng.stream import Floats, Integers, Sampler, Stream

_NORMAL_PEAK = 0.3989422804014327  # 1 / sqrt(2 pi)
# The series for (log(1 + v) - v) / v^2, highest power first.
_A = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_LARGEST_BY_INVERSION = 35
_SMALLEST_FROM_NORMAL = 10


def draws(stream: Stream, count: int, means: Floats) -> Floats:
    if count >= FEW and means.min() > 0 and means.max() < _SMALLEST_FROM_NORMAL:
        return _many(stream, count, means)
    return in_runs(stream, count, sampler, _many, means)


def sampler(stream: Stream, mean: float) -> Sampler:
    if mean == 0:
        return lambda: 0.0
    method = _search if mean < _SMALLEST_FROM_NORMAL else _from_normal
    return lambda: method(stream, mean)


def _many(stream: Stream, count: int, means: Floats) -> Floats:
    mean = means.item(0)
    if mean == 0:
        return np.zeros(count)
    if mean < _SMALLEST_FROM_NORMAL:
        return by_inversion(stream, count, _search_each, _LARGEST_BY_INVERSION, means)
    masses = cache(partial(_masses, mean, math.sqrt(mean)))
    result = np.empty(count)
    for piece, values in accepted_draws(stream, count, partial(_in_window, mean, masses)):
        result[piece] = values
    return result


def _search(stream: Stream, mean: float) -> float:
    while True:
        u = stream.uniform()
        cumulative = mass = math.exp(-mean)
        for k in range(_LARGEST_BY_INVERSION + 1):
            if u <= cumulative:
                return k
            mass *= mean / (k + 1)
            cumulative += mass


def _search_each(uniforms: Floats, means: Floats) -> NDArray[np.uint8]:
    cumulative = mass = exp_each(-means)
    found = np.zeros(len(uniforms), np.uint8)
    for k in range(_LARGEST_BY_INVERSION + 1):
        beyond = uniforms > cumulative
        if not beyond.any():
            break
        found += beyond.view(np.uint8)
        mass = mass * (means / (k + 1))
        cumulative = cumulative + mass
    return found


def _from_normal(stream: Stream, mean: float) -> float:
    sd = math.sqrt(mean)
    guess = mean + sd * normal(stream)
    if guess >= 0:
        k = guess // 1
        if k >= (mean - 1.1484) // 1:
            return k
        u = stream.uniform()
        gap = mean - k
        if 6 * mean * mean * u >= gap * gap * gap:
            return k
        px, py, fx, fy = _masses(mean, sd, k)
        if fy - u * fy <= py * math.exp(px - fx):
            return k
    while True:
        e = exponential(stream)
        u = 2 * stream.uniform() - 1
        t = 1.8 + math.copysign(e, u)
        if t > -0.6744:
            k = (mean + sd * t) // 1
            px, py, fx, fy = _masses(mean, sd, k)
            if 0.1069 / mean * abs(u) <= py * math.exp(px + e) - fy * math.exp(fx + e):
                return k


def _in_window(
    mean: float, masses: Callable[[float], tuple[float, ...]], uniforms: Floats
) -> tuple[Floats, Integers]:
    sd = math.sqrt(mean)

    def masses_at(counts: Floats) -> Floats:
        return tabulated(masses, counts).reshape(-1, 4).T

    def hat_attempts(e: Floats, u: Floats) -> Floats:
        t = 1.8 + np.copysign(e, u)
        k = np.floor(mean + sd * np.maximum(t, -0.6744))
        px, py, fx, fy = masses_at(k)
        under = 0.1069 / mean * np.abs(u) <= py * exp_each(px + e) - fy * exp_each(fx + e)
        return np.where((t > -0.6744) & under, k, np.nan)

    k, u = np.floor(mean + sd * normals_everywhere(uniforms[:-1])), uniforms[2:]
    needs_u = (k >= 0) & (k < (mean - 1.1484) // 1)
    ends = np.arange(2, len(uniforms)) + needs_u
    gap = mean - k
    with np.errstate(over="ignore"):
        unsure = np.flatnonzero(needs_u & (6 * mean * mean * u < gap * gap * gap))
    px, py, fx, fy = masses_at(k[unsure])
    too_high = fy - u[unsure] * fy > py * exp_each(px - fx)
    rejected = np.concatenate([np.flatnonzero(k < 0), unsure[too_high]])
    k[rejected], ends[rejected] = from_laplace_hat(uniforms, ends[rejected], hat_attempts)
    starts = chain(ends, len(uniforms))
    return k.take(starts), ends.take(starts)


def _masses(mean: float, sd: float, k: float) -> tuple[float, float, float, float]:
    """The Poisson mass at k as py exp(px), and the discrete normal's as fy exp(fx)."""
    gap = mean - k
    if k < 10:
        px, py = -mean, mean**k / math.factorial(int(k))
    else:
        stirling = (1 / 12) / k
        stirling -= 4.8 * stirling * stirling * stirling
        v = gap / k
        exponent = k * v * v * polynomial(_A, v) if abs(v) <= 0.25 else k * math.log(1 + v) - gap
        px, py = exponent - stirling, _NORMAL_PEAK / math.sqrt(k)
    b1 = (1 / 24) / mean
    b2 = 0.3 * b1 * b1
    c3 = (1 / 7) * b1 * b2
    correction = (c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3)
    x = (0.5 - gap) / sd
    return px, py, -0.5 * (x * x), _NORMAL_PEAK / sd * polynomial(correction, x * x)
