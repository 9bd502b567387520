"""The processor's rounding. The worker runs this file too, so it needs no other library."""

import sys

_X86 = {"up": 0x800, "down": 0x400, "nearest": 0}
_ARM = {"up": 0x400000, "down": 0x800000, "nearest": 0}
_WINDOWS = {"up": 0x200, "down": 0x100, "nearest": 0}


def round_towards(direction: str) -> None:
    """Make this thread's arithmetic round every result "up", "down" or to the "nearest"."""
    import ctypes
    import platform

    if sys.platform == "win32":
        library, modes = "ucrtbase", _WINDOWS
    else:
        library, modes = None, _ARM if platform.machine() in ("arm64", "aarch64") else _X86
    if ctypes.CDLL(library).fesetround(modes[direction]):
        raise OSError(f"this processor cannot round {direction}")
