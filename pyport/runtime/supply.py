"""Add packages to a managed R: from conda-forge, or else built from their source."""

import contextlib
import hashlib
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyport.errors import SetupError, output_tail
from pyport.runtime import cache, managed, remotes, repository
from pyport.runtime.installation import Installation
from pyport.runtime.needs import BASE_PACKAGES, Needs
from pyport.sources.lock import installed_in, is_same_version, minor
from pyport.system.child import Child


class Supplier:
    """`installation` grows by a library for each package that is added."""

    def __init__(self, installation: Installation, needs: Needs) -> None:
        assert installation.prefix
        self.installation, self._needs, self._prefix = installation, needs, installation.prefix
        self._r_library = managed.library_of(self._prefix)
        self._building: set[str] = set()
        self._tried: set[str] = set()
        self._unusable: dict[str, SetupError] = {}  # repositories that are not waited for twice
        # What the project has restored stays, even where it departs from the lock.
        restored = needs.lock and needs.lock.restored_library(managed.version_of(installation))
        self._from_renv = installed_in(restored) if restored else {}

    def _held(self) -> dict[str, str]:
        libraries = (*self.installation.libraries, self._r_library)
        return {k: v for library in libraries[::-1] for k, v in installed_in(library).items()}

    def provide(self, name: str, version: str | None = None) -> None:
        held = self._held()
        if name in self._building or (name in held and _suits(held[name], version)):
            return
        self._check_spelling(name)
        others: list[str] = []
        source = self._from_repositories(name, version)
        if name not in held and not cache.is_ready(self._built(name, version, source)):
            try:
                prefix = managed.extend(self.installation, name, self._needs.versions)
            except managed.NotOnCondaForge as lack:
                own = minor(managed.version_of(self.installation))
                others = [other for other in lack.other_versions if other != own]
            else:
                self._add(prefix / "added", prefix)
                if name not in self._held() or _suits(self._held()[name], version):
                    return self._check_spelling(name)
        try:
            self._build(name, version, source)
        except SetupError as failure:
            wanted = f"{name} {version}" if version else name
            r_version = managed.version_of(self.installation)
            hint = f" conda-forge has it for R {others[0]}: use --r {others[0]}." if others else ""
            raise SetupError(
                f"conda-forge cannot supply the R package {wanted} for R {r_version}.{hint} "
                f"{failure}"
            ) from None

    def _check_spelling(self, name: str) -> None:
        if found := [own for own in self._held() if own != name and own.lower() == name.lower()]:
            raise SetupError(
                f"R has no package {name}; names are case-sensitive. Did you mean {found[0]}?"
            )

    def follow_lock(self) -> None:
        """Build the locked packages that conda-forge lacks. The report has those that fail."""
        locked = self._needs.lock.packages if self._needs.lock else {}
        for name in sorted(installed_in(self._r_library).keys() & locked.keys() - BASE_PACKAGES):
            self._try_as_locked(name)

    def provide_locked(self, name: str) -> None:
        """As the lock has it, if that can be had."""
        reasons = self._try_as_locked(name)
        try:
            self.provide(name)
        except SetupError as failure:
            raise SetupError("\n".join([str(failure), *reasons])) from None

    def _try_as_locked(self, name: str) -> list[str]:
        """Gives why its own sources, such as a commit, failed."""
        lock, version, reasons = self._needs.lock, self._needs.versions.get(name), list[str]()
        if name in self._building or name in self._tried or not version:
            return reasons
        self._tried.add(name)
        if lock and not self._needs.required.get(name):
            held = self._held().get(name)
            if name in self._from_renv or (held and not lock.packages[name].departure(held)):
                return reasons
            for source in remotes.sources_of(name, lock):
                try:
                    self._build(name, version, source)
                    return []
                except SetupError as failure:
                    reasons.append(f"{name} could not be had from {source.name}: {failure}")
                    cache.announce(reasons[-1])
        with contextlib.suppress(SetupError):
            self.provide(name, version)
        return reasons

    def _add(self, library: Path, prefix: Path | None = None) -> None:
        old = self.installation
        prefixes = (*old.extensions, prefix) if prefix else old.extensions
        self.installation = replace(old, libraries=(library, *old.libraries), extensions=prefixes)

    def _repositories(self, name: str) -> list[str]:
        """The user's choice, the one that the lock has it from, and then the lock's others."""
        lock = self._needs.lock
        own = lock.packages[name].repository if lock and name in lock.packages else None
        listed = filter(None, [self._needs.repository, own, *(lock.repositories if lock else ())])
        return [*dict.fromkeys(listed)] or [repository.default_repository(self._r_library.parent)]

    def _from_repositories(self, name: str, version: str | None) -> remotes.Source:
        addresses = self._repositories(name)

        def fetch(folder: Path) -> Path:
            lacking, failures = [], []
            for address in addresses:
                try:
                    if address in self._unusable:
                        raise self._unusable[address]
                    if repository.download(self.installation, address, name, version, folder):
                        return folder / name
                    lacking.append(address)
                except SetupError as failure:
                    failures.append(str(failure))
                    (folder / repository.ARCHIVE).unlink(missing_ok=True)
                    if isinstance(failure, repository.Unusable):
                        self._unusable[address] = failure
            lack = (
                f"Nor does {' or '.join(lacking)} have it. Check the spelling, set "
                "`repository`, or install it in your own R and use --r system."
            )
            raise SetupError("\n".join([lack] * bool(lacking) + failures))

        return remotes.Source(" or ".join(addresses), "\n".join(addresses), fetch)

    def _built(self, name: str, version: str | None, source: remotes.Source) -> Path:
        digest = hashlib.sha256(source.key.encode()).hexdigest()[:8]
        return self._prefix / "built" / f"{name}-{version or 'newest'}-{digest}"

    def _build(self, name: str, version: str | None, source: remotes.Source) -> None:
        library = self._built(name, version, source)
        with tempfile.TemporaryDirectory(prefix="pyport-") as folder:
            package = library / name
            if not cache.is_ready(library):
                cache.check_installing()
                package = source.fetch(Path(folder))
            self._building.add(name)
            try:
                for needed in repository.dependencies(package / "DESCRIPTION"):
                    self.provide_locked(needed)
            finally:
                self._building.remove(name)
            # Of a repository's archive only the DESCRIPTION has been unpacked.
            archive = Path(folder, repository.ARCHIVE)
            given = archive if archive.exists() else package
            cache.ensure(library, name, partial(self._compile, name, source.name, given, library))
        self._add(library)

    def _compile(self, name: str, origin: str, package: Path, library: Path, child: Child) -> None:
        cache.announce(f"building the R package {name} from {origin}, in {library}")
        library.mkdir()
        command = [str(self.installation.program), "CMD", "INSTALL", "--no-docs", "-l"]
        isolated = dict.fromkeys(
            ("R_PROFILE_USER", "R_ENVIRON_USER", "R_MAKEVARS_USER"), "/dev/null"
        )
        variables = self.installation.environment() | isolated
        child.start([*command, library, package], variables, cwd=child.folder)
        if child.wait(None) != 0 or name not in installed_in(library):
            raise SetupError(
                f"Building {name} from {origin} failed. Install it in your own R, and "
                f"use --r system.{output_tail(child.take_output(), 12)}"
            )


def _suits(held: str, wanted: str | None) -> bool:
    return wanted is None or is_same_version(held, wanted)
