"""Which pairs are compared again on other data, and which differences count there."""

import os
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pyport.comparison.result import DIFFERING, Verdict
from pyport.experiments.inputs.changes import Variant
from pyport.experiments.inputs.similar import SIMILAR
from pyport.experiments.rounding import could_be_noise
from pyport.matching.candidates.earlier import Earlier, place_of, places_of
from pyport.matching.findings import Finding
from pyport.matching.program import Program
from pyport.matching.stages import Matching
from pyport.running import Match
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation, Trace


def earlier_pairs(own: Matching, one_sided: Collection[str]) -> Earlier:
    """The agreeing pairs to compare again on other data.

    Left out is what comes from a file that only one program reads, since that file may have been
    made from the user's data.
    """
    names = {os.path.basename(path) for path in one_sided}
    traces = own.graphs.map(lambda graph: graph.program.trace)
    stale = {step for trace in traces for step in trace.descendants(_naming(trace, names))}
    agreeing = {
        f.r for f in own.findings if f.result.values_compared and f.verdict not in DIFFERING
    }
    pairs = [
        pair
        for pair in own.pairs
        if pair.sides.r.observation in agreeing
        and stale.isdisjoint(cells.observation for cells in pair.sides)
    ]
    listed = (finding.r for finding in own.findings if finding.r)
    return Earlier(
        pairs, frozenset(place_of(step, traces.r) for step in (*traces.r.observations, *listed))
    )


def _naming(trace: Trace, names: Collection[str]) -> list[int]:
    steps = trace.observations
    return [s.index for s in steps if any(os.path.basename(t) in names for t in s.syntax.strings)]


def judged(
    match: Match, own: Matching, variant: Variant, r: Trace, python: Trace, assume_noise: bool
) -> Matching:
    """Match two runs on other data, and ignore the differences that don't count there.

    `own` is the matching on the user's data.
    """
    matching = match(r, python, assume_noise=assume_noise)
    first = own.graphs.r.program
    before = {place_of(f.r, first.trace): f for f in own.findings if f.r}
    small = could_be_noise(matching.findings, r)

    def counted(finding: Finding) -> Finding:
        then = before.get(place_of(finding.r, r)) if finding.r else None
        if not (finding.r and then and then.r and finding.verdict in DIFFERING):
            return finding
        # A known difference is bounded for the user's own data.
        kept = [d for d in finding.result.differences if d.kind not in ("known", "bound")]
        why = ""
        if not kept:
            why = "it has a known difference"
        elif then.result.near_zero and finding in small:
            why = "it is rounding noise"
        elif variant.kind != SIMILAR and _gaps(finding.r, matching.graphs.r.program) > _gaps(
            then.r, first
        ):
            why = "R gives NA"
        if why:
            result = replace(finding.result, differences=(), values_compared=0)
            return replace(finding, verdict=Verdict.IGNORED, result=result, note=why)
        return replace(finding, result=replace(finding.result, differences=(*kept,)))

    return replace(matching, findings=(*map(counted, matching.findings),))


def unported(matching: Matching, own: Matching, earlier: Earlier) -> list[Finding]:
    """R's results on other data that the port lacks, since it has no such branch or skips it."""
    r, python = matching.graphs.map(lambda graph: graph.program.trace)
    now, then = (
        {place_of(step, trace) for step in trace.observations if step.kind is not Kind.STEP}
        for trace in (python, own.graphs.python.program.trace)
    )
    partners = (places_of(pair.sides) for pair in earlier.pairs)
    deserted = {places.r for places in partners if places.python in then - now}
    lone = (f for f in matching.findings if f.verdict is Verdict.R_ONLY and f.is_result)
    return [
        replace(finding, note="R has it on other data, and the port does not")
        for finding in lone
        if (place := place_of(finding.observation, r)) in deserted
        or (place not in earlier.places and now <= then)
    ]


def _gaps(step: Observation, program: Program) -> int:
    """How many of the step's columns have a missing number."""
    columns = (own.content for own in program.columns(step) if own.content.is_number)
    return sum(bool(np.isnan(column.numbers).any()) for column in columns)
