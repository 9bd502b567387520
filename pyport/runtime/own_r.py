"""The user's own R: what it has, and an rpy2 that suits it."""

import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyport.errors import SetupError, output_tail
from pyport.runtime import cache
from pyport.runtime.installation import Installation, r_environment
from pyport.sources.lock import described_by, is_same_version
from pyport.system.child import Child

_OLDEST_VERSION = (4, 2)
_RPY2 = "3.6.7"
# Later releases need functions that R has had only since 4.5.
_RPY2_FOR_OLDER_R = "3.6.5"

_PROBE = """
present <- Filter(function(name) nzchar(system.file(package = name)), commandArgs(TRUE))
files <- vapply(present, function(name) system.file("DESCRIPTION", package = name), "")
cat("", "pyport", R.home(), format(getRversion()), paste(present, files), "", sep = "\\n")
"""


@dataclass(frozen=True)
class OwnR:
    program: Path
    home: Path
    version: tuple[int, ...]
    packages: Mapping[str, str]  # the version of each that was looked for and found

    @property
    def dotted(self) -> str:
        return ".".join(map(str, self.version))

    @property
    def is_conda(self) -> bool:
        return (self.home.parent.parent / "conda-meta").is_dir()

    def problem(self, required: Mapping[str, str | None]) -> str | None:
        """Why it cannot serve, with the fix."""
        where = f"R {self.dotted} at {self.home}"
        if self.version < _OLDEST_VERSION:
            return f"{where} is older than 4.2. Upgrade it, or let pyport install one: --r 4.5."
        if not any((self.home / "lib").glob("libR.*")):
            return f"{where} was built without --enable-R-shlib, which rpy2 needs. Use --r 4.5."
        otherwise = "or let pyport install an R that has everything: --r auto."
        if missing := [name for name in required if name not in self.packages]:
            install = "install.packages(c({}))".format(", ".join(f'"{name}"' for name in missing))
            return f"{where} lacks {', '.join(missing)}. Run {install} in it, {otherwise}"
        for name, version in required.items():
            if version and not is_same_version(held := self.packages[name], version):
                return f"{where} has {name} {held}, not {version}. Install that one, {otherwise}"
        return None

    def rpy2_requirement(self) -> str:
        return f"rpy2-rinterface=={_RPY2_FOR_OLDER_R if self.version < (4, 5) else _RPY2}"

    def installation(self) -> Installation:
        prefix = self.home.parent.parent
        inactive = self.is_conda and os.environ.get("CONDA_PREFIX") != str(prefix)
        found = Installation(self.program, Path(sys.executable), extensions=(prefix,) * inactive)
        # An R from conda needs the C++ runtime beside it, so the Python beside it serves best.
        if any((prefix / "conda-meta").glob("rpy2-*.json")):
            return replace(found, python=prefix / "bin" / "python")
        if self._suits_installed_rpy2():
            return found
        requirement = self.rpy2_requirement()
        tag = f"{sys.implementation.cache_tag}-{sysconfig.get_platform()}"
        folder = cache.cache_folder() / "rpy2" / f"{requirement.partition('==')[2]}-{tag}"
        cache.ensure(folder, requirement, lambda child: self._fetch(child, requirement, folder))
        return replace(found, rpy2_folder=folder)

    def _suits_installed_rpy2(self) -> bool:
        """The `rpy2` extra, or the user, may have put one in this environment already."""
        import importlib.metadata  # slow, and R's start would wait for it

        for found in importlib.metadata.distributions(name="rpy2-rinterface"):
            return self.version >= (4, 5) or found.version == _RPY2_FOR_OLDER_R
        return False

    def _fetch(self, child: Child, requirement: str, folder: Path) -> None:
        cache.announce(f"installing {requirement} (about 2 MB) for {self.home}, in {folder}")
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(folder)]
        # ABI mode needs no compiler and no R headers, and one build suits every R.
        variables = {**os.environ, "RPY2_CFFI_MODE": "ABI", "R_HOME": str(self.home)}
        child.start([*command, requirement], variables)
        if child.wait(None) != 0:
            raise cache.explain_failure(requirement, child.take_output())


def probe(program: Path, packages: Sequence[str]) -> OwnR:
    options = ["--no-echo", "--no-init-file", "--no-site-file", "--no-restore"]
    child = Child()
    try:
        script = child.folder / "probe.R"
        script.write_text(_PROBE)
        variables = {**r_environment(), "R_DEFAULT_PACKAGES": "NULL"}
        child.start([program, *options, f"--file={script}", "--args", *packages], variables)
        child.wait(60)
    except OSError as error:
        reason = error.strerror or "it did not answer"
        raise SetupError(f"Cannot run {program}: {reason}. Fix it, or use --r 4.5.") from None
    finally:
        child.stop()
    output = child.take_output()
    if "\npyport\n" not in output:
        raise SetupError(f"{program} does not start. Fix it, or use --r 4.5.{output_tail(output)}")
    home, version, *held = filter(None, output.rpartition("\npyport\n")[2].splitlines())
    files = dict(line.partition(" ")[::2] for line in held)
    versions = {name: described_by(Path(file)) for name, file in files.items()}
    return OwnR(program, Path(home), tuple(map(int, version.split("."))), versions)
