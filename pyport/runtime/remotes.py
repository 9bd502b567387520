"""The source of a locked package that is in no repository: at a commit, or in a local file."""

import hashlib
import math
import os
import re
import shutil
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pyport.errors import SetupError, output_tail
from pyport.runtime.network import read_network_settings
from pyport.sources.lock import Lock, Locked
from pyport.system.child import Child

# git tells a stalled download from a slow one only over HTTP.
_MOST_PATIENCES = 10


@dataclass(frozen=True)
class Source:
    """`fetch` is given an empty folder, and gives that of the package within it."""

    name: str
    key: str  # changes if its content does
    fetch: Callable[[Path], Path]


def sources_of(name: str, lock: Lock) -> Iterator[Source]:
    """The best first."""
    package = lock.packages[name]
    if package.commit and package.address and package.remote not in ("local", "url"):
        key = f"{package.commit}/{package.subfolder}"
        yield Source(f"the commit {package.commit[:7]}", key, partial(_check_out, package))
    own = package.address if package.remote == "local" else None
    local = lock.paths.project / os.path.expanduser(own) if own else None
    for path in filter(None, (local, lock.paths.in_cellar(name, package.version))):
        if path.is_file() or (path / "DESCRIPTION").is_file():
            yield Source(str(path), _digest(path), partial(_copy, path))


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for file in [path] if path.is_file() else sorted(filter(Path.is_file, path.rglob("*"))):
        if ".git" not in file.relative_to(path).parts:
            digest.update(os.fsencode(file.relative_to(path)) + file.read_bytes())
    return digest.hexdigest()


def _copy(path: Path, folder: Path) -> Path:
    try:
        if path.is_dir():
            shutil.copytree(path, folder / "package", ignore=shutil.ignore_patterns(".git"))
        else:
            with tarfile.open(path) as archive:
                # Only plain files that stay inside. Python before 3.11.4 has no filter for that.
                own = (m for m in archive if m.isfile() and not re.search(r"^/|(^|/)\.\./", m.name))
                for member in own:
                    _unpack(archive, member, folder / member.name)
    except (OSError, EOFError, tarfile.TarError) as error:
        raise SetupError(f"Cannot unpack {path}: {error}. Put a whole copy there.") from None
    package = next((file.parent for file in folder.glob("*/DESCRIPTION")), folder)
    return _marked(package, "RemoteType", "local", str(path))


def _unpack(archive: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> None:
    content = archive.extractfile(member)
    assert content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.read())
    path.chmod(member.mode & 0o755 | 0o600)


def _check_out(package: Locked, folder: Path) -> Path:
    assert package.commit
    assert package.address
    if not (program := shutil.which("git")):
        raise SetupError("A package that is pinned to a commit needs git. Install it.")
    _git(program, folder, "init", "--quiet")
    try:
        _git(program, folder, "fetch", "--depth=1", "--", package.address, package.commit)
    except _Refused:
        # Not every server hands out a single commit, and none does by a short name.
        _git(program, folder, "fetch", "--", package.address, "+refs/*:refs/fetched/*")
    _git(program, folder, "checkout", "--quiet", "--detach", package.commit)
    found = (folder / package.subfolder.strip("/")).resolve()
    if not found.is_relative_to(folder.resolve()):
        raise SetupError(f"RemoteSubdir, {package.subfolder}, is outside the repository. Fix it.")
    return _marked(found, "RemoteSha", package.commit, f"The commit {package.commit[:7]}")


class _Refused(SetupError):
    pass


def _git(program: str, folder: Path, *arguments: str) -> None:
    network, child = read_network_settings(), Child()
    variables = {
        # In a hook, these would point at the user's own repository.
        **{
            k: v
            for k, v in os.environ.items()
            if not re.match("GIT_(DIR|WORK|INDEX|OBJ|COMMON)", k)
        },
        **network.variables,
        "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_HTTP_LOW_SPEED_LIMIT": "1",
        "GIT_HTTP_LOW_SPEED_TIME": str(math.ceil(network.patience)),
    }
    try:
        child.start([program, *arguments], variables, cwd=folder)
        status = child.wait(_MOST_PATIENCES * network.patience)
    except TimeoutError:
        raise SetupError("git did not finish. Check the network, and any proxy.") from None
    finally:
        child.stop()
    if status:
        raise _Refused(f"git could not get the locked commit.{output_tail(child.take_output(), 3)}")


def _marked(package: Path, field: str, value: str, what: str) -> Path:
    """With its origin in its DESCRIPTION, as renv would write it."""
    description = package / "DESCRIPTION"
    if not description.is_file() or description.is_symlink():
        raise SetupError(f"{what} holds no R package. Correct the lock file.")
    others = re.sub(rb"(?m)^%b:.*\n?" % field.encode(), b"", description.read_bytes())
    description.write_bytes(others.rstrip() + f"\n{field}: {value}\n".encode())
    return package
