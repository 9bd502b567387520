"""`--no-values`."""

import re
import shutil
from pathlib import Path

import pytest

from pyport.sources.tokens import code_without_data


def test_no_format_has_the_data_or_a_result(study, report_in, tmp_path):
    run = report_in(Path(shutil.copytree(study.folder, tmp_path / "copy")), "--no-values")
    assert (run.status, run.json["coverage"]) == (study.status, study.json["coverage"])
    cells = re.split("[,\n]", (study.folder / "visits.csv").read_text().partition("\n")[2])
    results = re.findall(r"(?:Python|R) (-?\d+\.\d{3,})", study.texts["terminal"])
    secrets = {cell for cell in cells if len(cell) > 5} | {*results, "118.25", "0.4408"}
    assert {"Westwold", "QX-7000", "10.27432"} <= {s for s in secrets if s in study.texts["html"]}
    for text in run.texts.values():
        assert [secret for secret in secrets if secret in text] == []
    assert not re.search("<img|<svg", run.texts["html"])
    assert "ddof=1" in run.json["first_difference"]["fix"]["new"]
    assert run.json["evidence"]["data"] == study.json["evidence"]["data"]


def test_an_error_and_the_output_stay_out_of_the_files(report_in, tmp_path, capsys):
    (tmp_path / "a.R").write_text("x <- sqrt(2)\ncat(toupper('qx-7000'))")
    (tmp_path / "a.py").write_text("print('qx-7000'.upper())\n{}['qx-7000'.upper()]")
    run = report_in(tmp_path, "a.R", "a.py", "--no-values", "--show-output")
    assert run.status == 2
    assert "KeyError: 'QX-7000'" in capsys.readouterr().err
    assert not any("QX-7000" in text for text in run.texts.values())


@pytest.mark.parametrize(
    ("language", "code", "shown"),
    [
        ("r", "x <- c(4, -5, NA, 7)", "x <- c(…, …, NA, …)"),
        ("r", "x <- c(first = 4, second = 5)", "x <- c(first = …, second = …)"),
        ("r", "d <- tribble(~id, ~n,\n 'a', 1)", "d <- tribble(~id, ~n,\n …, …)"),
        ("r", "read.csv(text = 'id,n\na,1')", "read.csv(text = …\n…)"),
        ("r", "m <- mean(x) # was 12.3", "m <- mean(x) # …"),
        ("r", "quantile(x, 0.3, type = 6)", "quantile(x, 0.3, type = 6)"),
        ("python", "d = {'a': 3}", "d = {…: …}"),
        ("python", "rows = [('a', 1), ('b', None, 2)]", "rows = [(…, …), (…, None, …)]"),
        ("python", "salary = 81_250.5", "salary = …"),
        ("python", "np.std(d['age'], ddof=1) * 1.96", "np.std(d['age'], ddof=1) * 1.96"),
    ],
)
def test_data_that_is_typed_into_code_is_masked(language, code, shown):
    assert code_without_data(code, language) == shown
