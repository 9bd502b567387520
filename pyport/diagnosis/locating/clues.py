"""What speaks for each statement of the port being the wrong one, and against."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from math import log1p

from pyport.comparison.forms import Items, Model, Table
from pyport.diagnosis.locating.counterparts import Counterpart, counterparts
from pyport.diagnosis.locating.statements import Statement
from pyport.diagnosis.locating.suspects import Suspects, in_order
from pyport.diagnosis.locating.translation import Translation
from pyport.matching.columns import TracedColumn
from pyport.matching.findings import Finding
from pyport.matching.program import Reproduced
from pyport.trace.kinds import COPYING_METHODS, Kind, Role
from pyport.trace.model import Observation

_MOST_BEHIND = 3000
_MOST_CANDIDATES = 200
_ESTIMATES = ("coefficients", "estimate", "loadings")
_PLAIN_FIT = {"fit", "disp", "maxiter"}


@dataclass
class Candidate:
    """`made` are its own doubtful values, and `fed` those that its opaque steps went into."""

    statement: Statement
    made: list[TracedColumn] = field(default_factory=list)
    fed: list[TracedColumn] = field(default_factory=list)
    reaches: set[Finding] = field(default_factory=set)
    precedes: set[Finding] = field(default_factory=set)  # also through values that seem right
    steps: list[Observation] = field(default_factory=list)
    handed: list[TracedColumn] = field(default_factory=list)
    is_idle: bool = False


class Clues:
    def __init__(self, r: Suspects, python: Suspects) -> None:
        self.r, self.python = r, python
        self.counterparts: dict[TracedColumn, Counterpart] = counterparts(r, python)
        self.translation = Translation(r, python)

    @cached_property
    def candidates(self) -> list[Candidate]:
        python, graph = self.python, self.python.graph
        found: dict[Statement, Candidate] = {}

        def at(step: Observation) -> Candidate:
            statement = python.statement(step)
            if statement is None or not step.site.line or step.role is Role.IMPORT:
                return Candidate(Statement(step.site, python.program, False))
            return found.setdefault(statement, Candidate(statement, steps=[step]))

        for column in python.columns:
            at(self._maker(column.observation)).made.append(column)
            for step in graph.sources(column).opaque:
                at(step).fed.append(column)
        for copy, readers in python.handed.items():
            candidate = at(copy.observation)
            candidate.handed.append(copy)
            candidate.fed += readers
        for finding, region in python.regions.items():
            members = set(region)
            for copy, readers in python.handed.items():
                if not members.isdisjoint(readers):
                    at(copy.observation).reaches.add(finding)
            passed = (column.observation for way in python.ways[finding] for column in way)
            read = (
                step
                for column in region[:50]
                for step in python.program.parents(column.observation)
            )
            unnamed = (step for step in read if not isinstance(step.value, Table))
            for step in (*python.steps_of(region), *passed, *unnamed):
                at(step).reaches.add(finding)
            for step in graph.steps_behind(finding.python or finding.observation, _MOST_BEHIND):
                at(step).precedes.add(finding)
                for idle in filter(self._is_idle, python.program.readers[step.index][:20]):
                    candidate = at(python.program.trace[idle])
                    candidate.precedes.add(finding)
                    candidate.reaches.add(finding)
                    candidate.is_idle = True
        doubtful = (candidate for candidate in found.values() if not self._is_proved(candidate))
        return sorted(doubtful, key=self._doubt, reverse=True)[:_MOST_CANDIDATES]

    def _is_proved(self, candidate: Candidate) -> bool:
        """Whether all that it gives is just what R went on with."""
        given = candidate.handed
        if candidate.made or not given or not all(map(self._is_rs, given)):
            return False
        is_odd = any(self._is_shuffled(p) or self._has_dropped_rows(p) for p in given)
        return all(map(self._is_used_by_r, given)) and not is_odd

    def _maker(self, observation: Observation) -> Observation:
        """In `model.fit()` all that can be wrong is the model."""
        statement, program = self.python.statement(observation), self.python.program
        if statement and all(syntax.words <= _PLAIN_FIT for syntax in statement.syntaxes):
            models = (s for s in program.parents(observation) if s.kind is Kind.ASSIGNED)
            return next(
                (s for s in models if not program.columns(s) and observation.syntax.words),
                observation,
            )
        return observation

    def _is_idle(self, index: int) -> bool:
        """Whether it computes something and drops it, as `table.dropna()` does by itself."""
        program = self.python.program
        observation = program.trace[index]
        statement = self.python.statement(observation)
        if (
            not statement
            or observation.syntax.calls.isdisjoint(COPYING_METHODS)
            or program.readers[index]
        ):
            return False
        return all(step.kind is Kind.STEP and step.role is Role.VALUE for step in statement.steps)

    def _doubt(self, candidate: Candidate) -> tuple[int, bool, int]:
        lacking = any(map(self.python.is_lacking, candidate.made))
        return len(candidate.reaches), lacking, -candidate.steps[0].index

    def chance(self, column: TracedColumn) -> float:
        """That it has a counterpart, and so is wrong."""
        return self.counterparts[column].chance if column in self.counterparts else 0.0

    def _doubt_of(self, column: TracedColumn) -> float:
        return self.chance(column) * (1 if self.python.is_lacking(column) else 0.4)

    def _is_spare_field(self, column: TracedColumn) -> bool:
        """Whether R lacks it only because it never asked for this part of a right fit."""
        program, value = self.python.program, column.observation.value
        is_fit = isinstance(value, Model) or (isinstance(value, Items) and value.library_object)
        found = (
            program.reproduced(p) is Reproduced.YES for p in program.columns(column.observation)
        )
        return bool(is_fit) and not program.reproduced(column) and sum(found) > 1

    def first(self, candidate: Candidate) -> TracedColumn | None:
        columns = candidate.made + in_order(candidate.fed)
        return next(filter(self.python.is_lacking, columns), next(iter(columns), None))

    def of(self, candidate: Candidate, findings: Collection[Finding]) -> dict[str, float]:
        """`findings` are the differences that are still to be explained."""
        python, statement = self.python, candidate.statement
        reach = len(candidate.reaches.intersection(findings)) / len(findings)
        lacking = [column for column in candidate.made if python.is_lacking(column)]
        copies = [p for p in candidate.handed if python.graph.origin(p) is not p]
        right = [p for p in candidate.handed if p not in copies and python.program.reproduced(p)]
        steps = statement.steps[:50]
        clues = {
            "reach": reach,
            "reaches all": reach == 1,
            "reach in its group": self._reach_in_group(candidate, findings),
            "also makes R's values": bool(lacking) and any(map(self._is_rs, candidate.handed)),
            "precedes all": candidate.precedes.issuperset(findings),
            "lacking": bool(lacking),
            "perhaps right": bool(candidate.made) and not lacking,
            "used by R": bool(right) and not candidate.made and all(map(self._is_used_by_r, right)),
            "reads what R does not": self._reads_other_values(candidate),
            "other fit": self._r_lacks_a_fit and any(map(_is_estimate, lacking)),
            "idle": candidate.is_idle,
            "input": all(step.index in python.program.inputs for step in steps),
            "shows": any(step.kind in (Kind.SHOWN, Kind.WRITTEN) for step in steps),
            "does nothing": statement.is_plain,
            "picks a group": statement.picks_a_group,
            "other order": any(map(self._is_shuffled, right)),
            "other count of turns": self._has_other_turns(statement),
        }
        # Code that gives R's value is right, however it is written.
        is_cleared = clues["used by R"] and not clues["other order"]
        clues["first in doubt"] = bool(lacking) and lacking[0] is self._first_lacking
        departures = {} if is_cleared or not reach else self.translation.clues(statement)
        return clues | self._of_values(candidate, findings) | departures

    def _is_rs(self, column: TracedColumn) -> bool:
        """Whether it was made here, and is surely one of R's values."""
        is_made = self.python.graph.origin(column) is column
        return is_made and self.python.program.reproduced(column) is Reproduced.YES

    @cached_property
    def _r_lacks_a_fit(self) -> bool:
        return any(_is_estimate(column) and self.r.is_lacking(column) for column in self.r.columns)

    @cached_property
    def _groups(self) -> dict[Finding, set[Finding]]:
        """Results that have no lacking value in common may have gone wrong each by itself."""
        python, groups = self.python, dict[Finding, set[Finding]]()
        lacking = {f: {*filter(python.is_lacking, own)} for f, own in python.regions.items()}
        for finding, own in lacking.items():
            groups[finding] = {finding, *(f for f in lacking if not own.isdisjoint(lacking[f]))}
        return groups

    def _reach_in_group(self, candidate: Candidate, findings: Collection[Finding]) -> float:
        if not any(map(self.python.is_lacking, candidate.made)):
            return 0
        reached = candidate.reaches.intersection(findings)
        group = {f for finding in reached for f in self._groups[finding]}.intersection(findings)
        return len(reached) / max(len(group), 1)

    def _of_values(self, candidate: Candidate, findings: Collection[Finding]) -> dict[str, float]:
        python, first = self.python, self.first(candidate)
        if first is None:
            return {}
        own = {*candidate.made}
        passed = (islice(python.graph.passage(p), 1, 2) for p in candidate.handed[:10])
        copied = [column for earlier in passed for column in earlier]
        handed = max(map(self.chance, candidate.handed), default=0)
        start = min(step.index for step in (first.observation, *candidate.statement.steps[-1:]))
        before = {p for p in python.ancestors(first) - own if p.observation.index < start}
        # In a loop, all that comes after the first wrong value is computed from it.
        after = python.descendants(
            p
            for p in (*candidate.made, *candidate.fed)
            if p.observation.index >= first.observation.index
        )
        open_columns = {column for finding in findings for column in python.regions[finding]}
        earlier = python.statements_at(p.observation for p in before if python.is_lacking(p))
        return {
            "counterpart": max(map(self.chance, own), default=0),
            "counterpart of a copy": handed,
            "counterpart before": max(map(self._doubt_of, before), default=0),
            "counterpart beside": max(map(self._doubt_of, open_columns - after - own), default=0),
            "picks a field": any(map(self._is_spare_field, copied)),
            "makes spare fields": bool(own) and all(map(self._is_spare_field, own)),
            "doubtful sources": log1p(len(earlier)),
            "other rows": any(map(self._has_other_rows, candidate.made[:60])),
            "rows that R drops": any(map(self._has_dropped_rows, candidate.handed[:60])),
        }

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

    @cached_property
    def _first_lacking(self) -> TracedColumn | None:
        python = self.python
        everywhere = set.intersection(*map(set, python.regions.values()))
        return next(filter(python.is_lacking, in_order(everywhere)), None)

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
        """Of all that R and the port ever had."""
        programs = self.r.program, self.python.program
        return [
            {p.size for s in own.trace.observations for p in own.columns(s)} for own in programs
        ]

    @cached_property
    def _lone_lengths(self) -> dict[int, set[int]]:
        """Those of R's doubtful values that the port never had, with the lengths before."""
        lengths: dict[int, set[int]] = {}
        for column in self.r.leading:
            if column.size not in self._lengths[1]:
                sources = self.r.graph.sources(column).columns
                lengths.setdefault(column.size, set()).update(source.size for source in sources)
        return lengths

    def _has_other_rows(self, column: TracedColumn) -> bool:
        """Whether it is the first with a length that R never had, and is near one that R has."""
        sources = self.python.graph.sources(column).columns
        if column.size in self._lengths[0] or any(s.size not in self._lengths[0] for s in sources):
            return False
        near = {*self._lone_lengths, *(p.size for p in self.r.leading if self.r.is_lacking(p))}
        return any(0.7 < column.size / length < 1.4 for length in near)

    def _has_dropped_rows(self, column: TracedColumn) -> bool:
        """Whether the port goes on with rows of which R goes on with only some."""
        lone = self._lone_lengths.items()
        return any(column.size in before and 0.5 < n / column.size < 1 for n, before in lone)


def _is_estimate(column: TracedColumn) -> bool:
    value = column.observation.value
    return isinstance(value, Model) and column.name in _ESTIMATES


def _turns(statement: Statement) -> set[int]:
    """How often it made its loop go round, if it heads one."""
    heads = (step for step in statement.steps[:20] if step.role is Role.CONDITION)
    return {int(p.content.numbers[0]) for step in heads for p in statement.program.columns(step)}
