"""A project gets the packages that it was written for. Repositories and mirrors are local."""

import json
import socket
import subprocess
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from pyport import R
from pyport.runtime.activation import activated
from pyport.runtime.network import read_network_settings

# Name, version, what it imports, and the body of its function `value`.
SOURCES = [
    ("ptbase", "1.0", "", "sqrt(2)"),
    ("ptscore", "1.1-0", "ptbase", "3 * ptbase::value()"),
    ("ptscore", "1.0-2", "ptbase", "2 * ptbase::value()"),
]


@pytest.fixture
def repository(tmp_path_factory, monkeypatch):
    top = tmp_path_factory.mktemp("cran") / "Ünal's packages"
    contrib, index = top / "src" / "contrib", {}
    for name, version, imports, body in SOURCES:
        source = top / version / name
        (source / "R").mkdir(parents=True)
        description = f"Package: {name}\nVersion: {version}\nImports: {imports}\n"
        (source / "DESCRIPTION").write_text(description)
        (source / "NAMESPACE").write_text("export(value)\n")
        (source / "R" / "value.R").write_text(f"value <- function() {body}\n")
        folder = contrib / "Archive" / name if name in index else contrib
        folder.mkdir(parents=True, exist_ok=True)
        with tarfile.open(folder / f"{name}_{version}.tar.gz", "w:gz") as archive:
            archive.add(source, name)
        index.setdefault(name, description)
    (contrib / "PACKAGES").write_text("\n".join(index.values()))
    monkeypatch.setenv("PYPORT_REPOSITORY", str(top))
    monkeypatch.setenv("PYPORT_R", "4.5")
    return top


@pytest.fixture
def silent_server():
    """It takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture
def condarc(tmp_path, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
    monkeypatch.setenv("CONDARC", str(tmp_path / "condarc"))
    return (tmp_path / "condarc").write_text


def lock(r_version, repositories=(), **records):
    """A record may be just a version."""
    packages = {k: {"Version": v} if isinstance(v, str) else v for k, v in records.items()}
    listed = [{"Name": f"r{at}", "URL": str(url)} for at, url in enumerate(repositories)]
    document = {"R": {"Version": r_version, "Repositories": listed}, "Packages": packages}
    Path("renv.lock").write_text(json.dumps(document))


def package(folder, name, body, version="1.0"):
    (folder / "R").mkdir(parents=True, exist_ok=True)
    (folder / "DESCRIPTION").write_text(f"Package: {name}\nVersion: {version}\n")
    (folder / "NAMESPACE").write_text("export(value)\n")
    (folder / "R" / "value.R").write_text(f"value <- function() {body}\n")
    return folder


@pytest.fixture
def pinned(tmp_path_factory):
    """Commits a package, and then another of the same version. Gives the record of the first."""

    def commit(name, body):
        top = tmp_path_factory.mktemp("git") / "Ünal's code"
        top.mkdir()
        git = ["git", "-C", top, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run([*git, "init", "-q"], check=True)
        for own in (body, "0"):
            package(top / "pkg", name, own)
            subprocess.run([*git, "add", "."], check=True)
            subprocess.run([*git, "commit", "-qm", own], check=True)
        first = subprocess.check_output([*git, "rev-parse", "HEAD~"], text=True).strip()
        remote = {"RemoteUrl": str(top), "RemoteSha": first, "RemoteSubdir": "pkg"}
        return {"Version": "1.0", "Source": "git", "RemoteType": "git", **remote}

    return commit


def departures(run):
    """Other than that of R's own version."""
    notes = (note.partition(": ")[2] for note in run.json["notes"] if note.startswith("Departures"))
    return [part for note in notes for part in note[:-1].split("; ") if not part.startswith("R is")]


def test_a_package_is_built_with_what_it_imports_when_it_is_reached(pair, repository, condarc):
    handler = partial(SimpleHTTPRequestHandler, directory=repository)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        pytest.MonkeyPatch.context() as m,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        m.setenv("PYPORT_REPOSITORY", f"http://127.0.0.1:{server.server_port}")
        code = "cat('once', file = 'log', append = TRUE)\nif (TRUE) result <- ptscore::value()"
        run = pair(code, "result = 3 * 2**0.5", "--no-complete")
        server.shutdown()
    assert (run.status, Path("log").read_text()) == (0, "once"), run.text


@pytest.mark.heavy
def test_what_the_cache_holds_is_not_there_for_another_project(pair, repository):
    assert pair("result <- ptbase::value()", "result = 2**0.5").status == 0
    with R(packages=["e1071"]):
        probe = "result <- sapply(c('ptbase', 'e1071'), requireNamespace, USE.NAMES = FALSE)"
        assert pair(probe, "result = [False, False]").status == 0


def test_conda_forge_supplies_a_package_whose_name_is_computed(pair, repository):
    code = "for (p in 'R6') library(p, character.only = TRUE)\nresult <- is.R6Class(R6Class())"
    run = pair(code, "result = True")
    assert run.status == 0, run.text


@pytest.mark.heavy
def test_a_package_that_was_only_looked_for_is_fetched_if_it_is_needed(pair, repository):
    code = "if (!requireNamespace('ptbase')) stop('install ptbase')\nf <- 'value'\n"
    run = pair(code + "result <- getExportedValue('ptbase', f)()", "result = 2**0.5")
    assert run.status == 0, run.text


@pytest.mark.heavy
def test_an_exact_version(pair, repository):
    Path("pyproject.toml").write_text('[tool.pyport]\npackages = ["ptscore==1.0-2"]')
    assert pair("result <- ptscore::value()", "result = 2 * 2**0.5").status == 0
    Path("pyproject.toml").write_text('[tool.pyport]\npackages = ["ptscore==0.9"]')
    assert "ptscore 0.9" in pair("result <- 1", "result = 1").json["error"]


def test_the_lock_is_followed_and_departures_are_reported(pair, repository, monkeypatch):
    monkeypatch.delenv("PYPORT_R")
    lock("4.5.1", ptscore="1.0-2", ptbase="0.5")
    code = "result <- ptscore::value()\nversion <- paste(getRversion())"
    run = pair(code, "result = 2 * 2**0.5\nversion = '4.5.' + str(1)")
    assert run.status == 0, run.text
    assert "Departures from renv.lock: ptbase is 1.0, not 0.5." in run.json["notes"]


def test_the_restored_library_goes_first(pair, repository, analysts_r):
    with R(r=analysts_r) as r:
        version, platform = r.version, r.eval("R.version$platform")
    library = Path("renv/library/linux-debian-bookworm", f"R-{version[:3]}", platform)
    library.mkdir(parents=True)
    (repository / "1.0" / "ptbase" / "R" / "value.R").write_text("value <- function() sqrt(5)")
    install = [analysts_r / "bin" / "R", "CMD", "INSTALL", "-l", library]
    subprocess.run([*install, repository / "1.0" / "ptbase"], check=True)
    lock(version, ptbase="1.0")
    Path(".Rprofile").write_text("options(digits = 7)\n")
    run = pair("result <- ptbase::value()", "result = 5**0.5", "--r", analysts_r)
    assert (run.status, run.json["notes"]) == (0, []), run.text


@pytest.mark.heavy
def test_a_package_comes_from_its_commit(pair, repository, pinned):
    lock("4.5.1", ptbase=pinned("ptbase", "sqrt(7)"))
    run = pair("result <- ptbase::value()", "result = 7**0.5")
    assert (run.status, departures(run)) == (0, []), run.text


@pytest.mark.heavy
def test_a_short_commit_goes_before_conda_forge(pair, repository, pinned):
    record = pinned("R6", "sqrt(7)")
    lock("4.5.1", R6={**record, "RemoteSha": record["RemoteSha"][:8]})
    run = pair("result <- R6::value()", "result = 7**0.5")
    assert (run.status, departures(run)) == (0, []), run.text


@pytest.mark.heavy
def test_a_commit_that_cannot_be_had(pair, repository, pinned, no_r):
    gone = {**pinned("ptbase", "sqrt(7)"), "RemoteSha": "abcdef12" * 5}
    lock("4.5.1", ptbase=gone, ptnowhere=gone)
    assert "ptnowhere could not be had from the commit" in pair("library(ptnowhere)", "").text
    for mode in ("record", "replay"):
        run = pair("result <- ptbase::value()", "result = 2**0.5", "--mode", mode)
        assert departures(run) == [
            "ptbase is 1.0 from no known commit, not 1.0 at the commit abcdef1"
        ]
        no_r()


@pytest.mark.heavy
def test_every_repository_of_the_lock_is_tried(
    pair, repository, silent_server, tmp_path, monkeypatch
):
    monkeypatch.delenv("PYPORT_REPOSITORY")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    other = tmp_path / "other" / "src" / "contrib"
    other.mkdir(parents=True)
    (other / "PACKAGES").write_text("Package: ptbase\nVersion: 1.0\n")
    with tarfile.open(other / "ptbase_1.0.tar.gz", "w:gz") as archive:
        archive.add(package(tmp_path / "source", "ptbase", "sqrt(3)"), "ptbase")
    addresses = [tmp_path / "gone", silent_server, repository, tmp_path / "other"]
    lock("4.5.1", addresses, ptscore="1.0-2", ptbase={"Version": "1.0", "Repository": "r3"})
    assert pair("result <- 1", "result = 1").status == 0
    monkeypatch.setenv("CONDA_REMOTE_READ_TIMEOUT_SECS", "5")
    run = pair("result <- ptscore::value()", "result = 2 * 3**0.5")
    assert (run.status, departures(run)) == (0, []), run.text


@pytest.mark.heavy
def test_the_cellar_and_local_sources(pair, repository, tmp_path, monkeypatch):
    monkeypatch.setenv("RENV_PATHS_CELLAR", str(tmp_path / "cellar"))
    (tmp_path / "cellar").mkdir()
    with tarfile.open(tmp_path / "cellar" / "ptbase_1.0.tar.gz", "w:gz") as archive:
        archive.add(package(tmp_path / "source", "ptbase", "sqrt(3)"), "ptbase")
    own = package(tmp_path / "own", "ptown", "2")
    lock("4.5.1", ptbase="1.0", ptown={"Version": "1.0", "Source": "Local", "RemoteUrl": "own"})
    run = pair("result <- ptbase::value() * ptown::value()", "result = 2 * 3**0.5")
    assert (run.status, departures(run)) == (0, []), run.text
    assert (own / "DESCRIPTION").read_text() == "Package: ptown\nVersion: 1.0\n"


@pytest.mark.heavy
@pytest.mark.parametrize("is_own", [False, True], ids=["managed", "own"])
@pytest.mark.parametrize(
    ("variable", "layout"), [("LIBRARY", "{}"), ("ROOT", "cache/v5/{}/ptbase/1.0/0a1b")]
)
def test_renvs_folders_are_moved(pair, repository, analysts_r, tmp_path, variable, layout, is_own):
    with R(r=analysts_r) as r:
        version, platform = r.version, r.eval("R.version$platform")
    library = tmp_path / "elsewhere" / layout.format(f"R-{version[:3]}/{platform}")
    library.mkdir(parents=True)
    install = [analysts_r / "bin" / "R", "CMD", "INSTALL", "-l", library]
    subprocess.run([*install, package(tmp_path / "source", "ptbase", "sqrt(5)")], check=True)
    lock(version, ptbase={"Version": "1.0", "Hash": "0a1b"})
    Path("renv.lock").rename("study.lock")
    Path(".Renviron").write_text(f"RENV_PATHS_{variable}=elsewhere\nRENV_PATHS_LOCKFILE=study.lock")
    run = pair("result <- ptbase::value()", "result = 5**0.5", *["--r", analysts_r] * is_own)
    assert (run.status, run.json["notes"]) == (0, []), run.text


@pytest.mark.parametrize("content", ["{", "{}", '{"R": {"Version": "4; rm"}}'])
def test_a_damaged_lock(content, pair):
    Path("renv.lock").write_text(content)
    run = pair("result <- 1", "result = 1")
    assert run.status == 2
    assert "renv.lock is damaged" in run.json["error"]


@pytest.mark.heavy
def test_another_r_that_has_the_package_is_named(pair, repository):
    # It left CRAN in 2023, so conda-forge builds it for no newer R.
    run = pair("library(maptools)", "")
    assert run.status == 2
    assert "conda-forge has it for R 4." in run.json["error"]


def test_a_stalled_mirror_ends_with_an_error(cli, no_r, condarc, silent_server):
    no_r()
    condarc(f"channel_alias: {silent_server}\nremote_read_timeout_secs: 2")
    run = cli("check", "--r", "4.5")
    assert run.status == 2
    assert "stalled" in run.json["error"]


@pytest.mark.heavy
def test_a_stalled_repository_ends_with_an_error(pair, repository, silent_server, monkeypatch):
    assert pair("library(ptbase); result <- value()", "result = 2**0.5").status == 0
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("CONDA_REMOTE_READ_TIMEOUT_SECS", "5")
    monkeypatch.setenv("PYPORT_REPOSITORY", silent_server)
    assert "stalled" in pair("library(ptbase)", "").json["error"]


def test_mirrors_and_proxies_come_from_conda(condarc):
    condarc(
        "custom_channels: {conda-forge: 'file:///mirror/'}\n"
        "proxy_servers: {https: 'http://127.0.0.1:3128'}"
    )
    network = read_network_settings()
    assert network.channel == "file:///mirror/conda-forge"
    assert network.variables["HTTPS_PROXY"] == "http://127.0.0.1:3128"


def test_an_environment_is_activated(tmp_path):
    scripts = tmp_path / "etc" / "conda" / "activate.d"
    scripts.mkdir(parents=True)
    (scripts / "proj.sh").write_text('echo hello\nexport PROJ_DATA="$CONDA_PREFIX/share/proj"')
    assert activated(tmp_path, {})["PROJ_DATA"] == f"{tmp_path}/share/proj"
    with R(r="4.5") as r:
        assert r.eval("Sys.getenv('CC')").endswith("-conda-linux-gnu-cc")


@pytest.mark.parametrize(
    ("spoiled", "content", "message"),
    [
        ("PACKAGES", None, "has no src/contrib/PACKAGES"),
        ("ptbase_1.0.tar.gz", None, "Nor does"),
        ("ptbase_1.0.tar.gz", b"half a download", "is damaged"),
    ],
)
@pytest.mark.parametrize("is_served", [False, True], ids=["folder", "server"])
@pytest.mark.heavy
def test_a_spoiled_repository(
    pair, repository, condarc, monkeypatch, spoiled, content, message, is_served
):
    file = repository / "src" / "contrib" / spoiled
    file.write_bytes(content) if content else file.unlink()
    handler = partial(SimpleHTTPRequestHandler, directory=repository)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        if is_served:
            monkeypatch.setenv("PYPORT_REPOSITORY", f"http://127.0.0.1:{server.server_port}")
        run = pair("library(ptbase)", "")
        server.shutdown()
    assert message in run.json["error"]
