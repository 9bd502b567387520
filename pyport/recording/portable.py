"""Make requests and replies the same wherever the project is checked out."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from pyport.sources.digests import code_digest
from pyport.values.tree import Node, record, text

# A script's files are among those that R read, and its folder is in its `setup`.
_UNRECORDED = ("sources", "folder", "pictures")
_MARK = "${pyport:"


class Anchors:
    """Folders whose paths differ between runs, each stored as `${pyport:name}`.

    Text that starts with one is a path, and is stored with slashes on every system.
    """

    def __init__(self, folders: Mapping[str, Path]) -> None:
        self._paths = {f"${{pyport:{name}}}": str(path) for name, path in folders.items()}
        self._marks = {path: mark for mark, path in self._paths.items() if len(path) > 1}
        self._marks |= {path.replace(os.sep, "/"): mark for path, mark in self._marks.items()}
        longest_first = map(re.escape, sorted(self._marks, key=len, reverse=True))
        self._pattern = re.compile(rf"(?<![\w./-])({'|'.join(longest_first) or '(?!)'})(?![\w.-])")

    def hide(self, words: str) -> str:
        words = self._pattern.sub(lambda found: self._marks[found[0]], words)
        return words.replace(os.sep, "/") if words.startswith(_MARK) else words

    def restore(self, words: str) -> str:
        if _MARK in words:
            words = words.replace("/", os.sep) if words.startswith(_MARK) else words
            for mark, path in self._paths.items():
                words = words.replace(mark, path)
        return words

    def request(self, request: Node) -> Node:
        """A file of code is known by its name and a digest of its text."""
        fields = {name: node for name, node in request.fields().items() if name not in _UNRECORDED}
        if "file" in fields:
            file = Path(fields["file"].data[0])
            fields["file"] = text([file.name])
            fields["code"] = text([code_digest(fields["code"].data[0], file.suffix)])
        return record(fields).map_text(self.hide)
