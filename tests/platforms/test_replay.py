"""What was recorded on one system replays on another, with no R. `make test-wine` runs these.

PYPORT_RECORDED names a folder that record.py has made. Without it, R is recorded here first.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from record import record

from pyport.system.host import host

pytestmark = pytest.mark.heavy

PORT, DATA = Path("code/yields.py"), Path("data/plots.csv")


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    if given := os.environ.get("PYPORT_RECORDED"):
        return Path(given).absolute()
    record(folder := tmp_path_factory.mktemp("recorded"))
    return folder


@pytest.fixture(autouse=True)
def project(recorded, tmp_path, monkeypatch):
    """Somewhere else, and with the line ends that git gives Windows."""
    folder = shutil.copytree(recorded, tmp_path / "a stüdy")
    for file in filter(Path.is_file, folder.rglob("*")):
        file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    monkeypatch.setenv("PYPORT_R", "no such R")
    monkeypatch.chdir(folder)
    yield
    assert [*(tmp_path / "temp").glob("pyport-*")] == []


def run(*command):
    done = subprocess.run([sys.executable, "-m", *command], input=b"", capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


def replay(*options):
    return run("pyport", "compare", "--mode", "replay", *options)


def edit(file, old, new):
    assert old.encode() in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def test_a_right_port_agrees_on_one_data_set():
    status, text = replay("--other-data", "none")
    assert status == 0, text
    assert "AGREE: 4 of R's 4 results agree. Compared on one data set." in text


def test_other_data_that_cannot_be_tried_are_unchecked():
    status, text = replay()
    assert status == (0 if host.can_supervise() else 3), text
    assert ("cannot give a program copies" in text) is not host.can_supervise()


def test_a_mistake_is_in_all_four_reports():
    edit(PORT, '["yield"].mean()\r\nPath', '["yield"].median()\r\nPath')
    files = ["--json", "r.json", "--markdown", "r.md", "--junit", "r.xml", "--html", "r.html"]
    status, text = replay("--search", "0", *files)
    assert status == 1, text
    report = json.loads(Path("r.json").read_bytes())
    assert report["verdict"] == "differ"
    assert (report["coverage"]["agree"], report["coverage"]["differ"]) == (3, 1)
    assert [*report["evidence"]["data"]] == ["data/plots.csv"]
    assert ElementTree.parse("r.xml").findall(".//failure")
    for name in ("r.md", "r.html"):
        written = Path(name).read_text("utf-8")
        assert "yields.py:9" in written
        assert "Çamlık" in written


def test_a_fix_is_found_and_made_once_runs_on_the_real_files_are_allowed():
    right = PORT.read_bytes()
    edit(PORT, "ddof=1", "")
    status, text = replay("--fix", "--rerun", "--other-data", "none")
    assert status == 0, text
    assert PORT.read_bytes() == right


def test_changed_data_make_the_recording_stale():
    edit(DATA, "3.21", "3.22")
    status, text = replay()
    assert status == 2
    assert "plots.csv" in text
    assert "has changed" in text


def test_a_port_that_hangs_is_stopped():
    PORT.write_text("import time\ntime.sleep(600)")
    status, text = replay("--timeout", "2")
    assert status == 2
    assert "did not end within 2 s" in text


def test_the_pytest_plugin_replays_and_fails_a_mistake():
    edit(Path("parity.py"), "[1.5, 2.25]", "[1.5, 2.5]")
    status, text = run("pytest", "--r-mode", "replay", "parity.py")
    assert status == 1
    assert "1 failed, 3 passed" in text, text
    assert "R 2.25" in text


@pytest.mark.skipif(host.can_run_r, reason="R can run here")
def test_a_live_run_is_refused_with_the_way_round():
    status, text = run("pyport", "compare")
    assert status == 2
    assert "--mode record" in text
