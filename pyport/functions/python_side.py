"""Call Python's function in a fork, so that a crash or a hang is a finding like any other."""

import copy
import multiprocessing
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import Any

from pyport.adapters.reading import observed_form
from pyport.functions.arguments import Argument
from pyport.functions.outcomes import Ending, Outcome
from pyport.system.rounding import round_towards


class PythonFunction:
    def __init__(
        self, function: Callable[..., Any], arguments: Sequence[Argument], seconds: float
    ) -> None:
        self._function, self._arguments, self._seconds = function, arguments, seconds
        self._worker: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def __call__(self, inputs: Sequence[dict[str, Any]], rounding: str = "") -> list[Outcome]:
        if self._uses_polars():  # its threads don't outlive a fork, which would then hang
            return [self._call(copy.deepcopy(own), rounding) for own in inputs]
        outcomes: list[Outcome] = []
        while len(outcomes) < len(inputs):
            process, pipe = self._worker or self._start()
            pipe.send((inputs[len(outcomes) :], rounding))
            try:
                while len(outcomes) < len(inputs) and pipe.poll(self._seconds):
                    outcomes.append(pipe.recv())
                if len(outcomes) < len(inputs):
                    outcomes.append(
                        Outcome(Ending.HANG, message=f"it did not end within {self._seconds:g} s")
                    )
                    self.close()
            except (EOFError, ConnectionError):
                process.join(self._seconds)
                status = process.exitcode or 0
                how = (
                    f"was ended by {signal.Signals(-status).name}"
                    if status < 0
                    else f"quit with status {status}"
                )
                outcomes.append(Outcome(Ending.CRASH, message=f"its process {how}"))
                self.close()
        return outcomes

    def close(self) -> None:
        if self._worker:
            (process, pipe), self._worker = self._worker, None
            process.kill()
            process.join()
            pipe.close()

    def _uses_polars(self) -> bool:
        polars = sys.modules.get("polars")
        names = getattr(self._function, "__globals__", {})
        return polars is not None and any(value is polars for value in names.values())

    def _start(self) -> tuple[multiprocessing.process.BaseProcess, Connection]:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=self._serve, args=(theirs, ours))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # BLAS has threads, and copes
            process.start()
        theirs.close()
        self._worker = process, ours
        return self._worker

    def _serve(self, pipe: Connection, parents: Connection) -> None:
        parents.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        try:
            while True:
                inputs, rounding = pipe.recv()
                for own in inputs:
                    # Should the parent be killed, a call that hangs still ends.
                    signal.alarm(int(2 * self._seconds) + 2)
                    pipe.send(self._call(copy.deepcopy(own), rounding))
                signal.alarm(0)
        finally:
            os._exit(0)

    def _call(self, own: dict[str, Any], rounding: str) -> Outcome:
        given = [(a, a.for_python(own[a.r_name])) for a in self._arguments if a.r_name in own]
        by_place = [value for argument, value in given if argument.is_positional]
        by_name = {a.python_name: value for a, value in given if not a.is_positional}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                if rounding:
                    round_towards(rounding)
                value = self._function(*by_place, **by_name)
            except (Exception, SystemExit) as error:
                name, frames = type(error).__name__, traceback.extract_tb(error.__traceback__)[1:]
                lines = [frame.lineno for frame in frames if frame.filename == frames[0].filename]
                kind = f"{name} at line {lines[-1]}" if lines else name
                return Outcome(Ending.ERROR, None, f"{name}: {error}"[:300], kind)
            finally:
                if rounding:
                    round_towards("nearest")
            return Outcome(Ending.VALUE, observed_form(value))
