"""What can be read off R code without R: its lines of code, and the packages and files it names.

Nothing is run from this. R parses scripts, and knitr documents.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from pyport.files import read_text
from pyport.sources.lock import PACKAGE_NAME
from pyport.sources.notebooks import DOCUMENTS, NOTEBOOK, read_notebook

R_SUFFIXES = (".r", *DOCUMENTS, NOTEBOOK)

STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_RAW_STRING = (
    r"""(?<![\w.])[rR](?P<end>["'])(?P<dashes>-*)(?:\(.*?\)|\[.*?\]|\{.*?\})(?P=dashes)(?P=end)"""
)
# One pass, so that a hash in a string and a quote in a comment are passed over with them.
_TOKENS = re.compile(rf"\#[^\n]*|{_RAW_STRING}|{STRING}|`[^`]*`|%[^%\n]*%", re.DOTALL)
_OPENING = re.compile(r"[\t >]*```+\s*\{(\w+)(.*)\}\s*")
_CLOSING = re.compile(r"[\t >]*```+\s*")

_MENTIONS = re.compile(
    rf"""{STRING} | `[^`]*` | (?P<bracket>[(){{}}\n])
    | (?<![\w.$]) (?P<branch>if|else|try|tryCatch|switch) \b
    | (?<![\w.$]) (?:library|require|loadNamespace) (?=\s*\(\s* (?:package\s*=\s*)?
        (?: ["'](?P<quoted>{PACKAGE_NAME})["']
          | (?P<bare>{PACKAGE_NAME}) \s* (?:\)|,(?![^\n]*character\.only)) ))
    | (?<![\w.$]) p_load (?=\s*\( (?P<several>[\w.,"'\s]*) \))
    | (?<![\w.$]) (?P<namespace>{PACKAGE_NAME}) (?=::)""",
    re.VERBOSE | re.DOTALL,
)


def r_text(path: Path) -> str:
    """The file's text, or the code cells of a notebook one after the other."""
    if path.suffix.lower() == NOTEBOOK:
        return "\n".join(cell.code for cell in read_notebook(path).cells)
    return read_text(path)


def code_lines(text: str, suffix: str) -> dict[int, str]:
    """The lines that can change what R does, by number, without their comments."""
    if suffix.lower() not in DOCUMENTS:
        lines = _uncommented(text).split("\n")
    else:
        lines = []
        for engine, part in document_parts(text):
            if engine == "r":
                # `#|` starts a chunk's options.
                part = _uncommented(re.sub(r"(?m)^([\t >]*)#\|(.*)", r"\1`\2`", part))
            elif not (engine or re.search(r"`|\{\{<|^---", part, re.MULTILINE)):
                part = "\n" * part.count("\n")
            lines += part.split("\n")
    return {number: line.rstrip() for number, line in enumerate(lines, 1) if line.strip()}


def _uncommented(code: str) -> str:
    def kept(token: re.Match[str]) -> str:
        # Blank lines and spaces at their ends count inside a string.
        return "" if token[0][0] == "#" else token[0].replace("\n", "\\n\n")

    return _TOKENS.sub(kept, code)


def document_parts(document: str) -> Iterator[tuple[str, str]]:
    """The header, each chunk's code with its engine, each fence, and each paragraph of prose."""
    part: list[str] = []
    engine = "yaml" if document.lstrip().startswith("---") else ""
    for line in document.split("\n"):
        opening = _OPENING.fullmatch(line)
        if engine == "yaml":
            is_end = line.rstrip() in ("---", "...") and any(part)
        else:
            is_end = bool(_CLOSING.fullmatch(line) if engine else not line.strip())
        if opening or is_end:
            yield from [(engine, "\n".join(part))] * bool(part)
            yield "fence", line
            part, engine = [], opening[1].lower() if opening else ""
        else:
            part.append(line)
    yield from [(engine, "\n".join(part))] * bool(part)


def code_in(path: Path) -> str:
    """Without comments, prose and the chunks that are plainly switched off."""
    text = r_text(path) if path.suffix.lower() == NOTEBOOK else read_text(path, "replace")
    if path.suffix.lower() not in DOCUMENTS:
        return _uncommented(text)
    code, opening = [], ""
    for engine, part in document_parts(text):
        if engine == "r" and not re.search(r"eval\s*[=:]\s*(F\b|(?i:false))", opening + part):
            code.append(_uncommented(part))
        opening = part if engine == "fence" else ""
        code += re.findall(r"""\bchild\s*=\s*(["'].*?["'])""", opening)
    return "\n".join(code)


def code_reached(paths: list[Path], folders: list[Path]) -> dict[Path, str]:
    """The code of these files, and of the R files that they name, as from any of `folders`."""
    found: dict[Path, str] = {}
    pending = [path for path in paths if path.is_file()]
    for path in pending:
        if path not in found:
            found[path] = code_in(path)
            names = re.findall(r"""["']([^"'\n]{1,200}\.(?i:r|rmd|qmd))["']""", found[path])
            files = (folder / name for name in names for folder in (*folders, path.parent))
            pending += [file.resolve() for file in files if file.is_file()]
    return found


def packages_named(code: str) -> list[str]:
    """Those outside any branch or `try`. The others are fetched if the code gets there."""
    packages, depth, is_joined = [], 0, False
    guarded_from: int | None = None
    for found in _MENTIONS.finditer(code):
        bracket = found["bracket"] or ""
        depth += (bracket in ("(", "{")) - (bracket in (")", "}"))
        if found["branch"] and guarded_from is None:
            guarded_from, is_joined = depth, found["branch"] == "if"
        elif guarded_from is not None and depth <= guarded_from:
            # A branch without braces may stand on the line after its condition.
            if bracket == ")" and is_joined and code[found.end() :][:80].lstrip(" ")[:1] != "\n":
                is_joined = False
            if depth < guarded_from or (bracket == "\n" and not is_joined):
                guarded_from = None
            is_joined = is_joined and bracket != "\n"
        if guarded_from is None:
            names = found["quoted"] or found["bare"] or found["namespace"] or found["several"]
            packages += re.findall(PACKAGE_NAME, names or "")
    return list(dict.fromkeys(packages))
