"""Follow steps of the two programs through the turns of their loops."""

from collections.abc import Iterator
from itertools import islice

from pyport.diagnosis.locating.suspects import Suspects
from pyport.matching.columns import DISTINCTIVE_DIGITS, TracedColumn

_FEWEST_EQUAL_TURNS = 2
_MOST_PLACES = 200

Columns = tuple[TracedColumn, TracedColumn]  # R's, and the port's


def earliest_wrong_turn(columns: Columns, r: Suspects, python: Suspects) -> Columns:
    """The same two steps in the first turn in which the port's value is wrong."""
    in_r, in_python = _turns(r, columns[0]), _turns(python, columns[1])
    if len(in_r) != len(in_python):
        return columns
    earlier = islice(zip(in_r, in_python, strict=True), in_python.index(columns[1]))
    return next(((a, b) for a, b in earlier if python.is_lacking(b) and a in r.parents), columns)


def partings(r: Suspects, python: Suspects) -> Iterator[Columns]:
    """Yield steps that are equal turn by turn and then differ, at the turn where they part.

    The port's value is then wrong even if R has it somewhere else.
    """
    steps = python.program.trace.observations
    places = {(step.site, step.name): step for step in reversed(steps) if step.iteration}
    in_python = [
        _turns(python, column)
        for step in sorted(places.values(), key=lambda step: -step.index)[:_MOST_PLACES]
        for column in python.program.columns(step)[:1]
    ]
    for in_r in (_turns(r, column) for column in r.leading if column.observation.iteration):
        # Of those that follow R equally far the last is meant, as a value is before its cap.
        rivals = (own for own in in_python if len(own) == len(in_r))
        counts = ((_count_equal(in_r, own, r.program.rtol), own) for own in rivals)
        count, own = max(counts, key=lambda found: found[0], default=(0, in_r))
        digits = {column.weight: column.digits for column in own[:count]}
        is_evident = (
            len(digits) >= _FEWEST_EQUAL_TURNS and sum(digits.values()) > DISTINCTIVE_DIGITS
        )
        if is_evident and count < len(own):
            yield in_r[count], own[count]


def _turns(side: Suspects, column: TracedColumn) -> list[TracedColumn]:
    steps = side.program.turns(column.observation)
    return [own for step in steps for own in side.program.columns(step) if own.name == column.name]


def _count_equal(r: list[TracedColumn], python: list[TracedColumn], rtol: float) -> int:
    """The number of turns, from the first, in which the two are equal."""
    pairs = enumerate(zip(r, python, strict=True))
    return next((at for at, (a, b) in pairs if not a.equals(b, rtol, in_order=True)), len(r))
