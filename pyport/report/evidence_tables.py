"""The evidence as tables of text, the same for Markdown and for the page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pyport.comparison.models import MOST_OF_ERROR, MOST_RELATIVE
from pyport.comparison.result import DIFFERING, Verdict, count_of
from pyport.report.evidence import Criteria
from pyport.report.model import Report, Row
from pyport.report.wording import places, why_unchecked
from pyport.trace.kinds import Kind

_MOST_ROWS = 200
_SYSTEM = ("BLAS", "numpy's BLAS", "collation", "time zone", "seed", "platform")


@dataclass(frozen=True)
class Section:
    """A table of evidence. With no rows it shows `empty`, or is left out if that is ""."""

    title: str
    heads: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    empty: str = ""

    @property
    def shown(self) -> Sequence[tuple[str, ...]]:
        return self.rows[:_MOST_ROWS]

    @property
    def more(self) -> str:
        count = len(self.rows) - _MOST_ROWS
        return f"And {count:,} more, which the JSON report lists." if count > 0 else ""


def sections(report: Report) -> list[Section]:
    evidence = report.evidence
    files = [
        (kind, *file)
        for kind, found in (("code", evidence.code), ("data", evidence.data))
        for file in found.items()
    ]
    found = [
        Section("Run", (), [*_run(report)]),
        Section("Tolerances", (), [*_tolerances(evidence.criteria)] if evidence.criteria else []),
        Section(
            "Known differences",
            ("Result", "Reason", "Bound", "Today", "Approved by"),
            [*_known(report)],
            "None.",
        ),
        Section(
            "Accepted as not ported",
            ("Result", "Where", "Reason"),
            [(row.name, places(row), row.acceptance) for row in report.rows_with(Verdict.ACCEPTED)],
        ),
        Section(
            "Passed only as noise, by rounding or to convergence",
            ("Result", "Where", "How"),
            [(row.name, places(row), how) for row in report.rows for how in _leniencies(row)],
            "None.",
        ),
        Section(
            "Left unchecked",
            ("Result", "Where", "Why"),
            [(row.name, places(row), why) for row, why in unchecked(report)] + _left_out(report),
            "Nothing.",
        ),
        Section("Other data", ("Data set", "Change", "Outcome"), [*_other_data(report)]),
        Section("Lines that no data set reached", ("Where", "Code"), [*_unreached(report)]),
        Section("Versions", (), [*_versions(report)]),
        Section("Files", ("Kind", "File", "Digest"), files),
    ]
    return [section for section in found if section.rows or (section.empty and report.rows)]


def unchecked(report: Report) -> Iterator[tuple[Row, str]]:
    """The results, and the parts of results, about which the verdict says nothing."""
    for row in report.listed_rows:
        is_lone = row.verdict is Verdict.PYTHON_ONLY and row.kind is not Kind.ASSIGNED
        is_left_out = is_lone or row.verdict is Verdict.IGNORED or row.result.uncompared
        if row.verdict not in DIFFERING and (is_left_out or report.is_wanting(row)):
            yield row, why_unchecked(row)


def _known(report: Report) -> Iterator[tuple[str, ...]]:
    for row in report.rows:
        beyond = [found.exceeded for found in row.result.differences if found.exceeded]
        for known in (*row.result.known, *beyond):
            size = f"{known.size()}: EXCEEDED" if known in beyond else known.size()
            approver = known.approved_by or "nobody named"
            yield known.path or row.name, known.reason, known.bound(), size, approver


def _other_data(report: Report) -> Iterator[tuple[str, str, str]]:
    for trial in report.other_data.trials if report.other_data else ():
        yield trial.kind, trial.words, ": ".join(filter(None, [trial.outcome, trial.why_dropped]))


def _unreached(report: Report) -> Iterator[tuple[str, str]]:
    for sites in report.other_data.unreached if report.other_data else ():
        yield from ((str(site), site.code.strip().partition("\n")[0]) for site in sites)


def own_tolerances(criteria: Criteria) -> dict[str, Mapping[str, Any]]:
    """The tolerances of single results, without the `exact = false` that merging adds."""
    return {
        path: {name: value for name, value in given.items() if (name, value) != ("exact", False)}
        for path, given in criteria.pairing.tolerances.items()
    }


def _run(report: Report) -> Iterator[tuple[str, str]]:
    evidence = report.evidence
    if not evidence.date:
        return
    yield from (("Date", evidence.date), ("Command", evidence.command), ("Mode", report.mode))
    if checkout := evidence.checkout:
        state = "clean" if checkout.is_clean else "not clean: it had uncommitted changes"
        yield from (("Git commit", checkout.commit), ("Working tree", state))
    else:
        yield "Git commit", "none was found"
    if not evidence.has_values:
        yield "Values", "left out, by --no-values"


def _tolerances(criteria: Criteria) -> Iterator[tuple[str, str]]:
    tolerance = criteria.tolerance
    yield "Numbers", f"rtol = {tolerance.rtol:g}, atol = {tolerance.atol:g}, for each element"
    for path, options in own_tolerances(criteria).items():
        yield path, ", ".join(f"{name} = {str(value).lower()}" for name, value in options.items())
    yield "Integers, logicals, text", "exact"
    yield "Times", "to half a microsecond"
    if tolerance.to_convergence:
        estimates = f"estimates to {MOST_OF_ERROR:.0%} of their standard error"
        yield "Iterative fits", f"to convergence: {estimates}, the rest to {MOST_RELATIVE:.1%}"
    if criteria.is_noise_measured:
        yield "Rounding noise", "measured where it matters, by running again with other rounding"
    else:
        yield "Rounding noise", "assumed of values that vanish beside the largest in their column"
    yield "Values known only as displayed", "to their last digit"


def _leniencies(row: Row) -> Iterator[str]:
    result = row.result
    if result.near_zero:
        yield f"{count_of(result.near_zero, 'value')} as noise"
    if result.rounding:
        yield result.agreement()
    if result.converged:
        yield f"{count_of(result.converged, 'value')} to convergence"


def _left_out(report: Report) -> list[tuple[str, str, str]]:
    if not (criteria := report.evidence.criteria):
        return []
    only, ignore = criteria.pairing.only, criteria.pairing.ignore
    listed = {row.name for row in report.listed_rows if row.verdict is Verdict.IGNORED}
    rows = [(pattern, "", "left out by ignore") for pattern in ignore if pattern not in listed]
    return rows + [(f"all but {', '.join(only)}", "", "left out by only")] * bool(only)


def _versions(report: Report) -> Iterator[tuple[str, str]]:
    evidence, provenance = report.evidence, report.provenance
    if not (evidence.r_packages or evidence.python_packages):
        yield from (item for item in provenance.items() if not item[1].startswith("sha256:"))
        return
    for language, packages in (("R", evidence.r_packages), ("Python", evidence.python_packages)):
        yield language, provenance.get(language, "unknown")
        yield f"{language} packages", ", ".join(map(" ".join, packages.items())) or "none"
    yield from ((name, provenance[name]) for name in ("pyport", *_SYSTEM) if name in provenance)
