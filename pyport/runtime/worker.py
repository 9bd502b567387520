"""The worker: hosts R through rpy2 and passes bytes between it and the parent's pipes.

It runs as a script under whichever Python has an rpy2 that suits the chosen R, so it imports only
the standard library and rpy2. The parent imports it too, for the framing.
"""

import os
import runpy
import struct
import sys
import types
import zlib
from pathlib import Path
from typing import Any

# A frame is the length and checksum of its body, a checksum of those two, and the body.
_FIELDS = struct.Struct("<QI")
HEADER_SIZE = _FIELDS.size + 4


RPY2_VARIABLE = "PYPORT_RPY2"
ROUNDING_VARIABLE = "PYPORT_ROUNDING"
DIRECTIONS = ("up", "down")


def _from_system(file: str, name: str) -> Any:
    """By its path: this Python may be another than pyport is installed for."""
    return runpy.run_path(str(Path(__file__).parents[1] / "system" / file))[name]


def frame_header(chunks: Any) -> bytes:
    checksum = 0
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
    fields = _FIELDS.pack(sum(map(len, chunks)), checksum)
    return fields + zlib.crc32(fields).to_bytes(4, "little")


def body_size(header: bytes) -> int:
    """Checked before anything is allocated for the body."""
    fields = header[: _FIELDS.size]
    if header != fields + zlib.crc32(fields).to_bytes(4, "little"):
        raise ValueError("a message's header is damaged")
    return int(_FIELDS.unpack(fields)[0])


def check_body(header: bytes, body: Any) -> None:
    if frame_header([body]) != header:
        raise ValueError("a message's body is damaged")


def _start_r(options: list[str]) -> Any:
    if supplied := os.environ.pop(RPY2_VARIABLE, None):
        # It is a namespace package, and an old rpy2 anywhere on the path would go before it.
        sys.modules["rpy2"] = types.ModuleType("rpy2")
        sys.modules["rpy2"].__path__ = [os.path.join(supplied, "rpy2")]
    import rpy2.situation

    # rpy2 launches Rscript twice to learn R's environment. `R CMD` has already set it up, and
    # those launches would double the time to start and run the user's .Rprofile.
    rpy2.situation.r_ld_library_path_from_subprocess = lambda home: ""
    from rpy2 import rinterface

    rinterface._setrenvvars = lambda actions: None
    rinterface.embedded.set_initoptions(("pyport", "--quiet", "--no-save", *options))
    _from_system("seccomp.py", "hand_over")()
    # Without rpy2's callbacks R writes straight to stdout and reads the empty stdin. A limit of 0
    # keeps R's own check of the C stack, which makes endless recursion an error and not a crash.
    rinterface.initr(interactive=False, _want_setcallbacks=False, _c_stack_limit=0)
    return rinterface


def _bytes_of(raw_vector: Any) -> Any:
    """A view of R's memory. rpy2 offers one for numbers, but copies raw vectors byte by byte."""
    from rpy2.rinterface_lib import openrlib

    start = openrlib.rlib.RAW(raw_vector.__sexp__._cdata)
    return memoryview(openrlib.ffi.buffer(start, len(raw_vector)))


def _serve(request_fd: int, reply_fd: int, options: list[str]) -> None:
    for fd in (request_fd, reply_fd):
        os.set_inheritable(fd, False)
    rinterface = _start_r(options)
    base = rinterface.baseenv
    # Under the base environment, users' variables cannot mask what the R side calls.
    server = base["new.env"](parent=base)
    for path in sorted(Path(__file__).with_name("r").rglob("*.R")):
        base["sys.source"](str(path), envir=server, **{"keep.source": False})
    answer, allocate = server["answer"], base["raw"]

    directions, round_towards = ["nearest"], _from_system("rounding.py", "round_towards")

    def set_rounding(direction: Any) -> Any:
        """Gives the one before."""
        round_towards(direction[0])
        before, directions[0] = directions[0], direction[0]
        return rinterface.StrSexpVector([before])

    # rpy2 keeps a function alive only while Python refers to its wrapper.
    server["round_towards"] = rounding = rinterface.rternalize(set_rounding)  # noqa: F841
    own_pid = os.getpid()
    with open(request_fd, "rb") as requests, open(reply_fd, "wb") as replies:

        def receive() -> Any:
            if not (header := requests.read(HEADER_SIZE)):
                os._exit(0)
            request = allocate(body_size(header))
            body = _bytes_of(request)
            requests.readinto(body)
            check_body(header, body)
            return request

        def send(reply: Any) -> None:
            if os.getpid() != own_pid:  # a fork of R that strayed back here must not answer too
                os._exit(0)
            body = _bytes_of(reply)
            replies.write(frame_header([body]))
            replies.write(body)
            replies.flush()

        def converse(message: Any) -> Any:
            send(message)
            return receive()

        while True:
            if not len(reply := answer(receive())):
                # A script is ready. It runs in R's own loop, and answers as R quits.
                from rpy2.rinterface_lib import openrlib

                server["converse"] = wrapper = rinterface.rternalize(converse)  # noqa: F841
                openrlib.rlib.run_Rmainloop()
            send(reply)
            del reply
            # After the first request, so that R has learnt its machine's constants undisturbed.
            if direction := os.environ.pop(ROUNDING_VARIABLE, None):
                set_rounding([direction])


if __name__ == "__main__":
    _serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
