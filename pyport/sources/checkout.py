"""The git commit that a project's files are at."""

import os
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_GIT_SECONDS = 30


@dataclass(frozen=True)
class Checkout:
    commit: str
    is_clean: bool


def checkout_of(folder: Path, reports: Iterable[Path] = ()) -> Checkout | None:
    """None outside a git repository. The `reports` about to be written don't make it unclean."""

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
        done = subprocess.run(command, capture_output=True, check=True, timeout=_GIT_SECONDS)
        return os.fsdecode(done.stdout)

    try:
        top, commit = git("rev-parse", "--show-toplevel", "HEAD").rstrip("\n").rsplit("\n", 1)
        status = git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    except (OSError, subprocess.SubprocessError):
        return None
    changed = {Path(top, entry[3:]).resolve() for entry in status.split("\0") if entry}
    return Checkout(commit, changed <= {path.resolve() for path in reports})
