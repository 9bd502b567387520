"""R's `sample`: what the population is, and which method draws from it."""

import numbers
import warnings
from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyport.rng import uniform_sampling, weighted_sampling
from pyport.rng.arguments import as_count, non_negative
from pyport.rng.stream import Floats, Integers, Stream

_LARGEST_POPULATION = 4.5e15


def sample(
    stream: Stream, x: Any, size: Any, replace: bool, prob: ArrayLike | None, rounding: bool
) -> NDArray[Any]:
    if np.ndim(replace) > 0 or replace not in (True, False):
        raise TypeError(f"replace must be True or False; got {replace!r:.60}")
    members = _as_vector(x)
    upper = _upper_end(members)
    if upper is not None and upper > 1 and np.ndim(x) > 0:
        warnings.warn(
            f"x holds the single number {upper}, so the sample is from 1..{upper}, as in R. "
            "To draw the elements of an array of any length, use x[rng.sample(len(x)) - 1].",
            stacklevel=3,
        )
    n = len(members) if upper is None else upper
    size = n if size is None else as_count("size", size)
    positions = _positions(stream, n, size, replace, prob, rounding)
    if upper is None:
        return members[positions]
    positions += 1
    return positions


def _as_vector(x: Any) -> NDArray[Any]:
    if x is None or isinstance(x, Set | Mapping) or hasattr(x, "__next__"):
        raise TypeError(f"x must be a number or a sequence, not {type(x).__name__}; pass a list")
    if hasattr(x, "columns"):
        raise TypeError("x is a data frame; sample its columns, or its rows by sample(len(x)) - 1")
    if isinstance(x, range):
        return np.arange(x.start, x.stop, x.step)
    if isinstance(x, list | tuple) and not _is_atomic(x):
        return np.fromiter(x, dtype=object, count=len(x))
    return np.asanyarray(x).ravel(order="F")


def _is_atomic(items: list[Any] | tuple[Any, ...]) -> bool:
    """Whether numpy would keep the items as they are, not stack them or turn them into text."""
    kinds = set(map(type, items))
    return any(
        all(issubclass(kind, family) for kind in kinds)
        for family in (str, (numbers.Number, np.bool_))
    )


def _upper_end(members: NDArray[Any]) -> int | None:
    """The n for which `members` stands for 1..n: in R, any lone number from 1 up."""
    if len(members) != 1:
        return None
    n = members[0]
    if not (members.dtype.kind in "iuf" or type(n) is int) or not 1 <= n < np.inf:
        return None
    if n > _LARGEST_POPULATION or n != int(n):
        raise ValueError(f"x stands for 1..x, so it must be a whole number up to 4.5e15; got {n}")
    return int(n)


def _positions(
    stream: Stream, n: int, size: int, replace: bool, prob: ArrayLike | None, rounding: bool
) -> Integers:
    if n == 0 and size > 0:
        raise ValueError(f"x is empty, so a sample of size {size} cannot be drawn from it")
    if size > n and not replace:
        raise ValueError(f"size is {size} but x has {n} values; lower it, or pass replace=True")
    if prob is None:
        if replace:
            return uniform_sampling.with_replacement(stream, n, size, rounding)
        return uniform_sampling.without_replacement(stream, n, size, rounding)
    p = _probabilities(prob, n)
    if replace:
        return weighted_sampling.with_replacement(stream, p, size, rounding)
    if size > (possible := np.count_nonzero(p)):
        raise ValueError(
            f"size is {size} but {possible} of prob are positive; lower it, or pass replace=True"
        )
    return weighted_sampling.without_replacement(stream, p, size)


def _probabilities(prob: ArrayLike, n: int) -> Floats:
    weights = non_negative("prob", prob)
    if len(weights) != n:
        raise ValueError(f"prob has {len(weights)} values but x has {n}; give one for each")
    if not weights.any():
        raise ValueError("prob has no positive value; at least one is needed")
    with np.errstate(over="ignore"):
        total = weights.cumsum()[-1]  # R adds from left to right; np.sum adds pairwise
    if total == np.inf:
        raise ValueError("prob is too large to add up; divide it by its maximum")
    return weights / total
