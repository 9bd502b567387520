"""The one result model behind every report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pyport.comparison.result import ALL_DIGITS, Cause, Result, count_of, describe_digits

COMPARED = ("ok", "differ", "follows")


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    code: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Row:
    """A variable, a bundled case or a test.

    `verdict` is ok, differ, follows (differs, as it was computed from a row that does),
    uncompared, r-only, python-only or error. Each result is paired with what it was held against.
    """

    name: str
    verdict: str
    results: tuple[tuple[str, Result], ...] = ()
    note: str = ""
    r_name: str | None = None
    follows: tuple[str, ...] = ()
    r_place: Place | None = None
    python_place: Place | None = None

    @property
    def result(self) -> Result:
        return merged([result for _, result in self.results])

    @property
    def cause(self) -> Cause | None:
        causes = (difference.cause for difference in self.result.differences)
        return next(filter(None, causes), None) if self.verdict == "differ" else None

    def against(self, reference: str) -> Result | None:
        results = [result for name, result in self.results if name == reference]
        return merged(results) if results else None


@dataclass(frozen=True)
class Report:
    """`noun` is what its rows are: variable, case or test."""

    title: str
    noun: str
    mode: str
    rows: tuple[Row, ...] = ()
    provenance: Mapping[str, str] = field(default_factory=dict)
    strict: bool = False
    error: str | None = None
    output: Mapping[str, str] = field(default_factory=dict)

    def rows_with(self, *verdicts: str) -> list[Row]:
        return [row for row in self.rows if row.verdict in verdicts]

    def fails(self, row: Row) -> bool:
        return row.verdict != "ok" and (self.strict or row.verdict in (*COMPARED, "error"))

    @property
    def status(self) -> int:
        """0 for agreement, 1 for a difference, 2 if it could not run or compared nothing."""
        if self.error or self.rows_with("error") or not self.rows_with(*COMPARED):
            return 2
        return int(any(map(self.fails, self.rows)))

    @property
    def first_divergence(self) -> str | None:
        return next((row.name for row in self.rows_with("differ")), None)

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
        if self.error:
            return "The comparison could not be made."
        counted = self.rows_with(*COMPARED, "error")
        agreed = f"{len(self.rows_with('ok'))} of {count_of(len(counted), self.noun)} agree"
        if self.noun == "variable" and self.first_divergence:
            return f"First divergence: {self.first_divergence}. {agreed}."
        if not counted:
            return "Nothing was compared."
        total = self.total
        digits = (
            "all exact"
            if total.digits == ALL_DIGITS
            else f"the worst to {describe_digits(total.digits)}"
        )
        summary = f"{agreed}: {count_of(total.values_compared, 'value')}, {digits}."
        unpaired = len(self.rows) - len(counted)
        return summary + (f" Strict: {unpaired} not compared." if self.strict and unpaired else "")


def merged(results: list[Result]) -> Result:
    return Result(
        tuple(difference for result in results for difference in result.differences),
        sum(result.values_compared for result in results),
        min((result.digits for result in results), default=ALL_DIGITS),
        sum(result.near_zero for result in results),
        tuple(dict.fromkeys(known for result in results for known in result.known)),
        tuple(dict.fromkeys(path for result in results for path in result.uncompared)),
    )


def overall_status(reports: list[Report]) -> int:
    return max((report.status for report in reports), default=2)
