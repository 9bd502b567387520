"""Where scripts run, their arguments, and sides of several files."""

from pathlib import Path

import pytest

READERS = {
    "scripts/a.R": "result <- mean(scan('data/x.txt'))",
    "scripts/a.py": "import statistics\nresult = statistics.mean(map(float, open('data/x.txt')))",
}


@pytest.mark.parametrize(
    ("folders", "options", "place"),
    [
        (["."], [], "the current folder"),
        (["scripts"], [], "scripts/"),
        ([".", "scripts"], [], "scripts/"),
        (["scripts", "other year"], ["--cwd", "other year"], "other year/"),
    ],
    ids=["the root", "its own", "a tie", "given"],
)
def test_scripts_run_where_their_paths_exist(folders, options, place, write, agrees):
    write({**READERS, **{f"{folder}/data/x.txt": "1\n2\n4" for folder in folders}})
    assert f"Both ran in {place}." in agrees(*READERS, *options).text


TAKERS = {
    "a.R": "given <- commandArgs(TRUE)\nresult <- nchar(given[2]) * as.numeric(given[3])",
    "a.py": """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--site")
        parser.add_argument("factor", type=float)
        options = parser.parse_args()
        result = len(options.site) * options.factor
    """,
}


def test_arguments_reach_the_scripts_as_text(write, agrees, cli):
    write(TAKERS)
    given = "--site 'Çay \"$HOME\"; q()' 1.25"
    agrees(*TAKERS, "--r-args", given, "--python-args", given)
    assert cli("compare", *TAKERS, "--r-args", given, "--python-args", "--site a 1.25").status == 1
    assert "Cannot split" in cli("compare", *TAKERS, "--r-args", "'open").json["error"]


def test_each_set_of_arguments_has_its_recording(write, cli):
    pair = '[[tool.pyport.pairs]]\nr = "a.R"\npython = "a.py"\ncwd = "run"\n'
    pair += 'r_args = ["--site", "{0}", "1.5"]\npython_args = "--site {0} 1.5"\n'
    write({**TAKERS, "run/keep": "", "pyproject.toml": pair.format("a") + pair.format("bcd")})
    for mode in ("record", "replay"):
        run = cli("compare", "--mode", mode)
        assert [own["status"] for own in run.json["pairs"]] == [0, 0], run.text


def test_files_of_a_side_run_in_order(write, cli):
    files = {
        "one.R": "x <- c(1.5, 2.25, 4.125)",
        "two.R": "result <- sd(x)",
        "one.py": "import numpy as np\nx = np.array([1.5, 2.25, 4.125])",
        "two.py": "# Continued\nresult = x.std()",
    }
    write(files)
    first = cli("compare", *files).json["first_difference"]
    assert first["r_location"] == {"file": "two.R", "line": 1}
    assert first["python_location"] == {"file": "two.py", "line": 2}


def test_a_missing_folder_is_refused(write, cli):
    write(READERS)
    run = cli("compare", *READERS, "--cwd", "nowhere")
    assert (run.status, run.json["error"]) == (
        2,
        "cwd: nowhere is no folder. Give one that exists.",
    )


def test_files_as_windows_saves_them_give_the_same_report(cli):
    files = {
        "a.R": "source('hilfe ä.R')\nstreuung <- größe(c(1, 2, 4))\n",
        "hilfe ä.R": "größe <- function(x) {\n  sd(x)  # n − 1\n}\n",
        "a.py": "from .maße import größe\nstreuung = größe([1, 2, 4])\n",
        "maße.py": "import numpy as np\ndef größe(x):\n    return np.std(x)  # n\n",
        "__init__.py": "",
    }
    differences = []
    for folder, encoding, end in (("clean", "utf-8", "\n"), ("Größen 2", "utf-8-sig", "\r\n")):
        Path(folder).mkdir()
        for name, code in files.items():
            Path(folder, name).write_text(code, encoding, newline=end)
        run = cli("compare", f"{folder}/a.R", f"{folder}/a.py", "--search", "20")
        assert run.status == 1, run.text
        differences.append(run.text.partition("First difference")[2].partition("\n\n")[0])
    assert "+ return np.std(x, ddof=1)" in differences[0]
    assert differences[1] == differences[0]
