"""Make requests and replies the same wherever the project is checked out."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from pyport.values.tree import Node, record, text


class Anchors:
    """Folders whose paths differ between runs, each stored as `${pyport:name}`."""

    def __init__(self, folders: Mapping[str, Path]) -> None:
        self._paths = {f"${{pyport:{name}}}": str(path) for name, path in folders.items()}
        self._marks = {path: mark for mark, path in self._paths.items() if len(path) > 1}
        longest_first = map(re.escape, sorted(self._marks, key=len, reverse=True))
        self._pattern = re.compile(rf"(?<![\w./-])({'|'.join(longest_first) or '(?!)'})(?![\w.-])")

    def hide(self, words: str) -> str:
        return self._pattern.sub(lambda found: self._marks[found[0]], words)

    def restore(self, words: str) -> str:
        if "${pyport:" in words:
            for mark, path in self._paths.items():
                words = words.replace(mark, path)
        return words

    def request(self, request: Node) -> Node:
        """A file of code is known by its name and a digest of its text."""
        fields = request.fields()
        if "file" in fields:
            fields["file"] = text([Path(fields["file"].data[0]).name])
            fields["code"] = text([_digest(fields["code"].data[0].rstrip("\n").encode())])
        return record(fields).map_text(self.hide)


def file_digest(path: str) -> str | None:
    """None if it cannot be read. Line ends don't count, except in binary files."""
    try:
        content = Path(path).read_bytes()
    except OSError:
        return None
    return _digest(content if b"\0" in content else content.replace(b"\r\n", b"\n"))


def _digest(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()
