"""Both programs on one other data set."""

import os
import tempfile
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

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
from pyport.system.threads import side_by_side
from pyport.trace.interventions import Draws, Inputs, each
from pyport.trace.model import Trace
from pyport.trace.run import Program, run


@dataclass(frozen=True, eq=False)
class Trial:
    """If a program did not end, it has the `failure` of the port, or why it was `dropped`."""

    variant: Variant
    runs: Runs | None = None
    dropped: str = ""
    failure: str = ""  # of the port alone
    inputs: Inputs | None = None
    is_recorded: bool = True
    unreached: Sides[tuple[Site, ...]] | None = None  # if both ended
    unported: Sequence[Finding] = ()  # results that R has here, and the port has no code for

    @property
    def wrong(self) -> set[Place]:
        """R's results that the port does not give."""
        findings = self.runs.matching.findings if self.runs else ()
        differing = (f.r for f in findings if f.verdict in DIFFERING and f.r and f.is_result)
        return {place_of(step, self.runs.r) for step in differing if self.runs}

    @property
    def differs(self) -> bool:
        return bool(self.failure or self.wrong)


class Trials:
    """R runs once on each variant that is `kept`, however often the port does."""

    def __init__(self, data_sets: Sequence[DataSet], scratch: str, own: Runs) -> None:
        self._data_sets, self._scratch, self._r = data_sets, scratch, own.programs.r
        results = (f.r.name for f in own.matching.findings if f.r and f.is_result)
        self._for_r = {"lent": own.python.borrowed, "results": frozenset(results)}
        self._troubles = {*own.r.troubles, *own.python.troubles}
        self._kept: dict[str, tuple[Sides[Inputs], Future[Trace]]] = {}

    def run(self, variants: Sequence[Variant], own: Runs, earlier: Earlier | None) -> list[Trial]:
        """With no `earlier` pairs to compare, only R runs, for a recording."""
        started: list[Trial | tuple[Sides[Inputs], Future[Trace]]] = []
        with side_by_side() as pool:
            for variant in variants:
                try:
                    if (name := name_of(variant, self._data_sets)) not in self._kept:
                        inputs = inputs_for(variant, self._data_sets, self._scratch)
                        in_r = replace(inputs.r, **self._for_r)  # type: ignore[arg-type]
                        self._kept[name] = (
                            Sides(in_r, inputs.python),
                            pool.submit(run, self._r, in_r),
                        )
                    started.append(self._kept[name])
                except PyportError as error:
                    started.append(Trial(variant, dropped=str(error)))
            ports = [
                None
                if isinstance(s, Trial) or not earlier
                else pool.submit(self._port, own, s[0].python, s[1])
                for s in started
            ]
            wait([*filter(None, ports), *(s[1] for s in started if not isinstance(s, Trial))])  # type: ignore[misc]
        return [
            begun if isinstance(begun, Trial) else self._trial(variant, own, earlier, *begun, port)
            for variant, begun, port in zip(variants, started, ports, strict=True)
        ]

    def released(self, trial: Trial) -> Trial:
        """Without its traces and its files, which may be large."""
        inputs, _ = self._kept.pop(name_of(trial.variant, self._data_sets), (None, None))
        for stand_in in inputs.r.files.values() if inputs else ():
            remove(os.path.dirname(stand_in))
        return replace(trial, runs=None, inputs=None)

    def compared(self, trial: Trial, own: Runs, earlier: Earlier) -> Trial:
        """By the `earlier` pairs, which are those of `own`."""
        if not (runs := trial.runs):
            return trial
        match = partial(own.match, earlier=earlier, required=None)
        match = partial(judged, match, own.matching, trial.variant)
        matching = match(runs.r, runs.python, assume_noise=runs.assume_noise)
        runs = replace(runs, match=match, matching=matching)
        trial = replace(trial, runs=runs, unported=unported(matching, own.matching, earlier))
        return (
            replace(trial, runs=replace(with_noise(runs), notes=own.notes))
            if trial.wrong
            else trial
        )

    def _port(self, own: Runs, inputs: Inputs, r: Future[Trace]) -> tuple[Program, Trace]:
        """It waits for R only if it needs something of R's."""
        if (r.done() or not own.r_side.is_live) and (failure := r.exception()):
            raise failure
        if own.python.borrowed:
            inputs = replace(
                inputs,
                files={**inputs.files, **self._lent(dict(r.result().lent), own.python.borrowed)},
            )
        program = own.programs.python.under(inputs)
        if each(Draws, program.standing):
            program = program.without(Draws).under(draws_of(r.result()))
        return program, run(program)

    def _lent(self, contents: Mapping[str, bytes], paths: Collection[str]) -> dict[str, str]:
        if lacking := {*paths} - contents.keys():
            raise PyportError(f"the port cannot be given R's {os.path.relpath(min(lacking))}")
        stand_ins = {path: Path(tempfile.mkdtemp(dir=self._scratch), "lent") for path in paths}
        for path, stand_in in stand_ins.items():
            stand_in.write_bytes(contents[path])
        return {path: str(stand_in) for path, stand_in in stand_ins.items()}

    def _trial(
        self,
        variant: Variant,
        own: Runs,
        earlier: Earlier | None,
        inputs: Sides[Inputs],
        in_r: Future[Trace],
        port: Future[tuple[Program, Trace]] | None,
    ) -> Trial:
        trial = Trial(variant, inputs=inputs.python)
        try:
            r = in_r.result()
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
        programs = Sides(self._r.under(inputs.r), program)
        runs = replace(own, r=r, python=python, programs=programs, r_reruns=None)
        trial = replace(trial, runs=runs, unreached=Sides(r.unreached, python.unreached))
        return self.compared(trial, own, earlier)


def _first_sentence(error: PyportError) -> str:
    return str(error).partition("\n")[0].partition(". ")[0].rstrip(".")
