"""What a comparison says of each statement of two programs.

A result's statement has the result's verdict. Any other agrees if the other program has its values
too, and otherwise follows if it was computed from a difference, or is unchecked.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pyport.comparison.forms import Form, Model
from pyport.comparison.result import DIFFERING, Verdict
from pyport.matching.findings import Finding
from pyport.matching.judge import name_of
from pyport.matching.lineage import Lineage
from pyport.matching.pieces import Piece
from pyport.matching.program import Reproduced
from pyport.report.excerpts import excerpt
from pyport.sources.site import Site
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation, Trace

_MOST_VALUES = 4
_ESSENTIAL = ("coefficients", "std_errors", "estimate")
_LANGUAGES = ("R", "Python")


class Mark(StrEnum):
    """The worst comes first."""

    DIFFERS = "differs"
    FOLLOWS = "follows"
    ACCEPTED = "accepted"
    UNCHECKED = "unchecked"
    AGREES = "agrees"


MARKS = {
    Verdict.OK: Mark.AGREES,
    Verdict.DIFFER: Mark.DIFFERS,
    Verdict.FOLLOWS: Mark.FOLLOWS,
    Verdict.KNOWN: Mark.ACCEPTED,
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
    """`values` are the worst few of `count`."""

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
    side: int, lineage: Lineage, findings: Sequence[Finding], starts: Sequence[Start]
) -> list[Statement]:
    """`side` is 0 for R and 1 for Python."""
    return [*_Marker(side, lineage, findings, starts).statements()]


def first_value(trace: Trace, site: Site | None) -> Form:
    """That of the statement at `site`, or of a part of it if it gave none."""
    steps = [s for s in trace.observations if site and _line(s.site) == _line(site)]
    own = [seen for seen in steps if seen.role is Role.VALUE and seen.kind is not Kind.STEP]
    return own[0].value if own else steps[-1].value if steps else None


def _line(site: Site) -> tuple[str, int]:
    return site.unit, site.line


class _Marker:
    def __init__(
        self, side: int, lineage: Lineage, findings: Sequence[Finding], starts: Sequence[Start]
    ) -> None:
        self._side, self._program, self._findings = side, lineage.program, findings
        self._other = _LANGUAGES[not side]
        self._starts = {_line(site): s for s in starts[::-1] if (site := s.sites[side])}
        self._rows: dict[Observation, int] = {}
        self._handed_on: dict[Observation, Finding] = {}
        for row, finding in enumerate(findings):
            if not (seen := (finding.r, finding.python)[side]):
                continue
            is_working = finding.verdict is Verdict.PYTHON_ONLY and seen.kind is Kind.ASSIGNED
            if finding.verdict in MARKS or (finding.is_result and not is_working):
                self._note_result(seen, row)
            if finding.verdict in DIFFERING:
                # A table's last assignment may be to a column that is right.
                if (step := (finding.r_step, finding.python_step)[side]) and step is not seen:
                    self._note_result(step, row)
                    del self._rows[seen]
                for piece in self._program.pieces(seen)[:20]:
                    for earlier in lineage.passage(piece):
                        self._handed_on.setdefault(earlier.seen, finding)
        self._downstream = self._computed_from_differences()

    def _note_result(self, seen: Observation, row: int) -> None:
        held = self._rows.setdefault(seen, row)
        self._rows[seen] = min(held, row, key=lambda at: _RANKS[self._mark_of_row(at)])

    def _mark_of_row(self, row: int) -> Mark:
        finding = self._findings[row]
        if finding.verdict is Verdict.OK and finding.result.known:
            return Mark.ACCEPTED
        return MARKS.get(finding.verdict, Mark.UNCHECKED)

    def _computed_from_differences(self) -> set[int]:
        found = set[int]()
        for seen in self._program.trace.observations:
            row = self._rows.get(seen)
            if seen.role in (Role.FUNCTION, Role.IMPORT):
                continue
            if row is not None and self._mark_of_row(row) is not Mark.UNCHECKED:
                if self._findings[row].verdict in DIFFERING:
                    found.add(seen.index)
                continue
            is_reached = _line(seen.site) in self._starts or not found.isdisjoint(seen.reads)
            if is_reached and not self._is_in_both(seen):
                found.add(seen.index)
        return found

    def statements(self) -> Iterator[Statement]:
        lines: dict[tuple[str, int], list[Observation]] = {}
        for seen in self._program.trace.observations:
            is_own = seen.role is Role.VALUE or _line(seen.site) in self._starts
            if seen.site.line and (seen in self._rows or (is_own and seen.value is not None)):
                lines.setdefault(_line(seen.site), []).append(seen)
        for line, steps in lines.items():
            # What a statement gives counts, and its parts only where it has a line for each.
            steps = [s for s in steps if s.kind is not Kind.STEP or s in self._rows] or steps
            marked = [(mark, seen) for seen in steps if (mark := self._mark(seen))]
            marked = marked or [(Mark.UNCHECKED, steps[-1])]
            marked.sort(key=lambda pair: (_RANKS[pair[0]], pair[1] not in self._rows))
            # Of a loop's turns each result counts, and of its steps the first of each name.
            firsts: dict[object, tuple[Mark, Observation]] = {}
            for mark, seen in marked:
                firsts.setdefault(self._rows.get(seen, _name(seen)), (mark, seen))
            values = [self._checked(seen, mark) for mark, seen in [*firsts.values()][:_MOST_VALUES]]
            if (start := self._starts.pop(line, None)) and values[0].mark is not Mark.DIFFERS:
                values = [self._at_start(start, marked[0][1]), *values[1:]]
            site = max((seen.site for seen in steps), key=lambda site: site.last_line)
            yield Statement(site, values[0].mark, tuple(values), len(marked))
        # A fix may be to a statement whose own value was not observed.
        for start in self._starts.values():
            if own := start.sites[self._side]:
                yield Statement(own, Mark.DIFFERS, (self._at_start(start, None),), 1)

    def _mark(self, seen: Observation) -> Mark | None:
        """None for a value that tells nothing, as 0 or a word of a message does."""
        if seen in self._rows:
            return self._mark_of_row(self._rows[seen])
        if seen.index in self._downstream:
            return Mark.FOLLOWS
        if not (pieces := self._program.pieces(seen)):
            return None
        if self._is_in_both(seen):
            return Mark.AGREES
        is_vague = self._program.wholly_reproduced(seen) is Reproduced.PERHAPS
        return None if is_vague and all(map(self._has_twin, pieces)) else Mark.UNCHECKED

    def _is_in_both(self, seen: Observation) -> bool:
        """Matching is content with less, since it only looks for where to look."""
        pieces = self._program.pieces(seen)
        if isinstance(seen.value, Model):
            pieces = [piece for piece in pieces if piece.name in _ESSENTIAL]
        is_telling = self._program.wholly_reproduced(seen) is Reproduced.YES
        return is_telling and all(map(self._has_twin, pieces))

    def _has_twin(self, piece: Piece) -> bool:
        """A single number may be a part of something larger."""
        program = self._program
        if piece.size == 1 and piece.column.is_number:
            return bool(program.reproduced(piece))
        return any(piece.equals(twin, program.rtol, in_order=True) for twin in program.twins(piece))

    def _at_start(self, start: Start, seen: Observation | None) -> Checked:
        values = ["" if form is None else excerpt(form) for form in start.values]
        name, note = _name(seen) if seen else "", "A difference is thought to start here."
        own, other = self._side, not self._side
        return Checked(name, Mark.DIFFERS, note, values[own], start.sites[other], values[other])

    def _checked(self, seen: Observation, mark: Mark) -> Checked:
        row, name = self._rows.get(seen), _name(seen)
        if row is not None:
            other, site = self._other_side(finding := self._findings[row])
            name, note = finding.name, ""
            seen = (finding.r, finding.python)[self._side] or seen
        elif mark is Mark.FOLLOWS:
            holder = self._handed_on.get(seen)
            other, site = self._other_side(holder) if holder else (None, None)
            note = "A step that was computed from a difference."
        else:
            other = self._twin(seen) if mark is Mark.AGREES else None
            site = other.site if other else None
            note = f"A step. {self._other} has the same values."
            if mark is Mark.UNCHECKED:
                note = f"A step. No value of {self._other}'s is known to stand for it."
        note += f" This is turn {seen.iteration:,} of its loop." * bool(note and seen.iteration)
        other_value = excerpt(other.value) if other else ""
        site = site if site and site.line else None
        return Checked(name, mark, note, excerpt(seen.value), site, other_value, row)

    def _other_side(self, finding: Finding) -> tuple[Observation | None, Site | None]:
        other = (finding.python, finding.r)[self._side]
        step = (finding.python_step, finding.r_step)[self._side] or other
        return other, step.site if step else None

    def _twin(self, seen: Observation) -> Observation | None:
        """The other program's step that has most of its values, and first gave them."""
        program, pieces = self._program, self._program.pieces(seen)[:20]
        counts: dict[Observation, int] = {}
        for piece in pieces:
            for twin in {twin.seen for twin in program.twins(piece)}:
                counts[twin] = counts.get(twin, 0) + 1
        if not counts and pieces[0].column.is_number:
            cell = pieces[0].column.numbers[0], pieces[0].column.errors[0]
            counts = {holder.seen: 1 for holder, _ in program.other.cell_index.holding(*cell)}

        def likeness(twin: Observation) -> tuple[object, ...]:
            size = abs(len(program.other.pieces(twin)[:20]) - len(pieces))
            is_shown = (twin.kind is Kind.SHOWN) == (seen.kind is Kind.SHOWN)
            return counts[twin], twin.role is Role.VALUE, -size, is_shown, -twin.index

        return max(counts, key=likeness, default=None)


def _name(seen: Observation) -> str:
    if seen.kind is Kind.ASSIGNED or seen.kind is Kind.WRITTEN:
        return seen.name
    if seen.kind is Kind.RETURNED and seen.scope:
        return f"{seen.scope}()"
    return name_of(seen, None) if seen.kind is Kind.SHOWN else ""
