"""Run the Python script in a process of its own."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from pyport.errors import PyportError, output_tail
from pyport.settings import Script
from pyport.sources.documents.python_chunks import document_variables
from pyport.sources.edits import Edit
from pyport.system.child import Child
from pyport.system.supervisor import Supervisor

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
    edits: Sequence[Edit] = (),
    supervisor: Supervisor | None = None,
) -> Path:
    """Gives the file that `runner` writes.

    `variables` are added to the script's environment.
    """
    job = {"files": [*map(str, script.paths)], "args": script.args, "home": str(script.home)}
    described = json.dumps({**job, "edits": [*map(asdict, edits)]})
    # A plot window would wait for somebody to close it.
    settings = {"MPLBACKEND": "Agg", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
    if supervisor and supervisor.is_contained:
        settings["PYTHONDONTWRITEBYTECODE"] = "1"
    saved = child.folder / "saved"
    command = [sys.executable, "-P", "-m", runner, described, str(saved)]
    environment = {**os.environ, **settings, **variables, **document_variables(script)}
    if not supervisor:
        child.start(command, environment, cwd=script.folder)
        return saved
    socket_fd, asked = supervisor.attach(child.folder)
    try:
        child.start(command, environment | asked, cwd=script.folder, pass_fds=[socket_fd])
    finally:
        os.close(socket_fd)
    return saved


def run_python(
    script: Script,
    variables: Mapping[str, str],
    timeout: float,
    edits: Sequence[Edit] = (),
    supervisor: Supervisor | None = None,
) -> Finished:
    """The script runs as if `edits` had been made."""
    child = Child()
    try:
        saved = start_python(child, _RUNNER, script, variables, edits, supervisor)
        if child.wait(timeout) == 0 and saved.exists():
            # It stays open for reading when its folder goes.
            return Finished(saved.open("rb"), child.take_output())
        failure = f"{script} {child.ending()} before its end."
    except TimeoutError:
        failure = f"{script} did not end within {timeout:g} s. If it needs longer, raise --timeout."
    finally:
        child.stop()
    raise PyportError(failure + output_tail(child.take_output()))
