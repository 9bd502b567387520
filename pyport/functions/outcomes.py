"""The outcome of a call, and the comparison of R's outcome with the port's."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np

from pyport.comparison.forms import Form, Grid, Items, Opaque, Table
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result, Verdict
from pyport.comparison.rules import Rules
from pyport.comparison.tables import columns_of
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import Walk
from pyport.matching.findings import Finding


class Ending(StrEnum):
    VALUE = "gives a value"
    ERROR = "raises"
    CRASH = "crashes"
    HANG = "hangs"


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    value: Form = None
    message: str = ""
    kind: str = ""  # a Python error's type, and the port's line that it came through
    changed: tuple[str, ...] = ()  # the arguments that it changed in place

    @property
    def numbers(self) -> np.ndarray:
        own = [column.numbers for column in columns_of(self.value) if column.is_number]
        return np.concatenate([*own, np.empty(0)])

    @property
    def has_values(self) -> bool:
        """Whether the outcome has any value that is not missing."""
        if isinstance(self.value, Grid):
            return not self.value.vector.is_missing().all()
        return any(not column.vector.is_missing().all() for column in columns_of(self.value))

    @property
    def is_loss(self) -> bool:
        return self.ending in (Ending.CRASH, Ending.HANG)


@dataclass(frozen=True)
class Judged:
    """Two outcomes and their finding. One that differs is named after its kind of failure."""

    r: Outcome
    python: Outcome
    finding: Finding
    is_noise: bool = False  # whether it took another rounding to show that they do not differ

    @property
    def result(self) -> Result:
        return self.finding.result

    @property
    def failure(self) -> str:
        return self.finding.name if self.finding.verdict is Verdict.DIFFER else ""

    @property
    def is_loss(self) -> bool:
        return self.r.is_loss or self.python.is_loss

    @property
    def gave_values(self) -> bool:
        return bool(self.result.values_compared or self.result.known) and self.r.has_values


@dataclass(frozen=True)
class Standard:
    """The rules for comparing calls. The paths in `known` and `tolerances` start at `root`.

    Noise is assumed only where R cannot be called again to measure it.
    """

    tolerance: Tolerance = field(default_factory=Tolerance)
    known: Mapping[str, Any] = field(default_factory=dict)
    tolerances: Mapping[str, Any] = field(default_factory=dict)
    root: str = "result"
    assume_noise: bool = False

    def __post_init__(self) -> None:
        Rules(self.tolerances, self.known)  # it refuses what is malformed

    def judge(self, r: Outcome, python: Outcome) -> Judged:
        return Judged(r, python, self._finding(r, python))

    def aligned(self, python: Form, r: Form) -> tuple[Form, Form, tuple[str, ...]]:
        """The two values as they are to be compared, and the parts that this leaves unchecked."""
        return python, r, ()

    def _finding(self, r: Outcome, python: Outcome) -> Finding:
        if r.ending is python.ending is Ending.ERROR:
            return Finding(self.root, Verdict.OK)
        if failure := _other_ending(r, python):
            sides = (("R", r), ("Python", python))
            said = (
                f"{s} {o.ending}: {o.message}" for s, o in sides if o.ending is not Ending.VALUE
            )
            return self._failed(failure, "; ".join(said))
        found = self._on_values(r, python)
        if found.verdict is not Verdict.DIFFER and python.changed and not r.changed:
            message = f"Python changed {', '.join(python.changed)} in place, and R did not"
            return self._failed("Python changes its argument", f"{message}. Work on a copy")
        return found

    def _failed(self, failure: str, message: str) -> Finding:
        difference = Difference(self.root, "type", message)
        if known := Rules({}, self.known).accepted(difference, Path(failure), Path(self.root)):
            return Finding(failure, Verdict.KNOWN, result=Result(known=(known,)))
        return Finding(failure, Verdict.DIFFER, result=Result((difference,), digits=0))

    def _on_values(self, r: Outcome, python: Outcome) -> Finding:
        if _is_empty(r.value) and (_is_empty(python.value) or isinstance(python.value, Opaque)):
            return Finding(self.root, Verdict.OK)
        in_python, in_r, unchecked = self.aligned(python.value, r.value)
        rules = Rules(self.tolerances, self.known)
        walk = Walk(rules, self.assume_noise, any_flags=True)
        walk.visit(in_python, in_r, Path(self.root), self.tolerance)
        result = walk.result()
        if rules or unchecked:
            # A known difference need not show on every input.
            differences = tuple(d for d in result.differences if d.kind != "known")
            unchecked += result.unchecked
            result = replace(result, differences=differences, unchecked=unchecked)
        if not result.differences:
            verdict = Verdict.PARTIAL if result.unchecked else Verdict.OK
            return Finding(self.root, Verdict.KNOWN if result.known else verdict, result=result)
        failure = _kind_of(result.differences[0], r, python)
        if known := rules.accepted(result.differences[0], Path(failure)):
            return Finding(failure, Verdict.KNOWN, result=Result(known=(known,)))
        return Finding(failure, Verdict.DIFFER, result=result, mismatches=(*walk.mismatches,))


def _other_ending(r: Outcome, python: Outcome) -> str:
    sides = [("R", r), ("Python", python)]
    for ending in (Ending.CRASH, Ending.HANG, Ending.ERROR):
        for side, own in sides:
            if own.ending is ending:
                if ending is not Ending.ERROR:
                    return f"{side} {ending}"
                # Messages that differ only in a count or a value are of one kind.
                start = re.sub(r"[-\d.]*\d", "N", re.split(r"[;\n]|\. ", own.message)[0])
                start = own.kind or start
                return f"only {side} raises: {textwrap.shorten(start, 60, placeholder=' ...')}"
    return ""


def _is_empty(form: Form) -> bool:
    match form:
        case Grid():
            return not form.vector.values.size
        case Table():
            return not (form.length and form.columns)
        case Items():
            return not form.children
    return form is None


def _kind_of(difference: Difference, r: Outcome, python: Outcome) -> str:
    if difference.kind != "values":
        return {"shape": "another size", "type": "another type"}.get(
            difference.kind, f"other {difference.kind}"
        )
    gaps = [sum(c.vector.is_missing().sum() for c in columns_of(own.value)) for own in (r, python)]
    if gaps[0] != gaps[1]:
        return f"missing only in {'R' if gaps[0] > gaps[1] else 'Python'}"
    return "other values"
