"""Add packages to a managed R: from conda-forge, or else built from their source."""

import contextlib
import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path

from pyport.errors import SetupError, output_tail
from pyport.runtime import cache, managed, repository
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

    def _held(self) -> dict[str, str]:
        libraries = (*self.installation.libraries, self._r_library)
        return {k: v for library in libraries[::-1] for k, v in installed_in(library).items()}

    def provide(self, name: str, version: str | None = None) -> None:
        held = self._held()
        if name in self._building or (name in held and _suits(held[name], version)):
            return
        self._check_spelling(name)
        others: list[str] = []
        if name not in held and not cache.is_ready(self._built(name, version)):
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
            self._build(name, version)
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
        """Build the locked versions that conda-forge lacks. The report has those that fail."""
        locked = self._needs.lock.versions if self._needs.lock else {}
        restored = {name for path in self.installation.libraries for name in installed_in(path)}
        for name in sorted(installed_in(self._r_library).keys() & locked.keys() - BASE_PACKAGES):
            if not (self._needs.required.get(name) or name in restored):
                with contextlib.suppress(SetupError):
                    self.provide(name, locked[name])

    def provide_locked(self, name: str) -> None:
        """In the lock's version if that can be had."""
        with contextlib.suppress(SetupError):
            if version := self._needs.versions.get(name):
                self.provide(name, version)
        self.provide(name)

    def _add(self, library: Path, prefix: Path | None = None) -> None:
        old = self.installation
        prefixes = (*old.extensions, prefix) if prefix else old.extensions
        self.installation = replace(old, libraries=(library, *old.libraries), extensions=prefixes)

    @property
    def _repository(self) -> str:
        needs = self._needs
        chosen = needs.repository or (needs.lock and needs.lock.repository)
        return chosen or repository.default_repository(self._r_library.parent)

    def _built(self, name: str, version: str | None) -> Path:
        digest = hashlib.sha256(self._repository.encode()).hexdigest()[:8]
        return self._prefix / "built" / f"{name}-{version or 'newest'}-{digest}"

    def _build(self, name: str, version: str | None) -> None:
        library = self._built(name, version)
        with tempfile.TemporaryDirectory(prefix="pyport-") as folder:
            source = library if cache.is_ready(library) else Path(folder)
            if source != library:
                cache.check_installing()
                if not repository.download(
                    self.installation, self._repository, name, version, source
                ):
                    raise SetupError(
                        f"Nor does {self._repository} have it. Check the spelling, set "
                        "`repository`, or install it in your own R and use --r system."
                    )
            self._building.add(name)
            try:
                for needed in repository.dependencies(source / name / "DESCRIPTION"):
                    self.provide_locked(needed)
            finally:
                self._building.remove(name)
            archive = Path(folder, repository.ARCHIVE)
            cache.ensure(library, name, lambda child: self._compile(child, name, archive, library))
        self._add(library)

    def _compile(self, child: Child, name: str, archive: Path, library: Path) -> None:
        cache.announce(f"building the R package {name} from {self._repository}, in {library}")
        library.mkdir()
        command = [str(self.installation.program), "CMD", "INSTALL", "--no-docs", "-l"]
        isolated = dict.fromkeys(
            ("R_PROFILE_USER", "R_ENVIRON_USER", "R_MAKEVARS_USER"), "/dev/null"
        )
        variables = self.installation.environment() | isolated
        child.start([*command, library, archive], variables, cwd=child.folder)
        if child.wait(None) != 0:
            raise SetupError(
                f"Building {name} from {self._repository} failed. Install it in your own R, and "
                f"use --r system.{output_tail(child.take_output(), 12)}"
            )


def _suits(held: str, wanted: str | None) -> bool:
    return wanted is None or is_same_version(held, wanted)
