"""YAML as Quarto reads and merges it."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pyport.errors import ConfigError
from pyport.files import read_text
from pyport.system.paths import relative

Metadata = dict[str, Any]
_PATHS = ("metadata-file", "metadata-files", "knitr", "r-options")
_TAG = "tag:yaml.org,2002:"


@cache
def _loader() -> Any:
    """YAML 1.2, in which `no` and dates are text. A tagged value, such as `!expr`, is not run."""
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    Loader.yaml_implicit_resolvers = {
        first: [(tag, form) for tag, form in forms if not tag.endswith(("bool", "timestamp"))]
        for first, forms in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    Loader.add_implicit_resolver(
        f"{_TAG}bool", re.compile(r"(true|True|TRUE|false|False|FALSE)$"), [*"tTfF"]
    )
    Loader.add_implicit_resolver(
        f"{_TAG}float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), [*"-+0123456789"]
    )
    Loader.add_multi_constructor(
        "!", lambda _, tag, node: {"tag": f"!{tag}", "value": str(node.value)}
    )
    return Loader


def parsed(text: str, place: str | Path) -> Metadata:
    import yaml

    try:
        return mapping(yaml.load(text, _loader()))
    except yaml.YAMLError as error:
        why = getattr(error, "problem", error)
        raise ConfigError(
            f"The options at {place} are not valid YAML: {why}. Write them as `name: value`."
        ) from None


def mapping(value: Any) -> Metadata:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)


def merged(*layers: Metadata) -> Metadata:
    """Later ones win, key by key at any depth, but lists are joined."""
    result: Metadata = {}
    for key, new in (item for layer in layers for item in layer.items()):
        old = result.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            new = merged(old, new)
        elif old and (isinstance(old, list) or isinstance(new, list)):
            new = [*listed(old), *(part for part in listed(new or None) if part not in listed(old))]
        result[key] = new
    return result


class Reader:
    """Reads the files that decide a run, and remembers which they were."""

    def __init__(self) -> None:
        self.files: dict[Path, Metadata] = {}

    def text(self, path: Path) -> str:
        """Empty if there is no such file."""
        if not path.is_file():
            return ""
        self.files.setdefault(path, {})
        return read_text(path)

    def first(self, paths: Iterable[Path]) -> Metadata:
        """Of the first that exists."""
        for path in filter(Path.is_file, paths):
            self.files[path] = parsed(self.text(path), path)
            return self.files[path]
        return {}

    def with_metadata_files(self, metadata: Metadata, folder: Path) -> Metadata:
        """Those that it names go over it. Quarto passes over one that is missing."""
        own = {k: v for k, v in metadata.items() if k not in ("metadata-file", "metadata-files")}
        names = strings_in([metadata.get("metadata-file"), metadata.get("metadata-files")])
        named = (self.first([(folder / name).resolve()]) for name in names)
        return merged(*map(with_format_table, (own, *named)))


def rebased(value: Any, folder: Path, onto: Path, holds_paths: bool = False) -> Any:
    """The options of `folder`, with the paths in them as they are from the folder `onto`."""
    if isinstance(value, dict):
        return {k: rebased(v, folder, onto, holds_paths or k in _PATHS) for k, v in value.items()}
    if isinstance(value, list):
        return [rebased(part, folder, onto, holds_paths) for part in value]
    is_path = holds_paths and value and isinstance(value, str) and not os.path.isabs(value)
    return relative(folder / value, onto) if is_path and os.path.exists(folder / value) else value


def with_format_table(metadata: Metadata) -> Metadata:
    """With `format: pdf` and `pdf: default` both spelled `format: {pdf: {}}`."""
    if not (given := metadata.get("format")):
        return metadata
    formats = given if isinstance(given, dict) else dict.fromkeys(strings_in(given), True)
    table = {name: mapping(own) if own else own for name, own in formats.items()}
    return {**metadata, "format": table}


def spellings(folder: Path, stem: str, ending: str = "") -> list[Path]:
    return [folder / f"{stem}.{suffix}{ending}" for suffix in ("yml", "yaml")]
