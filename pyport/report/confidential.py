"""A report without the data, for `--no-values`.

Values get into labels, messages and causes too, so text is kept only where it is known to be safe.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from pyport.comparison.result import Cause, Difference, KnownDifference, Result, count_of
from pyport.diagnosis.fixes import Fix, NoFix
from pyport.matching.findings import Suggestion
from pyport.report.listings import Listing
from pyport.report.marks import Checked
from pyport.report.model import FirstDifference, Report, Row
from pyport.sources.site import Site
from pyport.sources.tokens import code_without_data
from pyport.trace.kinds import Kind

_SAFE_NOTES = re.compile(
    r"compared by [\w ,]+ rows, and by totals"
    r"|the rows come in another order|it holds no values|the port only reads this file"
    r"|(a figure|an? (R|Python) \w+) cannot be read"
    r"|only the first [\d,]+ values that it showed were observed|an? (R|Python) \w+"
)
_SAFE_RUN_NOTES = re.compile(
    r"(Both ran|R ran|The recording|Steps were|Large steps|Departures from|Recorded|The edit at) .*"
    r"|.* was run \d more times, .*|It was run again, .*"
)
_MESSAGES = {
    "type": "the two are of different kinds",
    "shape": "the two differ in shape",
    "labels": "the two have different labels",
    "levels": "the two have different levels",
    "method": "the two were fitted by different methods",
    "known": "declared as a known difference, but it agrees",
    "bound": "the known difference is beyond its bound",
}
_ERROR = "The comparison could not be made. The reason may quote data, so only stderr has it."


def without_values(report: Report) -> Report:
    # What is shown goes by the words printed before it, which may be anybody's name.
    names = {row.name: _name(row) for row in report.rows[::-1]}
    return replace(
        report,
        rows=tuple(_row(row, names) for row in report.rows),
        error=report.error and _ERROR,
        output={},
        differences=tuple(_first_difference(first, names) for first in report.differences),
        notes=tuple(
            note if _SAFE_RUN_NOTES.fullmatch(note) else "A note that may quote data is left out."
            for note in report.notes
        ),
        diffs=tuple(map(_diff, report.diffs)),
        listings=(_listings(report.listings[0], report), _listings(report.listings[1], report)),
        evidence=replace(report.evidence, has_values=False),
    )


def _name(row: Row) -> str:
    is_code = row.kind in (Kind.SHOWN, Kind.DRAWN)
    return f"{row.kind} at {row.python_place or row.r_place}" if is_code else row.name


def _row(row: Row, names: Mapping[str, str]) -> Row:
    name = _name(row)
    notes = [note for note in row.note.split("; ") if note]
    safe = (note if _SAFE_NOTES.fullmatch(note) else "a note is left out" for note in notes)
    return replace(
        row,
        name=name,
        r_name=row.r_name and (row.r_name if name == row.name else name),
        results=tuple((side, _result(result, row.name, name)) for side, result in row.results),
        note="; ".join(dict.fromkeys(safe)),
        follows=tuple(names.get(other, "another result") for other in row.follows),
        r_place=_site(row.r_place, "r"),
        python_place=_site(row.python_place, "python"),
        suggestion=row.suggestion and _suggestion(row.suggestion, row),
        contrast=None,
    )


def _suggestion(suggestion: Suggestion, row: Row) -> Suggestion:
    site = replace(suggestion.site, code="")
    return replace(suggestion, site=site, map=f"{row.r_place}={site}")


def _result(result: Result, old_name: str, name: str) -> Result:
    return replace(
        result,
        differences=tuple(_difference(found, name) for found in result.differences),
        known=tuple(_known(known, old_name, name) for known in result.known),
        uncompared=(count_of(len(result.uncompared), "part"),) * bool(result.uncompared),
        unchecked=(count_of(len(result.unchecked), "part"),) * bool(result.unchecked),
    )


def _difference(found: Difference, name: str) -> Difference:
    """Only its relative size: with the absolute one, that would give R's value away."""
    count = f"{found.count:,} values differ" if found.count > 1 else "the values differ"
    size = f", by a relative {found.rel_diff:.2g} at most" if found.rel_diff else ""
    message = _MESSAGES.get(found.kind, count + size)
    return Difference(name, found.kind, message, found.count, cause=_cause(found.cause))


def _known(known: KnownDifference, old_name: str, name: str) -> KnownDifference:
    is_own = name == old_name and known.path.startswith(name) and known.diff is not None
    size = f"relative {known.rel_diff:.3g}" if known.rel_diff else "left out"
    return replace(known, path=known.path if is_own else name, diff=None, found=size)


def _cause(cause: Cause | None) -> Cause | None:
    return cause and Cause(cause.id, f'See "{cause.id}" under "Why ports differ" in the manual.')


def _first_difference(first: FirstDifference, names: Mapping[str, str]) -> FirstDifference:
    outcome = first.outcome
    if isinstance(outcome, Fix):
        old, new = (
            code_without_data(code, "python") for code in (outcome.edit.old, outcome.edit.new)
        )
        outcome = replace(outcome, edit=replace(outcome.edit, old=old, new=new))
    elif isinstance(outcome, NoFix):
        outcome = replace(outcome, calls=("", ""))
    return replace(
        first,
        name=names.get(first.name, first.name),
        r_place=_site(first.r_place, "r"),
        python_place=_site(first.python_place, "python"),
        values=("", ""),
        detail="",
        cause=_cause(first.cause),
        others=tuple(filter(None, (_site(site, "python") for site in first.others))),
        outcome=outcome,
    )


def _site(site: Site | None, language: str) -> Site | None:
    if site and (inline := re.findall(r"`(?:r|\{r\}|\{python\}) +([^`]+)`", site.code)):
        site = replace(site, code="; ".join(inline))  # the rest of its line is prose
    return site and replace(site, code=code_without_data(site.code, language))


def _diff(diff: str) -> str:
    """Without the lines around the edit, which cannot be read as code apart from their file."""
    return "\n".join(
        line
        if line.startswith(("+++", "---", "@@"))
        else line[0] + code_without_data(line[1:], "python")
        for line in diff.split("\n")
        if line.startswith(("+", "-", "@@"))
    )


def _listings(listings: tuple[Listing, ...], report: Report) -> tuple[Listing, ...]:
    """The page masks their code, which it takes apart anyway."""

    def checked(value: Checked) -> Checked:
        name = "" if value.row is None else _name(report.rows[value.row])
        return replace(value, name=name, value="", other_value="")

    return tuple(
        replace(
            listing,
            statements=tuple(
                replace(statement, values=tuple(map(checked, statement.values)))
                for statement in listing.statements
            ),
        )
        for listing in listings
    )
