"""The code cells of Jupyter notebooks."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyport.errors import ConfigError
from pyport.files import read_text

DOCUMENTS = (".rmd", ".qmd")
NOTEBOOK = ".ipynb"
_CELL_TYPES = ("code", "markdown", "raw")
_MOST_BYTES = 500_000_000


@dataclass(frozen=True)
class Cell:
    """In a notebook it has a `number`, and in a document so many lines stand before it."""

    path: Path
    code: str
    number: int | None = None
    offset: int = 0
    may_fail: bool = False
    shows: str | None = None  # which expressions, as IPython's `ast_node_interactivity` names them
    goes_on: bool = False  # its chunk does, in another file


@dataclass(frozen=True)
class Notebook:
    language: str
    cells: tuple[Cell, ...]


def read_notebook(path: Path) -> Notebook:
    """Its stored outputs are ignored."""
    notebook = _parsed(path)
    kernel, described = (notebook.metadata.get(key, {}) for key in ("kernelspec", "language_info"))
    named = kernel.get("language") or described.get("name") or kernel.get("name") or "python"
    language = "r" if named.lower() in ("r", "ir") else named.lower()
    if language != "r" and "python" not in language:
        raise ConfigError(
            f"{path} is for the kernel {kernel.get('name') or named!r}, which is neither Python "
            "nor R. Choose a Python or an R kernel in Jupyter, and save it again."
        )
    cells = []
    for number, cell in enumerate(notebook.cells, 1):
        tags = cell.metadata.get("tags", ())
        if cell.cell_type == "code" and "skip-execution" not in tags:
            code = cell.source.replace("\r\n", "\n")
            cells.append(Cell(path, code, number, may_fail="raises-exception" in tags))
    return Notebook("r" if language == "r" else "python", tuple(cells))


def _parsed(path: Path) -> Any:
    import nbformat

    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise ConfigError(f"{path} is over 500 MB. Clear its outputs in Jupyter, and save it.")
    content = read_text(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        # nbformat's own check would also refuse what is ignored here, such as a damaged output.
        for number, cell in enumerate(notebook.cells, 1):
            if not isinstance(cell.source, str) or cell.cell_type not in _CELL_TYPES:
                raise ValueError(f"cell {number} is neither code nor text")
    except (nbformat.ValidationError, ValueError, AttributeError, TypeError, KeyError) as error:
        why = str(error.__cause__ or error).partition("\n")[0][:200]
        raise ConfigError(
            f"{path} is damaged, or is no notebook: {why}. Look for merge conflicts in it, or "
            "restore it from version control."
        ) from None
    return notebook


def cells_of(path: Path) -> list[tuple[int | None, str]]:
    if path.suffix.lower() == NOTEBOOK:
        return [(cell.number, cell.code) for cell in read_notebook(path).cells]
    return [(None, read_text(path, "replace"))]
