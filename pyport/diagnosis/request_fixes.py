"""Prove an edit that makes a request for random numbers R's, by running the port with it."""

from dataclasses import replace
from itertools import islice

from pyport.comparison.result import DIFFERING, Cause, Verdict
from pyport.diagnosis.fixes import Fix, Port
from pyport.diagnosis.request_edits import edits_of
from pyport.diagnosis.requests import advice
from pyport.errors import PyportError
from pyport.matching.findings import Finding
from pyport.matching.stages import Matching
from pyport.trace.draws import Request
from pyport.trace.run import run

# Each costs a run of the port.
_MOST_TRIED = 4


def fix_request(finding: Finding, matching: Matching, port: Port) -> Fix | None:
    """For a finding whose origin is a request."""
    origin = finding.origin
    assert origin
    assert origin.request
    request, site = origin.request, origin.python.site
    if request.site and request.site.unit == site.unit:
        site = request.site if request.site.line <= site.line <= request.site.last_line else site
    source = matching.graphs.r.program.trace.sources[request.sources[0]]
    for edit in islice(
        edits_of(site, request, source, matching.graphs.python.program), _MOST_TRIED
    ):
        try:
            after = port.match(run(port.program, edit))
        except PyportError:
            continue
        is_no_worse = _with_verdict(matching, Verdict.OK).isdisjoint(
            _with_verdict(after, *DIFFERING)
        )
        if is_no_worse and _faults(request, after) < _faults(request, matching):
            follows = {f.r.index for f in matching.findings if f.r and finding.name in f.follows}
            is_partial = not follows.isdisjoint(_with_verdict(after, *DIFFERING))
            cause = Cause("other-request", advice(request))
            fix = Fix(edit, cause, site, origin.r.site, is_partial)
            if is_partial:
                return fix
            if count := port.holds(edit, after):
                return replace(fix, data_sets=count)
    return None


def _with_verdict(matching: Matching, *verdicts: Verdict) -> set[int]:
    return {f.r.index for f in matching.findings if f.r and f.verdict in verdicts}


def _faults(request: Request, matching: Matching) -> float:
    """How many of the calls that stand for its source differ from R's, or get nothing of it."""
    requests = matching.graphs.python.program.trace.sharing.requests
    own = [other for other in requests if request.sources[0] in other.sources]
    return sum(bool(other.disparity or other.refusal) for other in own) if own else float("inf")
