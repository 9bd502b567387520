"""The ways in which a program reaches something that no copy of its files can stand for."""

import contextlib
import ipaddress
import os
import re
import socket
import stat
import struct

from pyport.system.listener import Request, as_int
from pyport.system.seccomp import Action

# The C library asks these who a user is, which changes nothing.
_NAME_SERVICES = re.compile(r"(/var)?/run/(nscd|systemd/userdb)/|/var/lib/sss/")
# R and its libraries try these for the time zone and for fonts, and do as well without them.
_OPTIONAL = re.compile(r"/\.X11-unix/|/dbus/system_bus_socket$")
_HARMLESS_DEVICE = re.compile(r"/dev/(null|zero|full|u?random|tty|ptmx|pts/.*)$")
OPTIONAL = "a service of the system"


def device_at(path: str) -> str | None:
    """What it is, if opening it does more than open a file."""
    with contextlib.suppress(OSError):
        if stat.S_ISFIFO(os.lstat(path).st_mode):
            return "a named pipe"
    return None if _HARMLESS_DEVICE.match(path) or not is_special(path) else "a device"


def is_special(path: str) -> bool:
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


class Contacts:
    """A program may talk to its own workers, by sockets in its temp folder or that it has bound."""

    def __init__(self) -> None:
        self._bound: set[int | str] = {0}  # a look-up of `localhost` connects to port 0

    def outside(self, request: Request, own_folders: tuple[str, ...]) -> str | None:
        """What the call reaches, if that is outside the program."""
        if request.call.action is Action.SIGNAL:
            return None if _is_own_process(request) else "another process"
        address = request.read(request.argument("k"), min(as_int(request.argument("n")), 128))
        (family,) = struct.unpack_from("H", address)
        if family == socket.AF_UNIX:
            return self._local(request, os.fsdecode(address[2:]), own_folders)
        if family not in (socket.AF_INET, socket.AF_INET6):
            return None if family in (socket.AF_UNSPEC, socket.AF_NETLINK) else "a socket"
        port = int.from_bytes(address[2:4])
        host = ipaddress.ip_address(address[4:8] if family == socket.AF_INET else address[8:24])
        if request.call.action is Action.BIND:
            # A program that finds its port taken may go on to call the server that has it.
            self._bound.update([port] * _is_free(family, str(host), port))
            return None
        return None if host.is_loopback and port in self._bound else "a network connection"

    def _local(self, request: Request, name: str, own_folders: tuple[str, ...]) -> str | None:
        # A name that starts with NUL is no file's.
        if is_file := name[:1] not in ("", "\0"):
            name = os.path.join(os.readlink(f"/proc/{request.pid}/cwd"), name.partition("\0")[0])
        if name.startswith(own_folders) or name in self._bound or _NAME_SERVICES.match(name):
            return None
        if request.call.action is Action.BIND and not is_file:
            self._bound.add(name)
            return None
        if request.call.action is Action.CONNECT and is_file and not os.path.exists(name):
            return None
        return OPTIONAL if _OPTIONAL.search(name) else "a socket"


def _is_free(family: int, host: str, port: int) -> bool:
    try:
        with socket.socket(family) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((host, port))
    except OSError:
        return False
    return True


def _is_own_process(request: Request) -> bool:
    """Every program is started in a session of its own."""
    target, signal = map(as_int, request.arguments[:2])
    try:
        is_own = target != -1 and os.getsid(abs(target) or request.pid) == os.getsid(request.pid)
    except ProcessLookupError:
        return target > 0
    return is_own or signal == 0
