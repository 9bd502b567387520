"""The code cells of Jupyter notebooks, and of Quarto and R Markdown documents in Python."""

import re
import textwrap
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
_INCLUDE = re.compile(r"""\{\{<\s*include\s+["']?(.+?)["']?\s*>\}\}""")
_HEADER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)


@dataclass(frozen=True)
class Cell:
    """In a notebook it has a `number`, and in a document so many lines stand before it."""

    path: Path
    code: str
    number: int | None = None
    offset: int = 0
    may_fail: bool = False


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


def python_chunks(
    path: Path, defaults: dict[str, Any] | None = None, parents: tuple[Path, ...] = ()
) -> list[Cell]:
    """Those that Quarto would run, with inline code and the documents that it includes."""
    from markdown_it import MarkdownIt

    document = read_text(path)
    header = _HEADER.match(document)
    declared = _mapping(header[1], path, 1) if header else {}
    execute = declared.get("execute")
    defaults = {**(defaults or {}), **(execute if isinstance(execute, dict) else {})}
    body = "\n" * header[0].count("\n") + document[header.end() :] if header else document
    cells = []
    # Chunks run inside HTML too, and however far they are indented.
    for block in MarkdownIt().disable(["html_block", "code"]).parse(body):
        start = block.map[0] if block.map else 0
        if block.type == "fence" and re.fullmatch(r"\{python\b.*\}", block.info.strip()):
            options = {**defaults, **_chunk_options(block.info, block.content, path, start + 1)}
            if options.get("eval", True):
                # A cell magic must come first, after any options.
                code = re.sub(r"(?m)^#\s?\|.*", "", textwrap.dedent(block.content))
                cells.append(Cell(path, code, None, start + 1, options.get("error") is True))
        elif block.type == "inline":
            for line, text in enumerate(block.content.split("\n"), start):
                for name in _INCLUDE.findall(text):
                    child = _included((parents or (path,))[0].parent / name, path, line + 1)
                    if child.resolve() in {*map(Path.resolve, (*parents, path))}:
                        raise ConfigError(f"{child} includes itself. Remove {path}:{line + 1}.")
                    cells += python_chunks(child, defaults, (*parents, path))
                for words, code in re.findall(r"([^`\d]*)`\{python\} +([^`]+)`", text):
                    if defaults.get("eval", True):
                        cells.append(Cell(path, f"print({words!r}, ({code}))", None, line))
    return cells


def _included(child: Path, parent: Path, line: int) -> Path:
    if not child.is_file():
        raise ConfigError(
            f"{parent}:{line} includes {child}, which doesn't exist. Restore it, or fix the path."
        )
    return child


def _chunk_options(opening: str, code: str, path: Path, line: int) -> dict[str, Any]:
    switches = re.findall(r"\b(eval|error)\s*=\s*([TF])", opening)
    comments = re.match(r"(?:[ \t]*#\s?\|.*\n?)*", code)
    listed = re.sub(r"(?m)^[ \t]*#\s?\| ?", "", comments[0] if comments else "")
    return {**{name: value == "T" for name, value in switches}, **_mapping(listed, path, line)}


def _mapping(text: str, path: Path, line: int) -> dict[str, Any]:
    import yaml

    try:
        found = yaml.safe_load(text)
    except yaml.YAMLError as error:
        why = getattr(error, "problem", error)
        raise ConfigError(
            f"The options at {path}:{line} are not valid YAML: {why}. Write them as `name: value`."
        ) from None
    return found if isinstance(found, dict) else {}
