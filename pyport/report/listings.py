"""The text of a program's files, with the statements that a comparison has marked."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyport.report.marks import Statement
from pyport.settings import Script
from pyport.sources.notebooks import cells_of
from pyport.sources.site import Site
from pyport.system.paths import relative
from pyport.trace.model import Trace


@dataclass(frozen=True)
class Listing:
    """A file, or a cell of a notebook."""

    file: str
    cell: int | None
    code: str
    statements: tuple[Statement, ...]

    @property
    def unit(self) -> str:
        return Site(self.file, 0, 0, self.cell).unit


def files_of(script: Script, trace: Trace) -> list[Path]:
    """The files that were run: the script's own, and then those that it sourced or imported."""
    observed = {
        observation.site.file: None for observation in trace.observations if observation.site.line
    }
    paths = [*script.paths, *(Path(os.path.normpath(script.home / file)) for file in observed)]
    return [path for path in dict.fromkeys(paths) if path.is_file()]


def listings_of(script: Script, trace: Trace, statements: Sequence[Statement]) -> Iterator[Listing]:
    by_unit: dict[tuple[str, int | None], list[Statement]] = {}
    for statement in statements:
        by_unit.setdefault((statement.site.file, statement.site.cell), []).append(statement)
    for path in files_of(script, trace):
        file = relative(path, script.home)
        for cell, code in cells_of(path):
            if code.strip():
                yield Listing(file, cell, code, tuple(by_unit.get((file, cell), ())))


def failing_line(failure: str, script: Script) -> Site | None:
    """The line that a Python program's error message points to, if any."""
    if not (found := re.search(r"(?m)^  at (.+?)(?:\[(\d+)\])?:(\d+)$", failure)):
        return None
    path, cell, line = Path(found[1]), found[2] and int(found[2]), int(found[3])
    code = dict(cells_of(path)).get(cell or None, "") if path.is_file() else ""
    file = relative(path, script.home)
    return Site(file, line, line, cell or None, "".join(code.split("\n")[line - 1 : line]))
