"""The Python code of a document, as Quarto's Jupyter engine or knitr would run it."""

import ast
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from pyport.files import read_text
from pyport.settings import Script
from pyport.sources.documents.formats import SHOWN
from pyport.sources.documents.metadata import Metadata, listed, mapping, parsed
from pyport.sources.documents.rendering import (
    Rendering,
    in_doubt,
    rendering_of,
    renderings,
    variables_of,
)
from pyport.sources.documents.text import Line, expanded, joined
from pyport.sources.notebooks import Cell
from pyport.system.paths import relative

# How the process that runs a document hears what its parent found out.
_RESOLVED = "PYPORT_DOCUMENTS"
_OPENINGS = {
    "jupyter": re.compile(r"(\s*)(```+)\s*\{(python)( *[ ,].*)?\}\s*"),
    "knitr": re.compile(r"([\t >]*)(```+)\s*\{(\w+)( *[ ,].*)?\}\s*"),
}
_OPTION = re.compile(r"#\s*\| ?")
_INLINE = re.compile(r"([^`\d\n]*)(?<!`)`\{python\}[ \t]([^`]+)`")
_SET_IN_R = re.compile(
    r"opts_chunk\$set\((?:[^()]|\([^()]*\))*?\beval\s*=\s*(?![\sT])|opts_hooks\$set|root\.dir\s*="
)


def document_variables(script: Script) -> dict[str, str]:
    """What the process of a Python side needs in its environment, if it has documents."""
    found = renderings(script)
    resolved = {
        relative(own.path, script.home): [
            own.engine,
            own.options,
            relative(own.project or own.path.parent, script.home),
        ]
        for own in found
    }
    return {**variables_of(found), _RESOLVED: json.dumps(resolved, default=str)} if found else {}


def python_chunks(path: Path, home: Path | None = None) -> list[Cell]:
    """With inline code. `home` is given in a process that has `document_variables`."""
    name = relative(path, home)
    if home and (resolved := json.loads(os.environ.get(_RESOLVED, "{}")).get(name)):
        engine, options, root = resolved
        if path.suffix.lower() == ".qmd":
            lines = (*expanded(path, home / root),)
            return [*cells_of(Rendering(path, lines, engine, home, True, options))]
    return [*cells_of(rendering_of(path, ask_quarto=False))]


def cells_of(document: Rendering) -> Iterator[Cell]:
    options, is_knitr = document.options, document.engine == "knitr"
    if options.get("enabled") is False or document.engine not in _OPENINGS:
        return
    defaults: Metadata = {name: options[name] for name in ("eval", "error") if name in options}
    if is_knitr:
        _check_r_leaves_python_alone(document)
        defaults |= mapping(mapping(options.get("knitr")).get("opts_chunk"))
    # reticulate prints the value of every expression.
    shows = "all" if is_knitr else options.get(SHOWN, "last_expr")
    for opening, lines in _parts(document.lines, _OPENINGS[document.engine]):
        if opening is None and not is_knitr:
            yield from _inline(lines)
        elif opening and opening[3] == "python" and lines:
            own = {**defaults, **_in_braces(opening[4] or "")} if is_knitr else defaults
            yield from _chunk(document, lines, own, shows)


def _parts(
    lines: Sequence[Line], form: re.Pattern[str]
) -> Iterator[tuple[re.Match[str] | None, list[Line]]]:
    """Prose, and each chunk with its opening. Chunks run inside comments and wider fences too."""
    opening, part = None, list[Line]()
    for line in lines:
        if not opening and (found := form.fullmatch(line.text)):
            yield None, part
            opening, part = found, []
        elif opening and line.text.rstrip() == opening[1] + opening[2]:
            yield opening, part
            opening, part = None, []
        else:
            indent = opening[1] if opening else ""
            text = "" if line.text == indent.rstrip() else line.text.removeprefix(indent)
            part.append(replace(line, text=text))
    if opening and part:
        why = f"the chunk before {part[0]} has no end. Close it with the fence that opens it."
        raise in_doubt(lines[0].path, why)
    yield None, part


def _inline(lines: list[Line]) -> Iterator[Cell]:
    """Jupyter's engine runs it whatever `eval` says."""
    text = joined(lines)
    for found in _INLINE.finditer(text):
        line = lines[text.count("\n", 0, found.start())]
        yield Cell(line.path, f"print({found[1]!r}, ({found[2].strip()}))", None, line.number - 1)


def _in_braces(written: str) -> Metadata:
    """Only knitr reads these, as R code."""
    known = {"T": True, "TRUE": True, "F": False, "FALSE": False}
    found = re.findall(r"([\w.]+)\s*=\s*([^,]*)", re.sub(r"\"[^\"]*\"|'[^']*'", "text", written))
    return {name: known.get(value.strip(), value.strip()) for name, value in found}


def _chunk(
    document: Rendering, lines: list[Line], defaults: Metadata, shows: str
) -> Iterator[Cell]:
    is_knitr = document.engine == "knitr"
    start = 0 if is_knitr else next((at for at, line in enumerate(lines) if line.text.strip()), 0)
    end = next((at for at in range(start, len(lines)) if not _OPTION.match(lines[at].text)), None)
    written = "\n".join(_OPTION.sub("", line.text, 1) for line in lines[start:end])
    is_r_code = is_knitr and re.match(r"[^:]*=", written)
    own = _in_braces(written.replace("\n", ",")) if is_r_code else parsed(written, str(lines[0]))
    options = {**defaults, **own}
    for name in ("eval", "error"):
        if not isinstance(options.get(name, True), bool):
            why = f"`{name}` is neither true nor false for {lines[0]}. Write one of these."
            raise in_doubt(document.path, why)
    for name in options.keys() & {"file", "code", "ref.label", "ref-label"} if is_knitr else ():
        why = f"knitr takes the code for {lines[0]} from its `{name}`. Put the code in the chunk."
        raise in_doubt(document.path, why)
    tags = [] if is_knitr else listed(options.get("tags"))
    if end is None or not options.get("eval", True) or "skip-execution" in tags:
        return
    may_fail = options.get("error", False)
    # Each file's part is a cell of its own, so that places in it are right.
    runs = groupby(enumerate(lines[end:]), lambda item: (item[1].path, item[1].number - item[0]))
    pieces = [[line for _, line in run] for _, run in runs]
    pieces = [piece for piece in pieces if joined(piece).strip()]
    if len(pieces) > 1 and _parses(lines[end:]) and not all(map(_parses, pieces)):
        why = f"{pieces[1][0]} is included within a statement. Include whole statements only."
        raise in_doubt(document.path, why)
    for piece in pieces:
        first, goes_on = piece[0], piece is not pieces[-1]
        yield Cell(first.path, joined(piece), None, first.number - 1, may_fail, shows, goes_on)


def _parses(lines: Sequence[Line]) -> bool:
    try:
        ast.parse(re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", joined(lines)))
    except SyntaxError:
        return False
    return True


def _check_r_leaves_python_alone(document: Rendering) -> None:
    """The Python side runs with no R."""
    fix = "Put the Python chunks in a document of their own."
    if found := _SET_IN_R.search(re.sub(r"(?m)^\s*#.*", "", document.text)):
        why = f"its R code decides how the Python chunks run, with `{found[0].strip()}`. {fix}"
        raise in_doubt(document.path, why)
    for name in re.findall(r"(?i)child\b.*?([^\s\"'(=]+\.[rq]md)", document.text):
        child = document.path.parent / name
        if child.is_file() and "{python" in read_text(child, "replace"):
            raise in_doubt(document.path, f"knitr takes Python chunks from {name}. {fix}")
