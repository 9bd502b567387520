"""The one result model behind every report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pyport.comparison.result import (
    ALL_DIGITS,
    COMPARED,
    DIFFERING,
    Cause,
    Result,
    Verdict,
    count_of,
    describe_digits,
    merged,
)
from pyport.diagnosis.fixes import Fix, NoFix
from pyport.report.evidence import Evidence
from pyport.report.listings import Listing
from pyport.report.tables import Contrast
from pyport.sources.site import Site
from pyport.trace.kinds import Kind


@dataclass(frozen=True)
class Row:
    """A result of two programs, a bundled case or a test.

    Each of `results` is paired with what it was held against. An input is a literal or a file as
    read, and a function or the variable of a loop is no result.
    """

    name: str
    verdict: Verdict
    results: tuple[tuple[str, Result], ...] = ()
    note: str = ""
    r_name: str | None = None
    follows: tuple[str, ...] = ()
    r_place: Site | None = None
    python_place: Site | None = None
    kind: Kind = Kind.ASSIGNED
    paired_by: str | None = None
    is_variable: bool = True
    is_input: bool = False
    is_result: bool = True
    is_hidden: bool = False  # whether both sides have values, and one side's cannot be read
    example: tuple[str, str] | None = None  # of two functions: R's call and Python's
    fix: Fix | None = None
    origin: Site | None = None  # the statement of Python's where its difference starts
    contrast: Contrast | None = None

    @cached_property
    def result(self) -> Result:
        return merged([result for _, result in self.results])

    @property
    def cause(self) -> Cause | None:
        causes = (difference.cause for difference in self.result.differences)
        own = self.fix.cause if self.fix else None
        return next(filter(None, causes), own) if self.verdict is Verdict.DIFFER else None

    @property
    def is_counted(self) -> bool:
        """Whether it is one of R's results."""
        is_in_r = self.r_name is not None or self.r_place is not None
        return is_in_r and self.is_result and not self.is_input

    def against(self, reference: str) -> Result | None:
        results = [result for name, result in self.results if name == reference]
        return merged(results) if results else None


@dataclass(frozen=True)
class FirstDifference:
    """The first wrong statement of Python's, and R's counterpart. Pairs have R's first."""

    name: str
    r_place: Site | None
    python_place: Site | None
    values: tuple[str, str]
    detail: str
    scope: str
    iteration: int
    cause: Cause | None
    others: tuple[Site, ...]  # statements that may be the wrong one instead
    reaches: tuple[str, ...]
    outcome: Fix | NoFix | None = None  # of the search for a fix, if there was one


@dataclass(frozen=True)
class Coverage:
    total: int
    agree: int
    differ: int
    unmatched: int
    uncompared: int
    accepted: int = 0  # the known differences among those not compared

    def __str__(self) -> str:
        parts = [
            f"{self.agree:,} of R's {count_of(self.total, 'result')} agree{'s' * (self.agree == 1)}"
        ]
        for count, one, many in (
            (self.differ, "differs", "differ"),
            (self.unmatched, "has no counterpart", "have no counterpart"),
            (self.accepted, "differs as accepted", "differ as accepted"),
            (self.uncompared - self.accepted, "was not compared", "were not compared"),
        ):
            parts += [f"{count:,} {one if count == 1 else many}"] * bool(count)
        return ", ".join(parts)


@dataclass(frozen=True)
class Report:
    """`noun` is what its rows are: case, test, finding, or variable for two programs."""

    title: str
    noun: str
    mode: str
    rows: tuple[Row, ...] = ()
    provenance: Mapping[str, str] = field(default_factory=dict)
    strict: bool = False
    error: str | None = None
    output: Mapping[str, str] = field(default_factory=dict)
    complete: bool = False
    first_difference: FirstDifference | None = None
    notes: tuple[str, ...] = ()
    inputs: frozenset[str] = frozenset()  # the files that the programs read
    outputs: frozenset[str] = frozenset()  # and those that they wrote
    has_new_files: bool = False  # whether any of those was not there before
    diffs: tuple[str, ...] = ()  # of the edits that --fix made
    summary: str = ""  # the conclusion, where counting the rows doesn't give it
    evidence: Evidence = field(default_factory=Evidence)
    # These are R's and Python's. A place in a program is relative to its home.
    homes: tuple[Path | None, Path | None] = (None, None)
    listings: tuple[tuple[Listing, ...], tuple[Listing, ...]] = ((), ())

    @property
    def is_of_programs(self) -> bool:
        return self.noun == "variable"

    def rows_with(self, *verdicts: Verdict) -> list[Row]:
        return [row for row in self.rows if row.verdict in verdicts]

    @property
    def listed_rows(self) -> list[Row]:
        """Without the functions and the variables of loops, which are nobody's results."""
        judged = (*COMPARED, Verdict.KNOWN)
        return [r for r in self.rows if r.is_result or r.verdict in judged or self.fails(r)]

    def fails(self, row: Row) -> bool:
        if row.verdict in (Verdict.OK, Verdict.KNOWN):
            return self.strict and bool(row.result.uncompared)
        if row.verdict in (*DIFFERING, Verdict.ERROR):
            return True
        return (self.strict and row.is_variable) or (self.complete and row.is_counted)

    @cached_property
    def status(self) -> int:
        """0 for agreement, 1 for a difference, 2 if it could not run or compared nothing."""
        if self.error or self.rows_with(Verdict.ERROR) or not self.rows_with(*COMPARED):
            return 2
        return int(any(map(self.fails, self.rows)))

    @property
    def first_divergence(self) -> str | None:
        return next((row.name for row in self.rows_with(Verdict.DIFFER) if row.is_variable), None)

    @cached_property
    def coverage(self) -> Coverage:
        verdicts = [row.verdict for row in self.rows if row.is_counted]
        return Coverage(
            len(verdicts),
            verdicts.count(Verdict.OK),
            sum(verdict in DIFFERING for verdict in verdicts),
            verdicts.count(Verdict.R_ONLY),
            verdicts.count(Verdict.UNCOMPARED) + verdicts.count(Verdict.KNOWN),
            verdicts.count(Verdict.KNOWN),
        )

    @property
    def total(self) -> Result:
        return merged([row.result for row in self.rows])

    @cached_property
    def references(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name, _ in row.results))

    def setting(self) -> str:
        version = self.provenance.get("R")
        return f"R {version}, {self.mode}" if version else self.mode

    def conclusion(self) -> str:
        if self.summary:
            return self.summary
        if self.is_of_programs and self.rows:
            return self._headline()
        if self.error:
            return "The comparison could not be made."
        counted = self.rows_with(*COMPARED, Verdict.KNOWN, Verdict.ERROR)
        if not counted:
            return "Nothing was compared."
        total = self.total
        digits = (
            "all exact"
            if total.digits == ALL_DIGITS
            else f"the worst to {describe_digits(total.digits)}"
        )
        agreed = f"{len(self.rows_with(Verdict.OK))} of {count_of(len(counted), self.noun)} agree"
        return f"{agreed}: {count_of(total.values_compared, 'value')}, {digits}."

    @property
    def verdict(self) -> str:
        if self.status == 2:
            return "NO VERDICT"
        return "DIFFER" if self.rows_with(*DIFFERING) else "INCOMPLETE" if self.status else "AGREE"

    def _headline(self) -> str:
        if self.verdict == "INCOMPLETE":
            failing = sum(map(self.fails, self.rows))
            option = (
                "--complete"
                if self.complete and self.coverage.agree < self.coverage.total
                else "--strict"
            )
            wholly = " wholly" * any(map(self.fails, self.rows_with(Verdict.OK)))
            why = f"{option} fails on the {failing:,} not{wholly} compared"
            return f"INCOMPLETE: {self.coverage}. {why}."
        return f"{self.verdict}: {self.coverage}."


def overall_status(reports: list[Report]) -> int:
    return max((report.status for report in reports), default=2)
