"""Candidate pairs whose values differ. The size of the difference plays no part.

An evident pair becomes a difference, and a doubtful one only a suggestion.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pyport.comparison.sides import Sides, in_order
from pyport.matching.assignment import Assignment, Pair
from pyport.matching.candidates.fits import fit_signs, fits_among_steps, is_in_both
from pyport.matching.candidates.in_tables import leftover_columns, numbers_in_tables, open_columns
from pyport.matching.candidates.intervals import intervals
from pyport.matching.candidates.mislabelled import mislabelled
from pyport.matching.candidates.signs import (
    HALF,
    SAME,
    Proposal,
    SignsOf,
    are_made_alike,
    are_other_tables,
    made_columns,
    share_a_column_name,
    shared_values,
)
from pyport.matching.cells import Cell, Cells
from pyport.matching.dataflow import Graph
from pyport.matching.judge import Columns, Judge, Whole
from pyport.matching.program import Reproduced, has_values
from pyport.matching.row_order import is_cut
from pyport.matching.vocabulary import bare, label_of, meaning, statistic_named
from pyport.trace.kinds import Kind

# With more candidates than this, each result meets only those at about its own place.
_ALL_PAIRS, _WINDOW = 2500, 3


class UnequalValues:
    def __init__(self, assignment: Assignment, judge: Judge) -> None:
        self._assignment, self._judge, self._signs = assignment, judge, SignsOf(assignment)
        self._kinds_of_fits = Counter[frozenset[str]]()  # of R's unpaired fits

    def candidates(self, labelled_alike: list[Sides[Cells]]) -> Iterator[Pair]:
        left = self._left()
        self._kinds_of_fits.update(self._signs.operations(c) for c in left.r if c.is_model)
        for sides in _meetings(left):
            if (
                sides.r.is_single != sides.python.is_single
                or sides.r.is_text != sides.python.is_text
            ):
                continue
            if (namesake := self._assignment.suggestions.get(sides.r)) and namesake.sides == sides:
                continue
            if sides.r.is_single:
                yield from self._pairs(self._singles(sides, sides in labelled_alike))
            elif all(pair.sides != sides for pair in self._assignment.pairs_of(sides.r, True)):
                yield from self._pairs(self._wholes(sides))
        yield from self._pairs(numbers_in_tables(self._assignment, self._signs, left))
        overruling = (
            *intervals(self._assignment),
            *leftover_columns(self._assignment),
            *mislabelled(self._assignment, labelled_alike),
        )
        yield from (replace(pair, overrules=True) for pair in self._pairs(iter(overruling)))

    def _left(self) -> Sides[list[Cells]]:
        """The results not yet paired with a result, and the port's steps that may stand for one."""
        assignment = self._assignment
        r, python = assignment.results.map(
            lambda side: [
                c for c in side if has_values(c.observation) and assignment.is_open(c, True)
            ]
        )
        if not assignment.cells.python:
            return Sides(r, python)
        graph = assignment.cells.python[0].graph
        names = {bare(cells.observation.name) for cells in r}
        steps = [
            assignment.step(Cells(step, graph))
            for (_, name), values in graph.program.assignments.items()
            for step in (
                {step.site: step for step in values}.values() if bare(name) in names else ()
            )
            if has_values(step) and graph.program.wholly_reproduced(step) is not Reproduced.YES
        ]
        steps += self._made_alike(r, graph)
        steps += fits_among_steps(assignment, graph) if any(cells.is_model for cells in r) else []
        python = [*dict.fromkeys([*python, *(c for c in steps if not assignment.pairs_of(c))])]
        return Sides(r, sorted(python, key=lambda cells: cells.observation.index))

    def _made_alike(self, in_r: list[Cells], graph: Graph) -> list[Cells]:
        """For each table of R's that the port lacks, its last step with the same new columns."""
        if not (lacking := [c for c in in_r if made_columns(c) and _has_own_column(c)]):
            return []
        steps = (s for s in graph.program.trace.of_kind(Kind.ASSIGNED) if not s.iteration)
        tables = [self._assignment.step(Cells(step, graph)) for step in steps][::-1]
        tables = [cells for cells in tables if made_columns(cells) and _has_own_column(cells)]
        found = (next((p for p in tables if are_made_alike(Sides(r, p))), None) for r in lacking)
        return [*filter(None, found)]

    def _pairs(self, proposals: Iterator[Proposal]) -> Iterator[Pair]:
        for sides, scope, signs, is_evident in proposals:
            outcome = self._judge(sides, scope)
            # What the port drew at random is hardly meant for what R computed without.
            r, python = (c.observation.index in c.graph.program.drawn for c in sides)
            is_evident = is_evident and (r or not python or signs.name >= SAME or signs.values > 0)
            if outcome.kinds == {"shape"} and max(signs.name, signs.operation) < HALF:
                # No cell was held against another, and any two views of the data share some.
                is_evident = is_evident and signs.is_in_place
            if outcome.result.differences or (outcome.result.ok and is_evident):
                yield Pair(sides, scope, outcome, signs.evidence(is_evident, outcome.result.ok))

    def _explained(self, sides: Sides[Cells]) -> Sides[bool]:
        """For each side, whether all its cells are paired, if only with steps or repeats."""
        return sides.map(lambda cells: not self._assignment.is_open(cells))

    def _has_estimates(self, fit: Cells) -> bool:
        """Whether all of a fit's estimates are paired, so that no differing fit is meant for it."""
        covered = self._assignment.covered(fit)
        spans = zip(fit.parts, fit.starts, fit.starts[1:], strict=False)
        found = [covered[a:b].all() for part, a, b in spans if part.field == "coefficients"]
        return bool(found) and all(found)

    def _singles(self, sides: Sides[Cells], is_labelled_alike: bool) -> Iterator[Proposal]:
        r, python = sides
        if not (python.is_result or bare(r.observation.name) == bare(python.observation.name)):
            return
        if r.is_text and not _choose_from_the_same_words(sides):
            return
        signs, explained = self._signs(sides), self._explained(sides)
        statistics = sides.map(lambda cells: statistic_named(cells.observation))
        is_named = signs.name >= SAME and (is_labelled_alike or signs.inputs or signs.neighbours)
        is_alike = signs.name >= HALF or signs.operation >= HALF
        if any(explained):
            # Having held the right number does not excuse showing another in its place.
            is_same_work = signs.inputs == signs.operation == 1 and not explained.python
            is_evident = is_named or is_same_work or (is_alike and signs.is_in_place)
        elif all(statistics) and statistics.r != statistics.python:
            # In code, one statistic may be a mistake for another. Under a label, it was meant.
            is_said = any(label_of(cells.observation) for cells in sides)
            is_evident = is_named or (signs.operation >= HALF and signs.is_in_place and not is_said)
        else:
            is_evident = (
                is_named
                or signs.is_computed_alike
                or (signs.name >= HALF and (signs.is_near or signs.operation >= HALF))
                or (signs.values > 0 and signs.neighbours > 0)
            )
        if is_evident or (not any(explained) and (signs.name >= HALF or signs.is_near)):
            is_numbers = r.is_number and python.is_number
            scope = sides.map(Cell) if is_numbers else Whole.IN_ANY_LAYOUT
            yield sides, scope, signs, bool(is_evident)

    def _wholes(self, sides: Sides[Cells]) -> Iterator[Proposal]:
        (r, python), explained = sides, self._explained(sides)
        if r.is_model and python.is_model:
            is_alone = self._kinds_of_fits[self._signs.operations(r)] == 1
            if self._has_estimates(r) and not shared_values(sides):
                return
            if not python.is_result and is_in_both(python) and shared_values(sides) < HALF:
                return
            if found := fit_signs(sides, self._signs.of_tables(sides), explained, is_alone):
                yield sides, Whole.IN_ANY_LAYOUT, *found
            return
        is_namesake = bare(r.observation.name) == bare(python.observation.name)
        is_namesake = is_namesake and not are_other_tables(sides)
        is_made_alike = are_made_alike(sides)
        if not (r.table and python.table and (python.is_result or is_namesake or is_made_alike)):
            return
        if python.is_model and r.graph.program.wholly_reproduced(r.observation) is Reproduced.YES:
            return
        signs = self._signs.of_tables(sides)
        shapes = [sorted((table.length, len(table.values))) for table in (r.table, python.table)]
        has_model = r.is_model or python.is_model
        is_same_shape = (
            r.table.length == python.table.length if has_model else shapes[0] == shapes[1]
        )
        is_as_long = (r.observation.rows or r.table.length) == (
            python.observation.rows or python.table.length
        )
        rest = self._rest(sides) if is_as_long else None
        is_same_shape = is_same_shape or bool(rest)
        is_named, is_labelled = signs.name >= SAME, signs.labels >= HALF
        # Rows alone say little: a fit's estimates have the labels of their errors.
        is_placed = signs.is_in_place or (
            signs.is_near and signs.inputs >= HALF and min(shapes[0]) > 1
        )
        if is_made_alike and is_labelled and not any(explained):
            is_evident = True
        elif explained.python:
            is_alike = is_labelled or (is_same_shape and (rest or signs.operation >= HALF))
            is_evident = is_named or (is_alike and signs.is_in_place)
        elif explained.r or any(map(is_cut, sides)):
            # Any two views of the same data have the same columns, and some of the same values.
            is_alike = is_labelled or is_same_shape
            is_same_work = signs.operation >= HALF and (signs.inputs == 1 or signs.is_in_place)
            is_evident = is_named or (is_alike and (is_same_work or signs.values >= HALF))
        else:
            is_evident = (
                (
                    (is_named or signs.values >= HALF)
                    and (is_same_shape or is_labelled or is_as_long)
                )
                or (signs.labels >= SAME and signs.is_in_place)
                or (signs.is_computed_alike and (is_same_shape or is_labelled))
                or (is_labelled and (signs.values > 0 or (is_same_shape and is_placed)))
            )
        is_likely = (
            not (any(explained) or is_cut(python) > is_cut(r))
            and signs.inputs > 0
            and (is_labelled or is_same_shape)
        )
        if is_evident or is_likely:
            yield sides, rest or Whole.IN_ANY_LAYOUT, signs, bool(is_evident)

    def _rest(self, sides: Sides[Cells]) -> Columns | None:
        """Pair a narrow table's columns with a wider one's unpaired columns, or a fit's first."""
        if share_a_column_name(sides) and not any(cells.is_model for cells in sides):
            return None  # their names say which columns belong together
        for side, (whole, part) in enumerate((sides, sides[::-1])):
            is_begun = bool(self._assignment.pairs_of(whole, True))
            rest = open_columns(self._assignment, whole) if is_begun or whole.is_model else []
            is_bare = whole.is_model and not any(meaning(column.name) for column in part.columns)
            rest = rest[: len(part.columns)] if is_bare else rest
            if not part.is_model and len(rest) == len(part.columns) < len(whole.columns):
                return Columns(tuple(in_order(side, at, own) for own, at in enumerate(rest)))
        return None


def _has_own_column(cells: Cells) -> bool:
    program = cells.graph.program
    return not all(map(program.equal_columns, program.defining_columns(cells.observation)))


def _meetings(left: Sides[list[Cells]]) -> Iterator[Sides[Cells]]:
    r, python = left
    for at, cells in enumerate(r):
        width = max(_WINDOW, _ALL_PAIRS // len(r))
        middle = at * len(python) // len(r)
        yield from (
            Sides(cells, other) for other in python[max(middle - width, 0) : middle + width]
        )


def _choose_from_the_same_words(sides: Sides[Cells]) -> bool:
    """Whether each text uses only words that the other program has. Others may be messages."""
    return all(
        cells.graph.other.program.vocabulary.issuperset(column.keys)
        for cells in sides
        for column in (cells.table.columns if cells.table else ())
    )
