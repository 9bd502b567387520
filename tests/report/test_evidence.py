import hashlib
import shutil
from datetime import UTC, datetime, timedelta
from importlib import metadata
from pathlib import Path

import pytest
from markupsafe import Markup

from pyport.sources.checkout import checkout_of


def digest(path):
    return f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"


def test_json_has_the_evidence(study):
    evidence = study.json["evidence"]
    assert datetime.now(UTC) - datetime.fromisoformat(evidence["date"]) < timedelta(hours=2)
    assert evidence["command"].startswith("pyport compare --other-data none --html r.html")
    assert evidence["git"] == {"commit": study.commit, "clean": True}
    assert evidence["code"] == {
        name: digest(study.folder / name) for name in ("study.R", "study.py")
    }
    assert evidence["data"] == {"visits.csv": digest(study.folder / "visits.csv")}
    assert evidence["r"]["version"].startswith("4.")
    packages = evidence["python"]["packages"]
    assert packages["statsmodels"] == metadata.version("statsmodels")
    assert "scikit-learn" not in packages
    tolerances = evidence["tolerances"]
    assert (tolerances["rtol"], tolerances["noise"]) == (1e-8, "measured")
    assert (tolerances["results"], tolerances["ignore"]) == (
        {"average": {"rtol": 1e-12}},
        ["scratch*"],
    )
    lists = ("as_noise", "to_convergence", "accepted")
    assert [[row["name"] for row in evidence[name]] for name in lists] == [
        ["centred"],
        ["high"],
        ["middle"],
    ]
    assert 18 in [row["r_location"]["line"] for row in evidence["unchecked"]]


def test_an_accepted_difference_has_its_terms_and_its_size(study):
    (accepted,) = study.json["evidence"]["accepted"]
    assert (accepted["max_rel_diff"], accepted["bounded"]) == (0.05, True)
    assert accepted["approved_by"] == "the study's statistician"
    # R's quantiles of types 7 and 6 for these doses.
    assert accepted["diff"] == pytest.approx(38.6144 - 38.1736)


@pytest.mark.parametrize("view", ["markdown", "html"])
def test_the_other_views_carry_the_same(study, view):
    evidence, text = study.json["evidence"], Markup(study.texts[view]).unescape()
    facts = [evidence["date"], evidence["command"], study.commit, evidence["r"]["version"]]
    facts += [*evidence["code"].values(), *evidence["data"].values()]
    facts += map(" ".join, evidence["python"]["packages"].items())
    facts += ["rtol = 1e-08", "rtol = 1e-12", "1 value as noise", "values to convergence"]
    facts += ["max_rel_diff = 0.05", "0.4408", "the study's statistician", "left out by ignore"]
    assert [fact for fact in facts if fact not in text] == []


def test_any_change_but_a_report_makes_the_tree_unclean(study, tmp_path):
    folder = Path(shutil.copytree(study.folder, tmp_path / "copy"))
    reports = [*folder.glob("r.*")]
    assert checkout_of(folder, reports).is_clean
    assert not checkout_of(folder).is_clean
    (folder / "study.py").write_text("")
    assert not checkout_of(folder, reports).is_clean


def test_sourced_files_packages_and_rounding_are_in_the_evidence(pair):
    Path("helpers.R").write_text("half <- function(x) x / 2")
    Path("helpers.py").write_text("def half(x):\n    return x / 2")
    Path("out.txt").write_text("left by an earlier run")
    r_code = "source('helpers.R')\nwriteLines(sprintf('%.3f', half(e1071::sigmoid(2))), 'out.txt')"
    port = "import math, helpers\nvalue = helpers.half(1 / (1 + math.exp(-2)))\n"
    run = pair(r_code, port + "open('out.txt', 'w').write(f'{value}\\n')", "--no-rerun")
    evidence = run.json["evidence"]
    assert run.status == 0
    assert [*evidence["code"]] == ["a.R", "a.py", "helpers.R", "helpers.py"]
    assert (evidence["data"], evidence["git"]) == ({}, None)
    assert "e1071" in evidence["r"]["packages"]
    assert evidence["tolerances"]["noise"] == "assumed"
    assert [(row["name"], row["within"]) for row in evidence["by_rounding"]] == [
        ("out.txt", pytest.approx(0.0005))
    ]


@pytest.mark.parametrize(
    ("entry", "status", "words"),
    [
        ('"another formula"', 3, "unbounded; today 0.2929"),
        ('{ reason = "another formula", max_diff = 0.3 }', 0, "max_diff = 0.3; today 0.2929"),
        (
            '{ reason = "another formula", max_diff = 0.29 }',
            1,
            "up to max_diff = 0.29, and it is 0.2929",
        ),
        ('{ reason = "another formula", max_dif = 0.3 }', 2, "Use max_diff"),
    ],
)
def test_settings_bound_a_variable_and_what_is_printed_of_it(pair, entry, status, words):
    Path("pyproject.toml").write_text(f"[tool.pyport.known]\nse = {entry}")
    r_code = "m <- sqrt(3)\nse <- 1 / sqrt(2)\ncat('se', se, '\\n')"
    run = pair(r_code, "m = 3 ** 0.5\nse = 1 / 1.0\nprint('se', se)")
    assert (run.status, words in run.text) == (status, True)
