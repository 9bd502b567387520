"""The one way to run a program again: on a copy of its files, with one thing changed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Protocol

from pyport.errors import PyportError
from pyport.runtime.worker import ROUNDING_VARIABLE
from pyport.system.supervisor import Supervisor
from pyport.trace.interventions import Inputs, Intervention, Rounding, each
from pyport.trace.kinds import PICTURES_VARIABLE
from pyport.trace.model import Trace

# Each thread has a rounding of its own.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Tracer(Protocol):
    def __call__(
        self,
        variables: Mapping[str, str],
        timeout: float,
        interventions: Sequence[Intervention],
        supervisor: Supervisor | None,
    ) -> Trace: ...


@dataclass(frozen=True)
class Program:
    """One side of a pair, which has had its first run.

    `files` gives those as they were before that, or with stand-ins for some. `obstacle` says why
    it may not run again.
    """

    name: str
    trace: Tracer
    files: Callable[[Mapping[str, str]], AbstractContextManager[Supervisor | None]]
    variables: Mapping[str, str]  # that were added to its environment
    seconds: float  # that a further run may take
    obstacle: str | None = None
    standing: tuple[Intervention, ...] = ()  # that every run is to have
    has_pictures: bool = False  # whether its figures will be seen

    def copy(self) -> AbstractContextManager[Supervisor | None]:
        other_data = each(Inputs, self.standing)
        return self.files(
            {path: own for inputs in other_data for path, own in inputs.files.items()}
        )

    def under(self, *interventions: Intervention) -> "Program":
        return replace(self, standing=(*self.standing, *interventions))

    def pictured(self) -> "Program":
        """For a run that takes the first one's place in the report."""
        wanted = {PICTURES_VARIABLE: "1"} if self.has_pictures else {}
        return replace(self, variables={**self.variables, **wanted})

    def without(self, *kinds: type) -> "Program":
        return replace(self, standing=(*(i for i in self.standing if not isinstance(i, kinds)),))


def run(program: Program, *interventions: Intervention) -> Trace:
    program = program.under(*interventions)
    with program.copy() as supervisor:
        return run_in(supervisor, program)


def run_in(supervisor: Supervisor | None, program: Program) -> Trace:
    """For a caller that holds the copy, to take something from it afterwards."""
    if program.obstacle:
        raise PyportError(program.obstacle)
    variables = {**program.variables}
    for rounding in each(Rounding, program.standing):
        variables |= {ROUNDING_VARIABLE: rounding.direction, **_ONE_THREAD}
    trace = program.trace(variables, program.seconds, program.standing, supervisor)
    if supervisor and supervisor.was_refused:
        raise PyportError(f"it tried to use {supervisor.usage.reached}")
    return trace
