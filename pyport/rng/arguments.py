"""Reading arguments as R does, and refusing those for which R gives NA or an error."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyport.rng.stream import Floats


def as_floats(name: str, value: ArrayLike) -> Floats:
    """A flat vector without missing values. A matrix is read by column, as in R."""
    array = np.asarray(value)
    is_numeric = array.dtype.kind in "biuf" or (
        array.dtype.kind == "O" and all(isinstance(item, numbers.Real) for item in array.flat)
    )
    if not is_numeric:
        raise TypeError(f"{name} must hold only real numbers, none missing; got {value!r:.60}")
    floats = array.astype(np.float64, copy=False).ravel(order="F")
    if np.ma.is_masked(value) or np.count_nonzero(np.isnan(floats)):
        raise ValueError(f"{name} has missing values (NaN); remove or replace them")
    return floats


def require(name: str, values: Floats, valid: NDArray[np.bool_], rule: str) -> None:
    if np.count_nonzero(valid) < len(valid):
        raise ValueError(f"{name} must be {rule}; got {values[valid.argmin() % len(values)]}")


def as_count(name: str, value: Any) -> int:
    """R drops the fraction, and scripts rely on that: `sample(n, 0.7 * n)`."""
    if type(value) is int and value >= 0:
        return value
    floats = as_floats(name, value)
    if len(floats) != 1 or not 0 <= floats[0] < math.inf:
        raise ValueError(f"{name} must be one finite number, 0 or more; got {value!r:.60}")
    return int(floats[0])


def how_many(n: ArrayLike) -> int:
    """The `n` of R's generators: a count, or a vector whose length is the count."""
    length = 1 if isinstance(n, int) else np.size(n)
    return as_count("n", n) if length == 1 else length


def recycled(values: Floats, block: slice) -> Floats:
    """The parameters of the draws in `block`. A single one is left to broadcast."""
    if len(values) == 1:
        return values
    if block.stop <= len(values):
        return values[block]
    return values[np.arange(block.start, block.stop) % len(values)]
