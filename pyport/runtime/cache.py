"""Folders in the user's cache that are either whole or absent, whatever interrupts their making."""

import contextlib
import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path

import platformdirs

from pyport.errors import SetupError
from pyport.system.child import Child

_READY = "pyport-ready"
_FULL = ("No space left", "Disk quota exceeded")
_may_install = ContextVar("may_install", default=True)


class NotInstalled(Exception):
    """Something would have to be installed, under `installing_nothing`."""


@contextlib.contextmanager
def installing_nothing() -> Iterator[None]:
    before = _may_install.set(False)
    try:
        yield
    finally:
        _may_install.reset(before)


def check_installing() -> None:
    if not _may_install.get():
        raise NotInstalled


def cache_folder() -> Path:
    chosen = os.environ.get("PYPORT_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path("pyport")


def is_ready(folder: Path) -> bool:
    return (folder / _READY).is_file()


def ensure(folder: Path, what: str, build: Callable[[Child], None]) -> None:
    """Build in place, since an R cannot be moved, and mark the folder as ready last of all."""
    if is_ready(folder):
        return
    check_installing()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with _turn(lambda: announce("waiting for another install to finish")):
            if not is_ready(folder):
                _build(folder, build)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        raise (disk_full(what) if full else unwritable(what, error.strerror)) from None


def _turn(on_wait: Callable[[], None]) -> contextlib.AbstractContextManager[object]:
    import filelock  # slow, and only an install needs it

    lock = filelock.FileLock(cache_folder() / "install.lock")
    try:
        return lock.acquire(timeout=0)
    except filelock.Timeout:
        on_wait()
        return lock.acquire()


def _build(folder: Path, build: Callable[[Child], None]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    child = Child(aftermath=[sys.executable, "-m", __name__, str(folder)])
    try:
        build(child)
        (folder / _READY).touch()
    finally:
        child.stop()
        if not is_ready(folder):
            _discard(folder)


def _discard(unfinished: Path) -> None:
    """rattler unpacks each download into a hidden folder, which it renames when it is whole."""
    for folder in (unfinished, *cache_folder().glob("packages/.*")):
        shutil.rmtree(folder, ignore_errors=True)


def explain_failure(what: str, detail: str) -> SetupError:
    """The error for what an installer said as it failed."""
    if any(sign in detail for sign in _FULL):
        return disk_full(what)
    last = " ".join(detail.split())[-400:]
    if "Permission denied" in detail or "Read-only" in detail:
        return unwritable(what, last)
    return SetupError(
        f"Cannot install {what}: the download failed. Check the network and any proxy settings, "
        f"use an R that you have with --r system, or run with recordings in replay mode. ({last})"
    )


def stalled(what: str, seconds: float) -> SetupError:
    return SetupError(
        f"Cannot install {what}: the download stalled, with nothing received for {seconds:g} s. "
        "Check the network and any mirror or proxy settings, raise remote_read_timeout_secs in "
        ".condarc, or use an R that you have with --r system."
    )


def disk_full(what: str) -> SetupError:
    return SetupError(
        f"Cannot install {what}: the disk that holds {cache_folder()} is full. "
        "Free about 3 GB, or set PYPORT_CACHE to a folder on another disk."
    )


def unwritable(what: str, reason: str | None) -> SetupError:
    return SetupError(
        f"Cannot install {what}: the cache {cache_folder()} cannot be written ({reason}). "
        "Set PYPORT_CACHE to a folder that you can write to."
    )


def announce(news: str) -> None:
    print(f"pyport: {news}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    # After a kill. Another install may have had its turn since, and finished this very folder.
    with _turn(lambda: None):
        if not is_ready(Path(sys.argv[1])):
            _discard(Path(sys.argv[1]))
