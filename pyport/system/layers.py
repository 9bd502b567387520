"""The disk in another state, at the cost of only the files that differ.

A layer holds some paths, each as a copy or as absent. A view is layers on top of the real disk.
Every path here is absolute.
"""

import contextlib
import errno
import os
import re
import shutil
import stat
import tempfile
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

# SQLite's and DuckDB's logs. A database is whole only together with them.
_LOGS = ("-journal", "-wal", "-shm", ".wal")
_LOG = re.compile(f"({'|'.join(map(re.escape, _LOGS))})$")


def with_logs(path: str) -> list[str]:
    database = _LOG.sub("", path)
    return [database, *(database + ending for ending in _LOGS)]


def is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _is_no_folder(path: str) -> bool:
    return os.path.lexists(path) and not is_folder(path)


class Layer:
    def __init__(self, scratch: str) -> None:
        self.folder = tempfile.mkdtemp(dir=scratch)
        self.paths: set[str] = set()
        self.names: dict[str, set[str]] = {}  # of those paths, by their folders

    def place(self, path: str) -> str:
        """Where its copy is, or would be."""
        drive, rest = os.path.splitdrive(path)
        return (
            f"{self.folder}{os.sep}{drive.replace(':', '')}{rest}" if drive else self.folder + path
        )

    def has(self, path: str) -> bool:
        """It has all that lies in a folder of its own."""
        while path and path not in self.paths:
            path = path.rpartition(os.sep)[0]
        return bool(path)

    def hide(self, path: str) -> None:
        """Hold it as absent, unless a copy of it is there."""
        self.paths.add(path)
        self.names.setdefault(os.path.dirname(path), set()).add(os.path.basename(path))

    def take(self, path: str, source: "View", with_content: bool = True) -> bool:
        """Hold it as `source` has it. False if it is held already."""
        if self.has(path):
            return False
        os.makedirs(self.place(os.path.dirname(path)), exist_ok=True)
        self._copy(path, source, with_content)
        self.hide(path)
        return True

    def put(self, path: str, stand_in: str) -> None:
        """Hold another file in its place, with no log of a database beside it."""
        os.makedirs(self.place(os.path.dirname(path)), exist_ok=True)
        os.link(stand_in, self.place(path))
        for own in with_logs(path):
            self.hide(own)

    def drop(self, path: str) -> None:
        self.paths.discard(path)
        self.names.get(os.path.dirname(path), set()).discard(os.path.basename(path))
        remove(self.place(path))

    def _copy(self, path: str, source: "View", with_content: bool) -> None:
        here, there = self.place(path), source.locate(path)
        if path in self.paths:
            return
        if is_folder(there):
            os.makedirs(here, exist_ok=True)
            for name in source.names(path):
                self._copy(f"{path}/{name}", source, with_content)
        elif os.path.islink(there) or (with_content and os.path.isfile(there)):
            shutil.copy2(there, here, follow_symlinks=False)
        elif os.path.exists(there):
            open(here, "wb").close()
            shutil.copystat(there, here)


@dataclass(frozen=True)
class View:
    """The first of `layers` that has a path decides it."""

    layers: tuple[Layer, ...] = ()

    def locate(self, path: str) -> str:
        """Where it really is, or would be."""
        return next((layer.place(path) for layer in self.layers if layer.has(path)), path)

    def holds_any_in(self, folder: str) -> bool:
        inside = f"{folder}/"
        parents = (parent for layer in self.layers for parent in layer.names if layer.names[parent])
        return any(f"{parent}/".startswith(inside) for parent in parents)

    def is_merged(self, folder: str) -> bool:
        """Whether no one folder on the disk has the names that it has."""
        return any(layer.names.get(folder) for layer in self._above(folder))

    def names(self, folder: str) -> set[str]:
        located = self.locate(folder)
        if not is_folder(located):
            return set()
        held = {name for layer in self._above(folder) for name in layer.names.get(folder, ())}
        present = {n for n in held if os.path.lexists(self.locate(os.path.join(folder, n)))}
        return {*os.listdir(located)} - held | present

    def stand_in(self, folder: str, root: str, with_names: bool) -> str:
        """A real folder under `root`, of empty files: a listing gives only names and types."""
        listing = root + folder
        for blocker in filter(_is_no_folder, map(str, (Path(listing), *Path(listing).parents))):
            os.unlink(blocker)
        os.makedirs(listing, exist_ok=True)
        for name in {*os.listdir(listing), *self.names(folder)} if with_names else ():
            own, located = f"{listing}/{name}", self.locate(os.path.join(folder, name))
            if not (is_folder(own) and is_folder(located)):
                remove(own)
            if os.path.islink(located):
                os.symlink(os.readlink(located), own)
            elif os.path.isdir(located):
                os.makedirs(own, exist_ok=True)
            elif os.path.exists(located):
                os.mknod(own)
        return listing

    def _above(self, folder: str) -> Iterator[Layer]:
        """The layers over the one that has it."""
        return takewhile(lambda layer: not layer.has(folder), self.layers)

    def resolve(self, path: str, follows: bool = True, pid: int | None = None) -> str:
        """With no link, `.` or `..` in it, as the process `pid` would find it."""
        folder, name = os.path.split(path)
        if folder == path:
            return os.path.splitdrive(path)[0] + os.sep
        folder = self.resolve(folder, pid=pid)
        if name in ("", ".", ".."):
            if pid and name and not os.path.isdir(self.locate(folder)):
                raise OSError(errno.ENOENT, "no such folder")
            return os.path.dirname(folder) if name == ".." else folder
        path = os.path.join(folder, name)
        if pid and path in ("/proc/self", "/proc/thread-self"):
            return f"/proc/{pid}"
        if follows and os.path.islink(located := self.locate(path)):
            return self.resolve(os.path.join(folder, os.readlink(located)), pid=pid)
        return path


DISK = View()


def differences(old: View, new: View, paths: Iterable[str]) -> Iterator[str]:
    """Among `paths` and all that lies in them. A copy has the size and time of its original."""
    for path in paths:
        if stamp_of(old.locate(path)) != stamp_of(new.locate(path)):
            yield path
        yield from differences(old, new, [f"{path}/{n}" for n in old.names(path) | new.names(path)])


def stamp_of(path: str) -> tuple[int, ...] | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    is_dir = stat.S_ISDIR(status.st_mode)
    return () if is_dir else (status.st_mode, status.st_size, status.st_mtime_ns)


def starts_with(path: str, start: str) -> bool:
    """Whether one file begins with all of another."""
    with open(path, "rb") as whole, open(start, "rb") as part:
        return all(whole.read(len(piece)) == piece for piece in iter(lambda: part.read(2**20), b""))


def remove(path: str) -> None:
    if is_folder(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


@dataclass(frozen=True)
class Changes:
    """What a run did to copies. `appended` has the size that each such file had before."""

    copies: Mapping[str, str] = field(default_factory=dict)
    appended: Mapping[str, int] = field(default_factory=dict)

    def only(self, paths: Collection[str]) -> "Changes":
        return Changes({p: c for p, c in self.copies.items() if p in paths}, self.appended)

    def apply(self) -> None:
        """Do the same to the real files. A folder goes only if nobody else has anything in it."""
        present = {path: copy for path, copy in self.copies.items() if os.path.lexists(copy)}
        gone = sorted(self.copies.keys() - present.keys(), reverse=True)
        for path, copy in sorted(present.items()):
            if os.path.lexists(path) and is_folder(path) != is_folder(copy):
                _delete([*(own for own in gone if own.startswith(f"{path}/")), path])
            os.makedirs(path if is_folder(copy) else os.path.dirname(path), exist_ok=True)
            if path in self.appended:
                with open(copy, "rb") as source, open(path, "ab") as file:
                    source.seek(self.appended[path])
                    shutil.copyfileobj(source, file)
            elif not is_folder(copy):
                _replace(path, copy)
        # Last, so that a file which was moved is always somewhere.
        _delete(path for path in gone if DISK.resolve(path, follows=False) == path)


def _delete(paths: Iterable[str]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):
            (os.rmdir if is_folder(path) else os.unlink)(path)


def _replace(path: str, copy: str) -> None:
    """In one step, so that an interruption leaves the old file or the new one."""
    draft = os.path.join(os.path.dirname(path), f".{uuid.uuid4().hex[:8]}.draft")
    try:
        os.replace(shutil.copy2(copy, draft, follow_symlinks=False), path)
    finally:
        remove(draft)
