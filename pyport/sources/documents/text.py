"""A document's lines, with those that it includes in their places."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyport.errors import ConfigError
from pyport.files import read_text

_INCLUDE = re.compile(r"""\s*\{\{< include\s+(?:"([^"]*)"|'([^']*)'|([^"'\s]+)).*? >\}\}\s*""")
_VERBATIM = re.compile(r"\s*(```+)\s*\{\s*shortcodes\s*=\s*false\s*\}\s*")
_CHUNK = re.compile(r"(?m)^[\t >]*```+\s*\{([A-Za-z][\w.]*)[^}\n]*\}\s*$")
_HIDDEN = re.compile(r"<!--.*?-->|^([\t >]*```+)[^`\n]*\n.*?\n\1\s*$", re.DOTALL | re.MULTILINE)
_BLOCK = re.compile(r"^---[ \t]*\n(?![ \t]*\n)(.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.M)


@dataclass(frozen=True)
class Line:
    text: str
    path: Path
    number: int

    def __str__(self) -> str:
        return f"{self.path}:{self.number}"


def lines_of(path: Path) -> list[Line]:
    lines = read_text(path).removesuffix("\n").split("\n")
    return [Line(text, path, number) for number, text in enumerate(lines, 1)]


def joined(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)


def expanded(document: Path, root: Path, parents: tuple[Path, ...] = ()) -> Iterator[Line]:
    """A path starts from the outermost document's folder, or with `/` from `root`."""
    chain, fence = (*parents, document), None
    for line in lines_of(document):
        if fence:
            fence = None if line.text.strip() == fence else fence
        elif not parents and (opening := _VERBATIM.fullmatch(line.text)):
            fence = opening[1]
        if fence or not (found := _INCLUDE.fullmatch(line.text)):
            yield line
            continue
        name = "".join(filter(None, found.groups()))
        start = root if name.startswith("/") else chain[0].parent
        child = Path(os.path.normpath(start / name.lstrip("/")))
        if not child.is_file():
            raise ConfigError(
                f"{line}: the included file {child} doesn't exist. Restore it, or fix the path."
            )
        if any(map(child.samefile, chain)):
            raise ConfigError(f"{child} includes itself. Remove {line}.")
        yield from expanded(child, root, chain)
        yield Line("", line.path, line.number)


def chunk_languages(text: str) -> set[str]:
    return {name.lower() for name in _CHUNK.findall(text)}


def header_of(text: str) -> str:
    found = _BLOCK.match(text.lstrip())
    return found[1] if found else ""


def metadata_blocks(text: str) -> list[str]:
    """Quarto reads the header, and every later block that is in no comment and no code."""
    return _BLOCK.findall(_HIDDEN.sub("", text))
