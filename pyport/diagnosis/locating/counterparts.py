"""Which of R's steps each doubtful step of the port may be meant to equal.

These are only guesses. A run with R's value in the step's place tells which are right.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from pyport.comparison.forms import Model, Table
from pyport.diagnosis.locating.suspects import Suspects, in_order
from pyport.diagnosis.locating.turns import earliest_wrong_turn, partings
from pyport.matching.columns import TracedColumn
from pyport.matching.program import Reproduced
from pyport.matching.vocabulary import bare, meaning, words
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

# Of the ways in which two steps can be alike, so many make a first choice worth a run, make it
# evident, and make any other worth a run.
_WORTH_A_RUN, _EVIDENT, _ALIKE = 2.0, 2.5, 3.0
_PAIRED = 1.0
_MOST_EXCHANGED = 6


@dataclass(frozen=True)
class Counterpart:
    r: TracedColumn
    python: TracedColumn
    likeness: float
    is_first_choice: bool = False  # whether each is the other's best guess
    is_wrong: bool = False  # known to be, even if R has the port's value somewhere else
    used_at: Observation | None = None  # R's step that reads `r`, if `r` is only a column of data

    @property
    def is_alike(self) -> bool:
        return self.likeness >= _ALIKE

    @property
    def is_evident(self) -> bool:
        return self.is_first_choice and self.likeness >= _EVIDENT


def counterparts(r: Suspects, python: Suspects) -> list[Counterpart]:
    """Guess which of R's columns each of the port's should equal, likeliest first."""
    in_r, in_python = ([_Step(side, column) for column in side.leading] for side in (r, python))
    found: dict[tuple[TracedColumn, TracedColumn], float] = {}
    for a, b in product(in_r, in_python):
        is_right = a.column in r.handed and r.program.reproduced(a.column)
        if not _are_of_a_kind(a, b) or (is_right and b.column not in python.ends):
            continue
        if not a.column.equals(b.column, r.program.rtol, in_order=True):
            pair = _source(r, a.column), _source(python, b.column)
            found[pair] = max(found.get(pair, 0), _likeness(a, b))
    # Matching has paired the results, and so the steps that made them.
    for finding, ways in python.ways.items():
        ends = [way[-1] for way in (*r.ways[finding], *ways)]
        if len(ends) == 2 and (pair := (ends[0], ends[1])) in found:
            found[pair] += _PAIRED
    ranked, taken = list[Counterpart](), set[TracedColumn]()
    for pair, likeness in sorted(found.items(), key=lambda item: -item[1]):
        if likeness >= _WORTH_A_RUN:
            ranked.append(Counterpart(*pair, likeness, taken.isdisjoint(pair)))
            taken.update(pair if ranked[-1].is_first_choice else ())
    ranked += _by_descent([own for own in ranked if own.is_first_choice], r, python)
    return [
        *(
            Counterpart(a, python.graph.origin(b), _ALIKE, is_first_choice=True, is_wrong=True)
            for a, b in partings(r, python)
        ),
        *(
            Counterpart(
                *earliest_wrong_turn((g.r, g.python), r, python), g.likeness, g.is_first_choice
            )
            for g in ranked
        ),
        *_reordered(r, python),
        *(
            own
            for g in ranked[:_MOST_EXCHANGED]
            if g.is_first_choice
            for own in _exchanged(g, r, python)
        ),
    ]


def _by_descent(known: list[Counterpart], r: Suspects, python: Suspects) -> list[Counterpart]:
    """Pair the only doubtful inputs of two counterparts, however unlike their names and values."""
    pending, taken = [*known], {own.python for own in known}
    for own in pending:
        in_r, in_python = (
            [parent for parent in side.parents.get(column, ()) if side.is_lacking(parent)]
            for side, column in ((r, own.r), (python, own.python))
        )
        if len(in_r) == len(in_python) == 1 and in_python[0] not in taken:
            shapes = {(c.size, c.content.is_number) for c in (*in_r, *in_python)}
            if len(shapes) == 1 and in_r[0].size > 1:
                pending.append(
                    Counterpart(in_r[0], in_python[0], _WORTH_A_RUN, is_first_choice=True)
                )
                taken.add(in_python[0])
    return pending[len(known) :]


def _exchanged(wrong: Counterpart, r: Suspects, python: Suspects) -> Iterator[Counterpart]:
    """Yield a variable that goes into a wrong step with a value that R has for something else.

    R's own input there must be one that the port has in no variable, or the step itself would just
    have read the wrong one.
    """
    in_r, in_python = r.graph.sources(wrong.r).columns, python.graph.sources(wrong.python).columns

    def unused(own: list[TracedColumn], others: list[TracedColumn]) -> list[TracedColumn]:
        return [c for c in own if not any(c.equals(other, r.program.rtol) for other in others)]

    def is_variable(column: TracedColumn) -> bool:
        step = column.observation
        return step.kind is Kind.ASSIGNED and len(python.program.columns(step)) == 1

    lacking = [
        c for c in unused(in_r, in_python) if not any(map(is_variable, r.program.equal_columns(c)))
    ]
    lacking = [c for c in lacking if c.observation.role not in (Role.COUNTER, Role.CONDITION)]
    for own in filter(is_variable, unused(in_python, in_r)):
        alike = [
            c for c in lacking if (c.size, c.content.is_number) == (own.size, own.content.is_number)
        ]
        if python.program.reproduced(own) and 0 < len(alike) <= _MOST_EXCHANGED:
            best = max(alike, key=lambda column: sum(_closeness(column, own)))
            is_column = isinstance(best.observation.value, Table)
            yield Counterpart(best, own, _ALIKE, used_at=wrong.r.observation if is_column else None)


def _reordered(r: Suspects, python: Suspects) -> Iterator[Counterpart]:
    """Yield right values that the port uses in another order. Only a run shows if it matters."""
    in_r = {column for border in r.borders.values() for column in border}
    for own in in_order({column for border in python.borders.values() for column in border}):
        equals = in_order(in_r.intersection(python.program.equal_columns(own)))
        if equals and not any(own.equals(equal, r.program.rtol, True) for equal in equals):
            *_, first = python.graph.passage(own, in_order=True)
            *_, original = r.graph.passage(equals[0], in_order=True)
            yield Counterpart(original, first, _ALIKE)


def _source(side: Suspects, column: TracedColumn) -> TracedColumn:
    """The origin of a doubtful copy. A copy of a right value is kept, as it may itself be wrong."""
    origin = side.graph.origin(column)
    is_right = side.program.reproduced(column) is Reproduced.YES
    return column if is_right or origin not in side.parents else origin


@dataclass(eq=False)
class _Step:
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


def _are_of_a_kind(r: _Step, python: _Step) -> bool:
    meanings = [{*map(meaning, step.names)} - {None} for step in (r, python)]
    is_other_statistic = all(meanings) and not meanings[0] & meanings[1]
    is_other_field = r.field and python.field and r.field != python.field
    is_only_drawn = python.column.observation.kind is Kind.DRAWN is not r.column.observation.kind
    return r.kind == python.kind and not (is_other_statistic or is_other_field or is_only_drawn)


def _likeness(r: _Step, python: _Step) -> float:
    """Score two steps: the ways in which they are alike, less half those in which they aren't."""
    both = r, python
    shared = sum(min(count, python.counts.get(value, 0)) for value, count in r.counts.items())
    shared_share = shared / max(sum(step.counts.values()) for step in both)
    is_varied = min(len(step.counts) for step in both) > 3
    near, correlated = _closeness(r.value, python.value)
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


def jaccard(first: frozenset[object], second: frozenset[object]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _closeness(r: TracedColumn, python: TracedColumn) -> tuple[float, float]:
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
