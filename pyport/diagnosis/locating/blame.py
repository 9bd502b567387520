"""Choose the statements of the port that explain its differing results."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, nan

import numpy as np

from pyport.comparison.forms import Grid
from pyport.diagnosis.locating.clues import Candidate, Clues
from pyport.diagnosis.locating.suspects import Suspects, in_order
from pyport.diagnosis.locating.ties import find_tie
from pyport.diagnosis.locating.weights import CLUES, weighed
from pyport.matching.columns import TracedColumn
from pyport.matching.findings import Finding, Origin
from pyport.trace.model import Observation

_MOST_MISTAKES = 8
_MOST_NAMED = 4
_MARGIN = 2
_LIKELY, _POSSIBLE = 0.3, 0.08


def find_origins(r: Suspects, python: Suspects) -> Iterator[tuple[Origin, list[Finding]]]:
    """Each with the results that it explains. The surest comes first."""
    findings = list(python.ways)
    if not findings:
        return
    clues, surest = Clues(r, python), -inf
    for _ in range(_MOST_MISTAKES):
        candidates = [c for c in clues.candidates if not c.precedes.isdisjoint(findings)]
        if not candidates:
            return
        scores = [weighed(clues.of(candidate, findings), CLUES) for candidate in candidates]
        # Importing scipy for its softmax would take a quarter of a short run.
        chances = np.exp(scores - np.logaddexp.reduce(scores))
        ranked = sorted(zip(chances, candidates, strict=True), key=lambda pair: -pair[0])
        best = ranked[0][1]
        explained = [f for f in findings if f in best.reaches] or [
            f for f in findings if f in best.precedes
        ]
        rivals = [(chance, c) for chance, c in ranked[1:] if explained[0] in c.precedes]
        origin = _origin(clues, best, rivals, explained[0])
        surest = max(surest, -inf if origin.tie else max(scores))
        yield replace(origin, is_guess=max(scores) < surest - _MARGIN), explained
        findings = [finding for finding in findings if finding not in explained]


def _moment(observation: Observation) -> int:
    return observation.index


def _origin(
    clues: Clues, best: Candidate, rivals: list[tuple[float, Candidate]], finding: Finding
) -> Origin:
    r, python = clues.r, clues.python
    # The earliest value from here on that R has a counterpart of, or else the result itself.
    later = in_order(python.descendants([*best.made, *best.fed]))
    wrong = next((column for column in later if clues.chance(column) > _LIKELY), None)
    own = [column for column in best.made if clues.chance(column) > _LIKELY]
    if wrong := next(iter(own), wrong):
        counterpart = clues.counterparts[wrong].column
    else:
        wrong, counterpart = python.ways[finding][0][-1], r.ways[finding][0][-1]
    counterpart = _nearest_turn(r, counterpart, wrong)
    is_own = wrong in best.made
    unchecked = {wrong, *filter(python.is_lacking, python.ancestors(wrong))}
    others = [c for chance, c in rivals if chance > _POSSIBLE or unchecked.intersection(c.made)]
    original = None if is_own else clues.translation.original(best.statement)
    forms = _form(counterpart), _form(wrong)
    in_r, in_python = r.ways[finding][0], python.ways[finding][0]
    if (
        counterpart in in_r
        and wrong in in_python
        and _gap(in_r[0], in_python[0]) < _gap(counterpart, wrong)
    ):
        # The rows were put in the same order only later.
        forms = _form(in_r[0]), _form(in_python[0])
    return Origin(
        original.steps[-1] if original else counterpart.observation,
        wrong.observation if is_own else _step(clues, best),
        *forms,
        None if is_own else wrong.observation,
        tuple(sorted((_step(clues, other) for other in others[:_MOST_NAMED]), key=_moment)),
        r.steps_of([counterpart, *r.ancestors(counterpart)]),
        python.steps_of([wrong, *python.ancestors(wrong)]),
        tie=find_tie(r, python, counterpart, wrong),
    )


def _gap(r: TracedColumn, python: TracedColumn) -> float:
    columns = r.content, python.content
    if not all(column.is_number for column in columns) or r.size != python.size:
        return nan
    if r.is_sample or python.is_sample:
        return nan
    return float(np.nansum(np.abs(columns[0].numbers - columns[1].numbers)))


def _nearest_turn(r: Suspects, in_r: TracedColumn, python: TracedColumn) -> TracedColumn:
    """The two programs may go through their groups in different orders."""
    if (
        in_r.size > 1
        or python.size > 1
        or in_r.observation.iteration
        or not python.content.is_number
    ):
        return in_r
    turns = (
        column
        for observation in r.program.turns(in_r.observation)
        for column in r.program.columns(observation)
    )
    rivals = [column for column in turns if column.name == in_r.name and column.size == 1]
    return min([in_r, *rivals], key=lambda column: abs(column.weight - python.weight))


def _step(clues: Clues, candidate: Candidate) -> Observation:
    """The one of its steps that stands for it."""
    first = clues.first(candidate)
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
