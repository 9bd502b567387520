"""What random draws mean for the findings that depend on them.

A request that differs from R's is the difference, and what was computed from it follows. What was
computed from draws that the two programs do not share is unchecked.
"""

from pyport.comparison.sides import Sides
from pyport.matching.dataflow import Graph
from pyport.matching.draws.flow import Flow
from pyport.matching.draws.requests import with_requests
from pyport.matching.draws.unshared import with_reasons
from pyport.matching.findings import Finding
from pyport.matching.options import Options


def with_draws(findings: list[Finding], graphs: Sides[Graph], options: Options) -> list[Finding]:
    """Revise the findings that depend on R's draws. If only the port draws, nothing changes."""
    if not graphs.r.program.drawn:
        return findings
    flows = graphs.map(lambda graph: Flow(graph.program))
    findings, explained = with_requests(findings, flows, options)
    return with_reasons(findings, flows, explained)
