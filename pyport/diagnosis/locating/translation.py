"""How the code of the port's doubtful statements departs from the code of R's."""

from collections import Counter
from functools import cached_property

from pyport.diagnosis.locating.statements import Statement
from pyport.diagnosis.locating.suspects import Suspects
from pyport.matching.traits import COMMON, FAMILY, implied_by

_MOST_STATEMENTS = 150
_MOST_BEHIND = 1000
_EVERYWHERE = {"plus", "minus", "times", "over", "count"}


class _Code:
    """`near` are the statements in doubt, and `behind` all that the differing results rest on."""

    def __init__(self, side: Suspects) -> None:
        lacking = [column for column in side.columns if side.is_lacking(column)]
        passed = [
            column.observation for ways in side.ways.values() for way in ways for column in way
        ]
        self.near = _in_order(side.statements_at([*side.steps_of(lacking), *passed]))
        ends = {way[0].observation for ways in side.ways.values() for way in ways}
        steps = (step for end in ends for step in side.graph.steps_behind(end, _MOST_BEHIND))
        self.behind = side.statements_at(steps) | {*self.near}
        self.near_marks = {mark for statement in self.near for mark in _marks(statement)}
        self.marks = {mark for statement in self.behind for mark in _marks(statement)}


Mark = tuple[str, object]  # a family, and one of it


def _marks(statement: Statement) -> set[Mark]:
    marks: set[Mark] = {(FAMILY[trait], trait) for trait in statement.traits}
    marks |= {("number", number) for number in statement.numbers}
    marks |= {("label", label) for label in statement.labels}
    return marks | {("column", column) for column in statement.columns}


def _weight(marks: set[Mark]) -> float:
    return min(1.0, sum(0.3 if mark[1] in COMMON else 1.0 for mark in marks))


def _in_order(statements: set[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda statement: statement.steps[0].index)[:_MOST_STATEMENTS]


class Translation:
    def __init__(self, r: Suspects, python: Suspects) -> None:
        self._r, self._python = _Code(r), _Code(python)
        self._constants = r.program.constants, python.program.constants
        implied = implied_by(
            syntax for statement in self._r.behind for syntax in statement.syntaxes
        )
        self._implied: set[Mark] = {(FAMILY[trait], trait) for trait in implied}
        self._numbers = r.program.numbers
        self._likeness: dict[Statement, dict[Statement, float]] = {}

    @cached_property
    def _rarity(self) -> dict[str, float]:
        statements = (*self._r.behind, *self._python.behind)
        counts = Counter(token for statement in statements for token in statement.tokens)
        return {token: count**-0.5 for token, count in counts.items()}

    def likeness(self, python: Statement) -> dict[Statement, float]:
        """To each of R's doubtful statements, from 0 to 1."""

        def size(tokens: frozenset[str]) -> float:
            return sum(self._rarity.get(token, 1) for token in tokens)

        if python not in self._likeness:
            self._likeness[python] = {
                r: size(r.tokens & python.tokens)
                / (size(r.tokens) * size(python.tokens) or 1) ** 0.5
                for r in self._r.near
            }
        return self._likeness[python]

    def original(self, python: Statement) -> Statement | None:
        likeness = self.likeness(python)
        return max(filter(likeness.get, likeness), key=likeness.__getitem__, default=None)

    def _without(self, marks: set[Mark], others: set[Mark], side: int) -> set[Mark]:
        return {mark for mark in marks - others if mark[1] not in self._constants[side]}

    @cached_property
    def _best_likeness(self) -> dict[Statement, float]:
        rows = [self.likeness(python) for python in self._python.near]
        return {r: max((row[r] for row in rows), default=0) for r in self._r.near}

    @cached_property
    def _missing_numbers(self) -> set[float]:
        numbers = {number for statement in self._r.behind for number in statement.numbers}
        return numbers - self._constants[1]

    @cached_property
    def _missing_families(self) -> set[str]:
        return {family for family, _ in self._r.near_marks - self._python.marks}

    def clues(self, python: Statement) -> dict[str, float]:
        own, likeness = _marks(python), self.likeness(python)
        foreign = self._without(own - self._implied, self._r.marks, 0)
        traits = {trait for trait in python.traits if (FAMILY[trait], trait) in foreign}
        numbers = {number for number in python.numbers if ("number", number) in foreign}
        counts = numbers & {*range(13)}
        is_index = any("[" in s.calls and not s.strings for s in python.syntaxes)
        stray = own - self._r.near_marks - foreign
        # How surely it is the port of each of R's.
        shares = {
            r: (like / max(self._best_likeness[r], like)) ** 2 * min(1, 3 * like)
            for r, like in likeness.items()
            if like
        }
        missing = {r: self._without(_marks(r), self._python.marks, 1) for r in shares}
        absent = {r: _marks(r) - self._python.near_marks - own for r in shares}
        families = {family for family, _ in foreign | stray}

        def at_most(marks: dict[Statement, set[Mark]]) -> float:
            return max((shares[r] * _weight(marks[r]) for r in shares), default=0)

        return {
            "foreign number": bool(numbers - counts),
            "foreign count": bool(counts) and not is_index,
            "number in another form": bool(python.numbers - self._numbers - numbers),
            "near a missing number": any(
                0.5 <= number / other <= 2 for number in numbers for other in self._missing_numbers
            ),
            "foreign literal": bool(numbers) and not any(step.reads for step in python.steps),
            "foreign column": any(family == "column" for family, _ in foreign),
            "foreign trait": bool(traits - COMMON),
            "in place of a missing trait": any(
                FAMILY[trait] in self._missing_families for trait in traits - _EVERYWHERE
            ),
            "foreign common trait": bool(traits & COMMON),
            "divisor n": "divisor n" in python.traits,
            "missing": at_most(missing),
            "exchanged": at_most({r: {m for m in absent[r] if m[0] in families} for r in shares}),
        }
