"""Add to a report what only the page shows: the marked programs, and the values that differ."""

from collections.abc import Sequence
from dataclasses import replace

from pyport.comparison.result import DIFFERING, Verdict
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Finding
from pyport.report.listings import listings_of
from pyport.report.marks import Start, first_value, statements_of
from pyport.report.model import Report
from pyport.report.pictures import pictures_of
from pyport.report.tables import contrast_of
from pyport.settings import ScriptPair
from pyport.trace.kinds import Kind

_MOST_CONTRASTED = 30


def with_listings(
    report: Report, findings: Sequence[Finding], pair: ScriptPair, graphs: Sequence[Graph]
) -> Report:
    """Add the marked listings, contrasts and pictures. `findings` match the rows in order."""
    rows, starts = [*report.rows], []
    if first := report.first_difference:
        sites = first.r_place, first.python_place
        in_r, in_python = map(first_value, (own.program.trace for own in graphs), sites)
        starts.append(Start(sites, (in_r, in_python)))
    for row, finding in zip(rows, findings, strict=False):
        # A proved fix has moved the first difference from where it was suspected.
        if (origin := finding.origin) and row.origin == origin.python.site:
            values = origin.r_value, origin.python_value
            values = (origin.r.value, origin.python.value) if origin.shows_at else values
            starts.insert(
                0, Start((origin.r.site if origin.r.site.line else None, row.origin), values)
            )
    shown = [at for at, f in enumerate(findings) if f.verdict in DIFFERING or f.result.known]
    shown = [at for at in shown if findings[at].observation.kind is not Kind.DRAWN]
    shown.sort(key=lambda at: findings[at].verdict is not Verdict.DIFFER)
    for at in shown[:_MOST_CONTRASTED]:
        rows[at] = replace(rows[at], contrast=contrast_of(findings[at]))
    for at, finding in enumerate(findings):
        if finding.observation.kind is Kind.DRAWN:
            rows[at] = replace(rows[at], pictures=pictures_of(finding))
    r, python = (
        tuple(listings_of(script, own.program.trace, statements_of(side, own, findings, starts)))
        for side, (script, own) in enumerate(zip((pair.r, pair.python), graphs, strict=True))
    )
    return replace(report, rows=tuple(rows), listings=(r, python))
