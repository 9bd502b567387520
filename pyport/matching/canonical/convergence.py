"""Allow values computed from an iterative fit the convergence slack that the fit needed."""

from dataclasses import replace

from pyport.adapters.equivalences.convergence import Gaps, Slack, measured
from pyport.comparison.sides import Sides
from pyport.matching.canonical.pairs import Fit
from pyport.matching.columns import TracedColumn
from pyport.matching.dataflow import dataflow
from pyport.trace.model import Trace


def with_slack(traces: Sides[Trace], pairs: list[Sides[Fit]]) -> Sides[Trace]:
    used, known = dict[int, float](), list[Gaps]()
    for pair in (pair for pair in pairs if any(fit.model.iterative for fit in pair)):
        share, gaps = measured(pair.map(lambda fit: fit.model))
        used[pair.r.observation.index] = max(share, used.get(pair.r.observation.index, 0))
        known += gaps
    if not any(used.values()):
        return traces
    slack, graph = Slack(known), dataflow(traces, 1e-8).r
    shares, changed = dict[TracedColumn, float](), {}
    for step in traces.r.descendants(used):
        columns = graph.program.columns(step)
        for column in columns:
            origin = graph.origin(column)
            behind = graph.sources(column).columns if origin is column else [origin]
            shares[column] = max([used.get(step.index, 0), *(shares.get(c, 0) for c in behind)])
        by_column = {column.name: shares[column] for column in columns}
        if share := max((shares[column] for column in columns), default=0):
            value, unrounded = (
                slack.given(f, share, by_column) for f in (step.value, step.unrounded)
            )
            changed[step.index] = replace(step, value=value, unrounded=unrounded)
    return Sides(traces.r.with_observations(changed), traces.python)
