"""The parent's end of the worker: start it, exchange messages, and notice when it is gone."""

import os
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyport.errors import DamagedData, RCrash, RTimeout, output_tail
from pyport.runtime import cache, worker
from pyport.runtime.accesses import Accesses
from pyport.runtime.installation import Installation
from pyport.system.child import Child
from pyport.system.host import host
from pyport.system.supervisor import Supervisor

STATE_LOST = (
    "R's state (variables, sourced files, attached packages, seed, handles) was lost; "
    "the next call starts a new R."
)
_SMALL_PIECE = 4096


@dataclass(frozen=True)
class Launch:
    """How R is started. With a `project`, the files that R reads are watched.

    Only a script's R has a `profile` and an `environ`, its project's start-up files, and a
    `supervisor`.
    """

    folder: Path
    project: Path | None = None
    variables: tuple[tuple[str, str], ...] = ()
    for_script: bool = False
    profile: Path | None = None
    environ: Path | None = None
    supervisor: Supervisor | None = None
    written_in: tuple[Path, ...] = ()  # where to look for its files, with no supervisor to ask


class WorkerProcess:
    def __init__(self, installation: Installation, launch: Launch) -> None:
        variables = installation.environment()
        self._child = Child()
        self.accesses, supervisor = None, launch.supervisor
        libraries = [cache.cache_folder(), Path(worker.__file__).parent, *installation.extensions]
        libraries += filter(None, [installation.prefix])
        libraries += [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
        if launch.project:
            foreign = [self._child.folder, *libraries]
            locate = launch.supervisor.view.locate if launch.supervisor else str
            self.accesses = Accesses(launch.folder, launch.project, foreign, locate)
            supervisor = supervisor or (Supervisor() if host.can_supervise() else None)
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        self._requests = open(requests, "wb", buffering=0)  # noqa: SIM115
        self._replies = open(replies, "rb", buffering=0)  # noqa: SIM115
        os.set_blocking(requests, False)
        variables |= {"LC_ALL": host.utf8_locale, "LANG": host.utf8_locale}
        variables |= {"LANGUAGE": "en", "TZ": "UTC"}
        variables |= dict(launch.variables)
        options = ["--no-site-file", "--no-restore"]
        if launch.for_script:
            # R's main loop reads this file, once runtime/r/script.R has filled it.
            (self._child.folder / "statements.R").touch()
            options += ["--no-echo", f"--file={self._child.folder / 'statements.R'}"]
        if launch.profile:
            variables["R_PROFILE_USER"] = str(launch.profile)
        else:
            options.append("--no-init-file")
        if launch.environ:
            variables["R_ENVIRON_USER"] = str(launch.environ)
        elif installation.prefix:
            # The user's own R keeps its .Renviron, which may say where its libraries are.
            options.append("--no-environ")
        shared = [their_requests, their_replies]
        if supervisor:
            hear = self.accesses.hear if self.accesses else None
            socket_fd, asked = supervisor.attach(self._child.folder, libraries, hear)
            shared.append(socket_fd)
            variables |= asked
        # `R CMD` sets R_HOME and the library path, as this R needs them, and then becomes Python.
        command = [installation.program, "CMD", installation.python, worker.__file__, *shared[:2]]
        try:
            self._child.start(
                [*map(str, command), *options],
                variables,
                cwd=launch.profile.parent if launch.profile else launch.folder,
                pass_fds=shared,
            )
        finally:
            for fd in shared:
                os.close(fd)

    @property
    def running(self) -> bool:
        return self._child.stop.alive

    def exchange(self, chunks: Sequence[Any], timeout: float | None) -> tuple[bytearray, str]:
        """The reply's bytes and what R printed. Any failure, Ctrl-C too, stops the worker."""
        deadline = None if timeout is None else time.monotonic() + timeout
        try:
            self._send(chunks, deadline)
            return self._receive(deadline), self._child.take_output()
        except BaseException as failure:
            try:
                explained = self._explain(failure, timeout)
            finally:
                self.stop()
            if explained is None:
                failure.add_note(STATE_LOST)
                raise
            raise explained from None

    def stop(self) -> None:
        self._child.stop()
        self._requests.close()
        self._replies.close()

    def _explain(self, failure: BaseException, timeout: float | None) -> Exception | None:
        if isinstance(failure, TimeoutError):
            return RTimeout(
                f"R did not answer within {timeout:g} s and was stopped. {STATE_LOST} "
                f"If the code needs longer, raise the timeout.{self._last_output()}"
            )
        if isinstance(failure, EOFError | BrokenPipeError):
            return RCrash(f"R {self._child.ending()}. {STATE_LOST}{self._last_output()}")
        if isinstance(failure, ValueError):
            return DamagedData(f"R's answer cannot be trusted: {failure}. {STATE_LOST}")
        return None

    def _last_output(self) -> str:
        return output_tail(self._child.take_output())

    def _send(self, chunks: Sequence[Any], deadline: float | None) -> None:
        pieces = [worker.frame_header(chunks), *chunks]
        # Small pieces are cheaper to copy than to write one by one.
        if sum(map(len, pieces)) < _SMALL_PIECE * len(pieces):
            pieces = [b"".join(pieces)]
        for piece in pieces:
            left = memoryview(piece)
            while left := left[self._requests.write(left) or 0 :]:
                if not self._child.wait_for(self._requests.fileno(), deadline, writing=True):
                    raise EOFError

    def _receive(self, deadline: float | None) -> bytearray:
        header = bytes(self._read(worker.HEADER_SIZE, deadline))
        body = self._read(worker.body_size(header), deadline)
        worker.check_body(header, body)
        return body

    def _read(self, size: int, deadline: float | None) -> bytearray:
        buffer = bytearray(size)
        left = memoryview(buffer)
        while left:
            ready = self._child.wait_for(self._replies.fileno(), deadline)
            if not ready or not (count := self._replies.readinto(left)):
                raise EOFError
            left = left[count:]
        return buffer
