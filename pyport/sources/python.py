"""The code of a Python script, notebook or document."""

import ast
from pathlib import Path

from pyport.errors import PyportError
from pyport.files import read_text
from pyport.sources.notebooks import DOCUMENTS, NOTEBOOK, Cell, python_chunks, read_notebook


def is_in_cells(path: Path) -> bool:
    return path.suffix.lower() in (NOTEBOOK, *DOCUMENTS)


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
