"""Data sets with one unusual thing each, at the columns and constants that the code uses."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from pyport.experiments.inputs.aims import Aims
from pyport.experiments.inputs.changes import Change, Changed, Dropped, Moved, Repeated, Variant
from pyport.experiments.inputs.columns import DataColumn, ignoring_overflow
from pyport.experiments.inputs.data_sets import DataSet
from pyport.experiments.inputs.joins import Join
from pyport.experiments.inputs.nudging import constants_for, measurements

MISSING = "a missing value"
_UNREACHED = "a value for a line that was not reached"
_ROWS = 5  # that get the unusual value, since a filter may pass over one. Shrinking leaves one
_FAR = 10  # times the largest value: past any cap on what is computed from it
_MOST_GROUPS = 50
_DAY = np.timedelta64(1, "D")

Idea = tuple[str, Change]


@ignoring_overflow
def hard(data_sets: Sequence[DataSet], joins: Sequence[Join], aims: Aims) -> list[Variant]:
    """The hard variants: first those for unreached lines, then one of each kind in turn."""
    kinds: dict[str, dict[str, Change]] = {_UNREACHED: {}}
    for data in data_sets:
        for kind, change in _ideas(data, joins, aims):
            kinds.setdefault(kind, {}).setdefault(change.words(), change)
    lists = [[Variant(kind, [own]) for own in changes.values()] for kind, changes in kinds.items()]
    return [*lists[0], *filter(None, chain.from_iterable(zip_longest(*lists[1:])))]


def _ideas(data: DataSet, joins: Sequence[Join], aims: Aims) -> Iterator[Idea]:
    ends = [end for join in joins for end in join if end.data is data]
    keys = {column for end in ends for column in end.columns}
    used = [c for c in data.changeable if c.key in aims.words or c in keys or data.is_vector]
    numbers = measurements(data, keys)
    for column in used or data.changeable:
        if column in numbers:
            yield from _of_measurement(data, column, aims)
        elif column.is_date:
            yield from _of_date(data, column, aims)
        elif column in keys and (column.is_text or column.is_number):
            yield "an unmatched key", _set(data, column, _new_level(column), 1)
        elif 1 < len(column.levels) <= min(_MOST_GROUPS, len(data) / 2):
            yield from _of_groups(data, column, aims)
        if column in numbers or (column.codes < 0).any():
            yield from _with_gaps(data, column, aims)
    if not data.is_vector:
        yield "a duplicate key" if ends else "a duplicate row", Repeated(data, _spread(len(data)))
        yield "shuffled rows", Moved(data, np.random.RandomState(0).permutation(len(data)))


def _spread(length: int, count: int = _ROWS) -> np.ndarray:
    """Pick rows spread over a table, the middle one first, and at most a fifth of them."""
    rows = np.linspace(0, length, min(count, max(1, length // 5)) + 2)[1:-1].astype(int)
    return np.roll(rows, -(len(rows) // 2))


def _set(data: DataSet, column: DataColumn, value: Any, count: int = _ROWS) -> Changed:
    rows = _spread(len(data), count)
    return Changed(data, column, rows, np.full(len(rows), value, column.values.dtype))


def _with_gaps(data: DataSet, column: DataColumn, aims: Aims) -> Iterator[Idea]:
    """Propose a missing value, if the code or the data show that the column can have one."""
    is_expected = column.key in aims.words_at_gaps or (data.is_vector and aims.words_at_gaps)
    if (is_expected or (column.codes < 0).any()) and (column.is_number or column.is_text):
        yield MISSING, _set(data, column, None)


def _of_measurement(data: DataSet, column: DataColumn, aims: Aims) -> Iterator[Idea]:
    levels = column.levels[np.isfinite(column.levels)]
    low, high = float(levels.min()), float(levels.max())
    for constant, guards in constants_for(column, data, aims):
        step = column.step or abs(constant) / 100 or 0.01
        on, below, above = column.rounded(constant + step * np.array([0, -1, 1])).tolist()
        values = [on] * (on == constant and on not in levels)
        values += [above] * (constant >= high) + [below] * (constant <= low)
        # A sign that the data never have is tried only where a branch asks about it.
        for value in (value for value in values if value > 0 or low <= value or low < 0 or guards):
            kind = "a value on a constant" if value == constant else "a value beyond a constant"
            yield _UNREACHED if guards else kind, _set(data, column, value)
    if high > 0:
        yield (
            "a very large value",
            _set(data, column, column.rounded(np.array([_FAR * high]))[0], 1),
        )
    # It keeps the sign of the data, so a tenth is as far down as a positive value can go.
    least = column.rounded(np.array([low / _FAR if low > 0 else low * _FAR]))[0]
    if least != low and least != 0:
        yield "a very small value", _set(data, column, least, 1)
    for value in (high, np.sort(levels)[len(levels) // 2]):
        if (column.values == value).sum() == 1:
            yield "a tie", _set(data, column, value, 2)


def _of_groups(data: DataSet, column: DataColumn, aims: Aims) -> Iterator[Idea]:
    compared = [own for own in aims.comparisons if column.key in own.words]
    names = {own.key for own in data.columns}
    for comparison in compared if column.is_text else ():
        for text in comparison.strings:
            if (
                text not in column.levels
                and DataColumn(text, column.values).key not in names
                and re.fullmatch(r"\w[\w -]*", text)
            ):
                yield _UNREACHED if comparison.guards else "a new level", _set(data, column, text)
    # A column of two levels is a yes and a no, and has no third.
    if len(column.levels) > 2 and (column.is_text or column.is_number) and not column.is_time:
        yield "a new level", _set(data, column, _new_level(column))
    if data.is_vector or len(column.levels) <= 2:
        return
    rows = np.flatnonzero(column.codes == np.argmin(column.counts))
    for kind, gone in (("a vanished level", rows), ("a group of one", rows[1:])):
        if gone.size:
            yield kind, Dropped({data: gone}, {data: np.zeros(len(gone), int)})


def _new_level(column: DataColumn) -> Any:
    """A new level that looks like the others, and sorts after them in any locale."""
    last = max(column.levels)
    if column.is_number:
        return last + (column.step or 1)
    digits = re.search(r"\d+$", last)
    if digits and digits[0].strip("9"):
        return last[: digits.start()] + str(int(digits[0]) + 1).zfill(len(digits[0]))
    return last + ("X" if last.isupper() else "x")


def _of_date(data: DataSet, column: DataColumn, aims: Aims) -> Iterator[Idea]:
    for comparison in (
        own for own in aims.comparisons if column.key in (*own.words, *own.words_behind)
    ):
        for text in (text for text in comparison.strings if re.match(r"\d{4}-\d\d-\d\d", text)):
            with contextlib.suppress(ValueError):
                day = np.datetime64(text, "us")
                yield "a value on a constant", _set(data, column, day)
                yield "a value beyond a constant", _set(data, column, day + _DAY)
    # The last rows, so that a table in order of time stays in order.
    rows = np.argsort(
        np.where(column.codes < 0, -np.inf, column.values.astype(float)), kind="stable"
    )[-2:]
    if not pd.DatetimeIndex(column.levels).is_month_start.all():
        new_year = (column.levels.max().astype("M8[Y]") + 1).astype("M8[us]")
        yield (
            "a date across a year's end",
            Changed(data, column, rows, new_year + _DAY * np.array([-1, 0])),
        )
