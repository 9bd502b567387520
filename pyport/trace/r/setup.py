"""What decides how an R script runs: its packages, its lock file and its start-up files."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from pyport.runtime.needs import Needs
from pyport.runtime.process import Launch
from pyport.settings import Script, Settings
from pyport.sources.documents.rendering import Rendering, renderings, variables_of
from pyport.sources.lock import find_lock
from pyport.sources.project import folders_above, nearest_with, project_of
from pyport.sources.r import code_reached, packages_named
from pyport.sources.renv_paths import renv_variables

# renv's own start-up script would download renv, and install it into the project.
_NO_RENV = ("RENV_CONFIG_AUTOLOADER_ENABLED", "RENV_AUTOLOADER_ENABLED", "RENV_ACTIVATE_PROJECT")
# These choose the R and the locale, which a project's `_environment` does no more than the user's.
_OURS = ("PYTHON", "R_HOME", "R_LIBS", "LANG", "LC_")


@dataclass(frozen=True)
class Setup:
    needs: Needs
    launch: Launch
    documents: tuple[Rendering, ...] = ()

    @property
    def files(self) -> list[Path]:
        lock = self.needs.lock
        own = (self.launch.profile, self.launch.environ, lock.path if lock else None)
        of_documents = (file for document in self.documents for file in document.files)
        return [*dict.fromkeys([*filter(None, own), *of_documents])]


def setup_of(script: Script, settings: Settings) -> Setup:
    documents = renderings(script)
    # A recording has what ran, so replaying it needs no Quarto.
    for document in documents if settings.mode != "replay" else ():
        document.check("r")
    profile, environ = (_start_up_file(script, documents, n) for n in (".Rprofile", ".Renviron"))
    lock = find_lock(folders_above(script), renv_variables(environ, profile))
    project = project_of(script)
    files = [*script.paths, *filter(None, [profile])]
    code = code_reached(files, [script.folder, project])
    own = (text for path, text in code.items() if path.parent.name != "renv")
    named = [name for text in own for name in packages_named(text)]
    for document in documents:
        named += ["knitr", *packages_named(str(document.options.get("output")))]
    needs = Needs(
        settings.packages,
        tuple(dict.fromkeys(named)),
        lock,
        settings.repository,
    )
    variables = {"TZ": os.environ.get("TZ") or "UTC", **dict.fromkeys(_NO_RENV, "FALSE")}
    variables |= {k: v for k, v in variables_of(documents).items() if not k.startswith(_OURS)}
    watched = project if settings.mode == "record" else None
    launch = Launch(script.folder, watched, (*variables.items(),), True, profile, environ)
    return Setup(needs, replace(launch, written_in=(project,)), (*documents,))


def _start_up_file(script: Script, documents: list[Rendering], name: str) -> Path | None:
    """Find a start-up file. For Quarto that is in the project's root, where it starts R."""
    for root in filter(None, (document.project for document in documents)):
        return root / name if (root / name).is_file() and root != Path.home() else None
    return nearest_with(script, name)
