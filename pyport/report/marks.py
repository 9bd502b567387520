"""What a comparison says of each statement of two programs.

A result's statement has the result's verdict. Any other agrees if the other program has its values
too, and otherwise follows if it was computed from a difference, or is unchecked.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pyport.comparison.forms import Form, Model
from pyport.comparison.result import DIFFERING, Verdict
from pyport.matching.captions import name_of
from pyport.matching.columns import TracedColumn
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Finding
from pyport.matching.program import Reproduced
from pyport.report.excerpts import excerpt
from pyport.sources.site import Site
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation, Trace

_MOST_VALUES = 4
_ESSENTIAL = ("coefficients", "std_errors", "estimate")
_LANGUAGES = ("R", "Python")


class Mark(StrEnum):
    """How a statement is marked, worst first."""

    DIFFERS = "differs"
    FOLLOWS = "follows"
    KNOWN = "known"
    ACCEPTED = "accepted"
    IGNORED = "ignored"
    UNREACHED = "unreached"
    UNCHECKED = "unchecked"
    AGREES = "agrees"


MARKS = {
    Verdict.OK: Mark.AGREES,
    Verdict.DIFFER: Mark.DIFFERS,
    Verdict.FOLLOWS: Mark.FOLLOWS,
    Verdict.KNOWN: Mark.KNOWN,
    Verdict.IGNORED: Mark.IGNORED,
    Verdict.ACCEPTED: Mark.ACCEPTED,
}
_RANKS = {mark: rank for rank, mark in enumerate(Mark)}


@dataclass(frozen=True)
class Checked:
    """One value of a statement, and the other program's. `row` is that of its result, if any."""

    name: str
    mark: Mark
    note: str
    value: str
    counterpart: Site | None = None
    other_value: str = ""
    row: int | None = None


@dataclass(frozen=True)
class Statement:
    """A marked statement. `values` are the worst few of its `count` values."""

    site: Site
    mark: Mark
    values: tuple[Checked, ...]
    count: int


@dataclass(frozen=True)
class Start:
    """Where a difference starts. Each pair is R's and Python's."""

    sites: tuple[Site | None, Site | None]
    values: tuple[Form, Form]


def statements_of(
    side: int, graph: Graph, findings: Sequence[Finding], starts: Sequence[Start]
) -> list[Statement]:
    """Mark the statements of one program. `side` is 0 for R and 1 for Python."""
    return [*_Marker(side, graph, findings, starts).statements()]


def first_value(trace: Trace, site: Site | None) -> Form:
    """The first value of the statement at `site`, or of a part of it if it gave none."""
    steps = [s for s in trace.observations if site and _line(s.site) == _line(site)]
    own = [
        observation
        for observation in steps
        if observation.role is Role.VALUE and observation.kind is not Kind.STEP
    ]
    return own[0].value if own else steps[-1].value if steps else None


def _line(site: Site) -> tuple[str, int]:
    return site.unit, site.line


class _Marker:
    def __init__(
        self, side: int, graph: Graph, findings: Sequence[Finding], starts: Sequence[Start]
    ) -> None:
        self._side, self._program, self._findings = side, graph.program, findings
        self._other = _LANGUAGES[not side]
        self._starts = {_line(site): s for s in starts[::-1] if (site := s.sites[side])}
        self._rows: dict[Observation, int] = {}
        self._handed_on: dict[Observation, Finding] = {}
        for row, finding in enumerate(findings):
            if not (observation := (finding.r, finding.python)[side]):
                continue
            is_working = (
                finding.verdict is Verdict.PYTHON_ONLY and observation.kind is Kind.ASSIGNED
            )
            if finding.verdict in MARKS or (finding.is_result and not is_working):
                self._note_result(observation, row)
            if finding.verdict in DIFFERING:
                # A table's last assignment may be to a column that is right.
                if (
                    step := (finding.r_step, finding.python_step)[side]
                ) and step is not observation:
                    self._note_result(step, row)
                    del self._rows[observation]
                for column in self._program.columns(observation)[:20]:
                    for earlier in graph.passage(column):
                        self._handed_on.setdefault(earlier.observation, finding)
        self._downstream = self._computed_from_differences()

    def _note_result(self, observation: Observation, row: int) -> None:
        held = self._rows.setdefault(observation, row)
        self._rows[observation] = min(held, row, key=lambda at: _RANKS[self._mark_of_row(at)])

    def _mark_of_row(self, row: int) -> Mark:
        finding = self._findings[row]
        if finding.verdict is Verdict.OK and finding.result.known:
            return Mark.KNOWN
        return MARKS.get(finding.verdict, Mark.UNCHECKED)

    def _computed_from_differences(self) -> set[int]:
        found = set[int]()
        for observation in self._program.trace.observations:
            row = self._rows.get(observation)
            if observation.role in (Role.FUNCTION, Role.IMPORT):
                continue
            if row is not None and self._mark_of_row(row) is not Mark.UNCHECKED:
                if self._findings[row].verdict in DIFFERING:
                    found.add(observation.index)
                continue
            is_reached = _line(observation.site) in self._starts or not found.isdisjoint(
                observation.reads
            )
            if is_reached and not self._is_in_both(observation):
                found.add(observation.index)
        return found

    def statements(self) -> Iterator[Statement]:
        lines: dict[tuple[str, int], list[Observation]] = {}
        for observation in self._program.trace.observations:
            is_own = observation.role is Role.VALUE or _line(observation.site) in self._starts
            if observation.site.line and (
                observation in self._rows or (is_own and observation.value is not None)
            ):
                lines.setdefault(_line(observation.site), []).append(observation)
        for line, steps in lines.items():
            # What a statement gives counts, and its parts only where it has a line for each.
            steps = [s for s in steps if s.kind is not Kind.STEP or s in self._rows] or steps
            marked = [
                (mark, observation) for observation in steps if (mark := self._mark(observation))
            ]
            marked = marked or [(Mark.UNCHECKED, steps[-1])]
            marked.sort(key=lambda pair: (_RANKS[pair[0]], pair[1] not in self._rows))
            # Of a loop's turns each result counts, and of its steps the first of each name.
            firsts: dict[object, tuple[Mark, Observation]] = {}
            for mark, observation in marked:
                firsts.setdefault(
                    self._rows.get(observation, _name(observation)), (mark, observation)
                )
            values = [
                self._checked(observation, mark)
                for mark, observation in [*firsts.values()][:_MOST_VALUES]
            ]
            if (start := self._starts.pop(line, None)) and values[0].mark is not Mark.DIFFERS:
                values = [self._at_start(start, marked[0][1]), *values[1:]]
            site = max((observation.site for observation in steps), key=lambda site: site.last_line)
            yield Statement(site, values[0].mark, tuple(values), len(marked))
        # A fix may be to a statement whose own value was not observed.
        for start in self._starts.values():
            if own := start.sites[self._side]:
                yield Statement(own, Mark.DIFFERS, (self._at_start(start, None),), 1)

    def _mark(self, observation: Observation) -> Mark | None:
        """The mark of a value. None for one that proves nothing, such as 0 or a message's word."""
        if observation in self._rows:
            return self._mark_of_row(self._rows[observation])
        if observation.index in self._downstream:
            return Mark.FOLLOWS
        if not (columns := self._program.columns(observation)):
            return None
        if self._is_in_both(observation):
            return Mark.AGREES
        is_vague = self._program.wholly_reproduced(observation) is Reproduced.PERHAPS
        return None if is_vague and all(map(self._has_equal, columns)) else Mark.UNCHECKED

    def _is_in_both(self, observation: Observation) -> bool:
        """Whether the other program has this value too. It is stricter than matching's search."""
        columns = self._program.columns(observation)
        if isinstance(observation.value, Model):
            columns = [column for column in columns if column.name in _ESSENTIAL]
        is_distinctive = self._program.wholly_reproduced(observation) is Reproduced.YES
        return is_distinctive and all(map(self._has_equal, columns))

    def _has_equal(self, column: TracedColumn) -> bool:
        """Whether the other program has the column in order. A single number may be anywhere."""
        program = self._program
        if column.size == 1 and column.content.is_number:
            return bool(program.reproduced(column))
        return any(
            column.equals(equal, program.rtol, in_order=True)
            for equal in program.equal_columns(column)
        )

    def _at_start(self, start: Start, observation: Observation | None) -> Checked:
        values = ["" if form is None else excerpt(form) for form in start.values]
        name, note = (
            _name(observation) if observation else "",
            "A difference is thought to start here.",
        )
        own, other = self._side, not self._side
        return Checked(name, Mark.DIFFERS, note, values[own], start.sites[other], values[other])

    def _checked(self, observation: Observation, mark: Mark) -> Checked:
        row, name = self._rows.get(observation), _name(observation)
        if row is not None:
            other, site = self._other_side(finding := self._findings[row])
            name, note = finding.name, ""
            observation = (finding.r, finding.python)[self._side] or observation
        elif mark is Mark.FOLLOWS:
            holder = self._handed_on.get(observation)
            other, site = self._other_side(holder) if holder else (None, None)
            note = "A step that was computed from a difference."
        else:
            other = self._equal_step(observation) if mark is Mark.AGREES else None
            site = other.site if other else None
            note = f"A step. {self._other} has the same values."
            if mark is Mark.UNCHECKED:
                note = f"A step. No value of {self._other}'s is known to stand for it."
        note += f" This is turn {observation.iteration:,} of its loop." * bool(
            note and observation.iteration
        )
        other_value = excerpt(other.value) if other else ""
        site = site if site and site.line else None
        return Checked(name, mark, note, excerpt(observation.value), site, other_value, row)

    def _other_side(self, finding: Finding) -> tuple[Observation | None, Site | None]:
        other = (finding.python, finding.r)[self._side]
        step = (finding.python_step, finding.r_step)[self._side] or other
        return other, step.site if step else None

    def _equal_step(self, observation: Observation) -> Observation | None:
        """The other program's step that has most of its values, and first gave them."""
        program, columns = self._program, self._program.columns(observation)[:20]
        counts: dict[Observation, int] = {}
        for column in columns:
            for equal in {equal.observation for equal in program.equal_columns(column)}:
                counts[equal] = counts.get(equal, 0) + 1
        if not counts and columns[0].content.is_number:
            cell = columns[0].content.numbers[0], columns[0].content.errors[0]
            counts = {
                holder.observation: 1 for holder, _ in program.other.cell_index.holding(*cell)
            }

        def likeness(equal: Observation) -> tuple[object, ...]:
            size = abs(len(program.other.columns(equal)[:20]) - len(columns))
            is_shown = (equal.kind is Kind.SHOWN) == (observation.kind is Kind.SHOWN)
            return counts[equal], equal.role is Role.VALUE, -size, is_shown, -equal.index

        return max(counts, key=likeness, default=None)


def _name(observation: Observation) -> str:
    if observation.kind is Kind.ASSIGNED or observation.kind is Kind.WRITTEN:
        return observation.name
    if observation.kind is Kind.RETURNED and observation.scope:
        return f"{observation.scope}()"
    return name_of(observation, None) if observation.kind is Kind.SHOWN else ""
