import signal
import socket
from pathlib import Path

import pytest

from pyport import PyportError, R
from pyport.runtime import choose
from pyport.runtime.cache import cache_folder
from pyport.runtime.needs import Needs

START = "from pyport import R; print('answer', R(r='4.5').eval('6 * 7'))"


@pytest.fixture
def managed_r():
    return choose.plan("4.5", Needs(["e1071"])).carry_out()


@pytest.fixture
def new_cache(managed_r, tmp_path, monkeypatch):
    """No R is installed in it, but it shares the downloads of the real one."""
    cache = tmp_path / "cache"
    cache.mkdir()
    for name in ("packages", "index"):
        (cache / name).symlink_to(cache_folder() / name)
    monkeypatch.setenv("PYPORT_CACHE", str(cache))
    return cache


def test_concurrent_installs_share_one_environment(new_cache, victim):
    outputs = [p.process.communicate()[0] for p in [victim("-c", START), victim("-c", START)]]
    assert all("answer 42.0" in output for output in outputs), outputs
    assert sum("MB to download" in output for output in outputs) == 1
    assert any("100%" in output for output in outputs)
    assert len(list(new_cache.glob("r/*"))) == 1


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda s: s.name)
@pytest.mark.sampled(2)
def test_interrupted_install_leaves_nothing(tmp_path, monkeypatch, victim, how):
    cache = tmp_path / "cache"
    monkeypatch.setenv("PYPORT_CACHE", str(cache))
    program = victim("-m", "pyport", "check", "--r", "4.5")
    program.until(lambda: any(cache.glob("r/*/lib")))
    assert "Traceback" not in program.end_with(how)
    assert list(cache.glob("r/*")) == []
    assert [path for path in cache.glob("packages/.*") if path.is_dir()] == []


@pytest.mark.heavy
def test_environment_left_unfinished_by_a_power_cut_is_rebuilt(new_cache):
    plan = choose.plan("4.5", Needs([]))
    prefix = plan.carry_out().prefix
    (prefix / "pyport-ready").unlink()
    (prefix / "bin" / "R").unlink()
    assert plan.ready() is None
    with R(r="4.5") as r:
        assert r.eval("1") == 1


def one_message(run, *words):
    assert run.status == 2
    assert "Traceback" not in run.text
    assert run.json["agree"] is False
    for word in words:
        assert word in run.json["error"]


def test_no_network(cli, no_r, monkeypatch):
    no_r()
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{refusing.getsockname()[1]}")
        one_message(cli("check", "--r", "4.5"), "Check the network", "--r system")


def test_unknown_version(cli):
    one_message(cli("check", "--r", "9.9"), "no R 9.9", "Choose 4.3")


def test_unknown_package(cli):
    Path("a.R").write_text("library(e1071); library(noSuchPackage)")
    Path("a.py").write_text("")
    one_message(
        cli("compare", "a.R", "a.py", "--r", "4.5"), "package noSuchPackage for", "spelling"
    )


def test_unwritable_cache(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PYPORT_CACHE", str(tmp_path / "file" / "cache"))
    one_message(cli("check", "--r", "4.5"), "cannot be written", "PYPORT_CACHE")
    assert cli("doctor", "--r", "4.5").status == 2


def test_full_disk(on_full_disk, monkeypatch):
    monkeypatch.setenv("PYPORT_CACHE", "full/cache")
    run = on_full_disk("-m", "pyport", "check", "--r", "4.5")
    assert run.returncode == 2
    assert "is full" in run.stderr
    assert "Traceback" not in run.stderr


def test_auto_takes_the_r_on_path_only_if_it_has_the_packages(managed_r, monkeypatch):
    monkeypatch.setenv("PATH", f"{managed_r.program.parent}:/usr/bin:/bin")
    monkeypatch.setenv("R_HOME", "/no/such/home")
    assert choose.plan("auto", Needs(["e1071"])).own.program == managed_r.program
    lacking = choose.plan("auto", Needs(["notThere"]))
    assert lacking.own is None
    assert "lacks notThere" in lacking.reason
    with pytest.raises(PyportError, match=r'install.packages\(c\("notThere"\)\)'):
        R(r="system", packages=["notThere"])
    with R(r="system") as r, R(r=r.call("R.home")) as by_home:
        assert by_home.version == r.version


def test_system_without_r_says_so(cli, no_r):
    no_r()
    one_message(cli("check", "--r", "system"), "no R on PATH", "--r auto")


def test_doctor_explains_and_installs_nothing(cli, managed_r, no_r, monkeypatch):
    Path("pyproject.toml").write_text('[tool.pyport]\npackages = ["e1071"]')
    monkeypatch.setenv("R_HOME", "/no/such/home")
    run = cli("doctor", "--r", "4.5")
    assert run.status == 0, run.text
    for words in ("rpy2       3.", "e1071", "/no/such/home is set, and ignored", "ready"):
        assert words in run.text
    cache = no_r()
    assert "not installed yet" in cli("doctor", "--r", "auto").text
    assert list(cache.iterdir()) == []
