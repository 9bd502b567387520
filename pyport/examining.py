"""From the runs of two programs to their differences: where each starts, and what repairs it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pyport import progress
from pyport.comparison.result import DIFFERING, Verdict
from pyport.diagnosis.findings import Diagnosis, roots_of, without_vague_cause
from pyport.diagnosis.fixes import Fix, NoFix, Port, find_fix
from pyport.diagnosis.request_fixes import fix_request
from pyport.errors import PyportError
from pyport.locating import diagnoses_of
from pyport.matching.candidates.earlier import Place, place_of
from pyport.matching.findings import Finding
from pyport.matching.stages import Matching
from pyport.report.other_data import OtherData
from pyport.running import Runs, with_edit
from pyport.settings import ScriptPair, Settings
from pyport.sources.edits import Edit

if TYPE_CHECKING:
    from pyport.other_data.search import Search


@dataclass(frozen=True)
class Examined:
    """The differences found. `runs` show them, and are either `own` or runs on other data."""

    own: Runs
    runs: Runs
    diagnoses: Sequence[Diagnosis] = ()
    later: Sequence[Diagnosis] = ()  # the differences that remain once those are repaired
    # The outcome of the search for a fix of the first difference.
    outcome: Fix | NoFix | None = None
    other_data: OtherData | None = None
    failure: str = ""  # the port's error on other data, where R succeeded
    unported: Sequence[Finding] = ()  # results that R has only on other data


class Examiner:
    """Examines one pair of programs, before and after any edits of the port."""

    def __init__(self, first: Runs, pair: ScriptPair, settings: Settings) -> None:
        self._first, self.pair, self._settings = first, pair, settings

    @cached_property
    def _search(self) -> "Search":
        from pyport.other_data.search import Search  # it needs pandas

        return Search(self._first, self.pair, self._settings)

    def examine(self, own: Runs) -> Examined:
        examined = self._on_other_data(own)
        found = diagnoses_of(examined.runs, examined.own, self.pair.python, self._settings.budget)
        return self._with_fix(replace(examined, diagnoses=found[0], later=found[1]))

    def _on_other_data(self, own: Runs) -> Examined:
        settings, findings = self._settings, own.matching.findings
        if settings.other_data == "none":
            return Examined(own, own, other_data=OtherData("none"))
        is_compared = any(
            finding.is_result and finding.result.values_compared for finding in findings
        )
        if not is_compared or any(finding.verdict in DIFFERING for finding in findings):
            if settings.mode == "record" and own is self._first:
                self._search.record(own)
            return Examined(own, own)
        searched = self._search.search(own)
        own, summary = searched.own, searched.summary
        if not (trial := searched.difference):
            return Examined(own, own, other_data=summary, unported=searched.unported)
        if folder := settings.save_data:
            self._search.save(trial, folder)
            summary = replace(
                summary, notes=(*summary.notes, f"The data that show it are in {folder}.")
            )
        return Examined(own, trial.runs or own, other_data=summary, failure=trial.failure)

    def _with_fix(self, examined: Examined) -> Examined:
        runs, diagnoses = examined.runs, examined.diagnoses
        seconds = self._settings.search * (self._settings.rerun is not False)
        first, port = next(iter(roots_of(diagnoses)), None), runs.programs.python
        origin = first.finding.origin if first and first.finding.r else None
        if not (seconds and first and origin) or origin.tie:
            return examined
        if port.obstacle:
            note = f"{port.name} was not run again to try edits: {port.obstacle}."
            return replace(examined, runs=replace(runs, notes=(*runs.notes, note)))
        progress.announce(f"running {port.name} again, to try edits (--search 0 turns this off)")
        progress.doing(f"trying edits of {port.name}")
        # What is noise is measured once the edit has been made.
        rematch = partial(runs.match, runs.r, assume_noise=True)
        trials = Port(self.pair.python, port, rematch, partial(self._holds, examined))
        fix = fix_request(first.finding, runs.matching, trials) if origin.request else None
        outcome = fix or find_fix(first.finding, runs.matching, trials, seconds)
        if isinstance(outcome, Fix):
            diagnoses = [
                without_vague_cause(d) if d is first else _after(outcome, first, d)
                for d in diagnoses
            ]
            later = [
                d for d in examined.later if d.finding.observation.index not in outcome.repaired
            ]
            examined = replace(examined, later=later)
        return replace(examined, diagnoses=diagnoses, outcome=outcome)

    def _holds(self, examined: Examined, edit: Edit, after: Matching) -> int:
        """Count the data sets on which an edit repairs its results. 0 if it fails on any."""
        own, runs = examined.own, examined.runs
        if self._settings.other_data == "none":
            return 1
        repaired = _agreeing(after) - _agreeing(runs.matching)
        if runs is own:
            programs = own.programs._replace(python=own.programs.python.under(edit))
            edited = replace(
                own, python=after.graphs.python.program.trace, matching=after, programs=programs
            )
        else:
            try:
                edited = with_edit(own, edit)
            except PyportError:
                return 0
            if _agreeing(own.matching) - _agreeing(edited.matching):
                return 0
        others = self._search.holds(edited, repaired) if repaired else 0
        return 0 if others is None else others + 1 + (runs is not own)


def _after(fix: Fix, first: Diagnosis, other: Diagnosis) -> Diagnosis:
    """Mark a difference as following from the first, if the first one's fix repairs it too."""
    finding = other.finding
    if (
        finding.verdict is not Verdict.DIFFER
        or not finding.r
        or finding.r.index not in fix.repaired
    ):
        return other
    follower = replace(finding, verdict=Verdict.FOLLOWS, follows=(first.finding.name,), origin=None)
    return replace(other, finding=follower)


def _agreeing(matching: Matching) -> set[Place]:
    """The places of R's results that agree in every turn."""
    trace = matching.graphs.r.program.trace
    findings = [(place_of(f.r, trace), f.verdict) for f in matching.findings if f.r and f.is_result]
    wrong = {place for place, verdict in findings if verdict in DIFFERING}
    return {
        place for place, verdict in findings if verdict in (Verdict.OK, Verdict.PARTIAL)
    } - wrong
