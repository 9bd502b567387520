"""The values and the places in R's answer."""

from collections.abc import Mapping
from pathlib import Path

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form, Opaque
from pyport.errors import ConversionError
from pyport.files import read_text
from pyport.settings import Script
from pyport.sources.notebooks import NOTEBOOK, read_notebook
from pyport.sources.site import Site
from pyport.system.paths import relative
from pyport.values.from_r import Owner, from_r
from pyport.values.tree import Node

_MOST_LINES = 40


def form_of_crossing(crossing: Node, owner: Owner) -> Form:
    """Convert one of R's values to a form. If that fails it is opaque, so the rest can go on."""
    parts = crossing.fields()
    try:
        if "refusal" in parts:
            raise ConversionError(parts["refusal"].data[0])
        return observed_form(from_r(_plain(parts["value"]), owner))
    except ConversionError as refusal:
        return Opaque.refused(refusal)


def _plain(node: Node) -> Node:
    """Strip a data frame of the attributes that only a trip back to R would need."""
    if "data.frame" in node.attribute("class"):
        kept = {
            name: node.attributes[name]
            for name in ("names", "row.names")
            if name in node.attributes
        }
        return Node(node.kind, node.data, {**kept, "class": Node("character", ["data.frame"])})
    return node


class Sites:
    """Places in the script and in the files that it sourced, with their code.

    `moved` says for a recording where each file's lines are now.
    """

    def __init__(self, script: Script, moved: Mapping[str, Mapping[int, int]]) -> None:
        self._script, self._home, self._moved = script.paths[-1], script.home, moved
        self._files: dict[str, tuple[str, list[str], list[tuple[int, int | None]]]] = {}

    def at(self, file: str, line: int, last_line: int) -> Site:
        """The site of some lines of a file, or of the script itself if `file` is empty."""
        file = file or str(self._script)
        if file not in self._files:
            self._files[file] = self._read(Path(file))
        name, lines, starts = self._files[file]
        moved = self._moved.get(file, {})
        line, last_line = moved.get(line, line), moved.get(last_line, last_line)
        code = "\n".join(lines[line - 1 : min(last_line, line + _MOST_LINES)]) if line else ""
        before, cell = next((start for start in starts[::-1] if start[0] < line), (0, None))
        return Site(name, line - before, last_line - before, cell, code)

    def _read(self, path: Path) -> tuple[str, list[str], list[tuple[int, int | None]]]:
        """A file's name, its lines, and the number of lines before each cell."""
        name = relative(path, self._home)
        if path.suffix.lower() != NOTEBOOK:
            code = read_text(path, "replace") if path.is_file() else ""
            return name, code.split("\n"), []
        lines, starts = list[str](), []
        for cell in read_notebook(path).cells:
            starts.append((len(lines), cell.number))
            lines += cell.code.split("\n")
        return name, lines, starts
