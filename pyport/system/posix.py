"""What Linux and macOS share."""

import contextlib
import fcntl
import os
import select
import shlex
import signal
import stat
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from pyport.system.interface import Process, System

# The guard reads the child's process group, then waits for its stdin to close. That happens
# however we end, SIGKILL included. It then ends the group, removes the temp folder that is its
# first argument, and runs the rest of its arguments as a command.
_GUARD = """read group; read never
[ -n "$group" ] && kill -9 "-$group"; sleep 0.1; rm -rf "$1"; shift; "$@"
"""


class Posix(System):
    can_run_r = True
    own_folders: tuple[str, ...] = ("/dev", "/proc", "/sys", "/etc", "/usr/share", "/usr/lib")

    def temp_folder(self) -> str:
        # R refuses to start if the path of its temp folder has a space in it.
        return "/tmp" if " " in tempfile.gettempdir() else tempfile.gettempdir()

    def start_guard(self, folder: Path, aftermath: Sequence[str]) -> Process:
        return subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "pyport-guard", folder, *aftermath],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def start_group(self, command: Sequence[str | Path], guard: Process, **options: Any) -> Process:
        process = subprocess.Popen(command, start_new_session=True, **options)
        assert guard.stdin
        guard.stdin.write(b"%d\n" % process.pid)
        return process

    def kill_group(self, process: Process) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)

    def ready(self, reading: Collection[int], writing: Collection[int], seconds: float) -> set[int]:
        # poll, because select fails in a program with more than 1,024 open files.
        watched = select.poll()
        for pipes, event in ((reading, select.POLLIN), (writing, select.POLLOUT)):
            for pipe in pipes:
                watched.register(pipe, event)
        return {pipe for pipe, _ in watched.poll(1000 * seconds)}

    def after_fork(self, action: Callable[[], None]) -> None:
        os.register_at_fork(after_in_child=action)

    @contextlib.contextmanager
    def time_limit(self, seconds: float, overdue: type[BaseException]) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            raise overdue

        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def end_after(self, seconds: int) -> None:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(seconds)

    def may_have_open_file(self, only_written: bool = False, lowest: int = 0) -> bool:
        for fd in (fd for fd in map(int, os.listdir("/dev/fd")) if fd >= lowest):
            with contextlib.suppress(OSError):  # the listing's own has been closed
                is_written = fcntl.fcntl(fd, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
                if (is_written or not only_written) and stat.S_ISREG(os.fstat(fd).st_mode):
                    return True
        return False

    def open_detached(self, path: Path) -> BinaryIO:
        return path.open("rb")

    def split_words(self, line: str) -> list[str]:
        return shlex.split(line)

    def join_words(self, words: Iterable[str]) -> str:
        return shlex.join(words)
