"""Leave unchecked, with the reason, what rests on draws that the two programs may not share."""

from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Grid
from pyport.comparison.result import Result, Verdict
from pyport.comparison.sides import Sides
from pyport.comparison.vocabulary import key
from pyport.matching.columns import TracedColumn
from pyport.matching.draws.flow import UNSEEN, Flow
from pyport.matching.draws.ties import is_from_ties
from pyport.matching.findings import Finding
from pyport.matching.program import Program
from pyport.trace.draws import OTHER_FORM
from pyport.trace.model import Observation

_PREFIX = "it depends on random draws, and "
_NOT_GIVEN = "the port was not given R's"
_NOT_ASKED = "the port makes no request like R's"
_OTHER_ROW_ORDER = "the two programs draw from rows that are in another order"
_OTHER_REQUEST = "the two programs ask for different ones"
_ROUNDED = "the two programs round the size of a split differently"
_POSITIONS = "positions count from 1 in R and from 0 in Python"
_TIES = "some of them equal a threshold but for their last bits. Round before comparing"
_OTHERS = "the port's result rests on other draws than R's"
_AGREEING = (Verdict.OK, Verdict.PARTIAL)
# The first uses of drawn positions say what they are positions in.
_MOST_USES = 5


def with_reasons(findings: list[Finding], flows: Sides[Flow], explained: set[int]) -> list[Finding]:
    """Mark such findings as unchecked. `explained` are the requests reported as differences."""
    reasons = _Reasons(findings, flows, explained)

    def settled(finding: Finding) -> Finding:
        if finding.origin or not (reason := reasons.of(finding)):
            return finding
        verdict = Verdict.UNCOMPARED if finding.python else finding.verdict
        unpaired = replace(finding, result=Result(), mismatches=(), suggestion=None)
        return replace(unpaired, verdict=verdict, note=_PREFIX + reason, is_unshared=True)

    return [*map(settled, findings)]


class _Reasons:
    def __init__(self, findings: list[Finding], flows: Sides[Flow], explained: set[int]) -> None:
        self._r, self._python = flows
        self._sharing, self._explained = flows.python.trace.sharing, explained
        self._has_leftovers = any(
            own.verdict is Verdict.PYTHON_ONLY and own.is_result and flows.python.behind(own.python)
            for own in findings
        )
        self._doubts = {
            number: doubt
            for number, request in enumerate(self._sharing.requests)
            if (doubt := request.doubt or self._of_row_order(number)) and number not in explained
        }

    def of(self, finding: Finding) -> str:
        if not self._r.behind(finding.r):
            return ""
        if finding.verdict is Verdict.R_ONLY:
            return self._of_unpaired(finding) if self._has_leftovers else ""
        if not self._python.behind(finding.python):
            # A port may do without a package's draws, but not without the script's own.
            is_steady = finding.observation.index in self._r.trace.steady
            is_doubted = finding.verdict is Verdict.DIFFER and not is_steady
            return self._refused_in_r(finding) if is_doubted else ""
        if finding.verdict in _AGREEING and not finding.result.known:
            return self._of_agreement(finding)
        return self._of_difference(finding) if finding.verdict is Verdict.DIFFER else ""

    def _of_unpaired(self, finding: Finding) -> str:
        """Why unshared draws may have kept R's result from finding its partner, or ""."""
        sources, requests = self._r.open_behind(finding.r), self._sharing.requests
        doubts = (
            own for n, own in self._doubts.items() if sources.intersection(requests[n].sources)
        )
        return next(doubts, "") or self._of_sources(finding)

    def _of_agreement(self, finding: Finding) -> str:
        """The reason to distrust an agreement, if any: with other draws, it may be chance."""
        assert finding.python
        requests = [
            self._sharing.requests[n] for n in self._python.behind(finding.python) - {UNSEEN}
        ]
        value = finding.python.value
        number = value.vector.values.ravel()[:2].tolist() if isinstance(value, Grid) else []
        if len(number) == 1 and any(number[0] in request.rounded for request in requests):
            return _ROUNDED
        if requests and not any(own.refusal or own.disparity for own in requests):
            return ""
        numbers = self._python.open_behind(finding.python)
        if not (numbers and self._r.open_behind(finding.r)):
            return ""
        return self._of_requests(finding) or (
            "" if numbers - {UNSEEN} else self._of_sources(finding)
        )

    def _of_difference(self, finding: Finding) -> str:
        if self._are_positions(finding):
            return _POSITIONS
        if is_from_ties(finding, Sides(self._r, self._python)):
            return _TIES
        numbers = self._python.open_behind(finding.python)
        for number, doubt in self._doubts.items():
            is_raw = doubt != OTHER_FORM
            if number in (self._python.unconfirmed_behind(finding.python) if is_raw else numbers):
                return doubt
        if numbers & self._explained:
            return ""
        if not (numbers and self._r.open_behind(finding.r)):
            return self._of_others(finding)
        return self._of_requests(finding) or self._of_sources(finding) or self._of_others(finding)

    def _of_others(self, finding: Finding) -> str:
        """The reason if the two rest on different draws, and no name ties their requests."""
        requests = [
            self._sharing.requests[n] for n in self._python.behind(finding.python) - {UNSEEN}
        ]
        given = {source for request in requests for source in request.sources}
        if not given or given & self._r.behind(finding.r):
            return ""
        names = {key(step.name) for source in given for step in self._r.statement(source)}
        return "" if any(key(request.name) in names - {""} for request in requests) else _OTHERS

    def _of_requests(self, finding: Finding) -> str:
        """Why the port kept its own draws. A reason on R's side takes precedence."""
        for number in sorted(self._python.open_behind(finding.python) - {UNSEEN} - self._explained):
            request = self._sharing.requests[number]
            if request.refusal:
                return self._refused_in_r(finding) or request.refusal
            unlike = request.disparity
            # One that was R's at first has gone astray with what it was given.
            if not unlike or unlike.is_standard or unlike.is_later:
                continue
            if finding.verdict is Verdict.DIFFER or not unlike.is_rescaled:
                return _OTHER_REQUEST
        return ""

    def _refused_in_r(self, finding: Finding) -> str:
        numbers = sorted(self._r.open_behind(finding.r) - {UNSEEN})
        return next(filter(None, (self._r.trace.sources[n].refusal for n in numbers)), "")

    def _of_sources(self, finding: Finding) -> str:
        numbers = self._r.open_behind(finding.r)
        if UNSEEN in numbers and not self._r.trace.sources:
            return "the recording holds none of R's; record it again"
        if refusal := self._refused_in_r(finding):
            return refusal
        if numbers <= self._sharing.spent:
            return ""
        return self._sharing.refusal or (_NOT_ASKED if self._sharing.requests else _NOT_GIVEN)

    def _are_positions(self, finding: Finding) -> bool:
        """Whether the two are the same row positions or fold labels, counted from 1 and from 0."""
        assert finding.r
        assert finding.python
        r, python = (
            [own.content.numbers for own in flow.program.columns(side) if own.content.is_number]
            for flow, side in ((self._r, finding.r), (self._python, finding.python))
        )
        laws = {
            self._sharing.requests[n].law for n in self._python.behind(finding.python) - {UNSEEN}
        }
        if not (r and python and laws & {"sample", "folds"}) or (
            finding.is_result and self._are_values(finding)
        ):
            return False
        first, second = (np.sort(np.concatenate(own)) for own in (r, python))
        if finding.r.rows:
            first, second = first[: -len(r)], second[: -len(python)]
        return (
            first.shape == second.shape
            and np.array_equal(first, second + 1)
            and not (first % 1).any()
        )

    def _are_values(self, finding: Finding) -> bool:
        """Whether R's result is a single number. Out by one, that is a mistake and no position."""
        assert finding.r
        return sum(own.size for own in self._r.program.columns(finding.r)) == 1

    def _of_row_order(self, number: int) -> str:
        """The reason if the request draws from a table that is sorted differently from R's."""
        request, program = self._sharing.requests[number], self._python.program
        if request.law not in ("sample", "folds") or not (steps := self._python.statement(number)):
            return ""
        readers = [program.trace[at] for at in program.readers[steps[-1].index][:_MOST_USES]]
        tables = {
            parent
            for step in (*steps, *readers)
            for parent in program.trace.data_parents(step)
            if number not in self._python.behind(parent)
        }
        return _OTHER_ROW_ORDER if any(_is_in_other_order(own, program) for own in tables) else ""


def _is_in_other_order(step: Observation, program: Program) -> bool:
    def is_reordered(column: TracedColumn) -> bool:
        # What R drew from its table is in another order in any case.
        equals = [e for e in program.equal_columns(column) if not e.observation.random]
        return bool(equals) and not any(
            column.equals(e, program.rtol, in_order=True) for e in equals
        )

    return any(
        is_reordered(own) for own in program.columns(step) if own.size > 1 and own.content.is_number
    )
