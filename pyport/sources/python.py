"""The code of a Python script, notebook or document."""

import ast
import importlib.util
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from pyport.errors import ConfigError, PyportError
from pyport.files import not_utf8
from pyport.sources.notebooks import DOCUMENTS, NOTEBOOK, Cell, python_chunks, read_notebook

_IMPORTED = re.compile(rb"(?m)^\s*(?:import|from) +(\w*)")


def is_in_cells(path: Path) -> bool:
    return path.suffix.lower() in (NOTEBOOK, *DOCUMENTS)


def imports_only_numpy(paths: Sequence[Path]) -> bool:
    """And the standard library, as far as a quick look at scripts can tell."""
    try:
        sources = [path.read_bytes() for path in paths]
    except OSError:
        return False
    names = {name.decode() for source in sources for name in _IMPORTED.findall(source)}
    return names - sys.stdlib_module_names <= {"numpy"} and not any(map(is_in_cells, paths))


def read_python(path: Path) -> list[Cell]:
    """A script is one cell."""
    if path.suffix.lower() == NOTEBOOK:
        return list(read_notebook(path).cells)
    return python_chunks(path) if is_in_cells(path) else [Cell(path, _read_script(path))]


def _read_script(path: Path) -> str:
    """As Python itself reads it: UTF-8, unless its first lines declare another encoding."""
    try:
        code = importlib.util.decode_source(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    except (SyntaxError, UnicodeDecodeError):
        raise not_utf8(path) from None
    if "\0" in code:
        raise not_utf8(path)
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise PyportError(f"SyntaxError: {error.msg}\n  at {path}:{error.lineno}") from None
    return code
