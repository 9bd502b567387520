"""Nudge measurements, about as far as next month's data might differ from today's."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from pyport.experiments.inputs.aims import Aims
from pyport.experiments.inputs.changes import Changed
from pyport.experiments.inputs.columns import DataColumn
from pyport.experiments.inputs.data_sets import DataSet

_REACH = 0.03  # of a value, or of its column's range if that is less
_MOST_RELATED = 30  # columns, each of which is held against every other
_ON_EACH_CONSTANT = 3  # rows, since a filter may pass over one


def nudged(
    data: DataSet, keys: Collection[DataColumn], aims: Aims, random: np.random.RandomState
) -> Iterator[Changed]:
    """Yield changes to the measurements, first those onto the code's constants. `keys` stay."""
    columns = [] if _is_matrix(data) else measurements(data, keys)
    columns = [column for column in columns if not _is_shares(column.values[None])]
    old = {column: column.values for column in data.columns if column.is_number}
    new = old | {column: _moved(column, data, aims, random) for column in columns}
    aimed = {column: dict(_on_constants(column, data, aims, random)) for column in columns}
    for column, constants in aimed.items():
        for constant, rows in constants.items():
            new[column][rows] = constant
    _keep_relations(old, new, columns[:_MOST_RELATED])
    for column, constants in aimed.items():
        for constant, rows in constants.items():
            if (rows := rows[new[column][rows] == constant]).size:
                yield Changed(data, column, rows, new[column][rows])
    for column in columns:
        is_aimed = np.isin(new[column], [*aimed[column]])
        if (
            rows := np.flatnonzero((new[column] != column.values) & (column.codes >= 0) & ~is_aimed)
        ).size:
            yield Changed(data, column, rows, new[column][rows])


def measurements(data: DataSet, keys: Collection[DataColumn]) -> list[DataColumn]:
    """The columns to nudge: measurements that are neither keys nor codes for another column."""
    labels = [c for c in data.columns if not (c.is_measurement or c.is_unique)]
    return [
        column
        for column in data.changeable
        if column.is_measurement
        and column not in keys
        and not (
            column.decimals == 0
            and any(len(c.levels) == len(column.levels) and c.determines(column) for c in labels)
        )
    ]


def _is_matrix(data: DataSet) -> bool:
    """Whether its numbers are distances, correlations or shares, which depend on each other."""
    numbers = [column.values for column in data.columns if column.is_measurement]
    if len(numbers) < 2:
        return False
    is_symmetric = len(numbers) == len(data) and np.allclose(
        numbers, np.transpose(numbers), equal_nan=True
    )
    return is_symmetric or _is_shares(np.transpose([own[:1000] for own in numbers]))


def _is_shares(rows: np.ndarray) -> bool:
    return any(np.allclose(rows.sum(axis=1), whole, rtol=1e-9) for whole in (1, 100))


def _groups(column: DataColumn, data: DataSet) -> np.ndarray:
    """A code for each row, equal where rows must get one value, as for a subject's age."""
    owners = (
        c for c in data.columns if not c.is_measurement and 1 < len(c.levels) < 0.9 * len(data)
    )
    if not column.is_unique and any(owner.determines(column) for owner in owners):
        return column.codes
    return data.copies


def _moved(
    column: DataColumn, data: DataSet, aims: Aims, random: np.random.RandomState
) -> np.ndarray:
    """Nudge a column, keeping its range, signs and zeros, any order, and any absence of ties."""
    values, levels = column.values, np.sort(column.levels[np.isfinite(column.levels)])
    is_fixed = ~np.isfinite(values) | np.isin(values, [0, *aims.numbers_in_r])
    reach = np.maximum(_REACH * np.minimum(np.abs(values), np.ptp(levels)), column.step)
    if column.is_monotone:
        # Less than half way to the next value on either side.
        gaps = np.diff(levels, prepend=-np.inf, append=np.inf)
        room = np.minimum(gaps[:-1], gaps[1:]) / 2 - column.step
        reach = np.minimum(
            reach, room[np.searchsorted(levels, values).clip(max=len(levels) - 1)].clip(0)
        )
    groups = column.codes if column.is_monotone else _groups(column, data)
    with np.errstate(invalid="ignore"):
        moves = reach * random.uniform(-1, 1, groups.max() + 1)[groups]
        moved = column.rounded(np.where(is_fixed, 0, values + moves))
        is_valid = ~is_fixed & (np.sign(moved) == np.sign(values))
        is_valid &= (moved >= levels[0]) & (moved <= levels[-1]) & (moves != 0)
    if len(levels) == column.counts.sum():
        is_valid &= ~np.isin(moved, levels) & ~pd.Index(moved).duplicated(keep=False)
    return np.where(is_valid, moved, values)


def constants_for(column: DataColumn, data: DataSet, aims: Aims) -> Iterator[tuple[float, bool]]:
    """Yield the constants it may be compared with, and whether each guards an unreached line."""
    names = {own.key for own in data.columns}
    for comparison in aims.comparisons:
        named = names.intersection(comparison.words) or comparison.words_behind
        if column.key in named or data.is_vector or not named:
            yield from ((number, comparison.guards) for number in comparison.numbers)


def _on_constants(
    column: DataColumn, data: DataSet, aims: Aims, random: np.random.RandomState
) -> Iterator[tuple[float, np.ndarray]]:
    """Yield each constant that is in range but not in the data, with near rows to set to it."""
    low, high = column.levels.min(), column.levels.max()
    groups, taken = _groups(column, data), ~np.isfinite(column.values)
    taken |= np.isin(column.values, [0, *aims.numbers_in_r])
    count = 1 if column.is_monotone or column.is_unique else _ON_EACH_CONSTANT
    for constant in dict(constants_for(column, data, aims)):
        is_new = low < constant < high and constant not in column.levels
        if is_new and column.rounded(np.array([constant]))[0] == constant and not taken.all():
            distances = np.where(taken, np.inf, np.abs(column.values - constant))
            choices = min(1 if column.is_monotone else count + 1, (~taken).sum())
            nearest = np.argsort(distances, kind="stable")[:choices]
            is_chosen = np.isin(groups, groups[random.permutation(nearest)[:count]])
            taken |= is_chosen
            yield constant, np.flatnonzero(is_chosen)


def _keep_relations(
    old: dict[DataColumn, np.ndarray], new: dict[DataColumn, np.ndarray], moved: list[DataColumn]
) -> None:
    """Undo nudges that break an order between columns, such as cases never exceeding trials."""
    related = [
        (low, high)
        for low in old
        for high in old
        if low is not high and (low in moved or high in moved)
        if low.levels.max() >= high.levels.min() and not (old[low] > old[high]).any()
    ]
    is_settled = False
    while not is_settled:
        is_settled = True
        for low, high in related:
            signs = (np.nan_to_num(np.sign(own[high] - own[low])) for own in (old, new))
            if (is_broken := np.not_equal(*signs)).any():
                is_settled = False
                for column in (low, high):
                    new[column] = np.where(is_broken, old[column], new[column])
