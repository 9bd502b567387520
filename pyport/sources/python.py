"""The code of a Python script, notebook or document."""

import ast
from pathlib import Path

from pyport.errors import PyportError
from pyport.files import read_text
from pyport.sources.notebooks import DOCUMENTS, NOTEBOOK, Cell, read_notebook


def is_in_cells(path: Path) -> bool:
    return path.suffix.lower() in (NOTEBOOK, *DOCUMENTS)


def read_python(path: Path, home: Path | None = None) -> list[Cell]:
    """A script is one cell. `home` is the side's folder, in the process that runs it."""
    if path.suffix.lower() == NOTEBOOK:
        return list(read_notebook(path).cells)
    if not is_in_cells(path):
        return [Cell(path, _read_script(path))]
    # A script's process should start without all that documents need.
    from pyport.sources.documents.python_chunks import python_chunks

    return python_chunks(path, home)


def _read_script(path: Path) -> str:
    code = read_text(path)
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise PyportError(f"SyntaxError: {error.msg}\n  at {path}:{error.lineno}") from None
    return code
