"""The findings about two programs, as a report."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyport.comparison.forms import Form, Grid
from pyport.comparison.result import DIFFERING, Difference, Result, Verdict, count_of
from pyport.diagnosis.findings import Diagnosis, roots_of
from pyport.diagnosis.fixes import Fix, NoFix
from pyport.matching.captions import name_of
from pyport.matching.findings import Finding
from pyport.report.model import Coverage, FirstDifference, Report, Row
from pyport.report.other_data import OtherData
from pyport.sources.site import Site
from pyport.system.paths import relative
from pyport.trace.kinds import MOST_SHOWN, Kind
from pyport.trace.model import Observation, Trace

_MOST_LISTED = 6
# Without it, a port that is right only by luck would pass here and fail on Linux.
_OWED = Row(
    "other data",
    Verdict.UNCOMPARED,
    note="this system cannot give a program copies. Compare on Linux, or pass --other-data none",
    is_variable=False,
    is_result=False,
    is_beside=True,
)


def with_findings(
    report: Report,
    diagnoses: Sequence[Diagnosis],
    r: Trace,
    python: Trace,
    outcome: Fix | NoFix | None = None,
    later: Sequence[Diagnosis] = (),
) -> Report:
    """Add the rows and differences of two programs to a report.

    `outcome` is that of the search for a fix of the first difference. `later` are the differences
    that remain once R's values repair the others.
    """
    rows = [_row(diagnosis.finding) for diagnosis in diagnoses]
    rows += [replace(_lost(site), r_place=site) for site in dict.fromkeys(r.lost)]
    rows += [replace(_lost(site), python_place=site) for site in dict.fromkeys(python.lost)]
    roots = roots_of(diagnoses)
    differences = [_first_difference(root) for root in (*roots, *later)]
    if roots:
        differences[0] = _with_outcome(differences[0], outcome)
        at = next(at for at, diagnosis in enumerate(diagnoses) if diagnosis is roots[0])
        rows[at] = replace(rows[at], origin=differences[0].python_place)
    report = replace(
        report,
        rows=tuple(rows),
        differences=tuple(differences),
        notes=(*report.notes, *_notes(r, python)),
        is_given_draws=python.sharing.is_given,
        inputs=r.files_read | (python.files_read - python.files_made),
    )
    return replace(report, error=_why_no_verdict(report, r))


def with_other_data(
    report: Report, other: OtherData, own: Coverage | None, unported: Sequence[Finding]
) -> Report:
    """Add the trials on other data. `own` is the coverage on the user's, if the rows are not."""
    change = other.change.sentence if other.change else ""
    return replace(
        report,
        rows=(*report.rows, *map(_row, unported), *[_OWED] * other.is_owed),
        other_data=other,
        own_coverage=own,
        differences=(*(replace(first, change=change) for first in report.differences),),
        notes=(*report.notes, *other.remarks()),
    )


def with_failure(report: Report, failure: str, place: Site | None) -> Report:
    """Report that the port fails on other data on which R succeeds."""
    message = re.split(r"\n  at |\nIts last output", failure)[0]
    result = Result((Difference("the port", "error", f"R ends, and the port fails: {message}"),))
    row = Row(
        "the port's run", Verdict.DIFFER, (("R", result),), python_place=place, is_variable=False
    )
    detail = f"{result.differences[0].message.partition(chr(10))[0]}"
    first = FirstDifference(
        row.name, None, place, ("", ""), detail, "", 0, None, (), ("every result",)
    )
    return replace(report, rows=(row,), differences=(first,))


def _why_no_verdict(report: Report, r: Trace) -> str | None:
    if report.rows_with(*DIFFERING) or report.fails_on_draws:
        return None
    compared = [row for row in report.rows if row.result.values_compared]
    if any(row.is_counted for row in compared):
        return None
    if report.rows_with(Verdict.KNOWN):
        return "No result agrees: there are only known differences. Port a result that should."
    if not compared:
        advice = "Both scripts must show, write or assign results. Pair them with --map R=PYTHON."
        return f"No variable could be compared, nor any other result. {advice}"
    only_inputs = all(row.is_input for row in compared)
    # Accepting every result would be a way to pass with none compared.
    if (only_inputs and not r.only_variables) or report.coverage.accepted:
        count = count_of(report.coverage.total, "result")
        return (
            f"Only {'inputs' if only_inputs else 'steps'} were compared, and none of R's {count}. "
            "Port them, or pair them with --map R=PYTHON."
        )
    return None


def _lost(site: Site) -> Row:
    why = f"only the first {MOST_SHOWN:,} values that it showed were observed"
    name = f"output at {site}"
    return Row(name, Verdict.UNCOMPARED, note=why, kind=Kind.SHOWN, is_variable=False)


def _site(observation: Observation | None) -> Site | None:
    return observation.site if observation and observation.site.line else None


def _row(finding: Finding) -> Row:
    is_compared = finding.result != Result()
    return Row(
        finding.name,
        finding.verdict,
        results=(("R", finding.result),) if is_compared else (),
        note=finding.note,
        r_name=name_of(finding.r, None) if finding.r else None,
        follows=finding.follows,
        r_place=_site(finding.r_step or finding.r),
        python_place=_site(finding.python_step or finding.python),
        kind=finding.observation.kind,
        paired_by=finding.paired_by,
        is_variable=finding.is_variable,
        is_input=finding.is_input and finding.verdict not in DIFFERING,
        is_result=finding.is_result,
        is_beside=finding.is_beside,
        is_unshared=finding.is_unshared,
        reason=finding.reason,
        suggestion=finding.suggestion,
        key=finding.key,
        acceptance=finding.acceptance,
        origin=_site(finding.origin.python) if finding.origin else None,
    )


def _first_difference(diagnosis: Diagnosis) -> FirstDifference:
    finding, origin = diagnosis.finding, diagnosis.finding.origin
    assert origin
    is_own = origin.python.site == (finding.python_step or finding.observation).site
    is_named = origin.python.kind is Kind.ASSIGNED and not is_own
    values, detail = _values(origin.r_value, origin.python_value, diagnosis.step)
    is_alike = all(difference.kind == "values" for difference in diagnosis.step.differences)
    # Two values of other lengths are no counterparts if the results themselves are as long.
    is_astray = is_own and all(found.kind == "values" for found in finding.result.differences)
    is_distinctive = is_alike or (any(values) and not is_astray)
    if not (is_of_step := bool(diagnosis.step.differences and is_distinctive)):
        values, detail = _values(None, None, finding.result)
    elif detail and (origin.r.rows or origin.python.rows):
        detail = f"In a sample of its rows, {detail[0].lower()}{detail[1:]}"
    if origin.shows_at and any(values):
        shown = f"It shows at {origin.shows_at.site}: R has {values[0]}, Python has {values[1]}."
        values, detail = ("", ""), shown
    return FirstDifference(
        origin.python.name if is_named else finding.name,
        _site(origin.r),
        _site(origin.python),
        values,
        detail,
        origin.python.scope,
        origin.python.iteration,
        diagnosis.cause,
        tuple(step.site for step in origin.others),
        tuple(dict.fromkeys(map(_described, finding.reaches))),
        label=origin.label * (any(values) and is_of_step and is_alike),
        is_bounded=origin.is_bounded,
        is_substituted=origin.substitute is not None,
    )


def _with_outcome(first: FirstDifference, outcome: Fix | NoFix | None) -> FirstDifference:
    """Attach a search's outcome. A proved fix moves the difference to the line that it edits."""
    first = replace(first, outcome=outcome)
    if not isinstance(fix := outcome, Fix):
        return first
    first = replace(first, cause=first.cause or fix.cause, others=(), is_bounded=True)
    place, found = first.python_place, fix.python_place
    if place and place.unit == found.unit and found.line <= place.line <= found.last_line:
        return first
    shown = "R has {}, Python has {}.".format(*first.values)
    return replace(
        first,
        r_place=fix.r_place or first.r_place,
        python_place=found,
        values=("", ""),
        label="",
        detail=f"It shows at {place}: {shown}" if any(first.values) else first.detail,
        scope="",
        iteration=0,
    )


def _values(r: Form, python: Form, result: Result) -> tuple[tuple[str, str], str]:
    """The text to show beside each statement, and any further sentence on the two values."""
    if not result.differences:
        return ("", ""), ""
    difference = result.differences[0]
    if difference.worst:
        worst = difference.worst[0]
        said = difference.message[:1].upper() + difference.message[1:]
        detail = f"{said}." if "worst" in said else f"{said}, and this is the worst."
        return (worst.r, worst.python), detail if difference.count > 1 else ""
    if (
        isinstance(r, Grid)
        and isinstance(python, Grid)
        and len(r.shape) == len(python.shape) == 1
        and r.shape != python.shape
    ):
        return (count_of(r.shape[0], "row"), count_of(python.shape[0], "row")), ""
    return ("", ""), f"{difference.message[0].upper()}{difference.message[1:]}."


def _described(observation: Observation) -> str:
    if observation.kind is Kind.SHOWN:
        return f"what is shown at {observation.site}"
    return (
        observation.name
        if observation.kind in (Kind.WRITTEN, Kind.DRAWN, Kind.STEP) or not observation.scope
        else f"{observation.name} in {observation.scope}()"
    )


def _notes(r: Trace, python: Trace) -> Iterator[str]:
    if r.only_variables:
        yield (
            "The recording holds only R's final variables. Recording it "
            "again would also cover what R shows and writes, and the steps on the way."
        )
    if python.borrowed:
        names = sorted(map(relative, python.borrowed))
        more = f" and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
        yield (
            f"The port reads {', '.join(names[:_MOST_LISTED])}{more}, which R wrote. "
            "What it merely copies from there is not checked."
        )
    if thinned := [*dict.fromkeys(map(str, (*r.thinned, *python.thinned)))]:
        more = f" and {len(thinned) - _MOST_LISTED} more" * (len(thinned) > _MOST_LISTED)
        places = ", ".join(thinned[:_MOST_LISTED]) + more
        yield f"Steps were observed only in the first turns of the loops and functions at {places}."
    if sampled := [
        observation.site
        for trace in (r, python)
        for observation in trace.observations
        if observation.rows
    ]:
        how = "by a sample of their rows and by totals"
        yield f"Large steps were observed {how}, first at {sampled[0]}."
    yield from (
        f"{trouble[0].upper()}{trouble[1:]}." for trouble in (*r.troubles, *python.troubles)
    )
