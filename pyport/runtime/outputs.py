"""Take the content of the files that a program wrote, before the next program can change them."""

import os
from pathlib import Path

import numpy as np

from pyport.system.supervisor import Supervisor
from pyport.values.tree import NULL, Node, record

TABLES = frozenset({".csv", ".tsv", ".tab"})
READABLE = TABLES | {".txt", ".dat", ".md", ".log", ".out", ".json", ".parquet", ".xlsx"}
MOST_BYTES = 1_000_000_000


def content_of(path: Path, supervisor: Supervisor | None) -> bytes | None:
    """Less what it held before it was appended to. None if it is too large, or not compared."""
    located, start = supervisor.written(str(path)) if supervisor else (str(path), 0)
    is_read = path.suffix.lower() in READABLE and os.path.isfile(located)
    if not is_read or os.path.getsize(located) - start >= MOST_BYTES:
        return None
    with open(located, "rb") as file:
        file.seek(start)
        return file.read()


def with_contents(reply: Node, supervisor: Supervisor | None) -> Node:
    """R only names its files, so that their bytes need not pass through it."""
    fields = reply.fields()
    if "value" not in fields:
        return reply
    trace = fields["value"].fields()
    trace["written"] = Node("list", [_with_content(f, supervisor) for f in trace["written"].data])
    return record({**fields, "value": record(trace)})


def _with_content(file: Node, supervisor: Supervisor | None) -> Node:
    fields = file.fields()
    content = content_of(Path(fields["path"].data[0]), supervisor)
    raw = NULL if content is None else Node("raw", np.frombuffer(content, np.uint8))
    return record({**fields, "content": raw})
