"""The signs that two values are a pair, and what each of them weighs."""

from dataclasses import dataclass, replace

from pyport.comparison.sides import Sides
from pyport.matching.assignment import Evidence, PairedBy
from pyport.matching.cells import Cells
from pyport.matching.judge import Scope

# A sign that runs from 0 to 1 holds from HALF on, and two names are one from SAME on.
HALF, SAME = 0.5, 0.8
# Values are distinctive if they would be equal by accident less often than this.
CHANCE = 0.01
# A point is about a factor of e in the odds, among ports with mistakes and ports of only a part.
_POINTS = {
    "values": 2.5,
    "name": 2.5,
    "code": 2.5,
    "shape": 2.5,
    "labels": 2,
    "equal": 1.5,
    "closeness": 1.25,
    "are_models": 0.75,
    "choices": 0.75,
    "neighbours": 0.75,
    "inputs": 0.5,
    "operation": 0.5,
    "other_words": -4.5,
    "other_outcome": -3,
    "other_inputs": -2.25,
    "r_is_explained": -2,
    "is_step": -1.5,
    "differ_in_form": -1.5,
    "other_operation": -0.75,
    "python_is_explained": -0.75,
}
_MOST_POINTS = 20
# Values that differ are a pair from so many points on, and worth a suggestion from so many.
_EVIDENT, _LIKELY = 6.25, 4.25
_NO_CHANCE = 3.0  # and numbers that are equal, from so many


@dataclass(frozen=True)
class Signs:
    """What speaks for and against two values' being one result, however far apart they are."""

    name: float = 0.0  # how alike their names or captions are
    labels: float = 0.0  # how alike their row and column labels are
    values: float = 0.0  # how much of them, or of their statements' other turns, agrees
    equal: float = 0.0  # the powers of ten in the odds against their being equal by chance
    inputs: float = 0.0
    operation: float = 0.0
    neighbours: int = 0  # how many agreeing neighbours they share, up to 2
    code: float = 0.0  # how alike the words of their code are
    choices: int = 0  # for how many of the two the other's code is the likest that there is
    shape: float = 0.0  # 1 if they alone are left with their shape, and half among many
    closeness: float = 0.0  # of the whole port. In a close one, what is left over is a mistake
    are_models: bool = False  # of one family, and fitted on some of the same data
    other_inputs: bool = False
    other_outcome: bool = False
    other_operation: bool = False
    other_words: float = 0.0  # how plainly each is shown as something else
    r_is_explained: float = 0.0  # the port has R's numbers elsewhere
    python_is_explained: float = 0.0
    differ_in_form: bool = False  # no two numbers were held against each other and differ
    is_step: float = 0.0  # the port's value is no result

    @property
    def points(self) -> float:
        return sum(points * getattr(self, sign) for sign, points in _POINTS.items())

    @property
    def is_evident(self) -> bool:
        # Place, shape and inputs only say that the two could be one result.
        is_alike = max(self.name, self.labels, self.operation, self.code) >= HALF
        return (is_alike or self.values > 0 or self.are_models) and self.points >= _EVIDENT

    @property
    def is_likely(self) -> bool:
        return self.points >= _LIKELY

    @property
    def is_rival(self) -> bool:
        """Whether the port, which has R's numbers elsewhere, may show these in their place."""
        is_lone = not (self.is_step or self.python_is_explained)
        return is_lone and self.r_is_explained > 0 and replace(self, r_is_explained=0).is_likely

    @property
    def is_near(self) -> bool:
        """Whether they share inputs and a neighbour. Order alone is no evidence."""
        return self.inputs > 0 and self.neighbours > 0

    @property
    def speak_for_equal(self) -> bool:
        """Whether the signs are enough to pair values that might be equal by chance."""
        is_related = self.is_near or (self.inputs > 0 and self.operation >= HALF)
        return is_related or max(self.name, self.labels, self.values) >= HALF

    @property
    def rule_out_chance(self) -> bool:
        """Whether the points are enough for two equal numbers. Those may well be a step."""
        return replace(self, is_step=0, shape=0, closeness=0).points >= _NO_CHANCE

    @property
    def strength(self) -> float:
        """The points as a number from 0 to 1, by which to rank candidates."""
        return max(self.points, 0) / _MOST_POINTS

    def evidence(self, is_evident: bool, agrees: bool) -> Evidence:
        held = {
            "are called alike": self.name >= HALF,
            "have the same labels": self.labels >= HALF,
            "agree in part": self.values > 0,
            "share inputs": self.inputs > 0,
            "come of the same kind of operation": self.operation >= HALF,
            "have much the same code": self.choices == 2,
        }
        reason = "they " + " and ".join(said for said, holds in held.items() if holds)
        is_named = max(self.name, self.labels) >= HALF
        by = PairedBy.NAME if is_named else PairedBy.VALUE if self.values else PairedBy.INPUTS
        # What the port shows is held against R's result before what it only has.
        rank = 4 * agrees + 2 * is_evident + (not self.is_step)
        return Evidence(by, reason, rank + self.strength, not is_evident)


# Two things, how to compare them, what speaks for that, and whether it is evident.
Proposal = tuple[Sides[Cells], Scope, Signs, bool]
