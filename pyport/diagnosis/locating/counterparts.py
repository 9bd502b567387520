"""Which of R's steps each doubtful step of the port may be meant to equal.

These are only guesses. A run with R's value in the step's place tells which are right.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from pyport.comparison.forms import Table
from pyport.diagnosis.locating.likeness import Step, are_of_a_kind, closeness, likeness_of
from pyport.diagnosis.locating.suspects import Suspects, in_order
from pyport.diagnosis.locating.turns import earliest_wrong_turn, partings
from pyport.matching.columns import TracedColumn
from pyport.matching.program import Reproduced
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
    in_r, in_python = ([Step(side, column) for column in side.leading] for side in (r, python))
    in_python = [own for own in in_python if not _is_last_count(own.column.observation, python)]
    found: dict[tuple[TracedColumn, TracedColumn], float] = {}
    for a, b in product(in_r, in_python):
        is_right = a.column in r.handed and r.program.reproduced(a.column)
        if not are_of_a_kind(a, b) or (is_right and b.column not in python.ends):
            continue
        if not a.column.equals(b.column, r.program.rtol, in_order=True):
            pair = _source(r, a.column), _source(python, b.column)
            found[pair] = max(found.get(pair, 0), likeness_of(a, b))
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


def _is_last_count(step: Observation, python: Suspects) -> bool:
    """Whether it is where the counter of an unwatched loop ended, which is one short of R's."""
    program = python.program
    is_unwatched = step.role is Role.COUNTER and step.site in program.trace.thinned
    return is_unwatched and step is program.turns(step)[-1]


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
            best = max(alike, key=lambda column: sum(closeness(column, own)))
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
