"""Find the files that a run wrote by looking before and after, where nothing reports them."""

import contextlib
import os
from collections import deque
from collections.abc import Collection
from pathlib import Path

from pyport.system.layers import stamp_of

_MOST_FILES = 20_000  # a tenth of a second. The folders nearest to the top come first
_NO_RESULTS = ("__pycache__", "node_modules", "renv", "site-packages")


class Stamps:
    """Of the files in some folders as they are now, hidden ones apart."""

    def __init__(self, *folders: Path) -> None:
        self._folders = {*map(os.path.realpath, folders)}
        self._stamps, self._left_out = self._walk(())
        self.paths = {*self._stamps}

    def changed(self) -> set[str]:
        """Less the files that our own output is sent to."""
        now = self._walk(self._left_out)[0]
        changed = (path for path, stamp in now.items() if stamp != self._stamps.get(path))
        return {path for path in changed if not _is_our_output(path)}

    def _walk(self, skipped: Collection[str]) -> tuple[dict[str, object], set[str]]:
        """Gives the stamps, and the folders that there was no time for."""
        stamps, waiting = dict[str, object](), deque(sorted(self._folders))
        while waiting and (skipped or len(stamps) < _MOST_FILES):
            if (folder := waiting.popleft()) in skipped:
                continue
            with contextlib.suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name.startswith(".") or entry.name in _NO_RESULTS:
                        continue
                    if not entry.is_dir(follow_symlinks=False):
                        stamps[entry.path] = stamp_of(entry.path)
                    elif entry.path not in self._folders:
                        waiting.append(entry.path)
        return stamps, {*waiting}


def _is_our_output(path: str) -> bool:
    with contextlib.suppress(OSError):
        return any(os.path.samestat(os.stat(path), os.fstat(fd)) for fd in (1, 2))
    return False
