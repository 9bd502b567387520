"""Decide which R a choice such as `auto`, `system`, `4.4` or a path stands for."""

import os
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from pyport.errors import SetupError
from pyport.runtime import cache, managed, own_r
from pyport.runtime.installation import Installation
from pyport.runtime.needs import Needs
from pyport.runtime.supply import Supplier
from pyport.sources.lock import installed_in, minor
from pyport.system.host import host

Choice = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Plan:
    """The user's own R, or else a managed one of the first of `versions` that can be had.

    Making a plan installs nothing.
    """

    needs: Needs
    reason: str
    own: own_r.OwnR | None = None
    versions: tuple[str, ...] = (managed.DEFAULT_VERSION,)
    is_auto: bool = False

    def ready(self) -> Installation | None:
        try:
            with cache.installing_nothing():
                return self.carry_out()
        except cache.NotInstalled:
            return None

    def carry_out(self) -> Installation:
        needs = self.needs
        if self.own:
            libraries = _from_renv(needs, self.own.dotted, self.own.is_conda)
            return replace(self.own.installation(), libraries=libraries)
        found = self._managed(self.versions[0])
        if self._restored(self.versions[0]) != self._restored(version := managed.version_of(found)):
            found = self._managed(version)
        supplier = Supplier(replace(found, libraries=_from_renv(needs, version, True)), needs)
        for name, wanted in needs.required.items():
            if wanted:
                supplier.provide(name, wanted)
            else:
                supplier.provide_locked(name)
        supplier.follow_lock()
        return supplier.installation

    def _restored(self, version: str) -> Path | None:
        return self.needs.lock.restored_library(version) if self.needs.lock else None

    def _managed(self, version: str) -> Installation:
        restored = installed_in(library) if (library := self._restored(version)) else {}
        names = [name for name in self.needs.names if name not in restored]
        return managed.install(self.versions, names, self.needs.versions)


def _from_renv(needs: Needs, version: str, is_conda: bool) -> tuple[Path, ...]:
    """The project's restored library, or else what renv's cache has of its packages."""
    if not (lock := needs.lock):
        return ()
    restored = lock.restored_library(version)
    return (restored,) if restored else (*lock.cached_libraries(version, is_conda),)


def _with_renvs(found: own_r.OwnR, needs: Needs) -> own_r.OwnR:
    libraries = _from_renv(needs, found.dotted, found.is_conda)
    held = {name: own for library in libraries for name, own in installed_in(library).items()}
    return replace(found, packages={**found.packages, **held})


def plan(choice: Choice, needs: Needs) -> Plan:
    if not host.can_run_r:
        raise SetupError(
            "Running R needs Linux, macOS or WSL. Record there, with --mode record, and replay "
            "here with --mode replay. For pytest the option is --r-mode."
        )
    choice = str(choice or os.environ.get("PYPORT_R") or "auto")
    if re.fullmatch(r"\d+(\.\d+){1,2}", choice):
        return Plan(needs, f"R {choice} was asked for", versions=(choice,))
    if choice == "auto":
        try:
            found = _usable(_on_path(), needs, needs.names)
            _check_lock(found, needs)
            return Plan(needs, "the R on PATH has what is needed", found, is_auto=True)
        except SetupError as unsuitable:
            return managed_plan(needs, str(unsuitable).split(". ")[0])
    program = _on_path() if choice == "system" else _program_in(Path(choice).expanduser())
    return Plan(needs, f"{choice} was asked for", _usable(program, needs, [*needs.required]))


def managed_plan(needs: Needs, reason: str) -> Plan:
    locked = managed.nearest_versions(needs.lock.r_version) if needs.lock else ()
    return Plan(needs, reason, versions=locked or (managed.DEFAULT_VERSION,))


def _usable(program: Path, needs: Needs, names: list[str]) -> own_r.OwnR:
    found = _with_renvs(own_r.probe(program, names), needs)
    if problem := found.problem({name: needs.required.get(name) for name in names}):
        raise SetupError(problem)
    return found


def _check_lock(found: own_r.OwnR, needs: Needs) -> None:
    if not (lock := needs.lock):
        return
    if minor(found.dotted) != minor(lock.r_version):
        raise SetupError(f"The R on PATH is {found.dotted}, and {lock.path} has {lock.r_version}.")
    if lock.restored_library(found.dotted):
        return
    held = _with_renvs(own_r.probe(found.program, [*lock.packages]), needs).packages
    if other := [name for name in held if lock.packages[name].departure(held[name])]:
        raise SetupError(f"The R on PATH has another {other[0]} than {lock.path}.")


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
