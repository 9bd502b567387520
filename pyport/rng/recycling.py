"""Filling a result while recycling vector parameters, each on its own cycle."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pyport.rng.stream import Floats, Sampler, Stream, blocks

# Below this many draws, a loop costs less than the overhead of the methods on arrays.
FEW = 200


def recycled(values: Floats, block: slice) -> Floats:
    """The parameter of each draw in `block`."""
    if block.stop <= len(values):
        return values[block]
    if len(values) == 1:
        return values.repeat(block.stop - block.start)
    return values[np.arange(block.start, block.stop) % len(values)]


def shifted_and_scaled(
    standard: Callable[[int], Floats], location: Floats, scale: Floats, moves: NDArray[np.bool_]
) -> Floats:
    """`location + scale * standard`, drawing only where the result `moves` with the draw."""
    count = int(np.count_nonzero(moves))
    with np.errstate(over="ignore"):
        if count == len(moves):
            return location + scale * standard(count)
        result = location.copy()
        result[moves] += scale[moves] * standard(count)
    return result


def one_by_one(
    stream: Stream, count: int, prepare: Callable[..., Sampler], *parameters: Floats
) -> Floats:
    """For methods that use a varying number of uniforms, so that each draw waits for the last."""
    result = np.empty(count)
    current = None
    for block in blocks(count):
        draws = []
        for values in zip(*(recycled(each, block).tolist() for each in parameters), strict=True):
            if values != current:
                current, sampler = values, prepare(stream, *values)
            draws.append(sampler())
        result[block] = draws
    return result


def in_runs(
    stream: Stream,
    count: int,
    prepare: Callable[..., Sampler],
    many: Callable[..., Floats],
    *parameters: Floats,
) -> Floats:
    """`many(stream, length, *values)` for each long run of equal parameters, a loop elsewhere."""
    if count < FEW:
        return one_by_one(stream, count, prepare, *parameters)
    if all(len(each) == 1 for each in parameters):
        return many(stream, count, *parameters)
    columns = [recycled(each, slice(0, count)) for each in parameters]
    changes = np.flatnonzero(np.any([each[1:] != each[:-1] for each in columns], axis=0))
    edges = np.concatenate([[0], changes + 1, [count]])
    result, done = np.empty(count), 0

    def loop(stop: int) -> None:
        between = (each[done:stop] for each in columns)
        result[done:stop] = one_by_one(stream, stop - done, prepare, *between)

    for run in np.flatnonzero(np.diff(edges) >= FEW):
        start, stop = edges[run : run + 2].tolist()
        loop(start)
        values = (each[start : start + 1] for each in columns)
        result[start:stop], done = many(stream, stop - start, *values), stop
    loop(count)
    return result
