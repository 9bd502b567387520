"""Choose rows to drop from a data set, in a way that keeps its design.

A series loses its last periods, a panel whole subjects, a balanced design as many from each cell,
and any other table rows at random. Every level and every key that another table needs stays.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyport.experiments.inputs.aims import Aims
from pyport.experiments.inputs.changes import Dropped
from pyport.experiments.inputs.columns import MOST_LEVELS, DataColumn, combined
from pyport.experiments.inputs.data_sets import FEWEST_ROWS, DataSet
from pyport.experiments.inputs.joins import Join

_SHARES = (0.08, 0.2)  # the least and the greatest share to drop
_SEASONS = (24, 12, 7, 4)  # a series of whole days, years or weeks stays one
_KEPT_IN_LEVEL, _KEPT_IN_CELL = 3, 2  # so that each still has a spread
_MOST_FACTORS = 6


class Sample(NamedTuple):
    is_kept: np.ndarray
    needed: list[int]  # rows that stay even if a joined table's sample lacks them


def dropped_rows(
    data_sets: Sequence[DataSet],
    joins: Sequence[Join],
    aims: Aims,
    random: np.random.RandomState,
    samples: Mapping[DataSet, Sample] | None = None,
) -> Dropped | None:
    """Choose the rows to drop. A table in `samples` keeps only those, and what a join needs."""
    share, samples = random.uniform(*_SHARES), samples or {}
    units = {
        data: np.where(samples[data].is_kept, -1, np.arange(len(data)))
        if data in samples
        else _units(data, aims, share, random)
        for data in data_sets
    }
    ties = [_Tie(first.data, other.data, first.codes, other.codes) for first, other in joins]
    joined = {(tie.first, tie.other) for tie in ties if tie.is_one_to_one}
    # With no key between them, tables of one length may go together row by row.
    for first, other in combinations(data_sets, 2):
        if len(first) == len(other) and (first, other) not in joined:
            ties.append(_Tie(first, other, np.arange(len(first)), np.arange(len(other))))
    for tie in (tie for tie in ties if tie.is_one_to_one and may_shrink(tie.other, aims)):
        units[tie.other] = tie.carried(units[tie.first])
    for data, sample in samples.items():
        units[data][sample.needed] = -1
    while any([tie.restore(units) for tie in ties]):  # noqa: C419
        pass
    rows = {data: np.flatnonzero(own >= 0) for data, own in units.items() if (own >= 0).any()}
    return Dropped(rows, {data: units[data][own] for data, own in rows.items()}) if rows else None


class _Tie:
    """Two tables linked by a key. A key that both had stays in both, or in neither."""

    def __init__(self, first: DataSet, other: DataSet, *keys: np.ndarray) -> None:
        self.first, self.other, self._keys = first, other, keys
        self.is_one_to_one = all(np.bincount(own).max() == 1 for own in keys)

    def carried(self, units: np.ndarray) -> np.ndarray:
        """Carry the first table's units over to the matching rows of the other."""
        return np.append(units, -1)[pd.Index(self._keys[0]).get_indexer(self._keys[1])]

    def restore(self, units: dict[DataSet, np.ndarray]) -> bool:
        """Keep the dropped rows whose keys the other table needs. Return whether there were any."""
        own = units[self.first], units[self.other]
        was = sum((side >= 0).sum() for side in own)
        for at, (side, keys) in enumerate(zip(own, self._keys, strict=True)):
            needed = self._keys[not at][own[not at] < 0]
            is_lost = (side >= 0) & np.isin(keys, needed) & ~np.isin(keys, keys[side < 0])
            is_first = _ranks(np.where(is_lost, keys, -1)) == 0
            side[np.isin(side, side[is_lost & is_first])] = -1
        return bool(sum((side >= 0).sum() for side in own) < was)


def may_shrink(data: DataSet, aims: Aims) -> bool:
    """Whether rows may be dropped: not from a matrix, nor if R's code hard-codes their number."""
    is_square = sum(column.is_number for column in data.columns) == len(data)
    is_counted = len(data) in aims.numbers_in_r
    return len(data) >= FEWEST_ROWS and not (data.is_vector or is_square or is_counted)


def _units(data: DataSet, aims: Aims, share: float, random: np.random.RandomState) -> np.ndarray:
    """For each row, -1 if it stays, and otherwise the number of the unit it is dropped with."""
    if not may_shrink(data, aims):
        return np.full(len(data), -1)
    keys = [c for c in data.columns if not c.is_measurement and len(c.levels) > 1]
    named = np.zeros(len(data), bool)
    for column in (column for column in keys if len(column.levels) > MOST_LEVELS):
        spelled = aims.numbers_in_r if column.is_number else aims.strings
        named |= pd.Index(column.values).isin(spelled) if not column.is_date else False
    if axis := next((c for c in keys if _is_axis(c, keys)), None):
        return _last_periods(
            axis,
            share,
            named
            if axis.is_time and axis.is_number and min(axis.levels) > 1
            else np.zeros_like(named),
        )
    subject = next((c for c in keys if _is_subject(c, keys)), None)
    members = subject.codes + 1 if subject else np.arange(len(data))
    factors = [
        c
        for c in keys
        if not c.is_unique and (not subject or (subject.determines(c) and c is not subject))
    ]
    firsts = np.unique(members, return_index=True)[1]
    factors = [DataColumn(c.name, c.values[firsts]) for c in factors] if subject else factors
    factors = [column for column in factors if not column.is_unique]
    is_kept = np.isin(members[firsts], members[named])
    gaps = [c.codes[firsts] < 0 for c in data.columns if (c.codes < 0).any()]
    chosen = _chosen(factors, is_kept, gaps, aims, share, random)
    return np.asarray(chosen[np.searchsorted(members[firsts], members)])


def _is_axis(column: DataColumn, keys: Sequence[DataColumn]) -> bool:
    """Whether the column is the time axis of a series or a panel."""
    if not column.is_time or column.is_cycle or len(column.levels) < FEWEST_ROWS:
        return False
    is_panel = any(_tell_rows_apart(column, other) for other in keys)
    return column.is_regular and (column.is_unique or column.is_balanced or is_panel)


def _is_subject(column: DataColumn, keys: Sequence[DataColumn]) -> bool:
    """Whether the column names subjects, each with a row for every time or condition."""
    if len(column.levels) < FEWEST_ROWS or column.is_cycle:
        return False
    few = (other for other in keys if len(other.levels) < 2 * column.counts.max())
    return column.is_balanced or any(_tell_rows_apart(column, other) for other in few)


def _tell_rows_apart(*columns: DataColumn) -> bool:
    length = len(columns[0].values)
    if any(column.is_unique for column in columns):
        return False
    return bool(combined([*columns], length).max() + 1 == length)


def _last_periods(axis: DataColumn, share: float, named: np.ndarray) -> np.ndarray:
    periods = np.sort(axis.levels)
    season = next((s for s in _SEASONS if len(periods) % s == 0 and len(periods) >= 4 * s), 1)
    first = periods[-season * max(1, round(share * len(periods) / season))]
    goes = axis.values >= first
    return np.where(goes & ~named[goes].any(), 0, -1)


def _chosen(
    factors: list[DataColumn],
    is_kept: np.ndarray,
    gaps: list[np.ndarray],
    aims: Aims,
    share: float,
    random: np.random.RandomState,
) -> np.ndarray:
    """Choose rows or subjects to drop, equally many from each cell. Returns as `_units` does."""
    count, words = len(is_kept), {*aims.words}
    factors = sorted(factors, key=lambda column: (column.key not in words, len(column.levels)))
    design: list[DataColumn] = []
    for column in (column for column in factors if column.is_balanced):
        design += [column] * (not np.ptp(np.bincount(combined([*design, column], count))))
    units = _ranks(combined(design, count))
    is_kept = is_kept | (units == 0) | (units == units.max()) & (not design)
    for column in factors:
        is_few = len(column.levels) <= MOST_LEVELS
        is_kept |= _ranks(column.codes) < (_KEPT_IN_LEVEL if is_few else 1)
    for is_gap in gaps:
        is_kept |= _ranks(is_gap.astype(int)) == 0
    few = [c for c in factors if len(c.levels) <= MOST_LEVELS and c.key in words][:_MOST_FACTORS]
    in_cells = [_ranks(combined([*pair], count)) < _KEPT_IN_CELL for pair in combinations(few, 2)]
    free = np.flatnonzero(np.bincount(units, np.logical_or.reduce([is_kept, *in_cells])) == 0)
    wanted = max(1, round(share * (units.max() + 1)))
    return np.where(np.isin(units, random.permutation(free)[:wanted]), units, -1)


def _ranks(codes: np.ndarray) -> np.ndarray:
    """For each row, how many earlier rows have the same code."""
    return np.asarray(pd.Series(codes).groupby(codes).cumcount())
