"""What a reviewer needs to know of a run: when, of what, and by which rules."""

import hashlib
import os
import platform
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path

import numpy as np

from pyport.comparison.tolerance import Tolerance
from pyport.settings import Pairing
from pyport.sources.checkout import Checkout
from pyport.system.paths import relative

_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "statsmodels")


@dataclass(frozen=True)
class Criteria:
    """The rules of a run. `pairing` has single results' tolerances, and what was left out."""

    tolerance: Tolerance
    pairing: Pairing
    is_noise_measured: bool


@dataclass(frozen=True)
class Evidence:
    """The record of a run. `code` and `data` map files to digests, and packages to versions."""

    date: str = ""
    command: str = ""
    checkout: Checkout | None = None
    code: Mapping[str, str] = field(default_factory=dict)
    data: Mapping[str, str] = field(default_factory=dict)
    r_packages: Mapping[str, str] = field(default_factory=dict)
    python_packages: Mapping[str, str] = field(default_factory=dict)
    criteria: Criteria | None = None
    has_values: bool = True


def digests(files: Iterable[str | Path]) -> dict[str, str]:
    """The SHA-256 of each file, keyed by its path from the current folder."""
    found = {}
    for file in sorted({os.path.realpath(file) for file in files}):
        if os.path.isfile(file) and os.access(file, os.R_OK):
            with open(file, "rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
            found[relative(file)] = f"sha256:{digest}"
    return found


def versions_of(modules: Collection[str]) -> dict[str, str]:
    """The versions of the installed distributions that these top-level modules come from."""
    # Looking one up reads the file list of every installed distribution.
    foreign = {*modules} - sys.stdlib_module_names
    names = {name for module in foreign for name in _distributions().get(module, ())}
    return {name: metadata.version(name) for name in sorted(names, key=str.casefold)}


_distributions = cache(metadata.packages_distributions)


@cache
def python_provenance() -> dict[str, str]:
    blas = np.show_config(mode="dicts")["Build Dependencies"].get("blas", {})
    return {
        "pyport": metadata.version("pyport-parity"),
        "Python": platform.python_version(),
        **{name: metadata.version(name) for name in _LIBRARIES},
        "numpy's BLAS": f"{blas.get('name')} {blas.get('version')}",
        "platform": f"{platform.system()} {platform.machine()}",
    }
