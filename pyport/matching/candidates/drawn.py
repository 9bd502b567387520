"""Candidates among figures, whose panels `comparison.figures.pairing` pairs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from pyport.comparison.figures.model import Figure
from pyport.comparison.figures.pairing import Reason, partners
from pyport.comparison.figures.tally import MarkDifference
from pyport.comparison.sides import Sides
from pyport.matching.assignment import Assignment, Evidence, Pair, PairedBy
from pyport.matching.candidates.earlier import Again
from pyport.matching.findings import Finding
from pyport.matching.judge import Assembled, Judge, Outcome
from pyport.matching.options import Options, addressed
from pyport.trace.model import Trace

_EVIDENCE = {
    Reason.MAP: Evidence(PairedBy.MAP, "the map pairs them"),
    Reason.FILE: Evidence(PairedBy.NAME, "the files have one name"),
    Reason.DATA: Evidence(PairedBy.VALUE, "they draw the same data"),
    Reason.SOME_DATA: Evidence(PairedBy.INPUTS, "they draw some of the same data"),
    Reason.WORDS: Evidence(PairedBy.NAME, "they have the same kind of marks under the same words"),
    Reason.LIKENESS: Evidence(
        PairedBy.INPUTS, "they have the same kind of marks", is_doubtful=True
    ),
}


def figures(
    assignment: Assignment, judge: Judge, options: Options, again: Again | None
) -> Iterator[Pair]:
    """Yield pairs of figures.

    The first pair for each of R's figures carries the verdict. Later ones only mark further figures
    of the port's as used.
    """
    cells = assignment.cells.map(
        lambda side: [c for c in side if isinstance(c.observation.value, Figure)]
    )
    places = cells.map(lambda side: {own.observation: at for at, own in enumerate(side)})
    mapped = {
        (places.r[r], places.python[python])
        for names in options.pairing.map.items()
        for r, python in zip(
            *(addressed(g.program, n) for g, n in zip(options.graphs, names, strict=True)),
            strict=False,
        )
        if r in places.r and python in places.python
    }
    both = product(enumerate(cells.r), enumerate(cells.python)) if again else ()
    mapped |= {
        (a, b) for (a, r), (b, python) in both if again and again.were_paired(Sides(r, python))
    }
    values = cells.map(lambda side: [c.observation.value for c in side])
    for at, partner in partners(values, mapped, judge.tolerance).items():  # type: ignore[arg-type]
        scope, evidence = Assembled(partner.figure), _EVIDENCE[partner.reason]
        for turn, source in enumerate(partner.sources):
            sides = Sides(cells.r[at], cells.python[source])
            outcome = Outcome() if turn else judge(sides, scope)
            yield Pair(sides, scope, outcome, evidence, overrules=True)


def at_the_layer(finding: Finding, scope: Assembled, python: Trace) -> Finding:
    """Point a figure's finding at the statement that drew its first differing mark."""
    first = next((d for d in finding.result.differences if isinstance(d, MarkDifference)), None)
    finding = replace(finding, assembled=scope.python)
    if first is None or first.step < 0:
        return finding
    # A wrong scale or a missing layer is no value that could be followed back.
    step = python[first.step] if first.column else replace(python[first.step], value=None)
    return replace(finding, python=step, wrong=Sides((first.column,), (first.column,)))
