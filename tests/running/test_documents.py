"""R Markdown and Quarto. knitr by itself gives each expected value of R Markdown."""

import subprocess
from pathlib import Path

import pytest


def chunk(code, options="", engine="r"):
    return f"```{{{engine}{options}}}\n{code}\n```\n\n"


START, DOUBLE = chunk("result <- sqrt(441)"), "result <- result * 2"
R_MARKDOWN = {
    "errors allowed": START + chunk(f"stop('shown')\n{DOUBLE}", ", error=TRUE"),
    "errors allowed in a comment": START + chunk(f"#| error: true\nstop('shown')\n{DOUBLE}"),
    "an embedded chunk": chunk(DOUBLE, " twice, eval=FALSE") + START + chunk("<<twice>>"),
    "ref.label": chunk(DOUBLE, " twice, eval=FALSE") + START + chunk("", ", ref.label='twice'"),
    "a child": START + chunk("", ", child='part.Rmd'"),
    "knit_child": START + chunk("text <- knitr::knit_child('part.Rmd', quiet = TRUE)"),
    "eval as code": START + chunk(DOUBLE, ", eval=result > 5") + chunk(DOUBLE, ", eval=result < 5"),
    "opts_chunk": START + chunk("knitr::opts_chunk$set(eval = FALSE)") + chunk(DOUBLE),
    "a late option": START + chunk(f"{DOUBLE}\n#| eval: false"),
    "inline code": f"{START}See table `r {DOUBLE}` and table `r {DOUBLE}`.\n",
    "a wider fence": f"{START}````markdown\n{chunk(DOUBLE)}````",
    "a list": f"{START}- ```\n  make\n  ```\n- Then:\n\n  ```{{r}}\n  {DOUBLE}\n  ```",
    "a fence in a comment": f"{START}<!-- {chunk('result <- 0')}-->\n\n{chunk(DOUBLE)}",
    "parameters": "---\nparams:\n  sizes: !r c(1, 2, 4)\n  day:\n    value: 2024-03-01\n---\n"
    + chunk("result <- paste(sum(params$sizes), class(params$day))"),
    "root.dir": chunk("knitr::opts_knit$set(root.dir = normalizePath('data'))")
    + chunk("result <- sum(scan('x.txt'))"),
}
QUARTO = {
    "a tagged option": START + chunk(DOUBLE) + chunk("#| eval: !expr result < 5\nresult <- 2"),
    "execute": "---\nexecute:\n  eval: false\n---\n"
    + chunk("#| eval: true\nresult <- prod(6, 7)")
    + chunk(DOUBLE),
    "include": START + "{{< include part.Rmd >}}",
    "inline code": f"{START}It is `{{r}} {DOUBLE}`.",
    "a chunk of Python": START + chunk("1 / 0", engine="python") + chunk(DOUBLE),
}
KNIT = """
    declared <- knitr::knit_params(readLines("a.Rmd"))
    params <- lapply(declared, `[[`, "value")
    knitr::knit("a.Rmd", tempfile(), quiet = TRUE)
    writeLines(paste("result =", deparse(result)), "port.py")
"""


@pytest.mark.parametrize("text", R_MARKDOWN.values(), ids=R_MARKDOWN)
@pytest.mark.sampled(3)
def test_r_markdown(text, write, agrees, analysts_r):
    write({"a.Rmd": text, "part.Rmd": chunk(DOUBLE), "data/x.txt": "1 2 4", "knit.R": KNIT})
    subprocess.run([analysts_r / "bin" / "Rscript", "knit.R"], check=True)
    agrees("a.Rmd", "port.py")


@pytest.mark.parametrize("text", QUARTO.values(), ids=QUARTO)
def test_quarto(text, write, agrees):
    write({"a.qmd": text, "part.Rmd": chunk(DOUBLE), "port.py": "result = 42"})
    agrees("a.qmd", "port.py")


def test_inline_results_count_and_are_placed_in_the_child(write, cli, analysts_r, tmp_path):
    files = {
        "a.Rmd": chunk("x <- c(1.5, 2.25, 4.125)") + chunk("", ", child='parts/b.Rmd'"),
        "parts/b.Rmd": "# Spread\n\nThe mean is `r mean(x)`.\nThe deviation is `r sd(x)`.",
        "a.qmd": chunk("import numpy as np\nx = np.array([1.5, 2.25, 4.125])", engine="python")
        + "The mean is `{python} x.mean()`.\nThe deviation is `{python} x.std()`.",
    }
    write(files)
    first = cli("compare", "a.Rmd", "a.qmd", "--r", analysts_r).json["first_difference"]
    assert first["r_location"] == {"file": "parts/b.Rmd", "line": 4}
    assert first["python_location"] == {"file": "a.qmd", "line": 7}
    left = {p.relative_to(tmp_path) for p in tmp_path.rglob("*") if p.is_file()}
    assert left == {*map(Path, files), Path("report.json")}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.Rmd", START + chunk("", ", child='gone.Rmd'"), "gone.Rmd doesn't exist. Restore it"),
        ("a.qmd", START + "{{< include gone.qmd >}}", "gone.qmd doesn't exist. Restore it"),
        ("a.qmd", START + "{{< include a.qmd >}}", "includes itself"),
        ("a.Rmd", START + chunk("stop('no fit')"), "no fit"),
    ],
)
def test_faulty_document(name, text, words, write, cli, analysts_r):
    write({name: text, "port.py": "result = 21"})
    run = cli("compare", name, "port.py", "--r", analysts_r)
    assert run.status == 2
    assert words in run.json["error"]
    assert f"{name}:" in run.json["error"]
