"""The changes that make another data set. Each can describe itself, and split for shrinking."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pyport.experiments.inputs.columns import DataColumn
from pyport.experiments.inputs.data_sets import DataSet
from pyport.experiments.inputs.formats.table import NewValues, Revision
from pyport.values.vectors import label_text

_MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Changed:
    """A change that gives some rows other values in one column."""

    data: DataSet
    column: DataColumn
    rows: np.ndarray
    values: np.ndarray

    def words(self) -> str:
        where = f"{_rows(self.rows)} of {self.data.name}"
        name = self.column.name or "its value"
        if len(pd.unique(self.values)) > 1:
            return f"with other values of {name} in {where}"
        if pd.isna(self.values[0]):
            return f"with {name} missing in {where}"
        value = pd.Series(self.values[:1], dtype=self.values.dtype).iloc[0]
        shown = f'"{value}"' if isinstance(value, str) else label_text(value)
        return f"with {where} at {name} = {shown}"

    def parts(self) -> Iterator["Change"]:
        for part in _parts(len(self.rows)):
            yield replace(self, rows=self.rows[part], values=self.values[part])


@dataclass(frozen=True, eq=False)
class Dropped:
    """A change that drops rows. Rows with the same number in `units` can only go together."""

    rows: Mapping[DataSet, np.ndarray]
    units: Mapping[DataSet, np.ndarray]

    def words(self) -> str:
        parts = (f"{_rows(rows)} of {data.name}" for data, rows in self.rows.items() if rows.size)
        return f"without {' and '.join(parts)}"

    def parts(self) -> Iterator["Change"]:
        units = np.unique(np.concatenate([*self.units.values()]))
        for part in _parts(len(units)):
            kept = {data: np.isin(own, units[part]) for data, own in self.units.items()}
            yield Dropped(*({d: own[d][kept[d]] for d in kept} for own in (self.rows, self.units)))


@dataclass(frozen=True, eq=False)
class Repeated:
    data: DataSet
    rows: np.ndarray

    def words(self) -> str:
        return f"with {_rows(self.rows)} of {self.data.name} twice"

    def parts(self) -> Iterator["Change"]:
        return (replace(self, rows=self.rows[part]) for part in _parts(len(self.rows)))


@dataclass(frozen=True, eq=False)
class Moved:
    """A change that moves these rows to the end, in this order."""

    data: DataSet
    rows: np.ndarray

    def words(self) -> str:
        if len(self.rows) == len(self.data):
            return f"with the rows of {self.data.name} in another order"
        return f"with {_rows(self.rows)} of {self.data.name} at the end"

    def parts(self) -> Iterator["Change"]:
        return (replace(self, rows=self.rows[part]) for part in _parts(len(self.rows)))


@dataclass(frozen=True)
class Reseeded:
    shift: int

    def words(self) -> str:
        return f"with {self.shift} added to each seed"

    def parts(self) -> Iterator["Change"]:
        return iter(())


Change = Changed | Dropped | Repeated | Moved | Reseeded


@dataclass(frozen=True, eq=False)
class Variant:
    """Another data set. `kind` says what sort of change made it, and nothing of the data."""

    kind: str
    changes: Sequence[Change]

    def words(self) -> str:
        said = [change.words() for change in self.changes]
        more = f", and {len(said) - _MOST_NAMED} more changes" * (len(said) > _MOST_NAMED)
        return ", ".join(said[:_MOST_NAMED]) + more

    def smaller(self) -> list["Variant"]:
        """The smaller variants to try when shrinking, likeliest first."""
        if len(self.changes) == 1:
            return [replace(self, changes=[part]) for part in self.changes[0].parts()]
        return [replace(self, changes=self.changes[part]) for part in _parts(len(self.changes))]

    def revision(self, data: DataSet) -> Revision | None:
        """What this variant does to one data set. None if it leaves it unchanged."""
        rows, cells = np.arange(len(data)), dict[int, NewValues]()
        # Where two change one cell, the first has the last word.
        for change in reversed(self.changes):
            match change:
                case Changed() if change.data is data:
                    at = data.columns.index(change.column)
                    cells[at] = _joined(cells.get(at), NewValues(change.rows, change.values))
                case Dropped() if data in change.rows:
                    rows = rows[~np.isin(rows, change.rows[data])]
                case Repeated() if change.data is data:
                    rows = np.repeat(rows, 1 + np.isin(rows, change.rows))
                case Moved() if change.data is data:
                    rows = np.append(rows[~np.isin(rows, change.rows)], change.rows)
        is_same = not cells and np.array_equal(rows, np.arange(len(data)))
        return None if is_same else Revision(rows, cells)


def _joined(first: NewValues | None, then: NewValues) -> NewValues:
    if first is None:
        return then
    kept = ~np.isin(first.rows, then.rows)
    return NewValues(*(np.append(old[kept], new) for old, new in zip(first, then, strict=True)))


def _parts(count: int) -> list[slice]:
    """The slices to try when shrinking: the first item, which is often enough, then halves."""
    halves = [slice(count // 2, None), slice(count // 2)]
    return [] if count < 2 else [slice(1), *halves[: 1 + (count > 3)]]


def _rows(rows: np.ndarray) -> str:
    """Name rows for a message, counting from 1 below any header."""
    *most, last = map(str, np.sort(rows[: _MOST_NAMED + 1]) + 1)
    if len(rows) > _MOST_NAMED:
        return f"{len(rows):,} rows"
    return f"rows {', '.join(most)} and {last}" if most else f"row {last}"
