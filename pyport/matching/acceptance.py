"""The keys under which unchecked results are accepted. Keys are code, so they survive edits."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from pyport.comparison.result import UNCHECKED, Verdict
from pyport.comparison.sides import Sides
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Finding
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation

_DEPTH = 20


def with_acceptances(
    findings: list[Finding], graphs: Sides[Graph], reasons: Mapping[str, str]
) -> list[Finding]:
    """Give a key to each finding that can be accepted, and accept those that have a reason."""
    wanting = {finding for finding in findings if _can_be_accepted(finding)}
    if not wanting:
        return findings
    # A key that a checked result has too would go on to excuse that, once its port is lost.
    checked = Counter(_key(f) for f in findings if f.is_result and f.r and f not in wanting)

    def settled(finding: Finding) -> Finding:
        plain = _key(finding)
        full = f"{plain} of {_source(finding.observation, graphs[finding.r is None])}"
        key = full if checked[plain] and not full.endswith(" of ") else plain
        if reason := reasons.get(full) or reasons.get(plain):
            return replace(finding, verdict=Verdict.ACCEPTED, key=key, acceptance=reason)
        return replace(finding, key=key)

    return [settled(finding) if finding in wanting else finding for finding in findings]


def _can_be_accepted(finding: Finding) -> bool:
    """Whether a reason may excuse the finding. It never excuses an unbounded known difference."""
    is_bounded = all(known.is_bounded for known in finding.result.known)
    return finding.is_beside or (finding.is_result and finding.verdict in UNCHECKED and is_bounded)


def _key(finding: Finding) -> str:
    code = " ".join(finding.observation.name.split())
    return code if finding.r else f"Python: {code}"


def _source(observation: Observation, graph: Graph) -> str:
    """The code of the nearest assignment that the observation was computed from."""
    steps = graph.steps_behind(observation, _DEPTH)[1:]
    return next((" ".join(s.syntax.text.split()) for s in steps if s.kind is Kind.ASSIGNED), "")
