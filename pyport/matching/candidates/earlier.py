"""The pairs that were made on one data set, as candidates on another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pyport.comparison.result import count_of
from pyport.comparison.sides import Sides, in_order
from pyport.matching.assignment import Assignment, Evidence, Pair, PairedBy
from pyport.matching.cells import Cell, Cells, split_fits
from pyport.matching.judge import Assembled, Columns, Judge, Lacking, Scope, Whole
from pyport.sources.site import Site
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation, Trace


class Place(NamedTuple):
    """Identifies a value across data sets: by its code, or for a variable or file by name alone."""

    kind: Kind
    name: str
    site: Site | None = None


def place_of(observation: Observation, trace: Trace) -> Place:
    name = (
        observation.name.partition(".")[0]
        if observation.name not in trace.variables
        else observation.name
    )
    finals = trace.variables.get(name), trace.main_variables.get(name)
    is_named = observation.kind is Kind.WRITTEN or observation.index in finals
    return Place(observation.kind, observation.name, None if is_named else observation.site)


def places_of(sides: Sides[Cells]) -> Sides[Place]:
    return sides.map(lambda cells: place_of(cells.observation, cells.graph.program.trace))


@dataclass(frozen=True)
class Earlier:
    """What was learned on the first data set: the agreeing `pairs`, and R's `places`."""

    pairs: Sequence[Pair]
    places: frozenset[Place]


class _Turns:
    """One program's observations grouped by `Place`, in the order in which they were made."""

    def __init__(self, cells: Cells) -> None:
        self.graph, trace = cells.graph, cells.graph.program.trace
        self._found: dict[Place, list[Observation]] = {}
        self._turns: dict[tuple[int, str], int] = {}
        for observation in trace.observations:
            for part in dict.fromkeys([observation, *split_fits(observation)]):
                turns = self._found.setdefault(place_of(part, trace), [])
                self._turns[part.index, part.name] = len(turns)
                turns.append(part)

    def at(self, place: Place) -> list[Observation]:
        return self._found.get(place, [])

    def turn(self, observation: Observation) -> int | None:
        return self._turns.get((observation.index, observation.name))


class Again:
    """Proposes the earlier pairs again on other data. `parted` collects those that were chance."""

    def __init__(self, earlier: Earlier, assignment: Assignment, judge: Judge) -> None:
        self._earlier, self._assignment, self._judge = earlier, assignment, judge
        self._groups: dict[Sides[Place], list[Pair]] = {}
        for pair in earlier.pairs:
            self._groups.setdefault(places_of(pair.sides), []).append(pair)
        self._listed = assignment.cells.map(
            lambda side: {(c.observation.index, c.observation.name): c for c in side}
        )
        self._differing: list[tuple[Pair, bool]] = []
        self._spare: list[tuple[int, list[Cells], list[Cells]]] = []
        self.parted: set[Sides[Place]] = set()

    def admits(self, pair: Pair) -> bool:
        """Whether to allow a candidate. A new pair may differ only if mapped, or new to R."""
        places = places_of(pair.sides)
        is_known = places in self._groups or places.r not in self._earlier.places
        return (
            pair.agrees
            or pair.evidence.by is PairedBy.MAP
            or (is_known and places not in self.parted)
        )

    def were_paired(self, sides: Sides[Cells]) -> bool:
        return places_of(sides) in self._groups

    def agreeing(self) -> Iterator[Pair]:
        if not (self._earlier.pairs and all(self._assignment.cells)):
            return
        then = self._earlier.pairs[0].sides.map(_Turns)
        now = self._assignment.cells.map(lambda side: _Turns(side[0]))
        for places, pairs in self._groups.items():
            for old, sides in self._successors(places, pairs, then, now):
                if (scope := _scope(old, sides)) is None:
                    continue
                pair = replace(old, sides=sides, scope=scope, outcome=self._judge(sides, scope))
                if pair.agrees:
                    yield from [pair] * pair.outcome.result.ok
                elif not _was_by_the_way(old):
                    self._differing.append((pair, len(pairs) > 1))

    def _successors(
        self, places: Sides[Place], pairs: list[Pair], then: Sides[_Turns], now: Sides[_Turns]
    ) -> Iterator[tuple[Pair, Sides[Cells]]]:
        """Yield each earlier pair with the values that its code gives on this data set."""
        counts = [len(own.at(place)) for own, place in zip(then, places, strict=True)]
        r, python = ([self._cells(at, o, now[at]) for o in now[at].at(places[at])] for at in (0, 1))
        if counts == [len(r), len(python)]:
            for pair in pairs:
                turns = [own.turn(c.observation) for own, c in zip(then, pair.sides, strict=True)]
                if turns[0] is not None and turns[1] is not None:
                    yield pair, Sides(r[turns[0]], python[turns[1]])
        elif counts == [len(pairs)] * 2 and pairs[0].is_direct:
            yield from ((pairs[0], Sides(*both)) for both in zip(r, python, strict=False))
            if len(r) != len(python):
                self._spare.append((0, r, python) if len(r) > len(python) else (1, python, r))

    def _cells(self, side: int, observation: Observation, turns: _Turns) -> Cells:
        listed = self._listed[side].get((observation.index, observation.name))
        return listed or self._assignment.step(Cells(observation, turns.graph))

    def differing(self) -> Iterator[Pair]:
        """Yield the earlier pairs that now differ, except those that have found better partners."""
        for side, more, fewer in self._spare:
            lone = [own for own in more if not self._assignment.pairs_of(own, direct=True)]
            if lone and fewer:
                languages = in_order(side, len(more), len(fewer))
                scope = Lacking(
                    f"R shows {count_of(languages.r, 'value')} here, and Python {languages.python}"
                )
                sides, evidence = (
                    in_order(side, lone[0], fewer[-1]),
                    Evidence(PairedBy.VALUE, "they agree on your data"),
                )
                yield Pair(sides, scope, self._judge(sides, scope), evidence, overrules=True)
        for pair, is_one_of_several in self._differing:
            r, python = (self._is_placed(pair, side) for side in (0, 1))
            is_named = pair.evidence.by in (PairedBy.MAP, PairedBy.NAME)
            if is_one_of_several and (
                (r and python) or (isinstance(pair.scope, Sides) and (r or python))
            ):
                continue  # they come in another order
            if (
                not is_named
                and not is_one_of_several
                and (r or python or not pair.sides.python.is_result)
            ):
                self.parted.add(places_of(pair.sides))
            else:
                yield replace(pair, overrules=True)

    def _is_placed(self, pair: Pair, side: int) -> bool:
        """Whether all the compared cells on one side of the pair are paired with another result."""
        cells, chosen = pair.sides[side], pair.outcome.cells[side]
        if not cells.size or not self._assignment.pairs_of(cells, direct=True):
            return False
        covered = self._assignment.covered(cells, direct=True)
        return bool(covered[cells.essential if chosen is None else chosen].all())


def _was_by_the_way(old: Pair) -> bool:
    """Whether it only found a place for one cell of a port's table, in a detail that R never shows.

    Nothing but its value spoke for that, and no verdict on R's result rests on it.
    """
    if not (old.repeats and isinstance(old.scope, Sides)) or old.sides.python.is_number:
        return False
    return not old.sides.r.essential[old.scope.r.position]


def _scope(old: Pair, sides: Sides[Cells]) -> Scope | None:
    """The earlier pair's scope, moved to the new values. None if it no longer applies."""
    if isinstance(old.scope, Assembled):
        return None  # the panels of figures are paired anew
    if isinstance(old.scope, Sides):
        r, python = map(_same_cell, old.scope, sides)
        return Sides(r, python) if r and python else None
    is_as_wide = all(
        len(a.columns) == len(b.columns) for a, b in zip(old.sides, sides, strict=True)
    )
    return Whole.IN_ANY_LAYOUT if isinstance(old.scope, Columns) and not is_as_wide else old.scope


def _same_cell(old: Cell, cells: Cells) -> Cell | None:
    """Find a cell in the new value, by its labels or by its position in a table as long."""
    if old.cells.is_number:
        return Cell(cells) if cells.is_number else None
    names = [column.name for column in cells.columns]
    if names != [column.name for column in old.cells.columns]:
        return None
    column, length = old.column, len(cells.columns[old.column])
    is_as_long = length == len(old.cells.columns[column])
    rows: Iterable[int] = [old.row] if is_as_long else ()
    rows = [*rows, *range(length if old.row_key else 0)]
    return next(
        (own for row in rows if (own := Cell(cells, column, row)).row_key == old.row_key), None
    )
