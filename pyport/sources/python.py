"""The code of a Python script, notebook or document."""

import ast
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from pyport.errors import ConfigError, PyportError
from pyport.files import read_text
from pyport.sources.notebooks import DOCUMENTS, NOTEBOOK, Cell, python_chunks, read_notebook

_IMPORTED = re.compile(r"(?m)^\s*(?:import|from) +(\w*)")


def is_in_cells(path: Path) -> bool:
    return path.suffix.lower() in (NOTEBOOK, *DOCUMENTS)


def imports_only_numpy(paths: Sequence[Path]) -> bool:
    """And the standard library, as far as a quick look at scripts can tell."""
    try:
        sources = [read_text(path) for path in paths]
    except ConfigError:
        return False
    names = {name for source in sources for name in _IMPORTED.findall(source)}
    return names - sys.stdlib_module_names <= {"numpy"} and not any(map(is_in_cells, paths))


def read_python(path: Path) -> list[Cell]:
    """A script is one cell."""
    if path.suffix.lower() == NOTEBOOK:
        return list(read_notebook(path).cells)
    return python_chunks(path) if is_in_cells(path) else [Cell(path, _read_script(path))]


def _read_script(path: Path) -> str:
    code = read_text(path)
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise PyportError(f"SyntaxError: {error.msg}\n  at {path}:{error.lineno}") from None
    return code
