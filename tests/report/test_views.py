import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

LABEL = "<script>document.write('ran')</script>|*x*\x1b[2J"
SHOWN = LABEL.replace("\x1b", "\\x1b")
FILES = ["--html", "r.html", "--markdown", "r.md", "--junit", "r.xml"]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def hostile(cli):
    Path("a.R").write_text(f"set.seed(5)\nv <- setNames(c(1.5, 2), c({LABEL!r}, 'b'))\n`<b>|` <- 1")
    Path("a.py").write_text(f"v = {{{LABEL!r}: 1.7, 'b': 2}}")
    return cli("compare", "a.R", "a.py", *FILES)


def test_labels_stay_text_in_every_report(hostile):
    assert SHOWN in hostile.text
    assert "\x1b" not in hostile.text
    markdown = Page(MarkdownIt("commonmark").enable("table").render(Path("r.md").read_text()))
    for page in (markdown, Page(Path("r.html").read_text())):
        assert SHOWN in page.text
        assert "<b>|" in page.text
        assert not {"script", "b", "em"} & set(page.tags)
    assert markdown.tags.count("td") == 2 * 4
    suite = ElementTree.parse("r.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert SHOWN in suite.find("testcase/failure").text


def test_run_that_failed_is_no_green_junit_suite(cli):
    assert cli("compare", "absent.R", "absent.py", *FILES).status == 2
    assert ElementTree.parse("r.xml").find("testsuite").get("errors") == "1"
    assert "absent.R" in Page(Path("r.html").read_text()).text


def test_page_stays_small_for_a_million_elements(cli):
    Path("a.R").write_text("x <- sqrt(1:1e6)")
    Path("a.py").write_text("import numpy as np\nx = np.sqrt(np.arange(1e6))")
    assert cli("compare", "a.R", "a.py", *FILES).status == 1
    assert all(
        os.path.getsize(name) < 150_000 for name in ("r.html", "r.md", "r.xml", "report.json")
    )


def rendered(file):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    assert browser, "Install Chromium, or leave this test out with -m 'not browser'."
    quiet = [
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-sync",
    ]
    quiet += ["--disable-component-update", f"--user-data-dir={file.with_name('profile')}"]
    quiet += ["--no-sandbox"] * (os.geteuid() == 0)
    command = [browser, "--headless", "--disable-gpu", *quiet, "--dump-dom", file.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


@pytest.mark.browser
def test_page_renders_in_chromium(hostile, tmp_path):
    dom = rendered(tmp_path / "r.html")
    page = Page(dom)
    assert "script" not in page.tags
    for words in ("Python differs from R", SHOWN, "a.R:2", "a.py:1", "BLAS", "seed5", "sha256:"):
        assert words in page.text
    assert [link[:15] for link in re.findall(r'(?:src|href)="([^"]*)"', dom)] == ["data:image/png;"]


@pytest.mark.browser
def test_three_references_and_notes_leave_room_for_the_names(cli, tmp_path):
    cases = ["lm-weighted", "lm-zero-weights"]
    assert cli("check", "--mode", "replay", *cases, "--html", "r.html").status == 0
    # The page forbids scripts, so a copy without its policy does the measuring.
    copy = re.sub("<meta http-equiv.*", "", Path("r.html").read_text())
    measure = """<script>
        const table = document.querySelector("table");
        const lines = [...table.querySelectorAll("code")].map(name => name.getClientRects().length);
        document.title = [lines, table.offsetWidth <= document.body.offsetWidth];
    </script>"""
    Path("measured.html").write_text(copy + measure)
    assert "<title>1,1,true</title>" in rendered(tmp_path / "measured.html")
