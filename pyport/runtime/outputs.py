"""Take the content of the files that a program wrote, before the next program can change them."""

import bz2
import gzip
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np

from pyport.runtime.pictures import with_pictures
from pyport.system.layers import with_logs
from pyport.system.stamps import Stamps
from pyport.system.supervisor import Supervisor
from pyport.values.tree import NULL, Node, integers, record, text

TABLES = frozenset({".csv", ".tsv", ".tab"})
MARKUP = frozenset({".tex", ".html", ".htm"})
READABLE = TABLES | MARKUP | {".txt", ".dat", ".md", ".log", ".out", ".json"}
READABLE |= {".parquet", ".feather", ".arrow", ".xlsx", ".dta"}
MOST_BYTES = 1_000_000_000


def _only_member(file: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(file)
    (name,) = archive.namelist()
    return archive.open(name)


_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}


def suffix_of(path: Path) -> str:
    """That of its content, under any compression."""
    suffix = path.suffix.lower()
    return (Path(path.stem).suffix.lower() or suffix) if suffix in _UNPACKERS else suffix


def content_of(path: Path, supervisor: Supervisor | None) -> bytes | None:
    """Less what it held before it was appended to. None if it is too large, or not compared."""
    located, start = supervisor.written(str(path)) if supervisor else (str(path), 0)
    is_read = suffix_of(path) in READABLE and os.path.isfile(located)
    if not is_read or os.path.getsize(located) - start >= MOST_BYTES:
        return None
    with open(located, "rb") as file:
        file.seek(start)
        if not (unpack := _UNPACKERS.get(path.suffix.lower())):
            return file.read()
        try:
            content: bytes = unpack(file).read(MOST_BYTES)
        except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error, zipfile.BadZipFile):
            # R's write.csv takes no hint from the name.
            file.seek(start)
            return file.read()
    return content if len(content) < MOST_BYTES else None


def unseen_files(
    seen: Iterable[str], supervisor: Supervisor | None, before: Stamps | None
) -> list[str]:
    """Those that compiled code or another program wrote.

    The supervisor has heard of them. With none, they are those that have changed since `before`.
    """
    if not supervisor:
        changed = before.changed() - {*map(os.path.realpath, seen)} if before else ()
        return sorted(path for path in changed if with_logs(path)[0] == path)
    usage, known = supervisor.usage, {*map(supervisor.view.resolve, seen)}
    written = {*usage.rewritten, *usage.appended} - known
    # Hidden folders outside the project hold the caches and settings of tools.
    own = (path for path in written if "/." not in path.removeprefix(supervisor.project[:-1]))
    files = (path for path in own if os.path.isfile(supervisor.view.locate(path)))
    return sorted(path for path in files if with_logs(path)[0] == path)


def with_contents(reply: Node, supervisor: Supervisor | None, before: Stamps | None) -> Node:
    """R only names its files, so that their bytes need not pass through it."""
    fields = reply.fields()
    if "value" not in fields:
        return reply
    trace = fields["value"].fields()
    files = [*trace["written"].data]
    for path in unseen_files((file.fields()["path"].data[0] for file in files), supervisor, before):
        is_new = Node("logical", integers([False]).data)
        files.append(record({"path": text([path]), "is_new": is_new, "events": integers([])}))
    trace["written"] = Node("list", [_with_content(file, supervisor) for file in files])
    trace["figures"] = with_pictures(trace["figures"], supervisor)
    return record({**fields, "value": record(trace)})


def _with_content(file: Node, supervisor: Supervisor | None) -> Node:
    fields = file.fields()
    content = content_of(Path(fields["path"].data[0]), supervisor)
    raw = NULL if content is None else Node("raw", np.frombuffer(content, np.uint8))
    return record({**fields, "content": raw})
