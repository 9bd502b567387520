"""Open clean R sessions in live, record, replay or verify mode, all on one worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pyport.comparison.tolerance import DEFAULT_RTOL
from pyport.errors import SetupError
from pyport.recording.player import Player
from pyport.recording.portable import Anchors
from pyport.recording.recorder import Recorder
from pyport.recording.store import RecordingFile
from pyport.runtime.interpreter import Interpreter
from pyport.runtime.needs import Needs
from pyport.runtime.process import Launch
from pyport.session import Backend, PooledR
from pyport.settings import Settings


@dataclass(frozen=True)
class PooledSession:
    r: PooledR
    provenance: dict[str, str]
    recording: Recorder | Player | None

    def finish(self, completed: bool) -> None:
        """Write or check the recording. `completed` is false if its user stopped early."""
        self.r.close()
        if self.recording:
            self.recording.finish(completed)


class SessionPool:
    def __init__(self, settings: Settings, interpreter: Interpreter | None = None) -> None:
        self.settings = settings
        self._interpreter = interpreter
        self._setup_failure: SetupError | None = None

    def open(
        self,
        name: str,
        path: Path | None,
        command: str,
        folders: Sequence[Path],
        anchors: Mapping[str, Path] | None = None,
        fresh: bool = False,
        keep: bool = False,
    ) -> PooledSession:
        """R works in the first of `folders`. With no `path` to record at, it is live.

        With `keep`, it has the state that the last session left.
        """
        settings = self.settings
        backend: Backend
        recording: Recorder | Player | None = None
        if path is None or settings.mode == "live":
            backend = self._clean_r(folders[0], fresh, keep)
        else:
            marked = {"home": Path.home(), "root": folders[0], **(anchors or {})}
            file = RecordingFile(name, path, Anchors(marked), command)
            recorder = None
            if settings.mode != "replay":
                live = self._clean_r(folders[0], fresh, keep)
                recorder = Recorder(file, live.ask, live.provenance)
            if settings.mode == "record" and recorder:
                backend = recording = recorder
            else:
                rtol = max(settings.rtol or 0, DEFAULT_RTOL)
                backend = recording = Player(file, settings.collation, recorder, rtol)
        return PooledSession(
            PooledR(backend, settings.timeout, folders), backend.provenance, recording
        )

    def start(self) -> None:
        """Install and start R now, if the mode needs one, and not during the first session."""
        if self.settings.mode != "replay":
            self._clean_r(self.settings.root, fresh=False)

    def close(self) -> None:
        if self._interpreter:
            self._interpreter.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _clean_r(self, folder: Path, fresh: bool, keep: bool = False) -> Interpreter:
        # One failed install is enough: every later session hears of it at once.
        if self._setup_failure:
            raise SetupError(str(self._setup_failure))
        if self._interpreter is None:
            settings = self.settings
            needs = Needs(settings.packages, repository=settings.repository)
            launch = Launch(folder, settings.root if settings.mode == "record" else None)
            try:
                self._interpreter = Interpreter(settings.r, needs, settings.collation, launch)
            except SetupError as failure:
                self._setup_failure = failure
                raise
        if not keep:
            self._interpreter.reset(folder, fresh)
        return self._interpreter
