"""Which random draws each value of a program depends on."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property

import numpy as np

from pyport.comparison.forms import Model
from pyport.matching.columns import TracedColumn, digits_of
from pyport.matching.program import Program
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

# For draws of which nothing is known but that they were made.
UNSEEN = -1
# Two simulations of one quantity often share three or four digits, and never this many.
_NO_CHANCE_DIGITS = 7
# Up to this many numbers may each be a count among up to so many draws.
_FEW, _MOST_COUNTED = 12, 100_000

Numbers = frozenset[int]
_NONE: Numbers = frozenset()


class Flow:
    """The draws behind each observation, as indexes of R's sources or of the port's requests."""

    def __init__(self, program: Program) -> None:
        self.program, self.trace = program, program.trace
        self.is_settled = cache(self._is_settled)

    def behind(self, observation: Observation | None) -> Numbers:
        return self._behind[observation.index] if observation else _NONE

    def open_behind(self, observation: Observation | None) -> Numbers:
        """The draws behind an observation, stopping at any value that both programs have."""
        return self._open[observation.index] if observation else _NONE

    def unconfirmed_behind(self, observation: Observation | None) -> Numbers:
        """As `open_behind`, but agreement within the drawing statement does not stop the search."""
        return self._unconfirmed[observation.index] if observation else _NONE

    @cached_property
    def _behind(self) -> list[Numbers]:
        return self._spread(lambda step: False)

    @cached_property
    def _open(self) -> list[Numbers]:
        return self._spread(self.is_settled)

    @cached_property
    def _unconfirmed(self) -> list[Numbers]:
        sites = {own.site for first in self._firsts.values() for own in self._statement(first)}
        return self._spread(lambda step: step.site not in sites and self.is_settled(step))

    def _spread(self, stops: Callable[[Observation], bool]) -> list[Numbers]:
        found: list[Numbers] = []
        for step in self.trace.observations:
            numbers = frozenset(step.draws or [UNSEEN] * step.random)
            for at in step.reads:
                numbers = found[at] if numbers <= found[at] else numbers | found[at]
            found.append(_NONE if numbers and stops(step) else numbers)
        return found

    def _is_settled(self, step: Observation) -> bool:
        """Whether the other program has this step's value too, to more digits than chance gives."""
        program, is_model = self.program, isinstance(step.value, Model)
        columns = program.defining_columns(step) if is_model else program.columns(step)
        if step.role is Role.CONDITION or not all(
            self._is_reproduced(c, is_model) for c in columns
        ):
            return False
        return is_no_chance(columns)

    def _is_reproduced(self, column: TracedColumn, in_any_order: bool) -> bool:
        program = self.program
        return any(
            (in_any_order or column.equals(equal, program.rtol, in_order=True))
            and min(_digits(column), _NO_CHANCE_DIGITS) <= _digits(equal)
            for equal in program.equal_columns(column)
        )

    @cached_property
    def _firsts(self) -> dict[int, Observation]:
        return {n: step for step in self.trace.observations[::-1] for n in step.draws}

    def statement(self, number: int) -> list[Observation]:
        """What was observed from a first draw to the end of its statement."""
        return [*self._statement(self._firsts[number])] if number in self._firsts else []

    def _statement(self, step: Observation) -> Iterator[Observation]:
        yield step
        while step.kind is Kind.STEP and (readers := self.program.readers[step.index]):
            site, reader = step.site, self.trace[readers[0]]
            is_around = reader.site.line <= site.last_line and site.line <= reader.site.last_line
            if reader.site.unit != site.unit or not is_around:
                return
            yield (step := reader)


def is_no_chance(columns: list[TracedColumn]) -> bool:
    """Whether two simulations would never both give these values."""
    return sum(map(_digits, columns)) >= _NO_CHANCE_DIGITS


def _digits(column: TracedColumn) -> float:
    """The digits of information in a column: in its values, or in their order."""
    content = column.content
    if content.is_number and column.size <= _FEW:
        return sum(_digits_of_number(own, column.error) for own in {*column.ordered.tolist()})
    values = content.numbers if content.is_number else content.keys
    counts = np.unique(values, return_counts=True)[1]
    return max(column.digits, float(counts @ np.log10(counts.sum() / counts)))


def _digits_of_number(value: float, error: float) -> float:
    """The digits of information in a number. 17/60 has many decimals, but may well recur."""
    digits = digits_of(value, error)
    ratio = Fraction(value).limit_denominator(_MOST_COUNTED) if digits else None
    is_share = ratio and math.isclose(ratio, value, rel_tol=1e-14)
    return min(digits, math.log10(abs(ratio.numerator))) if ratio and is_share else digits
