"""One usable R, with the Python that has an rpy2 for it."""

import os
from dataclasses import dataclass
from pathlib import Path

from pyport.runtime.activation import activated
from pyport.runtime.worker import RPY2_VARIABLE

_INHERITED_BY_NO_R = ("R_HOME", "R_DEFAULT_PACKAGES", "R_ARCH", "R_PROFILE", "RPY2_CFFI_MODE")


@dataclass(frozen=True)
class Installation:
    program: Path
    python: Path
    prefix: Path | None = None  # of a managed R
    rpy2_folder: Path | None = None  # of the rpy2 that pyport supplied for the user's own R
    libraries: tuple[Path, ...] = ()  # that go before R's own
    extensions: tuple[Path, ...] = ()  # other conda environments that it relies on

    def rpy2_version(self) -> str:
        import importlib.metadata  # slow, and R's start would wait for it

        prefix = self.python.parent.parent
        folders = [self.rpy2_folder] if self.rpy2_folder else prefix.glob("lib/*/site-packages")
        found = importlib.metadata.distributions(path=[str(folder) for folder in folders])
        return next((d.version for d in found if d.name.startswith("rpy2")), "unknown")

    def environment(self) -> dict[str, str]:
        variables = r_environment()
        if self.prefix:
            # Libraries built for another R or Python would go ahead of the managed ones.
            foreign = ("R_LIBS", "R_ENVIRON", "LD_LIBRARY_PATH", "PYTHON")
            variables = {k: value for k, value in variables.items() if not k.startswith(foreign)}
            variables |= {"R_LIBS_USER": "NULL", "PYTHONNOUSERSITE": "1"}
        elif self.rpy2_folder:
            variables |= dict.fromkeys(("PYTHONPATH", RPY2_VARIABLE), str(self.rpy2_folder))
            variables["RPY2_CFFI_MODE"] = "ABI"
        for prefix in filter(None, (self.prefix, *self.extensions)):
            variables = activated(prefix, variables)
        if self.prefix and self.extensions:
            variables["PATH"] = os.pathsep.join([str(self.prefix / "bin"), variables["PATH"]])
        if libraries := [*map(str, self.libraries)]:
            variables["R_LIBS"] = os.pathsep.join(
                filter(None, [*libraries, variables.get("R_LIBS")])
            )
        return variables


def r_environment() -> dict[str, str]:
    """This process's variables, less those that would point R at another installation."""
    return {name: value for name, value in os.environ.items() if name not in _INHERITED_BY_NO_R}
