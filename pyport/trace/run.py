"""The one way to run a program again: on a copy of its files, with one thing changed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from pyport.errors import PyportError
from pyport.runtime.worker import ROUNDING_VARIABLE
from pyport.sources.edits import Edit
from pyport.system.supervisor import Supervisor
from pyport.trace.model import Trace

# Each thread has a rounding of its own.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Rounding:
    """The processor rounds "up" or "down"."""

    direction: str


Intervention = Rounding | Edit


class Tracer(Protocol):
    def __call__(
        self,
        variables: Mapping[str, str],
        timeout: float,
        edits: Sequence[Edit],
        supervisor: Supervisor | None,
    ) -> Trace: ...


@dataclass(frozen=True)
class Program:
    """One side of a pair, which has had its first run.

    `copy` gives the files as they were before that. `obstacle` says why it may not run again.
    """

    name: str
    trace: Tracer
    copy: Callable[[], AbstractContextManager[Supervisor | None]]
    variables: Mapping[str, str]  # that were added to its environment
    seconds: float  # that a further run may take
    obstacle: str | None = None
    edits: tuple[Edit, ...] = ()  # that every run is to have


def run(program: Program, intervention: Intervention) -> Trace:
    with program.copy() as supervisor:
        return run_in(supervisor, program, intervention)


def run_in(
    supervisor: Supervisor | None, program: Program, intervention: Intervention | None = None
) -> Trace:
    """For a caller that holds the copy, to take something from it afterwards."""
    if program.obstacle:
        raise PyportError(program.obstacle)
    variables, edits = {**program.variables}, [*program.edits]
    match intervention:
        case Rounding(direction):
            variables |= {ROUNDING_VARIABLE: direction, **_ONE_THREAD}
        case Edit():
            edits.append(intervention)
    trace = program.trace(variables, program.seconds, edits, supervisor)
    if supervisor and supervisor.was_refused:
        raise PyportError(f"it tried to use {supervisor.usage.reached}")
    return trace
