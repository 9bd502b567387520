"""Find columns and single numbers by their values."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np

from pyport.comparison.tables import Column
from pyport.matching.columns import TracedColumn

Owner = TypeVar("Owner")

_MOST_COLUMNS, _MOST_CELLS = 40, 200  # that one search gives
MOST_INDEXED = 2000  # of a longer column, the first cells are enough to find it by


class NumberIndex(Generic[Owner]):
    """Every number of some columns, and any `singles`, which are exact and need no column."""

    def __init__(
        self,
        columns: Iterable[tuple[Owner, Column]],
        rtol: float,
        singles: Sequence[tuple[Owner, float]] = (),
    ) -> None:
        columns = [(owner, column) for owner, column in columns if column.is_number]
        values = [column.numbers[:MOST_INDEXED] for _, column in columns]
        errors = (column.errors[:MOST_INDEXED] for _, column in columns)
        margins = np.concatenate([np.zeros(len(singles)), *errors])
        numbers = np.concatenate([np.array([value for _, value in singles], float), *values])
        sizes = np.array([*[1] * len(singles), *map(len, values)], int)
        self._rtol, self._sizes = rtol, np.sort(np.abs(numbers))
        self._owners = [owner for owner, _ in (*singles, *columns)]
        self._owner_of, self._starts = (
            np.repeat(np.arange(sizes.size), sizes),
            sizes.cumsum() - sizes,
        )
        widths, self._groups = _widths(margins), []
        for width in np.unique(widths[~np.isnan(widths)]):
            members = np.flatnonzero(widths == width)
            members = members[np.argsort(numbers[members], kind="stable")]
            self._groups.append((float(width), members, numbers[members], margins[members]))

    def holding(self, value: float, margin: float) -> Iterator[tuple[Owner, int]]:
        """Yield the owner and the row of each number that is within both margins of `value`."""
        slack = margin + (self._rtol * abs(value) if np.isfinite(value) else 0)
        for width, members, numbers, margins in self._groups:
            first = numbers.searchsorted(value - slack - width)
            last = min(numbers.searchsorted(value + slack + width, "right"), first + _MOST_CELLS)
            for at in range(first, last):
                if not abs(numbers[at] - value) > slack + margins[at]:
                    owner = self._owner_of[members[at]]
                    yield self._owners[owner], int(members[at] - self._starts[owner])

    def count_near(self, value: float) -> int:
        """How many of the numbers are of about the size of `value`; at least 1."""
        first, last = self._sizes.searchsorted([abs(value) / 2, abs(value) * 1.5])
        return max(int(last - first), 1)


class ColumnIndex:
    def __init__(self, columns: Iterable[TracedColumn], rtol: float) -> None:
        self._rtol = rtol
        self._groups: dict[tuple[int, bool], dict[float, list[TracedColumn]]] = {}
        for column in sorted(columns, key=_weight):
            by_width = self._groups.setdefault((column.size, column.content.is_number), {})
            by_width.setdefault(column.error and float(_widths(column.error)), []).append(column)

    def equal_to(self, column: TracedColumn) -> Iterator[TracedColumn]:
        for width, group in self._groups.get((column.size, column.content.is_number), {}).items():
            margin = column.reach(self._rtol, width + column.error)
            first = bisect_left(group, column.weight - margin, key=_weight)
            found = group[first : bisect_right(group, column.weight + margin, key=_weight)]
            del found[_MOST_COLUMNS // 2 : -_MOST_COLUMNS // 2]
            yield from (other for other in found if column.equals(other, self._rtol))


def _weight(column: TracedColumn) -> float:
    return column.weight


def _widths(margins: np.ndarray | float) -> np.ndarray:
    """Margins by their power of ten. Rounded numbers are kept apart, and widen no other search."""
    with np.errstate(divide="ignore"):
        return np.asarray(10 ** np.ceil(np.log10(margins)))
