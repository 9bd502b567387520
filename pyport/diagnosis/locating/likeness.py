"""How alike a step of R's and a step of the port are, by their names, code, inputs and values."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyport.comparison.forms import Model
from pyport.comparison.vocabulary import bare, jaccard, meaning, words
from pyport.diagnosis.locating.suspects import Suspects
from pyport.matching.columns import TracedColumn
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation


@dataclass(eq=False)
class Step:
    """A doubtful column, with what it can be recognised by in the other program."""

    side: Suspects
    column: TracedColumn

    @cached_property
    def value(self) -> TracedColumn:
        """The column, or only its new element if it is a vector that is filled in a loop."""
        column, observation = self.column, self.column.observation
        earlier = [
            p
            for p in self.side.graph.sources(column).columns
            if p.observation.name == observation.name
        ]
        if observation.iteration and earlier and column.content.is_number and column.size > 1:
            before = [p for p in earlier if p.name == column.name and p.content.is_number]
            if before and 0 <= column.size - before[0].size <= 1 and not column.is_sample:
                old = np.resize(np.append(before[0].content.numbers, np.inf), column.size)
                changed = np.flatnonzero(
                    np.nan_to_num(old) != np.nan_to_num(column.content.numbers)
                )
                if changed.size == 1:
                    return replace(column, content=column.content.taken(changed), size=1)
        return column

    @cached_property
    def kind(self) -> tuple[bool, ...]:
        role = self.column.observation.role
        return self.column.content.is_number, self.value.size == 1, role is Role.CONDITION

    @cached_property
    def names(self) -> list[str]:
        """The column's own name, and the names under which it is passed on."""
        observation = self.column.observation
        readers = [
            self.side.program.trace[at] for at in self.side.program.readers[observation.index][:3]
        ]
        holders = [
            column
            for reader in readers
            for column in self.side.program.columns(reader)[:40]
            if self.side.graph.origin(column) is self.column
        ]
        names = (column.name or _own_name(column.observation) for column in (self.column, *holders))
        return [name for name in dict.fromkeys(names) if name and not name.isdecimal()]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*map(words, self.names))

    @cached_property
    def tokens(self) -> frozenset[str]:
        statement = self.side.statement(self.column.observation)
        return statement.tokens if statement else frozenset()

    @cached_property
    def nearest(self) -> frozenset[object]:
        return self.side.graph.nearest(self.column)

    @cached_property
    def counts(self) -> Mapping[str, int]:
        column = self.value.content
        values = [f"{x:.9g}" for x in column.numbers] if column.is_number else column.keys
        return dict(zip(*np.unique(values, return_counts=True), strict=True))

    @cached_property
    def earlier_equals(self) -> set[object]:
        """The places in the other program that had its value in earlier turns of a loop."""
        program, observation = self.side.program, self.column.observation
        earlier = [
            other for other in program.turns(observation) if other.index < observation.index
        ][-3:]
        columns = (p for s in earlier for p in program.columns(s) if p.name == self.column.name)
        return {
            (t.observation.site, t.observation.name)
            for p in columns
            if p.digits > 1
            for t in program.equal_columns(p)
        }

    @cached_property
    def is_superseded(self) -> bool:
        """Whether a later statement goes on to change it."""
        column = self.column
        return any(
            (later.name, later.observation.name) == (column.name, column.observation.name)
            and later.observation.site != column.observation.site
            for later in self.side.children.get(column, ())
        )

    @cached_property
    def is_whole(self) -> bool:
        return self.value.content.is_number and not np.any(np.nan_to_num(self.value.ordered) % 1)

    @cached_property
    def field(self) -> str:
        return self.column.name if isinstance(self.column.observation.value, Model) else ""


def are_of_a_kind(r: Step, python: Step) -> bool:
    meanings = [{*map(meaning, step.names)} - {None} for step in (r, python)]
    is_other_statistic = all(meanings) and not meanings[0] & meanings[1]
    is_other_field = r.field and python.field and r.field != python.field
    is_only_drawn = python.column.observation.kind is Kind.DRAWN is not r.column.observation.kind
    return r.kind == python.kind and not (is_other_statistic or is_other_field or is_only_drawn)


def likeness_of(r: Step, python: Step) -> float:
    """Score two steps: the ways in which they are alike, less half those in which they aren't."""
    both = r, python
    shared = sum(min(count, python.counts.get(value, 0)) for value, count in r.counts.items())
    shared_share = shared / max(sum(step.counts.values()) for step in both)
    is_varied = min(len(step.counts) for step in both) > 3
    near, correlated = closeness(r.value, python.value)
    sizes = sorted(step.value.size for step in both)
    turns = [step.column.observation.iteration for step in both]
    alike = [
        bool({*map(bare, r.names)} & {*map(bare, python.names)}) or jaccard(r.words, python.words),
        jaccard(r.tokens, python.tokens) ** 0.5,
        jaccard(r.nearest, python.nearest),
        near if r.value.content.is_number else shared_share,
        max(correlated**4, shared_share * is_varied, near**8 * (sizes[1] == 1)),
        sizes[0] / sizes[1],
        all(step.value is not step.column for step in both),
        (r.column.observation.site, r.column.observation.name) in python.earlier_equals,
    ]
    unlike = [
        abs(turns[0] - turns[1]) > 1,
        r.is_whole != python.is_whole,
        r.is_superseded != python.is_superseded,
        (r.value is r.column) != (python.value is python.column) and all(turns),
        bool(r.side.program.reproduced(r.column)),
        bool(python.side.program.reproduced(python.column)),
    ]
    return float(sum(alike) - 0.5 * sum(unlike))


def closeness(r: TracedColumn, python: TracedColumn) -> tuple[float, float]:
    """How near the numbers are, and how correlated, each from 0 to 1."""
    if not (r.content.is_number and r.ordered.size and python.ordered.size):
        return 0, 0
    with np.errstate(all="ignore"):
        spreads = [
            p.ordered[np.linspace(0, p.ordered.size - 1, 9).astype(int)] for p in (r, python)
        ]
        gap = np.abs(spreads[0] - spreads[1]).sum() / np.abs(spreads).sum()
        near = max(0.0, 1 - 2 * float(np.nan_to_num(gap, nan=1)))
        if r.size != python.size or r.size < 4:
            return near, 0
        first, second = (np.nan_to_num(column.content.numbers) for column in (r, python))
        return near, float(np.nan_to_num(np.corrcoef(first, second)[0, 1]))


def _own_name(observation: Observation) -> str:
    is_named = (
        observation.kind in (Kind.ASSIGNED, Kind.RETURNED) or observation.role is Role.ARGUMENT
    )
    return (
        observation.name.removesuffix("()").replace("$", ".").removeprefix("self.")
        if is_named
        else ""
    )
