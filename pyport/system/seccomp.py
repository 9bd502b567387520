"""Have Linux put this process's calls on files, sockets and signals to the parent, for an answer.

It uses seccomp's user notification, which children inherit and which needs no privileges. The
worker runs this file too, so it needs only the standard library.
"""

import ctypes
import os
import re
import socket
import struct
import sys
import threading
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

VARIABLE = "PYPORT_SUPERVISOR"


class Action(IntEnum):
    LOOK = auto()
    OPEN = auto()
    MAKE = auto()
    CHANGE = auto()
    MARK = auto()  # with an owner or an extended attribute
    REMOVE = auto()
    RENAME = auto()
    LINK = auto()
    BIND = auto()
    CONNECT = auto()
    SIGNAL = auto()


class Call(NamedTuple):
    """`arguments` has a letter for each:

    `p` a path, `P` one whose last link is not followed, `d` the folder that the next path starts
    from, `f` an open file, `o` flags of `open`, `a` flags such as AT_SYMLINK_NOFOLLOW, `s` text,
    `t` times, `b` a buffer for the answer, `k` a socket's address, `n` the size of either.
    `size` is that of a buffer or of times.
    """

    name: str
    action: Action
    arguments: str
    x86: int
    arm: int | None = None
    size: int = 0


_MACHINE = os.uname().machine if sys.platform == "linux" else ""
_STAT = 144 if _MACHINE == "x86_64" else 128
_TABLE = [
    Call("open", Action.OPEN, "po", 2),
    Call("creat", Action.OPEN, "p", 85),
    Call("openat", Action.OPEN, "dpo", 257, 56),
    Call("stat", Action.LOOK, "pb", 4, size=_STAT),
    Call("lstat", Action.LOOK, "Pb", 6, size=_STAT),
    Call("newfstatat", Action.LOOK, "dpba", 262, 79, _STAT),
    Call("statx", Action.LOOK, "dpa-b", 332, 291, 256),
    Call("statfs", Action.LOOK, "pb", 137, 43, 120),
    Call("access", Action.LOOK, "p", 21),
    Call("faccessat", Action.LOOK, "dp", 269, 48),
    Call("faccessat2", Action.LOOK, "dp-a", 439, 439),
    Call("readlink", Action.LOOK, "Pbn", 89),
    Call("readlinkat", Action.LOOK, "dPbn", 267, 78),
    Call("getxattr", Action.LOOK, "psbn", 191, 8),
    Call("lgetxattr", Action.LOOK, "Psbn", 192, 9),
    Call("listxattr", Action.LOOK, "pbn", 194, 11),
    Call("llistxattr", Action.LOOK, "Pbn", 195, 12),
    Call("mkdir", Action.MAKE, "P", 83),
    Call("mkdirat", Action.MAKE, "dP", 258, 34),
    Call("mknod", Action.MAKE, "P", 133),
    Call("mknodat", Action.MAKE, "dP", 259, 33),
    Call("symlink", Action.MAKE, "sP", 88),
    Call("symlinkat", Action.MAKE, "sdP", 266, 36),
    Call("truncate", Action.CHANGE, "p", 76, 45),
    Call("chmod", Action.CHANGE, "p", 90),
    Call("fchmod", Action.CHANGE, "f", 91, 52),
    Call("fchmodat", Action.CHANGE, "dp", 268, 53),
    Call("fchmodat2", Action.CHANGE, "dp-a", 452, 452),
    Call("utime", Action.CHANGE, "pt", 132, size=16),
    Call("utimes", Action.CHANGE, "pt", 235, size=32),
    Call("futimesat", Action.CHANGE, "dpt", 261, size=32),
    Call("utimensat", Action.CHANGE, "dpta", 280, 88, 32),
    Call("chown", Action.MARK, "p", 92),
    Call("fchown", Action.MARK, "f", 93, 55),
    Call("lchown", Action.MARK, "P", 94),
    Call("fchownat", Action.MARK, "dp--a", 260, 54),
    Call("setxattr", Action.MARK, "p", 188, 5),
    Call("lsetxattr", Action.MARK, "P", 189, 6),
    Call("fsetxattr", Action.MARK, "f", 190, 7),
    Call("removexattr", Action.MARK, "p", 197, 14),
    Call("lremovexattr", Action.MARK, "P", 198, 15),
    Call("fremovexattr", Action.MARK, "f", 199, 16),
    Call("rmdir", Action.REMOVE, "P", 84),
    Call("unlink", Action.REMOVE, "P", 87),
    Call("unlinkat", Action.REMOVE, "dPa", 263, 35),
    Call("rename", Action.RENAME, "PP", 82),
    Call("renameat", Action.RENAME, "dPdP", 264, 38),
    Call("renameat2", Action.RENAME, "dPdP", 316, 276),
    Call("link", Action.LINK, "PP", 86),
    Call("linkat", Action.LINK, "dPdPa", 265, 37),
    Call("bind", Action.BIND, "fkn", 49, 200),
    Call("connect", Action.CONNECT, "fkn", 42, 203),
    Call("sendto", Action.CONNECT, "f---kn", 44, 206),
    Call("kill", Action.SIGNAL, "", 62, 129),
]
CALLS = {n: call for call in _TABLE if (n := call.x86 if _MACHINE == "x86_64" else call.arm)}
# These would go round the calls above. Libraries do without them, as on an older Linux:
# io_uring_setup, openat2, setxattrat, removexattrat.
_WITHHELD = (425, 437, 463, 466)
# Each machine's audit code, and the number of seccomp() itself.
_MACHINES = {"x86_64": (0xC000003E, 317), "aarch64": (0xC00000B7, 277)}

AT_EMPTY_PATH = 0x1000
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _NOTIFY, _NO_SUCH_CALL = 0x7FFF0000, 0x7FC00000, 0x00050000 | 38
_NO_NEW_PRIVILEGES, _SET_FILTER = 38, 1
_KEEP_SPECULATING, _NEW_LISTENER, _WAIT_THROUGH_SIGNALS = 4, 8, 32

Step = tuple[int, int, int, int]


def hand_over() -> None:
    """If the parent asks to supervise this process, send it something to listen on."""
    if not (asked := os.environ.pop(VARIABLE, None)):
        return
    socket_fd, with_looks = map(int, asked.split())
    with socket.socket(fileno=socket_fd) as parent:
        # An experiment that went on unsupervised would change the user's files.
        if (listener := _listener(_filter(bool(with_looks)))) < 0:
            sys.exit(f"Linux refused to let pyport supervise: {os.strerror(ctypes.get_errno())}")
        socket.send_fds(parent, [b"."], [listener])
        os.close(listener)


@cache
def is_available() -> bool:
    """A container or another supervisor may forbid it, so it is tried, in a thread that ends."""
    # Before Linux 5.9 a caller cannot be handed an open file.
    if _MACHINE not in _MACHINES or [*map(int, re.findall(r"\d+", os.uname().release))] < [5, 9]:
        return False
    listeners: list[int] = []
    trial = threading.Thread(target=lambda: listeners.append(_listener([_give(_ALLOW)])))
    trial.start()
    trial.join()
    if listeners[0] >= 0:
        os.close(listeners[0])
    return listeners[0] >= 0


def _give(verdict: int) -> Step:
    return _RETURN, 0, 0, verdict


def _filter(with_looks: bool) -> list[Step]:
    """It reads the call's number at offset 0, the machine at 4, and the arguments from 16."""
    steps = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, _MACHINES[_MACHINE][0]), _give(_NO_SUCH_CALL)]
    steps.append((_LOAD, 0, 0, 0))
    for number in _WITHHELD:
        steps += [(_IF_EQUAL, 0, 1, number), _give(_NO_SUCH_CALL)]
    for number, call in CALLS.items():
        if with_looks or call.action is not Action.LOOK:
            verdict = _verdict(call)
            steps += [(_IF_EQUAL, 0, len(verdict), number), *verdict]
    return [*steps, _give(_ALLOW)]


def _verdict(call: Call) -> list[Step]:
    """Looking at an open file, and sending to a connected socket, are frequent and tell nothing."""
    if call.action is Action.LOOK and "a" in call.arguments:
        load = (_LOAD, 0, 0, 16 + 8 * call.arguments.index("a"))
        return [load, (_IF_ANY_BIT, 0, 1, AT_EMPTY_PATH), _give(_ALLOW), _give(_NOTIFY)]
    if call.action is Action.CONNECT:
        load = (_LOAD, 0, 0, 16 + 8 * call.arguments.index("n"))
        return [load, (_IF_EQUAL, 0, 1, 0), _give(_ALLOW), _give(_NOTIFY)]
    return [_give(_NOTIFY)]


def _listener(steps: list[Step]) -> int:
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    # Linux 5.19 can keep a signal from interrupting a call that is being answered.
    for more in (_WAIT_THROUGH_SIGNALS, 0):
        flags = _NEW_LISTENER | _KEEP_SPECULATING | more
        numbers = map(ctypes.c_long, (_MACHINES[_MACHINE][1], _SET_FILTER, flags))
        if (listener := int(libc.syscall(*numbers, program))) >= 0:
            break
    return listener
