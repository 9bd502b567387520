"""The Rs that pyport installs from conda-forge, one environment for each set of packages.

An environment with more packages never stands in for another: code can tell what it could load.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pyport.errors import SetupError
from pyport.runtime import cache
from pyport.runtime.installation import Installation
from pyport.runtime.needs import BASE_PACKAGES
from pyport.runtime.network import read_network_settings
from pyport.sources.lock import installed_in, minor
from pyport.system.child import Child

DEFAULT_VERSION = "4.5"
_VERSIONS = (DEFAULT_VERSION, "4.4", "4.3", "4.2")


class NotOnCondaForge(SetupError):
    def __init__(self, other_versions: Sequence[str]) -> None:
        super().__init__("conda-forge lacks it")
        self.other_versions = other_versions  # of R, for which conda-forge has it


def nearest_versions(version: str) -> tuple[str, ...]:
    """It, and what to take if it cannot be had."""

    def distance(other: str) -> int:
        majors, minors = zip(*(map(int, v.split(".")[:2]) for v in (version, other)), strict=True)
        return abs(100 * (majors[0] - majors[1]) + minors[0] - minors[1])

    return (*[version] * (minor(version) in _VERSIONS), *sorted(_VERSIONS, key=distance))


def library_of(prefix: Path) -> Path:
    return prefix / "lib" / "R" / "library"


def version_of(installation: Installation) -> str:
    assert installation.prefix
    return next(installation.prefix.glob("conda-meta/r-base-[0-9]*.json")).name.split("-")[2]


def install(
    r_versions: Sequence[str], packages: Sequence[str], versions: Mapping[str, str]
) -> Installation:
    """With those of the packages that conda-forge has, in these `versions` where it has them."""
    wanted = sorted(set(packages) - BASE_PACKAGES)
    pins = [f"{name}=={version}" for name, version in sorted(versions.items())]
    prefix = _prefix(r_versions[0], [*wanted, *pins, *r_versions[1:]])
    what = f"R {r_versions[0]}" + (f" with {', '.join(wanted)}" if wanted else "")
    job = {"r_versions": r_versions, "packages": wanted, "versions": versions}
    cache.ensure(prefix, what, lambda child: _run_installer(child, what, prefix, job))
    return Installation(prefix / "bin" / "R", prefix / "bin" / "python", prefix)


def extend(base: Installation, name: str, versions: Mapping[str, str]) -> Path:
    """An environment with all that `base` has, as it is there, and one more package.

    Its folder `added` is a library of what is new, which a running R of `base` can load.
    """
    assert base.prefix
    old = base.prefix
    held = sorted(path.stem for path in old.glob("conda-meta/*.json"))
    prefix = _prefix(version_of(base), [old.name, *held, name, versions.get(name, "")])
    job = {"r_versions": _VERSIONS, "packages": [name], "versions": versions, "base": str(old)}

    def build(child: Child) -> None:
        _run_installer(child, f"the R package {name}", prefix, job)
        (prefix / "added").mkdir()
        for new in installed_in(library_of(prefix)).keys() - installed_in(library_of(old)).keys():
            (prefix / "added" / new).symlink_to(library_of(prefix) / new)

    cache.ensure(prefix, f"the R package {name}", build)
    return prefix


def _prefix(version: str, contents: Sequence[str]) -> Path:
    digest = hashlib.sha256(" ".join(contents).lower().encode()).hexdigest()[:8]
    prefix = cache.cache_folder() / "r" / f"{version}-{digest}"
    if any(character in str(prefix) for character in " \"'$`\\"):
        raise SetupError(
            f"R's start-up scripts cannot run from {prefix}, which has a space or a quote in it. "
            "Set PYPORT_CACHE to a folder whose path has none."
        )
    return prefix


def _run_installer(child: Child, what: str, prefix: Path, job: dict[str, Any]) -> None:
    """In a child, because rattler's threads cannot be interrupted or cancelled."""
    network = read_network_settings()
    cache.announce(f"looking up {what} on conda-forge")
    places = {"prefix": str(prefix), "cache": str(cache.cache_folder()), "channel": network.channel}
    (child.folder / "job.json").write_text(json.dumps({**job, **places}))
    events, their_events = os.pipe()
    with open(events, "rb", buffering=0) as stream:
        script = Path(__file__).with_name("installer.py")
        command = [sys.executable, "-P", str(script), str(child.folder / "job.json")]
        with open(their_events, "wb"):
            environment = {**os.environ, **network.variables}
            child.start([*command, str(their_events)], environment, pass_fds=[their_events])
        try:
            event, detail = _follow(child, stream, what, prefix, network.patience)
        except TimeoutError:
            raise cache.stalled(what, network.patience) from None
    if event == "unknown version":
        raise SetupError(
            f"conda-forge has no R {job['r_versions'][0]} that rpy2 runs on. "
            f"Choose 4.3, 4.4 or {DEFAULT_VERSION}, or use your own R with --r system."
        )
    if event == "unknown package":
        raise NotOnCondaForge(detail)
    if event != "done":
        raise cache.explain_failure(what, detail)


def _follow(child: Child, events: Any, what: str, prefix: Path, patience: float) -> tuple[str, Any]:
    from tqdm import tqdm

    bar, outcome = None, None
    try:
        while child.wait_for(events.fileno(), time.monotonic() + patience) and (
            line := events.readline()
        ):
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
            elif event != "alive":
                outcome = (event, details[0])
    finally:
        if bar is not None:
            bar.close()
    return outcome or ("failed", f"{child.ending()} {child.take_output()}")
