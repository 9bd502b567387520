"""The options under which Quarto runs a document, for each format that it renders."""

from dataclasses import dataclass
from pathlib import Path

from pyport.sources.documents.metadata import (
    Metadata,
    Reader,
    mapping,
    merged,
    parsed,
    rebased,
    spellings,
    with_format_table,
)
from pyport.sources.documents.quarto_project import Project, extension
from pyport.sources.documents.text import chunk_languages, header_of, metadata_blocks

DEFAULTS: Metadata = {"eval": True, "error": False}
SHOWN = "ipynb-shell-interactivity"
# These may stand under `execute:` or by themselves.
_EXECUTE = ("eval", "error", "enabled", "engine", SHOWN)
_OTHERS = ("to", "knitr", "r-options", "server")
# Pandoc's writer for each format of Quarto's own.
_WRITERS = {"dashboard": "html", "email": "html", "gfm": "commonmark", "md": "markdown_strict"} | {
    name: name
    for names in (
        "html html4 html5 revealjs slidy s5 dzslides slideous epub epub2 epub3",
        "pdf latex beamer context typst docx odt pptx rtf",
        "markdown commonmark ipynb jats asciidoc rst org plain",
    )
    for name in names.split()
}


@dataclass(frozen=True)
class Resolved:
    """`settings` are those under `project:`, or None for a document that is rendered alone."""

    engine: str
    formats: dict[str, Metadata]
    settings: Metadata | None
    unknown: tuple[str, ...] = ()  # what only Quarto itself could say


def deciding(options: Metadata) -> Metadata:
    """Of a format's options, those that bear on what its code does."""
    found: Metadata = {}
    for key, value in options.items():
        if key == "execute":
            own = {"enabled": value} if isinstance(value, bool) else mapping(value)
            found |= {name: own[name] for name in _EXECUTE if name in own}
        elif key in ("metadata", "pandoc"):
            found |= {name: own for name, own in mapping(value).items() if name in _OTHERS}
        elif key in (*_EXECUTE, *_OTHERS):
            found[key] = value
    return {key: value for key, value in found.items() if value is not None}


def resolve(
    document: Path, text: str, project: Project | None, chosen: str | None, reader: Reader
) -> Resolved:
    """The header goes over its folders' metadata, and that over the project's, formats and all.

    `project` is one that has the document, and `chosen` a format that was asked for.
    """
    root, folder = project.root if project else document.parent, document.parent
    own = with_format_table(parsed("\n".join(metadata_blocks(text)), document))
    shared = rebased(project.config, root, folder) if project else {}
    of_folders = _of_folders(root, folder, reader)
    is_book = project is not None and project.settings.get("type") == "book"
    names = [] if is_book else [*_format_names(own), *_format_names(of_folders)]
    layers = [reader.with_metadata_files(layer, folder) for layer in (shared, of_folders, own)]
    formats, unknown = {}, []
    for name in [chosen] if chosen else names or _format_names(shared) or ["html"]:
        base, contributed = _format_named(name, root, folder, reader)
        unknown += [f"the format {name!r}"] * (base not in _WRITERS)
        defaults = {**DEFAULTS, "to": _WRITERS.get(base)}
        defaults |= {SHOWN: "all"} if base == "dashboard" else {}
        parts = [
            part
            for layer in layers
            for part in (layer, mapping(mapping(layer.get("format")).get(name)))
        ]
        formats[name] = merged(*map(deciding, (defaults, contributed, *parts)))
        formats[name].pop("engine", None)
    settings = project.settings if project else None
    return Resolved(_engine(document, text), formats, settings, (*unknown,))


def _format_names(metadata: Metadata) -> list[str]:
    formats = mapping(metadata.get("format"))
    return [str(name) for name, own in formats.items() if own is not None and own is not False]


def _of_folders(root: Path, folder: Path, reader: Reader) -> Metadata:
    """The root's own `_metadata.yml` holds only for the documents that are right beside it."""
    below = [above for above in (folder, *folder.parents) if root in above.parents]
    files = {own: reader.first(spellings(own, "_metadata")) for own in below[::-1] or [root]}
    return merged(*(with_format_table(rebased(files[own], own, folder)) for own in files))


def _format_named(name: str, root: Path, folder: Path, reader: Reader) -> tuple[str, Metadata]:
    """Its base, and what its extension sets: `journal-pdf+smart` is `pdf`, from `journal`."""
    plain = name.partition("+")[0]
    maker, _, base = plain.rpartition("-")
    if not maker:
        return base, {}
    formats = mapping(extension(maker, folder, root, reader).get("formats"))
    options = merged(mapping(formats.get("common")), mapping(formats.get(base)))
    is_known = base in formats and options.keys().isdisjoint(("metadata-file", "metadata-files"))
    return base if is_known else plain, options


def _engine(document: Path, text: str) -> str:
    """Only the document's own header can choose it."""
    if document.suffix.lower() == ".rmd":
        return "knitr"
    header, languages = parsed(header_of(text), document), chunk_languages(text)
    named = deciding(header).get("engine")
    for engine in ("knitr", "jupyter", "markdown"):
        if header.get(engine) not in (None, False) or named == engine:
            return engine
    if isinstance(named, str):
        return named
    return "knitr" if "r" in languages else "jupyter" if "python" in languages else "markdown"
