"""Rejection methods on arrays, although each draw starts where the one before it ended.

A method works out, for every position in a window of uniforms, where an attempt that started there
would end. The attempts that R makes are the chain of those from position 0.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pyport.rng.stream import Floats, Integers, Stream

# Takes uniforms. Gives the accepted draws along the last axis, and the position after each.
Method = Callable[[Floats], tuple[Floats, Integers]]

WINDOW = 1 << 17
_UNIFORMS_PER_DRAW = 4  # more than any of the methods uses on average
_DOUBLINGS = 5


def accepted_draws(stream: Stream, count: int, method: Method) -> Iterator[tuple[slice, Floats]]:
    """`count` draws in pieces, with the stream put back to the end of the last one."""
    done, spare = 0, 32
    while done < count:
        start = stream.save()
        uniforms = stream.uniforms(min(_UNIFORMS_PER_DRAW * (count - done), WINDOW) + spare)
        values, ends = method(uniforms)
        stream.restore(*start)
        found = min(len(ends), count - done)
        if found:
            stream.skip(int(ends[found - 1]))
            yield slice(done, done + found), values[..., :found]
            done += found
        else:
            spare *= 2


def chain(ends: Integers, window: int) -> Integers:
    """The positions 0, ends[0], ends[ends[0]], ... of the attempts that end inside the window.

    By pointer doubling, Python visits only every 32nd of them, and numpy fills in the rest.
    """
    stop = len(ends)
    step = np.append(np.minimum(ends, stop), stop)
    leap = step
    for _ in range(_DOUBLINGS):
        leap = leap.take(leap)
    visited, position, leaps = [], 0, leap.data
    while position < stop:
        visited.append(position)
        position = leaps[position]
    starts = np.empty((1 << _DOUBLINGS, len(visited)), np.int64)
    starts[0] = visited
    for row in range(1, len(starts)):
        starts[row] = step.take(starts[row - 1])
    in_order = starts.T.ravel()
    inside = in_order[: in_order.searchsorted(stop)]
    return inside if ends[inside[-1]] <= window else inside[:-1]


def tabulated(function: Callable[[float], Any], counts: Floats) -> Floats:
    """A scalar function of counts that repeat often, called once for each distinct one."""
    distinct, where = np.unique(counts, return_inverse=True)
    return np.array([function(count) for count in distinct.tolist()])[where]
