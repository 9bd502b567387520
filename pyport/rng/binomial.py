"""Binomial variates: the choice of method, and BINV of Kachitvichyanukul and Schmeiser (1988)."""

import math
from bisect import bisect_left
from functools import partial

import numpy as np
import scipy
from numpy.lib import NumpyVersion
from numpy.typing import NDArray
from scipy import special

from pyport.rng.btpe import Btpe
from pyport.rng.inversion import by_inversion
from pyport.rng.recycling import FEW, in_runs, one_by_one, recycled
from pyport.rng.rejection import accepted_draws
from pyport.rng.stream import Floats, Integers, Sampler, Stream
from pyport.rng.uniform_sampling import INT_MAX

LARGEST_SIZE = 1e12
_LARGEST_BY_INVERSION = 111
_SMALLEST_BTPE_MEAN = 30


def draws(stream: Stream, count: int, sizes: Floats, probs: Floats) -> Floats:
    if count < FEW:
        return one_by_one(stream, count, sampler, sizes, probs)
    n, prob = (
        each if len(each) == 1 else recycled(each, slice(0, count)) for each in (sizes, probs)
    )
    p = np.minimum(prob, 1 - prob)
    means = n * p
    if means.max() >= _SMALLEST_BTPE_MEAN or n.max() >= INT_MAX:
        return in_runs(stream, count, sampler, _many, sizes, probs)
    rarer = np.zeros(count)
    random = np.broadcast_to(means > 0, count)  # the other draws use no uniform
    varying = (each if len(each) == 1 else each[random] for each in (n, p))
    rarer[random] = by_inversion(
        stream, int(np.count_nonzero(random)), _binv_each, _LARGEST_BY_INVERSION, *varying
    )
    return np.where(prob > 0.5, n - rarer, rarer)


def _many(stream: Stream, count: int, sizes: Floats, probs: Floats) -> Floats:
    n, prob = int(sizes.item()), probs.item()
    p = min(prob, 1 - prob)
    if n >= INT_MAX:
        return one_by_one(stream, count, sampler, sizes, probs)
    if n * p < _SMALLEST_BTPE_MEAN:
        return draws(stream, count, sizes, probs)
    result = np.empty(count)
    for piece, rarer in accepted_draws(stream, count, Btpe(n, p).window_method()):
        result[piece] = n - rarer if prob > 0.5 else rarer
    return result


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
    rarer_outcomes = (
        _binv(stream, n, p) if n * p < _SMALLEST_BTPE_MEAN else partial(Btpe(n, p).draw, stream)
    )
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


def _binv_each(uniforms: Floats, n: Floats, p: Floats) -> NDArray[np.uint8]:
    odds = p / (1 - p)
    growth = odds * (n + 1)
    mass = _powers(1 - p, n.astype(np.int64))
    u, found = uniforms.copy(), np.zeros(len(uniforms), np.uint8)
    searching = np.ones(len(uniforms), bool)
    for k in range(_LARGEST_BY_INVERSION + 1):
        searching &= u >= mass
        if not searching.any():
            break
        found += searching.view(np.uint8)
        u -= mass
        mass = mass * (growth / (k + 1) - odds)
    return found


def _power(base: float, exponent: int) -> float:
    """By repeated squaring, whose rounding errors are part of R's answer."""
    result = 1.0
    while exponent:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result


def _powers(bases: Floats, exponents: Integers) -> Floats:
    result = np.ones(1)
    for bit in range(int(exponents.max()).bit_length()):
        result = result * np.where(exponents >> bit & 1, bases, 1.0)
        bases = bases * bases
    return result
