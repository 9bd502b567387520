from typing import Any

import numpy as np

from pyport.rng import normal, sampling
from pyport.rng.arguments import as_floats, how_many, recycled
from pyport.rng.stream import Floats, Stream, blocks


class RRandom:
    """The stream of `set.seed(seed)`, with R's names, arguments and defaults."""

    def __init__(self, seed: int) -> None:
        self._stream = Stream()
        self.set_seed(seed)

    def set_seed(self, seed: int) -> None:
        self._stream.seed(int(seed))

    def runif(self, n: Any, min: Any = 0.0, max: Any = 1.0) -> Floats:
        low, high = as_floats("min", min), as_floats("max", max)
        result = np.empty(how_many(n))
        for block in blocks(len(result)):
            start = recycled(low, block)
            width = recycled(high, block) - start
            result[block] = start + width * self._stream.uniforms(block.stop - block.start)
        return result

    def rnorm(self, n: Any, mean: Any = 0.0, sd: Any = 1.0) -> Floats:
        means, sds = as_floats("mean", mean), as_floats("sd", sd)
        result = np.empty(how_many(n))
        for block in blocks(len(result)):
            draws = normal.normals(self._stream, block.stop - block.start)
            result[block] = recycled(means, block) + recycled(sds, block) * draws
        return result

    def sample(self, x: Any, size: Any = None, replace: bool = False, prob: Any = None) -> Any:
        return sampling.sample(self._stream, x, size, replace, prob, rounding=False)
