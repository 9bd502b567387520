from pathlib import Path

import pytest


@pytest.fixture
def actions(monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))


def commands(run):
    return [
        line for line in run.text.splitlines() if line.lstrip().startswith("::") or "##[" in line
    ]


def test_the_wrong_line_is_annotated_by_its_path_in_the_workspace(actions, pair, tmp_path):
    Path("lib, 2").mkdir()
    Path("lib, 2/spread.py").write_text("import numpy as np\n\ndef sd(x):\n    return np.std(x)")
    port = "import sys\nsys.path.append('lib, 2')\nfrom spread import sd\ns = sd([1.5, 2.25, 4.75])"
    (command,) = commands(pair("s <- sd(c(1.5, 2.25, 4.75))", port))
    place = f"file={tmp_path.name}/lib%2C 2/spread.py,line=4,endLine=4"
    assert command.startswith(f"::error {place},title=")
    assert "%0A" in command
    assert "ddof=1" in command


def test_agreement_has_no_annotation_unless_it_is_incomplete(actions, pair):
    scripts = "x <- sqrt(2)\ny <- log(7)", "x = 2 ** 0.5"
    assert commands(pair(*scripts, "--no-complete")) == []
    (command,) = commands(pair(*scripts))
    assert "/a.R,line=2," in command


def test_what_a_script_says_is_no_command(actions, pair):
    run = pair("x <- sqrt(2)", "raise ValueError('100%\\n  ::warning::a\\n##[group]b')")
    (command,) = commands(run)
    assert command.startswith("::error title=a.R vs a.py::ValueError: 100%25%0A")
