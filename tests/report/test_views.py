import os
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
        assert not {"b", "em"} & set(page.tags)
    assert "script" not in markdown.tags
    assert "<script>document" not in Path("r.html").read_text()
    assert markdown.tags.count("td") == 2 * 4
    suite = ElementTree.parse("r.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["2", "2", "0"]
    assert SHOWN in suite.find("testcase/failure").text


def test_run_that_failed_is_no_green_junit_suite(cli):
    assert cli("compare", "absent.R", "absent.py", *FILES).status == 2
    assert ElementTree.parse("r.xml").find("testsuite").get("errors") == "1"
    assert "absent.R" in Page(Path("r.html").read_text()).text


@pytest.mark.heavy
def test_page_stays_small_for_a_million_elements(cli):
    Path("a.R").write_text("x <- sqrt(1:1e6)")
    Path("a.py").write_text("import numpy as np\nx = np.sqrt(np.arange(1e6))")
    assert cli("compare", "a.R", "a.py", *FILES).status == 1
    assert Page(Path("r.html").read_text()).tags.count("img") == 1
    assert all(
        os.path.getsize(name) < 150_000 for name in ("r.html", "r.md", "r.xml", "report.json")
    )
