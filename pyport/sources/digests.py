"""What a recording keeps of each path that R looked at, to tell later whether it has changed."""

import contextlib
import hashlib
import json
import os
from collections.abc import Collection
from pathlib import Path

from pyport.errors import ConfigError
from pyport.sources.r import R_SUFFIXES, code_lines, r_text

ABSENT = "absent"
_BYTES, _CODE, _NAMES = "sha256:", "code:", "names:"
_ABSENT_OR = "absent or "


def file_digest(path: str) -> str | None:
    """None if it cannot be read. Line ends don't count, except in binary files."""
    try:
        content = Path(path).read_bytes()
    except OSError:
        return None
    if content.startswith(b"SQLite format 3\0"):
        # Rows that were committed stay in the log for as long as anybody has the database open.
        with contextlib.suppress(OSError):
            content += Path(f"{os.path.realpath(path)}-wal").read_bytes()
    return bytes_digest(content if b"\0" in content else content.replace(b"\r\n", b"\n"))


def digest_of(path: str) -> str | None:
    """As `file_digest`, but in R code comments don't count either."""
    if (suffix := Path(path).suffix.lower()) in R_SUFFIXES:
        with contextlib.suppress(ConfigError):
            return code_digest(r_text(Path(path)), suffix)
    return file_digest(path)


def made_digest(path: str) -> str | None:
    """Of a file that R made because it was missing, and would read if it were there."""
    return (digest := file_digest(path)) and _ABSENT_OR + digest


def is_made(digest: str) -> bool:
    return digest.startswith(_ABSENT_OR)


def code_digest(code: str, suffix: str) -> str:
    """It ends with the numbers of the lines of code, so that recorded places can follow them."""
    lines = code_lines(code, suffix)
    starts = [number for number in lines if number - 1 not in lines]
    ends = [number for number in lines if number + 1 not in lines]
    runs = ",".join(f"{start}-{end}" for start, end in zip(starts, ends, strict=True))
    return f"{_CODE}{bytes_digest(chr(10).join(lines.values()).encode())} {runs}"


def listing_digest(folder: str, read: Collection[str], written: Collection[str]) -> str:
    """Where R read some files of a folder, only new ones of their types can matter."""
    endings = sorted({Path(name).suffix for name in read})
    names = _names(folder, endings)
    required = set() if endings else names - {*written}
    return _NAMES + json.dumps([endings, sorted(required), sorted(names - required)])


def _names(folder: str, endings: Collection[str]) -> set[str]:
    visible = {name for name in os.listdir(folder) if name[0] != "." and name != "__pycache__"}
    return {name for name in visible if not endings or Path(name).suffix in endings}


def change_of(path: str, then: str) -> str | None:
    """How it is no longer as it was."""
    if then == ABSENT:
        return "was absent and now exists" if os.path.exists(path) else None
    if not os.path.exists(path):
        return None if is_made(then) else "is gone"
    then = then.removeprefix(_ABSENT_OR)
    if then.startswith(_NAMES):
        endings, required, optional = json.loads(then.removeprefix(_NAMES))
        changed = (_names(path, endings) ^ {*required}) - {*optional}
        return f"has gained or lost {min(changed)}" if changed else None
    now = (digest_of if then.startswith(_CODE) else file_digest)(path) or ""
    return "has changed" if now.partition(" ")[0] != then.partition(" ")[0] else None


def moved_lines(path: str, then: str) -> dict[int, int]:
    """Where each line of an unchanged file of code is now."""
    if not then.startswith(_CODE):
        return {}
    return dict(zip(_numbers(then), _numbers(digest_of(path) or ""), strict=False))


def _numbers(digest: str) -> list[int]:
    runs = (run.split("-") for run in digest.partition(" ")[2].split(",") if run)
    return [number for start, end in runs for number in range(int(start), int(end) + 1)]


def bytes_digest(content: bytes) -> str:
    return _BYTES + hashlib.sha256(content).hexdigest()
