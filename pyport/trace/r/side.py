"""Run the R script, live or from its recording."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyport.errors import RError
from pyport.modes import SessionPool
from pyport.recording.names import recording_path
from pyport.recording.player import Player
from pyport.recording.recorder import Recorder
from pyport.runtime.script_interpreter import ScriptInterpreter
from pyport.session import PooledR
from pyport.settings import ScriptPair, Settings
from pyport.sources.digests import is_made
from pyport.sources.notebooks import NOTEBOOK
from pyport.system.supervisor import Supervisor
from pyport.trace.interventions import Intervention
from pyport.trace.model import Trace
from pyport.trace.r.reading import read_trace
from pyport.trace.r.request import interpreter_for, script_request
from pyport.trace.r.setup import setup_of
from pyport.trace.r.values import Sites
from pyport.values.tree import NULL, Node, record, text


class RSide:
    """Entering it runs the script and gives its trace. Leaving it completes any recording."""

    def __init__(
        self, pair: ScriptPair, settings: Settings, supervisor: Supervisor | None = None
    ) -> None:
        self._script, self._settings = pair.r, settings
        setup = setup_of(pair.r, settings)
        self._setup = replace(setup, launch=replace(setup.launch, supervisor=supervisor))
        self._request = script_request(pair.r, self._setup)
        self._interpreter: ScriptInterpreter | None = None
        self._record_command = _record_command(pair)
        self.notes: list[str] = []

    def __enter__(self) -> Trace:
        settings, script, setup = self._settings, self._script, self._setup
        names = (Path(os.path.relpath(path, settings.root)).as_posix() for path in script.paths)
        # One script with two sets of arguments has two recordings.
        name = " ".join([*names, *script.args])
        path = recording_path(settings.recordings_folder, "scripts", name)
        anchors = {"cwd": script.folder, "root": script.home, "project": settings.root}
        if self.is_live:
            self._interpreter = interpreter_for(script, setup, settings)
        with SessionPool(settings, self._interpreter) as pool:
            self._session = pool.open(name, path, self._record_command, [script.folder], anchors)
            is_seen = settings.pictures or settings.mode == "record"
            answer, self._owner = self._run(self._session.r, is_seen)
        recording = self._session.recording
        self._recorded = recording.further_replies() if isinstance(recording, Player) else []
        self._sites = Sites(
            script, recording.moved_lines() if isinstance(recording, Player) else {}
        )
        environment = dict(self._session.provenance)
        loaded = {k: v for k, (v,) in answer.fields().get("packages", NULL).plain().items()}
        lock, output = setup.needs.lock, self._session.r.output
        if lock and (departures := "; ".join(lock.departures(environment["R"], loaded))):
            self.notes.append(f"Departures from {os.path.relpath(lock.path)}: {departures}.")
        return replace(self._trace(answer), environment=environment, packages=loaded, output=output)

    @property
    def is_live(self) -> bool:
        return self._settings.mode != "replay"

    def recorded_reruns(self) -> list[Trace]:
        return [self._trace(reply.fields()["value"]) for reply in self._recorded]

    def outputs(self, trace: Trace) -> set[str]:
        """The files that it wrote, less those that a recording has as its inputs."""
        recording = self._session.recording
        inputs = recording.files() if isinstance(recording, Player) else {}
        return {*trace.files_written} - {path for path in inputs if not is_made(inputs[path])}

    def rerun(
        self,
        variables: Mapping[str, str],
        timeout: float,
        interventions: Sequence[Intervention],
        supervisor: Supervisor | None,
    ) -> Trace:
        """In a new R, with `variables` added to its environment."""
        assert self._interpreter
        self._interpreter.again(variables, supervisor)
        try:
            answer, _ = self._run(PooledR(self._interpreter, timeout, []))
        finally:
            self._interpreter.close()
        if isinstance(self._session.recording, Recorder):
            request = {name: self._request.fields()[name] for name in ("op", "code", "file")}
            self._session.recording.add(record(request), record({"value": answer}))
        return self._trace(answer)

    def _trace(self, answer: Node) -> Trace:
        return read_trace(answer, self._owner, self._sites, self._script.folder)

    def _run(self, r: PooledR, with_pictures: bool = False) -> tuple[Node, Any]:
        more = {"pictures": text(["yes"])} if with_pictures else {}
        try:
            return r.run_script(record({**self._request.fields(), **more}))
        except RError as error:
            if error.file and error.line and error.file.lower().endswith(NOTEBOOK):
                site = Sites(self._script, {}).at(error.file, error.line, error.line)
                error.file, error.line = site.unit, site.line
            raise

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        # R's answer is good even if the Python script then failed.
        if kind is None or issubclass(kind, Exception):
            self._session.finish(completed=True)


def _record_command(pair: ScriptPair) -> str:
    command = ["pyport", "compare", *map(str, (*pair.r.files, *pair.python.files))]
    for name, script in (("r", pair.r), ("python", pair.python)):
        command += [f"--{name}-args={shlex.join(script.args)}"] * bool(script.args)
    if pair.r.folder == pair.python.folder != pair.r.home:
        command += ["--cwd", os.path.relpath(pair.r.folder)]
    return shlex.join([*command, "--mode", "record"])
