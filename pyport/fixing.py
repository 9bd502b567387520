"""`pyport compare --fix`: make each proved edit, and compare again."""

from dataclasses import replace

from pyport.diagnosis.fixes import Fix
from pyport.errors import ConfigError
from pyport.pipeline import Extra, compare_scripts
from pyport.report.model import Report
from pyport.settings import ScriptPair, Settings
from pyport.sources.editing import make_edit, write_source

_MOST_EDITS = 25


def fix_scripts(pair: ScriptPair, settings: Settings, extras: Extra) -> Report:
    """The report of the last comparison, with the diffs of the edits that were kept."""
    report, diffs, notes = compare_scripts(pair, settings, extras), list[str](), list[str]()
    while len(diffs) < _MOST_EDITS and (first := report.first_difference):
        if not isinstance(fix := first.outcome, Fix):
            break
        path = pair.python.home / fix.edit.file
        before, is_kept = path.read_bytes(), False
        try:
            diff = make_edit(path, fix.edit)
        except ConfigError as error:
            return replace(report, diffs=tuple(diffs), error=str(error))
        edited = path.read_bytes()
        try:
            after = compare_scripts(pair, settings, extras)
            is_kept = _is_better(after, report)
        finally:
            # Whatever somebody else has saved meanwhile stays.
            if not is_kept and path.read_bytes() == edited:
                write_source(path, before)
        if not is_kept:
            notes.append(
                f"The edit at {fix.python_place} made the run no better, and was taken back."
            )
            # The files that it writes must be those of the port as it now stands.
            report = compare_scripts(pair, replace(settings, search=0), extras)
            break
        report = after
        diffs.append(diff)
    return replace(report, diffs=tuple(diffs), notes=(*report.notes, *notes))


def _is_better(after: Report, before: Report) -> bool:
    """With two mistakes behind one result, fixing the first only moves the first difference on."""
    if after.status == 2 or after.coverage.agree < before.coverage.agree:
        return False
    if after.coverage.agree > before.coverage.agree or not after.first_difference:
        return True
    assert before.first_difference
    outcomes = [
        (f.python_place, f.values, f.detail)
        for f in (after.first_difference, before.first_difference)
    ]
    return outcomes[0] != outcomes[1]
