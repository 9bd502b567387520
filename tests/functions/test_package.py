"""`pyport package`. The package in `kit` has a function for each case, and is run once."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

HERE = Path(__file__).parent
EXAMPLE = HERE.parent.parent / "examples" / "package"
REPORTS = "--json", "r.json", "--markdown", "r.md", "--junit", "r.xml", "--html", "r.html"
RIGHT = "trim.Mean kit_total growth per_level column_spread slope_of shout annualise loss centred "
RIGHT += "tidy_up add_all line_fit predict.line_fit area circle square width write_note "
RIGHT += "only_in_tinytest only_in_plain_test only_in_vignette after_a_failure"
WRONG = {
    "above_thirty": "Other values",
    "on_the_edge": "Other values",
    "counts_gaps": "Other values",
    "rounds_halves": "Other values",
    "sorts_in_place": "Python changes its argument",
    "too_lenient": "Only R raises",
    "crashes": "Python crashes",
}
UNCHECKED = {
    "with_option": "the port has no shift",
    "noisy": "R draws random numbers",
    "by_option": "depends on more than the arguments",
    "never_run": "no call of it came from",
    "by_code": "no call of it came from",
    "takes_function": "cannot be given to Python",
}


def command(folder, *arguments, **variables):
    done = subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


def package(folder, *arguments, **variables):
    status, text = command(folder, "pyport", "package", *arguments, *REPORTS, **variables)
    document = json.loads((folder / "r.json").read_text())
    rows = {row["name"]: row for row in document["functions"]}
    return SimpleNamespace(status=status, text=text, json=document, rows=rows, folder=folder)


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "my gauges")


def test_each_case_in_the_kit(tmp_path, no_r):
    folder = shutil.copytree(HERE / "kit", tmp_path / "é kit")
    (folder / "precious.txt").write_text("mine")
    before = {*folder.glob("kit/**/*")}
    options = "--timeout", "6", "--search", "0", "--examples", "25", "--save", "parity"
    run = package(folder, "kit", "pykit", *options, KIT_FOLDER=str(folder))
    rows = run.rows
    assert {name: row["verdict"] for name, row in rows.items()} == {
        **dict.fromkeys(RIGHT.split(), "ok"),
        **dict.fromkeys(WRONG, "differ"),
        **dict.fromkeys(UNCHECKED, "uncompared"),
        **dict.fromkeys(("not_yet", "geometric"), "r-only"),
        "nearly": "known",
        "accepted": "accepted",
    }, run.text
    assert (run.status, run.json["verdict"]) == (1, "differ")
    for name, words in (WRONG | UNCHECKED).items():
        assert words in rows[name]["note"]
    assert rows["area"]["python"] == "shapes.Circle.area, shapes.Square.area"
    assert rows["geometric"]["suggestion"]["map"] == "geometric=log_average"
    assert rows["above_thirty"]["example"]["r"].count(",") == 30
    assert rows["on_the_edge"]["example"]["r"] == "on_the_edge(score = 72.5)"
    assert rows["counts_gaps"]["cause"]["id"] == "missing-values"
    assert rows["with_option"]["agreeing"] > 0
    assert (rows["tidy_up"]["coverage"], rows["tidy_up"]["not_reached"]) == (0.75, ["return(0)"])
    assert {*run.json["troubles"]} == {"?ends", "?fails", "?hangs"}
    assert "1 call of over 1 MB, to kit_total" in run.text

    assert (folder / "precious.txt").read_text() == "mine"
    assert not (folder / "note.txt").exists()
    assert {*folder.glob("kit/**/*")} == before

    assert "| DIFFER | above_thirty | above_thirty |" in (folder / "r.md").read_text()
    assert "on_the_edge(score = 72.5)" in (folder / "r.html").read_text()
    failed = {
        case.get("name") for case in ElementTree.parse(folder / "r.xml").iterfind(".//*[failure]")
    }
    assert failed == {*WRONG, *UNCHECKED, "not_yet", "geometric"}

    no_r()
    with (folder / "pykit" / "__init__.py").open("a") as port:
        port.write("\n\ngeometric = log_average\n")
    command(folder, "pytest", "parity", "--junitxml", "saved.xml")
    assert not (folder / "note.txt").exists()
    outcomes = {}
    for case in ElementTree.parse(folder / "saved.xml").iter("testcase"):
        name = case.get("name").partition("[")[0].removeprefix("test_")
        outcomes.setdefault(name, set()).update(child.tag for child in case)
    assert {name for name, tags in outcomes.items() if "failure" in tags} == {*WRONG}
    assert outcomes["not_yet"] == outcomes["accepted"] == {"skipped"}
    assert outcomes["geometric"] == outcomes["area"] == outcomes["centred"] == set()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["no such folder", "pygauges"], "neither the name of an R package nor a folder"),
        (["gauges", "nowhere"], "nowhere cannot be imported"),
        (["gauges", "pygauges", "--save", "pyproject.toml"], "is a file"),
        (["gauges", "pygauges", "--no-rerun"], "--no-rerun forbids"),
    ],
)
def test_bad_input_is_refused_before_r_starts(cli, example, monkeypatch, arguments, words):
    monkeypatch.chdir(example)
    monkeypatch.setattr(sys, "path", [*sys.path])
    run = cli("package", *arguments)
    assert run.status == 2
    assert words in run.text


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('map = { nothing = "exceedance" }', "gauges exports no nothing"),
        ('map = { flashiness = "nothing" }', "which pygauges lacks"),
        ('map = { flashiness = "richards_baker(x)" }', "x is neither an argument"),
        ('arguments = { "flashiness:scale" = "n" }', "no argument of an exported function"),
        ('arguments = { scale = "period=daily" }', "Put text in quotes"),
    ],
)
def test_a_mistake_in_the_settings_is_named(example, settings, words):
    (example / "pyproject.toml").write_text(f"[tool.pyport.package]\n{settings}\n")
    run = package(example, "gauges", "pygauges")
    assert run.status == 2
    assert words in run.text


@pytest.mark.heavy
def test_a_package_that_does_not_install_has_no_verdict(example):
    (example / "gauges" / "R" / "broken.R").write_text("f <- function(")
    run = package(example, "gauges", "pygauges")
    assert run.status == 2
    assert "broken.R" in run.text


@pytest.mark.heavy
def test_from_a_difference_to_agreement(example):
    run = package(example, "gauges", "pygauges", "--search", "60", "--only", "meanMargin")
    fix, port = run.rows["meanMargin"]["fix"], example / "pygauges" / "__init__.py"
    assert (run.status, fix["file"]) == (1, "pygauges/__init__.py")
    port.write_text(port.read_text().replace(fix["old"], fix["new"]))
    alone = package(example, "gauges", "pygauges")
    assert (alone.status, alone.json["verdict"]) == (3, "incomplete")
    together = package(example, "gauges", "pygauges", "--jobs", "2", "--accept", "it is to come")
    assert together.status == 0
    assert [row["calls"] for row in together.rows.values()] == [
        r["calls"] for r in alone.rows.values()
    ]
    assert 'base_flow = "it is to come"' in (example / "pyproject.toml").read_text()
    assert package(example, "gauges", "pygauges", "--examples", "0").status == 0


@pytest.mark.heavy
def test_an_installed_package_against_a_port_that_takes_polars(tmp_path):
    (tmp_path / "curves.py").write_text(
        "import polars as pl\n\npl.DataFrame({'a': [2, 1]}).sort('a')\n\n\n"
        "def sigmoid(x: pl.Series):\n    return 1 / (1 + (-x).exp())\n"
    )
    run = package(tmp_path, "e1071", "curves.py", "--only", "sigmoid")
    assert (run.status, run.rows["sigmoid"]["verdict"]) == (0, "ok"), run.text
