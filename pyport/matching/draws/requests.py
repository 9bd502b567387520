"""A finding for each request of the port's that differs from R's."""

from dataclasses import replace

from pyport.comparison.forms import Grid, Table
from pyport.comparison.result import Difference, Element, Result, Verdict
from pyport.comparison.sides import Sides
from pyport.comparison.vocabulary import key
from pyport.matching.assignment import PairedBy
from pyport.matching.draws.flow import Flow
from pyport.matching.draws.wording import described
from pyport.matching.findings import Finding, Origin
from pyport.matching.options import Options
from pyport.matching.program import has_values
from pyport.trace.draws import CALLS, SEED, SIZE, Disparity, Request
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

# The generator, splitter or distribution that draws is made no more steps before than this.
_NEAR = 12
_EXCUSED = (Verdict.IGNORED, Verdict.KNOWN)


def with_requests(
    findings: list[Finding], flows: Sides[Flow], options: Options
) -> tuple[list[Finding], set[int]]:
    """Add those findings. Also return the differing requests that explain a wrong result."""
    explained, met = set[int](), set[object]()
    for number, request in enumerate(flows.python.trace.sharing.requests):
        steps = (
            Sides(flows.r.statement(request.sources[0]), flows.python.statement(number))
            if request.sources
            else None
        )
        if not (request.disparity and steps and all(steps)):
            continue
        reached = _reached(number, request, request.disparity, steps, findings, flows)
        if not reached or options.leaves_out(steps.r[-1], steps.python[-1]):
            continue
        explained.add(number)
        wrong = [own for own in reached if own.verdict in (Verdict.DIFFER, Verdict.FOLLOWS)]
        is_own = _starts_here(request, request.disparity, steps, flows.python)
        if (wrong and not is_own) or steps.python[-1].site in met:
            continue
        met.add(steps.python[-1].site)
        finding = _finding(request, request.disparity, steps, flows.python, is_own)
        follows = {
            own: replace(own, verdict=Verdict.FOLLOWS, follows=(*own.follows, finding.name))
            for own in wrong
        }
        reaches = tuple(own.python for own in wrong if own.python) or (steps.python[-1],)
        findings = [*(follows.get(own, own) for own in findings), replace(finding, reaches=reaches)]
    return findings, explained


def _reached(
    number: int,
    request: Request,
    disparity: Disparity,
    steps: Sides[list[Observation]],
    findings: list[Finding],
    flows: Sides[Flow],
) -> list[Finding]:
    """The findings that a differing request affects.

    Empty if the port makes up for it or means something else: draws can be scaled by hand, and more
    can be drawn than are used.
    """
    r, python = flows
    can_be_made_up = disparity.is_standard or disparity.aspect in (SIZE, CALLS)
    if disparity.is_rescaled and any(map(python.is_settled, steps.python)):
        return []
    if (disparity.is_rescaled and any(map(r.is_settled, steps.r))) or (
        request.doubt and can_be_made_up
    ):
        return []
    behind = python.open_behind if can_be_made_up else python.behind
    from_r = [
        own
        for own in findings
        if not (
            own.origin or own.verdict in _EXCUSED or r.behind(own.r).isdisjoint(request.sources)
        )
    ]
    paired = [own for own in from_r if number in behind(own.python)]
    if disparity.is_standard or disparity.aspect == CALLS:
        return [own for own in paired if own.verdict in (Verdict.DIFFER, Verdict.FOLLOWS)]
    if any(number in python.behind(own.python) for own in from_r):
        return paired
    # Results that differ may go unpaired, and the requests be plainly meant for each other.
    is_alone = len(python.trace.sharing.requests) == len(r.trace.sources)
    is_used = any(number in behind(own.python) for own in findings if own.is_result)
    return from_r if is_used and (is_alone or _are_namesakes(steps)) else []


def _are_namesakes(steps: Sides[list[Observation]]) -> bool:
    r, python = (own[-1] for own in steps)
    return r.kind is python.kind is Kind.ASSIGNED and key(r.name) == key(python.name)


def _starts_here(
    request: Request, disparity: Disparity, steps: Sides[list[Observation]], flow: Flow
) -> bool:
    """Whether the mistake is in the request itself, and not in its inputs or later code."""
    if disparity.aspect in ("replace", "strata", SEED) or disparity.python == "none":
        return True
    if disparity.is_later or disparity.aspect == CALLS:
        return disparity.aspect == CALLS
    if disparity.is_standard:
        by_hand = {"*", "/"} if disparity.aspect == "scale" else {"+", "-"}
        is_bare = not any(step.syntax.calls & by_hand for own in steps for step in own)
        if not (is_bare and _are_namesakes(steps)):
            return False
    program, maker = flow.program, _maker(request, steps.python, flow)
    inside, given = [maker, steps.python[0]], list[Observation]()
    for step in inside:
        for parent in program.trace.data_parents(step):
            is_inside = parent.kind is Kind.STEP and parent.role is not Role.ARGUMENT
            (inside if is_inside and len(inside) < _NEAR else given).append(parent)
    return not any(
        _may_be_wrong(own, disparity, flow)
        for own in given
        if has_values(own) and own.role is not Role.COUNTER
    )


def _may_be_wrong(given: Observation, disparity: Disparity, flow: Flow) -> bool:
    """Whether an input of the request is a value that R lacks, and so may cause the disparity."""
    program, value = flow.program, given.value
    if isinstance(value, Table) and disparity.aspect in ("n", SIZE):
        length = given.rows or value.length
        return length == disparity.python and not any(program.equal_numbers(length, 0))
    is_number = isinstance(value, Grid) and value.vector.values.size == 1
    if is_number and value.vector.values.item() == disparity.r:  # type: ignore[union-attr]
        return False
    if isinstance(value, Table):
        return False
    columns = program.columns(given)
    if is_number and columns and columns[0].content.is_number:
        # R may have it only in its code.
        number = float(columns[0].content.numbers[0])
        return not program.reproduced(columns[0]) and number not in program.other.numbers
    return not program.wholly_reproduced(given) and given.index not in program.inputs


def _maker(request: Request, steps: list[Observation], flow: Flow) -> Observation:
    """The step that states the request: `KFold(5)` may stand some lines above its use."""
    near = [steps[0]]
    for step in near:
        if request.function in step.syntax.words and step.role is not Role.IMPORT:
            if step is steps[0]:
                break
            return next((s for s in near if s.site == step.site and s.kind is Kind.ASSIGNED), step)
        near += flow.program.trace.parents(step)[::-1][: _NEAR - len(near)]
    return next((step for step in steps[::-1] if step.site == steps[0].site), steps[0])


def _finding(
    request: Request,
    disparity: Disparity,
    steps: Sides[list[Observation]],
    flow: Flow,
    is_own: bool,
) -> Finding:
    r, python = steps.r[-1], _maker(request, steps.python, flow)
    said = described(request.law, disparity)
    named = next((s.name for s in (steps.python[-1], r) if s.kind is Kind.ASSIGNED), "")
    name = f"the draws for {named}" if named else f"the draws at {python.site}"
    worst = Element("", said.python, said.r)
    difference = Difference("", "values", "the two ask for different draws", 1, (worst,))
    return Finding(
        name,
        Verdict.DIFFER,
        r,
        python,
        PairedBy.INPUTS,
        "both draw from the same distribution",
        Result((difference,), values_compared=1),
        is_result=False,
        r_step=r,
        python_step=python,
        origin=Origin(r, python, None, None, request=request, is_bounded=is_own),
    )
