"""Pair fits by the data they are fitted on, so that a wrong model is a difference."""

from dataclasses import replace

from pyport.comparison.forms import TEST, Grid, Model
from pyport.comparison.labels import INTERCEPT, canonical, texts
from pyport.comparison.sides import Sides
from pyport.matching.assignment import Assignment
from pyport.matching.candidates.signs import HALF, Signs
from pyport.matching.cells import Cells, split_fits
from pyport.matching.dataflow import Graph
from pyport.matching.program import Reproduced
from pyport.matching.vocabulary import key, key_text

_MOST_FITS = 100
_FEW_TURNS = 6


def fits_among_steps(assignment: Assignment, graph: Graph) -> list[Cells]:
    """The port's distinct fits that are not results."""
    shown = {cells.identity for cells in assignment.results.python if cells.is_model}
    found: dict[object, Cells] = {}
    for step in graph.program.trace.observations:
        if len(found) >= _MOST_FITS:
            break
        for part in split_fits(step):
            if not isinstance(part.value, Model):
                continue
            fit = assignment.step(Cells(part, graph))
            earlier = found.get(fit.identity)
            is_new = earlier is None or (fit.variable and not earlier.variable)
            if is_new and fit.identity not in shown:
                found[fit.identity] = fit
    return [*found.values()]


def fit_signs(
    sides: Sides[Cells], signs: Signs, explained: Sides[bool], is_alone: bool
) -> tuple[Signs, bool] | None:
    """The evidence that two models are a pair, and whether it is enough. None if they can't be.

    `is_alone` says that R has no other unpaired model of this kind.
    """
    r, python = models = sides.map(_model)
    if r.family != python.family or explained.r:
        return None
    outcomes = models.map(
        lambda model: {*key_text(canonical(model.outcome)).split()} - {"y", "log"}
    )
    is_same_outcome = bool(outcomes.r & outcomes.python)
    is_other_outcome = all(outcomes) and not is_same_outcome
    terms = _shared_terms(sides)
    signs = replace(signs, labels=terms or 0, inputs=max(signs.inputs, HALF * is_same_outcome))
    if explained.python:
        # R shows the same estimates with other errors, or the port fits one model in two places.
        is_evident = signs.values >= HALF or (signs.is_in_place and not is_other_outcome)
        return (signs, True) if is_evident else None
    if r.family == TEST:
        is_alike = signs.is_computed_alike or (
            is_alone and signs.inputs > 0 and signs.operation >= HALF
        )
        is_evident = signs.values > 0 or signs.is_in_place or is_alike
    elif is_other_outcome:
        is_evident = terms == 1 and (signs.is_near or signs.name >= HALF)
    else:
        is_alike = signs.is_near or signs.inputs == 1 if terms is None else terms >= HALF
        is_evident = (
            signs.values >= HALF
            or terms == 1
            or (signs.inputs > 0 and (is_alike or signs.is_in_place or signs.name > HALF))
        )
    if _is_one_of_many(sides.python) and not sides.r.observation.iteration:
        is_evident = is_evident and (signs.values >= HALF or terms == 1)
    return (signs, is_evident) if is_evident or signs.inputs or terms else None


def _is_one_of_many(fit: Cells) -> bool:
    """Whether the fit is one of many from one statement, as in a stepwise search."""
    return not fit.is_result and fit.graph.program.fits_made[fit.observation.site] > _FEW_TURNS


def is_in_both(fit: Cells) -> bool:
    """Whether R has this fit too, if only up to the noise in an estimate that is 0."""
    program = fit.graph.program
    own = (c for c in program.columns(fit.observation) if c.name in ("coefficients", "std_errors"))
    found = [*map(program.reproduced, own)] or [program.wholly_reproduced(fit.observation)]
    return min(found) is Reproduced.YES


def _model(cells: Cells) -> Model:
    assert isinstance(cells.observation.value, Model)
    return cells.observation.value


def _shared_terms(sides: Sides[Cells]) -> float | None:
    """The share of data columns that two fits' terms have in common. None if one has no labels."""
    names = sides.r.graph.program.column_names | sides.python.graph.program.column_names
    r, python = sides.map(lambda cells: [_column_in(term, names) for term in _terms(_model(cells))])
    if not (r and python):
        return None
    shared = len({*r} & {*python}) / len({*r} | {*python})
    return min(shared, len(r) / len(python), len(python) / len(r))


def _terms(model: Model) -> list[str]:
    grid = model.fields.get("coefficients")
    labels = grid.labels[0] if isinstance(grid, Grid) and grid.labels else None
    terms = () if labels is None else map(key, texts(labels))
    return [term for term in terms if term != INTERCEPT and not term.isdecimal()]


def _column_in(term: str, names: frozenset[str]) -> frozenset[str]:
    """The data columns that a term is made of, ignoring levels and functions in its label."""
    found = set()
    for word in key_text(term).split():
        starts = (word[:end] for end in range(len(word), 0, -1))
        found.add(
            next((start for start in starts if start in names and (start == word or start[1:])), "")
        )
    return frozenset(found - {""}) or frozenset([term])
