"""Results while they are being paired: which of their numbers have a partner so far."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pyport.comparison.forms import Form, Items, Model
from pyport.matching.columns import DISTINCTIVE_DIGITS, CellIndex, TracedColumn, digits_of
from pyport.matching.program import Program, Reproduced
from pyport.matching.tables import Column, FlatTable, columns_of, flat_table, is_scalar
from pyport.sources.site import Site
from pyport.trace.kinds import Role
from pyport.trace.model import Observation

_MOST_INDEXED = 5000


@dataclass(eq=False)
class Entry:
    observation: Observation
    program: Program
    is_r: bool
    is_whole: bool = False  # whether it has been paired as a whole
    partners: "list[Entry]" = field(default_factory=list, repr=False)

    @cached_property
    def sheet(self) -> FlatTable | None:
        return self.program.table(self.observation)

    @cached_property
    def columns(self) -> list[Column]:
        """Those that hold numbers."""
        return self._columns(self.observation.value, self.sheet)

    @cached_property
    def unrounded_columns(self) -> list[Column]:
        before = self.observation.unrounded
        columns = self._columns(before, flat_table(before))
        shapes = [[c.vector.values.size for c in side] for side in (columns, self.columns)]
        return columns if shapes[0] == shapes[1] else self.columns

    def _columns(self, value: Form, sheet: FlatTable | None) -> list[Column]:
        if sheet and not self.is_model:
            return sheet.values
        return [column for column in columns_of(value) if column.is_number]

    @cached_property
    def covered(self) -> list[np.ndarray]:
        return [np.zeros(column.vector.values.size, bool) for column in self.columns]

    @cached_property
    def is_model(self) -> bool:
        """Whether a library chose what it holds, so that nobody expects all of it to be shown."""
        value = self.observation.value
        is_object = isinstance(value, Items) and bool(value.library_object) and not self.sheet
        return isinstance(value, Model) or is_object

    @cached_property
    def is_number(self) -> bool:
        """Whether it is a single one."""
        return (
            not self.is_model and len(self.columns) == 1 and self.columns[0].vector.values.size == 1
        )

    @cached_property
    def is_text(self) -> bool:
        return not self.columns and self.sheet is not None and self.sheet.length > 0

    @cached_property
    def is_input(self) -> bool:
        return self.observation.role is Role.COUNTER or self.program.is_input(self.observation)

    @property
    def place(self) -> tuple[Site, str]:
        """The same for all that one expression gives."""
        return self.observation.site, self.observation.name

    @property
    def is_single(self) -> bool:
        return self.is_number or is_scalar(self.observation.value)

    @property
    def is_open(self) -> bool:
        return not self.is_whole and not (self.partners and all(c.all() for c in self.covered))

    @property
    def reproduced(self) -> Reproduced:
        if self.is_number and not self.program.columns(self.observation):
            return Reproduced.NO
        return self.program.wholly_reproduced(self.observation)

    @cached_property
    def size(self) -> int:
        return sum(column.vector.values.size for column in self.columns)

    def cells(self, limit: int) -> "Iterator[Cell]":
        """The first numbers of each column."""
        each = max(2, limit // (len(self.columns) or 1))
        for at, column in enumerate(self.columns[:limit]):
            rows = np.flatnonzero(~np.isnan(column.numbers[: 20 * each]))[:each]
            yield from (Cell(self, at, row) for row in rows.tolist())


def r_first(one: Entry, other: Entry) -> tuple[Entry, Entry]:
    return (one, other) if one.is_r else (other, one)


@dataclass(frozen=True)
class Cell:
    entry: Entry
    column: int
    row: int

    @property
    def value(self) -> float:
        return float(self.entry.columns[self.column].numbers[self.row])

    @property
    def error(self) -> float:
        return float(self.entry.columns[self.column].errors[self.row])

    @property
    def digits(self) -> int:
        return digits_of(self.value, self.error)

    @property
    def is_telling(self) -> bool:
        return self.digits >= DISTINCTIVE_DIGITS

    @property
    def is_covered(self) -> bool:
        return self.entry.is_whole or bool(self.entry.covered[self.column][self.row])

    def cover(self) -> None:
        """A model may hold one number under two names."""
        entry = self.entry
        entry.covered[self.column][self.row] = True
        if entry.is_model and entry.covered[self.column].size == 1 and self.is_telling:
            for column, covered in zip(entry.columns, entry.covered, strict=True):
                covered |= covered.size == 1 and column.numbers[0] == self.value

    @property
    def column_label(self) -> str:
        return self.entry.columns[self.column].name

    @property
    def row_label(self) -> str:
        sheet, size = self.entry.sheet, self.entry.columns[self.column].vector.values.size
        return sheet.row_label(self.row) if sheet and sheet.length == size else ""


class Cells:
    """The numbers of one side's results, by value."""

    def __init__(self, entries: list[Entry], rtol: float) -> None:
        self._places: dict[TracedColumn, tuple[Entry, int]] = {}
        for entry in entries:
            for at, column in enumerate(entry.columns):
                if not (entry.is_model and column.name in ("fitted_values", "residuals")):
                    head = (
                        column
                        if column.vector.values.size <= _MOST_INDEXED
                        else column.taken(slice(_MOST_INDEXED))
                    )
                    self._places[TracedColumn(entry.observation, head, head.vector.values.size)] = (
                        entry,
                        at,
                    )
        self._index = CellIndex(self._places, rtol)

    def equal_to(self, cell: Cell) -> list[Cell]:
        # Either side may show a proportion as a percentage.
        percent = cell.entry.columns[cell.column].vector.percent
        found = []
        for factor in (1, 0.01 if percent else 100) if cell.digits else (1,):
            for piece, row in self._index.holding(cell.value * factor, cell.error * factor):
                entry, at = self._places[piece]
                if factor == 1 or percent != piece.content.vector.percent:
                    found.append(Cell(entry, at, row))
        return found


class Neighbours:
    """Where results stand among those that agree."""

    def __init__(self, links: list[tuple[int, int]]) -> None:
        """Each link is the index of an observation of R's and that of its partner."""
        ends = [(-1, -1), (2**62, 2**62)]
        self._links = {*links, *ends}
        self._anchors = [sorted({link[side] for link in self._links}) for side in (0, 1)]
        self._first_partner = {python: r for r, python in sorted(self._links, reverse=True)}

    def around(self, entry: Entry) -> tuple[int, int]:
        anchors, index = self._anchors[not entry.is_r], entry.observation.index
        return anchors[bisect_left(anchors, index) - 1], anchors[bisect_right(anchors, index)]

    def around_in_r(self, entry: Entry) -> tuple[int, int]:
        before, after = self.around(entry)
        return (
            (before, after)
            if entry.is_r
            else (self._first_partner[before], self._first_partner[after])
        )

    def nearness(self, r: Entry, python: Entry) -> int:
        """On how many of their two sides they have the same neighbour."""
        own = r.observation.index, python.observation.index
        return sum(
            not self._links.isdisjoint([(theirs, ours), (own[0], ours), (theirs, own[1])])
            for theirs, ours in zip(self.around(r), self.around(python), strict=True)
        )
