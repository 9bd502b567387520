"""A report without the data, for `--no-values`.

Values get into labels, messages, names and causes, so text stays only if it is known to be safe.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from pyport.comparison.result import Cause, Difference, KnownDifference, Result, count_of
from pyport.diagnosis.fixes import Fix, NoFix
from pyport.matching.findings import Suggestion
from pyport.report.evidence import Evidence
from pyport.report.listings import Listing
from pyport.report.marks import Checked
from pyport.report.model import FirstDifference, Report, Row
from pyport.report.other_data import OtherData, Tried
from pyport.sources.masking import Privacy
from pyport.sources.site import Site
from pyport.sources.tokens import MASK
from pyport.system.host import host
from pyport.trace.kinds import Kind

_SAFE_NOTES = re.compile(
    r"compared by [\d, of]+ rows, and by totals"
    r"|the rows come in another order|it holds no values|the port only reads this file"
    r"|the port copies it from R's file|(a figure|an? (R|Python) \w+) cannot be read"
    r"|R has it on other data, and the port does not"
    r"|only the first [\d,]+ values that it showed were observed"
    r"|it depends on random draws, and .*|this system cannot give .*"
)
_SAFE_RUN_NOTES = re.compile(
    r"(The recording holds|Steps were|Large steps|Departures from|Recorded|The edit at) .*"
    r"|(They have no data|Recording again|No missing value|Only \d+ of \d+ data)[\w ,:()-]*\.?"
    r"|Neither was run on other data: (it used|this system|--no-rerun) ?.*"
    r"|.* was run \d more times?, .*|.* was not run again [\w ]+: (it used|this system) .*"
)
_SAFE_ERRORS = re.compile(
    r"(No result agrees|No variable could be|Only \w+ were compared|Nothing was accepted"
    r"|Give two scripts|Give the R script first|--fix must run).*"
)
_MESSAGES = {
    "type": "the two are of different kinds",
    "shape": "the two differ in shape",
    "labels": "the two have different labels",
    "levels": "the two have different levels",
    "method": "the two were fitted by different methods",
    "known": "declared as a known difference, but it agrees",
    "error": "the port fails",
    "bound": "the bound of its known difference is exceeded",
}


def without_values(report: Report) -> Report:
    return _Masker(report).masked()


class _Masker:
    def __init__(self, report: Report) -> None:
        self._report, self._privacy = report, report.privacy or Privacy()
        self._names = {row.name: self._name(row) for row in report.rows[::-1]}

    def masked(self) -> Report:
        report = self._report
        seed = {"seed": MASK} if report.provenance.get("seed", "none") != "none" else {}
        return replace(
            report,
            rows=tuple(map(self._row, report.rows)),
            error=report.error and self._error(report.error),
            output={},
            provenance={**report.provenance, **seed},
            differences=tuple(map(self._first_difference, report.differences)),
            notes=tuple(
                note
                if _SAFE_RUN_NOTES.fullmatch(note)
                else "A note that may quote data is left out."
                for note in report.notes
            ),
            diffs=tuple(map(self._diff, report.diffs)),
            listings=(self._listings(report.listings[0]), self._listings(report.listings[1])),
            evidence=self._evidence(report.evidence),
            privacy=self._privacy,
            other_data=report.other_data and self._other_data(report.other_data),
        )

    def _other_data(self, other: OtherData) -> OtherData:
        def masked(tried: Tried) -> Tried:
            return replace(
                tried, words=f"with {tried.kind}", why_dropped=tried.why_dropped and MASK
            )

        return replace(
            other,
            trials=(*map(masked, other.trials),),
            change=other.change and masked(other.change),
            unreached=other.unreached.map(lambda sites: (*(replace(s, code="") for s in sites),)),
        )

    def _error(self, error: str) -> str:
        if _SAFE_ERRORS.fullmatch(error):
            return error
        names = [
            re.escape(PurePath(file).name) for file in re.split(r" vs | \+ ", self._report.title)
        ]
        place = re.search(rf"(?m)^  at .*?((?:{'|'.join(names)})(?:\[\d+\])?:\d+)$", error)
        what = "The comparison could not be made"
        what = "The recording is stale" if re.match("The recording .* is stale", error) else what
        what = f"A program failed at {place[1]}" if place else what
        return f"{what}. The reason may quote data. To see it, run without --no-values."

    def _variable(self, name: str) -> str | None:
        """The name if it is safe to show. One that the code doesn't spell came from the data."""
        return name if name in self._privacy.spelled and not self._privacy.tells(name) else None

    def _name(self, row: Row) -> str:
        """A safe name for a row. A caption or a file's name may hold data, so its place is used."""
        place = row.python_place or row.r_place
        own = self._variable(row.name) if row.kind is Kind.ASSIGNED else None
        return own or (f"{row.kind} at {place}" if place else "a variable")

    def _row(self, row: Row) -> Row:
        name = self._name(row)
        notes = [note for note in row.note.split("; ") if note]
        safe = (note if _SAFE_NOTES.fullmatch(note) else "a note is left out" for note in notes)
        in_r = self._variable(row.r_name) if row.r_name and name == row.name else None
        return replace(
            row,
            name=name,
            r_name=row.r_name and (in_r or name),
            results=tuple((side, self._result(result, name)) for side, result in row.results),
            note="; ".join(dict.fromkeys(safe)),
            follows=tuple(self._names.get(other, "another result") for other in row.follows),
            r_place=self._site(row.r_place, "r"),
            python_place=self._site(row.python_place, "python"),
            suggestion=row.suggestion and _suggestion(row.suggestion, row),
            acceptance=self._privacy.prose(row.acceptance),
            contrast=None,
            pictures=None,
        )

    def _result(self, result: Result, name: str) -> Result:
        return replace(
            result,
            differences=tuple(
                replace(
                    _difference(found, name),
                    exceeded=found.exceeded and self._known(found.exceeded, name),
                )
                for found in result.differences
            ),
            known=tuple(self._known(known, name) for known in result.known),
            uncompared=(count_of(len(result.uncompared), "part"),) * bool(result.uncompared),
            unchecked=(count_of(len(result.unchecked), "part"),) * bool(result.unchecked),
        )

    def _known(self, known: KnownDifference, name: str) -> KnownDifference:
        size = f"relative {known.rel_diff:.3g}" if known.rel_diff else "left out"
        reason = self._privacy.prose(known.reason)
        return replace(known, path=name, reason=reason, diff=None, found=size)

    def _first_difference(self, first: FirstDifference) -> FirstDifference:
        outcome = first.outcome
        if isinstance(outcome, Fix):
            edit = outcome.edit
            old, new = (self._privacy.code(code, "python") for code in (edit.old, edit.new))
            outcome = replace(outcome, edit=replace(edit, old=old, new=new))
        elif isinstance(outcome, NoFix):
            outcome = replace(outcome, calls=("", ""))
        reached = (
            name
            if name.startswith("what is shown at ")
            else self._names.get(name, "another result")
            for name in first.reaches
        )
        return replace(
            first,
            name=self._names.get(first.name) or self._variable(first.name) or "a value",
            r_place=self._site(first.r_place, "r"),
            python_place=self._site(first.python_place, "python"),
            values=("", ""),
            detail="",
            label="",
            scope=first.scope and (self._variable(first.scope) or MASK),
            cause=_cause(first.cause),
            others=tuple(filter(None, (self._site(site, "python") for site in first.others))),
            reaches=(*dict.fromkeys(reached),),
            outcome=outcome,
            change=f"With {change.kind}"
            if (other := self._report.other_data) and (change := other.change)
            else "",
        )

    def _site(self, site: Site | None, language: str) -> Site | None:
        if site and (inline := re.findall(r"`(?:r|\{r\}|\{python\}) +([^`]+)`", site.code)):
            site = replace(site, code="; ".join(inline))  # the rest of its line is prose
        return site and replace(site, code=self._privacy.code(site.code, language))

    def _diff(self, diff: str) -> str:
        """Mask a diff, and drop its context lines, which can't be parsed apart from their file."""
        return "\n".join(
            line
            if line.startswith(("+++", "---", "@@"))
            else line[0] + self._privacy.code(line[1:], "python")
            for line in diff.split("\n")
            if line.startswith(("+", "-", "@@"))
        )

    def _listings(self, listings: tuple[Listing, ...]) -> tuple[Listing, ...]:
        """Remove the values from listings. The page masks their code as it highlights it."""

        def checked(value: Checked) -> Checked:
            name = "" if value.row is None else self._name(self._report.rows[value.row])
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

    def _evidence(self, evidence: Evidence) -> Evidence:
        data = {f"input {at}": digest for at, digest in enumerate(evidence.data.values(), 1)}
        evidence = replace(evidence, data=data, has_values=False)
        if not (criteria := evidence.criteria):
            return evidence
        pairing = replace(
            criteria.pairing,
            only=(*self._patterns(criteria.pairing.only).values(),),
            ignore=(*self._patterns(criteria.pairing.ignore).values(),),
            tolerances={
                shown: criteria.pairing.tolerances[path]
                for path, shown in self._patterns(criteria.pairing.tolerances).items()
            },
        )
        return replace(evidence, criteria=replace(criteria, pairing=pairing))

    def _patterns(self, given: Mapping[str, object] | tuple[str, ...]) -> dict[str, str]:
        return {own: self._variable(own) or f"name {at}" for at, own in enumerate(given, 1)}


def command_without_values(command: str, files: list[str]) -> str:
    """Mask a command line, keeping only the programs and the names of the options."""
    words = (word.partition("=")[0] for word in host.split_words(command)[2:])
    kept = (word if word in files or re.fullmatch("--[a-z-]+", word) else MASK for word in words)
    return " ".join(["pyport compare", *kept])


def _suggestion(suggestion: Suggestion, row: Row) -> Suggestion:
    site = replace(suggestion.site, code="")
    return replace(suggestion, site=site, map=f"{row.r_place}={site}")


def _difference(found: Difference, name: str) -> Difference:
    """Mask a difference, keeping its relative size. The absolute one would reveal R's value."""
    count = f"{found.count:,} values differ" if found.count > 1 else "the values differ"
    size = f", by a relative {found.rel_diff:.2g} at most" if found.rel_diff else ""
    message = _MESSAGES.get(found.kind, count + size)
    return Difference(name, found.kind, message, found.count, cause=_cause(found.cause))


def _cause(cause: Cause | None) -> Cause | None:
    return cause and Cause(cause.id, f'See "{cause.id}" under "Why ports differ" in the manual.')
