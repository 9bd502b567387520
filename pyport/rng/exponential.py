"""Exponential variates by algorithm SA of Ahrens and Dieter (1972)."""

import math
from collections.abc import Callable
from itertools import accumulate

import numpy as np

from pyport.rng.recycling import FEW, recycled
from pyport.rng.rejection import accepted_draws, chain
from pyport.rng.stream import Floats, Integers, Stream

_LN2 = math.log(2)
# Partial sums of ln(2)^k / k!, which tend to 1.
_THRESHOLDS = (*accumulate(_LN2**k / math.factorial(k) for k in range(1, 16)), 1.0)
# Multiples of ln(2), rounded as by repeated addition.
_WHOLES = np.array([*accumulate([_LN2] * 40, initial=0.0)])
_MANTISSA_BITS = 52
_ATTEMPTS_PER_ROUND = 2000


def draws(stream: Stream, count: int, scales: Floats) -> Floats:
    result = recycled(scales, slice(0, count)).copy()
    random = result > 0  # an infinite rate uses no uniform
    with np.errstate(over="ignore"):
        result[random] *= _standard(stream, int(np.count_nonzero(random)))
    return result


def _standard(stream: Stream, count: int) -> Floats:
    if count < FEW:
        return np.array([exponential(stream) for _ in range(count)])
    result = np.empty(count)
    for piece, values in accepted_draws(stream, count, _in_window):
        result[piece] = values
    return result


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


def _in_window(uniforms: Floats) -> tuple[Floats, Integers]:
    return exponentials_at(uniforms, chain(ends_everywhere(uniforms), len(uniforms)))


def ends_everywhere(uniforms: Floats) -> Integers:
    """Where the variate that starts at each position would end."""
    return np.arange(len(uniforms)) + _lengths(_fractions(uniforms))


def exponentials_at(uniforms: Floats, starts: Integers) -> tuple[Floats, Integers]:
    """The variates that begin at `starts`, and their ends. Past the window, they mean nothing."""
    first = uniforms.take(starts, mode="clip")
    fractions = _fractions(first)
    lengths = _lengths(fractions)
    longer = np.flatnonzero(lengths > 1)
    fractions[longer] = _LN2 * _smallest(uniforms, starts[longer] + 1, lengths[longer] - 1)
    doublings = 1022 - ((first.view(np.int64) - 1) >> _MANTISSA_BITS)
    return _WHOLES.take(doublings) + fractions, starts + lengths


def _fractions(uniforms: Floats) -> Floats:
    """What is left of each uniform after doubling it past 1, which is its mantissa.

    A power of two leaves 1 and not 0, so the bits are those of the float just below it.
    """
    mantissas = ((uniforms.view(np.int64) - 1) & (2**_MANTISSA_BITS - 1)) + 1
    return mantissas * 2.0**-_MANTISSA_BITS


def _lengths(fractions: Floats) -> Integers:
    lengths = 1 + 2 * (fractions > _LN2)
    rare = np.flatnonzero(fractions > _THRESHOLDS[1])
    lengths[rare] = 2 + np.searchsorted(_THRESHOLDS, fractions[rare])
    return lengths


def _smallest(uniforms: Floats, starts: Integers, counts: Integers) -> Floats:
    smallest = uniforms.take(starts, mode="clip")
    for offset in range(1, counts.max(initial=0)):
        more = np.flatnonzero(counts > offset)
        following = uniforms.take(starts[more] + offset, mode="clip")
        smallest[more] = np.minimum(smallest[more], following)
    return smallest


def from_laplace_hat(
    uniforms: Floats, starts: Integers, attempt: Callable[[Floats, Floats], Floats]
) -> tuple[Floats, Integers]:
    """From each of `starts`, the first value of `attempt(e, u)` that is not NaN, and its end.

    Each attempt takes an exponential e, and then a u between -1 and 1.
    """
    values, ends = np.full(len(starts), np.nan), starts.copy()
    following = ends_everywhere(uniforms) + 1
    pending = np.arange(len(starts))
    while len(pending):
        # Where an attempt starts doesn't depend on the outcome of the last. So when few are
        # pending, several attempts are made for each, to save rounds of numpy's overhead.
        positions = [ends[pending]]
        for _ in range(min(_ATTEMPTS_PER_ROUND // len(pending), 15)):
            positions.append(following.take(positions[-1], mode="clip"))
        e, after = exponentials_at(uniforms, np.concatenate(positions))
        tried = attempt(e, 2 * uniforms.take(after, mode="clip") - 1)
        settled = (~np.isnan(tried) | (after >= len(uniforms))).reshape(len(positions), -1)
        done = settled.any(axis=0)
        settled[-1] = True
        last = settled.argmax(axis=0) * len(pending) + np.arange(len(pending))
        values[pending], ends[pending] = tried[last], after[last] + 1
        pending = pending[~done]
    return values, ends
