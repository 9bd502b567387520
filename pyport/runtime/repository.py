"""Source packages from a repository that is laid out as CRAN is.

R's start waits for this module, so each function imports the slow modules that it needs.
"""

import csv
import re
import shutil
from pathlib import Path

from pyport.errors import SetupError
from pyport.runtime import cache
from pyport.runtime.needs import BASE_PACKAGES
from pyport.runtime.network import read_network_settings
from pyport.sources.lock import PACKAGE_NAME, VERSION, is_same_version


def default_repository(r_home: Path) -> str:
    """The first of the mirrors that R comes with, which leads to a near one."""
    with open(r_home / "doc" / "CRAN_mirrors.csv", encoding="utf-8") as mirrors:
        return next(csv.DictReader(mirrors))["URL"]


def download(repository: str, name: str, version: str | None, folder: Path) -> Path | None:
    """The newest version, if none is given. None if the repository doesn't have it."""
    base = repository.rstrip("/") if "://" in repository else Path(repository).absolute().as_uri()
    what = f"the R package {name}"
    if not (index := _fetch(f"{base}/src/contrib/PACKAGES", folder / "PACKAGES", what)):
        raise SetupError(
            f"Cannot install {what}: {repository} has no src/contrib/PACKAGES. "
            "Set `repository` to one that is laid out as CRAN is."
        )
    entry = rf"(?m)^Package: {re.escape(name)}\r?\nVersion: ({VERSION})"
    listed = re.findall(entry, index.read_text("utf-8", "replace"))
    wanted = [v for v in listed if not version or is_same_version(v, version)]
    places = [f"{name}_{v}.tar.gz" for v in wanted[:1]]
    places += [f"Archive/{name}/{name}_{version}.tar.gz"] * bool(version)
    files = (_fetch(f"{base}/src/contrib/{at}", folder / f"{name}.tar.gz", what) for at in places)
    return next(filter(None, files), None)


def _fetch(url: str, file: Path, what: str) -> Path | None:
    import http.client
    import ssl
    import urllib.request

    network = read_network_settings()
    own = {k[:-6]: v for k, v in network.variables.items() if k.endswith("_proxy")}
    context = ssl.create_default_context(cafile=network.variables.get("SSL_CERT_FILE"))
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler(urllib.request.getproxies() | own),
        urllib.request.HTTPSHandler(context=context),
    )
    try:
        with opener.open(url, timeout=network.patience) as source, file.open("wb") as copy:
            shutil.copyfileobj(source, copy)
    except (OSError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        if getattr(error, "code", None) == 404 or isinstance(reason, FileNotFoundError):
            return None
        if isinstance(reason, TimeoutError):
            raise cache.stalled(what, network.patience) from None
        raise cache.explain_failure(what, f"{url}: {reason}") from None
    return file


def description_in(archive: Path, name: str) -> bytes:
    import tarfile

    try:
        with tarfile.open(archive) as files:
            description = files.extractfile(f"{name}/DESCRIPTION")
            return description.read() if description else b""
    except (tarfile.TarError, KeyError, EOFError, OSError) as error:
        raise SetupError(
            f"The download of the R package {name} is damaged ({error}). Try again, or set "
            "another `repository`."
        ) from None


def dependencies(description: bytes) -> list[str]:
    import email

    fields = email.message_from_string(description.decode("utf-8", "replace"))
    listed = ",".join(fields.get(field, "") for field in ("Depends", "Imports", "LinkingTo"))
    names = re.findall(rf"(?:^|,)\s*({PACKAGE_NAME})", listed)
    return [name for name in dict.fromkeys(names) if name not in {"R", *BASE_PACKAGES}]
