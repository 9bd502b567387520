"""`--no-values`."""

import re
import shutil
from pathlib import Path

import pytest

from pyport.sources.masking import Privacy


def test_no_format_has_the_data_or_a_result(study, report_in, tmp_path):
    copy = Path(shutil.copytree(study.folder, tmp_path / "copy"))
    run = report_in(copy, "--no-values", "--other-data", "none", "--budget", "0")
    assert (run.status, run.json["coverage"]) == (study.status, study.json["coverage"])
    cells = re.split("[,\n]", (study.folder / "visits.csv").read_text().partition("\n")[2])
    results = re.findall(r"(?:Python|R) (-?\d+\.\d{3,})", study.texts["terminal"])
    secrets = {cell for cell in cells if len(cell) > 5} | {*results, "118.25", "0.4408"}
    assert {"Westwold", "QX-7000", "10.27432"} <= {s for s in secrets if s in study.texts["html"]}
    for text in run.texts.values():
        assert [secret for secret in secrets if secret in text] == []
    assert not re.search("<img|<svg", run.texts["html"])
    assert "ddof=1" in run.json["first_difference"]["fix"]["new"]
    assert [*run.json["evidence"]["data"].values()] == [*study.json["evidence"]["data"].values()]


def test_an_error_and_the_output_are_left_out(report_in, tmp_path, capsys):
    (tmp_path / "a.R").write_text("x <- sqrt(2)\ncat(toupper('qx-7000'))")
    (tmp_path / "a.py").write_text("print('qx-7000'.upper())\n{}['qx-7000'.upper()]")
    run = report_in(tmp_path, "a.R", "a.py", "--no-values", "--show-output")
    assert run.status == 2
    errors = capsys.readouterr().err
    assert ("A program failed at a.py:2" in errors, "QX-7000" in errors) == (True, False)
    assert not any("QX-7000" in text for text in run.texts.values())


def test_no_name_gets_out_through_code_files_variables_or_options(report_in, tmp_path):
    (tmp_path / "Ashdown.csv").write_text("patient,load\nQuill,412.5\nMüller,87.25\nOxen,53.75\n")
    (tmp_path / "a.R").write_text(
        """d <- read.csv("Ashdown.csv")
        extra <- c(Fenwick = 61.5, Garrow = 7)
        Harlow <- 38.25
        for (i in 1:3) assign(paste0("p", d$patient[i]), d$load[i] / 7)
        write.csv(d$load / 3, paste0(d$patient[1], ".csv"))
        müller_load <- d$load[d$patient == "Müller"] / Harlow
        spread <- sd(c(d$load, extra[["Fenwick"]]))
        """
    )
    (tmp_path / "a.py").write_text(
        "import numpy as np, pandas as pd\nd = pd.read_csv('Ashdown.csv')\nHarlow = 38.25\n"
        "müller_load = d.load[d.patient == 'Müller'].item() / Harlow\n"
        "spread = np.std([*d.load, dict(Fenwick=61.5)['Fenwick']], ddof=0)\n"
    )
    run = report_in(tmp_path, "a.R", "a.py", "--no-values", "--ignore", "pOxen", "--search", "0")
    names = "Ashdown|Quill|Oxen|Fenwick|Garrow|Harlow|61\\.5|38\\.25"
    assert run.status == 1
    assert "ddof=0" in run.texts["terminal"]
    for text in run.texts.values():
        assert re.findall(rf"(?i)\b(?:{names})|müller", text) == []


@pytest.mark.parametrize(
    ("language", "code", "shown"),
    [
        ("r", "x <- c(4, -5, 1, TRUE)", "x <- c(…, …, …, …)"),
        ("r", "d <- tribble(~id, ~n,\n 'a', 1)", "d <- tribble(~id, ~n,\n …, …)"),
        ("r", "read.csv(text = 'id,n\na,1')", "read.csv(text = …\n…)"),
        ("r", "m <- mean(x) # was 12.3", "m <- mean(x) # …"),
        ("r", "quantile(x, 0.3, type = 6)", "quantile(x, …, type = 6)"),
        ("r", "d$quill_total + d$id4857", "d$… + d$…"),
        ("python", "d = {'a': 3}", "d = {…: …}"),
        ("python", "!cp Ashdown.csv here", "… … …"),
        ("python", "np.std(d['age'], ddof=1) / (n - 1)", "np.std(d['age'], ddof=1) / (n - 1)"),
        ("python", "f(method='quill', how='left')", "f(method=…, how='left')"),
    ],
)
def test_data_that_is_typed_into_code_is_masked(language, code, shown):
    privacy = Privacy(words=frozenset({"quill"}), columns=frozenset({"age"}))
    assert re.sub("…+", "…", privacy.code(code, language)) == shown
