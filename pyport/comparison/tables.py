"""Any value as rows and columns of numbers and text, whatever container it came in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pyport.comparison.figures.model import Figure, as_form
from pyport.comparison.forms import TEST, Form, Grid, Items, Labels, Model, Table
from pyport.comparison.labels import texts
from pyport.comparison.reshaping import plain_values
from pyport.comparison.vocabulary import key
from pyport.values import lazy_pandas as pd
from pyport.values.vectors import MARGINS, Vector, is_default_index, label_text

_PER_TERM: tuple[str, ...] = (
    "coefficients",
    "estimate",
    "std_errors",
    "statistic",
    "p_value",
    "conf_low",
)
_PER_TERM += ("conf_high", "hazard_ratio", "ratio_low", "ratio_high")
_MOST_COLUMNS = 300
_MOST_TERMS = 1000
_MOST_CHILDREN = 20_000


@dataclass(frozen=True, eq=False)
class Column:
    """A named one-dimensional vector. With `is_index` it labels the rows."""

    name: str
    vector: Vector
    is_index: bool = False
    cells: np.ndarray | None = None  # where each number lay, before its table was rearranged

    def __len__(self) -> int:
        return self.vector.values.size

    @property
    def is_number(self) -> bool:
        return (
            self.vector.kind in ("double", "integer", "logical", "duration") and not self.is_index
        )

    @cached_property
    def numbers(self) -> np.ndarray:
        if self.vector.kind == "duration":
            return np.asarray(self.vector.values / np.timedelta64(1, "D"))
        return np.asarray(plain_values(self.vector), dtype=float)

    @cached_property
    def errors(self) -> np.ndarray:
        margins = [getattr(self.vector, name) for name in MARGINS]
        return sum((m for m in margins if m is not None), np.zeros(self.vector.values.shape))

    @cached_property
    def strings(self) -> list[str]:
        if self.vector.kind == "time":
            return [label_text(moment) for moment in pd.DatetimeIndex(self.vector.values)]
        if self.vector.kind == "logical":
            gaps = self.vector.is_missing().tolist()
            values = self.vector.values.tolist()
            return [label_text(None if gap else v) for v, gap in zip(values, gaps, strict=True)]
        return [label_text(value) for value in plain_values(self.vector).tolist()]

    @cached_property
    def keys(self) -> list[str]:
        return [*map(key, self.strings)]

    def taken(self, rows: Any) -> "Column":
        vector = self.vector.rearranged(lambda array: array[rows])
        return Column(
            self.name, vector, self.is_index, None if self.cells is None else self.cells[rows]
        )

    def as_numbers(self) -> Vector:
        """The column as a numeric vector, with logicals and durations converted."""
        if self.vector.kind in ("double", "integer"):
            return self.vector
        return Vector("double", self.numbers)


@dataclass(frozen=True, eq=False)
class FlatTable:
    columns: list[Column]
    length: int

    @cached_property
    def values(self) -> list[Column]:
        return [column for column in self.columns if column.is_number]

    @cached_property
    def labels(self) -> list[Column]:
        return [column for column in self.columns if not column.is_number]

    @property
    def size(self) -> int:
        return self.length * len(self.values)

    def row_label(self, row: int) -> str:
        return " ".join(column.strings[row] for column in self.labels)

    def numbered(self) -> "FlatTable":
        """The table with its `cells` counted from 0, column after column."""
        places = iter(np.arange(self.size, dtype=np.int32).reshape(len(self.values), self.length))
        columns = [replace(c, cells=next(places)) if c.is_number else c for c in self.columns]
        return FlatTable(columns, self.length)

    def transposed(self) -> "FlatTable":
        names, whole = _text_column("", [c.name for c in self.values]), _stacked(self.values)
        columns = [
            replace(whole.taken(slice(row, None, self.length)), name=self.row_label(row))
            for row in range(self.length)
        ]
        return FlatTable([*[names] * any(names.strings), *columns], len(self.values))

    def melted(self, by_row: bool) -> "FlatTable":
        """The table in long form, with one row for each number."""
        count = len(self.values)
        cells = np.arange(self.size).reshape(count, self.length)
        order = cells.ravel("F" if by_row else "C")
        labels = [column.taken(order % self.length) for column in self.labels]
        if count > 1 and any(column.name for column in self.values):
            labels.append(_text_column("", [self.values[at].name for at in order // self.length]))
        return FlatTable([*labels, _stacked(self.values).taken(order)], self.size)

    def sampled(self, rows: list[int]) -> "FlatTable":
        """The table as a tracer keeps a large one: some of its rows, and then its totals."""
        rows, columns = [*rows, self.length - 1], []
        for column in (column for column in self.columns if not column.is_index):
            sample = column.taken(rows)
            if column.is_number:
                numbers = np.append(sample.numbers[:-1], np.nansum(column.numbers))
                sample = Column(column.name, Vector("double", numbers))
            columns.append(sample)
        return FlatTable(columns, len(rows))


def flat_table(form: Form) -> FlatTable | None:
    """A value as a flat table, or None if it has no such shape. A fit has a row for each term."""
    match form:
        case Grid():
            return _grid_table(form)
        case Table():
            names = _names(form.names, len(form.columns))
            columns = [
                Column(name, _flat(column))
                for name, column in zip(names, form.columns, strict=True)
                if isinstance(column, Grid) and len(column.shape) == 1
            ]
            return FlatTable([*_index(form.rows), *columns], form.length)
        case Items() if not form.library_object or _is_scalars(form):
            return _items_table(form)
        case Model() if isinstance(terms := _main_field(form), Grid):
            if len(terms.shape) > 1:
                return _grid_table(terms)
            parts = {**form.details, **form.fields}
            grids = [(name, parts.get(name)) for name in _PER_TERM]
            columns = [
                Column(name, _flat(grid))
                for name, grid in grids
                if isinstance(grid, Grid) and grid.vector.values.size == terms.vector.values.size
            ]
            index = _index(terms.labels[0] if terms.labels else None)
            return FlatTable([*index, *columns], terms.vector.values.size)
    return None


def _main_field(model: Model) -> Form:
    estimate = None if model.family == TEST else model.fields.get("estimate")
    return model.fields.get("coefficients") or estimate or model.fields.get("loadings")


def columns_of(form: Form, prefix: str = "") -> Iterator[Column]:
    """Every vector in a value, however it is nested."""
    form = as_form(form.panels) if isinstance(form, Figure) else form
    if isinstance(form, Model):
        parts = [*{**form.fields, **form.details}.items()]
        # For a correlation, scipy's statistic is R's estimate.
        parts += [(name, form.fields[name]) for name in form.fields.keys() & form.details.keys()]
    elif table := None if isinstance(form, Items) and form.as_attributes else flat_table(form):
        for column in table.columns:
            if not column.is_index:
                yield replace(column, name=column.name or prefix) if prefix else column
        return
    elif isinstance(form, Items):
        parts = [*zip(_names(form.names, len(form.children)), form.children, strict=True)]
    else:
        return
    for name, part in parts[:_MOST_COLUMNS]:
        yield from columns_of(part, name or prefix)


def row_names(form: Form) -> list[str]:
    """The labels of a table's rows or a vector's elements, if they are few enough to be terms."""
    labels = form.labels[0] if isinstance(form, Grid) and form.labels else None
    labels = form.rows if isinstance(form, Table) else labels
    return [] if labels is None or len(labels) > _MOST_TERMS else texts(labels)


def is_scalar(form: Form) -> bool:
    return isinstance(form, Grid) and form.vector.values.size == 1


def _is_scalars(items: Items) -> bool:
    return all(map(is_scalar, items.children))


def _flat(grid: Grid) -> Vector:
    vector = grid.vector if len(grid.shape) == 1 else grid.vector.rearranged(np.ravel)
    if grid.unit_seconds:
        return Vector("double", np.asarray(vector.values / np.timedelta64(grid.unit_seconds, "s")))
    return vector


def _names(labels: Labels, count: int) -> list[str]:
    return [""] * count if labels is None or is_default_index(labels) else texts(labels)


def _text_column(name: str, strings: Sequence[str]) -> Column:
    return Column(name, Vector("text", np.array(strings, dtype=object)), is_index=True)


def _index(labels: Labels) -> list[Column]:
    if labels is None or (is_default_index(labels) and isinstance(labels, pd.RangeIndex)):
        return []
    levels = [labels.get_level_values(level) for level in range(labels.nlevels)]
    # Numbers and times become text only if they are needed as such.
    return [
        Column(str(level.name or ""), Vector("integer", level.to_numpy()), is_index=True)
        if isinstance(level.dtype, np.dtype) and level.dtype.kind == "i"
        else Column(str(level.name or ""), Vector("text", level.to_numpy(dtype=object)), True)
        for level in levels
    ]


def _grid_table(grid: Grid) -> FlatTable:
    shape = grid.shape
    if len(shape) < 2:
        index = _index(grid.labels[0]) if shape else []
        return FlatTable([*index, Column("", _flat(grid))], grid.vector.values.size)
    if len(shape) == 2 and shape[1] <= _MOST_COLUMNS:
        columns = [
            Column(name, grid.vector.rearranged(lambda array, at=at: array[:, at]))
            for at, name in enumerate(_names(grid.labels[1], shape[1]))
        ]
        return FlatTable([*_index(grid.labels[0]), *columns], shape[0])
    places = np.unravel_index(np.arange(grid.vector.values.size), shape)
    index = [
        column.taken(place)
        for labels, place in zip(grid.labels, places, strict=True)
        for column in _index(labels)
    ]
    return FlatTable([*index, Column("", _flat(grid))], grid.vector.values.size)


def _items_table(items: Items) -> FlatTable | None:
    if not 0 < len(items.children) <= _MOST_CHILDREN:
        return None
    names = _names(items.names, len(items.children))
    if _is_scalars(items):
        cells = [Column("", _flat(child)) for child in items.children if isinstance(child, Grid)]
        numeric = any(cell.is_number for cell in cells)
        kept = [at for at, cell in enumerate(cells) if cell.is_number == numeric]
        index = [_text_column("", [names[at] for at in kept])] * any(names)
        return FlatTable([*index, Column("", _joined([cells[at] for at in kept]))], len(kept))
    rows = [child for child in items.children if isinstance(child, Items) and _is_scalars(child)]
    if len(rows) == len(names) and len({len(row.children) for row in rows}) == 1:
        headers = _names(rows[0].names, len(rows[0].children))
        records = [_in_order_of(headers, row) for row in rows]
        columns = [
            Column(name, _joined([Column("", _flat(record[at])) for record in records]))  # type: ignore[arg-type]
            for at, name in enumerate(headers)
        ]
        return FlatTable([*[_text_column("", names)] * any(names), *columns], len(rows))
    grids = [c for c in items.children if isinstance(c, Grid) and len(c.shape) == 1]
    if len(grids) < len(names) or len({grid.shape for grid in grids}) > 1:
        return None
    columns = [Column(name, _flat(grid)) for name, grid in zip(names, grids, strict=True)]
    table = FlatTable([*_index(grids[0].labels[0]), *columns], grids[0].shape[0])
    # A list of lists is a matrix by rows, and a dict of lists a table by columns.
    by_rows = not any(names) and len(table.values) == len(grids) and table.length <= _MOST_COLUMNS
    return table.transposed() if by_rows and table.size <= _MOST_CHILDREN else table


def _in_order_of(headers: list[str], record: Items) -> list[Form]:
    """A record's values in the order of `headers`, if it has the same keys."""
    children = dict(zip(_names(record.names, len(headers)), record.children, strict=True))
    is_same = sorted(children) == sorted(headers)
    return [children[name] for name in headers] if is_same else record.children


def _stacked(columns: Sequence[Column]) -> Column:
    cells = [column.cells for column in columns if column.cells is not None]
    return Column("", _joined(columns), cells=np.concatenate(cells) if cells else None)


def _joined(columns: Sequence[Column]) -> Vector:
    if not all(column.is_number for column in columns):
        return Vector("text", np.array([s for c in columns for s in c.strings], dtype=object))
    margins: dict[str, Any] = {}
    for name in MARGINS:
        parts = [getattr(column.vector, name) for column in columns]
        if any(part is not None for part in parts):
            filled = zip(parts, columns, strict=True)
            margins[name] = np.concatenate([c.errors * 0 if p is None else p for p, c in filled])
    return Vector(
        "double", np.concatenate([c.numbers for c in columns] or [np.empty(0)]), **margins
    )
