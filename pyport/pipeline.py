"""Compare an R script with a Python script, from their files to a report."""

from collections.abc import Callable
from dataclasses import replace
from enum import Flag, auto
from functools import partial
from pathlib import Path

from pyport.comparison.result import Result
from pyport.comparison.rules import Rules
from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.diagnosis.findings import Diagnosis
from pyport.errors import PyportError, RCrash, RError, RTimeout
from pyport.examining import Examined, Examiner
from pyport.matching.stages import match_traces
from pyport.report.evidence import Criteria, Evidence, digests, versions_of
from pyport.report.listings import failing_line, files_of
from pyport.report.model import Report, Status
from pyport.report.programs import with_failure, with_findings, with_other_data
from pyport.report.side_by_side import with_listings
from pyport.running import Runs, files_for, running
from pyport.runtime.process import STATE_LOST
from pyport.settings import ScriptPair, Settings
from pyport.sources.digests import file_digest
from pyport.sources.project import with_folders
from pyport.sources.r import R_SUFFIXES
from pyport.system.host import host
from pyport.system.paths import relative
from pyport.trace.model import Trace


class Extra(Flag):
    """What a report has only on request, since it takes time or room."""

    NONE = 0
    OUTPUT = auto()
    EVIDENCE = auto()
    LISTINGS = auto()
    PRIVACY = auto()


# It gives the report, with these extras or else with those that were asked for.
Describe = Callable[[Examined, Extra | None], Report]
Then = Callable[[Examiner, Examined, Describe], Report]


def compare_scripts(
    pair: ScriptPair,
    settings: Settings,
    extras: Extra = Extra.NONE,
    then: Then | None = None,
    draft: str | None = None,
) -> Report:
    """Compare two programs. A failure becomes the report's error, so other pairs still run.

    `then` gives the report, and may run the programs again first. `draft` is as for `files_for`.
    """
    report = _blank_report(pair, settings, extras)
    criteria = report.evidence.criteria
    assert criteria
    pairing, tolerance = criteria.pairing, criteria.tolerance
    match = partial(match_traces, pairing=pairing, tolerance=tolerance, required=pair.pairing)
    # What Linux would measure is not assumed elsewhere, unless the user has asked for that.
    match = partial(match, doubt_noise=settings.rerun is None and not host.can_supervise())

    def describe(examined: Examined, own: Extra | None) -> Report:
        return _described(report, pair, examined, extras if own is None else own)

    try:
        Rules(pairing.tolerances, pairing.known)  # a mistake in these should not wait for a script
        pair = with_folders(pair)
        with files_for(pair, settings, draft) as files:
            report = replace(report, effects=files.effects)
            with running(pair, settings, match, files) as runs:
                examiner = Examiner(runs, pair, settings)
                examined = examiner.examine(runs)
                return then(examiner, examined, describe) if then else describe(examined, None)
    except (RError, RTimeout, RCrash) as failure:
        return replace(report, error=f"{pair.r} failed: {failure}".replace(f" {STATE_LOST}", ""))
    except PyportError as failure:
        return replace(report, error=str(failure))


def _blank_report(pair: ScriptPair, settings: Settings, extras: Extra) -> Report:
    pairing = settings.pairing.extended(pair.pairing)
    given = {"rtol": settings.rtol, "atol": settings.atol}
    tolerance = Tolerance().overridden({**given, "to_convergence": settings.rtol is None})
    code = digests([*pair.r.files, *pair.python.files]) if Extra.EVIDENCE in extras else {}
    criteria = Criteria(tolerance, pairing, settings.rerun is not False)
    return Report(
        f"{pair.r} vs {pair.python}",
        "result",
        settings.mode,
        strict=pairing.strict,
        complete=pairing.complete is not False,
        is_of_programs=True,
        evidence=Evidence(code=code, criteria=criteria),
        homes=(pair.r.home, pair.python.home),
    )


def _described(blank: Report, pair: ScriptPair, examined: Examined, extras: Extra) -> Report:
    runs, diagnoses = examined.runs, examined.diagnoses
    report = _with_setting(blank, pair, runs, extras)
    report = with_findings(report, diagnoses, runs.r, runs.python, examined.outcome, examined.later)
    if examined.failure:
        report = with_failure(report, examined.failure, failing_line(examined.failure, pair.python))
    if other := examined.other_data:
        own = examined.own
        plain = [Diagnosis(finding, Result(), None) for finding in own.matching.findings]
        coverage = with_findings(blank, plain, own.r, own.python).coverage if other.change else None
        report = with_other_data(report, other, coverage, examined.unported)
    if Extra.EVIDENCE in extras and (criteria := blank.evidence.criteria):
        criteria = replace(criteria, is_noise_measured=not runs.assume_noise)
        report = replace(report, evidence=_evidence(pair, runs.r, runs.python, criteria))
    if Extra.LISTINGS in extras:
        report = with_listings(
            report,
            [d.finding for d in diagnoses if not examined.failure],
            pair,
            runs.matching.graphs,
        )
    if Extra.PRIVACY in extras:
        from pyport.report.privacy import privacy_of  # it needs Pygments

        sides = Sides(pair.r, pair.python), Sides(examined.own.r, examined.own.python)
        report = replace(report, privacy=privacy_of(*sides))
    idle = runs.matching.unused_options & {*pair.pairing.tolerances, *pair.pairing.known}
    if idle and report.verdict in (Status.AGREE, Status.INCOMPLETE):
        error = f"{min(idle)!r} has an option, but nothing of that name was compared."
        return replace(report, error=error)
    return report


def _with_setting(report: Report, pair: ScriptPair, runs: Runs, extras: Extra) -> Report:
    files = (*pair.r.files, *pair.python.files)
    hashes = {str(file): file_digest(str(file)) or "" for file in files}
    output = {pair.r.files[-1].name: runs.r.output, pair.python.files[-1].name: runs.python.output}
    return replace(
        report,
        provenance={**runs.r.environment, "seed": runs.r.seed or "none", **hashes},
        output=output if Extra.OUTPUT in extras else {},
        notes=(*_where(pair), *runs.notes),
    )


def _evidence(pair: ScriptPair, r: Trace, python: Trace, criteria: Criteria) -> Evidence:
    # What a program wrote and then read again is no input of its own.
    read = (r.files_read - r.files_made) | (python.files_read - python.files_made)
    code = {file for file in read if file.lower().endswith((*R_SUFFIXES, ".py", ".rprofile"))}
    return Evidence(
        code=digests([*files_of(pair.r, r), *files_of(pair.python, python), *code]),
        data=digests(read - code),
        r_packages=r.packages,
        python_packages=versions_of(python.modules),
        criteria=criteria,
    )


def _where(pair: ScriptPair) -> list[str]:
    """A note on where the programs ran. Empty if all is in the current folder."""
    folders = [relative(script.folder) for script in (pair.r, pair.python)]
    if {pair.r.folder, pair.r.home, pair.python.folder, pair.python.home} == {Path.cwd()}:
        return []
    r, python = ("the current folder" if name == "." else f"{name}/" for name in folders)
    return [f"Both ran in {r}." if r == python else f"R ran in {r}, and Python in {python}."]
