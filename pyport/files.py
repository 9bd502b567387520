"""Read users' text files, and write ours so that none is ever seen half-written."""

import contextlib
import os
import uuid
from pathlib import Path

from pyport.errors import ConfigError


def read_text(path: Path) -> str:
    """UTF-8 text with Unix line ends and without a byte order mark."""
    try:
        content = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise not_utf8(path) from None
    if "\0" in content:
        raise not_utf8(path)
    return content


def not_utf8(path: Path) -> ConfigError:
    return ConfigError(f"{path} is in another encoding than UTF-8. Save it as UTF-8.")


def write_whole(path: Path, content: str) -> None:
    replace_whole(path, content.encode())


def replace_whole(path: Path, content: bytes, keep_mode: bool = False) -> None:
    """In one step: a reader sees the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.draft")
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if keep_mode:
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
