"""A value as a few lines of text."""

from itertools import islice

import numpy as np

from pyport.comparison.forms import Form, Grid, describe
from pyport.comparison.result import printable
from pyport.comparison.tables import Column, FlatTable, columns_of, flat_table

DIGITS = 7
_MOST_ROWS, _MOST_COLUMNS, _WIDEST_CELL = 8, 8, 60


def excerpt(form: Form) -> str:
    if (table := flat_table(form)) and table.length and table.columns:
        if len(table.columns) > 1:
            return _as_table(table)
        line = _as_line(table.columns[0])
        return (
            line if isinstance(form, Grid) and table.length == 1 else f"{line}\n({describe(form)})"
        )
    parts = [*islice(columns_of(form), _MOST_ROWS)]
    lines = [f"{printable(part.name)}: {_as_line(part)}".removeprefix(": ") for part in parts]
    return "\n".join([*lines, f"({describe(form)})"]) if lines else printable(describe(form))


def spelled(column: Column, row: int, digits: int = DIGITS) -> str:
    cell = column.taken([row])
    if cell.vector.is_missing()[0]:
        return "NaN" if cell.vector.is_true_nan()[0] else "NA"
    if cell.vector.kind == "double" and _is_whole(number := cell.vector.values[0].item()):
        return f"{number:.0f}"
    if cell.vector.kind in ("double", "complex"):
        return f"{cell.vector.values[0].item():.{digits}g}".replace("inf", "Inf")
    if cell.vector.kind == "duration":
        return f"{cell.vector.values[0] / np.timedelta64(1, 's'):.{digits}g} s"
    text = cell.strings[0]
    widest = _WIDEST_CELL * (1 if digits == DIGITS else 5)
    return printable(text if len(text) <= widest else f"{text[:widest]}...")


def _is_whole(number: float) -> bool:
    """It may be a key, which no digit can be spared of. R reads a long id as a double."""
    return abs(number) <= 2**53 and number % 1 == 0


def _as_line(column: Column) -> str:
    size = column.vector.values.size
    cells = [spelled(column, row) for row in range(min(size, _MOST_ROWS))]
    return ", ".join(cells + ["..."] * (size > _MOST_ROWS))


def _as_table(table: FlatTable) -> str:
    rows = range(min(table.length, _MOST_ROWS))
    shown = table.columns[:_MOST_COLUMNS]
    columns = [[printable(c.name), *(spelled(c, row) for row in rows)] for c in shown]
    widths = [max(map(len, column)) for column in columns]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True)]
    if table.length > _MOST_ROWS or len(table.columns) > _MOST_COLUMNS:
        width = sum(not column.is_index for column in table.columns)
        lines.append(f"... ({table.length:,} x {width:,})")
    return "\n".join(filter(None, lines))
