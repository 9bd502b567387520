"""Make an edit in the file of a script, a document or a notebook, and leave all else as it is."""

import codecs
import difflib
import io
import json
import re
import tokenize
from pathlib import Path

from pyport.errors import ConfigError
from pyport.files import replace_whole
from pyport.sources.edits import Edit, lines_of
from pyport.sources.python import is_in_cells

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{}]')


def edited(path: Path, content: bytes, edit: Edit) -> tuple[bytes, str]:
    """The new content, and the diff."""
    encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
    if not is_in_cells(path):
        encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0]
    text = content.decode(encoding)
    start, end = _source_of_cell(text, edit.cell) if edit.cell else (0, len(text))
    old = lines_of("".join(json.loads(text[start:end])) if edit.cell else text)
    if (new := edit.applied_to_lines(old)) is None:
        raise ConfigError(
            f"{path} has changed since it ran, so it was left as it is. Run this again."
        )
    written = _as_json(new, text[start:end], text.isascii()) if edit.cell else "".join(new)
    try:
        content = (text[:start] + written + text[end:]).encode(encoding)
    except UnicodeEncodeError:
        raise ConfigError(
            f"The fix cannot be written in {encoding}. Save {path} as UTF-8."
        ) from None
    name = f"{edit.file}[{edit.cell}]" if edit.cell else edit.file
    bare = ([line.rstrip("\r\n") for line in side] for side in (old, new))
    diff = difflib.unified_diff(next(bare), next(bare), name, name, n=1, lineterm="")
    return content, "\n".join(diff)


def write_source(path: Path, content: bytes) -> None:
    """Through any link, and with the permissions that it has."""
    try:
        path.open("r+b").close()  # replacing it would not ask whether it may be written
        replace_whole(path.resolve(), content, keep_mode=True)
    except OSError as error:
        raise ConfigError(f"Cannot write {path}: {error.strerror}. It was left as it is.") from None


def _source_of_cell(notebook: str, number: int) -> tuple[int, int]:
    """Where it stands in the text. Writing the notebook anew would change its other lines too."""
    depth, section, count = 0, "", 0
    for token in _JSON_TOKEN.finditer(notebook):
        depth += (token[0] in "[{") - (token[0] in "]}")
        colon = re.compile(r"\s*:\s*").match(notebook, token.end())
        if colon and depth == 1:
            section = token[0]
        count += section == '"cells"' and depth == 3 and token[0] == "{"
        if colon and (section, depth, count, token[0]) == ('"cells"', 3, number, '"source"'):
            return colon.end(), json.JSONDecoder().raw_decode(notebook, colon.end())[1]
    raise ConfigError("This notebook has an old format. Save it again in Jupyter.")


def _as_json(lines: list[str], before: str, is_ascii: bool) -> str:
    if before.startswith('"'):
        return json.dumps("".join(lines), ensure_ascii=is_ascii)
    inside = before[1:-1]
    opening, closing = inside[: len(inside) - len(inside.lstrip())], inside[len(inside.rstrip()) :]
    parts = (json.dumps(line, ensure_ascii=is_ascii) for line in lines)
    return "[" + opening + ("," + (opening or " ")).join(parts) + closing + "]"
