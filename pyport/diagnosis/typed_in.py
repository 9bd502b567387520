"""Numbers in the port that are right for today's data, where R computes them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Grid, Table
from pyport.comparison.result import Cause
from pyport.comparison.sides import Sides
from pyport.matching.candidates.earlier import Place, place_of
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Finding
from pyport.matching.program import Program
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation
from pyport.values.vectors import label_text

TYPED_IN = "typed-in"
_MOST_BEHIND = 200
_LONGEST_LIST = 12


def typed_in(
    finding: Finding, graphs: Sides[Graph], today: Sides[Graph]
) -> tuple[Finding, Cause | None]:
    """For a difference on other data. `today` are the programs on the user's own."""
    origin, (r, python) = finding.origin, graphs
    if not (origin and finding.python):
        return finding, None
    now = {(place, at): value for place, at, value, _ in _numbers(r.program)}
    moved = [
        (value, step, at)
        for place, at, value, step in _numbers(today.r.program)
        if now.get((place, at), value) != value
    ]
    steps = [origin.python, *origin.others, *python.steps_behind(finding.python, _MOST_BEHIND)]
    for step in (step for step in steps if step.role is not Role.FUNCTION):
        literals = (n for n in step.syntax.numbers if n > 2 or n % 1)
        for literal in (n for n in literals if n not in r.program.numbers):
            # It may have been copied from R's console, with fewer digits.
            decimals = len(repr(float(literal)).partition(".")[2]) if literal % 1 else 9
            found = (own for own in moved if round(abs(own[0]), decimals) == literal)
            if source := next(found, None):
                what = (
                    f"the number of rows of {source[1].name}" if source[2] < 0 else source[1].name
                )
                where = f" ({source[1].site})" * bool(source[1].site.line)
                text = f"{label_text(literal)} is typed in. It is {what}{where} on your data."
                if step.site != origin.python.site:
                    origin = replace(origin, python=step, shows_at=origin.shows_at or origin.python)
                return replace(finding, origin=replace(origin, others=())), Cause(TYPED_IN, text)
    if _is_constant(origin.python, python.program) and not _is_constant(origin.r, r.program):
        return finding, Cause(
            TYPED_IN, "The port's value is typed in, and R's varies with the data."
        )
    return finding, None


def _numbers(program: Program) -> Iterator[tuple[Place, int, float, Observation]]:
    """The small values of each place's last turn by their positions, and at -1 a table's length."""
    steps = (s for s in program.trace.observations if s.kind is not Kind.WRITTEN)
    for place, step in {place_of(step, program.trace): step for step in steps}.items():
        if isinstance(step.value, Table):
            yield place, -1, step.rows or step.value.length, step
        numbers = [
            c.content.numbers
            for c in program.columns(step)
            if c.content.is_number and c.size <= _LONGEST_LIST
        ]
        if step.index not in program.inputs:
            yield from (
                (place, at, float(n), step)
                for at, n in enumerate(np.concatenate([[], *numbers]))
                if np.isfinite(n)
            )


def _is_constant(step: Observation, program: Program) -> bool:
    """Whether no table went into it."""
    pending, met = [step], {step.index}
    for own in pending:
        if isinstance(own.value, Table) or (
            isinstance(own.value, Grid) and own.value.vector.values.size > _LONGEST_LIST
        ):
            return own is step and not own.reads
        pending += (source for source in program.trace.data_parents(own) if source.index not in met)
        met.update(own.reads)
    return True
