"""Inputs like real data: with ties, gaps, zeros, halves, constant columns, and few rows or none."""

import datetime
import math
import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport.functions.arguments import Argument
from pyport.functions.constants import Constants
from pyport.functions.kinds import KINDS, MOST_ROWS, Kind

Input = dict[str, Any]

# Simple values come first, since shrinking moves towards those.
_LENGTHS = (0, 1, 2, 3, 4, 5, 6, 3, 4, 5, 8, 2, 7, 12)
_WIDTHS = (1, 2, 3, 2, 4)
NUMBERS: tuple[float, ...] = (
    0,
    1,
    2,
    3,
    -1,
    0.5,
    1.5,
    2.5,
    -0.5,
    -2.5,
    4,
    5,
    -2,
    -3,
    10,
    7,
    0.25,
    3.75,
    -1.25,
    20,
)
NUMBERS += (100, 0.1, 0.3, 2.7, -4.6, 12.34, 0.07, 55.5, 18, 65)
_EXTREMES = (1e8, 1e8 + 1, 1e-9, 1e15, -1e15, 2**31, 1e150, 1e-150, 1e308, 1e-308, math.inf)
_SHARES = (0, 0.5, 1, 0.25, 0.75, 0.1, 0.2, 0.05, 0.9, 0.95, 0.01, 0.375)
TEXTS: tuple[str, ...] = (
    "a",
    "b",
    "A",
    "",
    "B",
    "ab",
    " a",
    "a ",
    "a b",
    "a.b",
    "Ab c",
    "é",
    "É",
    "1",
    "10",
    "NA",
)
TEXTS += ("a,b", "b  a", "a-b_c", "it's", "x1y22")
_LEVELS = (("a", "b"), ("b", "a"), ("a", "b", "c"), ("low", "mid", "High"), ("a",))
_DAYS = "2020-01-01 2020-01-02 2020-01-31 2020-02-29 2020-03-01 2020-12-31 2021-01-03 2021-01-04 "
_DAYS += "2021-02-28 2021-03-28 2019-12-30 2024-06-15 2000-02-29 1969-12-31"
# How a vector's values are drawn. Most have no gap, so that a function which refuses one is tried.
_PLAIN, _GAPS, _CONSTANT, _FEW, _ZEROS, _FAR = range(6)
_STYLES = (_PLAIN, _GAPS, _PLAIN, _FEW, _PLAIN, _CONSTANT, _GAPS, _ZEROS, _FAR)
_FAR_OFF = 1e9
# Of the inputs that are aimed at one length or value.
_AIMED_STYLES = (_PLAIN, _GAPS, _PLAIN, _FEW)
_AIMED_LENGTHS = (1, 4, 7)


def inputs(arguments: Sequence[Argument], extreme: bool) -> st.SearchStrategy[Input]:
    """A strategy for inputs, keyed by R's names. Optional arguments are sometimes left out."""
    shortest = _shortest(arguments)

    @st.composite
    def drawn(draw: st.DrawFn) -> Input:
        drawer = _Drawer(draw, shortest, extreme)
        wanted = (a for a in arguments if not a.is_optional or draw(_one_of(False, True, True)))
        return {argument.r_name: drawer.value(argument.kind) for argument in wanted}

    return drawn()


def aimed_inputs(
    arguments: Sequence[Argument], constants: Constants, seed: int, drawn: Sequence[Input]
) -> Iterator[Input]:
    """Yield inputs with lengths and values around each constant, which chance seldom gives.

    An argument that has the user's own strategy takes its values from those `drawn`.
    """
    chance, shortest = random.Random(seed), _shortest(arguments)

    def aimed(rows: int, style: int, target: Argument | None = None, value: Any = None) -> Input:
        drawer, own = _Aimer(chance, shortest, rows, style), {}
        for argument in arguments:
            name, kind = argument.r_name, argument.kind
            if kind.shape == "strategy":
                own[name] = chance.choice(drawn)[name]
            elif argument is target or not argument.is_optional or chance.random() < 0.5:
                own[name] = drawer.value_with(kind, value if argument is target else None)
        return own

    kinds = [argument.kind for argument in arguments]
    if any(k.shape in ("vector", "matrix", "frame") and isinstance(k.length, str) for k in kinds):
        yield from (aimed(rows, style) for rows in constants.lengths for style in _AIMED_STYLES)
    for argument in arguments:
        parts = argument.kind.parts if argument.kind.shape == "frame" else [("", argument.kind)]
        values = dict.fromkeys(v for _, kind in parts for v in _aims(kind, constants))
        lengths = _AIMED_LENGTHS[argument.kind.shape == "one" :]
        yield from (aimed(rows, _PLAIN, argument, value) for value in values for rows in lengths)


def _aims(kind: Kind, constants: Constants) -> list[Any]:
    if kind.shape in ("choice", "strategy") or kind.element not in ("number", "integer", "text"):
        return []
    values = (
        constants.texts if kind.element == "text" else constants.values(kind.element != "number")
    )
    return [value for value in values if _admits(kind, value)]


def _admits(kind: Kind, value: Any) -> bool:
    if isinstance(value, str) or kind.element not in ("number", "integer"):
        return isinstance(value, str) and kind.element == "text"
    low, high = (
        -math.inf if kind.min is None else kind.min,
        math.inf if kind.max is None else kind.max,
    )
    # The top of a count is only a guess at what is usual, unless the user has set it.
    high = math.inf if kind is KINDS["count"] and value <= MOST_ROWS else high
    is_within = low < value < high if kind.strict else low <= value <= high
    return is_within and (kind.element == "number" or value % 1 == 0)


def _shortest(arguments: Sequence[Argument]) -> dict[str | int, int]:
    shortest: dict[str | int, int] = {}
    for kind in (argument.kind for argument in arguments):
        shortest[kind.length] = max(kind.shortest, shortest.get(kind.length, 0))
    return shortest


@cache
def _places(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


@cache
def _one_of(*values: Any) -> st.SearchStrategy[Any]:
    return st.sampled_from(values)


@cache
def _pool(
    element: str, low: float | None, high: float | None, strict: bool, extreme: bool
) -> tuple[Any, ...]:
    if element == "flag":
        return False, True
    if element == "text":
        return TEXTS
    if element == "date":
        return tuple(map(datetime.date.fromisoformat, _DAYS.split()))
    numbers: list[float] = [*NUMBERS, *_EXTREMES * extreme]
    if low is not None and high is not None:
        numbers = [round(low + share * (high - low), 10) for share in _SHARES] + numbers
    elif low or high:
        numbers += [(low or high or 0) + number for number in numbers]
    least, most = -math.inf if low is None else low, math.inf if high is None else high
    kept = (n for n in numbers if least <= n <= most and not (strict and n in (low, high)))
    if element == "integer":
        whole = [int(n) for n in kept if abs(n) < 2**31 and n % 1 == 0]
        return tuple(dict.fromkeys(whole or [math.ceil(least)]))
    return tuple(dict.fromkeys(map(float, kept)))


class _Drawer:
    def __init__(self, draw: st.DrawFn, shortest: dict[str | int, int], extreme: bool) -> None:
        self._draw, self._shortest, self._extreme = draw, shortest, extreme
        self._sizes: dict[str, int] = {}

    def value(self, kind: Kind) -> Any:
        match kind.shape:
            case "strategy":
                return self._draw(kind.parts[0])
            case "choice":
                return self._pick(kind.parts)
            case "one":
                return self._pick(self._pool(kind))
        rows = self._size(kind.length, _LENGTHS)
        if kind.shape == "frame":
            return pd.DataFrame({name: self._vector(own, rows) for name, own in kind.parts})
        if kind.shape == "matrix":
            columns = [self._vector(kind, rows) for _ in range(self._size(kind.width, _WIDTHS))]
            return np.column_stack(columns) if columns else np.empty((rows, 0))
        return self._vector(kind, rows)

    def _pick(self, values: Sequence[Any]) -> Any:
        return values[self._draw(_places(len(values)))] if len(values) > 1 else values[0]

    def _pool(self, kind: Kind) -> tuple[Any, ...]:
        return _pool(kind.element, kind.min, kind.max, kind.strict, self._extreme)

    def _ordinary(self, kind: Kind) -> tuple[Any, ...]:
        return _pool(kind.element, kind.min, kind.max, kind.strict, False)

    def _size(self, name: str | int, usual: Sequence[int]) -> int:
        if isinstance(name, int):
            return name
        if name not in self._sizes:
            usual = _WIDTHS if name == "columns" else usual
            self._sizes[name] = self._pick(usual) + self._shortest.get(name, 0)
        return self._sizes[name]

    def _style(self) -> int:
        return int(self._pick(_STYLES))

    def _values(self, kind: Kind, pool: Sequence[Any], rows: int, has_gaps: bool) -> list[Any]:
        return [
            None if has_gaps and self._pick((False, False, True)) else self._pick(pool)
            for _ in range(rows)
        ]

    def _vector(self, kind: Kind, rows: int) -> Any:
        levels = (kind.parts or self._pick(_LEVELS)) if kind.element == "factor" else ()
        pool, style = (
            levels or kind.parts or self._pool(kind),
            self._style() if rows else _PLAIN,
        )
        if style in (_CONSTANT, _FEW):
            pool = tuple(self._pick(pool) for _ in range(1 + (style == _FEW)))
        elif style == _ZEROS or (style == _FAR and kind.min == 0):
            pool += (0,) * len(pool) * (0 in pool and kind.element in ("number", "integer"))
        elif style == _FAR and self._extreme and kind.element == "number" and kind.max is None:
            pool = tuple(_FAR_OFF + number for number in self._ordinary(kind))
        has_gaps = style == _GAPS and kind.na
        values = self._values(kind, pool, rows, has_gaps)
        if kind.sorted:
            values.sort(key=lambda value: (value is None, value))
        match kind.element:
            case "factor":
                return pd.Categorical(values, levels)
            case "text":
                return np.array(values, dtype=object)
            case "date":
                return np.array(values, dtype="datetime64[D]")
            case "flag" | "integer" if None not in values:
                return np.array(values, dtype=bool if kind.element == "flag" else int)
        return np.array(values, dtype=float)


class _Aimer(_Drawer):
    """Draws values from a plain generator, at one length and in one style."""

    def __init__(
        self, chance: random.Random, shortest: dict[str | int, int], rows: int, style: int
    ) -> None:
        self._chance, self._shortest, self._extreme = chance, shortest, False
        self._rows, self._own_style, self._planted = rows, style, None
        self._sizes = {}

    def value_with(self, kind: Kind, planted: Any) -> Any:
        self._planted = planted
        return planted if planted is not None and kind.shape == "one" else self.value(kind)

    def _pick(self, values: Sequence[Any]) -> Any:
        return self._chance.choice(values)

    def _size(self, name: str | int, usual: Sequence[int]) -> int:
        if isinstance(name, str) and name != "columns" and usual is _LENGTHS:
            self._sizes.setdefault(name, max(self._rows, self._shortest.get(name, 0)))
        return super()._size(name, usual)

    def _style(self) -> int:
        return self._own_style

    def _values(self, kind: Kind, pool: Sequence[Any], rows: int, has_gaps: bool) -> list[Any]:
        values = self._chance.choices(pool, k=rows)
        if kind.element == "number" and rows > len(pool) > 2 and not kind.parts:
            # So long a vector from the pool alone would be all ties.
            between = (round(self._chance.uniform(v, self._pick(pool)), 3) for v in values)
            values = [new if _admits(kind, new) else pool[0] for new in between]
        if rows and self._planted is not None and _admits(kind, self._planted):
            values[self._chance.randrange(rows)] = self._planted
        # A single gap keeps the count of the other values beside the length that is aimed at.
        if has_gaps and rows:
            values[self._chance.randrange(rows)] = None
        return values
