"""The statements of the port that its differing results rest on."""

from dataclasses import dataclass, field

from pyport.comparison.forms import Table
from pyport.diagnosis.locating.statements import Statement
from pyport.diagnosis.locating.suspects import Suspects
from pyport.matching.columns import TracedColumn
from pyport.matching.findings import Finding
from pyport.trace.kinds import COPYING_METHODS, Kind, Role
from pyport.trace.model import Observation

_MOST_BEHIND = 3000
_PLAIN_FIT = {"fit", "disp", "maxiter"}


@dataclass(eq=False)
class Candidate:
    """A statement that may be wrong.

    `made` are the doubtful values that it computes, and `handed` its values that are copies or seem
    right. `fed` are the doubtful values that those, or its opaque steps, went into.
    """

    statement: Statement
    steps: list[Observation] = field(default_factory=list)
    made: list[TracedColumn] = field(default_factory=list)
    handed: list[TracedColumn] = field(default_factory=list)
    fed: list[TracedColumn] = field(default_factory=list)
    reaches: set[Finding] = field(default_factory=set)
    precedes: set[Finding] = field(default_factory=set)  # also through values that seem right
    is_idle: bool = False  # whether it computes something and drops it


def candidates_of(python: Suspects) -> list[Candidate]:
    graph = python.graph
    found: dict[Statement, Candidate] = {}

    def at(step: Observation) -> Candidate:
        statement = python.statement(step)
        if statement is None or not step.site.line or step.role is Role.IMPORT:
            return Candidate(Statement(step.site, python.program, False))
        return found.setdefault(statement, Candidate(statement, steps=[step]))

    for column in python.columns:
        at(_maker(column.observation, python)).made.append(column)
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
            for step in python.program.trace.parents(column.observation)
        )
        unnamed = (step for step in read if not isinstance(step.value, Table))
        for step in (*python.steps_of(region), *passed, *unnamed):
            at(step).reaches.add(finding)
        for step in graph.steps_behind(finding.python or finding.observation, _MOST_BEHIND):
            at(step).precedes.add(finding)
            for idle in (
                own for own in python.program.readers[step.index][:20] if _is_idle(own, python)
            ):
                candidate = at(python.program.trace[idle])
                candidate.precedes.add(finding)
                candidate.reaches.add(finding)
                candidate.is_idle = True
    return sorted(found.values(), key=lambda candidate: candidate.steps[0].index)


def _maker(observation: Observation, python: Suspects) -> Observation:
    """The step to blame for a value: for a plain `model.fit()`, the one that made the model."""
    statement, program = python.statement(observation), python.program
    if statement and all(syntax.words <= _PLAIN_FIT for syntax in statement.syntaxes):
        models = (s for s in program.trace.parents(observation) if s.kind is Kind.ASSIGNED)
        return next(
            (s for s in models if not program.columns(s) and observation.syntax.words),
            observation,
        )
    return observation


def _is_idle(index: int, python: Suspects) -> bool:
    """Whether it computes something and drops it, as `table.dropna()` does by itself."""
    program = python.program
    statement = python.statement(program.trace[index])
    if not statement or all(own.calls.isdisjoint(COPYING_METHODS) for own in statement.syntaxes):
        return False
    steps = {step.index for step in statement.steps}
    return all(
        step.kind is Kind.STEP
        and step.role is Role.VALUE
        and steps.issuperset(program.readers[step.index])
        for step in statement.steps
    )
