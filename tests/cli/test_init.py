import shutil
import tomllib
from pathlib import Path

import planting
import pytest

SCRIPTS = {"a.R": "x <- sqrt(2)", "a.py": "x = 2 ** 0.5"}


def save(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)


def listed():
    settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8-sig"))
    return [(pair["r"], pair["python"]) for pair in settings["tool"]["pyport"]["pairs"]]


def test_what_it_writes_is_what_compare_runs(cli):
    save({'R/01 Größe "a".R': SCRIPTS["a.R"], "python/größe_a.py": SCRIPTS["a.py"]})
    assert cli("init").status == 0
    assert cli("compare").verdicts == {"x": "ok"}


def test_helpers_and_libraries_are_no_pairs(cli):
    save(
        {
            "main.R": "source('R/util.R')\nprint(half(3))",
            "R/util.R": "half <- function(x) x / 2\nk <- 2",
        }
    )
    save({"main.py": "from lib import util\nprint(util.half(3))", "lib/util.py": "k = 2"})
    save({"defs.R": "f <- function(x) {\n  x\n}", "defs.py": "def f(x):\n    return x"})
    save({"env/pyvenv.cfg": "", "env/plot.py": "y = 1", "renv/activate.R": "y <- 1"})
    save({"plot.R": "hist(faithful$waiting)", "broken.py": "def ("})
    run = cli("init")
    assert listed() == [("main.R", "main.py")]
    assert "No port was found for plot.R" in run.text
    assert "Left out, broken.py: SyntaxError" in run.text


def test_scripts_pair_by_their_code_when_their_names_say_nothing(cli):
    cases = [case for case in planting.CASES if (case / "analysis.R").exists()]
    cases = [case for case in cases if len([*case.rglob("*.[Rp]*")]) == 2][:8]
    for case, r_name, port_name in zip(cases, "abcdefgh", "stuvwxyz", strict=True):
        shutil.copy(case / "analysis.R", f"{r_name}.R")
        shutil.copy(case / "analysis.py", f"{port_name}.py")
    Path("h.R").unlink()
    Path("y.py").unlink()
    cli("init")
    assert listed() == [
        (f"{r}.R", f"{port}.py") for r, port in zip("abcdef", "stuvwx", strict=True)
    ]


@pytest.mark.parametrize(
    "before", [b"[project]\nname = 'x' # ours", b"\xef\xbb\xbf[tool.pyport]\r\nrtol = 1e-6\r\n"]
)
def test_the_settings_keep_every_byte_and_gain_each_pair_once(cli, before):
    save(SCRIPTS)
    Path("pyproject.toml").write_bytes(before)
    assert "[[tool.pyport.pairs]]" in cli("init", "--dry-run").text
    assert Path("pyproject.toml").read_bytes() == before
    assert [cli("init").status, cli("init").status] == [0, 0]
    after = Path("pyproject.toml").read_bytes()
    assert after.startswith(before)
    assert after.count(b"\r\n") in (0, after.count(b"\n"))
    assert listed() == [("a.R", "a.py")]


@pytest.mark.parametrize("before", ["[project", "[tool.pyport]\npairs = []"])
def test_settings_that_cannot_be_added_to_are_left_alone(cli, before):
    save({**SCRIPTS, "pyproject.toml": before})
    run = cli("init")
    assert (run.status, "--dry-run" in run.text) == (2, True)
    assert Path("pyproject.toml").read_text() == before


def test_with_no_pair_nothing_is_written(cli):
    save({"a.R": SCRIPTS["a.R"]})
    assert cli("init").status == 2
    assert not Path("pyproject.toml").exists()
