"""A Quarto project: its settings under the active profiles, its extensions, and its documents."""

import fnmatch
import os
import re
from dataclasses import dataclass
from pathlib import Path

from pyport.sources.documents.environment import project_variables, variables_in
from pyport.sources.documents.metadata import (
    Metadata,
    Reader,
    listed,
    mapping,
    merged,
    spellings,
    strings_in,
    with_format_table,
)

_OWN_TYPES = ("default", "website", "book", "manuscript")
_WILDCARD = re.compile(r"(\*\*/|\*\*|[*?]|\{[\w ,.-]*\}|\[[\w-]+\])")
_NEVER_RENDERED = re.compile(r"(^|/)([_.]|README\.[Rrq]md$|(renv|packrat|rsconnect|venv|env)/)")


@dataclass(frozen=True)
class Project:
    """`unknown` is what only Quarto itself could say of it."""

    root: Path
    config: Metadata
    variables: dict[str, str]
    unknown: tuple[str, ...]

    @property
    def settings(self) -> Metadata:
        return mapping(self.config.get("project"))

    def has(self, document: Path) -> bool:
        """Quarto renders any other document in its folder as if there were no project."""
        name = document.relative_to(self.root).as_posix()
        if _NEVER_RENDERED.search(name):
            return False
        if self.settings.get("type") == "book":
            return name in map(os.path.normpath, strings_in(self.config.get("book")))
        patterns = [*strings_in(self.settings.get("render"))]
        matching = [pattern for pattern in patterns if _matches(pattern, name)]
        return not patterns or (bool(matching) and not any(p.startswith("!") for p in matching))


def _matches(pattern: str, name: str) -> bool:
    """A pattern with a wildcard or a `!` holds in any folder, unless it starts at the root."""
    bare = pattern.removeprefix("!")
    is_anywhere = bool(re.search(r"[*?!{[]", pattern)) and not bare.startswith(("/", "./"))
    parts = _WILDCARD.split(os.path.normpath(bare).strip("/"))
    form = "".join(_form_of(part) if at % 2 else re.escape(part) for at, part in enumerate(parts))
    return parts == ["."] or bool(re.fullmatch(f"{'(.*/)?' * is_anywhere}{form}(/.*)?", name))


def _form_of(wildcard: str) -> str:
    if wildcard.startswith("{"):
        return f"({'|'.join(map(re.escape, wildcard[1:-1].split(',')))})"
    if wildcard.startswith("["):
        return fnmatch.translate(wildcard).removesuffix(r"\Z").removesuffix(r"\z")
    return {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}[wildcard]


def project_above(document: Path, reader: Reader) -> Project | None:
    marked = (f for f in document.parents if any(map(Path.is_file, spellings(f, "_quarto"))))
    if not (root := next(marked, None)):
        return None
    config = reader.with_metadata_files(reader.first(spellings(root, "_quarto")), root)
    unknown = []
    if (kind := str(mapping(config.get("project")).get("type", "default"))) not in _OWN_TYPES:
        given = mapping(extension(kind, root, root, reader).get("project"))
        unknown += [f"the project type {kind!r}"] * (not given)
        base = {"type": mapping(given.get("project")).get("type", "default")}
        config = merged(with_format_table(given), config, {"project": base})
    local = reader.first(spellings(root, "_quarto", ".local"))
    profiles = _profiles(root, config, local, reader)
    layers = [reader.first(spellings(root, f"_quarto-{name}")) for name in profiles[::-1]]
    config = merged(config, *map(with_format_table, (*layers, local)))
    patterns = strings_in(mapping(config.get("project")).get("render"))
    intricate = (p for p in patterns if re.search(r"[\[{(]", _WILDCARD.sub("", p)))
    unknown += [f"the pattern {pattern!r} under `render`" for pattern in intricate]
    unknown += ["the project's `engines`"] * bool(config.get("engines"))
    return Project(root, config, project_variables(root, profiles, reader), (*unknown,))


def _profiles(root: Path, config: Metadata, local: Metadata, reader: Reader) -> list[str]:
    """The active ones, the strongest first."""
    declared = mapping(config.get("profile"))
    files = (root / name for name in ("_environment.local", "_environment"))
    choices = [
        os.environ.get("QUARTO_PROFILE"),
        *(variables_in(file, {**os.environ}, reader).get("QUARTO_PROFILE") for file in files),
        *(
            ",".join(map(str, listed(mapping(c.get("profile")).get("default"))))
            for c in (local, config)
        ),
    ]
    active = re.findall(r"[^ ,]+", next(filter(None, choices), ""))
    groups = listed(declared.get("group"))
    for group in groups if all(isinstance(group, list) for group in groups) else [groups]:
        if not any(name in active for name in group):
            active += map(str, group[:1])
    return active


def _extension_files(folder: Path) -> list[Path]:
    found = (folder.glob(f"_extensions/{depth}/_extension.y*ml") for depth in ("*", "*/*"))
    return [file for files in found for file in sorted(files)]


def extension(name: str, start: Path, root: Path, reader: Reader) -> Metadata:
    """What the nearest extension of this name contributes, from `start` up to `root`."""
    folders = (folder for folder in (start, *start.parents) if folder.is_relative_to(root))
    files = (file for folder in folders for file in _extension_files(folder))
    found = reader.first(file for file in files if file.parent.match(name))
    return mapping(found.get("contributes"))


def settings_from_extensions(root: Path, reader: Reader) -> Metadata:
    """Any extension that is installed in a project may overrule its `project:`."""
    found = []
    for file in _extension_files(root):
        contributed = mapping(Reader().first([file]).get("contributes"))
        if settings := mapping(mapping(contributed.get("metadata")).get("project")):
            reader.first([file])
            found.append(settings)
    return merged(*found)
