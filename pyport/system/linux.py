"""Linux, which alone can supervise a program: see seccomp.py."""

import os

from pyport.system import seccomp
from pyport.system.posix import Posix


class Linux(Posix):
    is_fork_safe = True

    def can_supervise(self) -> bool:
        return seccomp.is_available()

    def cores(self) -> int:
        return len(os.sched_getaffinity(0))
