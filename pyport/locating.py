"""Locate the differences of two programs, by running the port with R's values."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pyport import progress
from pyport.comparison.result import Verdict
from pyport.comparison.sides import Sides
from pyport.diagnosis.findings import Diagnosis, diagnose, roots_of
from pyport.diagnosis.locating.roots import locate
from pyport.errors import PyportError
from pyport.matching.dataflow import Graph
from pyport.matching.stages import Matching
from pyport.running import Runs
from pyport.settings import Script
from pyport.trace.interventions import Substitute
from pyport.trace.model import Trace
from pyport.trace.python.resuming import Resumed
from pyport.trace.run import run

_MOST_ROUNDS = 4  # how many mistakes may hide behind one another
_MOST_RUNS = 24
_PATIENCE = 20.0  # the seconds that matching all those runs may take, beside the runs themselves


def diagnoses_of(
    runs: Runs, own: Runs, script: Script, seconds: float
) -> tuple[list[Diagnosis], list[Diagnosis]]:
    """Diagnose each finding. Also return the differences that remain with R's values in place.

    `own` are the runs on the user's data. `seconds` is the time for further runs.
    """
    today = None if runs is own else own.matching.graphs
    seconds = min(seconds, _PATIENCE + _MOST_RUNS * runs.seconds / 2)
    trials = _Trials(runs, script, time.monotonic() + seconds)
    first = trials.diagnosed(runs.matching, [], today)
    later: list[Diagnosis] = []
    roots, substitutes = roots_of(first), list[Substitute]()
    for _ in range(_MOST_ROUNDS):
        origins = [root.finding.origin for root in roots if root.finding.origin]
        more = [origin.substitute for origin in origins if origin.substitute]
        if not (more and (after := trials.matching_with(substitutes := [*substitutes, *more]))):
            break
        named = {
            step.site
            for d in (*first, *later)
            if (o := d.finding.origin)
            for step in (o.python, *o.others)
        }
        found = roots_of(trials.diagnosed(after, substitutes, today))
        roots = [
            d
            for d in found
            if (o := d.finding.origin) and o.is_bounded
            if named.isdisjoint(
                step.site for step in (o.python, *(() if o.substitute else o.others))
            )
        ]
        later += roots
    own_mistakes = {root.finding.observation.index for root in later}

    def independent(diagnosis: Diagnosis) -> Diagnosis:
        finding = diagnosis.finding
        if (
            finding.verdict is not Verdict.FOLLOWS
            or not finding.r
            or finding.r.index not in own_mistakes
        ):
            return diagnosis
        return replace(diagnosis, finding=replace(finding, verdict=Verdict.DIFFER))

    return [*map(independent, first)], later


class _Trials:
    def __init__(self, runs: Runs, script: Script, deadline: float) -> None:
        self._runs, self._script, self._deadline = runs, script, deadline
        self._matchings: dict[tuple[int, ...], Matching | None] = {}
        self._kept: list[Substitute] = []  # kept alive, so that their ids are not reused

    @property
    def _has_time(self) -> bool:
        is_free = not self._runs.programs.python.obstacle and len(self._matchings) < _MOST_RUNS
        return is_free and time.monotonic() + self._runs.seconds / 2 < self._deadline

    def diagnosed(
        self, matching: Matching, standing: Sequence[Substitute], today: Sides[Graph] | None
    ) -> list[Diagnosis]:
        with Resumed(self._runs.programs.python.under(*standing), self._script) as port:
            trial = partial(self._trial, port, standing) if self._has_time else None
            return [
                diagnose(finding, matching.graphs, today) for finding in locate(matching, trial)
            ]

    def matching_with(self, substitutes: Sequence[Substitute]) -> Matching | None:
        return self._matching(substitutes, partial(run, self._runs.programs.python, *substitutes))

    def _trial(
        self,
        port: Resumed,
        standing: Sequence[Substitute],
        substitute: Substitute,
        pause: Substitute,
    ) -> Matching | None:
        return self._matching([*standing, substitute], partial(port.run, [substitute], pause))

    def _matching(
        self, substitutes: Sequence[Substitute], trace: Callable[[], Trace]
    ) -> Matching | None:
        runs, name = self._runs, self._runs.programs.python.name
        if (key := (*map(id, substitutes),)) not in self._matchings and self._has_time:
            if not self._matchings:
                progress.announce(
                    f"running {name} again, with R's values (--budget 0 turns this off)"
                )
            progress.doing(f"running {name} with R's values")
            self._kept += substitutes
            try:
                self._matchings[key] = runs.match(runs.r, trace(), assume_noise=True)
            except PyportError:
                self._matchings[key] = None
        return self._matchings.get(key)
