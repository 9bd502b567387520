"""Choose the statements of the port that explain its differing results."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import nan

import numpy as np

from pyport.comparison.forms import Grid, Table
from pyport.diagnosis.locating.bounding import Bound, Trial, find_bound
from pyport.diagnosis.locating.candidates import Candidate, candidates_of
from pyport.diagnosis.locating.counterparts import Counterpart, counterparts
from pyport.diagnosis.locating.signs import Signs
from pyport.diagnosis.locating.suspects import Suspects, in_order
from pyport.diagnosis.locating.ties import find_tie
from pyport.matching.columns import TracedColumn
from pyport.matching.findings import Finding, Origin
from pyport.sources.site import Site
from pyport.trace.model import Observation

_MOST_MISTAKES, _MOST_CELLS, _MOST_INHERITED = 8, 200, 20
_SIGNS_OF_WRONG = 2  # that a value was computed, and that R lacks it
_MOST_NAMED, _LONGEST_LABEL = 6, 60


def find_origins(
    r: Suspects, python: Suspects, trial: Trial | None, agreeing: Collection[Site]
) -> Iterator[tuple[Origin, list[Finding]]]:
    """Yield each origin with the differing results that it explains.

    Without `trial`, only dataflow narrows the range. The statements at `agreeing` give only results
    that agree, and are never blamed.
    """
    findings = list(python.ways)
    if not findings:
        return
    signs, guesses = Signs(r, python), counterparts(r, python)
    candidates = [
        own
        for own in candidates_of(python)
        if own.statement.site not in agreeing and not signs.is_cleared(own)
    ]
    behind = {finding: python.behind(python.regions[finding]) for finding in findings}
    for _ in range(_MOST_MISTAKES):
        open_columns = set[TracedColumn]().union(*map(behind.__getitem__, findings))
        own = [guess for guess in guesses if guess.python in open_columns]
        bound = find_bound(own, findings, r, python, trial)
        resized = _resized(bound.columns[0], python)
        columns = python.behind([*(guess.python for guess in bound.columns), *resized])
        reached = [
            f for f in findings if any(g.python in behind[f] for g in bound.columns)
        ] or findings[:1]
        # What a statement makes outside the range is no evidence about what lies within it.
        suspects = [
            replace(c, made=[p for p in c.made if p in columns])
            for c in candidates
            if not columns.isdisjoint((*c.made, *c.fed, *c.handed))
            or (c.is_idle and not c.precedes.isdisjoint(reached))
        ]
        if suspects:
            inherited = [c for c in suspects if not set(resized).isdisjoint(c.made)]
            origin = _origin(signs, bound, inherited or suspects, own, reached[0])
            # Until a run shows otherwise, whatever the blamed statement feeds is its doing.
            fed = (f for f in findings if f not in reached)
            site = origin.python.site
            reached += [
                f for f in fed if any(c.observation.site == site for c in python.regions[f])
            ]
            yield replace(origin, is_bounded=bound.is_sure, substitute=bound.substitute), reached
        if not (findings := [finding for finding in findings if finding not in reached]):
            return


def _resized(guess: Counterpart, python: Suspects) -> list[TracedColumn]:
    """The columns of the earlier table from which a step has its wrong number of rows, if any."""
    program, size, found = python.program, guess.python.size, list[TracedColumn]()
    step = guess.python.observation
    for _ in range(_MOST_INHERITED if size > 1 and size != guess.r.size else 0):
        tables = (s for s in program.trace.data_parents(step) if isinstance(s.value, Table))
        alike = (s for s in tables if any(c.size == size for c in program.columns(s)[:1]))
        wrong = [
            s for s in alike if not all(map(program.equal_columns, program.defining_columns(s)))
        ]
        if not wrong or program.is_input(wrong[0]):
            break
        step, found = wrong[0], program.columns(wrong[0])
    # R may have had as many rows on its way, as before a filter that the port lacks.
    in_r = program.other.trace.observations if found else ()
    had = (program.other.columns(s) for s in in_r if isinstance(s.value, Table))
    is_rs = any(len(own) == len(found) and own[0].size == size for own in had if own)
    return [] if is_rs else found


def _origin(
    signs: Signs,
    bound: Bound,
    suspects: list[Candidate],
    guesses: Sequence[Counterpart],
    finding: Finding,
) -> Origin:
    """Blame the suspect with the most evidence against it, or the earliest of equals."""
    r, python, wrong_columns = signs.r, signs.python, {own.python for own in bound.columns}
    # A statement that only gathers wrong numbers, as from a function's calls, did not make them.
    cells = {cell for own in bound.columns for cell in _wrong_cells(own, python)}
    makers = {c for c in suspects if any(p.size == 1 and p.weight in cells for p in c.made)}
    makers = makers or {c for c in suspects if not wrong_columns.isdisjoint((*c.made, *c.handed))}
    counts = {c: signs.count(c) + (c in makers) for c in suspects}
    # A value that seemed right has no sign against it but the run that showed it to be wrong.
    counts |= {c: counts[c] + _SIGNS_OF_WRONG for c in makers if bound.substitute and not c.made}
    best, *others = sorted(
        suspects, key=lambda own: (not own.is_idle, -counts[own], counts[own] <= 0 and not own.made)
    )
    own = (
        g
        for g in (*bound.columns, *guesses)
        if g.python in best.made and (g.is_evident or g in bound.columns)
    )
    guess = next(own, bound.columns[0])
    wrong, is_own = guess.python, guess.python in (*best.made, *best.handed)
    counterpart = _nearest_turn(r, guess.r, wrong)
    original = None if is_own else signs.translation.original(best.statement)
    shown = counterpart, wrong
    in_r, in_python = r.ways[finding][0], python.ways[finding][0]
    if (
        counterpart in in_r
        and wrong in in_python
        and _gap(in_r[0], in_python[0]) < _gap(counterpart, wrong)
    ):
        # The rows were put in the same order only later.
        shown = in_r[0], in_python[0]
    return Origin(
        original.steps[-1] if original else guess.used_at or counterpart.observation,
        wrong.observation if is_own else _step(best, python),
        _form(shown[0]),
        _form(shown[1]),
        None if is_own else wrong.observation,
        tuple(_step(other, python) for other in others[:_MOST_NAMED] if counts[other] > 0),
        r.steps_of([counterpart, *r.ancestors(counterpart)]),
        python.steps_of([wrong, *python.ancestors(wrong)]),
        label=_label(*shown, python),
        tie=find_tie(r, python, counterpart, wrong),
    )


def _wrong_cells(guess: Counterpart, python: Suspects) -> Iterator[float]:
    """The sizes of those numbers in a wrong column of several that R has nowhere."""
    r, own = guess.r.content, guess.python.content
    if r.is_number and own.is_number and guess.python.size > 1:
        for value in np.unique(own.numbers[:_MOST_CELLS]).tolist():
            is_in_r = np.isclose(value, r.numbers, rtol=python.program.rtol, atol=0).any()
            if value % 1 and not (is_in_r or python.program.cell_reproduced(value, 0)):
                yield abs(value)


def _label(r: TracedColumn, own: TracedColumn, python: Suspects) -> str:
    """Name the column and worst row, as in `std_errors, age`. Empty for a single value."""
    table, row = python.program.table(own.observation), ""
    if table and table.length == own.size == r.size and not np.isnan(_gap(r, own)):
        numbers = r.content.numbers, own.content.numbers
        with np.errstate(all="ignore"):
            errors = np.nan_to_num(np.abs(numbers[1] / numbers[0] - 1), nan=np.inf)
        errors[np.isclose(*numbers, rtol=1e-8, atol=0, equal_nan=True)] = 0
        row = table.row_label(int(errors.argmax()))[:_LONGEST_LABEL]
    return ", ".join(filter(None, [own.name if not own.name.isdecimal() else "", row]))


def _gap(r: TracedColumn, python: TracedColumn) -> float:
    columns = r.content, python.content
    if not all(column.is_number for column in columns) or r.size != python.size:
        return nan
    if r.is_sample or python.is_sample:
        return nan
    return float(np.nansum(np.abs(columns[0].numbers - columns[1].numbers)))


def _nearest_turn(r: Suspects, in_r: TracedColumn, python: TracedColumn) -> TracedColumn:
    """R's value in the same turn of its loop. If R has no loop, its nearest group's value."""
    if in_r.observation.iteration and python.observation.iteration:
        turns = [
            own.turns(c.observation) for own, c in ((r.program, in_r), (r.program.other, python))
        ]
        same = (
            turns[0][turns[1].index(python.observation)] if len(turns[0]) == len(turns[1]) else None
        )
        columns = (c for c in r.program.columns(same) if c.name == in_r.name) if same else iter(())
        return next((c for c in columns if not r.program.reproduced(c)), in_r)
    if (
        in_r.size > 1
        or python.size > 1
        or in_r.observation.iteration
        or not python.content.is_number
    ):
        return in_r
    rivals = [
        column
        for observation in r.program.turns(in_r.observation)
        for column in r.program.columns(observation)
        if column.name == in_r.name and column.size == 1
    ]
    return min([in_r, *rivals], key=lambda column: abs(column.weight - python.weight))


def _step(candidate: Candidate, python: Suspects) -> Observation:
    """The step that represents a candidate statement in the report."""
    columns = candidate.made + in_order(candidate.fed)
    first = next(filter(python.is_lacking, columns), next(iter(columns), None))
    start = (
        first.observation.index if first and first in candidate.made else candidate.steps[0].index
    )
    statement = candidate.statement
    whole = (s for s in statement.steps if s.index >= start and s.site == statement.site)
    return next(whole, candidate.steps[0])


def _form(column: TracedColumn) -> Grid:
    value = column.observation.value
    if (
        isinstance(value, Grid)
        and value.vector.values.size == column.size
        and not column.observation.rows
    ):
        return replace(value, vector=replace(value.vector, display_error=None))
    return Grid(column.content.vector, (None,))
