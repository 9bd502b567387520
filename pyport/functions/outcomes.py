"""What a call came to, and whether two such outcomes agree."""

import re
import textwrap
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from pyport.comparison.forms import Form, Grid, Items, Table
from pyport.comparison.mismatch import Mismatch
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result
from pyport.comparison.rules import Rules
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import Walk
from pyport.matching.tables import columns_of

# As between programs: another algorithm has noise of another size.
_NOISE_FACTOR = 100
_SQUARED_NOISE = 1e-26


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
    kind: str = ""  # of Python's error: its type, and the port's line that it came through

    @property
    def numbers(self) -> np.ndarray:
        own = [column.numbers for column in columns_of(self.value) if column.is_number]
        return np.concatenate([*own, np.empty(0)])

    @property
    def has_values(self) -> bool:
        """Any that are not missing."""
        return any(not column.vector.is_missing().all() for column in columns_of(self.value))


@dataclass(frozen=True)
class Judged:
    """`failure` names the kind of disagreement, if there is one."""

    r: Outcome
    python: Outcome
    result: Result
    failure: str = ""
    mismatches: tuple[Mismatch, ...] = ()
    is_noise: bool = False


def judge(r: Outcome, python: Outcome, tolerance: Tolerance) -> Judged:
    if r.ending is python.ending is Ending.ERROR:
        return Judged(r, python, Result())
    if failure := _other_ending(r, python):
        message = "; ".join(
            f"{side} {own.ending}: {own.message}"
            for side, own in (("R", r), ("Python", python))
            if own.ending is not Ending.VALUE
        )
        return Judged(
            r, python, Result((Difference("result", "type", message),), digits=0), failure
        )
    if _is_empty(r.value) and _is_empty(python.value):
        return Judged(r, python, Result())
    walk = Walk(Rules({}, {}))
    walk.visit(python.value, r.value, Path("result"), tolerance)
    result = walk.result()
    failure = _kind_of(result.differences[0], r, python) if result.differences else ""
    return Judged(r, python, result, failure, tuple(walk.mismatches))


def moves_enough(plain: Outcome, others: list[Outcome], target: Outcome) -> bool:
    """Whether rounding moves an outcome about as far as it lies from `target`, wherever it does."""
    numbers, wanted = plain.numbers, target.numbers
    if any(o.ending is not plain.ending or o.numbers.shape != numbers.shape for o in others):
        return True
    with np.errstate(all="ignore"):
        gaps = [
            np.where(_are_same(o.numbers, numbers), 0, abs(o.numbers - numbers)) for o in others
        ]
        moved = np.nan_to_num(np.max(gaps, axis=0), nan=np.inf, posinf=np.inf)
        if numbers.shape != wanted.shape or target.ending is not plain.ending:
            return bool((moved > 1e-3 * abs(numbers)).any())
        apart = np.where(
            _are_same(numbers, wanted), 0, np.nan_to_num(abs(numbers - wanted), nan=np.inf)
        )
        # Beside a missing value, one that is all noise is as good as missing.
        is_excused = (apart <= _NOISE_FACTOR * moved) | (moved > 1e-3 * abs(numbers))
        # The square of noise, as in the variance of equal values, may not move at all.
        is_excused |= apart < _SQUARED_NOISE * ((numbers == 0) | (wanted == 0))
        is_wrong = apart > 1e-12 * np.nan_to_num(abs(numbers), posinf=0)
        return bool(is_wrong.any() and is_excused[is_wrong].all())


def is_unsteady(plain: Outcome, others: list[Outcome], rtol: float) -> bool:
    numbers = plain.numbers
    return any(
        other.ending is not plain.ending
        or other.numbers.shape != numbers.shape
        or not np.allclose(
            other.numbers, numbers, rtol=rtol / _NOISE_FACTOR, atol=0, equal_nan=True
        )
        for other in others
    )


def is_exactly_nothing(r: Outcome) -> bool:
    """Then R's answer cannot show noise, and Python's must."""
    return r.ending is Ending.ERROR or bool((~np.isfinite(r.numbers) | (r.numbers == 0)).any())


def as_noise(judged: Judged) -> Judged:
    return replace(judged, result=Result(), failure="", mismatches=(), is_noise=True)


def _are_same(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray((first == second) | (np.isnan(first) & np.isnan(second)))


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
