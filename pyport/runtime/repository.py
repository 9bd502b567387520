"""Source packages from a repository that is laid out as CRAN is. R itself fetches them."""

import csv
import email
import math
import re
from pathlib import Path

from pyport.errors import SetupError, output_tail
from pyport.runtime import cache
from pyport.runtime.installation import Installation
from pyport.runtime.needs import BASE_PACKAGES
from pyport.runtime.network import read_network_settings
from pyport.sources.lock import PACKAGE_NAME
from pyport.system.child import Child

ARCHIVE = "package.tar.gz"
# How fetch.R ends.
_NO_INDEX, _NOT_THERE, _DAMAGED = 3, 4, 5
# Any of curl's complaints but that of a file which isn't there.
_DOWNLOAD_FAILURE = re.compile(r"curl: \((\d+)\)(?!.*\b404\b).*")
_TIMED_OUT = "28"


class Unusable(SetupError):
    """The repository would fail for any package."""


def default_repository(r_home: Path) -> str:
    """The first of the mirrors that R comes with, which leads to a near one."""
    with open(r_home / "doc" / "CRAN_mirrors.csv", encoding="utf-8") as mirrors:
        return next(csv.DictReader(mirrors))["URL"]


def download(
    r: Installation, repository: str, name: str, version: str | None, folder: Path
) -> bool:
    """Whether the repository has it: the newest version, if none is given.

    `folder` then holds ARCHIVE, and the package's DESCRIPTION in a folder of its name.
    """
    address = (
        repository.rstrip("/") if "://" in repository else f"file://{Path(repository).absolute()}"
    )
    network, child, what = read_network_settings(), Child(), f"the R package {name}"
    arguments = [address, name, str(math.ceil(network.patience)), *filter(None, [version])]
    script = Path(__file__).with_name("fetch.R")
    try:
        command: list[str | Path] = [r.program.with_name("Rscript"), "--vanilla", script]
        child.start([*command, *arguments], {**r.environment(), **network.variables}, cwd=folder)
        status, output = child.wait(None), child.take_output()
    finally:
        child.stop()
    if status == 0:
        return True
    if failure := _DOWNLOAD_FAILURE.search(output):
        if failure[1] == _TIMED_OUT:
            raise Unusable(f"{cache.stalled(what, network.patience)} ({repository})")
        explained = cache.explain_failure(what, f"{repository}: {failure[0]}")
        raise Unusable(str(explained)) if status == _NO_INDEX else explained
    if status == _NOT_THERE:
        return False
    if status == _NO_INDEX:
        raise Unusable(
            f"Cannot install {what}: {repository} has no src/contrib/PACKAGES. "
            "Set `repository` to one that is laid out as CRAN is."
        )
    if status == _DAMAGED:
        raise SetupError(
            f"The download of {what} is damaged. Try again, or set another `repository`."
        )
    raise SetupError(f"Cannot install {what}: R could not fetch it.{output_tail(output)}")


def dependencies(description: Path) -> list[str]:
    fields = email.message_from_bytes(description.read_bytes())
    listed = ",".join(str(fields.get(field, "")) for field in ("Depends", "Imports", "LinkingTo"))
    names = re.findall(rf"(?:^|,)\s*({PACKAGE_NAME})", listed)
    return [name for name in dict.fromkeys(names) if name not in {"R", *BASE_PACKAGES}]
