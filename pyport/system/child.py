"""Processes and temp folders that never outlive us."""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pyport.errors import SetupError

UTF8_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"

_KEPT_OUTPUT = 1_000_000
_POLL_SECONDS = 0.2

# The guard reads the child's process group, then waits for its stdin to close. That happens
# however we end, SIGKILL included. It then ends the group, removes the temp folder that is its
# first argument, and runs the rest of its arguments as a command.
_GUARD = """read group; read never
[ -n "$group" ] && kill -9 "-$group"; sleep 0.1; rm -rf "$1"; shift; "$@"
"""

_children: "weakref.WeakSet[Child]" = weakref.WeakSet()


class Child:
    """A process in a group of its own, with a private temp folder and its output captured.

    Ctrl-C doesn't reach it: its owner decides, and calls `stop`. If we are killed, the command
    `aftermath` is run to undo its work.
    """

    def __init__(self, aftermath: Sequence[str] = ()) -> None:
        self._aftermath = aftermath
        _require_posix()
        try:
            # R refuses to start if the path of its temp folder has a space in it.
            parent = "/tmp" if " " in tempfile.gettempdir() else None
            self.folder = Path(tempfile.mkdtemp(prefix="pyport-", dir=parent))
        except OSError as error:
            raise SetupError(
                f"Cannot make a temporary folder: {error.strerror}. Free some space, or set TMPDIR."
            ) from None
        self._running: list[subprocess.Popen[bytes]] = []
        self._output = bytearray()
        self.stop = weakref.finalize(self, _stop, self._running, self.folder)
        _children.add(self)

    def guard_folder(self) -> "subprocess.Popen[bytes]":
        guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "pyport-guard", self.folder, *self._aftermath],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        self._running.append(guard)
        return guard

    def start(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str],
        cwd: Path | None = None,
        pass_fds: Sequence[int] = (),
    ) -> None:
        guard = self.guard_folder()
        self._process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**environment, "TMPDIR": str(self.folder)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=pass_fds,
            start_new_session=True,
        )
        self._running.append(self._process)
        assert guard.stdin
        assert self._process.stdout
        guard.stdin.write(b"%d\n" % self._process.pid)
        self._output_fd: int | None = self._process.stdout.fileno()
        os.set_blocking(self._output_fd, False)

    def wait_for(self, fd: int | None, deadline: float | None, writing: bool = False) -> bool:
        """Collect output until `fd` is ready (True) or the process has ended (False)."""
        while True:
            left = _POLL_SECONDS if deadline is None else deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError
            # poll, because select fails in a program with more than 1,024 open files.
            watched = select.poll()
            if fd is not None:
                watched.register(fd, select.POLLOUT if writing else select.POLLIN)
            if self._output_fd is not None:
                watched.register(self._output_fd, select.POLLIN)
            pause = _POLL_SECONDS if fd is not None or self._output_fd is not None else 0.002
            ready = dict(watched.poll(1000 * min(left, pause)))
            if self._output_fd in ready:
                self._drain()
            if fd in ready:
                return True
            # Its own children may hold the pipes open after it has died.
            if self._process.poll() is not None:
                self._drain()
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
            status = self.wait(2)
        except TimeoutError:
            return "stopped answering"
        if status < 0:
            return f"was ended by {signal.Signals(-status).name}"
        return f"quit with status {status}"

    def take_output(self) -> str:
        """What it has printed since this was last called, or the end of that."""
        text = self._output[-_KEPT_OUTPUT:].decode(errors="replace")
        self._output.clear()
        return text

    def _drain(self) -> None:
        if self._output_fd is None:
            return
        with contextlib.suppress(BlockingIOError):
            if piece := os.read(self._output_fd, _KEPT_OUTPUT):
                self._output += piece
                del self._output[:-_KEPT_OUTPUT]
            else:
                self._output_fd = None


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


def _require_posix() -> None:
    if os.name != "posix":
        raise SetupError("Running R needs Linux or macOS. On Windows, use WSL or replay mode.")


def _stop(running: "list[subprocess.Popen[bytes]]", folder: Path) -> None:
    for process in reversed(running):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        with process:
            shutil.rmtree(folder, ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)


def _disown_children() -> None:
    """A fork must neither stop our children when it exits nor keep their guards waiting."""
    for child in list(_children):
        if child.stop.detach() and child._running and child._running[0].stdin:
            child._running[0].stdin.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_children)
