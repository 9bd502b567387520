"""Read users' text files, and write ours so that none is ever seen half-written."""

import contextlib
import os
import tokenize
import uuid
from pathlib import Path
from typing import Literal

from pyport.errors import ConfigError


def read_text(path: Path, errors: Literal["strict", "replace"] = "strict") -> str:
    """With Unix line ends and no byte order mark. It is UTF-8, unless Python code declares another.

    "replace" is for files that are only shown or searched, and that a program may read its own way.
    """
    try:
        content = path.read_text(_encoding_of(path), errors)
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    except (SyntaxError, UnicodeDecodeError):
        raise _not_utf8(path) from None
    # UTF-16 with no byte order mark is valid UTF-8.
    if "\0" in content and errors == "strict":
        raise _not_utf8(path)
    return content


def _encoding_of(path: Path) -> str:
    if path.suffix.lower() != ".py":
        return "utf-8-sig"
    with path.open("rb") as stream:
        return tokenize.detect_encoding(stream.readline)[0]


def _not_utf8(path: Path) -> ConfigError:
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
