"""Poisson variates by algorithm PD of Ahrens and Dieter (1982)."""

import math

from pyport.rng.exponential import exponential
from pyport.rng.normal import normal, polynomial
from pyport.rng.stream import Sampler, Stream

_NORMAL_PEAK = 0.3989422804014327  # 1 / sqrt(2 pi)
# The series for (log(1 + v) - v) / v^2, highest power first.
_A = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)
_LARGEST_BY_INVERSION = 35


def sampler(stream: Stream, mean: float) -> Sampler:
    if mean == 0:
        return lambda: 0.0
    method = _by_inversion if mean < 10 else _from_normal
    return lambda: method(stream, mean)


def _by_inversion(stream: Stream, mean: float) -> float:
    while True:
        u = stream.uniform()
        cumulative = mass = math.exp(-mean)
        for k in range(_LARGEST_BY_INVERSION + 1):
            if u <= cumulative:
                return k
            mass *= mean / (k + 1)
            cumulative += mass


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
