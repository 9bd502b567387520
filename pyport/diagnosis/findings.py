"""Name the causes of what matching two programs has found."""

import ast
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pyport.comparison.paths import Path
from pyport.comparison.result import Cause, Result, Verdict
from pyport.comparison.rules import Rules
from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import Walk
from pyport.diagnosis import Context, explain
from pyport.diagnosis.requests import advice
from pyport.diagnosis.typed_in import typed_in
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Finding, Origin
from pyport.matching.program import has_values
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_MOST_STEPS = 300
_MOST_INPUTS = 30
_VAGUE = ("convergence", "order", "constant-factor")
_RATED = re.compile(r"[qr](gamma|exp)")
# Beyond this, scikit-learn's penalty moves an ordinary fit less than its stopping rule does.
_NEGLIGIBLE_PENALTY = 1e4


@dataclass(frozen=True)
class Diagnosis:
    """`finding` has its causes filled in. `step` compares the values at its origin."""

    finding: Finding
    step: Result
    cause: Cause | None


def diagnose(
    finding: Finding, graphs: Sides[Graph], today: Sides[Graph] | None = None
) -> Diagnosis:
    """`today` are the programs on the user's own data, if `graphs` are on others."""
    finding, literal = typed_in(finding, graphs, today) if today else (finding, None)
    origin = finding.origin
    if finding.verdict is not Verdict.DIFFER or not (origin and finding.r and finding.python):
        return Diagnosis(finding, Result(), None)
    context = _context(finding, origin, graphs)
    result = explain(finding.result, finding.mismatches, context)
    walk = Walk(Rules({}, {}))
    walk.visit(origin.python_value, origin.r_value, Path(), Tolerance())
    step = explain(walk.result(), walk.mismatches, context)
    cause = literal or _cause_of_origin(origin)
    # Two programs that agree on the user's data differ by none of the usual conventions.
    cause = cause or (None if today else _main_cause(result) or _main_cause(step))
    first, *rest = (replace(found, cause=None) for found in result.differences)
    result = replace(result, differences=(replace(first, cause=cause), *rest))
    return Diagnosis(replace(finding, result=result), step, cause)


def _main_cause(result: Result) -> Cause | None:
    """That of the first part that differs. One that fits a later part leaves that unexplained."""
    return next((found.cause for found in result.differences if found.kind != "method"), None)


def roots_of(diagnoses: Sequence[Diagnosis]) -> list[Diagnosis]:
    """One for each statement at which a difference starts. The first difference comes first."""
    traced = [(d.finding.origin, d) for d in diagnoses if d.finding.origin]
    roots: dict[object, Diagnosis] = {}
    for origin, diagnosis in sorted(traced, key=lambda found: found[0].precedence):
        roots.setdefault(origin.python.site, diagnosis)
    return [*roots.values()]


def without_vague_cause(diagnosis: Diagnosis) -> Diagnosis:
    """For a finding with a proved fix. Many mistakes are small, or put values in another order."""
    if not diagnosis.cause or diagnosis.cause.id not in _VAGUE:
        return diagnosis
    result = diagnosis.finding.result
    plain = tuple(replace(found, cause=None) for found in result.differences)
    finding = replace(diagnosis.finding, result=replace(result, differences=plain))
    return replace(diagnosis, finding=finding, cause=None)


def _other_request(origin: Origin) -> str | None:
    return advice(origin.request) if origin.request else None


def _tie(origin: Origin) -> str | None:
    if origin.tie is None:
        return None
    return (
        f"A value lies on a threshold: R has {origin.tie.r!r} and Python {origin.tie.python!r}. "
        "Round it on both sides before comparing."
    )


# These are seen in the steps, where those of CAUSES are seen in two values.
CAUSES_IN_STEPS = {"other-request": _other_request, "tie": _tie}


def _cause_of_origin(origin: Origin) -> Cause | None:
    texts = ((name, signature(origin)) for name, signature in CAUSES_IN_STEPS.items())
    return next((Cause(name, text) for name, text in texts if text), None)


def _context(finding: Finding, origin: Origin, graphs: tuple[Graph, Graph]) -> Context:
    assert finding.r
    assert finding.python
    r_steps = graphs[0].steps_behind(finding.r, _MOST_STEPS)
    steps = graphs[1].steps_behind(finding.python, _MOST_STEPS)
    variables = {observation.name for observation in graphs[0].program.trace.of_kind(Kind.ASSIGNED)}
    inputs: dict[str, Observation] = {}
    for step in r_steps[1:]:
        is_data = step.kind is Kind.ASSIGNED or step.role is Role.ARGUMENT or not step.site.line
        if is_data and has_values(step) and not step.rows and len(inputs) < _MOST_INPUTS:
            inputs.setdefault(step.name, step)

    def words(in_r: Iterable[Observation], in_python: Iterable[Observation]) -> frozenset[str]:
        # R hands functions over by name, as in `sapply(d, sd)`.
        found = [
            step.syntax.words | (step.syntax.names - variables) | {*step.syntax.strings}
            for step in in_r
        ]
        found += [step.syntax.words for step in in_python]
        return frozenset().union(*found)

    r_suspects = [finding.r, *origin.r_suspects, *_parts(origin.r_suspects, graphs[0])]
    suspects = [
        finding.python,
        *origin.python_suspects,
        *_parts(origin.python_suspects, graphs[1]),
    ]
    loops = {"while"} if any(step.iteration for step in (*r_steps, *steps)) else set()
    return Context(
        name=finding.name,
        inputs=tuple(step.value for step in inputs.values()),
        rates=tuple(
            n
            for s in r_steps
            if any(map(_RATED.fullmatch, s.syntax.words))
            for n in s.syntax.numbers
        ),
        words=words(r_suspects, suspects),
        history=words(r_steps, steps) | loops,
        penalised=any(map(_is_penalised, steps)),
    )


def _parts(steps: Sequence[Observation], graph: Graph) -> list[Observation]:
    """The parts of their statements that were observed apart."""
    behind = (part for step in steps[:50] for part in graph.steps_behind(step, 12))
    lines = {str(step.site) for step in steps}
    return [part for part in behind if str(part.site) in lines]


def _is_penalised(step: Observation) -> bool:
    if "LogisticRegression" not in step.syntax.calls:
        return False
    try:
        tree = ast.parse(textwrap.dedent(step.site.code))
    except SyntaxError:  # a line from the middle of a statement
        return False
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("LogisticRegression"):
            given = {keyword.arg: keyword.value for keyword in node.keywords}
            match given.get("penalty", ast.Constant("l2")), given.get("C", ast.Constant(1)):
                case ast.Constant("l1" | "l2" | "elasticnet"), ast.Constant(int(c) | float(c)):
                    return c < _NEGLIGIBLE_PENALTY and None not in given
    return False
