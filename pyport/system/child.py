"""Processes and temp folders that never outlive us."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pyport.errors import SetupError
from pyport.system.host import host
from pyport.system.interface import Process

_KEPT_OUTPUT = 1_000_000
_POLL_SECONDS = 0.2

_children: "weakref.WeakSet[Child]" = weakref.WeakSet()


class Child:
    """A process in a group of its own, with a private temp folder and its output captured.

    Ctrl-C doesn't reach it: its owner decides, and calls `stop`. If we are killed, the command
    `aftermath` is run to undo its work.
    """

    def __init__(self, aftermath: Sequence[str] = ()) -> None:
        self._aftermath = aftermath
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="pyport-", dir=host.temp_folder()))
        except OSError as error:
            raise SetupError(
                f"Cannot make a temporary folder: {error.strerror}. Free some space, or set TMPDIR."
            ) from None
        self._running: list[Process] = []
        self._output = bytearray()
        self.stop = weakref.finalize(self, _stop, self._running, self.folder)
        _children.add(self)

    def guard_folder(self) -> Process:
        self._running.append(guard := host.start_guard(self.folder, self._aftermath))
        return guard

    def start(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str],
        cwd: Path | None = None,
        pass_fds: Sequence[int] = (),
    ) -> None:
        self._process = host.start_group(
            command,
            self.guard_folder(),
            cwd=cwd,
            env={**environment, "TMPDIR": str(self.folder)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=pass_fds,
        )
        self._running.append(self._process)
        assert self._process.stdout
        self._open_output = [self._process.stdout.fileno()]

    def wait_for(self, fd: int | None, deadline: float | None, writing: bool = False) -> bool:
        """Collect output until `fd` is ready (True) or the process has ended (False)."""
        own = [] if fd is None else [fd]
        to_read, to_write = ([], own) if writing else (own, [])
        while True:
            left = _POLL_SECONDS if deadline is None else deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError
            pause = _POLL_SECONDS if own or self._open_output else 0.002
            ready = host.ready([*to_read, *self._open_output], to_write, min(left, pause))
            self._drain(ready)
            if fd in ready:
                return True
            # Its own children may hold the pipes open after it has died.
            if self._process.poll() is not None:
                self._drain(host.ready(self._open_output, (), 0))
                return False

    def wait(self, timeout: float | None) -> int:
        self.wait_for(None, None if timeout is None else time.monotonic() + timeout)
        return self._process.returncode

    def kill(self) -> None:
        """From another thread. The one that waits for it then finds it ended, and stops it."""
        for process in self._running[1:]:
            process.kill()

    def ending(self) -> str:
        """How the process ended, in words."""
        try:
            return ending_of(self.wait(2))
        except TimeoutError:
            return "stopped answering"

    def take_output(self) -> str:
        """What it has printed since this was last called, or the end of that."""
        text = self._output[-_KEPT_OUTPUT:].decode(errors="replace")
        self._output.clear()
        return text.replace(os.linesep, "\n")

    def _drain(self, ready: set[int]) -> None:
        for fd in ready.intersection(self._open_output):
            if piece := os.read(fd, _KEPT_OUTPUT):
                self._output += piece
                del self._output[:-_KEPT_OUTPUT]
            else:
                self._open_output = []


def ending_of(status: int) -> str:
    """In words."""
    if status < 0:
        return f"was ended by {signal.Signals(-status).name}"
    return f"quit with status {status}"


def running() -> set[Child]:
    return {child for child in list(_children) if child.stop.alive}


@contextlib.contextmanager
def scratch_folder() -> Iterator[str]:
    """A private one, which goes however we end."""
    owner = Child()
    try:
        owner.guard_folder()
        yield os.path.realpath(owner.folder)
    finally:
        owner.stop()


def _stop(running: list[Process], folder: Path) -> None:
    for process in reversed(running):
        host.kill_group(process)
        with process:
            shutil.rmtree(folder, ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)


def _disown_children() -> None:
    """A fork must neither stop our children when it exits nor keep their guards waiting."""
    for child in list(_children):
        if child.stop.detach() and child._running and child._running[0].stdin:
            child._running[0].stdin.close()


host.after_fork(_disown_children)
