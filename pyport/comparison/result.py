"""What a comparison found, and how it reads."""

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum

from pyport.comparison.paths import Path

# Doubles that are identical agree in all of their 17 significant digits.
ALL_DIGITS = 17.0

_SHOWN_DIFFERENCES = 10
# A difference that needs more is a mistake, and no matter of tolerance.
_MOST_SUGGESTED = 1e-3


class Verdict(StrEnum):
    OK = "ok"
    DIFFER = "differ"
    FOLLOWS = "follows"  # differs, as it was computed from something that does
    KNOWN = "known"  # differs, and is expected to
    PARTIAL = "partial"  # agrees as far as it was compared
    ACCEPTED = "accepted"  # was not wholly compared, for a reason that the user gave
    IGNORED = "ignored"
    UNCOMPARED = "uncompared"
    R_ONLY = "r-only"
    PYTHON_ONLY = "python-only"
    ERROR = "error"


DIFFERING = (Verdict.DIFFER, Verdict.FOLLOWS)
COMPARED = (Verdict.OK, Verdict.PARTIAL, *DIFFERING)
UNCHECKED = (Verdict.PARTIAL, Verdict.UNCOMPARED, Verdict.R_ONLY)


@dataclass(frozen=True)
class Cause:
    id: str
    text: str


@dataclass(frozen=True)
class Element:
    path: str
    python: str
    r: str
    relative_error: float | None = None


@dataclass(frozen=True)
class Difference:
    """`kind` is type, shape, labels, levels, method or values.

    Of a known difference it is known if that now agrees, and bound if it has grown too large.
    `diff` and `rel_diff` are the largest among its values, if all of them have a size.
    """

    path: str
    kind: str
    message: str
    count: int = 0
    worst: tuple[Element, ...] = ()
    passing_rtol: float | None = None
    passing_atol: float | None = None
    cause: Cause | None = None
    # Position, Python's value and R's, for a plot: the worst elements and an even spread of all.
    sample: tuple[tuple[int, float, float], ...] = field(default=(), repr=False, compare=False)
    place: Path = field(default=Path(), repr=False, compare=False)  # what `path` spells
    diff: float | None = None
    rel_diff: float | None = None
    exceeded: "KnownDifference | None" = None  # whose bound it is beyond

    def lines(self) -> list[str]:
        lines = [f"{self.path or 'value'}: {self.message}"]
        for element in self.worst:
            error = element.relative_error
            off = "" if error is None else f"   relative error {error:.2g}"
            where = f"{element.path}   " if element.path != self.path else ""
            lines.append(f"  {where}Python {element.python}   R {element.r}{off}")
        if passing := self.passing():
            lines.append(f"  {passing}")
        if self.cause:
            lines.append(f"  Likely cause ({self.cause.id}): {self.cause.text}")
        return lines

    def passing(self) -> str:
        bounds = {"rtol": self.passing_rtol, "atol": self.passing_atol}
        options = [
            f"{name}={bound:.2g}"
            for name, bound in bounds.items()
            if bound is not None and bound <= _MOST_SUGGESTED
        ]
        return f"Would pass with {' or '.join(options)}." if options else ""


@dataclass(frozen=True)
class KnownDifference:
    """As declared, and then as it is today: `found` says what differs, where that has no size."""

    path: str
    reason: str
    max_diff: float | None = None
    max_rel_diff: float | None = None
    approved_by: str | None = None
    count: int = 0
    diff: float | None = None
    rel_diff: float | None = None
    found: str | None = None

    @property
    def is_bounded(self) -> bool:
        return self.max_diff is not None or self.max_rel_diff is not None

    def bound(self) -> str:
        bounds = {"max_diff": self.max_diff, "max_rel_diff": self.max_rel_diff}
        given = [f"{name} = {bound:g}" for name, bound in bounds.items() if bound is not None]
        return " and ".join(given) or "unbounded"

    def size(self) -> str:
        if self.diff is None:
            return self.found or "no size"
        relative = "" if self.rel_diff is None else f" (relative {self.rel_diff:.3g})"
        return f"{'up to ' * (self.count > 1)}{self.diff:.4g}{relative}"

    def terms(self) -> str:
        approval = f"; approved by {self.approved_by}" if self.approved_by else ""
        return f"{self.bound()}; today {self.size()}{approval}"


@dataclass(frozen=True)
class Result:
    """`digits` is the agreement of the worst value.

    `near_zero` values passed only as rounding noise. If any passed only as rounded for display,
    `rounding` is the most by which that can have moved them. `converged` values passed only
    because iterative fits stop at different points. `unchecked` are those of the `uncompared`
    parts that hold values of R's, for which nothing that was compared speaks.
    """

    differences: tuple[Difference, ...] = ()
    values_compared: int = 0
    digits: float = ALL_DIGITS
    near_zero: int = 0
    known: tuple[KnownDifference, ...] = ()
    uncompared: tuple[str, ...] = ()
    rounding: float = 0.0
    converged: int = 0
    unchecked: tuple[str, ...] = ()

    @property
    def is_complete(self) -> bool:
        """A known difference with no bound may be of any size, so it checks nothing."""
        return not self.unchecked and all(known.is_bounded for known in self.known)

    @property
    def ok(self) -> bool:
        return not self.differences and self.values_compared > 0

    def leaving(self, *parts: str) -> "Result":
        """The result with these parts unchecked too."""
        return replace(self, unchecked=(*self.unchecked, *parts))

    def __bool__(self) -> bool:
        """So that `assert compare(...)` means what it seems to."""
        return self.ok

    def __str__(self) -> str:
        verdict = "Python and R agree" if self.ok else "Python and R differ"
        lines = [f"{verdict}: {count_of(self.values_compared, 'value')}, {self.agreement()}."]
        for difference in self.differences[:_SHOWN_DIFFERENCES]:
            lines += difference.lines()
        if (more := len(self.differences) - _SHOWN_DIFFERENCES) > 0:
            lines.append(f"... and {count_of(more, 'more difference')}.")
        return "\n".join(map(printable, lines + self.remarks()))

    def agreement(self) -> str:
        if not self.rounding:
            return describe_digits(self.digits) + ", to convergence" * bool(self.converged)
        decimals = -round(math.log10(2 * self.rounding))
        unit = count_of(decimals, "decimal") if decimals > 0 else f"the nearest {10**-decimals:,}"
        return f"as rounded to {unit}"

    def remarks(self) -> list[str]:
        remarks = [
            line
            for known in self.known
            for line in (
                f"Known difference at {known.path or 'value'}: {known.reason}",
                f"  {known.terms()}",
            )
        ]
        if self.near_zero:
            remarks.append(f"{count_of(self.near_zero, 'value')} passed as noise around zero.")
        if parts := [*dict.fromkeys(self.unchecked + self.uncompared)]:
            more = ", ..." if len(parts) > _SHOWN_DIFFERENCES else ""
            remarks.append(f"Not compared: {', '.join(parts[:_SHOWN_DIFFERENCES])}{more}")
        return remarks


def merged(results: list[Result]) -> Result:
    return Result(
        tuple(difference for result in results for difference in result.differences),
        sum(result.values_compared for result in results),
        min((result.digits for result in results), default=ALL_DIGITS),
        sum(result.near_zero for result in results),
        tuple(dict.fromkeys(known for result in results for known in result.known)),
        tuple(dict.fromkeys(path for result in results for path in result.uncompared)),
        max((result.rounding for result in results), default=0.0),
        sum(result.converged for result in results),
        tuple(dict.fromkeys(path for result in results for path in result.unchecked)),
    )


def describe_digits(digits: float) -> str:
    return "exact" if digits == ALL_DIGITS else f"{math.floor(digits * 10) / 10:.1f} digits"


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(words: str) -> str:
    """Users' text, with anything that could steer a terminal spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in words)


def round_up(bound: float) -> float:
    """To two digits, and upwards, so that the printed tolerance does pass."""
    step = 10.0 ** max(math.floor(math.log10(bound)) - 1, -323)
    return float(f"{(math.floor(bound / step) + 1) * step:.2g}")
