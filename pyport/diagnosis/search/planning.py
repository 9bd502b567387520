"""Plan the search for a finding: where to try edits, and which of R's values to look for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyport.comparison.forms import Grid, Model, Table
from pyport.diagnosis.fits import ITERATIVE
from pyport.diagnosis.locating.statements import Statement, statements_of
from pyport.diagnosis.search.code import literal
from pyport.diagnosis.search.task import Names, RStatement, Suspect, Target, Task
from pyport.matching.columns import TracedColumn
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Finding, Origin
from pyport.matching.program import Program
from pyport.sources.r_syntax import Call, Constant, Expression, call, parse_r, parts_of
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_MOST_STEPS, _MOST_TARGETS, _MOST_LACKING = 400, 150, 6
_MOST_SUSPECTS, _MOST_ORIGINALS, _MOST_BEHIND = 8, 4, 12
_STEPS = ("scale", "log", "sort")
_RTOL, _ITERATIVE_RTOL = 1e-8, 1e-5


def task_for(finding: Finding, graphs: tuple[Graph, Graph], seconds: float) -> Task:
    origin = finding.origin
    assert origin and finding.r  # noqa: PT018
    steps = [*dict.fromkeys([origin.r, *graphs[0].steps_behind(finding.r, _MOST_STEPS)])]
    is_iterative = any(not ITERATIVE.isdisjoint(step.syntax.calls) for step in steps)
    return Task(
        _suspects(finding, origin, steps, graphs, seconds),
        _targets(finding, origin, steps, graphs[0].program),
        replace(_names(steps, graphs[0].program), unused=_unused(finding, graphs)),
        max(_ITERATIVE_RTOL if is_iterative else _RTOL, graphs[0].program.rtol),
        _lacking(steps, graphs[0].program),
        is_iterative,
    )


def _unused(finding: Finding, graphs: tuple[Graph, Graph]) -> frozenset[str]:
    if not (finding.r and finding.python):
        return frozenset()
    return graphs[0].mentioned_behind(finding.r) - graphs[1].mentioned_behind(finding.python)


def _lacking(steps: Sequence[Observation], r: Program) -> tuple[RStatement, ...]:
    """R's statements whose values the port lacks or has in another order, earliest first."""
    statements = statements_of(r, True)
    own = (
        s
        for s in sorted(steps, key=lambda step: step.index)
        if s.index in statements and s.site.line
    )
    lacking = (
        statements[s.index] for s in own if not all(_has_in_order(c, r) for c in r.columns(s))
    )
    parsed = (
        found
        for statement in [*dict.fromkeys(lacking)][:_MOST_LACKING]
        for found in _parsed(statement)
    )
    return (*{found.code: found for found in parsed}.values(),)


def _has_in_order(column: TracedColumn, program: Program) -> bool:
    """Whether the other program has this column, in the same order."""
    return any(column.equals(equal, program.rtol, True) for equal in program.equal_columns(column))


def _targets(
    finding: Finding, origin: Origin, steps: Sequence[Observation], r: Program
) -> tuple[Target, ...]:
    counterpart = (
        origin.r_value.vector.values.tobytes() if isinstance(origin.r_value, Grid) else None
    )
    targets: dict[tuple[int, float, bool], Target] = {}
    for observation in sorted(steps, key=lambda step: step is not finding.r):
        is_result = observation is finding.r
        # The parts of the result that are right must stay so.
        wanted = [p for p in r.columns(observation) if is_result or not _has_in_order(p, r)]
        for column in wanted if observation.role is not Role.CONDITION else ():
            light = replace(column, observation=replace(observation, value=None, unrounded=None))
            is_counterpart = column.content.vector.values.tobytes() == counterpart
            identity = column.size, column.weight, is_result
            is_field = isinstance(observation.value, Model)
            targets.setdefault(identity, Target(light, is_result, is_counterpart, is_field))
    return tuple(targets.values())[:_MOST_TARGETS]


def _suspects(
    finding: Finding,
    origin: Origin,
    r_steps: Sequence[Observation],
    graphs: tuple[Graph, Graph],
    seconds: float,
) -> tuple[Suspect, ...]:
    """The port's statements to try, likeliest first. The second gets half its time, and so on."""
    r, in_python = (statements_of(own.program, own is graphs[0]) for own in graphs)
    doubtful = [origin.python, *origin.others, origin.shows_at, *origin.python_suspects[::-1]]
    python = graphs[1].program
    chosen: dict[Statement, Observation] = {}
    behind = graphs[1].steps_behind(finding.python or origin.python, _MOST_BEHIND)
    for step in filter(None, [*doubtful, *(s for s in behind if not python.is_input(s))]):
        if step.index in in_python and step.site.line and step.role is not Role.IMPORT:
            chosen.setdefault(in_python[step.index], step)
    first = [*chosen.items()][:_MOST_SUSPECTS]
    in_r = [*dict.fromkeys(r[s.index] for s in r_steps if s.index in r and s.site.line)]
    in_doubt = {r.get(step.index) for step in origin.r_suspects}
    suspects = []
    for at, (statement, step) in enumerate(first):

        def nearness(
            other: Statement, own: Statement = statement, is_first: bool = not at
        ) -> float:
            shared = len(own.tokens & other.tokens) / (len(own.tokens | other.tokens) or 1)
            return shared + 0.2 * (other in in_doubt) + 0.3 * (is_first and other is in_r[0])

        originals = [o for s in sorted(in_r, key=nearness, reverse=True)[:8] for o in _parsed(s)]
        share = 1 / (at + 1) / sum(1 / (rank + 1) for rank in range(len(first)))
        earlier = (s for s in statement.steps if s.index <= step.index and s.name == step.name)
        turn = sum((s.site, s.kind, s.role) == (step.site, step.kind, step.role) for s in earlier)
        is_header = (
            step.role in (Role.COUNTER, Role.CONDITION) and step.site.code.lstrip()[:2] != "if"
        )
        suspects.append(
            Suspect(
                statement.site,
                1 if is_header else max(turn, 1),
                tuple({o.code: o for o in originals}.values())[:_MOST_ORIGINALS],
                share * seconds,
                bool(step.iteration or step.scope),
                bool(
                    origin.substitute and origin.substitute.site == step.site and not step.iteration
                ),
            )
        )
    return tuple(suspects)


def _parsed(statement: Statement) -> list[RStatement]:
    """Parse R's statement. For a stage of a pipeline, the earlier stages are included."""
    codes: list[Expression] = parse_r(
        statement.site.code.strip().removesuffix("%>%").removesuffix("|>")
    )
    is_stage = statement.site.code.rstrip().endswith(("%>%", "|>"))
    if not codes or is_stage:
        codes = [*(c for syntax in statement.syntaxes for c in parse_r(syntax.text)), *codes]
    calls = [code for code in codes[:3] if isinstance(code, Call)]
    return [RStatement(statement.site, code) for code in (*calls, *_asked_for(calls))]


def _asked_for(codes: Sequence[Call]) -> Iterator[Call]:
    """The steps that options ask for, as `scale = TRUE` does for `scale(x)`."""
    for own in (part for code in codes for part in parts_of(code) if isinstance(part, Call)):
        for name, value in own.arguments[1:]:
            if name.rstrip(".") in _STEPS and isinstance(value, Constant) and value.value is True:
                yield call(name.rstrip("."), own.values[0])


def _names(steps: Sequence[Observation], r: Program) -> Names:
    aliases, settings = {}, {}
    for observation in (
        step for step in steps if step.kind is Kind.ASSIGNED or step.role is Role.ARGUMENT
    ):
        if observation.name not in aliases:
            aliases[observation.name] = _aliases(observation, r)
            value = observation.value
            if (
                isinstance(value, Grid)
                and value.vector.values.size == 1
                and observation.index in r.inputs
            ):
                own = value.vector.values.item()
                settings[observation.name] = float(own) if type(own) is int else own
    return Names(r.trace.signatures, aliases, settings, _renamed_columns(steps, r))


def _renamed_columns(steps: Sequence[Observation], r: Program) -> dict[str, str]:
    """Map R's names for the columns of its tables to the port's, where only the names differ."""
    tables = [step for step in steps if isinstance(step.value, Table)][:_MOST_BEHIND]
    renamed: dict[str, str] = {}
    for column in (column for table in tables for column in r.columns(table)[:_MOST_TARGETS]):
        equals = (own for own in r.equal_columns(column) if column.equals(own, r.rtol, True))
        names = [own.name for own in equals if isinstance(own.observation.value, Table)]
        if names and column.name not in names and column.size > 1:
            renamed.setdefault(column.name, names[-1])
    return renamed


def _aliases(observation: Observation, r: Program) -> tuple[str, ...]:
    """The port's variables, or columns of them, that hold the same values as R's observation."""
    columns, found = r.columns(observation), Counter[str]()
    is_vector = len(columns) == 1 and not isinstance(observation.value, Table)
    for column in columns[:30]:
        for equal in r.equal_columns(column):
            other = equal.observation
            is_named = other.kind is Kind.ASSIGNED or other.role is Role.ARGUMENT
            if not is_named or isinstance(other.value, Model) != isinstance(
                observation.value, Model
            ):
                continue
            is_column = is_vector and isinstance(other.value, Table) and equal.name
            text = f"{other.name}[{literal(equal.name)}]" if is_column else other.name
            found[text] += 1 + column.equals(equal, r.rtol, True) + (other.name == observation.name)
    found.update(
        equal.observation.name
        for equal in r.equal_matrices(observation)
        if equal.observation.kind is Kind.ASSIGNED
    )
    return tuple(text for text, _ in found.most_common(4))
