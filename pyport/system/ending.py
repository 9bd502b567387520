"""Let a Python process end without its last collections of garbage, where nothing needs them."""

import contextlib
import gc
import os
import stat


def skip_last_collections() -> None:
    """They take half a second once statsmodels is loaded. Their one effect is to close files."""
    if not _has_file_to_flush():
        gc.freeze()


def _has_file_to_flush() -> bool:
    import fcntl

    for fd in map(int, os.listdir("/dev/fd")):
        with contextlib.suppress(OSError):  # the listing's own has been closed
            is_written = fcntl.fcntl(fd, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
            if is_written and stat.S_ISREG(os.fstat(fd).st_mode):
                return True
    return False
