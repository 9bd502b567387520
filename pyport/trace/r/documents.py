"""What R is told of a document, and what a recording must know of it."""

from collections.abc import Iterator

from pyport.settings import Script
from pyport.sources.digests import bytes_digest
from pyport.sources.documents.rendering import Rendering
from pyport.sources.documents.text import chunk_languages, metadata_blocks
from pyport.sources.notebooks import DOCUMENTS
from pyport.values.tree import Node, integers, record, text


def document_request(document: Rendering, script: Script) -> Node:
    import yaml

    lines, options = document.lines, {**document.options}
    # A folder that the user has chosen goes before one that the header computes.
    options["computes_folder"] = options.get("computes_folder") and script.folder == document.folder
    origins = {
        "file": text(str(line.path) for line in lines),
        "line": integers([line.number for line in lines]),
    }
    return record(
        {
            "lines": text(line.text for line in lines),
            "origins": record(origins),
            "options": text([yaml.safe_dump(options)]),
        }
    )


def document_context(document: Rendering) -> Iterator[str]:
    """Yield what affects a document's run and is in no file's digest, such as its profile."""
    if profile := document.variables.get("QUARTO_PROFILE"):
        yield f"under the profile {profile}"
    if document.path.suffix.lower() != ".qmd":
        return
    # The digest of a document passes over what looks like prose: options after its header, and
    # code that stands bare because a chunk elsewhere includes it.
    unseen, opened_in = metadata_blocks(document.text)[1:], None
    for line in document.lines:
        if line.text.lstrip("\t >").startswith("```"):
            opened_in = line.path if chunk_languages(line.text) else None
        elif opened_in not in (None, line.path) and line.path.suffix.lower() in DOCUMENTS:
            unseen.append(line.text)
    if unseen:
        yield f"including {bytes_digest(chr(10).join(unseen).encode())[:23]}"
