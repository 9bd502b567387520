"""Of all the paths that R touches, those that its answers depend on."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from pyport.sources.digests import ABSENT, digest_of, listing_digest, made_digest
from pyport.system.paths import relative

_SYSTEM = ["/usr", "/lib", "/lib64", "/bin", "/sbin", "/etc", "/dev", "/proc", "/sys", "/run"]
_SYSTEM += ["/var/cache", "/var/lib/fontconfig", "/opt/R", "/nix", "/System", "/Library"]
_NO_DATA = re.compile(
    r"\.so(\.\d+)*$|-(wal|shm)$|[\n\udc80-\udcff]|/(renv/library|\.git|\.venv|__pycache__)(/|$)"
)


class Accesses:
    """`root` is the folder that recordings keep paths relative to, if they are in `project`.

    `foreign` are R's own folders. `locate` gives the place of a file that R has written.
    """

    def __init__(
        self, root: Path, project: Path, foreign: Sequence[Path], locate: Callable[[str], str] = str
    ) -> None:
        self.root, self._project, self._locate = root, project, locate
        self._foreign = tuple(f"{os.path.realpath(folder)}/" for folder in foreign)
        programs = filter(os.path.isabs, os.get_exec_path())
        self._system = (*(f"{folder}/" for folder in (*_SYSTEM, *programs)), f"{Path.home()}/.")
        self._is_in_library = lru_cache(maxsize=None)(self._look_for_library)
        self._lock = threading.Lock()
        self.forget()

    def forget(self) -> None:
        # Each is keyed by the real path.
        self._spelled: dict[str, str] = {}
        self._read: dict[str, str | None] = {}
        self._probed: set[str] = set()
        self._missed: set[str] = set()  # that it tried to read
        self._listed: set[str] = set()
        self._written: set[str] = set()
        self._appended: set[str] = set()

    def forget_foreign(self) -> None:
        """Where R has looked outside the project, as it does for a personal library."""
        self._probed = {path for path in self._probed if self._is_own(self._spelled[path])}

    def hear(self, action: str, folder: str, given: str, flags: int) -> None:
        path = os.path.normpath(os.path.join(folder, given))
        is_near = bool(folder) or any(Path(path).is_relative_to(p) for p in self._near)
        if self._is_foreign(path):
            return
        real = os.path.realpath(path)
        with self._lock:
            if is_near and not Path(path).is_relative_to(self.root):
                self._spelled[real] = f"{self.root}/{relative(path, self.root)}"
            elif is_near or real not in self._spelled:
                self._spelled[real] = path
            if real not in self._written:
                self._note(real, action, flags)

    @property
    def _near(self) -> tuple[Path, Path]:
        return self.root, self._project

    def _note(self, path: str, action: str, flags: int) -> None:
        exists = os.path.exists(path)
        if action == "make" or flags & os.O_TRUNC or (flags & os.O_CREAT and not exists):
            self._written.add(path)
        elif flags & os.O_WRONLY:
            self._appended.add(path)
        elif action == "probe" or not exists:
            self._probed.add(path)
            self._missed.update([path] * (action == "open"))
        elif os.path.isdir(path):
            self._listed.add(path)
        elif path not in self._read and os.path.isfile(path):
            # Now, because R may go on to rewrite it.
            self._read[path] = digest_of(path)

    def _is_foreign(self, path: str) -> bool:
        within = path.removeprefix(str(self._project))  # which may itself lie in such a folder
        if f"{path}/".startswith(self._foreign) or _NO_DATA.search(within):
            return True
        is_systems = not self._is_own(path) and f"{path}/".startswith(self._system)
        return is_systems or self._is_in_library(path)

    def _is_own(self, path: str) -> bool:
        return any(path.startswith(f"{folder}/") for folder in self._near)

    def _look_for_library(self, path: str) -> bool:
        if self._is_around(path):
            return False
        return self._is_in_library(os.path.dirname(path)) or (
            os.path.isdir(path) and any(Path(path).glob("*/Meta/package.rds"))
        )

    def _is_around(self, path: str) -> bool:
        """Whether it is one of the project's top folders, or lies above one."""
        return not path.strip("/") or any(folder.is_relative_to(path) for folder in self._near)

    def take(self, missed: Iterable[str] = (), replaced: Iterable[str] = ()) -> dict[str, str]:
        """A digest for each path since this was last called.

        What R itself made is no input, unless it had looked for that first, as it has for `missed`.
        Nor is one of `replaced`, which only the function that wrote it has looked at.
        """
        with self._lock:
            found = dict(self._read)
            outputs = self._written | self._appended
            for path in {*self._missed, *map(os.path.realpath, missed)} & outputs - found.keys():
                found[path] = made_digest(self._locate(path))
            for path in self._probed - outputs - found.keys():
                folder = os.path.dirname(path)
                # R looks at all that it lists, and for a project's marks in the folders above.
                if not os.path.exists(path):
                    is_above = self._is_around(folder) and Path(folder) not in self._near
                    found[path] = None if is_above else ABSENT
                elif os.path.isfile(path) and folder not in self._listed:
                    found[path] = digest_of(path)
            found |= dict.fromkeys({*map(os.path.realpath, replaced)} & self._written)
            for folder in filter(os.path.isdir, self._listed - outputs):
                read, written = (_names_in(folder, paths) for paths in (self._read, outputs))
                if read or not self._is_around(folder):
                    found[folder] = listing_digest(folder, read, written)
            self._read, self._probed, self._missed, self._listed = {}, set(), set(), set()
            digests = {self._spelled[path]: digest for path, digest in found.items() if digest}
        return dict(sorted(digests.items()))


def _names_in(folder: str, paths: Iterable[str]) -> list[str]:
    return [name for parent, name in map(os.path.split, paths) if parent == folder]
