"""The tables that both programs hold: in one file, in a file each, or as they were loaded."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from pyport.comparison.sides import Sides
from pyport.experiments.inputs.columns import DataColumn, combined, ignoring_overflow
from pyport.experiments.inputs.formats import MOST_BYTES, UNWRITABLE, reader_of
from pyport.experiments.inputs.formats.table import DataFile, DataTable
from pyport.experiments.inputs.loaded import loaded_tables
from pyport.matching.program import Program
from pyport.system.paths import relative
from pyport.trace.model import Observation

# Two parsers may read the same digits to the last bit or two, and a writer may keep only 15.
_SAME = 1e-12
_SETTINGS = {"config", "settings", "params", "parameters", "options", "constants", "assumptions"}
_SETTING_COLUMNS = {"setting", "parameter", "param", "option", "constant", "assumption"}
FEWEST_ROWS = 10  # a shorter table, beside one that is not, holds rates or thresholds


@dataclass(frozen=True, eq=False)
class Holder:
    """Where a table is held: a part of a file, or the step at which a program loaded it."""

    table: DataTable
    name: str
    readers: Sides[bool]
    path: str = ""
    file: DataFile | None = None
    part: str = ""
    step: Observation | None = None

    @cached_property
    def columns(self) -> list[DataColumn]:
        return [*map(DataColumn, self.table.names, self.table.columns)]


@dataclass(frozen=True, eq=False)
class DataSet:
    """A table that both programs use. Each holder maps the shared columns to its own positions."""

    holders: Mapping[Holder, Mapping[int, int]]
    has_own_numbers: bool = False  # whether one holder has measurements that another lacks

    @property
    def first(self) -> Holder:
        return next(iter(self.holders))

    @property
    def name(self) -> str:
        return self.first.name

    @property
    def columns(self) -> list[DataColumn]:
        return self.first.columns

    @cached_property
    def changeable(self) -> list[DataColumn]:
        """The columns that may be varied: those that every holder has.

        None may be if one holder has further measurements, since those may be computed from them.
        """
        places = () if self.has_own_numbers else range(len(self.columns))
        shared = (at for at in places if all(at in own for own in self.holders.values()))
        is_loaded = any(holder.step for holder in self.holders)
        return [self.columns[at] for at in shared if not (is_loaded and self.columns[at].is_date)]

    @cached_property
    def copies(self) -> np.ndarray:
        """A code for each row, equal for rows that are duplicates."""
        is_keyed = any(column.is_unique for column in self.columns)
        return np.arange(len(self)) if is_keyed else combined(self.columns, len(self))

    @property
    def is_vector(self) -> bool:
        """Whether it is a bare vector, which other vectors may match element by element."""
        return any(holder.step and not any(holder.table.names) for holder in self.holders)

    def __len__(self) -> int:
        return len(self.first.table)


@dataclass
class Found:
    data_sets: list[DataSet] = field(default_factory=list)
    one_sided: set[str] = field(default_factory=set)  # files of data that have no counterpart
    notes: list[str] = field(default_factory=list)


@ignoring_overflow
def find_data_sets(read: Sides[Mapping[str, str]], programs: Sides[Program]) -> Found:
    """Find the tables that both programs use. `read` maps each file read to its original."""
    found, located = Found(), {**read.r, **read.python}
    in_files = [own for path in sorted(located) for own in _parts(path, located, read, found.notes)]
    loaded = [
        Holder(
            table,
            step.name if len(step.name) < 40 else "the table",
            Sides(not at, bool(at)),
            step=step,
        )
        for at, (program, paths) in enumerate(zip(programs, read, strict=True))
        for step, table in loaded_tables(program, _reads_unwritable(paths, in_files))
        if not any(
            own.readers[at] and _common_columns(own, Holder(table, "", own.readers))
            for own in in_files
        )
    ]
    holders = [holder for holder in (*in_files, *loaded) if len(holder.table) > 1]
    is_large = any(len(holder.table) >= FEWEST_ROWS for holder in holders)
    while holders:
        first = holders.pop(0)
        twins = {other: own for other in holders if (own := _twin(first, other))}
        holders = [holder for holder in holders if holder not in twins]
        if _holds_settings(first) or (is_large and len(first.table) < FEWEST_ROWS):
            continue
        if all(any(holder.readers[side] for holder in (first, *twins)) for side in (0, 1)):
            everything = {at: at for at in range(len(first.columns))}
            lacks = any(_has_own_numbers(first, other, own) for other, own in twins.items())
            found.data_sets.append(DataSet({first: everything, **twins}, lacks))
        else:
            found.one_sided.update(filter(None, (holder.path for holder in (first, *twins))))
    return found


def _parts(
    path: str, located: Mapping[str, str], read: Sides[Mapping[str, str]], notes: list[str]
) -> Iterator[Holder]:
    kept, name = Path(located[path]), relative(path)
    if not (kept.is_file() and (reader := reader_of(kept))):
        return
    if kept.stat().st_size > MOST_BYTES:
        notes.append(f"{name} was not varied: it is larger than {MOST_BYTES // 10**6} MB.")
        return
    try:
        file = reader(kept)
    except Exception:  # each library has errors of its own, and may not be installed
        return
    for part, table in file.tables.items():
        label = f"{name}[{part}]" if part and len(file.tables) > 1 else name
        yield Holder(table, label, read.map(lambda own: path in own), path, file, part)


def _reads_unwritable(paths: Collection[str], in_files: Sequence[Holder]) -> bool:
    unread = {*paths} - {holder.path for holder in in_files}
    return any(
        Path(p).suffix.lower() in UNWRITABLE or (os.path.isfile(p) and reader_of(Path(p)))
        for p in unread
    )


def _holds_settings(holder: Holder) -> bool:
    words = {*DataColumn(f"{Path(holder.path).stem} {holder.part}", np.empty(0)).words}
    names = [column.key for column in holder.columns]
    is_list = len(names) <= 4 and "value" in names and holder.columns[0].is_unique
    is_list = is_list and names[0] in {*_SETTING_COLUMNS, "key", "name"}
    return is_list or bool(words & _SETTINGS) or names[0] in _SETTING_COLUMNS


def _twin(first: Holder, other: Holder) -> dict[int, int] | None:
    """The columns shared with another copy of the table. None if both programs read both."""
    return None if all(first.readers) and all(other.readers) else _common_columns(first, other)


def _common_columns(first: Holder, other: Holder) -> dict[int, int] | None:
    """Map the equal columns of two holders, or return None if they are not the same table.

    They must share at least half of the narrower one's columns, and more than row numbers.
    """
    if len(first.table) != len(other.table):
        return None
    common: dict[int, int] = {}
    for at, column in enumerate(first.columns):
        free = (own for own in enumerate(other.columns) if own[0] not in common.values())
        by_name = sorted(free, key=lambda own: own[1].key != column.key)
        if (place := next((p for p, own in by_name if _are_equal(column, own)), None)) is not None:
            common[at] = place
    is_telling = any(c.is_measurement or c.is_text for c in (first.columns[at] for at in common))
    is_most = 2 * len(common) >= min(len(first.columns), len(other.columns))
    return common if is_telling and is_most else None


def _are_equal(first: DataColumn, other: DataColumn) -> bool:
    if first.is_number and other.is_number:
        return np.allclose(first.values, other.values, _SAME, 0, equal_nan=True)
    is_alike = first.values.dtype == other.values.dtype
    return (
        is_alike
        and np.array_equal(first.codes, other.codes)
        and np.array_equal(first.levels, other.levels)
    )


def _has_own_numbers(first: Holder, other: Holder, common: Mapping[int, int]) -> bool:
    sides = (first, common.keys()), (other, {*common.values()})
    return any(
        c.is_measurement
        for own, held in sides
        for at, c in enumerate(own.columns)
        if at not in held
    )
