"""Exponential variates by algorithm SA of Ahrens and Dieter (1972)."""

import math
from itertools import accumulate

from pyport.rng.stream import Sampler, Stream

_LN2 = math.log(2)
# Partial sums of ln(2)^k / k!, which tend to 1.
_THRESHOLDS = (*accumulate(_LN2**k / math.factorial(k) for k in range(1, 16)), 1.0)


def exponential(stream: Stream) -> float:
    whole = 0.0
    u = 2 * stream.uniform()
    while u <= 1:
        whole += _LN2
        u += u
    u -= 1
    if u <= _LN2:
        return whole + u
    smallest = stream.uniform()
    for threshold in _THRESHOLDS[1:]:
        smallest = min(smallest, stream.uniform())
        if u <= threshold:
            break
    return whole + smallest * _LN2


def sampler(stream: Stream, scale: float) -> Sampler:
    if scale == 0:
        return lambda: 0.0
    return lambda: scale * exponential(stream)
