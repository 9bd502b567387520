"""Choose the statements of the port that explain its differing results."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, nan

import numpy as np

from pyport.comparison.forms import Grid
from pyport.matching.findings import Finding, Origin
from pyport.matching.locating.clues import Candidate, Clues
from pyport.matching.locating.suspects import Suspects, in_order
from pyport.matching.locating.ties import find_tie
from pyport.matching.locating.weights import CLUES, weighed
from pyport.matching.pieces import Piece
from pyport.trace.model import Observation

_MOST_MISTAKES = 8
_MOST_NAMED = 4
_MARGIN = 2
_LIKELY, _POSSIBLE = 0.3, 0.08


def find_origins(r: Suspects, python: Suspects) -> Iterator[tuple[Origin, list[Finding]]]:
    """Each with the results that it explains. The surest comes first."""
    findings = list(python.ways)
    if drawn := [f for f in findings if _draws(r, f) and _draws(python, f)]:
        first = [
            min((s for f in drawn for s in _draws(side, f)), key=_moment) for side in (r, python)
        ]
        yield Origin(first[0], first[1], None, None, random=True), drawn
        findings = [finding for finding in findings if finding not in drawn]
    if not findings:
        return
    if drawn:
        r, python = (
            Suspects(side.lineage, {f: side.ways[f] for f in findings}, side is r)
            for side in (r, python)
        )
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


def _moment(seen: Observation) -> int:
    return seen.index


def _draws(side: Suspects, finding: Finding) -> list[Observation]:
    return [step for step in side.steps_of(side.regions[finding]) if step.random]


def _origin(
    clues: Clues, best: Candidate, rivals: list[tuple[float, Candidate]], finding: Finding
) -> Origin:
    r, python = clues.r, clues.python
    # The earliest value from here on that R has a counterpart of, or else the result itself.
    later = in_order(python.descendants([*best.made, *best.fed]))
    wrong = next((piece for piece in later if clues.chance(piece) > _LIKELY), None)
    own = [piece for piece in best.made if clues.chance(piece) > _LIKELY]
    if wrong := next(iter(own), wrong):
        counterpart = clues.counterparts[wrong].piece
    else:
        wrong, counterpart = python.ways[finding][0][-1], r.ways[finding][0][-1]
    counterpart = _nearest_turn(r, counterpart, wrong)
    is_own = wrong in best.made
    unchecked = {wrong, *filter(python.is_lacking, python.ancestors(wrong))}
    others = [c for chance, c in rivals if chance > _POSSIBLE or unchecked.intersection(c.made)]
    original = None if is_own else clues.translation.original(best.statement)
    forms = _form(counterpart), _form(wrong)
    theirs, ours = r.ways[finding][0], python.ways[finding][0]
    if (
        counterpart in theirs
        and wrong in ours
        and _gap(theirs[0], ours[0]) < _gap(counterpart, wrong)
    ):
        # The rows were put in the same order only later.
        forms = _form(theirs[0]), _form(ours[0])
    return Origin(
        original.steps[-1] if original else counterpart.seen,
        wrong.seen if is_own else _step(clues, best),
        *forms,
        None if is_own else wrong.seen,
        tuple(sorted((_step(clues, other) for other in others[:_MOST_NAMED]), key=_moment)),
        r.steps_of([counterpart, *r.ancestors(counterpart)]),
        python.steps_of([wrong, *python.ancestors(wrong)]),
        tie=find_tie(r, python, counterpart, wrong),
    )


def _gap(theirs: Piece, ours: Piece) -> float:
    columns = theirs.column, ours.column
    if not all(column.is_number for column in columns) or theirs.size != ours.size:
        return nan
    if theirs.is_sample or ours.is_sample:
        return nan
    return float(np.nansum(np.abs(columns[0].numbers - columns[1].numbers)))


def _nearest_turn(r: Suspects, theirs: Piece, ours: Piece) -> Piece:
    """The two programs may go through their groups in different orders."""
    if theirs.size > 1 or ours.size > 1 or theirs.seen.iteration or not ours.column.is_number:
        return theirs
    turns = (piece for seen in r.program.turns(theirs.seen) for piece in r.program.pieces(seen))
    rivals = [piece for piece in turns if piece.name == theirs.name and piece.size == 1]
    return min([theirs, *rivals], key=lambda piece: abs(piece.weight - ours.weight))


def _step(clues: Clues, candidate: Candidate) -> Observation:
    """The one of its steps that stands for it."""
    first = clues.first(candidate)
    start = first.seen.index if first and first in candidate.made else candidate.steps[0].index
    statement = candidate.statement
    whole = (s for s in statement.steps if s.index >= start and s.site == statement.site)
    return next(whole, candidate.steps[0])


def _form(piece: Piece) -> Grid:
    value = piece.seen.value
    if isinstance(value, Grid) and value.vector.values.size == piece.size and not piece.seen.rows:
        return replace(value, vector=replace(value.vector, display_error=None))
    return Grid(piece.column.vector, (None,))
