"""Documents run as Quarto and rmarkdown run them. Where that is in doubt there is no verdict."""

import asyncio
import os
import shutil
import subprocess
from pathlib import Path

import document_cases as cases
import pytest
from document_cases import BODY, DATA, FROM_ROOT, OFF, ON, PROJECT, START, TWICE, chunk, head

from pyport import R
from pyport.errors import ConfigError
from pyport.runtime import cache
from pyport.runtime.activation import activated
from pyport.runtime.network import read_network_settings
from pyport.sources.documents.inspection import inspected
from pyport.sources.documents.python_chunks import cells_of, python_chunks
from pyport.sources.documents.rendering import rendering_of

IN_PYTHON = {**cases.QUARTO, **cases.QUARTO_IN_PYTHON}
IN_R = {**cases.QUARTO, **cases.QUARTO_IN_R}
R_MARKDOWN = {**cases.R_MARKDOWN, **cases.WITH_RMARKDOWN}
EVERY_CASE = [
    pytest.param(case, language, id=f"{kind}: {name}")
    for kind, language, group in (
        ("Python", "python", IN_PYTHON),
        ("R", "r", IN_R),
        ("Rmd", "r", R_MARKDOWN),
    )
    for name, case in group.items()
]


@pytest.fixture(autouse=True)
def no_quarto(monkeypatch):
    folders = (folder for folder in os.get_exec_path() if not shutil.which("quarto", path=folder))
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    monkeypatch.delenv("QUARTO_PROFILE", raising=False)


@pytest.fixture(scope="session")
def quarto():
    """The environment of a Quarto from conda-forge, with Jupyter."""
    import rattler

    prefix, specs = cache.cache_folder() / "quarto", ["quarto", "ipykernel", "nbclient", "pyyaml"]

    async def install():
        system = rattler.VirtualPackage.detect()
        channels = [read_network_settings().channel]
        records = await rattler.solve(channels, specs, virtual_packages=system)
        await rattler.install(records, prefix, show_progress=False)

    cache.ensure(prefix, "Quarto", lambda _: asyncio.run(install()))
    found = activated(prefix, os.environ)
    own = {name: value for name, value in found.items() if name.startswith(("QUARTO", "DENO"))}
    return {**own, "PATH": found["PATH"]}


@pytest.fixture
def with_quarto(quarto, no_quarto, monkeypatch):
    for name, value in quarto.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def r_with_rmarkdown():
    with R(packages=["rmarkdown"]) as r:
        return Path(r.call("R.home"))


@pytest.fixture
def lay_out(write, monkeypatch):
    def save(case, language):
        write(case.spelled_in(language))
        for name, value in case.variables.items():
            monkeypatch.setenv(name, value)

    return save


@pytest.fixture
def gives_result(cli, lay_out):
    """Compare the document with a script that has only the expected result."""

    def run(case, language, r_home, *options):
        lay_out(case, language)
        in_r = "FALSE" if case.result is False else repr(case.result)
        Path("other.R").write_text(f"result <- {in_r}\n")
        Path("other.py").write_text(f"result = {case.result!r}\n")
        sides = (case.document, "other.py") if language == "r" else ("other.R", case.document)
        options += (f"--{language}-args={' '.join(case.args)}",) * bool(case.args)
        done = cli("compare", *sides, "--r", r_home, "--no-complete", *options)
        assert (done.status, done.verdicts.get("result")) == (0, "ok"), done.text

    return run


@pytest.mark.heavy
@pytest.mark.parametrize(("case", "language"), EVERY_CASE)
def test_the_tools_give_each_result(case, language, lay_out, quarto, r_with_rmarkdown, tmp_path):
    lay_out(case, language)
    rscript, judged = r_with_rmarkdown / "bin" / "Rscript", tmp_path / "judged"
    command = ["quarto", "render", case.document, "--no-execute-daemon", *case.args]
    if case.document.endswith(".Rmd"):
        render = "(\\(a) rmarkdown::render(a[1], if (length(a) > 1) a[2], run_pandoc = FALSE))"
        command = [rscript, "-e", f"{render}(commandArgs(TRUE))", case.document, *case.args[1:]]
    variables = {**os.environ, **quarto, "JUDGED": str(judged), "QUARTO_R": str(rscript.parent)}
    subprocess.run(command, env=variables, check=True)
    assert judged.read_text().strip() == str(case.result)


@pytest.mark.heavy
@pytest.mark.parametrize(("case", "language"), [p for p in EVERY_CASE if "Rmd:" not in p.id])
def test_quarto_answers_and_resolves_alike(case, language, lay_out, with_quarto, monkeypatch):
    lay_out(case, language)
    answers = []
    monkeypatch.setattr(
        "pyport.sources.documents.rendering.inspected",
        lambda *given: answers.append(inspected(*given)) or answers[-1],
    )
    asked, read = (rendering_of(Path(case.document), case.args, ask) for ask in (True, False))
    assert answers[0]
    assert asked == read


@pytest.mark.heavy
def test_a_python_document_with_quarto(gives_result, with_quarto, r_with_rmarkdown):
    gives_result(everything_at_once(), "python", r_with_rmarkdown)


@pytest.mark.heavy
@pytest.mark.parametrize(("case", "language"), EVERY_CASE)
def test_without_quarto(case, language, gives_result, r_with_rmarkdown):
    gives_result(case, language, r_with_rmarkdown)


@pytest.mark.heavy
@pytest.mark.parametrize("case", cases.R_MARKDOWN.values(), ids=cases.R_MARKDOWN)
def test_without_rmarkdown(case, gives_result):
    with R(packages=["knitr"]) as r:
        home = r.call("R.home")
    gives_result(case, "r", home)


@pytest.mark.parametrize("case", IN_PYTHON.values(), ids=IN_PYTHON)
def test_what_is_resolved_gives_each_result(case, lay_out, monkeypatch):
    """Quick, because the cells run in this process."""
    lay_out(case, "python")
    rendering = rendering_of(Path(case.document), case.args)
    rendering.check("python")
    monkeypatch.chdir(rendering.folder)
    for name, value in rendering.variables.items():
        monkeypatch.setenv(name, value)
    variables, has_failed = {}, False
    for cell in cells_of(rendering):
        try:
            exec("" if has_failed else cell.code, variables)
        except (NameError, ZeroDivisionError):
            assert cell.may_fail
            has_failed = True
        has_failed &= cell.goes_on
    assert variables["result"] == case.result


def everything_at_once(more=""):
    text = (
        "{{< include /_start.qmd >}}\n\n"
        + chunk("result = 0")
        + cases.always("{{< include _read.qmd >}}")
        + more
    )
    files = {
        **DATA,
        "_start.qmd": START,
        "sub/_read.qmd": "result = result + READ + (VARIABLE == 'low') * 100",
        "sub/_metadata.yml": "metadata-files: [off.yml]",
        "sub/off.yml": OFF,
        "_quarto-x.yml": "format: latex",
        "_environment": "DOSE=low",
    }
    return cases.project(122, f"{FROM_ROOT}profile:\n  default: x", text, more=files)


def test_a_python_document_in_a_project(gives_result, analysts_r):
    gives_result(everything_at_once(), "python", analysts_r)


def test_r_markdown_has_its_format_and_folder(gives_result, analysts_r):
    text = head("output: pdf_document\nknit_root_dir: ..") + cases.READS
    text += chunk(TWICE, ", eval=knitr::is_latex_output()") * 2
    gives_result(cases.markdown(4, text, DATA, "sub/a.Rmd"), "r", analysts_r)


CHANGES = {
    "_quarto.yml": f"{PROJECT}profile:\n  default: x",
    "_quarto-x.yml": "format: docx",
    "_quarto.yml.local": ON,
    "_environment": "DOSE=high",
    "_environment-x": "DOSE=high",
    "_start.qmd": cases.always("result = 20").replace("RUN", "r"),
    "sub/_read.qmd": "result = 5",
    "sub/_metadata.yml": ON,
    "sub/off.yml": ON,
}


def check_recording(gives_result, cli, no_r, r_home, monkeypatch):
    for_latex = chunk("#| eval: !expr '!knitr::is_latex_output()'\nresult = 0")
    gives_result(everything_at_once(for_latex), "r", r_home, "--mode", "record")
    no_r()
    replay = ("compare", "sub/a.qmd", "other.py", "--mode", "replay", "--no-complete")
    assert (run := cli(*replay)).status == 0, run.text
    for name, content in CHANGES.items():
        before = Path(name).read_text() if Path(name).exists() else None
        Path(name).write_text(content)
        assert "is stale" in cli(*replay).json["error"], name
        Path(name).write_text(before) if before else Path(name).unlink()
    monkeypatch.setenv("QUARTO_PROFILE", "x,y")
    assert "is stale" in cli(*replay).json["error"]


def test_a_recording_depends_on_the_project(gives_result, cli, no_r, analysts_r, monkeypatch):
    check_recording(gives_result, cli, no_r, analysts_r, monkeypatch)


@pytest.mark.heavy
def test_a_recording_made_with_quarto_replays_without(
    gives_result, cli, no_r, r_with_rmarkdown, with_quarto, monkeypatch
):
    check_recording(gives_result, cli, no_r, r_with_rmarkdown, monkeypatch)
    assert not [*Path().rglob(".quarto*")]


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["_output.yml", "_site.yml"])
def test_a_recording_depends_on_shared_formats(name, gives_result, cli, r_with_rmarkdown):
    gives_result(cases.markdown("html", cases.WRITER), "r", r_with_rmarkdown, "--mode", "record")
    Path(name).write_text("output: word_document")
    assert "is stale" in cli("compare", "a.Rmd", "other.py", "--mode", "replay").json["error"]


@pytest.mark.heavy
def test_a_difference_is_placed_in_the_included_files(write, cli, r_with_rmarkdown):
    write(
        {
            "a.qmd": chunk("x <- c(1.5, 2.25, 4.125)\n{{< include _b.R >}}", engine="r"),
            "_b.R": "# Spread\n\nprint(sd(x))",
            "b.qmd": chunk("x = [1.5, 2.25, 4.125]\n{{< include _b.py >}}", engine="python"),
            "_b.py": "import numpy as np\nnp.std(x)",
        }
    )
    sides = ("compare", "a.qmd", "b.qmd", "--r", r_with_rmarkdown)
    first = cli(*sides).json["first_difference"]
    assert first["r_location"] == {"file": "_b.R", "line": 3}
    assert first["python_location"] == {"file": "_b.py", "line": 2}
    assert cli(*sides, "--fix").status == 0


TWO_FORMATS = head("format:\n  html: default\n  pdf: default")
R_CHUNK = chunk("x = 1", engine="r")
DOUBTS = {
    "--python-args=--to=html": {"a.qmd": head("format: {html: {}, pdf: {eval: false}}") + BODY},
    "--r-args=--to=html": {"a.qmd": TWO_FORMATS + cases.IF_LATEX},
    "--r-args=--pre-rendered": {"a.qmd": BODY, "_quarto.yml": "project:\n  pre-render: get.R"},
    "only Quarto knows the format 'journal-pdf'": {"a.qmd": head("format: journal-pdf") + BODY},
    "only Quarto knows the project type": {"a.qmd": BODY, "_quarto.yml": "project: {type: hugo}"},
    "only Quarto knows the pattern": {"a.qmd": BODY, "_quarto.yml": "project: {render: ['@(a)*']}"},
    "`eval` is 'no'": {"a.qmd": head("eval: no") + BODY},
    "to the jupyter engine": {"a.qmd": head("jupyter: python3") + R_CHUNK},
    "to the markdown engine": {"a.qmd": "Only `{r} 1 + 1`."},
    "Shiny's server": {"a.qmd": head("server: shiny") + BODY},
    "QUARTO_EXECUTE_INFO": {"a.qmd": chunk("Sys.getenv('QUARTO_EXECUTE_INFO')")},
    "uses $NOWHERE": {"a.qmd": BODY, "_quarto.yml": PROJECT, "_environment": "A=$NOWHERE"},
    "_quarto.yml are not valid YAML": {"a.qmd": BODY, "_quarto.yml": "a: [b"},
    "rename it to .qmd": {"a.Rmd": BODY, "_quarto.yml": OFF},
    "sets knit_root_dir": {
        "a.Rmd": head("knit: (function(f, ...) rmarkdown::render(f, knit_root_dir = '..'))") + BODY
    },
    "is no folder": {"a.Rmd": head("knit_root_dir: gone") + BODY},
}
DOUBTS_IN_PYTHON = {
    "neither true nor false": {"a.qmd": R_CHUNK + chunk("x = 1", ", eval=x > 0")},
    "its R code decides": {"a.Rmd": chunk("opts_chunk$set(eval = FALSE)", engine="r") + BODY},
    "from its `file`": {"a.Rmd": chunk("#| file: b.py\n")},
    "from b.Rmd": {"a.Rmd": BODY + chunk("", ", child='b.Rmd'", "r"), "b.Rmd": BODY},
    "included within a statement": {"a.qmd": chunk("x = (\n{{< include b >}}\n)"), "b": "1 +\n2"},
    "has no end": {"a.qmd": "```{python}\nx = 1\n"},
}


@pytest.mark.parametrize(("words", "files"), [*DOUBTS.items(), *DOUBTS_IN_PYTHON.items()])
def test_no_verdict_in_doubt(words, files, write, cli):
    language = "python" if words in DOUBTS_IN_PYTHON or "python" in words else "r"
    write({name: text.replace("RUN", language) for name, text in files.items()})
    write({"other.R": "result <- 1", "other.py": "result = 1"})
    document = next(iter(files))
    run = cli("compare", *((document, "other.py") if language == "r" else ("other.R", document)))
    assert run.status == 2
    assert words in run.json["error"]


def test_quartos_other_options_are_not_passed_over(write, cli):
    write({"a.qmd": R_CHUNK, "a.py": "x = 1"})
    assert "-P is not followed" in cli("compare", "a.qmd", "a.py", "--r-args=-P k:3").json["error"]


def test_knitr_reads_the_options_of_python_chunks(write):
    chunks = [chunk("a = 1", ", eval=FALSE"), chunk("#| eval=TRUE\nb = 2"), chunk("c = 3")]
    write({"a.qmd": (head(OFF) + R_CHUNK + "".join(chunks)).replace("RUN", "python")})
    assert [cell.code for cell in python_chunks(Path("a.qmd"))] == ["b = 2"]


def test_windows_files_and_odd_names(tmp_path):
    root = tmp_path / "Ünal's notes"
    root.mkdir()
    files = {"a.qmd": head("eval: false"), "_quarto.yml": "error: true", "_environment": "A=é\n"}
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    rendering = rendering_of(root / "a.qmd")
    assert (rendering.options["eval"], rendering.options["error"]) == (False, True)
    assert rendering.variables["A"] == "é"


@pytest.mark.heavy
def test_quarto_settles_what_only_it_knows(write, with_quarto):
    config = f"project:\n  render: ['@(a|b).qmd']\n  execute-dir: project\n{OFF}"
    write({"sub/a.qmd": (head("format: hugo-md") + BODY).replace("RUN", "python")})
    write({"_quarto.yml": config})
    rendering = rendering_of(Path("sub/a.qmd"))
    assert (rendering.doubts, rendering.folder) == ((), Path.cwd())
    assert rendering.options["eval"] is False


@pytest.mark.heavy
def test_what_quarto_refuses_gets_no_verdict(write, with_quarto):
    write({"a.qmd": R_CHUNK, "_quarto.yml": "project:\n  execute-dir: root"})
    with pytest.raises(ConfigError, match=r"(?s)Quarto refuses .*execute-dir"):
        rendering_of(Path("a.qmd"))


@pytest.mark.heavy
def test_a_format_that_cannot_be_made(write, cli, r_with_rmarkdown):
    write({"a.Rmd": head("output: nosuch::article") + R_CHUNK, "a.py": "x = 1"})
    sides = ("compare", "a.Rmd", "a.py", "--r", r_with_rmarkdown)
    assert "nosuch::article, may decide what runs" in cli(*sides).json["error"]
    assert cli(*sides, "--r-args=--to=html_document").status == 0
