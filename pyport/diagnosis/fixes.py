"""Search for an edit that gives R's value, and prove it by running the port with it."""

import contextlib
import pickle
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice

from pyport.comparison.forms import Model, Opaque
from pyport.comparison.result import DIFFERING, Cause, Verdict
from pyport.diagnosis.defaults import default_edits
from pyport.diagnosis.search.patterns import effective_call, related
from pyport.diagnosis.search.planning import task_for
from pyport.diagnosis.search.task import PATIENCE, UNTRIED, Hit, Task, Tried, Way
from pyport.errors import PyportError
from pyport.experiments.rounding import could_be_noise
from pyport.matching.findings import Finding, Origin
from pyport.matching.stages import Matching
from pyport.settings import Script
from pyport.sources.edits import Edit
from pyport.sources.r_syntax import Call, parts_of
from pyport.sources.site import Site
from pyport.system.child import Child
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation, Trace
from pyport.trace.python.process import start_python
from pyport.trace.run import Program, run

_MOST_PROOFS, _MOST_DEFAULTS, _MOST_UNTRIED = 3, 2, 6
_SEARCHER = "pyport.diagnosis.search.child"


@dataclass(frozen=True)
class Fix:
    edit: Edit
    cause: Cause
    python_place: Site
    r_place: Site | None
    is_partial: bool  # whether it gives R's value at its statement, and the result still differs
    data_sets: int = 1  # on which it was proved
    repaired: frozenset[int] = frozenset()  # R's results that agree with it, and did not before


@dataclass(frozen=True)
class NoFix:
    """`calls` are R's and Python's, with their defaults."""

    count: int
    is_exhausted: bool
    calls: tuple[str, str]
    note: str  # what differs, where Python has no short equivalent


@dataclass(frozen=True)
class Port:
    """`match` holds a trace of it against R's.

    `holds` takes an edit with its matching, and says on how many data sets it is right, or 0.
    """

    script: Script
    program: Program
    match: Callable[[Trace], Matching]
    holds: Callable[[Edit, Matching], int]


def find_fix(finding: Finding, matching: Matching, port: Port, seconds: float) -> Fix | NoFix:
    task = task_for(finding, matching.graphs, seconds)
    messages = [*_search(task, port, seconds)] if task.suspects and task.targets else []
    hits = [message for message in messages if isinstance(message, Hit)]
    hits.sort(key=partial(_rank, finding.origin))
    kinds = groupby((hit for hit in hits if hit.gain != UNTRIED), lambda hit: hit.variant.adds)
    tried = [hit for _, own in kinds for hit in islice(own, _MOST_PROOFS)]
    defaults = islice(default_edits(finding, matching.graphs, port.script), _MOST_DEFAULTS)
    untried = [*defaults, *(hit for hit in hits if hit.gain == UNTRIED)][:_MOST_UNTRIED]
    fixes, deadline = [], time.monotonic() + seconds
    for hit in (*tried, *untried):
        if hit in untried[1:] and time.monotonic() > deadline:
            break
        try:
            after = port.match(run(port.program, hit.edit))
        except PyportError:
            continue
        if (fix := _proved(hit, finding, matching, after)) and fix.is_partial:
            fixes.append(fix)
        elif fix and (count := port.holds(hit.edit, after)):
            return replace(fix, data_sets=count)
    return fixes[0] if fixes else _no_fix(task, [m for m in messages if isinstance(m, Tried)])


def _rank(origin: Origin | None, hit: Hit) -> tuple[int, ...]:
    """The order of proofs. First comes an edit that gives R's value where the mistake was put."""
    is_first = origin and _holds(hit.site, origin.python) and hit.gain.has_counterpart
    is_first = is_first and not hit.variant.is_guess
    variant, lines = hit.variant, hit.edit.old.count("\n")
    # An added statement may only cover up a wrong one.
    return (
        variant.adds,
        not is_first,
        -hit.gain.score,
        variant.is_guess,
        lines,
        [*Way].index(variant.way),
    )


def _holds(statement: Site, step: Observation) -> bool:
    site = step.site
    return site.unit == statement.unit and statement.line <= site.line <= statement.last_line


def _search(task: Task, port: Port, seconds: float) -> Iterator[Hit | Tried]:
    """Whatever it had found, also if a trial ended or hung its process."""
    child, program = Child(), port.program
    with program.copy() as supervisor, contextlib.ExitStack() as stack:
        stack.callback(child.stop)
        (child.folder / "task").write_bytes(pickle.dumps(task))
        saved = start_python(
            child, _SEARCHER, port.script, program.variables, program.standing, supervisor
        )
        with contextlib.suppress(TimeoutError):
            child.wait(program.seconds + PATIENCE * seconds)
        with (
            contextlib.suppress(EOFError, OSError, pickle.UnpicklingError),
            saved.open("rb") as stream,
        ):
            while True:
                yield pickle.load(stream)


def _proved(hit: Hit, finding: Finding, before: Matching, after: Matching) -> Fix | None:
    def verdicts(matching: Matching, *wanted: Verdict) -> set[int]:
        return {f.r.index for f in matching.findings if f.r and f.verdict in wanted}

    agreeing = [verdicts(matching, Verdict.OK) for matching in (before, after)]
    wrong = [verdicts(matching, *DIFFERING) for matching in (before, after)]
    # The run with the edit has no measure of its noise, so what passed as noise may again.
    noisy = {f.r.index for f in before.findings if f.r and f.result.ok and f.result.near_zero}
    small = could_be_noise(after.findings, after.graphs[0].program.trace)
    excused = noisy & {f.r.index for f in small if f.r}
    agreeing[1] |= excused | _mended_in_part(before, after)
    wrong[1] -= excused
    if not agreeing[0].isdisjoint(wrong[1]) or len(agreeing[1]) < len(agreeing[0]):
        return None
    lines = hit.site.line + len(hit.edit.imports), hit.site.last_line + hit.edit.growth
    site = Site(hit.site.file, *lines, hit.site.cell)
    # A fit holds R's numbers among many, and cannot stand where they stood.
    if _objects(after, site) - _objects(before, hit.site):
        return None
    is_partial = finding.observation.index not in agreeing[1]
    if is_partial:
        # A second mistake may lie beyond it. Then the statement itself must have come right.
        origin = finding.origin
        if not (origin and any(_holds(hit.site, s) for s in (origin.python, *origin.others))):
            return None
        if hit.variant.is_guess and not hit.gain.has_counterpart:
            return None  # it may just undo the statement, and so give an earlier value of R's
        was, now = _lacking(before, hit.site), _lacking(after, site)
        if now >= was or not hit.gain.justifies or finding.observation.index not in wrong[1]:
            return None
    repaired = frozenset(wrong[0] & agreeing[1])
    cause = Cause(hit.variant.way.value, hit.variant.why)
    return Fix(hit.edit, cause, hit.site, hit.variant.original, is_partial, repaired=repaired)


def _mended_in_part(before: Matching, after: Matching) -> set[int]:
    """R's results that differed and now agree in as many values, though not all are compared."""
    sizes = {
        f.r.index: f.result.values_compared
        for f in before.findings
        if f.r and f.verdict in DIFFERING
    }
    now = ((f.r.index, f.result) for f in after.findings if f.r and f.verdict is Verdict.PARTIAL)
    return {at for at, result in now if 0 < sizes.get(at, 0) <= result.values_compared}


def _no_fix(task: Task, tried: list[Tried]) -> NoFix:
    first = task.suspects[0] if task.suspects else None
    parts = [part for o in first.originals[:1] for part in parts_of(o.code)] if first else []
    calls = [part for part in parts if isinstance(part, Call)]
    in_r = max(
        (effective_call(call, task.names) for call in calls),
        key=lambda t: t.count(" = "),
        default="",
    )
    python = next((own.call for own in tried if first and own.site == first.site), "")
    closest = (next(related(call, task.names), None) for call in calls)
    lacking = (match.recipe for match in closest if match and not match.recipe.python)
    note = next((f"Python has no short equivalent of {own.r}. {own.note}" for own in lacking), "")
    count, is_exhausted = sum(own.count for own in tried), all(own.is_exhausted for own in tried)
    return NoFix(count, is_exhausted, (in_r, python), note.replace("`", ""))


def _given(matching: Matching, site: Site) -> list[Observation]:
    """What a statement of the port last assigned, showed or returned under each name."""
    own = (s for s in matching.graphs.python.program.trace.observations if _holds(site, s))
    return [*{step.name: step for step in own if step.kind is not Kind.STEP}.values()]


def _objects(matching: Matching, site: Site) -> set[tuple[Kind, str]]:
    """Which of those are fits and the like, as opposed to plain numbers or tables."""
    steps = (step for step in _given(matching, site) if isinstance(step.value, Model | Opaque))
    return {(step.kind, step.name if step.kind is Kind.ASSIGNED else "") for step in steps}


def _lacking(matching: Matching, site: Site) -> int:
    """How many of their columns are nowhere in R."""
    python = matching.graphs.python.program
    columns = (column for step in _given(matching, site) for column in python.columns(step))
    return sum(not python.reproduced(column) for column in columns)
