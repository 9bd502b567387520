"""What decides how an R script runs: its packages, its lock file and its start-up files."""

import os
from dataclasses import dataclass
from pathlib import Path

from pyport.runtime.needs import Needs
from pyport.runtime.process import Launch
from pyport.settings import Script, Settings
from pyport.sources.lock import LOCK_FILE, read_lock
from pyport.sources.notebooks import DOCUMENTS
from pyport.sources.project import nearest_with, project_of
from pyport.sources.r import code_reached, packages_named

# renv's own start-up script would download renv, and install it into the project.
_NO_RENV = ("RENV_CONFIG_AUTOLOADER_ENABLED", "RENV_AUTOLOADER_ENABLED", "RENV_ACTIVATE_PROJECT")


@dataclass(frozen=True)
class Setup:
    needs: Needs
    launch: Launch

    @property
    def files(self) -> list[Path]:
        lock = self.needs.lock
        return [
            *filter(None, (self.launch.profile, self.launch.environ, lock.path if lock else None))
        ]


def setup_of(script: Script, settings: Settings) -> Setup:
    profile, environ, lock = (
        nearest_with(script, n) for n in (".Rprofile", ".Renviron", LOCK_FILE)
    )
    project = project_of(script)
    files = [*script.paths, *filter(None, [profile])]
    code = code_reached(files, [script.folder, project])
    own = (text for path, text in code.items() if path.parent.name != "renv")
    named = [name for text in own for name in packages_named(text)]
    named += ["knitr"] * any(file.suffix.lower() in DOCUMENTS for file in script.files)
    needs = Needs(
        settings.packages,
        tuple(dict.fromkeys(named)),
        read_lock(lock) if lock else None,
        settings.repository,
    )
    variables = {"TZ": os.environ.get("TZ") or "UTC", **dict.fromkeys(_NO_RENV, "FALSE")}
    watched = project if settings.mode == "record" else None
    return Setup(
        needs, Launch(script.folder, watched, (*variables.items(),), True, profile, environ)
    )
