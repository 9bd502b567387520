"""The values behind one program's differing results that the other program lacks.

A right port may compute a result through other values than R does. So a value is verified if it
leads on to one that the other program has.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice

import numpy as np

from pyport.comparison.forms import Table
from pyport.comparison.vocabulary import key
from pyport.diagnosis.locating.statements import Statement, statements_of
from pyport.matching.columns import TracedColumn
from pyport.matching.dataflow import Graph, mentions
from pyport.matching.findings import Finding
from pyport.matching.program import Reproduced
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_MOST_COLUMNS = 3000
_MOST_DESCENDANTS = 4000
_MOST_LEADING = 150
_MOST_HANDED = 400
_MOST_SOURCES = 30
_FEWEST_FLAGS = 10


class Suspects:
    def __init__(
        self, graph: Graph, ways: Mapping[Finding, list[list[TracedColumn]]], is_r: bool
    ) -> None:
        """`ways` lead back from each wrong column of a result to the step that made it."""
        self.graph, self.program, self.ways = graph, graph.program, ways
        self.statements = statements_of(self.program, is_r)
        self.regions: dict[Finding, list[TracedColumn]] = {}
        self.borders: dict[Finding, list[TracedColumn]] = {}
        for finding, own in ways.items():
            starts = in_order({way[-1] for way in own})
            self.regions[finding], self.borders[finding] = graph.doubtful(starts, _MOST_COLUMNS)
        self.ends = {way[-1] for own in ways.values() for way in own}
        self.columns = in_order({column for region in self.regions.values() for column in region})
        self._members = set(self.columns)

    def statement(self, observation: Observation) -> Statement | None:
        return self.statements.get(observation.index)

    def statements_at(self, steps: Iterable[Observation]) -> set[Statement]:
        return {self.statements[s.index] for s in steps if s.index in self.statements}

    def steps_of(self, columns: Iterable[TracedColumn]) -> tuple[Observation, ...]:
        """The columns' observations and the opaque steps that lead to them, in order."""
        steps = set[Observation]()
        for column in columns:
            steps.update([column.observation, *self.graph.sources(column).opaque])
        return tuple(sorted(steps, key=lambda step: step.index))

    @cached_property
    def parents(self) -> dict[TracedColumn, list[TracedColumn]]:
        return {column: self._doubtful_sources(column) for column in self.columns}

    @cached_property
    def children(self) -> dict[TracedColumn, list[TracedColumn]]:
        children: dict[TracedColumn, list[TracedColumn]] = {column: [] for column in self.columns}
        for column, parents in self.parents.items():
            for parent in parents:
                children[parent].append(column)
        return children

    def _doubtful_sources(self, column: TracedColumn) -> list[TracedColumn]:
        origins = (
            self.graph.origin(source)
            for source in self.graph.sources(column).columns
            if self.program.reproduced(source) is not Reproduced.YES
        )
        return [origin for origin in dict.fromkeys(origins) if origin in self._members]

    def ancestors(self, column: TracedColumn) -> set[TracedColumn]:
        return _closure([column], self.parents) - {column}

    def behind(self, columns: Iterable[TracedColumn]) -> set[TracedColumn]:
        """The columns, and every doubtful column that they were computed or copied from."""
        own = [*columns]
        sources = (
            source
            for column in own
            if column not in self._members
            for source in self._doubtful_sources(column)
        )
        found = _closure([*own, *sources], self.parents)
        return found | {
            copy for copy, readers in self.handed.items() if not found.isdisjoint(readers)
        }

    def descendants(self, columns: Iterable[TracedColumn]) -> set[TracedColumn]:
        return _closure(columns, self.children)

    def is_lacking(self, column: TracedColumn) -> bool:
        """Whether the other program lacks the column, and nothing else shows it to be right."""
        if column in self.ends or column not in self._members:
            is_copy = self.graph.origin(column) is not column
            return column in self.ends and not (is_copy and column.observation.kind is Kind.SHOWN)
        is_given = column.observation.index in self.program.inputs and (
            column.size > 12 or {*column.observation.syntax.numbers} <= self.program.other.constants
        )
        # A short list of labels in the code may be mistyped. A file's name is no such list.
        syntax = column.observation.syntax
        is_read = any(call.startswith("read") for call in syntax.calls)
        is_given = is_given and not (column.size <= 12 and syntax.strings and not is_read)
        return not (is_given or column in self.verified or self.program.reproduced(column))

    @cached_property
    def handed(self) -> dict[TracedColumn, list[TracedColumn]]:
        """Values that are copies or that seem right, each with the doubtful ones that read it."""
        readers: dict[TracedColumn, list[TracedColumn]] = {}
        for column in self.columns[:_MOST_HANDED]:
            for source in self.graph.sources(column).columns[:_MOST_SOURCES]:
                for copy in islice(self.graph.passage(source), _MOST_SOURCES):
                    if copy not in self._members and self._is_new(copy):
                        readers.setdefault(copy, []).append(column)
        for way in (way for ways in self.ways.values() for way in ways):
            for copy in filter(self._is_new, way[:-1]):
                readers.setdefault(copy, []).append(way[-1])
        return readers

    def _is_new(self, column: TracedColumn) -> bool:
        """Whether its statement affected the column, and not just the rest of its table."""
        earlier = next(islice(self.graph.passage(column), 1, None), None)
        if (
            earlier is None
            or earlier.name != column.name
            or earlier.observation.name != column.observation.name
        ):
            return True
        is_moved = column.size == earlier.size and not column.equals(earlier, 0, in_order=True)
        return is_moved or key(column.name) in mentions(column.observation.syntax)

    @cached_property
    def leading(self) -> list[TracedColumn]:
        """One column for each place and name: the first that is lacking, or else the first."""
        first: dict[object, TracedColumn] = {}
        columns = sorted(self.columns, key=lambda column: not self.is_lacking(column))
        for column in (*columns, *self.handed):
            observation = column.observation
            first.setdefault(
                (observation.site, observation.name, observation.syntax.text, column.name), column
            )
        return in_order({*[*first.values()][:_MOST_LEADING], *in_order(self.ends)[:_MOST_LEADING]})

    @cached_property
    def verified(self) -> set[TracedColumn]:
        program, graph = self.program, self.graph
        pending = sorted({column.observation.index for column in self.columns})
        met = set(pending)
        for at in pending:
            fresh = [reader for reader in program.readers[at] if reader not in met]
            if len(pending) < _MOST_DESCENDANTS:
                met.update(fresh)
                pending += fresh
        right: list[TracedColumn] = []
        for at in pending:
            made = [p for p in program.columns(program.trace[at]) if graph.origin(p) is p]
            if all(program.reproduced(p) and p not in self.ends for p in made):
                right += [
                    p for p in made if _is_proof(p) and program.reproduced(p) is Reproduced.YES
                ]
        verified = set[TracedColumn]()
        for column in right:
            for source in self._sure_sources(column):
                origin = graph.origin(source)
                if program.reproduced(source) is not Reproduced.YES and origin not in verified:
                    verified.add(origin)
                    right.append(origin)
        return verified

    def _sure_sources(self, column: TracedColumn) -> list[TracedColumn]:
        """The sources that a column certainly used. Code that names no column may have used any."""
        sources = self.graph.sources(column).columns
        if column.observation.role in (Role.ARGUMENT, Role.COUNTER) and len(sources) > 1:
            return []
        # What is only packed or unpacked says nothing of the values beside it.
        if column.content.is_number:
            own = column.ordered[column.ordered % 1 != 0]
            sources = [
                s
                for s in sources
                if s.size == 1 or not s.content.is_number or not np.isin(own, s.ordered).any()
            ]
        return [
            source
            for source in sources
            if not isinstance(source.observation.value, Table)
            or sum(other.observation is source.observation for other in sources)
            < max(len(self.program.columns(source.observation)), 2)
        ]


def in_order(columns: Iterable[TracedColumn]) -> list[TracedColumn]:
    """Sort columns into a stable order, so that the blamed line is the same in every run."""

    def place(column: TracedColumn) -> tuple[int, str, float]:
        return (
            column.observation.index,
            column.name,
            column.weight if column.content.is_number else 0,
        )

    return sorted(columns, key=place)


def _is_proof(column: TracedColumn) -> bool:
    """Whether agreement in this column verifies its sources. A count or a label does not."""
    if column.content.vector.kind == "logical":
        flags = column.content.vector.values
        return bool(min(flags.sum(), flags.size - flags.sum()) >= _FEWEST_FLAGS)
    return column.content.is_number and column.digits > 5


def _closure(
    start: Iterable[TracedColumn], edges: Mapping[TracedColumn, list[TracedColumn]]
) -> set[TracedColumn]:
    pending = list(start)
    met = set(pending)
    for column in pending:
        fresh = [other for other in edges.get(column, ()) if other not in met]
        met.update(fresh)
        pending += fresh
    return met
