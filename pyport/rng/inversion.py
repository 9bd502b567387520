"""Inversion on arrays: one uniform for each draw, so the parameters may differ between draws."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pyport.rng.recycling import recycled
from pyport.rng.stream import Floats, Stream, blocks


def by_inversion(
    stream: Stream,
    count: int,
    search: Callable[..., NDArray[np.uint8]],
    largest: int,
    *parameters: Floats,
) -> Floats:
    """`search(uniforms, *parameters)` gives the draws, with a value above `largest` for none."""
    result = np.empty(count)
    for block in blocks(count):
        values = [each if len(each) == 1 else recycled(each, block) for each in parameters]
        uniforms = stream.uniforms(block.stop - block.start)
        while (found := search(uniforms, *values)).max() > largest:
            # That draw tries again with the next uniform, which moves all later draws on by one.
            failed = (found > largest).argmax()
            uniforms = np.append(np.delete(uniforms, failed), stream.uniform())
        result[block] = found
    return result
