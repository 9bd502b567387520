"""Tell results that are wrong by themselves from those that follow, and locate each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Model, Opaque
from pyport.comparison.result import Verdict
from pyport.comparison.sides import Sides
from pyport.comparison.vocabulary import key
from pyport.diagnosis.locating.blame import find_origins
from pyport.diagnosis.locating.bounding import Trial
from pyport.diagnosis.locating.suspects import Suspects
from pyport.matching.columns import TracedColumn
from pyport.matching.dataflow import Graph
from pyport.matching.findings import Finding, Origin
from pyport.matching.program import Reproduced
from pyport.matching.stages import Matching
from pyport.sources.site import Site
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_MOST_TRACED = 40
_MOST_CULPRITS = 8


@np.errstate(invalid="ignore")  # R's NA is a NaN that signals
def locate(matching: Matching, trial: Trial | None = None) -> list[Finding]:
    """The findings in R's order, each difference with its origin or with what it follows."""
    findings, graphs = matching.findings, matching.graphs
    wrong = [
        finding for finding in findings if finding.verdict is Verdict.DIFFER and not finding.origin
    ]
    for finding in findings if wrong else ():
        _settle(finding, graphs)
    columns = {
        finding: [
            _wrong_columns(graph, side, labels) if side else []
            for graph, side, labels in zip(
                graphs, (finding.r, finding.python), finding.wrong, strict=True
            )
        ]
        for finding in wrong
    }
    sides = [
        _Side(graphs[side], {f: found[side] for f, found in columns.items()}, not side)
        for side in (0, 1)
    ]
    steps = {finding: [side.own_step(finding) for side in sides] for finding in wrong}
    order = sorted(wrong, key=lambda finding: (steps[finding][0].index, not finding.is_variable))
    culprits = {
        finding: sides[1].culprits(finding)
        if sides[1].is_computed(finding)
        else sides[0].culprits(finding)
        for finding in order
    }
    rank = {finding: at for at, finding in enumerate(order)}
    roots: dict[Finding, list[Finding]] = {}
    for finding in sorted(order, key=lambda finding: (sides[1].start(finding), rank[finding])):
        found = {root for culprit in culprits[finding] for root in roots.get(culprit) or [culprit]}
        roots[finding] = sorted(found - {finding}, key=rank.__getitem__)[:_MOST_CULPRITS]
    for finding in order:
        # Where Python's order is not R's, a root may have turned out to follow.
        found = {last for root in roots[finding] for last in roots[root] or [root]} - {finding}
        roots[finding] = sorted(found, key=rank.__getitem__)
    origins = _origins(order, roots, sides, trial, _agreeing(findings))
    for finding in order:
        roots[finding] = [
            *dict.fromkeys(last for root in roots[finding] for last in roots[root] or [root])
        ]
    reaches: dict[Finding, list[Observation]] = {}
    for finding in order:
        for root in roots[finding] or [finding]:
            reaches.setdefault(root, []).extend(filter(None, [finding.python]))
    traced = {
        finding: replace(
            finding,
            verdict=Verdict.FOLLOWS if roots[finding] else Verdict.DIFFER,
            follows=tuple(root.name for root in roots[finding]),
            r_step=steps[finding][0],
            python_step=steps[finding][1],
            origin=None if roots[finding] else origins.get(finding),
            reaches=tuple(reaches.get(finding, ())),
        )
        for finding in order
    }
    final = [_at_the_caller(traced.get(finding, finding), graphs.r) for finding in findings]
    return sorted(final, key=lambda f: (f.r is None, (f.r_step or f.observation).index))


def _agreeing(findings: Sequence[Finding]) -> set[Site]:
    """The port's statements that give only results that agree."""
    listed = [
        (f.python.site, f.verdict)
        for f in findings
        if f.python and f.is_result and f.python.kind is not Kind.ASSIGNED
    ]
    return {site for site, _ in listed} - {site for site, own in listed if own is not Verdict.OK}


def _at_the_caller(finding: Finding, graph: Graph) -> Finding:
    """Attribute a value shown by a helper function in another file to the helper's caller."""
    r = finding.r
    if not (r and r.scope and r.kind is Kind.SHOWN):
        return finding
    steps = graph.steps_behind(r, _MOST_TRACED)
    given = (
        s for s in steps if s.role in (Role.ARGUMENT, Role.EFFECT) and s.site.file != r.site.file
    )
    return replace(finding, r_step=next(given, finding.r_step))


def _settle(finding: Finding, graphs: Sides[Graph]) -> None:
    """Mark every column of agreeing fits or variables as right, even if one library lacks it."""
    r, python = finding.r, finding.python
    if not (r and python and finding.result.ok and not finding.result.known):
        return
    are_variables = r.kind is python.kind is Kind.ASSIGNED and finding.paired_by in ("map", "name")
    if (are_variables and not finding.note) or all(isinstance(s.value, Model) for s in (r, python)):
        for graph, side in zip(graphs, (r, python), strict=True):
            for column in graph.program.columns(side):
                graph.program.settle(column, Reproduced.YES)


def _origins(
    order: list[Finding],
    roots: dict[Finding, list[Finding]],
    sides: list["_Side"],
    trial: Trial | None,
    agreeing: set[Site],
) -> dict[Finding, Origin]:
    """Find each difference's origin. Of results with one origin, the rest follow the first."""
    traceable = [finding for finding in order if all(side.ways[finding] for side in sides)]
    if not traceable:
        drawn = (f for f in order if f.r and f.python and f.r.kind is Kind.DRAWN)
        return {f: Origin(f.observation, f.python or f.observation, None, None) for f in drawn}
    traceable.sort(key=lambda finding: (bool(roots[finding]), not finding.is_variable))
    r, python = (
        Suspects(side.graph, {f: side.ways[f] for f in traceable[:_MOST_TRACED]}, side.is_r)
        for side in sides
    )
    origins: dict[Finding, Origin] = {}
    for found, explained in find_origins(r, python, trial, agreeing):
        origin = _at_the_model(found, explained[0], sides[1].graph)
        first = [finding for finding in explained if not roots[finding]]
        for finding in first:
            origins[finding] = origin
            if finding is not first[0] and not finding.is_variable:
                roots[finding] = first[:1]
    for finding in order:
        if finding not in origins and finding.r and finding.python:
            values = finding.r.value, finding.python.value
            origins[finding] = Origin(finding.r, finding.python, *values, is_guess=bool(traceable))
    return origins


def _at_the_model(origin: Origin, finding: Finding, graph: Graph) -> Origin:
    """Move the blame from `.fit()` to the model's statement, unless `.fit()` chose the errors."""
    steps = [
        s for s in graph.steps_behind(origin.python, _MOST_CULPRITS) if s.site == origin.python.site
    ]
    calls = {call for step in steps for call in step.syntax.calls}
    sources = {
        s for step in steps for s in graph.program.trace.data_parents(step) if s.site != step.site
    }
    has_options = any(step.syntax.words - calls for step in steps)
    if (
        "fit" not in calls
        or len(sources) != 1
        or (has_options and "coefficients" not in finding.wrong.python)
    ):
        return origin
    (model,) = sources
    if not isinstance(model.value, Opaque):
        return origin
    others = tuple(step for step in origin.others if step.site != model.site)
    return replace(origin, python=model, others=(*others, *[origin.python] * has_options))


def _wrong_columns(
    graph: Graph, observation: Observation, labels: Sequence[str]
) -> list[TracedColumn]:
    """The columns of a result that differ, as far as that can be told."""
    program = graph.program
    columns, wanted = program.columns(observation), {key(label) for label in labels if label}
    named = [column for column in columns if key(column.name) in wanted]
    lacking = [column for column in named or columns if not program.reproduced(column)]
    return (lacking or named or columns)[:40]


def _way_back(graph: Graph, column: TracedColumn) -> list[TracedColumn]:
    """Trace a column back to the step that made it, or that put its right values out of order."""
    program = graph.program
    if not program.reproduced(column):
        return [*graph.passage(column)]
    way = [column]
    for earlier in [*graph.passage(column, in_order=True)][1:]:
        equals = (
            program.equal_columns(earlier) if program.reproduced(earlier) is Reproduced.YES else []
        )
        is_right = any(earlier.equals(equal, program.rtol, in_order=True) for equal in equals)
        if is_right and way[-1].observation.kind is not Kind.SHOWN:
            break
        way.append(earlier)
    return way


class _Side:
    """How the differing results depend on each other in one of the programs."""

    def __init__(
        self, graph: Graph, columns: Mapping[Finding, list[TracedColumn]], is_r: bool
    ) -> None:
        self.graph, self.is_r = graph, is_r
        self.ways = {f: [_way_back(graph, column) for column in own] for f, own in columns.items()}
        # Variables first: what shows a wrong variable follows it.
        self._owners: dict[TracedColumn, Finding] = {}
        for finding in sorted(columns, key=lambda f: (not f.is_variable, self.own_step(f).index)):
            for way in self.ways[finding]:
                self._owners.setdefault(way[-1], finding)
        # A wrong pick from right values is wrong for whatever reads it.
        for finding, ways in self.ways.items():
            for way in ways:
                self._owners.setdefault(way[0], finding)
        self._behind: dict[TracedColumn, frozenset[Finding]] = {}

    def start(self, finding: Finding) -> int:
        return min((way[-1].observation.index for way in self.ways[finding]), default=0)

    def is_computed(self, finding: Finding) -> bool:
        starts = (way[-1].observation for way in self.ways[finding])
        return any(observation.index not in self.graph.program.inputs for observation in starts)

    def own_step(self, finding: Finding) -> Observation:
        """The finding's own step. For a variable, the assignment of its first wrong column."""
        observation = (finding.r if self.is_r else finding.python) or finding.observation
        if observation.kind is not Kind.ASSIGNED:
            return observation
        steps = (column.observation for way in self.ways[finding] for column in way)
        own = (
            s
            for s in steps
            if (s.kind, s.name, s.scope) == (observation.kind, observation.name, observation.scope)
        )
        return min(own, key=lambda step: step.index, default=observation)

    def culprits(self, finding: Finding) -> set[Finding]:
        """The findings that this one follows from. Empty if any column went wrong by itself."""
        found: set[Finding] = set()
        starts = sorted(
            {way[-1] for way in self.ways[finding]}, key=lambda column: column.observation.index
        )
        for column in starts:
            owner = self._owners[column]
            behind = {owner} if owner is not finding else self._wrong_behind(column)
            others = {
                f for f in behind if f is not finding and (f.is_variable or not finding.is_variable)
            }
            if not others and finding not in behind:
                return set()
            found |= others
        return found

    def _wrong_behind(self, start: TracedColumn) -> frozenset[Finding]:
        graph, pending = self.graph, [start]
        while pending:
            column = pending[-1]
            sources = graph.sources(column).columns
            origins = [
                source if source in self._owners else graph.origin(source)
                for source in sources
                if graph.program.reproduced(source) is not Reproduced.YES or source in self._owners
            ]
            unknown = [o for o in origins if o not in self._owners and o not in self._behind]
            if unknown:
                pending += unknown
                continue
            found = {
                f
                for o in origins
                for f in ([self._owners[o]] if o in self._owners else self._behind[o])
            }
            self._behind[pending.pop()] = frozenset(
                sorted(found, key=lambda f: f.observation.index)[:_MOST_CULPRITS]
            )
        return self._behind[start]
