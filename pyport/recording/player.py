"""Answer from a recording, in replay and verify mode."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace

from pyport.errors import RCrash, RecordingError, RTimeout
from pyport.recording import store
from pyport.recording.changes import describe_request, reply_change, request_change
from pyport.recording.environment import changed_variable
from pyport.recording.recorder import Recorder
from pyport.recording.store import Call, RecordingFile
from pyport.recording.upgrade import request_as_recorded
from pyport.sources.digests import change_of, moved_lines
from pyport.values.tree import Node

_LOSSES = {"RCrash": RCrash, "RTimeout": RTimeout}


class Player:
    """Answers from a recording. Given a `live` recorder, it checks R against it instead."""

    def __init__(
        self, file: RecordingFile, collation: str, live: Recorder | None, rtol: float
    ) -> None:
        self._file, self._live, self._rtol = file, live, rtol
        self._recording = store.load(file.path, file.command) if file.path.exists() else None
        self._collation = collation
        self._position = 0
        self._problem: RecordingError | None = None
        recorded = self._recording.provenance if self._recording else {}
        self.provenance = live.provenance if live else recorded

    def ask(
        self, request: Node, released: Sequence[int], timeout: float | None
    ) -> tuple[Node, str]:
        call = self._next(self._as_recorded(request))
        if self._live:
            try:
                answer = self._live.ask(request, released, timeout)
            except (RCrash, RTimeout):
                self._check_drift(self._live.calls.pop(), call)
                raise
            self._check_drift(self._live.calls.pop(), call)
            return answer
        reply = call.reply.map_text(self._file.anchors.restore)
        if lost := reply.fields().get("lost"):
            raise _LOSSES[lost.plain()["kind"][0]](lost.plain()["message"][0])
        return reply, ""

    def finish(self, completed: bool) -> None:
        """Raises again what the test may have caught: a stale recording is never a pass."""
        if completed and self._problem:
            raise self._problem
        recorded = len(self._recording.calls) if self._recording else 0
        if completed and self._position < recorded:
            raise self._stale(f"it holds {recorded} calls, and {self._position} were made")

    @property
    def calls(self) -> list[Call]:
        return self._recording.calls if self._recording else []

    def note(self, request: Node, make: Callable[[], list[str]]) -> list[str]:
        return [*self._next(self._as_recorded(request)).reply.fields()["value"].data]

    def further_calls(self) -> list[Call]:
        """Those that no call has asked for yet."""
        calls = self._recording.calls[self._position :] if self._recording else []
        self._position += len(calls)
        return [
            replace(call, reply=call.reply.map_text(self._file.anchors.restore)) for call in calls
        ]

    def files(self) -> dict[str, str]:
        """Those that the first call read, with their digests."""
        calls = self._recording.calls[:1] if self._recording else []
        files = (
            (self._file.anchors.restore(k), v) for call in calls for k, v in call.files.items()
        )
        return {os.path.normpath(path): digest for path, digest in files}

    def moved_lines(self) -> dict[str, dict[int, int]]:
        """In each file of code, where the recorded lines are now that comments have changed."""
        files = {} if self._live else self.files()
        return {path: moved_lines(path, then) for path, then in files.items()}

    def close(self) -> None:
        """It holds nothing open."""

    def _as_recorded(self, request: Node) -> Node:
        version = self._recording.format if self._recording else store.FORMAT
        return request_as_recorded(version, request, self._file.anchors.request(request))

    def _next(self, request: Node) -> Call:
        if self._problem:
            raise self._problem
        if self._recording is None:
            raise self._fail(f"There is no recording of {self._file.name} at {self._file.path}.")
        if self._recording.provenance.get("collation") != self._collation:
            raise self._stale("the collation has changed")
        self._position += 1
        step = f"call {self._position} (`{describe_request(request)}`)"
        if self._position > len(self._recording.calls):
            raise self._stale(f"{step} is not in it")
        call = self._recording.calls[self._position - 1]
        if found := request_change(request, call.request):
            raise self._stale(f"at {step}, {found}")
        for mark, digest in call.files.items():
            path = self._file.anchors.restore(mark)
            if found := change_of(path, digest):
                raise self._stale(f"{os.path.normpath(path)}, read by {step}, {found}")
        if variable := changed_variable(call.variables, self._file.anchors):
            raise self._stale(f"{variable}, read by {step}, has changed")
        return call

    def _check_drift(self, now: Call, then: Call) -> None:
        is_script = now.request.fields()["op"].data == ["script"]
        if found := reply_change(now.reply, then.reply, self._rtol, is_script):
            step = f"call {self._position} (`{describe_request(now.request)}`)"
            raise self._fail(f"R has drifted from {self._file.path}: at {step}, {found}.")

    def _stale(self, why: str) -> RecordingError:
        return self._fail(f"The recording {self._file.path} is stale: {why}.")

    def _fail(self, what: str) -> RecordingError:
        self._problem = RecordingError(f"{what} To record it, run: {self._file.command}")
        return self._problem
