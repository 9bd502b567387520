"""Run the Python script in a process of its own, and make a Trace of what was seen."""

import json
import os
import pickle
import sys
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from pyport.errors import PyportError, output_tail
from pyport.settings import Script
from pyport.sources.edits import Edit
from pyport.system import Child
from pyport.trace.assembling import assemble
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation, Trace
from pyport.trace.python.values import form_of_snapshot
from pyport.trace.written import WrittenFile, content_of


def start_python(
    child: Child,
    runner: str,
    script: Script,
    variables: Mapping[str, str],
    edit: Edit | None = None,
) -> Path:
    """`variables` are added to the script's environment. Gives the file that `runner` writes."""
    job = {"files": [*map(str, script.paths)], "args": script.args, "home": str(script.home)}
    described = json.dumps({**job, "edit": edit and asdict(edit)})
    # A plot window would wait for somebody to close it.
    settings = {"MPLBACKEND": "Agg", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
    saved = child.folder / "saved"
    command = [sys.executable, "-P", "-m", runner, described, str(saved)]
    child.start(command, {**os.environ, **settings, **variables}, cwd=script.folder)
    return saved


def trace_python(
    script: Script, variables: Mapping[str, str], timeout: float, edit: Edit | None = None
) -> Trace:
    """With `edit`, the script runs as if that had been made."""
    child = Child()
    try:
        saved = start_python(child, "pyport.trace.python.runner", script, variables, edit)
        try:
            if child.wait(timeout) != 0 or not saved.exists():
                failure = f"{script} {child.ending()} before its end."
            else:
                # The file comes from our own runner, through a folder only this user can open.
                with saved.open("rb") as stream:
                    if not isinstance(failure := pickle.load(stream), str):
                        return _read(failure, stream, script.folder, child.take_output())
        except TimeoutError:
            failure = (
                f"{script} did not end within {timeout:g} s. If it needs longer, raise --timeout."
            )
    finally:
        child.stop()
    raise PyportError(failure + output_tail(child.take_output()))


def _read(summary: dict[str, Any], values: BinaryIO, folder: Path, output: str) -> Trace:
    points = summary["points"]
    observations, line_ends, openings = [], set(), dict[str, list[int]]()
    for index, event in enumerate(summary["events"]):
        point, kind, role = points[event.point], event.kind, event.role
        if kind is Kind.WRITTEN:
            openings.setdefault(event.name, []).append(index)
            kind, role = Kind.STEP, Role.EFFECT
        if point.ends_line:
            line_ends.add(index)
        value = form_of_snapshot(pickle.load(values))
        observations.append(
            Observation(
                index,
                point.site,
                kind,
                event.name,
                value,
                event.reads,
                point.syntax,
                role,
                event.scope,
                event.iteration,
                event.random,
                event.snapshot.rows,
            )
        )
    seen = Trace(
        tuple(observations),
        summary["variables"],
        summary["main_variables"],
        tuple(points[number].site for number in summary["thinned"]),
        tuple(points[number].site for number in summary["lost"]),
        tuple(dict.fromkeys(summary["troubles"])),
        output=output,
        files_read=frozenset(summary["files_read"]),
        modules=frozenset(summary["modules"]),
    )
    written = [
        WrittenFile(Path(path), content_of(Path(path)), events, path in summary["files_made"])
        for path, events in openings.items()
        if os.path.isfile(path)
    ]
    return assemble(seen, line_ends, written, folder)
