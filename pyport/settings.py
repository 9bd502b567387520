"""`[tool.pyport]` in pyproject.toml, with the environment and command-line options on top."""

import difflib
import math
import numbers
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyport.errors import ConfigError
from pyport.files import read_text
from pyport.package_settings import PACKAGE_RULES, PackageSettings
from pyport.system.host import host

MODES = ("live", "record", "replay", "verify")
OTHER_DATA = ("none", "similar", "hard")
DEFAULT_TIMEOUT = 300.0


@dataclass(frozen=True)
class Pairing:
    """How the results of two scripts are paired and judged."""

    map: Mapping[str, str] = field(default_factory=dict)
    only: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    strict: bool = False
    tolerances: Mapping[str, Any] = field(default_factory=dict)
    known: Mapping[str, Any] = field(default_factory=dict)
    complete: bool | None = None  # unless it is False, an incomplete run fails
    not_ported: Mapping[str, str] = field(default_factory=dict)

    def extended(self, more: "Pairing") -> "Pairing":
        return Pairing(
            {**self.map, **more.map},
            more.only or self.only,
            (*self.ignore, *more.ignore),
            self.strict or more.strict,
            {
                path: _combined(self.tolerances.get(path, {}), more.tolerances.get(path, {}))
                for path in {**self.tolerances, **more.tolerances}
            },
            {**self.known, **more.known},
            self.complete if more.complete is None else more.complete,
            {**self.not_ported, **more.not_ported},
        )

    def bounded(self, bounds: Mapping[str, float | None]) -> "Pairing":
        """With any of `bounds`, an rtol and an atol, in place of each result's own."""
        if not (given := {name: bound for name, bound in bounds.items() if bound is not None}):
            return self
        return self.extended(Pairing(tolerances=dict.fromkeys(self.tolerances, given)))


def _combined(first: Any, then: Any) -> dict[str, Any]:
    """Two sets of options for one result. A bare number is an rtol, and a bound ends `exact`."""
    first, then = (given if isinstance(given, dict) else {"rtol": given} for given in (first, then))
    return {**first, **({"exact": False} if then.keys() & {"rtol", "atol"} else {}), **then}


@dataclass(frozen=True)
class Script:
    """One side of a pair. Its files run in order, in one process, from `cwd` if that is given."""

    files: tuple[Path, ...]
    args: tuple[str, ...] = ()
    cwd: Path | None = None

    def __str__(self) -> str:
        return " + ".join(map(str, self.files))

    @property
    def home(self) -> Path:
        """The folder that places in its code are relative to."""
        return self.files[0].absolute().parent.resolve()

    @property
    def paths(self) -> list[Path]:
        return [file.absolute().parent.resolve() / file.name for file in self.files]

    @property
    def folder(self) -> Path:
        """Where it runs."""
        return self.cwd.resolve() if self.cwd else self.home


@dataclass(frozen=True)
class ScriptPair:
    r: Script
    python: Script
    pairing: Pairing = field(default_factory=Pairing)


@dataclass(frozen=True)
class Settings:
    root: Path
    r: str = "auto"
    packages: tuple[str, ...] = ()
    repository: str | None = None
    mode: str = "live"
    recordings: str = "fixtures/recordings"
    rtol: float | None = None
    atol: float | None = None
    timeout: float = DEFAULT_TIMEOUT
    source: tuple[str, ...] = ()
    collation: str = "C"
    rerun: bool | None = None  # unless the user says, only where a copy can contain the run
    own_draws: bool = False  # whether the port keeps its own random numbers
    search: float = 10.0
    pictures: bool = False  # whether a report will show the figures. It is no option of the user's
    other_data: str = "similar"
    budget: float = 300.0  # the seconds for runs on other data, and for those with R's values
    save_data: Path | None = None
    pairing: Pairing = field(default_factory=Pairing)
    pairs: tuple[ScriptPair, ...] = ()
    package: PackageSettings = field(default_factory=PackageSettings)
    package_pairing: Pairing = field(default_factory=Pairing)

    @property
    def recordings_folder(self) -> Path:
        return self.root / self.recordings

    def overridden(self, **options: Any) -> "Settings":
        return replace(self, **{key: value for key, value in options.items() if value is not None})


def load_settings(*starts: Path, root: Path | None = None, file: Path | None = None) -> Settings:
    """From the nearest `[tool.pyport]` in or above the first of `starts` that has one.

    A TOML `file` that has one goes first. Without any, the project is `root`, or else the first
    of `starts`.
    """
    folders = (folder for start in starts for folder in (start.resolve(), *start.resolve().parents))
    files = [file.resolve()] if file and file.suffix == ".toml" else []
    files += [folder / "pyproject.toml" for folder in folders]
    settings = Settings((root or starts[0]).resolve())
    for own in filter(Path.is_file, files):
        if (table := _read_table(own)) is not None:
            settings = _parse(table, own)
            break
    return settings.overridden(
        r=os.environ.get("PYPORT_R") or None,
        repository=os.environ.get("PYPORT_REPOSITORY") or None,
    )


def _read_table(path: Path) -> Any:
    # A file that doesn't mention pyport is none of its business, whatever state it is in.
    if b"pyport" not in path.read_bytes().replace(b"\0", b""):
        return None
    try:
        return tomllib.loads(read_text(path)).get("tool", {}).get("pyport")
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path} is not valid TOML: {error}.") from None


Rule = tuple[str, Callable[[Any], bool]]


def is_tolerance(value: Any) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and 0 <= value < math.inf


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value != ""


def _each(container: Any, valid: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: (
        type(value) is container and all(map(valid, value.values() if container is dict else value))
    )


_TEXT: Rule = ("text", _is_text)
_NAMES: Rule = ('a list of text, such as ["a", "b"]', _each(list, _is_text))
_TEXT_TABLE: Rule = ('a table of text, such as { "std.err" = "se" }', _each(dict, _is_text))
_TOLERANCE: Rule = ("a number that is not negative", is_tolerance)
_SWITCH: Rule = ("true or false", lambda value: isinstance(value, bool))
_PAIRING_RULES: dict[str, Rule] = {
    "map": _TEXT_TABLE,
    "only": _NAMES,
    "ignore": _NAMES,
    "strict": _SWITCH,
    "complete": _SWITCH,
    "not_ported": ('a table of reasons, such as { "plot(fit)" = "why" }', _each(dict, _is_text)),
    "tolerances": (
        "a table such as { fit = { rtol = 1e-6 } }",
        _each(dict, lambda value: isinstance(value, dict) or is_tolerance(value)),
    ),
    "known": (
        'a table such as { se = "why" } or { se = { reason = "why", max_diff = 0.01 } }',
        _each(dict, lambda value: isinstance(value, dict) or _is_text(value)),
    ),
}
_RULES: dict[str, Rule] = {
    "r": ('text, such as "4.4" or "system"', _is_text),
    "packages": _NAMES,
    "repository": _TEXT,
    "mode": (f"one of {', '.join(MODES)}", lambda value: value in MODES),
    "recordings": _TEXT,
    "rtol": _TOLERANCE,
    "atol": _TOLERANCE,
    "timeout": ("a positive number of seconds", lambda value: is_tolerance(value) and value > 0),
    "source": _NAMES,
    "collation": _TEXT,
    "rerun": _SWITCH,
    "own_draws": _SWITCH,
    "search": ("a number of seconds, or 0", is_tolerance),
    "package": ("a table", lambda value: isinstance(value, dict)),
    "other_data": (f"one of {', '.join(OTHER_DATA)}", lambda value: value in OTHER_DATA),
    "budget": ("a number of seconds", is_tolerance),
    "pairs": ("a list of tables", _each(list, lambda value: isinstance(value, dict))),
    **_PAIRING_RULES,
}
_FILES: Rule = (
    "a file or a list of files",
    lambda value: _is_text(value) or (value != [] and _NAMES[1](value)),
)
_ARGUMENTS: Rule = (
    'text or a list of text, such as ["--year", "2024"]',
    lambda value: isinstance(value, str) or _each(list, lambda item: isinstance(item, str))(value),
)
_PAIR_RULES = {
    "r": _FILES,
    "python": _FILES,
    "cwd": _TEXT,
    "r_args": _ARGUMENTS,
    "python_args": _ARGUMENTS,
    **_PAIRING_RULES,
}


def split_arguments(given: str | tuple[str, ...]) -> tuple[str, ...]:
    """As a shell would, but with nothing expanded."""
    try:
        return tuple(host.split_words(given)) if isinstance(given, str) else given
    except ValueError as error:
        raise ConfigError(f"Cannot split {given!r} into arguments: {error}.") from None


def _parse(table: Any, file: Path) -> Settings:
    root = file.parent
    values, pairing = _checked(table, _RULES, f"[tool.pyport] in {file}")
    pairs = []
    for entry in values.pop("pairs", ()):
        given, own = _checked(entry, _PAIR_RULES, f"[[tool.pyport.pairs]] in {file}")
        if not {"r", "python"} <= given.keys():
            raise ConfigError(f"Each [[tool.pyport.pairs]] in {file} needs both r and python.")
        pairs.append(ScriptPair(_script(given, "r", root), _script(given, "python", root), own))
    where = f"[tool.pyport.package] in {file}"
    given, own = _checked(values.get("package", {}), PACKAGE_RULES | _PAIRING_RULES, where)
    values |= {"package": PackageSettings(**given), "package_pairing": own}
    if "://" not in values.get("repository", "://"):
        values["repository"] = str(root / values["repository"])
    return Settings(root, **values, pairing=pairing, pairs=tuple(pairs))


def _script(given: dict[str, Any], side: str, root: Path) -> Script:
    names = [given[side]] if isinstance(given[side], str) else given[side]
    return Script(
        tuple(root / name for name in names),
        split_arguments(given.get(f"{side}_args", ())),
        root / given["cwd"] if "cwd" in given else None,
    )


def _checked(table: Any, rules: dict[str, Rule], where: str) -> tuple[dict[str, Any], Pairing]:
    if not isinstance(table, dict):
        raise ConfigError(f"{where} must be a table.")
    for key, value in table.items():
        if key not in rules:
            close = difflib.get_close_matches(key, rules, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"The keys are {', '.join(rules)}."
            raise ConfigError(f"{where} has the unknown key {key!r}. {hint}")
        expected, valid = rules[key]
        if not valid(value):
            raise ConfigError(f"{where}: {key} must be {expected}, not {value!r}.")
    values: dict[str, Any] = {
        key: tuple(item) if isinstance(item, list) else item for key, item in table.items()
    }
    pairing = Pairing(**{key: values.pop(key) for key in _PAIRING_RULES if key in values})
    return values, pairing
