"""A Python process that answers this one through a pipe: a fork of it, or a new one."""

import contextlib
import multiprocessing
import pickle
import signal
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import Any

from pyport.errors import SetupError
from pyport.system.child import ending_of

Serve = Callable[[Connection], None]

_FRESH = (
    "import sys; sys.path[:] = sys.argv[2:]; from pyport.system.helper import Connection, _load; "
    "_load(Connection(int(sys.argv[1])))"
)


class Helper:
    """It runs `serve` in a fork, or in a new process if that is pickled. Ctrl-C is ours alone.

    `shared` are open files that a new process is to have too.
    """

    def __init__(self, serve: Serve | bytes, shared: Sequence[int] = ()) -> None:
        self.pipe, other = multiprocessing.Pipe()
        self._process: Any
        with other:
            if isinstance(serve, bytes):
                self._process = _fresh(other, shared)
            else:
                self._process = _forked(serve, other, self.pipe)
        if isinstance(serve, bytes):
            self.pipe.send_bytes(serve)

    def end(self, patience: float) -> str:
        """It is killed unless it ends within so many seconds. Gives how it ended, in words."""
        process = self._process
        with self.pipe:
            if isinstance(process, subprocess.Popen):
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(patience)
                process.kill()
                return ending_of(process.wait())
            process.join(patience)
            process.kill()
            process.join()
            return ending_of(process.exitcode or 0)


def _fresh(pipe: Connection, shared: Sequence[int]) -> Any:
    if sys.platform == "win32":
        # Only this can hand over the pipe there. Unlike the other way, it imports `__main__` again.
        process = multiprocessing.get_context("spawn").Process(target=_load, args=[pipe])
        process.start()
        return process
    command = [sys.executable, "-c", _FRESH, str(pipe.fileno()), *sys.path]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[pipe.fileno(), *shared])


def _forked(serve: Serve, pipe: Connection, parents: Connection) -> Any:
    if sys.platform == "win32":
        raise SetupError(
            "The port cannot be pickled, which Windows needs to call it in another process. "
            "Keep locks and open files out of the variables that it uses."
        )

    def run() -> None:
        parents.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        serve(pipe)

    process = multiprocessing.get_context("fork").Process(target=run)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # BLAS has threads, and copes
        process.start()
    return process


def _load(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    pickle.loads(pipe.recv_bytes())(pipe)
