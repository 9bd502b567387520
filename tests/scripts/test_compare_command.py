from pathlib import Path

import pytest

R_CODE = (
    "# Ağırlıklı ölçüm\nx <- c(1, 2, 4)\nşehir <- 'İzmir'\nspread <- sd(x)\nhalf <- spread / 2\n"
)
PYTHON = (
    "import numpy as np\nx = np.array([1, 2, 4])\nşehir = 'İzmir'\n"
    "spread = x.std()\nhalf = spread / 2\n"
)


def test_report_reads_as_designed(pair):
    run = pair(R_CODE, PYTHON)
    assert run.text.splitlines()[1:] == [
        "DIFFER: 0 of R's 1 result agree, and 1 differs.",
        "",
        "First difference:",
        "  a.R:4    spread <- sd(x)    1.527525",
        "  a.py:4   spread = x.std()   1.247219",
        "  Python / R = sqrt(2/3): Python divides by n, R by n - 1. Pass ddof=1.",
        "  Suspected: no run with R's value has confirmed this line.",
        "  It reaches: spread, half",
        "",
        "  DIFFER  spread  a.R:4  a.py:4  by name",
        "          spread: the values differ",
        "            Python 1.247219   R 1.527525   relative error 0.18",
        "  follows half    a.R:5  a.py:5  by name  from spread",
    ]
    assert (run.status, run.json["schema"], run.rows["half"]["follows"]) == (1, 1, ["spread"])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig").rstrip(),
        lambda text: text.replace("\n", "\r").encode(),
    ],
    ids=["windows", "old mac"],
)
def test_files_as_people_save_them_give_the_same_result(pair, cli, save):
    clean = pair(R_CODE, PYTHON)
    assert len(clean.rows) == 4
    folder = Path('it\'s a "klasör" $HOME')
    folder.mkdir()
    for name, text in (("a.R", R_CODE), ("a.py", PYTHON)):
        (folder / name).write_bytes(save(text))
    assert cli("compare", folder / "a.R", folder / "a.py").rows == clean.rows


@pytest.mark.parametrize("encoding", ["cp1254", "utf-16"])
@pytest.mark.parametrize("name", ["a.R", "a.py", "pyproject.toml"])
def test_another_encoding_is_named_as_the_cause(cli, name, encoding):
    for file, text in {
        "a.R": R_CODE,
        "a.py": PYTHON,
        "pyproject.toml": "[tool.pyport] # ş",
    }.items():
        Path(file).write_text(text, encoding=encoding if file == name else "utf-8")
    run = cli("compare", "a.R", "a.py")
    assert run.status == 2
    assert f"{name} is in another encoding" in run.text


@pytest.mark.parametrize(
    ("r_code", "python_code", "words"),
    [
        ("cat('said')\nstop('broken')", "x = 1", ["broken", "a.R:2", "said"]),
        ("x <- 1\ny <- (", "x = 1", ["unexpected", "a.R:"]),
        ("x <- 1; quit(status = 2)", "x = 1", ["status 2"]),
        ("repeat {}", "x = 1", ["a.R", "within 2 s"]),
        ("x <- 1", "print('said')\nx = 1 / 0", ["ZeroDivisionError", "a.py:2", "said"]),
        ("x <- 1", "x = 1\ny = (", ["SyntaxError", "a.py:2"]),
        ("x <- 1", "x = 1\nraise SystemExit(3)", ["SystemExit: 3", "a.py:2"]),
        ("x <- 1", "import os\nx = 1\nos._exit(0)", ["before its end"]),
        ("x <- 1", "while True: pass", ["a.py", "within 2 s"]),
        ("x <- 1", "y = 1", ["No variable could be compared"]),
        ("", "", ["No variable could be compared"]),
        ("x <- numeric(); f <- sum", "x = []\ndef f(): pass", ["No variable could be compared"]),
    ],
)
@pytest.mark.sampled(2)
def test_what_cannot_be_compared_exits_2(pair, r_code, python_code, words):
    run = pair(r_code, python_code, "--timeout", "2")
    assert (run.status, run.json["agree"]) == (2, False)
    assert all(word in run.text for word in words), run.text


def test_output_is_shown_only_on_request(pair):
    scripts = "x <- 1; cat('from R'); warning('careful')", "x = 1\nprint('from Python')"
    assert "from" not in pair(*scripts).text
    shown = pair(*scripts, "--show-output").text
    assert all(words in shown for words in ("from R", "careful", "from Python"))


def test_pairing(pair):
    r_code = "std.err <- 1; meanSq <- 2; a.b <- 3; aB <- 4; X <- 5; x <- 6; extra <- 7; old <- 8"
    python_code = "std_err = 1; mean_sq = 2; a_b = 3; X = 5; x = 6; new = 8"
    run = pair(r_code, python_code)
    assert run.status == 3
    assert run.verdicts == {
        **dict.fromkeys(["std_err", "mean_sq", "X", "x"], "ok"),
        **{"a_b": "ok", "aB": "r-only", "extra": "r-only", "new": "ok"},
    }
    assert pair(r_code, python_code, "--strict", "--no-complete").status == 3
    settled = ["--map", "old=new,a.b=a_b", "--ignore", "ex*", "--ignore", "aB", "--strict"]
    assert pair(r_code, python_code, *settled).status == 0
    assert pair(r_code, python_code, "--only", "std.err", "--strict").verdicts == {"std_err": "ok"}
    for mistyped in (["--only", "x,nope"], ["--map", "old=nope"], ["--rtol", "nope=1"]):
        assert pair(r_code, python_code, *mistyped).status == 2


def test_independent_roots_come_in_the_order_of_their_last_assignment(pair):
    r_code = """a <- 0
b <- 2
d <- data.frame(u = 1:2)
d$v <- 7
n <- nrow(d)
from_u <- sum(d$u)
from_n <- n * 10
total <- 0
for (i in 1:3) {
  step <- i * 5
  total <- total + step
}
f <- function() b
from_b <- f()
a <- 1
both <- a + total
"""
    python_code = """b = 2.5
d = {"u": [1, 2]}
d["v"] = [7, 7.5]
n, from_u, from_n = 2, 3.7, 23
step, total, from_b, a, both = 15.5, 31.5, 2.5, 1.7, 33.2
"""
    run = pair(r_code, python_code)
    roots = [
        (n, row["r_location"]["line"]) for n, row in run.rows.items() if row["verdict"] == "differ"
    ]
    assert roots == [("b", 2), ("d", 4), ("from_u", 6), ("from_n", 7), ("step", 10), ("a", 15)]
    assert run.rows["d"]["python_location"]["line"] == 3
    followers = {name: row["follows"] for name, row in run.rows.items() if row["follows"]}
    assert followers == {"total": ["step"], "from_b": ["b"], "both": ["step", "a"]}


def test_variables_that_feed_each_other_in_a_loop_have_one_root(pair):
    run = pair("a <- 1; b <- 1\nfor (i in 1:3) {\n a <- a + b\n b <- a * b\n}", "a, b = 0.3, 0.7")
    assert (run.verdicts["a"], run.verdicts["b"]) == ("differ", "follows")


DOCUMENT = """---
title: x <- 5
params:
  k: 2
---
Some `x <- 6` prose.

```{r first, echo=FALSE}
x <- params$k
```

```{r, eval=FALSE}
x <- 7
```

```{python}
x = 8
```

- In a list:

    ```{r}
    #| label: second
    y <- x + 1
    ```

```{r}
#| eval: false
x <- 9
```
"""


@pytest.mark.parametrize("name", ["a.Rmd", "a.qmd"])
def test_documents_run_their_r_chunks_and_lines_point_into_them(pair, name):
    run = pair(DOCUMENT, "x = 2\ny = 3.5", r_name=name)
    assert run.verdicts == {"x": "ok", "y": "differ", "params": "r-only"}
    assert run.rows["y"]["r_location"] == {"file": name, "line": 24}


def test_bare_command_checks_a_whole_project_and_replays_with_no_r(cli, no_r):
    Path("pyproject.toml").write_text("""
[tool.pyport]
ignore = ["scratch"]
[[tool.pyport.pairs]]
r = "R/a.R"
python = "a.py"
map = { old = "new" }
tolerances = { third = 1e-3 }
[[tool.pyport.pairs]]
r = "R/b.R"
python = "b.py"
known = { y = { reason = "rounded on purpose", max_diff = 0.5 } }
""")
    Path("R").mkdir()
    files = {"R/a.R": "old <- scan('../n.txt'); third <- 1 / 3; scratch <- 1", "n.txt": "4\n"}
    files |= {"a.py": "new, third, scratch = 4, 0.3333, 2", "b.py": "y, z = 2, 3"}
    files["R/b.R"] = "y <- 1.5; z <- 3"
    for name, content in files.items():
        Path(name).write_text(content)
    assert cli("compare", "--mode", "replay").status == 2
    recorded = cli("compare", "--mode", "record")
    assert (recorded.status, len(recorded.json["pairs"])) == (0, 2), recorded.text
    assert "rounded on purpose" in recorded.text
    assert cli("compare", "--mode", "verify").status == 0
    no_r()
    assert cli("compare", "--mode", "replay").rows == recorded.rows
    Path("a.py").write_text("new, third = 5, 0.3333")
    assert cli("compare", "--mode", "replay").json["first_difference"]["name"] == "new"
    Path("n.txt").write_text("5\n")
    Path("R/b.R").write_text("y <- 2")
    stale = cli("compare", "--mode", "replay")
    assert stale.status == 2
    assert all(
        words in stale.text for words in ("n.txt, read by", "b.R has changed", "--mode record")
    )


def test_variable_that_cannot_cross_does_not_hold_up_the_others(pair):
    r_code = "x <- 1; never <- as.Date(Inf); latin <- rawToChar(as.raw(0xe9)); loop <- list(1)"
    run = pair(r_code, "x = never = latin = 1\nloop = []\nloop.append(loop)")
    assert run.verdicts == {"x": "ok", **dict.fromkeys(["never", "latin", "loop"], "uncompared")}
    assert "infinite" in run.rows["never"]["note"]
