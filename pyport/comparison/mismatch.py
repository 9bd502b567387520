"""Two parts of values that differ, kept whole for whoever explains or shows the difference."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pyport.comparison.forms import Grid, Table
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference

# Positions that go together: Python's, and R's.
Paired = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Alignment:
    """`wrong` gives, for each pair of columns by its number, the pairs of rows that differ in it.

    A vector is one column.
    """

    rows: Paired
    columns: Paired
    wrong: Mapping[int, np.ndarray]


@dataclass(frozen=True)
class Mismatch:
    """The two are as they were before `alignment`, which only rows and columns have."""

    python: Grid | Table
    r: Grid | Table
    differences: tuple[Difference, ...]
    path: Path
    alignment: Alignment | None


def grid_alignment(
    shape: tuple[int, ...], origins: list[Paired | None], wrong: np.ndarray
) -> Alignment | None:
    """`wrong` are flat positions in `shape`. An axis that was not moved has no `origins`."""
    if len(shape) not in (1, 2):
        return None
    height, width = (*shape, 1)[:2]
    rows, columns = (
        moved or (np.arange(size),) * 2
        for moved, size in zip((*origins, None), (height, width), strict=False)
    )
    at_rows, at_columns = np.divmod(wrong, max(width, 1))
    order = np.argsort(at_columns, kind="stable")
    numbers, starts = np.unique(at_columns[order], return_index=True)
    groups = np.split(at_rows[order], starts[1:])
    return Alignment(rows, columns, dict(zip(numbers.tolist(), groups, strict=False)))
