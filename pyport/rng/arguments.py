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
        raise ValueError(f"{name} must be {rule}; got {values[valid.argmin()]}")


def finite(name: str, value: ArrayLike) -> Floats:
    values = as_floats(name, value)
    require(name, values, np.isfinite(values), "finite")
    return values


def non_negative(name: str, value: ArrayLike, allow_infinite: bool = False) -> Floats:
    values = as_floats(name, value) if allow_infinite else finite(name, value)
    require(name, values, values >= 0, "0 or more")
    return values


def scale_from_rate(rate: ArrayLike) -> Floats:
    """R multiplies by the reciprocal, which rounds differently from dividing by the rate."""
    rates = as_floats("rate", rate)
    require("rate", rates, ~np.signbit(rates), "0 or more")  # -0 would give a scale of -Inf
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / rates


def as_count(name: str, value: Any) -> int:
    """R drops the fraction, and scripts rely on that: `sample(n, 0.7 * n)`."""
    if type(value) is int and value >= 0:
        return value
    floats = as_floats(name, value)
    if len(floats) != 1 or not 0 <= floats[0] < math.inf:
        raise ValueError(f"{name} must be one finite number, 0 or more; got {value!r:.60}")
    return int(floats[0])


def how_many(n: ArrayLike, **parameters: Floats) -> int:
    """The `n` of R's generators: a count, or a vector whose length is the count."""
    if isinstance(n, tuple):
        raise TypeError(f"n is a count, not a shape; got {n!r:.60}. Reshape the result instead")
    length = 1 if isinstance(n, int) else int(np.size(n))
    count = as_count("n", n) if length == 1 else length
    for name, values in parameters.items():
        if count and not len(values):
            raise ValueError(f"{name} is empty; give at least one value")
    return count
