"""`--accept` gets to exit 0 in one command, and hides nothing."""

import tomllib
from pathlib import Path

import pytest
from test_accounting import MAD, SD, TWO, X_PYTHON, X_R

SETTINGS = Path("pyproject.toml")


def settings():
    return tomllib.loads(SETTINGS.read_text("utf-8-sig"))["tool"]["pyport"]


def test_an_acceptance_survives_edits_and_excuses_nothing_else(pair):
    assert pair(TWO, X_PYTHON + SD, "--accept", "a diagnostic").status == 0
    assert settings()["not_ported"] == {"mad(y)": "a diagnostic"}
    edited = "# A study\n\n" + X_R + "mad(y)\n\nsd(x)\n"
    run = pair(edited, X_PYTHON + SD)
    assert (run.status, run.json["coverage"]["accepted"]) == (0, 1)
    assert pair(edited + "IQR(y)\n", X_PYTHON + SD).status == 3


def test_an_accepted_result_differs_once_the_port_has_it_wrong(pair):
    r = X_R + "sd(x)\nspread <- mad(y)\n"
    assert pair(r, X_PYTHON + SD, "--accept", "later").status == 0
    assert pair(r, X_PYTHON + SD + "spread = np.median(abs(y - np.median(y)))").status == 1


def test_a_difference_is_never_accepted(pair):
    r = TWO + "IQR(y)\n"
    assert pair(r, X_PYTHON + "print(x.std())\n" + MAD, "--accept", "why").status == 1
    assert "sd(x)" not in settings()["not_ported"]


def test_nothing_is_accepted_if_nothing_was_compared(pair):
    assert pair(TWO, X_PYTHON, "--accept", "why").status == 2
    assert not SETTINGS.exists()


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_the_rest_of_the_settings_stay_as_they_were_saved(pair, start, end):
    before = f'# Études{end}[project]{end}name = "study"  # its name{end}'
    SETTINGS.write_bytes((start + before).encode())
    reason = 'not "ours"\n[x] é'
    assert pair(TWO, X_PYTHON + SD, "--accept", reason).status == 0
    assert SETTINGS.read_bytes().decode("utf-8-sig").startswith(before)
    assert settings()["not_ported"] == {"mad(y)": reason}


def test_an_acceptance_holds_only_for_the_listed_pair_that_it_was_given_for(pair, cli):
    for name in "ab":
        Path(f"{name}.R").write_text(TWO)
        Path(f"{name}.py").write_text(X_PYTHON + SD)
    listed = '[[tool.pyport.pairs]]\nr = "{0}.R"\npython = "{0}.py"\n'
    SETTINGS.write_text(listed.format("a") + listed.format("b"))
    assert cli("compare", "a.R", "a.py", "--accept", "why").status == 0
    assert cli("compare", "a.R", "a.py").status == 0
    assert cli("compare", "b.R", "b.py").status == 3
