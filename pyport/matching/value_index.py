"""Find the cells that hold a number."""

from collections.abc import Iterable

import numpy as np

from pyport.matching.cells import PER_ROW, Cell, Cells

# Of a longer column, the first cells are enough to find it by.
_MOST_INDEXED = 2000


class ValueIndex:
    """The cells of some observations, by their values."""

    def __init__(self, holders: Iterable[Cells], rtol: float) -> None:
        self._rtol = max(rtol, 1e-9)
        holders = [*holders]
        exact = [cells for cells in holders if cells.exact is not None]
        others = [
            (cells, at)
            for cells in holders
            for at, part in enumerate(cells.parts if cells.exact is None else ())
            if part.field not in PER_ROW
        ]
        self._columns = [*((cells, 0) for cells in exact), *others]
        columns = [cells.columns[at] for cells, at in others]
        self._has_percentages = any(column.vector.percent for column in columns)
        values = [column.numbers[:_MOST_INDEXED] for column in columns]
        errors = (column.errors[:_MOST_INDEXED] for column in columns)
        margins = np.concatenate([np.zeros(len(exact)), *errors])
        numbers = np.concatenate([np.array([cells.exact for cells in exact], float), *values])
        sizes = np.array([*[1] * len(exact), *map(len, values)], int)
        self._owners, self._starts = np.repeat(np.arange(sizes.size), sizes), sizes.cumsum() - sizes
        self._sizes = np.sort(np.abs(numbers))
        with np.errstate(divide="ignore"):
            widths = 10 ** np.ceil(np.log10(margins))
        # Rounded numbers are kept apart, so that they don't widen every search.
        self._groups = []
        for width in np.unique(widths[~np.isnan(widths)]):
            members = np.flatnonzero(widths == width)
            members = members[np.argsort(numbers[members], kind="stable")]
            self._groups.append((float(width), members, numbers[members], margins[members]))

    def equal_to(self, cell: Cell, most: int) -> list[Cell]:
        """The cells equal to `cell`. Either side may show a proportion as a percentage."""
        percent = cell.is_percent
        found = self._holding(cell.value, cell.margin, most)
        if not (cell.value and (percent or self._has_percentages)):
            return found
        factor = 0.01 if percent else 100
        scaled = self._holding(cell.value * factor, cell.margin * factor, most)
        return found + [c for c in scaled if c.is_percent != percent]

    def count_near(self, value: float) -> int:
        """How many indexed numbers are of about the size of `value`; at least 1."""
        first, last = self._sizes.searchsorted([abs(value) / 2, abs(value) * 1.5])
        return max(int(last - first), 1)

    def _holding(self, value: float, margin: float, most: int) -> list[Cell]:
        found, slack = [], margin + (self._rtol * abs(value) if np.isfinite(value) else 0)
        for width, members, numbers, margins in self._groups:
            first = numbers.searchsorted(value - slack - width)
            last = min(numbers.searchsorted(value + slack + width, "right"), first + most)
            for at in range(first, last):
                if not abs(numbers[at] - value) > slack + margins[at]:
                    cells, column = self._columns[owner := self._owners[members[at]]]
                    found.append(Cell(cells, column, int(members[at] - self._starts[owner])))
        return found
