"""Beta variates by Cheng's (1978) algorithms BB and BC."""

import math
import sys

from pyport.rng.stream import Sampler, Stream

# Beyond this, the product of the shapes overflows.
LARGEST_SHAPE = 1e150
# The paper's roundings of log(4) and 1 + log(5), which decide the odd borderline draw.
_LOG_4 = 1.3862944
_ONE_PLUS_LOG_5 = 2.609438
_LARGEST = sys.float_info.max
_LOG_LARGEST = math.log(_LARGEST)


def sampler(stream: Stream, shape1: float, shape2: float) -> Sampler:
    if shape1 == shape2 == math.inf:
        return lambda: 0.5
    if shape1 == shape2 == 0:
        return lambda: float(stream.uniform() >= 0.5)
    if shape1 == math.inf or shape2 == 0:
        return lambda: 1.0
    if shape2 == math.inf or shape1 == 0:
        return lambda: 0.0
    small, large = sorted((shape1, shape2))
    split = _bb if small > 1 else _bc

    def draw() -> float:
        for_small, for_large = split(stream, small, large)
        return (for_small if shape1 == small else for_large) / (for_small + for_large)

    return draw


def _bb(stream: Stream, small: float, large: float) -> tuple[float, float]:
    """Two numbers whose shares of their sum are the variate and its complement."""
    total = small + large
    spread = math.sqrt((total - 2) / (2 * small * large - total))
    slope = small + 1 / spread
    while True:
        u1, u2 = stream.uniform(), stream.uniform()
        v, w = _log_logistic(u1, spread, small)
        z = u1 * u1 * u2
        r = slope * v - _LOG_4
        s = small + r - w
        if s + _ONE_PLUS_LOG_5 >= 5 * z:
            return w, large
        t = math.log(z)
        if s > t or r + total * math.log(total / (large + w)) >= t:
            return w, large


def _bc(stream: Stream, small: float, large: float) -> tuple[float, float]:
    """As `_bb`, for a smaller shape of at most 1."""
    total = small + large
    spread = 1 / small
    delta = 1 + large - small
    k1 = delta * (0.0138889 + 0.0416667 * small) / (large * spread - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / delta) * small
    while True:
        u1, u2 = stream.uniform(), stream.uniform()
        if u1 < 0.5:
            y = u1 * u2
            z = u1 * y
            if 0.25 * u2 + z - y >= k1:
                continue
        else:
            z = u1 * u1 * u2
            if z <= 0.25:
                return small, _log_logistic(u1, spread, large)[1]
            if z >= k2:
                continue
        v, w = _log_logistic(u1, spread, large)
        ratio = total / (small + w)
        if ratio > 0 and total * (math.log(ratio) + v) - _LOG_4 >= math.log(z):
            return small, w


def _log_logistic(u: float, spread: float, factor: float) -> tuple[float, float]:
    """The paper's V and W, with W held at the largest float instead of overflowing."""
    v = spread * math.log(u / (1 - u))
    return v, min(factor * math.exp(v), _LARGEST) if v <= _LOG_LARGEST else _LARGEST
