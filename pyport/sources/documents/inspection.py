"""Ask Quarto itself how it would run a document."""

import json
import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyport.errors import ConfigError, output_tail
from pyport.files import read_text
from pyport.sources.documents.formats import Resolved, deciding
from pyport.sources.documents.metadata import Metadata, mapping, strings_in
from pyport.system.child import Child

_SECONDS = 120
_REFUSALS = re.compile(r"(?i)validation (of .* )?failed|Unknown format")
# For a document in Python, Quarto wants to find a kernel. It starts none.
_KERNEL = {"argv": [sys.executable], "display_name": "Python", "language": "python"}
_answers: dict[tuple[Any, ...], Resolved | None] = {}


def inspected(document: Path, text: str, files: Mapping[Path, Metadata]) -> Resolved | None:
    """None if there is no Quarto that works.

    `text` is the document's with all that it includes. `files` decide the run, and each has its
    metadata.
    """
    if not (program := shutil.which("quarto")):
        return None
    contents = {**_stand_ins(files), **{path: read_text(path) for path in files}, document: text}
    key = (program, document, os.environ.get("QUARTO_PROFILE"), *contents.items())
    if key not in _answers:
        _answers[key] = _ask(program, document, contents)
    return _answers[key]


def _stand_ins(files: Mapping[Path, Metadata]) -> dict[Path, str]:
    """Quarto looks for what the settings name, such as a book's other chapters."""
    named = (
        os.path.normpath(path.parent / name)
        for path, metadata in files.items()
        for name in strings_in(metadata)
        if name and not os.path.isabs(name)
    )
    return {
        path / ".kept" if path.is_dir() else path: (
            read_text(path, "replace") if path.suffix in (".yml", ".yaml") else ""
        )
        for path in map(Path, filter(os.path.exists, named))
    }


def _ask(program: str, document: Path, contents: Mapping[Path, str]) -> Resolved | None:
    """On a copy, because Quarto leaves files in a project that it inspects."""
    top, child = os.path.commonpath([path.parent for path in contents]), Child()
    copy, answer = child.folder / "copy", child.folder / "answer.json"
    written = {copy / path.relative_to(top): content for path, content in contents.items()}
    written[child.folder / "kernels" / "python3" / "kernel.json"] = json.dumps(_KERNEL)
    kernels = os.pathsep.join(filter(None, [os.environ.get("JUPYTER_PATH"), str(child.folder)]))
    try:
        for path, content in written.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
        child.start(
            [program, "inspect", copy / document.relative_to(top), answer],
            {"QUARTO_PYTHON": sys.executable, **os.environ, "JUPYTER_PATH": kernels},
            cwd=copy,
        )
        if child.wait(_SECONDS) == 0:
            return _resolved(json.loads(answer.read_bytes()))
    except (OSError, ValueError, LookupError):
        return None
    finally:
        child.stop()
    output = re.sub(r"\x1b\[[\d;]*m", "", child.take_output()).replace(str(copy), top)
    if _REFUSALS.search(output):
        said = output_tail(output.partition("Stack trace:")[0])
        raise ConfigError(f"Quarto refuses {document}. Fix what it says.{said}")
    return None


def _resolved(answer: Metadata) -> Resolved:
    formats = {}
    for name, parts in answer["formats"].items():
        formats[name] = deciding({key: parts[key] for key in ("execute", "metadata", "pandoc")})
        formats[name].pop("engine", None)
    # A document that its project doesn't render is described as a project of its own, with no file.
    project = mapping(answer.get("project"))
    is_member = mapping(project.get("files")).get("config")
    return Resolved(
        answer["engines"][0], formats, project["config"]["project"] if is_member else None
    )
