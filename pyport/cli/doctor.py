"""`pyport doctor`."""

import argparse
import os
import platform
import shutil
import sys
from pathlib import Path

from pyport import __version__
from pyport.comparison.result import printable
from pyport.errors import PyportError, SetupError
from pyport.runtime import cache, choose
from pyport.runtime.installation import Installation
from pyport.runtime.needs import Needs
from pyport.session import R
from pyport.settings import Settings, load_settings
from pyport.sources.lock import find_lock
from pyport.sources.renv_paths import renv_variables
from pyport.suite.case import R_PACKAGES


def run(options: argparse.Namespace) -> int:
    _say("pyport", f"{__version__}, on Python {platform.python_version()} at {sys.executable}")
    _say("cache", f"{cache.cache_folder()} (PYPORT_CACHE moves it)")
    _say("R on PATH", shutil.which("R") or "none")
    if "R_HOME" in os.environ:
        _say(
            "R_HOME", f"{os.environ['R_HOME']} is set, and ignored. To use that R, give it to --r."
        )
    try:
        _examine(load_settings(Path.cwd()).overridden(r=options.r))
    except PyportError as problem:
        for line in str(problem).splitlines():
            _say("PROBLEM", line)
        return 2
    return 0


def _examine(settings: Settings) -> None:
    packages = settings.packages or R_PACKAGES
    source = f"from {settings.root / 'pyproject.toml'}" if settings.packages else "for pyport check"
    _say("packages", f"{', '.join(packages)} ({source})")
    files = (settings.root / name for name in (".Renviron", ".Rprofile"))
    if lock := find_lock(
        [settings.root], renv_variables(*(f if f.is_file() else None for f in files))
    ):
        library = lock.restored_library(lock.r_version) or "no restored library"
        _say(
            lock.path.name, f"pyport compare follows it instead: R {lock.r_version}, with {library}"
        )
    plan = choose.plan(settings.r, Needs(packages, repository=settings.repository))
    chosen = f"your own, at {plan.own.home}" if plan.own else f"a managed R {plan.versions[0]}"
    _say("choice", f"{settings.r}: {chosen} ({plan.reason})")
    if installation := plan.ready():
        _try_out(installation, settings, packages)
        return
    nearest = next(p for p in (cache.cache_folder(), *cache.cache_folder().parents) if p.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise cache.unwritable("R", f"{nearest} is no folder that you can write to")
    if not plan.own and shutil.disk_usage(nearest).free < 3e9:
        raise SetupError(f"Less than 3 GB is free at {nearest}. Free some, or set PYPORT_CACHE.")
    wanted = (
        plan.own.rpy2_requirement() if plan.own else "R and rpy2 from conda-forge, about 400 MB"
    )
    _say("status", f"not installed yet. The first run downloads {wanted}.")


def _try_out(installation: Installation, settings: Settings, packages: tuple[str, ...]) -> None:
    with R(packages=packages, r=settings.r, collation=settings.collation) as r:
        _say("R", f"{r.version} at {r.call('R.home')}")
        _say("rpy2", f"{installation.rpy2_version()}, under {installation.python}")
        _say("BLAS", r.eval('extSoftVersion()[["BLAS"]]'))
        for name in Needs(packages).names:
            _say(name, r.eval("format(getNamespaceVersion(loadNamespace(name)))[[1]]", name=name))
        _say("locale", f"UTF-8, collation {settings.collation}, time zone UTC")
    _say("status", "ready")


def _say(topic: str, news: str) -> None:
    print(printable(f"{topic:<10} {news}"), flush=True)
