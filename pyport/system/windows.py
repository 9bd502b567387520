"""Windows, where Python programs run and R is only replayed."""

import _thread
import contextlib
import ctypes
import faulthandler
import io
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from pyport.system.interface import Process, System

assert sys.platform == "win32"

import msvcrt  # noqa: E402
from ctypes import wintypes  # noqa: E402

# Its stdin closes however we end. The job's processes need a moment to let go of their files.
_GUARD = """import shutil, subprocess, sys, time
sys.stdin.read(); time.sleep(0.5); shutil.rmtree(sys.argv[1], ignore_errors=True)
sys.argv[2:] and subprocess.run(sys.argv[2:])
"""
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0101
_GLANCE_SECONDS = 0.002  # nothing can wait on an anonymous pipe, so it is looked at this often

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class Windows(System):
    can_run_r = False
    own_folders = (
        "\\\\.\\",  # devices, such as nul
        os.environ.get("SYSTEMROOT", r"C:\Windows"),
        *(r"~\.matplotlib", r"~\AppData\Local\matplotlib", r"~\AppData\Local\Microsoft"),
    )

    def __init__(self) -> None:
        self._jobs: dict[Process, wintypes.HANDLE] = {}

    def temp_folder(self) -> str:
        return tempfile.gettempdir()

    def start_guard(self, folder: Path, aftermath: Sequence[str]) -> Process:
        return subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD, folder, *aftermath],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
        )

    def start_group(self, command: Sequence[str | Path], guard: Process, **options: Any) -> Process:
        """In a job, which Windows ends when the last handle on it closes: ours."""
        job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        given = ctypes.byref(limits), ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, *given))
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(command, creationflags=flags, **options)
        self._jobs[process] = job
        handle = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, process.pid))
        _kernel.AssignProcessToJobObject(job, handle)  # it fails if the process has ended already
        _kernel.CloseHandle(handle)
        return process

    def kill_group(self, process: Process) -> None:
        if job := self._jobs.pop(process, None):
            _kernel.CloseHandle(job)
        process.kill()

    def ready(self, reading: Collection[int], writing: Collection[int], seconds: float) -> set[int]:
        deadline = time.monotonic() + seconds
        while not (found := {*writing, *filter(_can_be_read, reading)}):
            if time.monotonic() >= deadline:
                break
            time.sleep(_GLANCE_SECONDS)
        return found

    def after_fork(self, action: Callable[[], None]) -> None:
        """There are no forks."""

    @contextlib.contextmanager
    def time_limit(self, seconds: float, overdue: type[BaseException]) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            raise overdue

        before = signal.signal(signal.SIGINT, interrupt)
        timer = threading.Timer(seconds, _thread.interrupt_main)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
            signal.signal(signal.SIGINT, before)

    def end_after(self, seconds: int) -> None:
        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True)

    def may_have_open_file(self, only_written: bool = False, lowest: int = 0) -> bool:
        return True

    def open_detached(self, path: Path) -> BinaryIO:
        """An open file would keep its folder from being removed."""
        return io.BytesIO(path.read_bytes())

    def split_words(self, line: str) -> list[str]:
        words = shlex.shlex(line, posix=True)
        words.whitespace_split, words.commenters, words.escape = True, "", ""
        return [*words]

    def join_words(self, words: Iterable[str]) -> str:
        return subprocess.list2cmdline(words)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _can_be_read(pipe: int) -> bool:
    """So can one whose writers have all gone, for which the look fails."""
    handle, count = wintypes.HANDLE(msvcrt.get_osfhandle(pipe)), wintypes.DWORD()
    is_open = _kernel.PeekNamedPipe(handle, None, 0, None, ctypes.byref(count), None)
    return not is_open or count.value > 0
