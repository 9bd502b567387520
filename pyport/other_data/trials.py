"""Run and compare both programs on one other data set."""

import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyport.comparison.result import DIFFERING
from pyport.comparison.sides import Sides
from pyport.errors import NotRecorded, PortFailure, PyportError
from pyport.experiments.draws import draws_of
from pyport.experiments.inputs.changes import Variant
from pyport.experiments.inputs.data_sets import DataSet
from pyport.experiments.inputs.making import inputs_for, name_of
from pyport.matching.candidates.earlier import Earlier, Place, place_of
from pyport.matching.findings import Finding
from pyport.other_data.judging import judged, unported
from pyport.running import Runs, with_noise
from pyport.sources.site import Site
from pyport.system.layers import remove
from pyport.system.paths import relative
from pyport.system.threads import side_by_side
from pyport.trace.interventions import Draws, Inputs, each
from pyport.trace.model import Trace
from pyport.trace.run import Program, run


@dataclass(frozen=True, eq=False)
class Trial:
    """The runs on one variant, or else the port's `failure`, or why the variant was `dropped`."""

    variant: Variant
    runs: Runs | None = None
    dropped: str = ""
    failure: str = ""  # the port's error, where R succeeded
    inputs: Inputs | None = None
    is_recorded: bool = True
    unreached: Sides[tuple[Site, ...]] | None = None  # lines not reached, if both programs finished
    unported: Sequence[Finding] = ()  # results that R has here, and the port has no code for

    @property
    def wrong(self) -> set[Place]:
        """The places of R's results that differ in this trial."""
        findings = self.runs.matching.findings if self.runs else ()
        differing = (f.r for f in findings if f.verdict in DIFFERING and f.r and f.is_result)
        return {place_of(step, self.runs.r) for step in differing if self.runs}

    @property
    def differs(self) -> bool:
        return bool(self.failure or self.wrong)


class _Started(NamedTuple):
    inputs: Inputs  # what the port is given
    r: Future[Trace]


class Trials:
    """Runs the programs on variants. R runs once on each, however often the port does."""

    def __init__(self, data_sets: Sequence[DataSet], scratch: str, own: Runs) -> None:
        self._data_sets, self._scratch, self._r = data_sets, scratch, own.programs.r
        self._results = {f.r.name for f in own.matching.findings if f.r and f.is_result}
        self._borrowed = own.python.borrowed
        self._troubles = {*own.r.troubles, *own.python.troubles}
        self._started: dict[str, _Started] = {}
        self._for_r: dict[str, Inputs] = {}

    def run(self, variants: Sequence[Variant], own: Runs, earlier: Earlier | None) -> list[Trial]:
        """Run and compare both programs on each variant. Without `earlier`, only R runs."""
        started, refused = dict[Variant, _Started](), dict[Variant, Trial]()
        with side_by_side() as pool:
            for variant in variants:
                try:
                    started[variant] = self._start(variant, pool)
                except PyportError as error:
                    refused[variant] = Trial(variant, dropped=str(error))
            ports = {v: pool.submit(self._port, own, *s) for v, s in started.items() if earlier}
            wait(ports.values())
            wait(begun.r for begun in started.values())
        return [
            refused.get(v) or self._trial(v, own, earlier, started[v], ports.get(v))
            for v in variants
        ]

    def _start(self, variant: Variant, pool: Executor) -> _Started:
        if (name := name_of(variant, self._data_sets)) not in self._started:
            inputs = inputs_for(variant, self._data_sets, self._scratch)
            self._for_r[name] = replace(inputs.r, lent=self._borrowed, results=self._results)
            self._started[name] = _Started(
                inputs.python, pool.submit(run, self._r, self._for_r[name])
            )
        return self._started[name]

    def released(self, trial: Trial) -> Trial:
        """Delete a trial's files and drop its traces, which may be large."""
        if trial.inputs and self._started.pop(trial.inputs.name, None):
            del self._for_r[trial.inputs.name]
            for stand_in in trial.inputs.files.values():
                remove(os.path.dirname(stand_in))
        return replace(trial, runs=None, inputs=None)

    def compared(self, trial: Trial, own: Runs, earlier: Earlier) -> Trial:
        """Compare a trial's runs by the `earlier` pairs, which were made in `own`."""
        if not (runs := trial.runs):
            return trial
        match = partial(own.match, earlier=earlier, required=None)
        match = partial(judged, match, own.matching, trial.variant)
        matching = match(runs.r, runs.python, assume_noise=runs.assume_noise)
        if not any(
            f.is_result and (f.result.values_compared or f.verdict in DIFFERING)
            for f in matching.findings
        ):
            return replace(trial, runs=None, dropped="no result could be compared")
        runs = replace(runs, match=match, matching=matching)
        trial = replace(trial, runs=runs, unported=unported(matching, own.matching, earlier))
        return (
            replace(trial, runs=replace(with_noise(runs), notes=own.notes))
            if trial.wrong
            else trial
        )

    def _port(self, own: Runs, inputs: Inputs, r: Future[Trace]) -> tuple[Program, Trace]:
        """Run the port on the inputs. It waits for R only if it needs R's files or draws."""
        if (r.done() or not own.r_side.is_live) and (failure := r.exception()):
            raise failure
        if self._borrowed:
            inputs = replace(inputs, files={**inputs.files, **self._lent(r.result())})
        program = own.programs.python.under(inputs)
        if each(Draws, program.standing):
            program = program.without(Draws).under(draws_of(r.result()))
        return program, run(program)

    def _lent(self, r: Trace) -> dict[str, str]:
        """A stand-in for each of R's files that the port reads."""
        contents, paths = dict(r.lent), self._borrowed
        if lacking := {*paths} - contents.keys():
            raise PyportError(f"the port cannot be given R's {relative(min(lacking))}")
        stand_ins = {path: Path(tempfile.mkdtemp(dir=self._scratch), "lent") for path in paths}
        for path, stand_in in stand_ins.items():
            stand_in.write_bytes(contents[path])
        return {path: str(stand_in) for path, stand_in in stand_ins.items()}

    def _trial(
        self,
        variant: Variant,
        own: Runs,
        earlier: Earlier | None,
        started: _Started,
        port: Future[tuple[Program, Trace]] | None,
    ) -> Trial:
        trial = Trial(variant, inputs=started.inputs)
        try:
            r = started.r.result()
        except NotRecorded:
            return replace(trial, dropped="it is not in the recording", is_recorded=False)
        except PyportError as error:
            return replace(trial, dropped=f"R failed: {_first_sentence(error)}")
        if not (earlier and port):
            return trial
        if troubles := {*r.troubles} - self._troubles:
            return replace(trial, dropped=min(troubles))
        try:
            program, python = port.result()
        except PortFailure as failure:
            return replace(trial, failure=str(failure))
        except PyportError as error:
            return replace(trial, dropped=_first_sentence(error))
        if troubles := {*python.troubles} - self._troubles:
            return replace(trial, dropped=min(troubles))
        r = replace(r, environment=own.r.environment, packages=own.r.packages)
        programs = Sides(self._r.under(self._for_r[started.inputs.name]), program)
        runs = replace(own, r=r, python=python, programs=programs, r_reruns=None)
        trial = replace(trial, runs=runs, unreached=Sides(r.unreached, python.unreached))
        return self.compared(trial, own, earlier)


def _first_sentence(error: PyportError) -> str:
    return str(error).partition("\n")[0].partition(". ")[0].rstrip(".")
