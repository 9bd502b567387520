"""Compare an R script with a Python script, from their files to a report."""

import os
from dataclasses import replace
from enum import Flag, auto
from functools import partial
from pathlib import Path

from pyport import progress
from pyport.comparison.rules import Rules
from pyport.comparison.tolerance import Tolerance
from pyport.diagnosis.findings import diagnose, roots_of, without_vague_cause
from pyport.diagnosis.fixes import Fix, NoFix, Port, find_fix
from pyport.diagnosis.locating.roots import locate
from pyport.errors import PyportError, RCrash, RError, RTimeout
from pyport.matching.findings import Finding
from pyport.matching.stages import Matching, match_traces
from pyport.report.evidence import Criteria, Evidence, digests, versions_of
from pyport.report.listings import files_of
from pyport.report.model import Report, Status
from pyport.report.programs import with_findings
from pyport.report.side_by_side import with_listings
from pyport.running import Match, Runs, run_programs
from pyport.runtime.process import STATE_LOST
from pyport.settings import Script, ScriptPair, Settings
from pyport.sources.digests import file_digest
from pyport.sources.edits import Edit
from pyport.sources.project import with_folders
from pyport.sources.r import R_SUFFIXES
from pyport.trace.model import Trace
from pyport.trace.python.side import trace_python
from pyport.trace.rerun import restoring


class Extra(Flag):
    """What a report has only on request, since it takes time or room."""

    NONE = 0
    OUTPUT = auto()
    EVIDENCE = auto()
    LISTINGS = auto()


def compare_scripts(pair: ScriptPair, settings: Settings, extras: Extra = Extra.NONE) -> Report:
    """Whatever goes wrong comes back as the report's error, so that other pairs still run."""
    pairing = settings.pairing.extended(pair.pairing)
    title = f"{pair.r} vs {pair.python}"
    given = {"rtol": settings.rtol, "atol": settings.atol}
    tolerance = Tolerance().overridden({**given, "to_convergence": settings.rtol is None})
    code = digests([*pair.r.files, *pair.python.files]) if Extra.EVIDENCE in extras else {}
    criteria = Criteria(tolerance, pairing, settings.rerun)
    report = Report(
        title,
        "result",
        settings.mode,
        strict=pairing.strict,
        complete=pairing.complete is not False,
        is_of_programs=True,
        evidence=Evidence(code=code, criteria=criteria),
        homes=(pair.r.home, pair.python.home),
    )
    try:
        return _compare(report, pair, criteria, settings, extras)
    except (RError, RTimeout, RCrash) as failure:
        return replace(report, error=f"{pair.r} failed: {failure}".replace(f" {STATE_LOST}", ""))
    except PyportError as failure:
        return replace(report, error=str(failure))


def _compare(
    report: Report, pair: ScriptPair, criteria: Criteria, settings: Settings, extras: Extra
) -> Report:
    pairing, tolerance = criteria.pairing, criteria.tolerance
    Rules(pairing.tolerances, pairing.known)  # a mistake in these should not wait for the scripts
    pair = with_folders(pair)
    match = partial(match_traces, pairing=pairing, tolerance=tolerance, required=pair.pairing)
    runs = run_programs(pair, settings, match)
    r, python, matching = runs.r, runs.python, runs.matching

    diagnoses, outcome = [diagnose(finding, matching.graphs) for finding in locate(matching)], None
    for first in roots_of(diagnoses)[:1] if settings.rerun and settings.search else ():
        outcome = _search(first.finding, runs, pair.python, match, settings.search)
        if isinstance(outcome, Fix):
            diagnoses = [without_vague_cause(d) if d is first else d for d in diagnoses]

    report = with_findings(_with_setting(report, pair, runs, extras), diagnoses, r, python, outcome)
    if Extra.EVIDENCE in extras:
        criteria = replace(criteria, is_noise_measured=not runs.assume_noise)
        report = replace(report, evidence=_evidence(pair, r, python, criteria))
    if Extra.LISTINGS in extras:
        report = with_listings(report, [d.finding for d in diagnoses], pair, matching.graphs)
    idle = matching.unused_options & {*pair.pairing.tolerances, *pair.pairing.known}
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


def _search(
    finding: Finding, runs: Runs, script: Script, match: Match, seconds: float
) -> Fix | NoFix | None:
    if not (finding.origin and finding.r) or finding.origin.random or finding.origin.tie:
        return None

    def rematch(edit: Edit) -> Matching | None:
        try:
            trace = trace_python(script, runs.variables, runs.seconds, edit)
            # Files that were there before are put back below.
            for path in trace.files_made:
                Path(path).unlink(missing_ok=True)
            # What is noise is measured once the edit has been made.
            return match(runs.r, trace, assume_noise=True)
        except PyportError:
            return None

    progress.announce(f"running {script} again, to try edits (--search 0 turns this off)")
    progress.doing(f"trying edits of {script}")
    with restoring(runs.files_written):
        port = Port(script, runs.variables, runs.seconds, rematch)
        return find_fix(finding, runs.matching, port, seconds)


def _where(pair: ScriptPair) -> list[str]:
    """Nothing, if both ran in their own folder and the user is there too."""
    folders = [os.path.relpath(script.folder) for script in (pair.r, pair.python)]
    if {pair.r.folder, pair.r.home, pair.python.folder, pair.python.home} == {Path.cwd()}:
        return []
    r, python = ("the current folder" if name == "." else f"{name}/" for name in folders)
    return [f"Both ran in {r}." if r == python else f"R ran in {r}, and Python in {python}."]
