"""The variables in a Quarto project's `_environment` files."""

import os
import re
from pathlib import Path

from pyport.errors import ConfigError
from pyport.sources.documents.metadata import Reader

_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export\s+)?(?P<name>[A-Za-z_]\w*)[ \t]*=[ \t]*
    (?: '\n?(?P<literal>[^']*?)\n?' | "\n?(?P<escaped>[^"]*?)\n?" | (?P<bare>[^\n#]*) )""",
    re.VERBOSE | re.MULTILINE,
)
_REFERENCE = re.compile(r"\$\{(\w+)(?::-(.+))?\}|(?<!\\)\$(\w+)(?::-(.+))?")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def project_variables(root: Path, profiles: list[str], reader: Reader) -> dict[str, str]:
    """Those that are not set already. The local file goes first, and then each profile's."""
    known = {**os.environ, "QUARTO_PROFILE": ",".join(profiles)}
    for ending in (".local", *(f"-{profile}" for profile in profiles), ""):
        known = {**variables_in(root / f"_environment{ending}", known, reader), **known}
    added = {name: value for name, value in known.items() if name not in os.environ}
    return {**added, "QUARTO_PROFILE": known["QUARTO_PROFILE"]}


def variables_in(path: Path, known: dict[str, str], reader: Reader) -> dict[str, str]:
    """A value with no quotes may refer to others, of this file or else of `known`."""
    assignments = {found["name"]: found for found in _ASSIGNMENT.finditer(reader.text(path))}
    written = {name: _value(found) for name, found in assignments.items()}

    def filled(value: str, within: tuple[str, ...]) -> str:
        def replacement(reference: re.Match[str]) -> str:
            name, default = reference[1] or reference[3], reference[2] or reference[4]
            found = written.get(name, known.get(name, default))
            if found is None or name in within:
                why = "is not set" if found is None else "refers to itself"
                raise ConfigError(f"{path} uses ${name}, which {why}. Give it a value.")
            return filled(found, (*within, name))

        return _REFERENCE.sub(replacement, value)

    return {
        name: filled(value, (name,)) if assignments[name]["bare"] else value
        for name, value in written.items()
    }


def _value(found: re.Match[str]) -> str:
    if found["escaped"] is not None:
        return re.sub(r"\\([nrt])", lambda escape: _ESCAPES[escape[1]], found["escaped"])
    return found["bare"].strip() if found["literal"] is None else found["literal"]
