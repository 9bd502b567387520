"""What is read from renv's lock file and settings. A heavy test has renv confirm the paths."""

import json
import os
import platform
import subprocess
from pathlib import Path

import pytest

from pyport import R
from pyport.errors import ConfigError
from pyport.sources.lock import find_lock, installed_in
from pyport.sources.renv_paths import RenvPaths, renv_variables

COMMIT = "3f2a9c1" + "0" * 33
PLATFORM = f"{platform.machine().replace('arm64', 'aarch64')}-pc-{platform.system().lower()}"
# The variables, the lock file, and what holds the library.
LAYOUTS = [
    ({}, "renv.lock", "renv/library"),
    ({"RENV_PATHS_LOCKFILE": "conf/x.lock"}, "conf/x.lock", "renv/library"),
    ({"RENV_PATHS_LOCKFILE": "conf/", "RENV_PATHS_LIBRARY": "lib"}, "conf/renv.lock", "lib"),
    ({"RENV_PATHS_RENV": "tools/renv"}, "tools/renv.lock", "tools/renv/library"),
    ({"RENV_PROFILE": "x"}, "renv/profiles/x/renv.lock", "renv/profiles/x/renv/library"),
    ({"RENV_PROFILE": "default", "RENV_PATHS_PREFIX": "ours"}, "renv.lock", "renv/library/ours"),
]


def lock_with(folder, records, name="renv.lock", **variables):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(json.dumps({"R": {"Version": "4.5.1"}, "Packages": records}))
    return find_lock([folder / "R", folder], variables)


def install(library, more=""):
    (library / "a").mkdir(parents=True)
    (library / "a" / "DESCRIPTION").write_text(f"Package: a\nVersion: 1.0\n{more}")
    return library


@pytest.mark.parametrize(("variables", "name", "top"), LAYOUTS)
def test_the_lock_and_the_library_are_found(variables, name, top, tmp_path):
    library = install(tmp_path / top / "R-4.5" / PLATFORM)
    lock = lock_with(tmp_path, {}, name, **variables)
    assert (lock.path, lock.restored_library("4.5.1")) == (tmp_path / name, library)
    assert lock.restored_library("4.4.1") is None


@pytest.mark.heavy
@pytest.mark.parametrize("is_package", [False, True])
@pytest.mark.parametrize(
    "variables",
    [
        *(variables for variables, *_ in LAYOUTS),
        {"RENV_PATHS_LIBRARY_ROOT": "all", "RENV_PATHS_ROOT": "root"},
        {"RENV_PATHS_LIBRARY_ROOT": "all", "RENV_PATHS_CACHE": "cache", "RENV_PROFILE": "x"},
    ],
)
def test_the_paths_are_renvs(variables, is_package, tmp_path, monkeypatch):
    monkeypatch.setenv("R_USER_CACHE_DIR", str(tmp_path / "user"))
    if is_package:
        (tmp_path / "DESCRIPTION").write_text("Package: study\nType: Package\n")
    with R(r="4.5", packages=["renv"]) as r:
        rscript = Path(r.call("R.home"), "bin", "Rscript")
    code = "writeLines(with(renv::paths, c(lockfile(), library(), cache())))"
    said = subprocess.check_output(
        [rscript, "-e", code], cwd=tmp_path, env={**os.environ, **variables}, text=True
    )
    lock, library, cache = (tmp_path / line for line in said.splitlines()[-3:])
    for folder in (library, cache):
        folder.mkdir(parents=True, exist_ok=True)
    paths = RenvPaths(tmp_path, variables)
    assert (paths.lock_file, [*paths.libraries("4.5")]) == (lock, [library])
    assert [*paths.caches("4.5")] == [cache]


def test_variables_come_from_the_start_up_files(tmp_path, monkeypatch):
    monkeypatch.setenv("RENV_PATHS_ROOT", "/old")
    monkeypatch.setenv("DISK", "/disk")
    environ, profile = tmp_path / ".Renviron", tmp_path / ".Rprofile"
    environ.write_bytes(b'RENV_PATHS_ROOT = "${DISK}/a b"\r\n# RENV_PROFILE=x\r\n')
    profile.write_text("Sys.setenv(RENV_PATHS_RENV = 'r', RENV_PATHS_LIBRARY = tempdir())")
    variables = renv_variables(environ, profile)
    assert variables == {
        "RENV_PATHS_ROOT": "/disk/a b",
        "RENV_PATHS_RENV": "r",
        "RENV_PATHS_LIBRARY": "",
    }
    (departure,) = lock_with(tmp_path, {}, **variables).departures("4.5.1", {})
    assert departure.startswith("RENV_PATHS_LIBRARY was not followed")


@pytest.mark.parametrize(("value", "words"), [("x.lock", "doesn't exist"), ("", "computes")])
def test_no_other_lock_stands_in(value, words, tmp_path):
    with pytest.raises(ConfigError, match=words):
        lock_with(tmp_path, {}, RENV_PATHS_LOCKFILE=value)


def test_the_cache_gives_only_the_locked_build(tmp_path):
    versions = tmp_path / "cache" / "v5" / "R-4.5" / PLATFORM / "a" / "1.0"
    plain, pinned = install(versions / "01"), install(versions / "02", f"RemoteSha: {COMMIT}")
    install(tmp_path / "cache" / "v5" / "another-system" / "R-4.5" / PLATFORM / "a" / "1.0" / "03")

    def cached(is_conda=False, **record):
        lock = lock_with(tmp_path, {"a": {"Version": "1.0", **record}}, RENV_PATHS_CACHE="no;cache")
        return [*lock.cached_libraries("4.5.1", is_conda)]

    assert (cached(Hash="01"), cached(RemoteSha=COMMIT)) == ([plain], [pinned])
    assert cached(Hash="03") == cached() == []
    (plain / "a" / "libs").mkdir()
    assert (cached(Hash="01"), cached(is_conda=True, Hash="01")) == ([plain], [])


@pytest.mark.parametrize(
    ("record", "installed", "departure"),
    [
        ({"RemoteSha": COMMIT}, f"RemoteSha: {COMMIT}", None),
        ({"RemoteSha": COMMIT}, "RemoteSha: 1234567", "a is 1.0 at 1234567, not 1.0 at the commit"),
        ({"RemoteSha": COMMIT}, "RemoteSha: 1.0", "a is 1.0 from no known commit, not"),
        ({"RemoteSha": "1.0", "RemoteType": "standard"}, "", None),
        ({"Source": "URL"}, "", "a is not from its url source"),
        ({"Source": "URL"}, "RemoteType: url", None),
    ],
)
def test_another_origin_is_a_departure(record, installed, departure, tmp_path):
    lock = lock_with(tmp_path, {"a": {"Version": "1.0", **record}})
    found = [*lock.departures("4.5.1", installed_in(install(tmp_path / "lib", installed)))]
    assert [words[: len(departure)] for words in found] == [departure] * bool(departure)


@pytest.mark.parametrize(
    ("kind", "host", "site"),
    [
        ("GitHub", "api.forge.invalid", "https://forge.invalid"),
        ("GitHub", "https://forge.invalid/api/v3", "https://forge.invalid"),
        ("GitLab", "forge.invalid", "https://forge.invalid"),
        ("Bitbucket", "api.forge.invalid/2.0", "https://forge.invalid"),
    ],
)
def test_the_address_for_git(kind, host, site, tmp_path):
    record = {"Source": kind, "RemoteHost": host, "RemoteUsername": "us", "RemoteRepo": "a"}
    lock = lock_with(tmp_path, {"a": {"Version": "1.0", **record}})
    assert lock.packages["a"].address == f"{site}/us/a.git"
