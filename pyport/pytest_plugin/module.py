"""One R session for a whole module, recorded apart for each fixture and each test that uses it.

So any choice of tests replays, in any order and on any worker.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pyport.errors import PyportError
from pyport.modes import PooledSession, SessionPool
from pyport.recording.store import Call
from pyport.session import PooledR
from pyport.settings import Settings
from pyport.system.host import host
from pyport.system.paths import relative
from pyport.values.tree import Node


class ModuleSession:
    """The backend of `r`, which hands each call on to the session of whoever is running."""

    def __init__(self, settings: Settings, file: Path, started_in: Path) -> None:
        self._pool, self._folders = SessionPool(settings), [settings.root, file.resolve().parent]
        command = ["pytest", "--r-mode=record", relative(file, started_in)]
        self._command = host.join_words(command)
        self._sessions: list[PooledSession] = []
        self._digests: dict[str, str] = {}
        self._is_started = False
        self.provenance: dict[str, str] = {}
        self.r = PooledR(self, settings.timeout, self._folders)

    def begin(self, name: str, recording: Path, fixtures: Sequence[str]) -> PooledSession:
        """Its recording is stale once that of any of these fixtures is another."""
        session = self._pool.open(
            name, recording, self._command, self._folders, keep=self._is_started
        )
        self._is_started = True
        self._sessions.append(session)
        self.provenance.update(session.provenance)
        if made := {
            name: self._digests[name] for name in sorted(fixtures) if self._digests.get(name)
        }:
            try:
                session.r._note(f"after the fixtures {made}", list)
            except PyportError:
                self._sessions.pop()
                raise
        return session

    def end(self, completed: bool, fixture: str = "", is_kept: bool = True) -> None:
        """What was skipped or interrupted is not `is_kept`, and leaves its recording as it was."""
        session = self._sessions.pop()
        if is_kept:
            session.finish(completed)
        if fixture:
            self._digests[fixture] = (
                _digest(session.recording.calls)
                if session.recording and session.recording.calls
                else ""
            )

    def reaches(self, fixtures: Sequence[str]) -> bool:
        return not self._digests.keys().isdisjoint(fixtures)

    @property
    def recording(self) -> object:
        return self._sessions[-1].recording if self._sessions else None

    def ask(
        self, request: Node, released: Sequence[int], timeout: float | None
    ) -> tuple[Node, str]:
        if not self._sessions:
            raise PyportError("r_module can be used in a test, and while a fixture is set up.")
        return self._sessions[-1].r._backend.ask(request, released, timeout)

    def close(self) -> None:
        self._pool.close()


def _digest(calls: Sequence[Call]) -> str:
    """Of what was asked and read. Inputs move in their last digits from one machine to another."""

    def spelled(node: Node) -> str:
        if node.kind == "handle":
            return node.kind
        data = node.data.astype(np.float32).tolist() if node.kind == "double" else node.elements()
        parts = map(spelled, data) if node.kind == "list" else map(repr, data)
        return f"[{','.join(parts)};{','.join(map(spelled, node.attributes.values()))}]"

    text = "".join(f"{spelled(call.request)}{sorted(call.files.items())}" for call in calls)
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]
