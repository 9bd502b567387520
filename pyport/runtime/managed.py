"""The Rs that pyport installs from conda-forge, one environment for each set of packages."""

import hashlib
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pyport.errors import SetupError
from pyport.runtime import cache
from pyport.runtime.installation import Installation
from pyport.system import Child

DEFAULT_VERSION = "4.5"

# These come with R itself, and conda-forge has no package for them.
_BASE_PACKAGES = {"base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods"}
_BASE_PACKAGES |= {"parallel", "splines", "stats", "stats4", "tcltk", "tools", "utils"}


def installed(version: str, packages: Sequence[str]) -> Installation | None:
    """Any finished environment of this version that has the packages."""
    for prefix in sorted((cache.cache_folder() / "r").glob(f"{version}[-.]*")):
        library = prefix / "lib" / "R" / "library"
        if cache.is_ready(prefix) and all((library / name).is_dir() for name in packages):
            return _installation(prefix)
    return None


def install(version: str, packages: Sequence[str]) -> Installation:
    wanted = sorted(set(packages) - _BASE_PACKAGES)
    digest = hashlib.sha256(" ".join(wanted).lower().encode()).hexdigest()[:8]
    prefix = cache.cache_folder() / "r" / f"{version}-{digest}"
    if any(character in str(prefix) for character in " \"'$`\\"):
        raise SetupError(
            f"R's start-up scripts cannot run from {prefix}, which has a space or a quote in it. "
            "Set PYPORT_CACHE to a folder whose path has none."
        )
    what = f"R {version}" + (f" with {', '.join(packages)}" if packages else "")
    cache.ensure(prefix, what, lambda child: _run_installer(child, what, version, wanted, prefix))
    library = prefix / "lib" / "R" / "library"
    present = {path.name.lower(): path.name for path in library.iterdir()}
    for name in packages:
        if not (library / name).is_dir():
            spelled = f" Did you mean {present[name.lower()]}?" if name.lower() in present else ""
            raise SetupError(f"R has no package {name}; names are case-sensitive.{spelled}")
    return _installation(prefix)


def _installation(prefix: Path) -> Installation:
    return Installation(prefix / "bin" / "R", prefix / "bin" / "python", prefix)


def _run_installer(child: Child, what: str, version: str, wanted: list[str], prefix: Path) -> None:
    """In a child, because rattler's threads cannot be interrupted or cancelled."""
    from tqdm import tqdm

    cache.announce(f"looking up {what} on conda-forge")
    job = {"version": version, "packages": wanted, "prefix": str(prefix)}
    job["cache"] = str(cache.cache_folder())
    bar, outcome = None, None
    events, their_events = os.pipe()
    with open(events, "rb", buffering=0) as stream:
        try:
            script = Path(__file__).with_name("installer.py")
            command = [sys.executable, str(script), json.dumps(job), str(their_events)]
            with open(their_events, "wb"):
                child.start(command, os.environ, pass_fds=[their_events])
            while child.wait_for(events, None) and (line := stream.readline()):
                event, *details = json.loads(line)
                if event == "plan":
                    count, size = details
                    cache.announce(
                        f"installing {what}: {count} packages, up to {size / 1e6:.0f} MB to "
                        f"download and about {4.5 * size / 1e9:.1f} GB on disk, in {prefix}"
                    )
                    pace = 0.1 if sys.stderr.isatty() else 5
                    bar = tqdm(total=count, desc="pyport", unit="package", mininterval=pace)
                elif event == "step" and bar is not None:
                    bar.update()
                else:
                    outcome = (event, details[0])
            event, detail = outcome or ("failed", f"{child.ending()} {child.take_output()}")
        finally:
            if bar is not None:
                bar.close()
    if event == "unknown version":
        raise SetupError(
            f"conda-forge has no R {version} that rpy2 runs on. "
            f"Choose 4.3, 4.4 or {DEFAULT_VERSION}, or use your own R with --r system."
        )
    if event == "unknown packages":
        raise SetupError(
            f"conda-forge cannot supply the R package {detail} for R {version}. Check the "
            "spelling, or install it in your own R and use --r system."
        )
    if event != "done":
        raise cache.explain_failure(what, detail)
