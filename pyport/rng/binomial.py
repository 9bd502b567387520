"""Binomial variates by algorithms BINV and BTPE of Kachitvichyanukul and Schmeiser (1988)."""

import math
from bisect import bisect_left

import scipy
from numpy.lib import NumpyVersion
from scipy import special

from pyport.rng.stream import Sampler, Stream
from pyport.rng.uniform_sampling import INT_MAX

LARGEST_SIZE = 1e12
_LARGEST_BY_INVERSION = 111


def sampler(stream: Stream, size: float, prob: float) -> Sampler:
    if size == 0 or prob == 0:
        return lambda: 0.0
    if prob == 1:
        return lambda: size
    n = int(size)
    if n >= INT_MAX:
        # Before 1.17, its incomplete beta function has only seven digits at these sizes.
        if NumpyVersion(scipy.__version__) < "1.17.0":
            raise ValueError(f"size is {n}; from {INT_MAX} up, upgrade to scipy 1.17 to match R")
        return lambda: _upper_quantile(stream.uniform(), n, prob)
    p = min(prob, 1 - prob)
    rarer_outcomes = _binv(stream, n, p) if n * p < 30 else _btpe(stream, n, p)
    return (lambda: n - rarer_outcomes()) if prob > 0.5 else rarer_outcomes


def _upper_quantile(u: float, n: int, p: float) -> int:
    """The smallest k with P(X > k) <= u."""

    def beyond(k: int) -> float:
        return 1.0 if k < 0 else 0.0 if k == n else special.betainc(k + 1, n - k, p)

    sd = math.sqrt(n * p * (1 - p))
    reach = 10 * sd + 30  # further than any uniform leads, however skewed the law
    window = range(max(int(n * p - reach), 0), min(int(n * p + reach), n))
    k = window.start + bisect_left(window, True, key=lambda k: beyond(k) <= u)
    # R's incomplete beta function and scipy's differ by a few times 1e-17 * sd.
    if min(u - beyond(k), beyond(k - 1) - u) < 1e-15 * (sd + 100):
        raise ValueError(
            f"size is {n}, so large that rounding decides whether R draws {k} or its neighbour "
            f"here. Make this call in R; every size below {INT_MAX} is always matched"
        )
    return k


def _binv(stream: Stream, n: int, p: float) -> Sampler:
    odds = p / (1 - p)
    growth = odds * (n + 1)
    mass_at_zero = _power(1 - p, n)

    def draw() -> float:
        while True:
            u, mass = stream.uniform(), mass_at_zero
            for k in range(_LARGEST_BY_INVERSION + 1):
                if u < mass:
                    return k
                u -= mass
                mass *= growth / (k + 1) - odds

    return draw


def _power(base: float, exponent: int) -> float:
    """By repeated squaring, whose rounding errors are part of R's answer."""
    result = 1.0
    while exponent:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result


def _btpe(stream: Stream, n: int, p: float) -> Sampler:
    """The hat is a triangle, two parallelograms and two tails; p1 to p4 add up their areas."""
    q = 1 - p
    peak = n * p + p
    mode = int(peak)
    p1 = int(2.195 * math.sqrt(n * p * q) - 4.6 * q) + 0.5
    middle = mode + 0.5
    left, right = middle - p1, middle + p1
    c = 0.134 + 20.5 / (15.3 + mode)
    a = (peak - left) / (peak - left * p)
    left_rate = a * (1 + 0.5 * a)
    a = (right - peak) / (right * q)
    right_rate = a * (1 + 0.5 * a)
    p2 = p1 * (1 + c + c)
    p3 = p2 + c / left_rate
    p4 = p3 + c / right_rate

    def draw() -> float:
        while True:
            u, v = stream.uniform() * p4, stream.uniform()
            if u <= p1:
                return int(middle - p1 * v + u)
            if u <= p2:
                x = left + (u - p1) / c
                v = v * c + 1 - abs(middle - x) / p1
                if not 0 < v <= 1:
                    continue
            elif u <= p3:
                x = left + math.log(v) / left_rate
                v = v * (u - p2) * left_rate
            else:
                x = right - math.log(v) / right_rate
                v = v * (u - p3) * right_rate
            k = int(x)
            if 0 <= k <= n and _is_under_mass(v, k, mode, n, p):
                return k

    return draw


def _is_under_mass(v: float, k: int, mode: int, n: int, p: float) -> bool:
    """Whether v is at most P(X = k) / P(X = mode)."""
    q = 1 - p
    variance = n * p * q
    gap = abs(k - mode)
    if gap <= 20 or gap >= variance / 2 - 1:
        odds = p / q
        growth = odds * (n + 1)
        ratio = 1.0
        for i in range(mode + 1, k + 1):
            ratio *= growth / i - odds
        for i in range(k + 1, mode + 1):
            ratio /= growth / i - odds
        return v <= ratio
    log_v = math.log(v)
    # R squares the gap in a 32-bit integer, which wraps round once the gap passes 46340.
    estimate = ((2**31 - gap * gap) % 2**32 - 2**31) / (2 * variance)
    margin = (gap / variance) * ((gap * (gap / 3 + 0.625) + 1 / 6) / variance + 0.5)
    if log_v < estimate - margin:
        return True
    if log_v > estimate + margin:
        return False
    x1, f1, z, w = k + 1, mode + 1, n + 1 - mode, n + 1 - k
    bound = (
        (mode + 0.5) * math.log(f1 / x1)
        + (n - mode + 0.5) * math.log(z / w)
        + (k - mode) * math.log(w * p / (x1 * q))
    )
    # Stirling's formula would subtract the last two terms. The paper adds all four, as does R.
    for argument in (f1, z, x1, w):
        bound += _stirling_remainder(argument)
    return log_v <= bound


def _stirling_remainder(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320
