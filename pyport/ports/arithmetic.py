"""Sums as R takes them, and blocks that bound memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyport.ports.arguments import Floats

# Half a megabyte of doubles, so that the few arrays that one block needs stay in the CPU's cache.
_BLOCK_ELEMENTS = 2**16


def total(values: Floats, axis: int = -1) -> Any:
    """R adds in extended precision and rounds once."""
    return values.sum(axis=axis, dtype=np.longdouble).astype(np.float64)


def mean(values: Floats, axis: int = -1) -> Any:
    return values.mean(axis=axis, dtype=np.longdouble).astype(np.float64)


def squares_about_mean(values: Floats) -> Any:
    """Their sum, for a vector or for each column of a matrix."""
    return total((values - mean(values, axis=0)) ** 2, axis=0)


def rows_per_block(row_length: int) -> int:
    return max(1, _BLOCK_ELEMENTS // row_length)


def blocks(n_rows: int, row_length: int) -> Iterator[slice]:
    step = rows_per_block(row_length)
    return (slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step))
