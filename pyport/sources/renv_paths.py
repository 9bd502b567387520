"""Where renv keeps a project's lock file and library, and its own cache and cellar."""

import contextlib
import hashlib
import os
import platform
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pyport.files import read_text
from pyport.system.host import host

LOCK_FILE = "renv.lock"
_IN_RENVIRON = re.compile(r"(?m)^[ \t]*(\w+)[ \t]*=[ \t]*(.*?)[ \t]*$")
_REFERENCE = re.compile(r"\$\{(\w+)(?::?-([^{}]*))?\}")
_IN_RPROFILE = re.compile(r"""\b(RENV_\w+)["'`]?\s*=\s*(?:(["'])([^"'\\]*)\2(?=\s*[,)]))?""")


def renv_variables(environ: Path | None, profile: Path | None) -> dict[str, str]:
    """As R would have them when renv starts. One that only R could compute is empty."""
    known, computed = {**os.environ}, []
    environ = environ or Path(os.environ.get("R_ENVIRON_USER") or "~/.Renviron").expanduser()
    text = read_text(environ, "replace") if os.path.isfile(environ) else ""
    for name, value in _IN_RENVIRON.findall(text):
        filled = _REFERENCE.sub(lambda found: known.get(found[1]) or found[2] or "", value)
        known[name] = re.sub(r"""^(["'])(.*)\1$""", r"\2", filled)
    code = re.sub(r"(?m)^\s*#.*", "", read_text(profile, "replace")) if profile else ""
    for name, quote, value in _IN_RPROFILE.findall(code) if "Sys.setenv" in code else ():
        if quote:
            known[name] = value
        elif name.startswith(("RENV_PATHS_", "RENV_PROFILE")):
            computed.append(name)
    found = {k: value for k, value in known.items() if k.startswith("RENV_") and value}
    # The user may have given its value in the environment, for this very reason.
    return {**dict.fromkeys(computed, ""), **found}


@dataclass(frozen=True)
class RenvPaths:
    project: Path
    variables: Mapping[str, str] = field(hash=False)

    def _given(self, name: str) -> list[Path]:
        value = self.variables.get(f"RENV_PATHS_{name}", "")
        parts = re.split("[;:]", value) if name in ("CACHE", "CELLAR", "LOCAL") else [value]
        return [self.project / os.path.expanduser(part) for part in parts if part]

    @property
    def _top(self) -> Path:
        return next(iter(self._given("RENV")), self.project / "renv")

    @property
    def _profile(self) -> str:
        """What the active profile adds to a path."""
        file = self._top / "profile"
        chosen = read_text(file).strip() if file.is_file() else ""
        name = self.variables.get("RENV_PROFILE") or chosen
        return "" if name in ("", "default") else f"profiles/{name}/renv"

    @property
    def lock_file(self) -> Path:
        for given in self._given("LOCKFILE"):
            is_folder = self.variables["RENV_PATHS_LOCKFILE"].endswith("/")
            return given / LOCK_FILE if is_folder else given
        return (self._top / self._profile).parent / LOCK_FILE

    @property
    def expects_lock(self) -> bool:
        """Whether the user has said where it is."""
        return bool(self._given("LOCKFILE") or (self._profile and self._top.is_dir()))

    def libraries(self, r_minor: str) -> Iterator[Path]:
        """Where the project's library may be for this R, on this kind of machine."""
        digest = hashlib.md5(os.fsencode(self.project) + b"\n", usedforsecurity=False).hexdigest()
        own = f"{self.project.name}-{digest[:8]}"
        tops = [given / self._profile for given in self._given("LIBRARY")]
        tops = tops or [given / self._profile / own for given in self._given("LIBRARY_ROOT")]
        # That of a project which is a package lies outside it.
        outside = _user_folder() / "library" / self._profile / own
        for top in tops or [self._top / self._profile / "library", outside]:
            yield from self._for_this_machine(top, r_minor, any_system=True)

    def caches(self, r_minor: str) -> Iterator[Path]:
        """Each has a library at `package/version/hash`. Other systems may share them."""
        for cache in self._given("CACHE") or [self._root / "cache"]:
            yield from self._for_this_machine(cache / "v5", r_minor, any_system=False)

    def in_cellar(self, name: str, version: str) -> Path | None:
        cellars = [self._top / "cellar", *(self._given("CELLAR") or [self._root / "cellar"])]
        cellars += [self._top / "local", *self._given("LOCAL")]  # as the cellar was once called
        folders = (folder for cellar in cellars for folder in (cellar, cellar / name))
        return next(filter(Path.is_file, (f / f"{name}_{version}.tar.gz" for f in folders)), None)

    @property
    def _root(self) -> Path:
        return next(iter(self._given("ROOT")), _user_folder())

    def _for_this_machine(self, top: Path, r_minor: str, any_system: bool) -> Iterator[Path]:
        chosen = self.variables.get("RENV_PATHS_PREFIX")
        systems = [top / prefix for prefix in ([chosen] if chosen else [_system_prefix(), ""])]
        systems += sorted(top.glob("*")) if any_system and not chosen else []
        machine, kind = platform.machine().replace("arm64", "aarch64"), platform.system().lower()
        for system in dict.fromkeys(systems):
            yield from sorted(system.glob(f"R-{r_minor}/{machine}*{kind}*"))


def _user_folder() -> Path:
    default = host.r_cache_folder
    chosen = os.environ.get("R_USER_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or default
    return Path(chosen).expanduser() / "R" / "renv"


def _system_prefix() -> str:
    """Such as linux-debian-bookworm."""
    with contextlib.suppress(OSError):
        release = platform.freedesktop_os_release()
        names = (release.get(key) for key in ("UBUNTU_CODENAME", "VERSION_CODENAME", "VERSION_ID"))
        return f"linux-{release['ID']}-{next(filter(None, names), 'unknown')}"
    return "macos"
