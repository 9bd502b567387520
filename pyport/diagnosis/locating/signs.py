"""The evidence that a statement of the port is wrong, for where no run can tell."""

from functools import cached_property

from pyport.diagnosis.locating.candidates import Candidate
from pyport.diagnosis.locating.statements import Statement
from pyport.diagnosis.locating.suspects import Suspects
from pyport.diagnosis.locating.translation import Translation
from pyport.matching.columns import TracedColumn
from pyport.matching.program import Reproduced
from pyport.trace.kinds import Kind, Role

_MOST_BEHIND = 3000
_MOST_COLUMNS = 60


class Signs:
    def __init__(self, r: Suspects, python: Suspects) -> None:
        self.r, self.python = r, python
        self.translation = Translation(r, python)

    def is_cleared(self, candidate: Candidate) -> bool:
        """Whether the statement gives only values that R has too, and goes on to use."""
        given = candidate.handed
        if candidate.made or not given or not all(map(self._is_rs, given)):
            return False
        is_odd = any(self._is_shuffled(p) or self._has_dropped_rows(p) for p in given)
        return all(map(self._is_used_by_r, given)) and not is_odd

    def count(self, candidate: Candidate) -> int:
        """The number of signs that the statement is wrong, less the signs that it is right."""
        python, statement = self.python, candidate.statement
        copies = [p for p in candidate.handed if python.graph.origin(p) is not p]
        right = [p for p in candidate.handed if p not in copies and python.program.reproduced(p)]
        # Code that gives R's value is right, however it is written.
        gives_rs = right and not candidate.made and all(map(self._is_used_by_r, right))
        is_read = candidate.reaches and not (gives_rs and not any(map(self._is_shuffled, right)))
        computed = [p for p in candidate.made if not _is_dealt(p, statement)]
        # A result may differ only because a loop ended at another turn, with each turn right.
        made = [p for p in computed if not self._is_rs(p) or self._is_shuffled(p)]
        against = [
            bool(made),
            any(map(python.is_lacking, made)),
            any(map(self._has_other_rows, computed[:_MOST_COLUMNS])),
            self._has_other_turns(statement),
            self._reads_other_values(candidate),
            *(self.translation.departures(statement) if is_read else ()),
        ]
        shows = any(step.kind in (Kind.SHOWN, Kind.WRITTEN) for step in statement.steps[:50])
        return sum(against) - shows - statement.picks_a_group

    def _is_rs(self, column: TracedColumn) -> bool:
        """Whether the column is no copy, and is certainly one of R's values."""
        is_made = self.python.graph.origin(column) is column
        return is_made and self.python.program.reproduced(column) is Reproduced.YES

    @cached_property
    def _r_sources(self) -> set[TracedColumn]:
        """The origins of all that R's differing results were computed from."""
        graph, pending = self.r.graph, list(self.r.columns)
        met = set(pending)
        for column in pending:
            fresh = {graph.origin(source) for source in graph.sources(column).columns} - met
            met |= fresh
            pending += fresh if len(pending) < _MOST_BEHIND else ()
        return met

    def _is_used_by_r(self, column: TracedColumn) -> bool:
        equals = self.python.program.equal_columns(column)
        return not equals or any(self.r.graph.origin(equal) in self._r_sources for equal in equals)

    def _is_shuffled(self, column: TracedColumn) -> bool:
        """Whether it has R's values in other rows, though it was made from rows in R's order."""
        program = self.python.program

        def is_in_order(own: TracedColumn) -> bool:
            return any(
                own.equals(equal, program.rtol, True) for equal in program.equal_columns(own)
            )

        sources = self.python.graph.sources(column).columns
        in_doubt = bool(program.equal_columns(column)) and not is_in_order(column)
        return in_doubt and all(is_in_order(p) for p in sources if program.equal_columns(p))

    @cached_property
    def _r_turns(self) -> set[int]:
        return {n for statement in {*self.r.statements.values()} for n in _turns(statement)}

    def _has_other_turns(self, statement: Statement) -> bool:
        own = _turns(statement) - self._r_turns
        return any(count + step in self._r_turns for count in own for step in (-1, 1))

    def _reads_other_values(self, candidate: Candidate) -> bool:
        program, graph = self.python.program, self.python.graph
        for column in [*filter(self.python.is_lacking, candidate.made)][:3]:
            sources = graph.sources(column).columns
            right = [p for p in sources if program.reproduced(p) is Reproduced.YES]
            if len(sources) <= 6 and not all(map(self._is_used_by_r, right)):
                return True
        return False

    @cached_property
    def _lengths(self) -> list[set[int]]:
        """The lengths of all columns that R ever had, and of all that the port had."""
        programs = self.r.program, self.python.program
        return [
            {p.size for s in own.trace.observations for p in own.columns(s)} for own in programs
        ]

    @cached_property
    def _lone_lengths(self) -> dict[int, set[int]]:
        """Map the lengths of R's doubtful values that the port never had to their sources'."""
        lengths: dict[int, set[int]] = {}
        for column in self.r.leading:
            if column.size not in self._lengths[1]:
                sources = self.r.graph.sources(column).columns
                lengths.setdefault(column.size, set()).update(source.size for source in sources)
        return lengths

    def _has_other_rows(self, column: TracedColumn) -> bool:
        """Whether the column is the first with a length that R never had, but near one of R's."""
        sources = self.python.graph.sources(column).columns
        if column.size in self._lengths[0] or any(s.size not in self._lengths[0] for s in sources):
            return False
        near = {*self._lone_lengths, *(p.size for p in self.r.leading if self.r.is_lacking(p))}
        return any(0.7 < column.size / length < 1.4 for length in near)

    def _has_dropped_rows(self, column: TracedColumn) -> bool:
        """Whether the port keeps rows here that R goes on to drop."""
        lone = self._lone_lengths.items()
        return any(column.size in before and 0.5 < n / column.size < 1 for n, before in lone)


def _is_dealt(column: TracedColumn, statement: Statement) -> bool:
    """Whether it is a group or a count that each turn is given. R's lack of it is no sign."""
    role, calls = column.observation.role, (syntax.calls for syntax in statement.syntaxes)
    wanted = {Role.ARGUMENT: "groupby", Role.COUNTER: "range"}.get(role)
    return any(wanted in own for own in calls)


def _turns(statement: Statement) -> set[int]:
    """The numbers of turns of the loop that the statement heads, if any."""
    heads = (step for step in statement.steps[:20] if step.role is Role.CONDITION)
    return {int(p.content.numbers[0]) for step in heads for p in statement.program.columns(step)}
