"""Paths as they are shown and recorded."""

import os


def relative(path: str | os.PathLike[str], start: str | os.PathLike[str] | None = None) -> str:
    """With slashes on every system. It is absolute for another drive of Windows."""
    try:
        found = os.path.relpath(path, start)
    except ValueError:
        found = os.path.abspath(path)
    return found.replace(os.sep, "/")
