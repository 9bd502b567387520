"""Find the earliest step at which R's value helps, by running the port with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pyport.comparison.result import DIFFERING
from pyport.diagnosis.locating.counterparts import Counterpart
from pyport.diagnosis.locating.suspects import Suspects
from pyport.experiments.substitution import substitute_for
from pyport.matching.columns import TracedColumn
from pyport.matching.findings import Finding
from pyport.matching.program import Reproduced
from pyport.matching.stages import Matching
from pyport.trace.interventions import Substitute
from pyport.trace.model import Observation

# With the first run, enough to bisect a chain of a hundred steps after trying its start.
_MOST_RUNS = 7

# Runs the port with R's value, knowing the earliest step that may get one. None if it failed.
Trial = Callable[[Substitute, Substitute], Matching | None]


@dataclass(frozen=True, eq=False)
class Bound:
    """A step at or before which the mistake lies, with its columns and their counterparts in R."""

    columns: Sequence[Counterpart]
    substitute: Substitute | None = None
    is_sure: bool = False

    @property
    def step(self) -> Observation:
        return self.columns[0].python.observation


def find_bound(
    guesses: Sequence[Counterpart],
    findings: Sequence[Finding],
    r: Suspects,
    python: Suspects,
    trial: Trial | None,
) -> Bound:
    """The earliest step that is proved wrong, or that is presumed so if there is no `trial`."""
    bounds = _bounds(guesses, r, python) if trial else []
    proved, crashed = (
        _earliest_that_helps(bounds, findings, r, python, trial) if trial else (None, [])
    )
    wrong = [
        g
        for g in guesses
        if g.is_evident and (g.is_wrong or python.is_lacking(g.python) or g.python in python.ends)
    ]
    if proved:
        # What lies before it has been tried, unless the port can be given no other value there.
        before = python.behind(g.python for g in proved.columns)
        # In a loop that was watched only at first, R's value reached only some of the turns.
        is_thinned = r.program.trace.thinned or python.program.trace.thinned
        tried = {b.step for b in bounds if not (is_thinned and b.step.iteration)} - {*crashed}
        wrong = [g for g in wrong if g.python in before and g.python.observation not in tried]
        wrong = [g for g in wrong if g.python.observation.index < proved.step.index]
    if wrong:
        step = min((g.python.observation for g in wrong), key=lambda step: step.index)
        columns = [guess for guess in wrong if guess.python.observation is step]
        is_result = any(guess.python in python.ends for guess in columns)
        return Bound(columns, proved.substitute if proved else None, bool(trial) and is_result)
    if proved:
        return replace(proved, is_sure=True)
    first = min(findings, key=lambda f: min(way[-1].observation.index for way in python.ways[f]))
    ends = [Counterpart(r.ways[first][0][-1], way[-1], 0) for way in python.ways[first]]
    return Bound(ends, is_sure=bool(trial))


def _bounds(counterparts: Sequence[Counterpart], r: Suspects, python: Suspects) -> list[Bound]:
    """The substitutions to try, in the port's order. `counterparts` have the likeliest first."""
    by_steps: dict[tuple[Observation, Observation], dict[TracedColumn, Counterpart]] = {}
    firsts = [own for own in counterparts if own.is_first_choice]
    for own in counterparts:
        if any(_is_on_its_way(own, final, python) for final in firsts):
            continue
        steps = own.python.observation, own.r.observation
        if steps in by_steps or own.is_first_choice or own.is_alike:
            columns = by_steps.setdefault(steps, {})
            if all(own.r is not other.r for other in columns.values()):
                columns.setdefault(own.python, own)
    bounds = []
    for columns in by_steps.values():
        pairs = [(own.r, own.python) for own in columns.values()]
        if substitute := substitute_for(pairs, r.program, python.program):
            bounds.append(Bound([*columns.values()], substitute))
    return sorted(bounds, key=lambda bound: bound.step.index)


def _is_on_its_way(guess: Counterpart, final: Counterpart, python: Suspects) -> bool:
    """Whether a guess is of an earlier state of `final`, which stands for the same step of R's.

    R's value would help there too, since a filter or a cap that is applied again changes nothing.
    """
    early, late = guess.python, final.python
    if (
        guess.r.observation is not final.r.observation
        or early.observation.index >= late.observation.index
    ):
        return False
    is_right = python.program.reproduced(early) is Reproduced.YES
    if is_right and python.is_lacking(late) and early.size != guess.r.size:
        return True
    is_named_alike = early.name or early.observation.name == late.observation.name
    return guess.r is final.r and early.name == late.name and bool(is_named_alike)


def _earliest_that_helps(
    bounds: Sequence[Bound],
    findings: Sequence[Finding],
    r: Suspects,
    python: Suspects,
    trial: Trial,
) -> tuple[Bound | None, list[Observation]]:
    """Find the earliest substitution that helps: try the first evident one, then bisect.

    Also return the steps at which the port could not run with R's value, which shows nothing.
    """
    untried, best, failed, crashed = [*bounds], None, -1, []
    for count in range(_MOST_RUNS):
        if not untried:
            break
        later = [bound for bound in untried if bound.step.index > failed] if count else []
        evident = (own for own in untried if not count and any(g.is_evident for g in own.columns))
        bound = later[len(later) // 2] if later else next(evident, untried[0])
        untried.remove(bound)
        assert bound.substitute
        assert bounds[0].substitute
        after = trial(bound.substitute, bounds[0].substitute)
        if after is None:
            crashed.append(bound.step)
        elif _helps(bound, after, findings, r):
            best, before = bound, python.behind(own.python for own in bound.columns)
            untried = [
                other
                for other in untried
                if other.step.index < bound.step.index
                and any(own.python in before for own in other.columns)
            ]
            failed = failed if failed < bound.step.index else -1
        else:
            failed = max(failed, bound.step.index)
    return best, crashed


def _helps(bound: Bound, after: Matching, findings: Sequence[Finding], r: Suspects) -> bool:
    """Whether a result now agrees, or the port computes a value of R's that it lacked."""
    agreeing = {
        f.r.index for f in after.findings if f.r and f.result.ok and f.verdict not in DIFFERING
    }
    given = {own.r for own in bound.columns}
    is_given = {own.observation for own in given}
    results = [f.r for f in findings if f.r and (f.is_result or f.r not in is_given)]
    if any(step.index in agreeing for step in results):
        return True
    now = after.graphs.r.program
    lacked = {
        (c.observation.index, c.name)
        for c in r.descendants(given & {*r.columns})
        if c.observation not in is_given and not r.program.reproduced(c)
    }
    return any(
        column.name == name and now.reproduced(column) is Reproduced.YES
        for at, name in lacked
        for column in now.columns(now.trace[at])
    )
