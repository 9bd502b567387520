import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

R_SCRIPT = "x <- c(11.3, 12.9, 17.7, 23.1)\nmean(x)\nvar(x)"
DATA = "import numpy as np, pandas as pd\nx = np.array([11.3, 12.9, 17.7, 23.1])"


def test_magics_run_as_in_jupyter(write, agrees):
    cells = [
        "%matplotlib inline\n%load_ext autoreload\n%autoreload 2\n%env SCALE=2",
        "%%writefile helpers.py\ndef total(v):\n    return sum(map(float, v))",
        "%run helpers.py",
        "lines = !printf '1.25\\n2.5\\n'",
        "%%capture\nimport asyncio, os\nscale = float(os.environ['SCALE'])",
        "extra = await asyncio.sleep(0, 0.125)",
        new_code_cell("{}['plate']", metadata={"tags": ["raises-exception"]}),
        "%%time\ntotal(lines) * scale",
        "result = _ + extra",
    ]
    write({"a.R": "result <- sum(1.25, 2.5) * 2 + 0.125", "a.ipynb": cells})
    agrees("a.R", "a.ipynb")


@pytest.mark.parametrize(
    "shown",
    [
        "x.var(ddof={})",
        "display(x.var(ddof={}))\nNone",
        "%time x.var(ddof={})",
        "Markdown(f'The variance is {{x.var(ddof={}):.3f}}.')",
        "pd.DataFrame([[x.var(ddof={})]], columns=['variance']).style.format(precision=2)",
    ],
)
@pytest.mark.sampled(3)
def test_what_a_cell_shows_is_a_result_whatever_was_stored(shown, write, cli):
    stored = [new_output("stream", text="28.12")]
    for ddof in (1, 0):
        last = new_code_cell(f"\n# Spread\n{shown.format(ddof)}", outputs=stored)
        start = f"from IPython.display import Markdown\n{DATA}\nx.mean()"
        write({"a.R": R_SCRIPT, "a.ipynb": [new_markdown_cell("# Shells"), start, last]})
        run = cli("compare", "a.R", "a.ipynb", "--complete", "--mode", ("replay", "record")[ddof])
        assert run.status == 1 - ddof, run.text
    place = run.json["first_difference"]["python_location"]
    assert place == {"file": "a.ipynb", "cell": 3, "line": 3}


def test_an_expression_that_no_cell_shows_may_stand_for_a_result(write, cli):
    write({"a.R": R_SCRIPT, "a.ipynb": [DATA, "x.var()\nx.mean()", "x.max();"]})
    run = cli("compare", "a.R", "a.ipynb")
    assert [row["verdict"] for row in run.json["results"]] == ["ok", "differ"], run.text


def test_r_notebook(write, cli):
    write({"r.ipynb": [new_markdown_cell("# Shells"), *R_SCRIPT.split("\n", 1)]}, kernel="R")
    write({"a.py": f"{DATA}\nprint(x.mean())\nprint(x.var())"})
    place = cli("compare", "r.ipynb", "a.py").json["first_difference"]["r_location"]
    assert place == {"file": "r.ipynb", "cell": 3, "line": 2}


@pytest.mark.parametrize(
    ("content", "kernel", "words"),
    [
        ('{"cells": [\n<<<<<<< HEAD', "python", "a.ipynb is damaged"),
        ("[]", "python", "a.ipynb is damaged"),
        (["1"], "julia", "Choose a Python or an R kernel"),
        (["1", "\n1 / 0"], "python", "a.ipynb[2]:2"),
        (["1", "\nx = = 2"], "python", "a.ipynb[2]:2"),
    ],
)
def test_faulty_notebook(content, kernel, words, write, cli):
    write({"a.R": R_SCRIPT, "a.ipynb": content}, kernel)
    run = cli("compare", "a.R", "a.ipynb")
    assert run.status == 2
    assert words in run.json["error"]


def test_a_variable_that_no_cell_shows_is_a_result(cli, tmp_path):
    (tmp_path / "a.R").write_text("print(sqrt(2))\nroot <- sqrt(3)")
    (tmp_path / "a.qmd").write_text("```{python}\nroot = 5**0.5\n2**0.5\n```\n")
    run = cli("compare", "a.R", "a.qmd")
    assert (run.status, run.verdicts["root"]) == (1, "differ")
