import contextlib
import io
import json
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from pyport.cli import main

FORMATS = {"html": "html", "markdown": "md", "json": "json", "junit": "xml"}


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.check_output(["git", *identity, *arguments], text=True).strip()


def reported(folder, *options):
    """Run `pyport compare` there, with every format."""
    files = [word for name, suffix in FORMATS.items() for word in (f"--{name}", f"r.{suffix}")]
    printed = io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(printed):
        status = main(["compare", *options, *files])
    texts = {name: (folder / f"r.{suffix}").read_text() for name, suffix in FORMATS.items()}
    return SimpleNamespace(
        folder=folder,
        status=status,
        texts={**texts, "terminal": printed.getvalue()},
        json=json.loads(texts["json"], parse_constant=pytest.fail),
    )


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """A committed project with one of everything: mistakes, noise, an accepted difference."""
    folder = tmp_path_factory.mktemp("study") / "a stüdy"
    shutil.copytree(Path(__file__).with_name("study"), folder)
    with contextlib.chdir(folder):
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Port the study"]):
            git(*command)
        commit = git("rev-parse", "HEAD")
    return SimpleNamespace(**vars(reported(folder, "--other-data", "none")), commit=commit)


QUALIFIED = {
    "a.R": """d <- read.csv("d.csv")
wide <- cbind(d[1], d[-1] / 7)
a <- sqrt(2)
b <- sqrt(3)
x <- sqrt(5)
y <- sqrt(7)
part <- data.frame(site = c("north", "south"), low = sqrt(11:12), high = exp(1:2))
""",
    "a.py": """import pandas as pd
d = pd.read_csv("d.csv")
wide = (d / 7.1).assign(id=d.id)
a = 1.41421 * 1
part = pd.DataFrame({"site": ["south", "north"], "low": [12**0.5, 11**0.5], "high": [7.4, 2.7]})
""",
    "d.csv": "id"
    + "".join(f",c{k}" for k in range(11))
    + "".join(
        f"\n{4857773001 + row}" + "".join(f",{123456.789 + 700 * k + 70 * row}" for k in range(11))
        for row in range(3)
    )
    + "\n",
}
SETTINGS = """[tool.pyport]
rerun = false
ignore = ["b", "x"]
tolerances = { a = 1e-4, part = { unordered_rows = true } }
not_ported = { y = "a diagnostic" }
known."part['high']" = { reason = "rounded", max_diff = 0.1 }

[tool.pyport.known.wide]
reason = "a new divisor"
approved_by = "the auditor"
"""


@pytest.fixture(scope="session")
def qualified(tmp_path_factory):
    """Results in every state. A wide table's known difference is within its bound, or beyond."""
    folder = tmp_path_factory.mktemp("qualified")
    for name, text in QUALIFIED.items():
        (folder / name).write_text(text)
    for name, bound in (("within", 0.1), ("beyond", 0.001)):
        (folder / "pyproject.toml").write_text(f"{SETTINGS}max_rel_diff = {bound}")
        reported(folder, "a.R", "a.py")
        (folder / "r.html").rename(folder / f"{name}.html")
    return folder


@pytest.fixture(scope="session")
def report_in():
    return reported


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running until it is closed."""
    from playwright.sync_api import sync_playwright

    # With none on PATH, Playwright takes its own. `make browser` sees to one or the other.
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a file. The test fails if the page has an error, or asks for anything else."""
    contexts, troubles = [], []

    def open_page(file, width=1280, height=800, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page, address = contexts[-1].new_page(), Path(file).absolute().as_uri()
        page.set_default_timeout(60_000)
        page.on("pageerror", troubles.append)
        page.on("console", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or troubles.append(request))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []
