"""Run the Python script in a process of its own. Imports nothing heavy."""

import contextlib
import json
import os
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from pyport.errors import PyportError, output_tail
from pyport.settings import Script
from pyport.sources.edits import Edit
from pyport.system import Child

_RUNNER = "pyport.trace.python.runner"


@dataclass(frozen=True)
class Finished:
    """`saved` is what the runner wrote, in a folder that only this user could open."""

    saved: BinaryIO
    output: str


def start_python(
    child: Child,
    runner: str,
    script: Script,
    variables: Mapping[str, str],
    edit: Edit | None = None,
    gate: int | None = None,
) -> Path:
    """Gives the file that `runner` writes.

    `variables` are added to the script's environment. It waits for a byte from the pipe `gate`.
    """
    job = {"files": [*map(str, script.paths)], "args": script.args, "home": str(script.home)}
    described = json.dumps({**job, "edit": edit and asdict(edit), "gate": gate})
    # A plot window would wait for somebody to close it.
    settings = {"MPLBACKEND": "Agg", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
    saved = child.folder / "saved"
    command = [sys.executable, "-P", "-m", runner, described, str(saved)]
    environment = {**os.environ, **settings, **variables}
    child.start(command, environment, cwd=script.folder, pass_fds=[gate] if gate else [])
    return saved


class PythonRun:
    """Starts at once and imports the script's libraries. The script itself waits for `finish`.

    With `edit`, the script runs as if that had been made.
    """

    def __init__(
        self, script: Script, variables: Mapping[str, str], edit: Edit | None = None
    ) -> None:
        self._script, self._variables, self._child = script, variables, Child()
        gate, opener = os.pipe()
        self._opener = open(opener, "wb", buffering=0)  # noqa: SIM115
        try:
            self._saved = start_python(self._child, _RUNNER, script, variables, edit, gate)
        finally:
            os.close(gate)

    def finish(self, timeout: float) -> Finished:
        child, script = self._child, self._script
        try:
            with contextlib.suppress(BrokenPipeError):  # it has failed already
                self._opener.write(b"\n")
            if child.wait(timeout) == 0 and self._saved.exists():
                # It stays open for reading when its folder goes.
                return Finished(self._saved.open("rb"), child.take_output())
            failure = f"{script} {child.ending()} before its end."
        except TimeoutError:
            failure = (
                f"{script} did not end within {timeout:g} s. If it needs longer, raise --timeout."
            )
        finally:
            self.close()
        raise PyportError(failure + output_tail(child.take_output()))

    def finish_with(self, variables: Mapping[str, str], timeout: float) -> Finished:
        """In a new process, if this one was started with other variables."""
        if variables == self._variables:
            return self.finish(timeout)
        self.close()
        return PythonRun(self._script, variables).finish(timeout)

    def close(self) -> None:
        self._child.stop()
        self._opener.close()
