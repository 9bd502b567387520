"""`pyport compare --fix`: prove one edit after another on copies, and then write them."""

from dataclasses import replace
from pathlib import Path

from pyport.diagnosis.fixes import Fix
from pyport.errors import ConfigError, PyportError
from pyport.pipeline import Describe, Examined, Extra, examine
from pyport.report.model import Report
from pyport.running import Runs, with_edit
from pyport.settings import ScriptPair, Settings
from pyport.sources.editing import edited, write_source
from pyport.trace.run import run_in

_MOST_EDITS = 25


def fix(pair: ScriptPair, settings: Settings, first: Examined, describe: Describe) -> Report:
    """The report of the port with its edits, and their diffs."""
    best = now = first
    report = best_report = describe(first, Extra.NONE)
    while len(now.runs.edits) < _MOST_EDITS and isinstance(now.outcome, Fix):
        try:
            runs = with_edit(now.runs, now.outcome.edit)
        except PyportError:
            break
        before, report = report, describe(examine(runs, pair, 0), Extra.NONE)
        if not _is_no_worse(report, before):
            break
        now = examine(runs, pair, settings.search)
        # With two mistakes behind one result, the first edit is proved only by the second.
        if _is_better(report, best_report):
            best, best_report = now, report
    notes = []
    if isinstance(best.outcome, Fix):
        place = best.outcome.python_place
        notes.append(f"The edit at {place} was not made, since no more results agree with it.")
    try:
        diffs = _write(best.runs, pair.python.home)
    except ConfigError as error:
        return replace(describe(first, None), error=str(error))
    report = describe(best, None)
    return replace(report, diffs=diffs, notes=(*report.notes, *notes, *_renew_outputs(best.runs)))


def _is_no_worse(after: Report, before: Report) -> bool:
    """An edit must at least move the first difference on."""
    if after.status == 2 or after.coverage.agree < before.coverage.agree:
        return False
    firsts = (report.first_difference for report in (after, before))
    outcomes = [first and (first.python_place, first.values, first.detail) for first in firsts]
    return _is_better(after, before) or outcomes[0] != outcomes[1]


def _is_better(after: Report, before: Report) -> bool:
    agreeing = [sum(row.result.ok for row in r.rows if row.results) for r in (after, before)]
    return agreeing[0] > agreeing[1] or after.coverage.agree > before.coverage.agree


def _write(runs: Runs, home: Path) -> tuple[str, ...]:
    """Every edit is worked out before any file is touched. Gives their diffs."""
    contents, diffs = dict[Path, bytes](), list[str]()
    for edit in runs.edits:
        path = home / edit.file
        contents[path], diff = edited(path, contents.get(path) or path.read_bytes(), edit)
        diffs.append(diff)
    for path, content in contents.items():
        write_source(path, content)
    return (*diffs,)


def _renew_outputs(runs: Runs) -> list[str]:
    """The files that the port writes are to be those of the port as it now stands."""
    port = runs.programs.python
    if not (runs.edits and runs.files.effects.changed | runs.python.files_written):
        return []
    try:
        with port.copy() as supervisor:
            run_in(supervisor, replace(port, standing=()))
            runs.files.keep_outputs(supervisor)
    except PyportError as failure:
        cause = str(failure).partition("\n")[0].rstrip(".")
        return [f"The files that {port.name} wrote are from before the edits: {cause}."]
    return []
