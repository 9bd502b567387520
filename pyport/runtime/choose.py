"""Decide which R a choice such as `auto`, `system`, `4.4` or a path stands for."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyport.errors import ConfigError, SetupError
from pyport.runtime import managed, own_r
from pyport.runtime.installation import Installation


@dataclass(frozen=True)
class Plan:
    """The user's own R, or else a managed one of `version`. Making a plan installs nothing."""

    packages: tuple[str, ...]
    reason: str
    own: own_r.OwnR | None = None
    version: str = managed.DEFAULT_VERSION

    def ready(self) -> Installation | None:
        if self.own:
            return self.own.installation(install=False)
        return managed.installed(self.version, self.packages)

    def carry_out(self) -> Installation:
        found = self.own.installation() if self.own else self.ready()
        return found or managed.install(self.version, self.packages)


def check_package_names(packages: Sequence[str]) -> tuple[str, ...]:
    if isinstance(packages, str):
        raise ConfigError(f"packages must be a list of names, such as [{packages!r}].")
    for name in packages:
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9.]*", name):
            raise ConfigError(f"packages: {name!r} is not the name of an R package.")
    return tuple(dict.fromkeys(packages))


def plan(choice: str | os.PathLike[str] | None, packages: Sequence[str]) -> Plan:
    choice = str(choice or os.environ.get("PYPORT_R") or "auto")
    needed = check_package_names(packages)
    if re.fullmatch(r"\d+(\.\d+){1,2}", choice):
        return Plan(needed, f"R {choice} was asked for", version=choice)
    if choice == "auto":
        try:
            return Plan(needed, "the R on PATH has what is needed", _usable(_on_path(), needed))
        except SetupError as unsuitable:
            return Plan(needed, str(unsuitable).split(". ")[0])
    program = _on_path() if choice == "system" else _program_in(Path(choice).expanduser())
    return Plan(needed, f"{choice} was asked for", _usable(program, needed))


def _usable(program: Path, packages: Sequence[str]) -> own_r.OwnR:
    found = own_r.probe(program, packages)
    if problem := found.problem():
        raise SetupError(problem)
    return found


def _on_path() -> Path:
    if program := shutil.which("R"):
        return Path(program).absolute()
    raise SetupError("There is no R on PATH. Install one, or let pyport do so: --r auto.")


def _program_in(place: Path) -> Path:
    for program in (place / "bin" / "R", place):
        if program.name == "R" and program.is_file():
            return program.absolute()
    raise SetupError(
        f"{str(place)!r} is no R home: it has no bin/R. Give auto, system, a version such as "
        f"{managed.DEFAULT_VERSION}, or the folder that `R RHOME` prints."
    )
