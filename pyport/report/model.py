"""The one result model behind every report."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pyport.comparison.result import (
    ALL_DIGITS,
    COMPARED,
    DIFFERING,
    UNCHECKED,
    Cause,
    Result,
    Verdict,
    count_of,
    describe_digits,
    merged,
)
from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import DEFAULT_RTOL
from pyport.diagnosis.fixes import Fix, NoFix
from pyport.matching.findings import Suggestion
from pyport.report.evidence import Evidence
from pyport.report.listings import Listing
from pyport.report.other_data import OtherData
from pyport.report.pictures import Picture
from pyport.report.tables import Contrast
from pyport.sources.site import Site
from pyport.trace.kinds import Kind
from pyport.trace.workspace import Effects

if TYPE_CHECKING:
    from pyport.sources.masking import Privacy

_DEFAULT_DIGITS = -math.log10(DEFAULT_RTOL)


@dataclass(frozen=True)
class Row:
    """One row of a report: a result of two programs, a bundled case or a test.

    Each of `results` is labelled with what it was compared against. A variable that is no result
    has a row too. An input is a literal or a file as read.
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
    # Unchecked though no result of R's, as the port's own numbers beside compared ones are.
    is_beside: bool = False
    is_unshared: bool = False  # unchecked, since each program has its own random draws
    reason: str = ""  # why its two sides were paired
    suggestion: Suggestion | None = None
    key: str = ""  # its key in `not_ported`, if it was not wholly checked
    acceptance: str = ""  # the user's reason for accepting it
    example: tuple[str, str] | None = None  # for two functions, R's call and Python's
    fix: Fix | None = None
    origin: Site | None = None  # the statement of Python's where its difference starts
    contrast: Contrast | None = None
    pictures: Sides[tuple[Picture, ...]] | None = None  # for a figure, each side's pictures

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
        return is_in_r and self.is_result

    @property
    def is_loose(self) -> bool:
        """Whether it agrees only under a tolerance that the user gave."""
        result = self.result
        has_reason = result.rounding or result.converged or result.near_zero or result.known
        return self.verdict is Verdict.OK and result.digits < _DEFAULT_DIGITS and not has_reason

    @property
    def is_unchecked(self) -> bool:
        """Whether it keeps a run from being complete. A known difference needs a bound."""
        if self.verdict is Verdict.ACCEPTED:
            return False
        is_unbounded = not all(known.is_bounded for known in self.result.known)
        if self.verdict is Verdict.KNOWN:
            return is_unbounded or bool(self.result.differences)
        if self.verdict is Verdict.PARTIAL:
            return self.is_result or is_unbounded
        return self.is_beside or (self.is_counted and self.verdict in UNCHECKED)

    def against(self, reference: str) -> Result | None:
        results = [result for name, result in self.results if name == reference]
        return merged(results) if results else None


@dataclass(frozen=True)
class FirstDifference:
    """Where a difference starts in the port, and R's counterpart. Pairs have R's first."""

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
    outcome: Fix | NoFix | None = None  # the outcome of the search for a fix, if any
    change: str = ""  # the change to the data that shows it
    is_bounded: bool = False  # an experiment proved that it is here or among the `others`
    label: str = ""  # what the two values are of: a column or a statistic, and a row or a term
    is_substituted: bool = False  # that experiment was a run with R's value

    @property
    def is_proved(self) -> bool:
        return self.is_bounded and not self.others


class Status(IntEnum):
    """The verdict on a whole run, as its exit code."""

    AGREE = 0
    DIFFER = 1
    NO_VERDICT = 2
    INCOMPLETE = 3


@dataclass(frozen=True)
class Coverage:
    """Counts of R's results. They add up to `total`, but `unmatched` is part of `unchecked`."""

    total: int
    agree: int
    differ: int
    unchecked: int
    known: int
    accepted: int
    ignored: int
    unmatched: int

    def __str__(self) -> str:
        parts = [
            f"{self.agree:,} of R's {count_of(self.total, 'result')} agree{'s' * (self.agree == 1)}"
        ]
        for count, one, many in (
            (self.differ, "differs", "differ"),
            (self.known, "has a known difference", "have known differences"),
            (self.accepted, "is accepted as not ported", "are accepted as not ported"),
            (self.ignored, "is ignored", "are ignored"),
            (self.unchecked, "was not checked", "were not checked"),
        ):
            parts += [f"{count:,} {one if count == 1 else many}"] * bool(count)
        return ", ".join([*parts[:-1], f"and {parts[-1]}"] if len(parts) > 1 else parts)


@dataclass(frozen=True)
class Report:
    """The outcome of one comparison. `noun` names its rows: result, case, test or finding."""

    title: str
    noun: str
    mode: str
    rows: tuple[Row, ...] = ()
    provenance: Mapping[str, str] = field(default_factory=dict)
    strict: bool = False
    error: str | None = None
    output: Mapping[str, str] = field(default_factory=dict)
    complete: bool = True  # whether an incomplete run fails
    is_of_programs: bool = False
    is_given_draws: bool = False  # whether the port had R's random draws in place of its own
    differences: tuple[FirstDifference, ...] = ()  # the independent ones, surest first
    notes: tuple[str, ...] = ()
    inputs: frozenset[str] = frozenset()  # the files that the programs read
    effects: Effects = field(default_factory=Effects)
    privacy: "Privacy | None" = None  # what it must leave out, under --no-values
    diffs: tuple[str, ...] = ()  # the edits that --fix made
    other_data: OtherData | None = None  # set if nothing differs on the user's data
    own_coverage: Coverage | None = None  # on the user's data, if the rows are for other data
    summary: str = ""  # the conclusion, where counting the rows doesn't give it
    evidence: Evidence = field(default_factory=Evidence)
    # These are R's and Python's. A place in a program is relative to its home.
    homes: tuple[Path | None, Path | None] = (None, None)
    listings: tuple[tuple[Listing, ...], tuple[Listing, ...]] = ((), ())

    @property
    def first_difference(self) -> FirstDifference | None:
        return next(iter(self.differences), None)

    @property
    def is_loose(self) -> bool:
        """Whether any tolerance is looser than the default."""
        if not (criteria := self.evidence.criteria):
            return False
        given = [asdict(criteria.tolerance), *criteria.pairing.tolerances.values()]
        bounds = (own if isinstance(own, Mapping) else {"rtol": own} for own in given)
        return any(own.get("rtol", 0) > DEFAULT_RTOL or own.get("atol", 0) for own in bounds)

    def rows_with(self, *verdicts: Verdict) -> list[Row]:
        return [row for row in self.rows if row.verdict in verdicts]

    @property
    def listed_rows(self) -> list[Row]:
        """The results, and those other variables of which there is something to say."""
        return [r for r in self.rows if r.is_result or r.result.known or self.is_wanting(r)]

    def is_wanting(self, row: Row) -> bool:
        """Whether it keeps the run from agreeing."""
        if row.verdict in (*DIFFERING, Verdict.ERROR) or row.is_unchecked:
            return True
        if not self.strict or row.verdict in (Verdict.ACCEPTED, Verdict.IGNORED):
            return False
        is_compared = row.verdict in (*COMPARED, Verdict.KNOWN)
        return bool(row.result.uncompared) if is_compared else row.is_variable

    def fails(self, row: Row) -> bool:
        is_excused = row.is_unchecked and not (self.complete or self.strict)
        return self.is_wanting(row) and not is_excused

    @property
    def fails_on_draws(self) -> bool:
        """Whether a row fails for unshared draws. The run is then incomplete, even with no pair."""
        return any(row.is_unshared and self.fails(row) for row in self.rows)

    @cached_property
    def verdict(self) -> Status:
        is_compared = any(row.result.values_compared for row in self.rows)
        if self.error or self.rows_with(Verdict.ERROR):
            return Status.NO_VERDICT
        if self.rows_with(*DIFFERING):
            return Status.DIFFER
        if not (is_compared or self.rows_with(*COMPARED) or self.fails_on_draws):
            return Status.NO_VERDICT
        return Status.INCOMPLETE if any(map(self.is_wanting, self.rows)) else Status.AGREE

    @property
    def verdict_name(self) -> str:
        return self.verdict.name.replace("_", " ")

    @cached_property
    def status(self) -> int:
        """The exit code."""
        is_excused = self.verdict is Status.INCOMPLETE and not any(map(self.fails, self.rows))
        return 0 if is_excused else int(self.verdict)

    @cached_property
    def coverage(self) -> Coverage:
        rows = [row for row in self.rows if row.is_counted]
        checked = [row for row in rows if not row.is_unchecked]
        verdicts = Counter(
            Verdict.KNOWN if row.verdict is Verdict.OK and row.result.known else row.verdict
            for row in checked
        )
        return Coverage(
            total=len(rows),
            agree=verdicts[Verdict.OK],
            differ=verdicts[Verdict.DIFFER] + verdicts[Verdict.FOLLOWS],
            unchecked=len(rows) - len(checked),
            known=verdicts[Verdict.KNOWN],
            accepted=verdicts[Verdict.ACCEPTED],
            ignored=verdicts[Verdict.IGNORED],
            unmatched=sum(row.verdict is Verdict.R_ONLY for row in rows),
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
        if own := self.own_coverage:
            if own.agree == own.total > 1:
                return f"DIFFER on other data: all {own.total:,} of R's results agree on yours."
            return f"DIFFER on other data: on yours, {own}."
        if self.is_of_programs and self.rows:
            other, has_passed = self.other_data, self.verdict in (Status.AGREE, Status.INCOMPLETE)
            return self._headline() + (f" {other.extent}" if other and has_passed else "")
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
        said = f"{agreed}: {count_of(total.values_compared, 'value')}, {digits}."
        if self.verdict is not Status.INCOMPLETE:
            return said
        wanting = count_of(sum(map(self.is_wanting, self.rows)), self.noun)
        return f"INCOMPLETE: {said} Something was left unchecked in {wanting}."

    def _headline(self) -> str:
        others = [row for row in self.rows if self.is_wanting(row) and not row.is_counted]
        differing = sum(row.verdict in DIFFERING for row in others)
        given = ", given R's draws" * self.is_given_draws
        said = f"{self.verdict_name}{given}: {self.coverage}."
        if differing and not self.coverage.differ:
            return f"{said} {count_of(differing, 'other variable')} differ{'s' * (differing == 1)}."
        if self.other_data and self.other_data.is_owed:
            return f"{said} Other data could not be tried."
        if others and self.verdict is Status.INCOMPLETE:
            return f"{said} {count_of(len(others), 'other value')} could not be checked."
        return said


def worst(statuses: Iterable[int]) -> Status:
    order = [Status.AGREE, Status.INCOMPLETE, Status.DIFFER, Status.NO_VERDICT]
    return max(map(Status, statuses), key=order.index, default=Status.NO_VERDICT)


def overall_status(reports: list[Report]) -> int:
    return int(worst(report.status for report in reports))
