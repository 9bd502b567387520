import json
import os
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import planting
import psutil
import pytest
from hypothesis import settings

from pyport import R
from pyport.cli import main
from pyport.system.host import host

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


def _skip_those_needing_copies(items):
    listed = tomllib.loads(Path(__file__).with_name("needing_copies.toml").read_text())
    for reason, starts in listed.items():
        for item in items:
            if item.nodeid.removeprefix("tests/").startswith(tuple(starts)):
                item.add_marker(pytest.mark.skip(reason=f"on this system {reason}"))


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(config, items):
    if not host.can_supervise():
        _skip_those_needing_copies(items)
    # The tutorial takes minutes. Started last, it would leave every other worker idle.
    items.sort(key=lambda item: item.path.name != "test_docs.py")
    cases = Counter()
    for item in items:
        if sampled := item.get_closest_marker("sampled"):
            if cases[item.function] % sampled.args[0]:
                item.add_marker(pytest.mark.heavy)
            cases[item.function] += 1
    if "PYPORT_SHARED" not in os.environ:
        needy = [item for item in items if item.get_closest_marker("shared")]
        config.hook.pytest_deselected(items=needy)
        items[:] = [item for item in items if item not in needy]


@pytest.fixture(scope="session", autouse=True)
def empty_repository(tmp_path_factory):
    """No test looks for a package on CRAN, or annotates the CI run that it is part of."""
    folder = tmp_path_factory.mktemp("repository")
    (folder / "src" / "contrib").mkdir(parents=True)
    (folder / "src" / "contrib" / "PACKAGES").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYPORT_REPOSITORY", str(folder))
        patch.delenv("GITHUB_ACTIONS", raising=False)
        yield


@pytest.fixture(scope="session")
def shared(pytestconfig):
    """The folder with the tutorials and the NIST data. Tests that use it are marked `shared`."""
    return (pytestconfig.rootpath / Path(os.environ["PYPORT_SHARED"])).resolve()


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run `pyport` in an empty folder. Gives its status, all that it printed, and its JSON."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        report = tmp_path / "report.json"
        report.unlink(missing_ok=True)
        wants_json = (
            arguments[0] in ("compare", "check", "fuzz", "package") and "--list" not in arguments
        )
        # The search for a fix takes seconds, and has tests of its own.
        if arguments[0] == "compare" and {"--fix", "--search"}.isdisjoint(arguments):
            arguments = (*arguments, "--search", "0")
        if arguments[0] == "compare" and "--other-data" not in arguments:  # likewise
            arguments = (
                *arguments,
                "--other-data",
                "none",
                *["--budget", "0"] * ("--budget" not in arguments),
            )
        status = main([*map(str, arguments), *(["--json", str(report)] if wants_json else [])])
        document = json.loads(report.read_text(), parse_constant=pytest.fail) if wants_json else {}
        rows = document.get("variables") or document.get("cases") or []
        return SimpleNamespace(
            status=status,
            text="".join(capsys.readouterr()),
            json=document,
            rows={row["name"]: row for row in rows},
            results={row["name"]: row for row in document.get("results", [])},
            verdicts={row["name"]: row["verdict"] for row in rows},
        )

    return run


@pytest.fixture
def pair(cli):
    """Save two scripts and compare them."""

    def run(r_code, python_code, *options, r_name="a.R"):
        Path(r_name).write_text(r_code)
        Path("a.py").write_text(python_code)
        return cli("compare", r_name, "a.py", *options)

    return run


@pytest.fixture
def analysts_r(request):
    """The home of an R with the packages that the migration cases load: all, for a heavy test."""
    return r_home(is_heavy=bool(request.node.get_closest_marker("heavy")))


@cache
def r_home(is_heavy):
    with R(packages=planting.packages() if is_heavy else planting.LIGHT_PACKAGES) as r:
        return Path(r.call("R.home"))


@pytest.fixture
def no_r(tmp_path_factory, monkeypatch):
    """Call it, and from then on this is a machine with no R on PATH and an empty cache."""

    def remove():
        cache = tmp_path_factory.mktemp("cache")
        monkeypatch.setenv("PYPORT_CACHE", str(cache))
        monkeypatch.setenv("PATH", str(tmp_path_factory.mktemp("bin")))
        return cache

    return remove


class Victim:
    """A Python process to be signalled, whose descendants and temp files can be looked for."""

    def __init__(self, arguments, temp, cwd):
        self.temp = temp
        self.process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env={**os.environ, "TMPDIR": str(temp)},
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            # A shell starts background jobs with Ctrl-C ignored, and their children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def end_with(self, signal_number):
        """Its output, once it and all that it started are gone, and its temp folders too."""
        family = psutil.Process(self.process.pid).children(recursive=True)
        assert family
        self.process.send_signal(signal_number)
        output = self.process.communicate(timeout=30)[0]
        self.until(lambda: not any(map(_is_alive, family)), 30)
        assert [path for path in self.temp.iterdir() if not path.name.startswith("pytest")] == []
        return output


def _is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def victim(tmp_path, tmp_path_factory):
    started = []

    def start(*arguments, cwd=tmp_path):
        started.append(Victim(arguments, tmp_path_factory.mktemp("temp"), cwd))
        return started[-1]

    yield start
    for each in started:
        each.process.kill()
        each.process.wait()
        each.process.stdout.close()


@pytest.fixture
def on_full_disk(tmp_path):
    """Run Python with the folder `full` on a tiny file system that only that process sees."""
    mount = "mount -t tmpfs -o size=4k tmpfs full && head -c 4096 /dev/zero > full/filler"
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    (tmp_path / "full").mkdir()
    if not shutil.which("unshare") or subprocess.run([*private, mount], cwd=tmp_path).returncode:
        pytest.skip("this machine allows no private mounts")

    def run(*arguments):
        script = (
            f'{mount} && "$@"; status=$?; echo left: $(find full -type f -size +0); exit $status'
        )
        command = [*private, script, "sh", sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run
