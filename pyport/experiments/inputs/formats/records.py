"""JSON, and JSON Lines. A table is a list of records, or an object of equally long lists."""

import copy
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pyport.experiments.inputs.formats.objects import ObjectTable
from pyport.experiments.inputs.formats.table import Revision

_DEEPEST = 3  # a table may lie so far inside a document


class Records:
    def __init__(self, path: Path) -> None:
        text = path.read_text(encoding="utf-8-sig")
        self._is_lines = path.suffix.lower() != ".json"
        lines = filter(str.strip, text.split("\n"))
        self._document = [*map(json.loads, lines)] if self._is_lines else json.loads(text)
        self._indent = 2 if text.count("\n") > 1 else None
        self._held = {name: _table(part) for name, part in _parts(self._document)}
        self.tables = {name: held.table for name, held in self._held.items()}

    def write(self, revisions: Mapping[str, Revision], path: Path) -> None:
        document = copy.deepcopy(self._document)
        for name, part in [found for found in _parts(document) if found[0] in revisions]:
            held, revision = self._held[name], revisions[name]
            if isinstance(part, dict):
                part.update(zip(held.table.names, held.revised(revision), strict=True))
                continue
            rows = zip(revision.rows, zip(*held.revised(revision), strict=True), strict=True)
            part[:] = [_record(part[at], held.table.names, values) for at, values in rows]
        pieces, indent = (document, None) if self._is_lines else ([document], self._indent)
        lines = (json.dumps(piece, indent=indent, ensure_ascii=False) + "\n" for piece in pieces)
        path.write_text("".join(lines), encoding="utf-8")


def _parts(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and any(value) and all(isinstance(row, dict) for row in value):
        yield name, value
    elif isinstance(value, dict) and value:
        lengths = {len(part) if _is_column(part) else 0 for part in value.values()}
        if len(lengths) == 1 and 0 not in lengths:
            yield name, value
        elif depth < _DEEPEST:
            for key, part in value.items():
                yield from _parts(part, f"{name}.{key}" if name else key, depth + 1)


def _is_column(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(own, dict | list) for own in value)


def _table(part: Any) -> ObjectTable:
    if isinstance(part, dict):
        return ObjectTable([*part], [*part.values()])
    names = [*dict.fromkeys(name for row in part for name in row)]
    return ObjectTable(names, [[row.get(name) for row in part] for name in names])


def _record(old: dict[str, Any], names: Any, values: tuple[Any, ...]) -> dict[str, Any]:
    """A record with new values. A field that it lacked is added only if it now has a value."""
    given = zip(names, values, strict=True)
    return old | {name: value for name, value in given if name in old or value is not None}
