"""Take the content of the files that a program wrote, before the next program can change them."""

from pathlib import Path

import numpy as np

from pyport.values.tree import NULL, Node, record

TABLES = frozenset({".csv", ".tsv", ".tab"})
READABLE = TABLES | {".txt", ".dat", ".md", ".log", ".out", ".json", ".parquet", ".xlsx"}
MOST_BYTES = 1_000_000_000


def content_of(path: Path) -> bytes | None:
    """None for a file that is too large, or of a kind that is not compared."""
    is_read = path.suffix.lower() in READABLE and path.is_file()
    return path.read_bytes() if is_read and path.stat().st_size < MOST_BYTES else None


def with_contents(reply: Node) -> Node:
    """R only names its files, so that their bytes need not pass through it."""
    fields = reply.fields()
    if "value" not in fields:
        return reply
    trace = fields["value"].fields()
    trace["written"] = Node("list", [*map(_with_content, trace["written"].data)])
    return record({**fields, "value": record(trace)})


def _with_content(file: Node) -> Node:
    fields = file.fields()
    content = content_of(Path(fields["path"].data[0]))
    raw = NULL if content is None else Node("raw", np.frombuffer(content, np.uint8))
    return record({**fields, "content": raw})
