"""Recordings of every released format go on replaying. The files here are never recorded again."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pyport.errors import RecordingError
from pyport.recording.names import recording_path
from pyport.recording.player import Player
from pyport.recording.portable import Anchors
from pyport.recording.store import FORMAT, RecordingFile
from pyport.values.tree import record, text

FORMAT_1 = Path(__file__).with_name("format_1")


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_format_replays(version, cli, no_r, tmp_path):
    shutil.copytree(Path(__file__).with_name(f"format_{version}"), tmp_path, dirs_exist_ok=True)
    no_r()
    command = [sys.executable, "-m", "pytest", "recorded.py", "--r-mode=replay"]
    replayed = subprocess.run(command, capture_output=True, text=True)
    assert replayed.returncode == 0, replayed.stdout
    run = cli("compare", "script.R", "script.py", "--mode", "replay")
    assert (run.rows["spread"]["cause"]["id"], run.rows["half"]["follows"]) == ("ddof", ["spread"])
    assert ("Recording it again would also cover" in run.text) == (version == 1)
    if version > 1:
        results = run.results["A third of the median"], run.results["roots.csv"]
        assert [row["verdict"] for row in results] == ["ok", "ok"]
    if version > 2:
        assert run.results["bare.csv"]["verdict"] == "ok"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_live_r_has_not_drifted_from_a_format(version, cli, tmp_path):
    shutil.copytree(Path(__file__).with_name(f"format_{version}"), tmp_path, dirs_exist_ok=True)
    run = cli("compare", "script.R", "script.py", "--mode", "verify", "--r", "4.5")
    assert run.rows["spread"]["cause"]["id"] == "ddof", run.text


def test_a_document_of_format_1_replays_until_its_code_changes(cli, no_r, tmp_path):
    shutil.copytree(Path(__file__).with_name("format_1"), tmp_path, dirs_exist_ok=True)
    no_r()
    document, command = tmp_path / "report.Rmd", ("compare", "report.Rmd", "script.py")
    document.write_text(document.read_text() + "\nMore words.\n")
    assert cli(*command, "--mode", "replay").rows["spread"]["cause"]["id"] == "ddof"
    document.write_text(document.read_text().replace("factor: 2", "factor: 3"))
    assert "is stale" in cli(*command, "--mode", "replay").json["error"]


def replays_in_format_1(name, code, setup=()):
    path = recording_path(FORMAT_1 / "recordings", "scripts", name)
    anchors = Anchors(dict.fromkeys(["root", "cwd", "project"], FORMAT_1))
    fields = {"op": ["script"], "file": [name], "code": [code], "setup": [f"as {name}", *setup]}
    request = record({key: text(value) for key, value in fields.items()})
    try:
        Player(RecordingFile(name, path, anchors, ""), "C", None, 0).ask(request, [], None)
    except RecordingError:
        return False
    return True


@pytest.mark.parametrize(
    ("old", "new", "is_fresh"),
    [
        ("never run", "not run", True),
        ('eval=FALSE}\nstop("never run")', "label}\n  #| eval: false", True),
        ("{r, eval=FALSE}", "{python}", True),
        ("factor: 2\n---\n\n", "factor:\n    value: 2\n---\n", True),
        ("sample\n```", "sample\n```\n```a``` is inline.\n````md\n```{r}\n1\n```\n````", True),
        (
            "```{r}\nspread <- sd(d$twice)  # of the sample\n```",
            "> ```{r}\n> spread <- sd(d$twice)  # of the sample\n> ```",
            True,
        ),
        ("sd(", "var(", False),
        ("d <- read", "d <- -read", False),
        ("eval=FALSE", "eval=TRUE", False),
        ('eval=FALSE}\nstop("never run")', "label}\nf(eval=FALSE)", False),
        ("sample\n```", "sample\n```\n```{R}\nspread <- 0\n```", False),
        ("sample\n```", "sample\n```\n```a``` is inline.\n```{r}\nspread <- 0\n```", False),
        ("sample\n```", "sample\n```r\nspread <- 0\n```", False),
        ("factor: 2", "factor: 3", False),
        ("factor: 2", "factor: [", False),
        ("---\nparams:", "\nparams:", False),
    ],
)
def test_what_makes_a_document_of_format_1_stale(old, new, is_fresh):
    document = (FORMAT_1 / "report.Rmd").read_text()
    assert old in document
    assert replays_in_format_1("report.Rmd", document.replace(old, new)) is is_fresh


def test_what_makes_a_script_of_format_1_stale():
    code = (FORMAT_1 / "script.R").read_text()
    assert replays_in_format_1("script.R", code + "\n", ["with .Rprofile"])
    assert not replays_in_format_1("script.R", code.rstrip() + "X")
    assert not replays_in_format_1("script.R", code + " ")
    assert not replays_in_format_1("script.R", code, ["after prepare.R"])
