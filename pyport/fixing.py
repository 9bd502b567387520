"""`pyport compare --fix`: prove one edit after another on copies, and then write them."""

from dataclasses import replace
from pathlib import Path

from pyport.diagnosis.fixes import Fix
from pyport.errors import ConfigError, PyportError
from pyport.examining import Examined, Examiner
from pyport.pipeline import Describe
from pyport.report.model import Report
from pyport.running import Runs, with_edit
from pyport.sources.editing import edited, write_source
from pyport.trace.run import run_in
from pyport.trace.workspace import Workspace

_MOST_EDITS = 25


def fix(examiner: Examiner, first: Examined, describe: Describe) -> Report:
    """Make the proved edits, and return the edited port's report with their diffs."""
    best = now = first
    while len(now.own.edits) < _MOST_EDITS and isinstance(proved := now.outcome, Fix):
        try:
            edited = with_edit(now.own, proved.edit)
        except PyportError:
            break
        if _agreeing(edited) < _agreeing(now.own):
            break
        now = examiner.examine(edited)
        # With two mistakes behind one result, the first edit is proved only by the second.
        best = best if proved.is_partial and _agreeing(edited) <= _agreeing(best.own) else now
    notes = []
    if isinstance(best.outcome, Fix):
        place = best.outcome.python_place
        notes.append(f"The edit at {place} was not made, since no more results agree with it.")
    try:
        diffs = _write(best.own, examiner.pair.python.home)
    except ConfigError as error:
        return replace(describe(first, None), error=str(error))
    report = describe(best, None)
    return replace(report, diffs=diffs, notes=(*report.notes, *notes, *_renew_outputs(best.own)))


def _agreeing(runs: Runs) -> int:
    return sum(finding.result.ok for finding in runs.matching.findings if finding.is_result)


def _write(runs: Runs, home: Path) -> tuple[str, ...]:
    """Write the edits and return their diffs. All are worked out before any file is touched."""
    contents, diffs = dict[Path, bytes](), list[str]()
    for edit in runs.edits:
        path = home / edit.file
        contents[path], diff = edited(path, contents.get(path) or path.read_bytes(), edit)
        diffs.append(diff)
    for path, content in contents.items():
        write_source(path, content)
    return (*diffs,)


def _renew_outputs(runs: Runs) -> list[str]:
    """Run the edited port to bring its output files up to date. Return a note if that fails."""
    port = runs.programs.python
    if not (runs.edits and runs.files.effects.changed | runs.python.files_written):
        return []
    stale = f"The files that {port.name} wrote are from before the edits"
    if not isinstance(runs.files, Workspace):
        return [f"{stale}. Run it again to renew them."]
    try:
        with port.copy() as supervisor:
            run_in(supervisor, replace(port, standing=()))
            runs.files.keep_outputs(supervisor)
    except PyportError as failure:
        cause = str(failure).partition("\n")[0].rstrip(".")
        return [f"{stale}: {cause}."]
    return []
