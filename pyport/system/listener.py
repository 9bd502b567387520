"""The parent's end of seccomp.py: a thread that answers each call while its caller waits."""

import contextlib
import ctypes
import os
import select
import socket
import struct
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from pyport.system.seccomp import CALLS, Action, Call

_RECEIVE, _SEND, _ADD_FILE, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40182103, 0x40082104
_GO_ON, _WAKE_ON_SAME_CORE = 1, 1
_NOTICE, _REPLY = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_CURRENT_FOLDER, _NO_FOLLOW, _REMOVE_FOLDER, _FOLLOW = -100, 0x100, 0x200, 0x400
_LONGEST_PATH, _LARGEST_BUFFER, _GLANCE = 4096, 65536, 512
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


class Opened(NamedTuple):
    """A file of ours that becomes the caller's."""

    fd: int


# What the call returns, or minus its error number. With None, Linux goes on with it.
Answer = int | Opened | None


class Target(NamedTuple):
    """`folder` is empty for an absolute path, and `path` for a file that is open already."""

    folder: str
    path: str
    follows: bool


@dataclass(slots=True)
class Request:
    pid: int
    number: int
    call: Call
    arguments: list[int]

    def argument(self, letter: str, default: int = 0) -> int:
        at = self.call.arguments.find(letter)
        return default if at < 0 else self.arguments[at]

    @property
    def flags(self) -> int:
        """Those of `open`."""
        is_open = self.call.action is Action.OPEN
        return self.argument("o", os.O_CREAT | os.O_WRONLY | os.O_TRUNC) if is_open else 0

    @property
    def only_reads(self) -> bool:
        return self.call.action <= Action.OPEN and not self.flags & WRITING

    @property
    def is_for_folder(self) -> bool:
        return self.call.name == "rmdir" or bool(self.argument("a") & _REMOVE_FOLDER)

    def read(self, address: int, size: int) -> bytes:
        memory = os.open(f"/proc/{self.pid}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, address)
        finally:
            os.close(memory)

    def text(self, address: int) -> bytes:
        return self.read(address, _LONGEST_PATH).partition(b"\0")[0] if address else b""

    def targets(self) -> list[Target]:
        targets, fd = list[Target](), _CURRENT_FOLDER
        for letter, value in zip(self.call.arguments, self.arguments, strict=False):
            fd = as_int(value) if letter in "df" else fd
            if letter in "pPf":
                path = "" if letter == "f" else os.fsdecode(self.text(value))
                link = "cwd" if fd == _CURRENT_FOLDER else f"fd/{fd}"
                if not path and fd == _CURRENT_FOLDER:
                    return []  # Linux refuses an empty name
                folder = "" if path.startswith("/") else os.readlink(f"/proc/{self.pid}/{link}")
                targets.append(Target(folder, path, self._follows(letter, is_first=not targets)))
        return targets

    def _follows(self, letter: str, is_first: bool) -> bool:
        if letter == "P":
            return is_first and bool(self.argument("a") & _FOLLOW)
        is_new = self.flags & os.O_CREAT and self.flags & os.O_EXCL
        return not (is_new or self.flags & os.O_NOFOLLOW or self.argument("a") & _NO_FOLLOW)

    def carry_out(self, paths: Sequence[str]) -> int | Opened:
        """Make the call here, on other paths, and give the caller what it would have got."""
        left, arguments = iter(paths), list[Any](map(ctypes.c_ulong, self.arguments))
        size = min(self.call.size or self.argument("n"), _LARGEST_BUFFER)
        buffer = ctypes.create_string_buffer(size)
        for at, (letter, value) in enumerate(
            zip(self.call.arguments, self.arguments, strict=False)
        ):
            if letter in "pP":
                arguments[at] = os.fsencode(next(left))
            elif letter in "st" and value:
                arguments[at] = self.text(value) if letter == "s" else self.read(value, size)
            elif letter in "bn":
                arguments[at] = buffer if letter == "b" else ctypes.c_ulong(size)
            elif letter == "o":
                # A file that was opened only as a path cannot be handed over.
                arguments[at] = ctypes.c_ulong(value & ~os.O_PATH | os.O_CLOEXEC)
        result = int(_libc().syscall(ctypes.c_long(self.number), *arguments))
        if result < 0:
            return -ctypes.get_errno()
        if size and "b" in self.call.arguments:
            with open(f"/proc/{self.pid}/mem", "r+b", buffering=0) as memory:
                answer = buffer.raw[: self.call.size or result]
                os.pwrite(memory.fileno(), answer, self.argument("b"))
        return Opened(result) if self.call.action is Action.OPEN else result


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def as_int(register: int) -> int:
    return (register + 2**31) % 2**32 - 2**31


class _Glance:
    """Tells a call that only reads in certain folders, as thousands do for each import.

    It takes one system call and makes few objects, which halves what supervising costs.
    """

    def __init__(self, folders: Callable[[], tuple[bytes, ...]]) -> None:
        self._folders, self._read = folders, _libc().process_vm_readv
        self._buffer = ctypes.create_string_buffer(_GLANCE)
        self._local = (ctypes.c_size_t * 2)(ctypes.addressof(self._buffer), _GLANCE)
        self._remote = (ctypes.c_size_t * 2)(0, _GLANCE)
        self._one, self._none = ctypes.c_size_t(1), ctypes.c_size_t(0)
        self._places = {
            number: (call.arguments.lower().find("p"), call.arguments.find("o"))
            for number, call in CALLS.items()
            if call.action is Action.LOOK or "o" in call.arguments
        }

    def passes(self, pid: int, number: int, arguments: list[int]) -> bool:
        path_at, flags_at = self._places.get(number, (-1, -1))
        if path_at < 0 or (flags_at >= 0 and arguments[flags_at] & WRITING):
            return False
        self._remote[0] = arguments[path_at]
        count = self._read(pid, self._local, self._one, self._remote, self._one, self._none)
        path = self._buffer.value
        return bool(len(path) < count and path.startswith(self._folders()) and b"/../" not in path)


def listen(answer: Callable[[Request], Answer], quiet: Callable[[], tuple[bytes, ...]]) -> int:
    """Gives the socket for `seccomp.hand_over`. The thread ends with the last of its callers.

    `answer` is not asked about reading in the folders that `quiet` gives.
    """
    own, other = socket.socketpair()
    threading.Thread(target=_serve, args=[own, answer, _Glance(quiet)], daemon=True).start()
    return other.detach()


def _serve(own: socket.socket, answer: Callable[[Request], Answer], glance: _Glance) -> None:
    import fcntl

    with own:
        listeners = socket.recv_fds(own, 1, 1)[1]
    for listener in listeners:
        os.set_inheritable(listener, False)
        with contextlib.suppress(OSError):  # before Linux 6.6
            fcntl.ioctl(listener, _SET_FLAGS, _WAKE_ON_SAME_CORE)
        waiting = select.poll()
        waiting.register(listener, select.POLLIN)
        try:
            while waiting.poll()[0][1] & select.POLLIN:
                # The caller may be killed at any moment.
                with contextlib.suppress(OSError):
                    fcntl.ioctl(listener, _RECEIVE, notice := bytearray(_NOTICE.size))
                    key, pid, _, number, _, _, *arguments = _NOTICE.unpack(notice)
                    if glance.passes(pid, number, arguments):
                        fcntl.ioctl(listener, _SEND, _REPLY.pack(key, 0, 0, _GO_ON))
                        continue
                    request = Request(pid, number, CALLS[number], arguments)
                    if isinstance(result := answer(request), Opened):
                        result = _hand_over(listener, key, result.fd, request.flags)
                    value, flags = (0, _GO_ON) if result is None else (result, 0)
                    reply = _REPLY.pack(key, max(value, 0), min(value, 0), flags)
                    fcntl.ioctl(listener, _SEND, reply)
        finally:
            os.close(listener)


def _hand_over(listener: int, key: int, fd: int, flags: int) -> int:
    """The file's number in the caller."""
    import fcntl

    try:
        order = bytearray(struct.pack("QIIII", key, 0, fd, 0, flags & os.O_CLOEXEC))
        return fcntl.ioctl(listener, _ADD_FILE, order)
    except OSError as error:
        return -(error.errno or 1)
    finally:
        os.close(fd)
