"""Run the port with one substitute after another, each time from where the first may be needed."""

import contextlib
import multiprocessing
import time
from collections.abc import Sequence
from typing import Self

from pyport.errors import PyportError
from pyport.settings import Script
from pyport.system.child import Child
from pyport.system.host import host
from pyport.trace.interventions import Substitute
from pyport.trace.model import Trace
from pyport.trace.python.process import RUNNER, Finished, start_python
from pyport.trace.python.side import trace_of
from pyport.trace.run import Program, run

# OpenMP's threads do not outlive a fork, and it would wait for them.
_ONE_THREAD = {"OMP_NUM_THREADS": "1"}


class Resumed:
    """Like `run`, but the port is kept waiting at a step, and a fork of it runs on from there."""

    def __init__(self, program: Program, script: Script) -> None:
        self._program, self._script, self._stack = program, script, contextlib.ExitStack()
        self._pause: Substitute | None = None
        # Only what was done to copies can be undone between one fork and the next.
        self._can_fork = host.can_supervise()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pause = None
        self._stack.close()

    def run(self, substitutes: Sequence[Substitute], pause: Substitute) -> Trace:
        """Run the port with `substitutes`, none of which may be for a step before `pause`."""
        if not self._can_fork:
            return run(self._program, *substitutes)
        try:
            if not self._pause or (pause.site, pause.name) != (self._pause.site, self._pause.name):
                self._start(pause)
            return self._run_on(substitutes)
        except (TimeoutError, EOFError, OSError):
            self.__exit__()
            raise PyportError("it did not end") from None

    def _start(self, pause: Substitute) -> None:
        self.__exit__()
        program, stack = self._program, self._stack
        self._supervisor = stack.enter_context(program.copy())
        assert self._supervisor
        self._child = Child()
        stack.callback(self._child.stop)
        self._connection, other = map(stack.enter_context, multiprocessing.Pipe())
        self._saved = start_python(
            self._child,
            RUNNER,
            self._script,
            {**program.variables, **_ONE_THREAD},
            program.standing,
            self._supervisor,
            paused=(pause, other.fileno()),
        )
        other.close()
        self._can_fork = bool(self._receive())
        self._pause, self._output = pause, self._child.take_output()
        self._rewind = self._supervisor.checkpoint()

    def _receive(self) -> int:
        deadline = time.monotonic() + self._program.seconds
        if not self._child.wait_for(self._connection.fileno(), deadline):
            raise EOFError
        return int(self._connection.recv())

    def _run_on(self, substitutes: Sequence[Substitute]) -> Trace:
        self._saved.unlink(missing_ok=True)
        self._connection.send(substitutes)
        self._receive() if self._can_fork else self._child.wait(self._program.seconds)
        try:
            finished = Finished(self._saved.open("rb"), self._output + self._child.take_output())
            return trace_of(finished, self._script, self._supervisor)
        finally:
            if not (self._can_fork and self._rewind()):
                self.__exit__()
