"""Align two tables that their authors laid out differently.

Rows and columns pair by the labels that both have, and the rest by their values and order. The
result is two forms under the same labels, which the comparison then judges like any others.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pyport.comparison.forms import Form, Grid, Table
from pyport.comparison.layouts.columns import in_one_unit, paired_columns, text_columns
from pyport.comparison.layouts.options import LayoutOptions
from pyport.comparison.layouts.rows import (
    FEW_ROWS,
    extra_rows,
    has_row_names,
    is_numbering,
    paired_rows,
    row_signatures,
    row_vocabulary,
    rows_by_size,
)
from pyport.comparison.sides import Sides
from pyport.comparison.tables import Column, FlatTable
from pyport.comparison.vocabulary import key, meaning_or_key
from pyport.values import lazy_pandas as pd

_MOST_TURNED, _MOST_ROWS_TURNED = 20_000, 300
_MOST_KEYS = 3


@dataclass(frozen=True)
class Layout:
    """Two aligned tables. `cells` say which numbers have a partner, by column and row."""

    forms: Sides[Form]
    cells: Sides[np.ndarray]
    r_names: dict[str, str]  # R's column names, by Python's
    is_reordered: bool
    shared_labels: float  # as a share of those of the side that has fewer
    is_guess: bool  # whether nothing but equal counts paired the rows


@dataclass(frozen=True)
class _Rows:
    """The rows that go together."""

    at: Sides[np.ndarray]
    shared_labels: float = 0.0
    is_guess: bool = False


def layouts(tables: Sides[FlatTable], options: LayoutOptions) -> Iterator[Layout]:
    """Yield the possible alignments of two tables, likeliest first."""
    keyed = Sides(*map(_with_keys_of, tables.map(FlatTable.numbered), tables[::-1]))
    if not all(table.length for table in tables):  # an empty table is no excerpt
        options = replace(options, spare_rows=Sides(False, False))
    for shaped in _shapes(keyed, options):
        for rows in _rows(shaped, options):
            layout = _layout(shaped, rows, options)
            yield replace(layout, cells=Sides(*map(_mask, tables, keyed, layout.cells)))


def _shapes(tables: Sides[FlatTable], options: LayoutOptions) -> Iterator[Sides[FlatTable]]:
    r, python = tables
    is_small = 1 < python.size <= _MOST_TURNED and python.length <= _MOST_ROWS_TURNED
    if is_small and not options.is_file:
        turned = Sides(r, python.transposed())
        yield from [turned] * (_fit(turned) > _fit(tables))
    is_vector = len(python.values) == 1 and python.length == len(r.values) != r.length
    if is_vector and 1 < r.length <= _MOST_ROWS_TURNED:  # it may be one row of R's table
        yield Sides(r.transposed(), python)
    if not options.is_file and _are_melted(tables):
        yield from (Sides(r.melted(by_row), python.melted(by_row)) for by_row in (True, False))
    yield tables


def _are_melted(tables: Sides[FlatTable]) -> bool:
    """Whether one may be the long form of the other."""
    wide, long = sorted(tables, key=lambda table: table.length)
    if max(wide.size, long.size) > _MOST_TURNED or wide.length == long.length:
        return False
    counts = tables.map(lambda t: sum(np.count_nonzero(np.nan_to_num(c.numbers)) for c in t.values))
    if not counts.python or len(wide.values) == len(long.values):
        return False
    spread = {key(column.name) for column in wide.values} & row_vocabulary(long)
    return counts.r == counts.python or len(spread) > 1


def _fit(tables: Sides[FlatTable]) -> tuple[int, int]:
    """Score how well two tables match untransposed: by their labels, and then by their shape."""
    r, python = tables
    names = tables.map(lambda table: {meaning_or_key(c.name) for c in table.values if c.name})
    is_small = max(r.length, python.length) <= FEW_ROWS
    rows = row_vocabulary(r) & row_vocabulary(python) if is_small else ()
    shape = (r.length == python.length) * (1 + (len(r.values) == len(python.values)))
    return sum(not label.isdecimal() for label in rows) + len(names.r & names.python), shape


def _with_keys_of(table: FlatTable, other: FlatTable) -> FlatTable:
    """Turn a numeric column into row labels if the other table has it as labels."""
    names = {key(column.name) for column in other.labels if column.name}
    is_small = table.length == other.length <= FEW_ROWS
    sets = [{*column.keys} for column in other.labels] if is_small else []

    def is_key(column: Column) -> bool:
        if column.vector.display_error is not None and (column.numbers % 1).any():
            return False
        return key(column.name) in names or bool(
            sets and column is table.values[0] and {*column.keys} in sets
        )

    keys = [*filter(is_key, table.values)] if len(table.values) > 1 else []
    return replace(
        table, columns=[replace(c, is_index=True) if c in keys else c for c in table.columns]
    )


def _rows(tables: Sides[FlatTable], options: LayoutOptions) -> Iterator[_Rows]:
    """Yield the ways to pair the rows: by their places, their labels, or the size of a number."""
    lengths, signatures = tables.map(lambda table: table.length), row_signatures(tables)
    places, count, is_as_long = lengths.map(np.arange), min(lengths), lengths.r == lengths.python
    has_numbers = all(table.values for table in tables)
    is_in_order = options.is_file and is_as_long and not options.any_order
    if is_in_order or signatures is None:
        if not (options.any_order and is_as_long and count > 1 and has_numbers):
            yield _Rows(places.map(lambda own: own[:count]))
        if not is_as_long and any(options.spare_rows):
            yield _Rows(places.map(lambda own: own[-count:]))
        if is_in_order or not (options.any_order or all(map(has_row_names, tables))):
            return
        signatures = lengths.map(lambda length: [()] * length)
    share = max(sum(map(bool, side)) / (len(side) or 1) for side in signatures)
    if share:
        yield _Rows(paired_rows(signatures, places), share)
    # Rows that their labels don't tell apart may come in another order.
    if len({*signatures.python}) < lengths.python and has_numbers:
        # Any two tables may have the same counts, so these say nothing of which row is which.
        is_guess = not (share or options.any_order) and _are_counts(tables.r)
        yield _Rows(paired_rows(signatures, tables.map(rows_by_size)), share, is_guess)


def _are_counts(table: FlatTable) -> bool:
    return len(table.values) == 1 and not np.nan_to_num(table.values[0].numbers % 1).any()


def _layout(tables: Sides[FlatTable], rows: _Rows, options: LayoutOptions) -> Layout:
    """Pair the columns, given the rows. The layout's `cells` are positions, and no masks yet."""
    taken = Sides(*([c.taken(at) for c in t.values] for t, at in zip(tables, rows.at, strict=True)))
    texts = {key(c.name) for table in tables for c in table.labels if c.name and not c.is_index}
    found = paired_columns(taken, options, texts)
    pairs = [
        in_one_unit(Sides(tables.r.values[at.r], tables.python.values[at.python])) for at in found
    ]
    pairs += text_columns(tables, rows.at, options, bool(found))
    names = _unique([pair.python.name or pair.r.name for pair in pairs])
    extra = map(extra_rows, tables, rows.at, options.spare_rows, [options.is_file] * 2)
    kept = Sides(*(np.append(*own).astype(np.intp) for own in zip(rows.at, extra, strict=True)))
    labels = _row_labels(tables, kept, len(rows.at.r)) if pairs else Sides(None, None)

    def form(side: int) -> Form:
        columns = [pair[side].taken(kept[side]).vector for pair in pairs]
        if names == ["0"]:
            is_single = len(kept[side]) == 1
            scalar = columns[0].rearranged(lambda own: own.reshape(())) if is_single else None
            return Grid(scalar, ()) if scalar else Grid(columns[0], (labels[side],))
        named = [c for c in tables[side].labels if c.name and not is_numbering(c)][:_MOST_KEYS]
        keys = [(column.name, column.taken(kept[side]).vector) for column in named]
        grids = [Grid(column, (None,)) for column in columns]
        return Table(
            [*grids], pd.Index(names, dtype=object), labels[side], len(kept[side]), keys or None
        )

    def cells(side: int) -> np.ndarray:
        own = (taken[side][at[side]].cells for at in found)
        return np.concatenate([np.empty(0, np.int32), *(at for at in own if at is not None)])

    named = sum(key(r.name) == key(python.name) for r, python in pairs if python.name)
    return Layout(
        forms=Sides(form(0), form(1)),
        cells=Sides(cells(0), cells(1)),
        r_names={name: pair.r.name for name, pair in zip(names, pairs, strict=True)},
        is_reordered=bool((np.diff(rows.at.r) < 0).any()),
        shared_labels=max(rows.shared_labels, named / (min(len(t.columns) for t in tables) or 1)),
        is_guess=rows.is_guess,
    )


def _mask(table: FlatTable, keyed: FlatTable, cells: np.ndarray) -> np.ndarray:
    """Mark the paired cells, and beside them those of the columns that became labels."""
    mask = np.zeros((len(table.values), table.length), bool)
    mask.reshape(-1)[cells] = True
    mask[[column.is_index for column in keyed.columns if column.cells is not None]] = mask.any(
        axis=0
    )
    return mask


def _unique(names: list[str]) -> list[str]:
    counts = Counter(names)
    return [name if name and counts[name] == 1 else f"{name}{at}" for at, name in enumerate(names)]


def _row_labels(
    tables: Sides[FlatTable], kept: Sides[np.ndarray], paired: int
) -> Sides[pd.Index | None]:
    """Python's labels for the rows that both have, and each side's own for the rest."""
    named = tables.map(lambda table: [c for c in table.labels if not is_numbering(c)][:2])
    if not any(named) or max(map(len, kept)) > 10 * FEW_ROWS:
        return Sides(None, None)

    def labels(side: int, rows: slice) -> list[str]:
        return [
            " ".join(c.strings[row] for c in named[side]) if named[side] else f"row {row + 1}"
            for row in kept[side][rows].tolist()
        ]

    both = labels(bool(named.python), slice(paired))
    return Sides(*(pd.Index(both + labels(at, slice(paired, None)), dtype=object) for at in (0, 1)))
