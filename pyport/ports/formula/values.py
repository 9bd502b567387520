"""The three kinds of value in a formula: numbers, logicals and factors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyport.ports.arguments import Floats, Indices, Mask, as_floats
from pyport.ports.formula.syntax import FormulaError, format_number


@dataclass(frozen=True)
class Numbers:
    """A vector, or a matrix from `poly`. NaN is NA. Logicals are 0 and 1."""

    values: Floats
    logical: bool = False
    integer: bool = False  # R writes the integer 100000 as "100000" and the double as "1e+05"

    def __len__(self) -> int:
        return len(self.values)

    def missing(self) -> Mask:
        missing = np.isnan(self.values)
        return np.asarray(missing.any(axis=1)) if missing.ndim == 2 else missing

    def take(self, rows: Mask) -> "Numbers":
        return replace(self, values=self.values[rows])


@dataclass(frozen=True)
class Factor:
    """Code -1 is NA. Text is a factor that is marked as such, with sorted levels."""

    codes: Indices
    levels: tuple[str, ...]
    ordered: bool = False
    text: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    def missing(self) -> Mask:
        return self.codes < 0

    def take(self, rows: Mask) -> "Factor":
        return replace(self, codes=self.codes[rows])

    def with_levels(self, levels: tuple[str, ...]) -> "Factor":
        """Values that are not among the new levels become NA."""
        positions = {level: code for code, level in enumerate(levels)}
        recoded = np.array([*(positions.get(level, -1) for level in self.levels), -1])
        return replace(self, codes=recoded[self.codes], levels=levels)

    def used_levels(self) -> tuple[str, ...]:
        return tuple(self.levels[code] for code in np.unique(self.codes) if code >= 0)

    def labels(self) -> list[str | None]:
        return [self.levels[code] if code >= 0 else None for code in self.codes]


Value = Numbers | Factor


def from_column(column: pd.Series) -> Value:
    if isinstance(column.dtype, pd.CategoricalDtype):
        categories = as_factor(from_column(pd.Series(column.cat.categories, name=column.name)))
        levels = tuple(map(str, categories.labels()))
        return Factor(column.cat.codes.to_numpy(np.intp), levels, bool(column.cat.ordered))
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind == "string":
        return from_text(column)
    if kind not in ("boolean", "integer", "floating", "mixed-integer-float", "empty"):
        raise FormulaError(
            f"column {column.name!r} holds {kind} values; convert it to numbers, text or categories"
        )
    values = as_floats(f"column {column.name!r}", column)
    return Numbers(values, logical=kind == "boolean", integer=kind == "integer")


def from_text(strings: Any) -> Factor:
    codes, seen = pd.factorize(np.asarray(strings, dtype=object))
    return Factor(codes, tuple(seen), text=True).with_levels(tuple(sorted(seen)))


def as_factor(value: Value) -> Factor:
    if isinstance(value, Factor):
        return replace(value, text=False)
    if value.values.ndim != 1:
        raise FormulaError("a matrix cannot be made a factor")
    codes, numbers = pd.factorize(value.values, sort=True)
    levels = tuple(_level_name(number, value) for number in numbers)
    # Numbers that are written alike, as 0.3 and 0.1 + 0.2 are, share a level.
    return Factor(codes, levels).with_levels(tuple(dict.fromkeys(levels)))


def _level_name(number: float, among: Numbers) -> str:
    if among.logical:
        return "TRUE" if number else "FALSE"
    return str(int(number)) if among.integer else format_number(number)
