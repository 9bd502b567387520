"""Compare an R script with a Python script, from their files to a report."""

import os
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from enum import Flag, auto
from functools import partial
from pathlib import Path

from pyport import progress
from pyport.comparison.result import count_of
from pyport.comparison.rules import Rules
from pyport.comparison.tolerance import Tolerance
from pyport.diagnosis.findings import diagnose, roots_of, without_vague_cause
from pyport.diagnosis.fixes import Fix, NoFix, Port, find_fix
from pyport.diagnosis.locating.roots import locate
from pyport.errors import PyportError, RCrash, RError, RTimeout
from pyport.experiments.rounding import could_be_noise, is_about_zero, with_measured_noise
from pyport.matching.findings import Finding
from pyport.matching.stages import Matching, match_traces
from pyport.report.evidence import Criteria, Evidence, digests, versions_of
from pyport.report.listings import files_of
from pyport.report.model import Report
from pyport.report.programs import with_findings
from pyport.report.side_by_side import with_listings
from pyport.runtime.process import STATE_LOST
from pyport.settings import Script, ScriptPair, Settings
from pyport.sources.digests import file_digest
from pyport.sources.edits import Edit
from pyport.sources.project import with_folders
from pyport.sources.r import R_SUFFIXES
from pyport.trace.ahead import take_ahead
from pyport.trace.model import Trace
from pyport.trace.python.process import PythonRun
from pyport.trace.python.side import trace_of, trace_python
from pyport.trace.r.setup import likely_zone
from pyport.trace.r.side import RSide
from pyport.trace.rerun import Run, rerun_rounded, restoring

# A run with other rounding gets this long, and so many times as long as the first run took.
_RERUN_SECONDS, _RERUN_FACTOR = 10, 3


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
        return _run_and_match(report, pair, criteria, settings, extras)
    except (RError, RTimeout, RCrash) as failure:
        return replace(report, error=f"{pair.r} failed: {failure}".replace(f" {STATE_LOST}", ""))
    except PyportError as failure:
        return replace(report, error=str(failure))


def _run_and_match(
    report: Report, pair: ScriptPair, criteria: Criteria, settings: Settings, extras: Extra
) -> Report:
    pairing, tolerance = criteria.pairing, criteria.tolerance
    Rules(pairing.tolerances, pairing.known)  # a mistake in these should not wait for the scripts
    pair = with_folders(pair)
    if (ahead := take_ahead(pair)).failure:
        raise ahead.failure
    r_side = RSide(pair, settings, ahead.r)
    match = partial(match_traces, pairing=pairing, tolerance=tolerance, required=pair.pairing)
    progress.doing(f"running {pair.r}")
    # One after the other: the Python script may read what the R script writes.
    with ExitStack() as stack:
        # Only its libraries are imported meanwhile.
        python_run = ahead.python or stack.enter_context(
            closing(PythonRun(pair.python, likely_zone()))
        )
        r = stack.enter_context(r_side)
        # Recordings of format 1 were all made in UTC.
        zone = {"TZ": r.environment.get("time zone", "UTC")}

        def run_python(variables: Mapping[str, str], timeout: float) -> Trace:
            return trace_python(pair.python, {**zone, **variables}, timeout)

        progress.doing(f"running {pair.python}")
        if isinstance(python_run, PythonRun):
            python_run = python_run.finish_with(zone, settings.timeout)
        python = trace_of(python_run, pair.python)
        progress.doing(f"comparing {pair.r} with {pair.python}")
        seconds = min(
            _RERUN_SECONDS + _RERUN_FACTOR * (time.monotonic() - ahead.started), settings.timeout
        )
        matching, notes = match(r, python, assume_noise=not settings.rerun), [*r_side.notes]
        if settings.rerun and could_be_noise(matching.findings, r):
            measure = partial(_measure, seconds, r.files_written | python.files_written, notes)
            matching, is_measured = _with_noise(
                match, r_side, (r, python), pair, measure, run_python
            )
            criteria = replace(criteria, is_noise_measured=is_measured)
    diagnoses, outcome = [diagnose(f, matching.graphs) for f in locate(matching)], None
    if settings.rerun and settings.search and (first := next(iter(roots_of(diagnoses)), None)):
        # What is noise is measured once the edit has been made.
        rematch = partial(match, r, assume_noise=True)
        port = Port(
            pair.python, zone, seconds, partial(_edited, pair.python, zone, seconds, rematch)
        )
        outcome = _search(
            first.finding, matching, port, settings.search, r.files_written | python.files_written
        )
        if isinstance(outcome, Fix):
            diagnoses = [without_vague_cause(d) if d is first else d for d in diagnoses]
    hashes = {
        str(file): file_digest(str(file)) or "" for file in (*pair.r.files, *pair.python.files)
    }
    output = {pair.r.files[-1].name: r.output, pair.python.files[-1].name: python.output}
    report = replace(
        report,
        provenance={**r.environment, "seed": r.seed or "none", **hashes},
        output=output if Extra.OUTPUT in extras else {},
        notes=(*_where(pair), *notes),
    )
    report = with_findings(report, diagnoses, r, python, outcome)
    if Extra.EVIDENCE in extras:
        report = replace(report, evidence=_evidence(pair, r, python, criteria))
    if Extra.LISTINGS in extras:
        report = with_listings(report, [d.finding for d in diagnoses], pair, matching.graphs)
    idle = matching.unused_options & {*pair.pairing.tolerances, *pair.pairing.known}
    if report.status in (0, 3) and idle:
        return replace(
            report, error=f"{min(idle)!r} has an option, but nothing of that name was compared."
        )
    return report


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
    finding: Finding, matching: Matching, port: Port, seconds: float, written: frozenset[str]
) -> Fix | NoFix | None:
    if not (finding.origin and finding.r) or finding.origin.random or finding.origin.tie:
        return None
    why = "to try edits (--search 0 turns this off)"
    progress.announce(f"running {port.script} again, {why}")
    progress.doing(f"trying edits of {port.script}")
    with restoring(written):
        return find_fix(finding, matching, port, seconds)


def _edited(
    script: Script,
    variables: Mapping[str, str],
    seconds: float,
    rematch: Callable[[Trace], Matching],
    edit: Edit,
) -> Matching | None:
    try:
        trace = trace_python(script, variables, seconds, edit)
        # Files that were there before are put back by the caller.
        for path in trace.files_made:
            Path(path).unlink(missing_ok=True)
        return rematch(trace)
    except PyportError:
        return None


def _where(pair: ScriptPair) -> list[str]:
    """Nothing, if both ran in their own folder and the user is there too."""
    folders = [os.path.relpath(script.folder) for script in (pair.r, pair.python)]
    if {pair.r.folder, pair.r.home, pair.python.folder, pair.python.home} == {Path.cwd()}:
        return []
    r, python = ("the current folder" if name == "." else f"{name}/" for name in folders)
    return [f"Both ran in {r}." if r == python else f"R ran in {r}, and Python in {python}."]


def _with_noise(
    match: Callable[..., Matching],
    r_side: RSide,
    traces: tuple[Trace, Trace],
    pair: ScriptPair,
    measure: Callable[[str, Run], list[Trace]],
    run_python: Run,
) -> tuple[Matching, bool]:
    """R's noise is measured first, and Python's only where R's says nothing.

    The flag says whether R's could be measured.
    """
    r, python = traces
    reruns = measure(str(pair.r), r_side.rerun) if r_side.is_live else r_side.recorded_reruns()
    if reruns:
        r = with_measured_noise(r, reruns)
    matching = match(r, python, assume_noise=not reruns)
    doubtful = could_be_noise(matching.findings, r)
    needs_pythons = any(not reruns or is_about_zero(finding) for finding in doubtful)
    if needs_pythons and (again := measure(str(pair.python), run_python)):
        matching = match(r, with_measured_noise(python, again), assume_noise=not reruns)
    return matching, bool(reruns)


def _measure(
    seconds: float, written: frozenset[str], notes: list[str], script: str, run: Run
) -> list[Trace]:
    why = "to tell rounding noise from small results"
    progress.announce(f"running {script} twice more, {why} (--no-rerun turns this off)")
    progress.doing(f"running {script} with other rounding")
    traces, failures = rerun_rounded(run, seconds, written)
    notes.append(f"{script} was run {count_of(2, 'more time')}, {why}.")
    notes += [
        f"A run of {script} with other rounding failed: {failure}"
        for failure in dict.fromkeys(failures)
    ]
    return traces
