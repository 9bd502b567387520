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
    """One side of a pair, after its first run.

    `files` gives its files as they were before that run, with stand-ins for some. `obstacle` says
    why it may not be run again.
    """

    name: str
    trace: Tracer
    files: Callable[[Mapping[str, str]], AbstractContextManager[Supervisor | None]]
    variables: Mapping[str, str]  # added to its environment
    seconds: float  # the time limit of a further run
    obstacle: str | None = None
    standing: tuple[Intervention, ...] = ()  # applied in every run
    has_pictures: bool = False  # whether its figures will be seen

    def copy(self) -> AbstractContextManager[Supervisor | None]:
        other_data = each(Inputs, self.standing)
        return self.files(
            {path: own for inputs in other_data for path, own in inputs.files.items()}
        )

    def under(self, *interventions: Intervention) -> "Program":
        return replace(self, standing=(*self.standing, *interventions))

    def pictured(self) -> "Program":
        """The program set to keep pictures, for a run that replaces the first in the report."""
        wanted = {PICTURES_VARIABLE: "1"} if self.has_pictures else {}
        return replace(self, variables={**self.variables, **wanted})

    def without(self, *kinds: type) -> "Program":
        return replace(self, standing=(*(i for i in self.standing if not isinstance(i, kinds)),))


def run(program: Program, *interventions: Intervention) -> Trace:
    program = program.under(*interventions)
    with program.copy() as supervisor:
        return run_in(supervisor, program)


def run_in(supervisor: Supervisor | None, program: Program) -> Trace:
    """Run a program on a copy that the caller holds, so that it can take files from it later."""
    if program.obstacle:
        raise PyportError(program.obstacle)
    variables = {**program.variables}
    for rounding in each(Rounding, program.standing):
        variables |= {ROUNDING_VARIABLE: rounding.direction, **_ONE_THREAD}
    trace = program.trace(variables, program.seconds, program.standing, supervisor)
    if supervisor and supervisor.was_refused:
        raise PyportError(f"it tried to use {supervisor.usage.reached}")
    return trace
