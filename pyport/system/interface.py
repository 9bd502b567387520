"""What pyport asks of an operating system."""

import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

Process: TypeAlias = "subprocess.Popen[bytes]"


class System(ABC):
    can_run_r: bool
    is_fork_safe = False  # on macOS, a fork that goes on to use the system's libraries may crash
    own_folders: tuple[str, ...]  # where nothing is the user's data or code
    utf8_locale = "C.UTF-8"
    r_cache_folder = "~/.cache"  # as R's tools::R_user_dir has it

    def can_supervise(self) -> bool:
        """Whether a program can be shown copies of files in place of the real ones."""
        return False

    def cores(self) -> int:
        return os.cpu_count() or 1

    @abstractmethod
    def temp_folder(self) -> str:
        """Where to make private ones."""

    @abstractmethod
    def start_guard(self, folder: Path, aftermath: Sequence[str]) -> Process:
        """A process that waits for ours to end, however it does.

        It then removes `folder`, and runs the command `aftermath` if there is one.
        """

    @abstractmethod
    def start_group(self, command: Sequence[str | Path], guard: Process, **options: Any) -> Process:
        """A process that Ctrl-C does not reach. It ends with ours, as all that it starts does."""

    @abstractmethod
    def kill_group(self, process: Process) -> None: ...

    @abstractmethod
    def ready(self, reading: Collection[int], writing: Collection[int], seconds: float) -> set[int]:
        """Those pipes that can be used without waiting, once there is one or the time is up."""

    @abstractmethod
    def after_fork(self, action: Callable[[], None]) -> None:
        """Have each fork of this process call it."""

    @abstractmethod
    def time_limit(
        self, seconds: float, overdue: type[BaseException]
    ) -> AbstractContextManager[None]:
        """Raises `overdue` in the main thread, if the block has not ended by then."""

    @abstractmethod
    def end_after(self, seconds: int) -> None:
        """End this process then, whatever it is doing. Each call undoes the last; 0 is never."""

    @abstractmethod
    def may_have_open_file(self, only_written: bool = False, lowest: int = 0) -> bool:
        """False only if this process has no regular file open, under a number from `lowest` on."""

    @abstractmethod
    def open_detached(self, path: Path) -> BinaryIO:
        """To be read even after its folder has been removed."""

    @abstractmethod
    def split_words(self, line: str) -> list[str]:
        """As this system's shell would, with nothing expanded. An open quote is a ValueError."""

    @abstractmethod
    def join_words(self, words: Iterable[str]) -> str:
        """A command to be typed in this system's shell."""
