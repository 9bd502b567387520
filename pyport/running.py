"""Run the two programs of a pair, and again with other rounding if a difference may be noise."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from pyport import progress
from pyport.comparison.result import count_of
from pyport.experiments.rounding import could_be_noise, is_about_zero, with_measured_noise
from pyport.matching.stages import Matching
from pyport.settings import ScriptPair, Settings
from pyport.trace.model import Trace
from pyport.trace.python.side import trace_python
from pyport.trace.r.side import RSide
from pyport.trace.rerun import Run, rerun_rounded

# A further run gets this long, and so many times as long as the first run took.
_RERUN_SECONDS, _RERUN_FACTOR = 10, 3

Match = Callable[..., Matching]


@dataclass(frozen=True)
class Runs:
    """The traces hold any noise that was measured."""

    r: Trace
    python: Trace
    matching: Matching
    assume_noise: bool
    variables: Mapping[str, str]  # of the environment in which the port ran
    seconds: float  # that a further run may take
    notes: tuple[str, ...] = ()

    @property
    def files_written(self) -> frozenset[str]:
        return self.r.files_written | self.python.files_written


def run_programs(pair: ScriptPair, settings: Settings, match: Match) -> Runs:
    started, r_side = time.monotonic(), RSide(pair, settings)
    progress.doing(f"running {pair.r}")
    # One after the other: the Python script may read what the R script writes.
    with r_side as r:
        zone = {"TZ": r.environment["time zone"]}
        progress.doing(f"running {pair.python}")
        python = trace_python(pair.python, zone, settings.timeout)
        progress.doing(f"comparing {pair.r} with {pair.python}")
        seconds = _RERUN_SECONDS + _RERUN_FACTOR * (time.monotonic() - started)
        runs = Runs(
            r,
            python,
            match(r, python, assume_noise=not settings.rerun),
            assume_noise=not settings.rerun,
            variables=zone,
            seconds=min(seconds, settings.timeout),
            notes=(*r_side.notes,),
        )
        if settings.rerun and could_be_noise(runs.matching.findings, r):
            return _with_noise(runs, pair, r_side, match)
        return runs


def _with_noise(runs: Runs, pair: ScriptPair, r_side: RSide, match: Match) -> Runs:
    """R's noise is measured first, and Python's only where R's says nothing."""
    r, python, notes = runs.r, runs.python, [*runs.notes]

    def measure(script: str, run: Run) -> list[Trace]:
        why = "to tell rounding noise from small results"
        progress.announce(f"running {script} twice more, {why} (--no-rerun turns this off)")
        progress.doing(f"running {script} with other rounding")
        traces, failures = rerun_rounded(run, runs.seconds, runs.files_written)
        notes.append(f"{script} was run {count_of(2, 'more time')}, {why}.")
        notes.extend(
            f"A run of {script} with other rounding failed: {f}" for f in dict.fromkeys(failures)
        )
        return traces

    def run_python(variables: Mapping[str, str], timeout: float) -> Trace:
        return trace_python(pair.python, {**runs.variables, **variables}, timeout)

    reruns = measure(str(pair.r), r_side.rerun) if r_side.is_live else r_side.recorded_reruns()
    r = with_measured_noise(r, reruns) if reruns else r
    matching = match(r, python, assume_noise=not reruns)
    doubtful = could_be_noise(matching.findings, r)
    needs_pythons = any(not reruns or is_about_zero(finding) for finding in doubtful)
    if needs_pythons and (again := measure(str(pair.python), run_python)):
        python = with_measured_noise(python, again)
        matching = match(r, python, assume_noise=not reruns)
    return replace(
        runs, r=r, python=python, matching=matching, assume_noise=not reruns, notes=(*notes,)
    )
