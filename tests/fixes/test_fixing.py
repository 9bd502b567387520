import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest

from pyport.comparison.closeness import close

SEARCH = "--search", "120"
DATA = "x <- c(4.1, 2.5, 9.75, 6.2, 2.5, 7.3, 1.9, 5.5)\n"
PORT = "import numpy as np\nx = np.array([4.1, 2.5, 9.75, 6.2, 2.5, 7.3, 1.9, 5.5])\n"


def test_a_fix_is_shown_and_no_source_is_touched(pair):
    python = PORT + "spread = np.std(x)\nnp.savetxt('out.txt', [spread])\n"
    run = pair(DATA + "spread <- sd(x)", python, *SEARCH)
    old, new = "spread = np.std(x)", "spread = np.std(x, ddof=1)"
    fix = {"file": "a.py", "line": 3, "old": old, "new": new, "imports": []}
    assert (run.status, run.json["first_difference"]["fix"]) == (1, fix)
    assert f"  - {old}\n  + {new}\n" in run.text
    assert Path("a.py").read_text() == python
    assert float(Path("out.txt").read_text()) == pytest.approx(2.5606, abs=1e-4)


def test_rs_own_choice_goes_before_another_that_fits_these_data(pair):
    # At the quartiles of eight values, types 2 and 5 are the same.
    python = "from functools import partial\n" + PORT + "q = partial(np.quantile, x)\n"
    for kind, method in ((2, "averaged_inverted_cdf"), (5, "hazen")):
        r_code = f"{DATA}kind <- {kind}\nspread <- IQR(x, type = kind)"
        run = pair(r_code, python + "spread = q(0.75) - q(0.25)", *SEARCH)
        assert f'method="{method}"' in run.json["first_difference"]["fix"]["new"]


def test_a_small_count_is_not_fitted_by_luck(pair):
    run = pair(
        DATA + "n <- Find(function(k) x[k] > 9, seq_along(x))", PORT + "n = max(2, 1)", *SEARCH
    )
    assert (run.status, run.json["first_difference"]["fix"]) == (1, None)
    assert "No fix was proved" in run.text


def test_with_no_fix_both_calls_are_shown_with_their_defaults(pair):
    python = PORT + "from scipy.signal import savgol_filter\nsmooth = savgol_filter(x, 5, 2)"
    run = pair(DATA + "smooth <- unname(fitted(loess(x ~ seq_along(x))))", python, *SEARCH)
    assert "Python has no short equivalent of loess" in run.text
    assert "span = 0.75, degree = 2" in run.text
    assert 'savgol_filter(x, 5, 2, deriv=0, delta=1, axis=-1, mode="interp"' in run.text


def test_one_mistake_after_another_in_a_module_as_windows_saves_it(pair):
    lines = ['\ufeff"""Grüße."""', "import numpy as np", "", "def score(x):"]
    lines += ["\tz = (x - x.mean()) / np.std(", "\t\tx,  # all of them", "\t)"]
    lines += ["\treturn z[z > 0.25].sum()   # é", ""]
    module = Path("scores.py")
    module.write_bytes("\r\n".join(lines).encode())
    module.chmod(0o751)
    r_code = DATA + "score <- function(x) {\n z <- (x - mean(x)) / sd(x)\n sum(z[z > 0.15])\n}\n"
    python = PORT + "from scores import score\ntotal = score(x)"
    run = pair(r_code + "total <- score(x)", python, "--fix", *SEARCH)
    assert (run.status, len(run.json["diffs"])) == (0, 2), run.text
    lines[5], lines[7] = "\t\tx, ddof=1,  # all of them", lines[7].replace("0.25", "0.15")
    assert module.read_bytes() == "\r\n".join(lines).encode()
    assert module.stat().st_mode & 0o777 == 0o751


def test_an_import_takes_no_name_that_the_port_uses(pair):
    python = PORT + "places = np.argsort(x) + 1\nstats = 5\n"
    assert pair(DATA + "places <- rank(x)", python, "--fix", *SEARCH).status == 0
    lines = Path("a.py").read_text().splitlines()
    assert lines[1] == "from scipy import stats as scipy_stats"
    assert lines[3].startswith("places = scipy_stats.rankdata(x")


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_changes_only_in_its_cell(cli, indent):
    def notebook(last):
        sources = [PORT.splitlines(True), ['"source": ["é"]'], ["%matplotlib inline\n", last]]
        cells = [{"cell_type": "code", "metadata": {"source": 1}, "source": s} for s in sources]
        cells[1]["cell_type"] = "markdown"
        document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return json.dumps(document, indent=indent, ensure_ascii=False)

    Path("a.R").write_text(DATA + "var(x)")
    Path("a.ipynb").write_text(notebook("np.var(x)"))
    assert cli("compare", "a.R", "a.ipynb", "--fix", *SEARCH).status == 0
    assert Path("a.ipynb").read_text() == notebook("np.var(x, ddof=1)")


@pytest.mark.heavy
def test_a_chunk_keeps_its_margin_below_an_edit_that_adds_a_line(cli):
    first = f"```{{python}}\n{PORT}places = np.argsort(x) + 1\n```\n\n"
    document = first + "- Spread:\n\n  ```{python}\n  v = np.var(x)\n  ```\n"
    Path("a.R").write_text(DATA + "places <- rank(x)\nv <- var(x)")
    Path("a.qmd").write_text(document)
    assert cli("compare", "a.R", "a.qmd", "--fix", *SEARCH).status == 0
    assert Path("a.qmd").read_text().endswith("  ```{python}\n  v = np.var(x, ddof=1)\n  ```\n")


def test_an_edit_after_which_no_more_results_agree_is_not_written(pair):
    python = PORT + "spread = np.std(x)\nlimit = float(np.loadtxt(['7.125'])) + spread\n"
    run = pair(DATA + "limit <- sum(sd(x), besselJ(3.3, 1))", python, "--fix", *SEARCH)
    assert (run.status, run.json["diffs"], Path("a.py").read_text()) == (1, [], python)


def test_fixing_has_the_effects_of_one_run_and_leaves_the_fixed_ports_files(pair):
    python = PORT + "spread = np.std(x)\nmiddle = np.quantile(x, 0.35)\n"
    python += "np.savetxt('out.txt', [spread])\nprint('ran', file=open('runs', 'a'))\n"
    run = pair(DATA + "spread <- sd(x)\nmiddle <- quantile(x, 0.3)", python, "--fix", *SEARCH)
    assert (run.status, len(run.json["diffs"]), Path("runs").read_text()) == (0, 2, "ran\n")
    assert float(Path("out.txt").read_text()) == pytest.approx(2.7374, abs=1e-4)


def test_a_trial_writes_nothing(pair):
    python = PORT + "def logged(v):\n    open(f'{v:.3f}.log', 'w').close()\n    return v\n"
    pair(DATA + "spread <- sd(x)", python + "spread = logged(np.std(x))", *SEARCH)
    assert [path.name for path in Path().glob("*.log")] == ["2.561.log"]


def test_an_interruption_leaves_every_file_as_it_was(victim, tmp_path):
    python = PORT + "spread = np.std(x)\nmiddle = np.quantile(x, 0.35)\n"
    python += "np.savetxt('out.txt', [spread])\nif globals()['middle'] < 3:\n"
    python += "    open('waiting', 'w').close()\n    __import__('time').sleep(100)\n"
    (tmp_path / "a.R").write_text(DATA + "spread <- sd(x)\nmiddle <- quantile(x, 0.3)")
    (tmp_path / "a.py").write_text(python)
    running = victim("-m", "pyport", "compare", "a.R", "a.py", "--fix", *SEARCH)
    running.until(lambda: any("waiting" in files for *_, files in os.walk(running.temp)))
    running.end_with(signal.SIGINT)
    assert (tmp_path / "a.py").read_text() == python
    assert sorted(os.listdir(tmp_path)) == ["a.R", "a.py", "out.txt"]
    assert float((tmp_path / "out.txt").read_text()) == pytest.approx(2.5606, abs=1e-4)


def test_fixing_needs_the_search(pair):
    run = pair(DATA, PORT, "--fix", "--no-rerun")
    assert (run.status, "--fix must run the port again" in run.text) == (2, True)


def test_infinite_values_are_not_taken_for_rs():
    finite, infinite = np.array([1.5, 2.5]), np.array([1.5, np.inf])
    assert not close(finite, infinite, 1e-8)
    assert close(infinite, infinite, 1e-8)
