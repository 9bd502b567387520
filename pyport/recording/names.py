"""Where each recording lives, and which files in a folder are recordings that nothing uses."""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path

_RECORDING_NAME = re.compile(r".*-[0-9a-f]{12}\.json")


def recording_path(folder: Path, group: str, name: str) -> Path:
    """Safe on any file system. The digest keeps apart names that differ only in unsafe ways."""
    digest = hashlib.sha256(f"{group}::{name}".encode(errors="backslashreplace")).hexdigest()[:12]
    return folder.joinpath(*map(safe_name, group.split("/")), f"{safe_name(name)}-{digest}.json")


def unused_recordings(folder: Path, used: Collection[Path]) -> list[Path]:
    """Only files that pyport wrote: the folder may hold users' own as well."""
    return sorted(
        path
        for path in folder.rglob("*.json")
        if path not in used and _RECORDING_NAME.fullmatch(path.name) and is_recording(path)
    )


def is_recording(path: Path) -> bool:
    with path.open("rb") as stream:
        return b'"pyport_recording"' in stream.read(64)


def safe_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_")[:60] or "_"
