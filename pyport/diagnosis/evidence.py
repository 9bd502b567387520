"""What a diagnosis may look at."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyport.comparison.forms import Form, Grid, Items, Table
from pyport.comparison.labels import canonical, match_labels, texts
from pyport.comparison.reshaping import plain_values, table_as_grid
from pyport.comparison.tolerance import NOISE
from pyport.values import lazy_pandas as pd

# "Near full precision": room for the rounding of a few operations on ordinary data.
PRECISION = 1e-9
# Two iterative fits stop at slightly different points, whatever else separates them.
FIT_PRECISION = 1e-6
_MOST_TERMS = 10_000


@dataclass(frozen=True)
class Context:
    """What two scripts tell about a variable.

    `words` are the functions and attributes used, in either language, in the steps that may be at
    fault; `history` adds those of the earlier steps that agree.
    """

    name: str = ""
    inputs: tuple[Form, ...] = ()
    rates: tuple[float, ...] = ()
    words: frozenset[str] = frozenset()
    history: frozenset[str] = frozenset()
    penalised: bool = False


def close(a: Any, b: Any, rtol: float = PRECISION) -> np.ndarray:
    return np.asarray(np.isclose(a, b, rtol=rtol, atol=0, equal_nan=True))


def same(a: np.ndarray, b: np.ndarray, rtol: float = PRECISION) -> bool:
    """Whether two arrays agree throughout, noise around zero apart."""
    if a.shape != b.shape:
        return False
    if a.dtype == object or b.dtype == object:
        return bool((a == b).all())
    return bool(np.allclose(a, b, rtol=rtol, atol=_noise_floor(b), equal_nan=True))


def _noise_floor(values: np.ndarray) -> float:
    return float(NOISE * np.abs(values[np.isfinite(values)]).max(initial=0))


def is_whole(values: np.ndarray) -> bool:
    return bool((values == np.round(values)).all())


class Evidence:
    """Two values that differ. `p` and `r` are their elements: numbers as doubles, else objects."""

    def __init__(self, python: Grid | Table, r: Grid | Table, context: Context | None) -> None:
        self.forms = python, r
        self.between_scripts = context is not None
        self.context = context or Context()
        grids = [table_as_grid(form) if isinstance(form, Table) else form for form in self.forms]
        self.grids = (grids[0], grids[1]) if grids[0] and grids[1] else None
        self.p = self.r = np.empty(0)
        self.numeric = self.aligned = False
        if self.grids:
            self.numeric = all(grid.vector.kind in ("integer", "double") for grid in self.grids)
            in_python, in_r, self.aligned = _aligned(*self.grids)
            dtype = float if self.numeric else object
            self.p, self.r = (plain_values(g.vector).astype(dtype) for g in (in_python, in_r))

    @property
    def paired(self) -> bool:
        """Whether both are numbers, and each element has its partner."""
        return self.numeric and self.aligned

    @cached_property
    def unequal(self) -> tuple[np.ndarray, np.ndarray]:
        """The elements that differ, flat. None do if they aren't paired."""
        if not self.paired:
            return np.empty(0), np.empty(0)
        floor = _noise_floor(self.r)
        differ = ~(close(self.p, self.r) | (np.maximum(abs(self.p), abs(self.r)) <= floor))
        return self.p[differ], self.r[differ]

    @cached_property
    def ratio(self) -> float:
        """Python / R, if that is one number for all elements that differ. Otherwise NaN."""
        p, r = self.unequal
        ratio = float(np.median(p / r)) if p.size else np.nan
        return ratio if np.isfinite(ratio) and ratio and same(p, r * ratio) else np.nan

    def labels(self, side: int) -> list[str] | None:
        """The canonical terms of a fit, for Python (0) or R (1), in the order that it has them."""
        axis = self.grids[side].labels[0] if self.grids and self.grids[side].labels else None
        if axis is None or len(axis) > _MOST_TERMS:
            return None
        return [canonical(label) for label in texts(axis)]

    def option(self, name: str, value: str = "") -> str:
        """How this user would set an option: in a call, or on the command line."""
        if not self.between_scripts:
            return f"{name}={value or True}"
        flag = f"--{name.replace('_', '-')} {self.context.name}"
        return f"{flag}={value}" if value else f"{flag} ({name} in [tool.pyport])"

    def uses(self, *words: str) -> bool:
        return not self.context.words.isdisjoint(words)

    def ever_used(self, *words: str) -> bool:
        return not self.context.history.isdisjoint(words)

    @cached_property
    def _tables(self) -> list[list[np.ndarray]]:
        """The inputs as lists of columns. Loose vectors of one length make a table together."""
        tables, loose = [], dict[int, list[np.ndarray]]()
        for form in _flattened(self.context.inputs):
            if isinstance(form, Table):
                tables.append([values_of(part) for part in form.columns if isinstance(part, Grid)])
            elif len(form.shape) == 2 and form.shape[1] > 1:
                tables.append(list(values_of(form).T))
            else:
                loose.setdefault(form.vector.values.size, []).append(values_of(form).ravel())
        return [*tables, *loose.values()]

    @cached_property
    def datasets(self) -> list[pd.DataFrame]:
        return [pd.DataFrame(dict(enumerate(columns))) for columns in self._tables]

    @cached_property
    def has_gaps(self) -> bool:
        return any(_gaps(column).any() for columns in self._tables for column in columns)

    @cached_property
    def vectors(self) -> list[np.ndarray]:
        """Every numeric input, and every numeric column of one."""
        return [column for columns in self._tables for column in columns if column.dtype == float]

    @cached_property
    def counts(self) -> set[int]:
        """Numbers that n could be: lengths, with and without gaps, and sizes of groups."""
        counts = set()
        for columns in self._tables:
            present = ~np.array([*map(_gaps, columns)], dtype=bool, ndmin=2)
            counts |= {present.shape[1], present.size, present.all(0).sum(), *present.sum(1)}
            for column in (column for column in columns if column.dtype == object):
                counts |= set(pd.Series(column).value_counts())
        return counts


def values_of(grid: Grid) -> np.ndarray:
    values = plain_values(grid.vector)
    return values.astype(float if grid.vector.kind in ("integer", "double") else object)


def _gaps(column: np.ndarray) -> np.ndarray:
    return np.isnan(column) if column.dtype == float else np.asarray(pd.isna(column))


def _flattened(forms: Any) -> Iterator[Grid | Table]:
    for form in forms:
        if isinstance(form, Grid | Table):
            yield form
        elif isinstance(form, Items):
            yield from _flattened(form.children[:100])


def _aligned(python: Grid, r: Grid) -> tuple[Grid, Grid, bool]:
    if python.shape != r.shape:
        return python, r, False
    matches = [match_labels(*labels) for labels in zip(python.labels, r.labels, strict=True)]
    if not all(match is None or match.complete for match in matches):
        return python, r, False
    for axis, match in enumerate(matches):
        r = r if match is None else r.taken(match.r, axis)
    return python, r, True
