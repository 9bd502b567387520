"""A project's renv.lock, and how a run departs from it.

A package that is installed is known by its version, and by its origin if that is no repository:
"1.2.0", "1.2.0 (3f2a9c1…)" or "1.2.0 (local)". `described_package` in runtime/r/packages.R says
the same of one that is loaded.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyport.errors import ConfigError
from pyport.files import read_text
from pyport.sources.renv_paths import RenvPaths

PACKAGE_NAME = r"[A-Za-z][A-Za-z0-9.]*"
VERSION = r"\d+(?:[.-]\d+)+"
_COMMIT = re.compile(r"[0-9a-f]{7,40}")
_FORGES = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_REMOTES = (*_FORGES, "git", "git2r", "xgit", "local", "url")


@dataclass(frozen=True)
class Locked:
    """One package. `remote` is its kind of source, if that is no repository."""

    version: str
    repository: str | None = None
    remote: str | None = None
    address: str | None = None  # for git, or of a local source
    commit: str | None = None
    subfolder: str = ""
    hash: str | None = None

    def departure(self, held: str) -> str | None:
        """How an installed package is not this one."""
        version, _, origin = held.removesuffix(")").partition(" (")
        if self.commit and not (origin and self.commit[:7] == origin[:7]):
            found = f"at {origin[:7]}" if _COMMIT.fullmatch(origin) else "from no known commit"
            return f"is {version} {found}, not {self.version} at the commit {self.commit[:7]}"
        if not is_same_version(version, self.version):
            return f"is {version}, not {self.version}"
        return f"is not from its {self.remote} source" if self.remote and not origin else None


@dataclass(frozen=True)
class Lock:
    path: Path
    r_version: str
    packages: Mapping[str, Locked] = field(hash=False)
    repositories: tuple[str, ...]
    paths: RenvPaths

    @property
    def versions(self) -> dict[str, str]:
        return {name: package.version for name, package in self.packages.items()}

    def restored_library(self, r_version: str) -> Path | None:
        """What renv::restore() made for an R of this version."""
        libraries = self.paths.libraries(minor(r_version))
        # renv puts itself there before anything is restored.
        return next((path for path in libraries if installed_in(path).keys() - {"renv"}), None)

    def cached_libraries(self, r_version: str, is_conda: bool) -> Iterator[Path]:
        """One for each locked package that renv has in its cache."""
        caches = [*self.paths.caches(minor(r_version))]
        for name, package in self.packages.items():
            pattern = f"{name}/{package.version}/{package.hash or '*'}"
            suitable = [
                library
                for cache in caches
                for library in sorted(cache.glob(pattern))
                if (held := installed_in(library).get(name)) and not package.departure(held)
                # Compiled code is tied to the system libraries of the R that built it.
                if ("conda" in cache.name) == is_conda or not (library / name / "libs").exists()
            ]
            # With no hash to go by, two builds of one version may be two packages.
            yield from suitable[:1] if len({path.name for path in suitable}) == 1 else ()

    def departures(self, r_version: str, loaded: Mapping[str, str]) -> Iterator[str]:
        if r_version != self.r_version:
            yield f"R is {r_version}, not {self.r_version}"
        for name in (name for name, value in self.paths.variables.items() if not value):
            yield f"{name} was not followed, since .Rprofile computes it (set it in .Renviron)"
        for name, held in sorted(loaded.items()):
            if name not in self.packages:
                yield f"{name} {held} is not in it"
            elif departure := self.packages[name].departure(held):
                yield f"{name} {departure}"


def find_lock(folders: Iterable[Path], variables: Mapping[str, str]) -> Lock | None:
    """That of the first of `folders` that is a project with one. `variables` are renv's."""
    if variables.get("RENV_PATHS_LOCKFILE") == "":
        raise ConfigError(
            "Cannot tell which lock file renv uses: .Rprofile computes RENV_PATHS_LOCKFILE. "
            "Set it in .Renviron."
        )
    candidates = [RenvPaths(folder, variables) for folder in folders]
    found = [paths for paths in candidates if paths.lock_file.is_file()]
    # One that is named by its whole path is found from anywhere, so renv's folder decides.
    if same := [paths for paths in found if paths.lock_file == found[0].lock_file]:
        return read_lock(max(same, key=lambda paths: (paths.project / "renv").is_dir()))
    for paths in (paths for paths in candidates if paths.expects_lock):
        raise ConfigError(
            f"renv's lock file would be {paths.lock_file}, which doesn't exist. Write it with "
            "renv::snapshot(), or correct RENV_PATHS_LOCKFILE or renv's profile."
        )
    return None


def read_lock(paths: RenvPaths) -> Lock:
    path = Path(os.path.normpath(paths.lock_file))
    content = read_text(path)
    try:
        document = json.loads(content)
        r_version, records = document["R"]["Version"], document.get("Packages") or {}
        versions = {name: record["Version"] for name, record in records.items()}
        for name, version in [("R", r_version), *versions.items()]:
            if not (re.fullmatch(PACKAGE_NAME, name) and re.fullmatch(VERSION, version)):
                raise ValueError(f"{name!r} with the version {version!r}")
        listed = document["R"].get("Repositories", ())
        named = {entry.get("Name", at): str(entry["URL"]) for at, entry in enumerate(listed)}
        addresses = [str(entry["URL"]) for entry in listed]
        if override := paths.variables.get("RENV_CONFIG_REPOS_OVERRIDE"):
            named, addresses = {}, [re.sub(r"^\w+=", "", part) for part in override.split(";")]
        packages = {name: _locked(record, named) for name, record in records.items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        why = f"it has no {error}" if isinstance(error, KeyError) else error
        raise ConfigError(
            f"{path} is damaged: {why}. Restore it from version control, or write it again with "
            "renv::snapshot()."
        ) from None
    return Lock(path, r_version, packages, (*addresses,), paths)


def _locked(record: Mapping[str, Any], repositories: Mapping[str, str]) -> Locked:
    kinds = (str(record.get(key)).lower() for key in ("RemoteType", "Source"))
    remote = next((kind for kind in kinds if kind in _REMOTES), None)
    repository, address = record.get("Repository") or "", record.get("RemoteUrl")
    if remote in _FORGES and record.get("RemoteUsername") and record.get("RemoteRepo"):
        # The lock has the host of the forge's API.
        host = record.get("RemoteHost") or _FORGES[remote]
        host = re.sub(r"(?<![^/])api\.|(/api/v\d|/2\.0)?/?$", "", host)
        site = host if "://" in host else f"https://{host}"
        address = f"{site}/{record['RemoteUsername']}/{record['RemoteRepo']}.git"
    return Locked(
        version=record["Version"],
        repository=repository if "://" in repository else repositories.get(repository),
        remote=remote,
        address=address and str(address),
        commit=_commit_in(record),
        subfolder=str(record.get("RemoteSubdir") or ""),
        hash=record["Hash"] if re.fullmatch(r"\w+", record.get("Hash") or "") else None,
    )


def _commit_in(fields: Any) -> str | None:
    """For a package from a repository, some installers write its version in that field."""
    found = _COMMIT.fullmatch(str(fields.get("RemoteSha") or fields.get("GithubSHA1")).strip())
    return found[0] if found else None


def minor(r_version: str) -> str:
    return ".".join(r_version.split(".")[:2])


def is_same_version(one: str, other: str) -> bool:
    """R takes 1.7-16 and 1.7.16 for the same. Origins are not compared."""
    first, second = (re.findall(r"\d+", version.partition(" ")[0]) for version in (one, other))
    return [*map(int, first)] == [*map(int, second)]


def installed_in(library: Path) -> dict[str, str]:
    """The version and the origin of each package in an R library."""
    found = {path.parent.name: described_by(path) for path in library.glob("*/DESCRIPTION")}
    return {name: described for name, described in found.items() if described}


def described_by(description: Path) -> str:
    """Empty if it has no version."""
    wanted = rb"(?m)^(Version|RemoteSha|GithubSHA1|RemoteType):\s*(\S+)"
    pairs = re.findall(wanted, description.read_bytes())
    fields = {name.decode(): value.decode(errors="replace") for name, value in pairs}
    remote = fields.get("RemoteType", "").lower()
    origin = _commit_in(fields) or (remote in _REMOTES and remote)
    version = fields.get("Version", "")
    return f"{version} ({origin})" if version and origin else version
